"""A scene's background, painted as late as possible: where the pyramid is enlarged onto it, one pass does both."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pellucid.engine.arrays import Floats
from pellucid.engine.render.geometry import Projection, Window
from pellucid.engine.render.gpu import DepthTest, Gpu, Program, RenderTarget
from pellucid.engine.shapes.batch import Side
from pellucid.engine.shapes.color import to_linear
from pellucid.engine.shapes.split import Split


class Region(NamedTuple):
    """Some pixels of a render target: all of a window, or those of it that a mask lets through."""

    target: RenderTarget
    window: Window
    depth_test: DepthTest | None = None
    """The mask, for shapes."""
    draw_blocks: Callable[[Program], None] | None = None
    """The same mask, for a program that covers it."""

    def within(self, window: Window) -> "Region":
        """The part of it that lies in a window."""
        return Region(self.target, self.window.within(window), self.depth_test, self.draw_blocks)

    def use(self, gpu: Gpu, blend: tuple[int, int] | None) -> None:
        """Let what is drawn next go to these pixels only, with these blend functions."""
        self._bind(gpu)
        gpu.blend(blend, self.depth_test)

    def cover(self, gpu: Gpu, program: Program, blend: tuple[int, int] | None) -> None:
        """Run a program on each of these pixels."""
        self._bind(gpu)
        gpu.blend(blend)
        if self.draw_blocks:
            self.draw_blocks(program)
        else:
            program.set_uniforms(to_clip_space=(4, 4, -1, -1))
            gpu.draw_fullscreen(program)

    def _bind(self, gpu: Gpu) -> None:
        self.target.use(self.window._replace(width=1, height=1) if gpu.rehearsing else self.window)


class Background:
    """The flat patches of colour under one window of a scene, and which of them are still to be painted."""

    def __init__(
        self,
        gpu: Gpu,
        target: RenderTarget,
        colors: dict[Region, Floats],
        patches: dict[Side | None, list[Region]],
        clips: dict[Side | None, list[Region]],
    ) -> None:
        self._gpu, self._target = gpu, target
        self.colors = colors
        """Each patch's colour, in linear light."""
        self.patches = patches
        """For each value of a batch's `side`, the patches that it lies on."""
        self.clips = clips
        """The same pixels, in as few regions as possible."""
        self.unpainted = set(patches[None])
        """The patches that nothing has been written to yet."""

    def paint(self, side: Side | None = None, around: Window | None = None) -> None:
        """Paint the unpainted patches of a side, except for the area `around`, which is already done."""
        for patch in self.unpainted.intersection(self.patches[side]):
            self.unpainted.remove(patch)
            for part in _without(patch.window, around):
                self._fill(patch, part)

    def pyramid_level(self, level: int, side: Side | None, window: Window) -> Region:
        """Where to draw a level of the pyramid, for a side's blurred shapes in a window of that level's texels."""
        return Region(self._gpu.target(level, window), window)

    def finish(self) -> RenderTarget:
        """The picture, once every batch has been drawn."""
        self.paint()
        return self._target

    def _fill(self, patch: Region, part: Window) -> None:
        red, green, blue = self.colors[patch]
        patch.target.clear((red, green, blue, 1), part)


def straight_background(gpu: Gpu, split: Split, projection: Projection, window: Window) -> Background:
    """The background of a sharp split at `x`. Batches are clipped to whole columns of pixels."""
    target = gpu.target("light", window)

    def columns(start: float, end: float) -> Region:
        start, end = (min(max(edge, window.x), window.right) for edge in (start, end))
        return Region(target, Window.around(start, window.y, end, window.bottom))

    line = projection.width / 2 + split.x * projection.scale
    left, right = to_linear(np.array(split[:2]))
    column, share = math.floor(line), line % 1
    colors = {
        columns(-math.inf, column): left,
        columns(column, column + 1): left * share + right * (1 - share),
        columns(column + 1, math.inf): right,
    }
    sides: dict[Side | None, Region] = {
        None: columns(-math.inf, math.inf),
        "left": columns(-math.inf, round(line)),
        "right": columns(round(line), math.inf),
    }
    patches = {side: [each for each in colors if not each.window.within(sides[side].window).empty] for side in sides}
    clips = {side: [] if clip.window.empty else [clip] for side, clip in sides.items()}
    return Background(gpu, target, colors, patches, clips)


def _without(whole: Window, hole: Window | None) -> list[Window]:
    if hole is None or (hole := hole.within(whole)).empty:
        return [whole]
    return [
        Window.around(whole.x, whole.y, whole.right, hole.y),
        Window.around(whole.x, hole.bottom, whole.right, whole.bottom),
        Window.around(whole.x, hole.y, hole.x, hole.bottom),
        Window.around(hole.right, hole.y, whole.right, hole.bottom),
    ]
