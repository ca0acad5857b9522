"""Composing scenes in linear light."""

import copy
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby, takewhile

import moderngl

from pellucid.engine.render.background import Background, Region, straight_background
from pellucid.engine.render.blending import ACCUMULATE, BLEND_FUNCTIONS
from pellucid.engine.render.draw_cache import DrawCache
from pellucid.engine.render.field_background import FieldBackground
from pellucid.engine.render.geometry import DrawCall, Projection, Window
from pellucid.engine.render.gpu import Gpu, RenderTarget
from pellucid.engine.render.side_masks import SideMasks
from pellucid.engine.shapes.batch import Batch, Side
from pellucid.engine.shapes.beads import Beads
from pellucid.engine.shapes.ellipses import Ellipses, Targets
from pellucid.engine.shapes.images import Images, Picture
from pellucid.engine.shapes.scene import Mix, Scene

_SPECK = Picture.of([[(1.0, 1.0, 1.0)] * 3] * 3)
_REPLACE = None
_ADD_TO_SCALED = (moderngl.ONE, moderngl.SRC_ALPHA)
"""The source's alpha scales what the target holds."""


class Compositor:
    """Draws a scene's batches in order onto its background, and mixes scenes."""

    def __init__(self, gpu: Gpu, cache: DrawCache) -> None:
        self._gpu = gpu
        self._cache = cache
        self._masks = SideMasks(gpu)
        self._previous_steps: list[object] = []
        self._backdrop_steps: list[object] = []

    def compose(self, mix: Mix, size: tuple[int, int], window: Window) -> RenderTarget:
        """One window of a picture of `size` pixels, in linear light. The result is valid until the next call."""
        self._gpu.image_cache.next_frame()
        self._gpu.text_cache.next_frame()
        projections = [Projection(scene.camera, *size) for scene, _ in mix]
        self._cache.keep_only(zip((scene for scene, _ in mix), projections, strict=True))
        if len(mix) == 1 and mix[0][1] == 1:
            return self._draw_scene(mix[0][0], projections[0], window)
        mixed = self._gpu.target("mixed", window)
        if len(mix) < 2:
            mixed.clear()
        for index, ((scene, weight), projection) in enumerate(zip(mix, projections, strict=True)):
            light = self._draw_scene(scene, projection, window)
            if index == 0 and len(mix) > 1:
                mixed.copy_from(light)  # It gets its weight as the second is added.
            else:
                kept = mix[0][1] if index == 1 else 1
                self._lay(light, Region(mixed, window), _ADD_TO_SCALED, (0, 0, 0, kept), (*[weight] * 3, 0), zoom=1)
        return mixed

    def rehearse(self, scene: Scene, size: tuple[int, int]) -> None:
        """Go through a scene's draws without their pixels. Each picture is replaced by a speck, so none is decoded."""
        twin = copy.copy(scene)
        twin.batches = tuple(
            Images(_SPECK, blur=(0, 0.01), blend=batch.blend, side=batch.side, space="screen")
            if isinstance(batch, Images)
            else batch
            for batch in scene.batches
        )
        self._gpu.rehearsing, self._previous_steps, self._backdrop_steps = True, [], []
        try:
            self._draw_scene(twin, Projection(scene.camera, *size), Window(0, 0, *size))
        finally:
            self._gpu.rehearsing, self._previous_steps = False, []
            self._masks.forget()

    def _draw_scene(self, scene: Scene, projection: Projection, window: Window) -> RenderTarget:
        runs = list(_runs(scene))

        # The leading runs that have not changed since the last frame are kept as a backdrop, and not drawn again.
        steps = [(projection, window, scene.background), *([batch.appearance for batch in run] for run in runs)]
        unchanged = len(
            list(takewhile(lambda pair: pair[0] == pair[1], zip(steps, self._previous_steps, strict=False)))
        )
        self._previous_steps = list(steps)
        done = len(self._backdrop_steps) if self._backdrop_steps == steps[: len(self._backdrop_steps)] else 0
        straight = scene.background.field is None and not scene.background.softness
        if straight and done == len(steps):
            return self._gpu.target(("backdrop", 0), window)
        if straight:
            background = straight_background(self._gpu, scene.background, projection, window)
        else:
            background = FieldBackground(self._gpu, self._masks, scene.background, projection, window)
        fresh = [batch for run in runs[max(done - 1, 0) :] for batch in run]
        draws = dict(zip(fresh, self._cache.draws(fresh, projection), strict=True))
        if done:
            for index, clip in enumerate(background.clips[None]):
                clip.target.copy_from(self._gpu.target(("backdrop", index), window))
            background.unpainted.clear()
        for step, run in enumerate(runs, start=1):
            if step >= done:
                self._draw_run(background, run, draws)
                if step + 1 == unchanged:
                    background.paint()
                    self._backdrop_steps = list(steps[:unchanged])
                    for index, clip in enumerate(background.clips[None]):
                        self._gpu.target(("backdrop", index), window).copy_from(clip.target)
        return background.finish()

    def _draw_run(self, background: Background, batches: Sequence[Batch], calls: dict[Batch, list[DrawCall]]) -> None:
        """Neighbouring batches of one blend and side. Their blurred parts share a pyramid."""
        blend, side = batches[0].blend, batches[0].side
        if not (clips := background.clips[side]):
            return
        bounds = reduce(Window.union, (clip.window for clip in clips))
        draws = [(draw, batch.gain) for batch in batches for draw in calls[batch] if draw.bounds.overlaps(bounds)]
        if blurred := [draw.bounds for draw, _ in draws if draw.level]:
            area = reduce(Window.union, blurred).within(bounds)
            pyramid = self._pyramid(draws, background, side, 1, area.halved())
            if blend == "over":
                background.paint(side)
            for patch in background.patches[side]:
                if patch in background.unpainted:
                    color = background.colors[patch]
                    self._lay(pyramid, patch.within(area), _REPLACE, (*color, 0), (*((blend == "glow") - color), 0))
                else:
                    self._lay(pyramid, patch.within(area), BLEND_FUNCTIONS[blend])
            background.paint(side, around=area)
        background.paint(side)
        for clip in clips:
            self._draw_level(draws, 0, clip, BLEND_FUNCTIONS[blend])

    def _pyramid(
        self, draws: list[tuple[DrawCall, float]], background: Background, side: Side | None, level: int, window: Window
    ) -> RenderTarget:
        """The blurred shapes of this level and all coarser ones, in a window of this level's texels."""
        region = background.pyramid_level(level, side, window)
        if any(draw.level > level for draw, _ in draws):
            self._lay(self._pyramid(draws, background, side, level + 1, window.halved()), region, _REPLACE)
        else:
            region.target.clear(only=window)
        self._draw_level(draws, level, region, ACCUMULATE)
        return region.target

    def _draw_level(
        self, draws: list[tuple[DrawCall, float]], level: int, region: Region, blend: tuple[int, int]
    ) -> None:
        region.use(self._gpu, blend)
        for draw, gain in draws:
            if draw.level == level:
                draw.draw_into(region.target.window, gain)

    def _lay(
        self,
        source: RenderTarget,
        region: Region,
        blend: tuple[int, int] | None,
        base: tuple[float, ...] = (0, 0, 0, 0),
        slope: tuple[float, ...] = (1, 1, 1, 1),
        zoom: int = 2,
    ) -> None:
        """Blend `base + slope * source` into a region of the next finer level, or with a `zoom` of 1 of its own."""
        if region.window.empty:
            return
        window, (width, height) = region.target.window, source.texture.size
        x, y = window.x / zoom - source.window.x, window.y / zoom - source.window.y
        program = self._gpu.program("copy")
        to_source = (1 / zoom / width, 1 / zoom / height, x / width, y / height)
        program.set_window(window, map=to_source, base=base, slope=slope)
        source.bind_texture(0, smooth=zoom > 1)
        region.cover(self._gpu, program, blend)


def _runs(scene: Scene) -> Iterator[list[Batch]]:
    """Neighbouring batches of one blend and side, which share a pyramid. A backdrop can end only where a run does."""
    drawn = (batch for batch in scene.batches if not isinstance(batch, Targets))
    for _, run in groupby(drawn, lambda batch: (batch.blend, batch.side, _stands_alone(batch) and object())):
        yield list(run)


def _stands_alone(batch: Batch) -> bool:
    """Pictures do, so that a still one is kept while words change over it, and so does a lone blurred ellipse.

    That has no order to keep within its batch, and so can be drawn in a pyramid of its own.
    """
    lone = isinstance(batch, Ellipses) and len(batch) == 1 and batch.blur[0] > 0
    return batch.blend == "over" and (lone or isinstance(batch, Images | Beads))
