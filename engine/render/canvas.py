"""Composing scenes in linear light."""

from collections.abc import Sequence
from functools import reduce
from itertools import groupby, takewhile

import moderngl

from pellucid.engine.render.geometry import Draw, Lens, Window
from pellucid.engine.render.gpu import Gpu, Surface
from pellucid.engine.render.ground import Ground
from pellucid.engine.render.ink import BLEND_FUNCTIONS, GATHER
from pellucid.engine.render.stock import Stock
from pellucid.engine.shapes.batch import Batch
from pellucid.engine.shapes.ellipses import Targets
from pellucid.engine.shapes.scene import Mix, Scene

_REPLACE = None
_ADD = (moderngl.ONE, moderngl.ONE)


class Canvas:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self.stock = Stock(gpu)
        self._previous: list[object] = []
        self._backdrop: list[object] = []

    def compose(self, mix: Mix, size: tuple[int, int], window: Window) -> Surface:
        self._gpu.pictures.next_frame()
        self._gpu.lettering.next_frame()
        lenses = [Lens(scene.camera, *size) for scene, _ in mix]
        self.stock.keep_only(zip((scene for scene, _ in mix), lenses, strict=True))
        if len(mix) == 1 and mix[0][1] == 1:
            return self._scene(mix[0][0], lenses[0], window)
        mixed = self._gpu.surface("mixed", window)
        mixed.clear()
        for (scene, weight), lens in zip(mix, lenses, strict=True):
            self._copy(self._scene(scene, lens, window), mixed, weight, _ADD)
        return mixed

    def _scene(self, scene: Scene, lens: Lens, window: Window) -> Surface:
        light = self._gpu.surface("light", window)
        ground = Ground(scene.background, lens, light)
        drawn = (batch for batch in scene.batches if not isinstance(batch, Targets))
        runs = [list(run) for _, run in groupby(drawn, lambda batch: (batch.blend, batch.side))]

        # The leading runs that have not changed since the last frame are kept as a backdrop, and not drawn again.
        steps = [(lens, window, scene.background), *([batch.appearance for batch in run] for run in runs)]
        unchanged = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(steps, self._previous, strict=False))))
        self._previous = list(steps)
        done = len(self._backdrop) if self._backdrop == steps[: len(self._backdrop)] else 0
        if done == len(steps):
            return self._gpu.surface("backdrop", window)
        fresh = [batch for run in runs[max(done - 1, 0) :] for batch in run]
        draws = dict(zip(fresh, self.stock.draws(fresh, lens), strict=True))
        if done:
            self._copy(self._gpu.surface("backdrop", window), light)
            ground.bare.clear()
        for step, run in enumerate(runs, start=1):
            if step >= done:
                self._run(light, ground, run, draws)
                if step + 1 == unchanged:
                    ground.lay(window)
                    self._backdrop = list(steps[:unchanged])
                    self._copy(light, self._gpu.surface("backdrop", window))
        ground.lay(window)
        return light

    def _run(self, light: Surface, ground: Ground, batches: Sequence[Batch], stock: dict[Batch, list[Draw]]) -> None:
        """Neighbouring batches of one blend and side. Their blurred parts share a pyramid."""
        blend, clip = batches[0].blend, ground.side(batches[0].side)
        if clip.empty:
            return
        draws = [(draw, batch.gain) for batch in batches for draw in stock[batch] if draw.bounds.meets(clip)]
        if soft := [draw.bounds for draw, _ in draws if draw.level]:
            area = reduce(Window.joined, soft).within(clip)
            pyramid = self._pyramid(draws, 1, area.halved())
            for patch, color in ground.patches.items():
                if patch in ground.bare:
                    slope = (blend == "glow") - color
                    self._enlarge(pyramid, light, patch.within(area), _REPLACE, tuple(color), tuple(slope))
                else:
                    self._enlarge(pyramid, light, patch.within(area), BLEND_FUNCTIONS[blend])
            ground.lay(clip, around=area)
        ground.lay(clip)
        light.use(clip)
        self._paint(draws, 0, light, BLEND_FUNCTIONS[blend])

    def _pyramid(self, draws: list[tuple[Draw, float]], level: int, window: Window) -> Surface:
        """The ink of this level and all coarser ones."""
        surface = self._gpu.surface(level, window)
        if any(draw.level > level for draw, _ in draws):
            self._enlarge(self._pyramid(draws, level + 1, window.halved()), surface, window, _REPLACE)
        else:
            surface.clear()
            surface.use()
        self._paint(draws, level, surface, GATHER)
        return surface

    def _paint(self, draws: list[tuple[Draw, float]], level: int, surface: Surface, blend: tuple[int, int]) -> None:
        self._gpu.blend(blend)
        for draw, gain in draws:
            if draw.level == level:
                draw.paint(surface.window, gain)

    def _enlarge(
        self,
        source: Surface,
        target: Surface,
        area: Window,
        blend: tuple[int, int] | None,
        base: tuple[float, ...] = (0, 0, 0),
        slope: tuple[float, ...] = (1, 1, 1),
    ) -> None:
        if area.empty:
            return
        width, height = source.texture.size
        x, y = target.window.x / 2 - source.window.x, target.window.y / 2 - source.window.y
        program = self._gpu.program("screen", ENLARGE=1)
        program.set(target.window, map=(0.5 / width, 0.5 / height, x / width, y / height), base=base, slope=slope)
        target.use(area)
        source.texture.use(0)
        self._gpu.blend(blend)
        self._gpu.cover(program)

    def _copy(self, source: Surface, target: Surface, weight: float = 1, blend: tuple[int, int] | None = None) -> None:
        program = self._gpu.program("screen", ENLARGE=0)
        program.set(target.window, base=(0, 0, 0), slope=(weight,) * 3)
        target.use()
        source.texture.use(0)
        self._gpu.blend(blend)
        self._gpu.cover(program)
