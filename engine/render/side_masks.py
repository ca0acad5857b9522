"""Keeping what is drawn to the blocks of one side of a split.

A pass that covers an area is drawn on that side's rectangles. Shapes are tested against a depth buffer instead. They
lie at a depth of a half, and the buffer holds 1 in `LEFT` blocks, a half in those of `BOTH` sides, and 0 in `RIGHT`.
"""

from functools import partial

import moderngl
import numpy as np
from numpy.typing import NDArray

from pellucid.engine.render.background import Region
from pellucid.engine.render.blocks import BLOCK, BOTH, LEFT, RIGHT, SKIPPED, block_rectangles
from pellucid.engine.render.geometry import Window
from pellucid.engine.render.gpu import DEPTH, DepthTest, Gpu, Mesh, Program, RenderTarget

MASKED_LEVELS = 3
"""The finest levels of the pyramid, counting the picture itself. The others are too small to be worth a mask."""
Sides = tuple[int, int]
"""The first and the last of `LEFT`, `BOTH` and `RIGHT` that are wanted."""
_DEPTH_TESTS: dict[Sides, DepthTest] = {
    (LEFT, BOTH): "<=",
    (BOTH, BOTH): "==",
    (BOTH, RIGHT): ">=",
    (RIGHT, RIGHT): ">",
}
_TRIANGLES = [(1, 2, 0), (3, 2, 0), (1, 4, 0), (3, 2, 0), (3, 4, 0), (1, 4, 0)]
"""The x, y and side of a rectangle's six vertices, as columns of (side, left, top, right, bottom)."""


class SideMasks:
    """The sides of one window's blocks on the GPU. From frame to frame, only blocks that change are written."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._windows = [Window(0, 0, 0, 0)]
        """The window at each masked level."""
        self._sides = np.empty((0, 0), np.int8)
        self._rectangles = np.empty((0, 5), np.int64)
        self._starts = [0] * (RIGHT + 2)
        """Where each side's rectangles begin, and where the last end."""
        self._mesh: Mesh | None = None

    def update(self, window: Window, sides: NDArray[np.int8]) -> None:
        """Mask this window by these sides, which are rows x columns of blocks."""
        if window != self._windows[0]:
            self._windows, changes = [window], sides
            for _ in range(1, MASKED_LEVELS):
                self._windows.append(self._windows[-1].halved())
        else:
            changes = np.where(sides == self._sides, SKIPPED, sides)
        self._sides = sides
        if (changes == SKIPPED).all():
            return
        self._upload(changes)
        for level, level_window in enumerate(self._windows):
            Region(self._depth(level), level_window, "1").use(self._gpu, None)
            self._draw(level, (LEFT, RIGHT), self._gpu.program("blocks"))
        self._upload(sides)

    def forget(self) -> None:
        """Write every block at the next `update`."""
        self._windows = [Window(0, 0, 0, 0)]

    def region(self, key: str, level: int, sides: Sides | None) -> Region:
        """The blocks of these sides, or with None all, in the render target that is kept under `key` for a level."""
        window = self._windows[level]
        target = self._gpu.target((key, level), window, depth=self._depth(level))
        if sides is None:
            return Region(target, window)
        bounds = window if level else self._bounds(sides)
        return Region(target, bounds, _DEPTH_TESTS[sides], partial(self._draw, level, sides))

    def _depth(self, level: int) -> RenderTarget:
        return self._gpu.target(level, self._windows[level], DEPTH)

    def _bounds(self, sides: Sides) -> Window:
        edges, window = self._rectangles[self._starts[sides[0]] : self._starts[sides[1] + 1], 1:], self._windows[0]
        if not len(edges):
            return Window(0, 0, 0, 0)
        (left, top, _, _), (_, _, right, bottom) = edges.min(axis=0).tolist(), edges.max(axis=0).tolist()
        return Window(window.x + left, window.y + top, right - left, bottom - top).within(window)

    def _upload(self, sides: NDArray[np.int8]) -> None:
        rectangles = block_rectangles(sides)
        # The outer blocks reach further, since a coarser level's window overhangs the picture's.
        rectangles[:, 1:3] -= rectangles[:, 1:3] == 0
        rectangles[:, 3:] += rectangles[:, 3:] == sides.shape[::-1]
        rectangles[:, 1:] *= BLOCK
        self._rectangles, self._starts = rectangles, np.searchsorted(rectangles[:, 0], range(RIGHT + 2)).tolist()
        self._mesh = self._mesh or self._gpu.borrow_mesh("blocks", self._new_mesh)
        self._mesh.fill(np.ascontiguousarray(rectangles.astype("f4")[:, _TRIANGLES]))

    def _new_mesh(self) -> Mesh:
        program, corners = self._gpu.program("blocks"), self._gpu.context.buffer(reserve=72, dynamic=True)
        return Mesh(program, self._array(program, corners), corners)

    def _array(self, program: Program, corners: moderngl.Buffer) -> moderngl.VertexArray:
        layout = [
            (corners, "2f 1f", "corner", "side") if "side" in set(program.compiled) else (corners, "2f 4x", "corner")
        ]
        return self._gpu.context.vertex_array(program.compiled, layout)

    def _draw(self, level: int, sides: Sides, program: Program) -> None:
        """Run a program on the blocks of these sides, in the bound target, which is of this level."""
        start, end = self._starts[sides[0]], self._starts[sides[1] + 1]
        if self._mesh is None or start == end:
            return
        (x, y, _, _), window, texel = self._windows[0], self._windows[level], 2**level
        across, down = 2 / window.width, 2 / window.height
        offset = (x / texel - window.x) * across - 1, (y / texel - window.y) * down - 1
        program.set_uniforms(to_clip_space=(across / texel, down / texel, *offset))
        corners = self._mesh.buffers[0]
        mesh = self._gpu.borrow_mesh((program, self._mesh), lambda: Mesh(program, self._array(program, corners)))
        mesh.array.render(first=6 * start, vertices=6 * (end - start))
        self._gpu.return_mesh(mesh)
