"""From scenes to pixels."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.engine.render.canvas import Canvas
from pellucid.engine.render.context import headless_context, window_context
from pellucid.engine.render.geometry import Window
from pellucid.engine.render.gpu import Gpu
from pellucid.engine.scene import Mix, Scene

MAX_SIDE = 200_000
_TILE_WIDTH = 4096
_TILE_PIXELS = 3840 * 2160
_BAND_PIXELS = 2**22


def check_size(size: tuple[int, int]) -> None:
    if not all(1 <= side <= MAX_SIDE for side in size):
        raise UserError(f"The size {size[0]}x{size[1]} is impossible. Each side is from 1 to {MAX_SIDE:,} pixels.")


class Renderer:
    """Draws scenes without a display, or with `in_window` into the OpenGL window that is already open."""

    def __init__(self, *, in_window: bool = False) -> None:
        self._context = window_context() if in_window else headless_context()
        self._in_window = in_window
        self._gpu = Gpu(self._context)
        self._canvas = Canvas(self._gpu)
        # Several renderers can be open at once, each with its own context.
        self._current: AbstractContextManager[Any] = nullcontext() if in_window else self._context

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._canvas.stock.images.release()
        with self._current:
            self._gpu.release()
        if not self._in_window:
            self._context.release()

    @property
    def device(self) -> str:
        """The name of what does the drawing."""
        with self._current:
            return str(self._context.info["GL_RENDERER"])

    @property
    def live_objects(self) -> int:
        """How many OpenGL resources are held. It levels off, however long the renderer runs."""
        return self._gpu.live_objects

    def render(
        self,
        scene: Scene | Mix,
        size: tuple[int, int],
        window: tuple[int, int, int, int] | None = None,
        bits: Literal[8, 16] = 8,
    ) -> NDArray[Any]:
        """sRGB pixels, height x width x 3, of the whole picture or of a window (x, y, width, height) of it."""
        check_size(size)
        area = Window(*(window or (0, 0, *size)))
        check_size(area[2:])
        if bits not in (8, 16):
            raise UserError(f"A picture has 8 or 16 bits, not {bits}.")
        mix = [(scene, 1.0)] if isinstance(scene, Scene) else scene
        width = min(area.width, _TILE_WIDTH)
        height = min(_TILE_PIXELS // width, _TILE_WIDTH)
        with self._current:
            if area.width <= width and area.height <= height:
                return self._tile(mix, size, area, bits)
            pixels = np.empty((area.height, area.width, 3), f"uint{bits}")
            for y in range(0, area.height, height):
                for x in range(0, area.width, width):
                    tile = Window(area.x + x, area.y + y, width, height).within(area)
                    pixels[y : y + height, x : x + width] = self._tile(mix, size, tile, bits)
            return pixels

    def bands(
        self, scene: Scene | Mix, size: tuple[int, int], window: Window | None = None, bits: Literal[8, 16] = 8
    ) -> Iterator[NDArray[Any]]:
        """The same pixels as `render`, a band of rows at a time, so that memory does not grow with the picture."""
        area = window or Window(0, 0, *size)
        rows = max(_BAND_PIXELS // area.width, 16)
        for y in range(area.y, area.bottom, rows):
            yield self.render(scene, size, area._replace(y=y, height=rows).within(area), bits)

    def present(self, mix: Mix, size: tuple[int, int]) -> None:
        """Draw into the window, whose drawable has this size."""
        light = self._canvas.compose(mix, size, Window(0, 0, *size))
        self._context.screen.use()
        self._context.screen.viewport = self._context.screen.scissor = (0, 0, *size)
        self._canvas.encode(light, 8, flip=True)
        self._canvas.stock.images.prefetch(picture for scene, _ in mix for picture in scene.upcoming)

    def _tile(self, mix: Mix, size: tuple[int, int], tile: Window, bits: int) -> NDArray[Any]:
        light = self._canvas.compose(mix, size, tile)
        dtype = "f1" if bits == 8 else "nu2"
        output = self._gpu.surface(dtype, tile, dtype)
        output.use()
        self._canvas.encode(light, bits)
        pixels = np.empty((tile.height, tile.width, 3), f"uint{bits}")
        output.framebuffer.read_into(pixels, viewport=(0, 0, *tile[2:]), dtype=dtype)
        return pixels
