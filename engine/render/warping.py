"""Drawing a display's outputs from the whole picture. The warp and the blend are part of the pass that encodes."""

from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from pellucid.engine.arrays import Floats
from pellucid.engine.render.geometry import Window
from pellucid.engine.render.gpu import Gpu, PixelFormat, RenderTarget
from pellucid.engine.render.output import read_pixels
from pellucid.engine.venue.outputs import MOST_OUTPUTS
from pellucid.engine.venue.warps import DisplayLayout, Size, Warp, corners_of

_HARD_EDGE = 1e-9
"""The width of a ramp that is not there."""
_ANY_SUM = 1e-30


def warp_to_screen(gpu: Gpu, source: RenderTarget, size: Size, display: DisplayLayout) -> None:
    """Encode a display's part of a picture of `size` pixels onto the current window. `source` may be smaller."""
    width, height = display.size
    upwards = np.array([[1 / width, 0, 0], [0, -1 / height, 1], [0, 0, 1]])
    _draw(gpu, gpu.context.screen, upwards, source, size, display, BITS=8, LIGHT=0)


def read_warped(gpu: Gpu, source: RenderTarget, size: Size, display: DisplayLayout, pixels: NDArray[Any]) -> None:
    """The same, into `pixels`, which is height x width x 3, of 8 or 16 bits."""
    pixel_format = PixelFormat("f1" if pixels.itemsize == 1 else "nu2", 4)
    target = gpu.target("output", Window(0, 0, *display.size), pixel_format)
    to_display = np.diag([1 / display.size[0], 1 / display.size[1], 1])
    _draw(gpu, target.framebuffer, to_display, source, size, display, BITS=8 * pixels.itemsize, LIGHT=0)
    read_pixels(target, pixels, pixel_format.dtype)


def warped_light(gpu: Gpu, source: RenderTarget, size: Size, display: DisplayLayout) -> RenderTarget:
    """The same, as the linear light that would be encoded to those pixels."""
    target = gpu.target("warped", Window(0, 0, *display.size))
    to_display = np.diag([1 / display.size[0], 1 / display.size[1], 1])
    _draw(gpu, target.framebuffer, to_display, source, size, display, BITS=16, LIGHT=1)
    return target


def _draw(
    gpu: Gpu,
    buffer: moderngl.Framebuffer,
    to_display: Floats,
    source: RenderTarget,
    size: Size,
    display: DisplayLayout,
    **defines: int,
) -> None:
    """`to_display` leads from the buffer's pixels to shares of the display."""
    whole, shared = Window(0, 0, *display.size), len(display.warps) != 1
    buffer.use()
    buffer.viewport = buffer.scissor = whole
    if shared:
        buffer.clear(viewport=whole)
    gpu.blend((moderngl.ONE, moderngl.ONE) if shared else None)
    source.texture.use(0)
    for warp in display.warps:
        fades, matrix = (warp.fade, *(warp.shared_with or ())), warp.to_picture @ to_display
        padded = (fades * MOST_OUTPUTS)[:MOST_OUTPUTS]
        program = gpu.program("srgb warp", FADES=len(fades), GAMMA=int(warp.gamma is not None), **defines)
        program.set_uniforms(
            map=tuple(matrix.T.ravel().tolist()),
            fade_regions=tuple(edge for fade in padded for edge in fade.region),
            fade_slopes=tuple(1 / max(width, _HARD_EDGE) for fade in padded for width in fade.widths),
            texel=(1 / source.texture.width, 1 / source.texture.height),
            source_size=source.window[2:],
            projector=(1 / (warp.gamma or 1), 1.0 if warp.shared_with is None else _ANY_SUM),
            pixels=(1 / warp.pixel[0], 1 / warp.pixel[1], *size),
        )
        if shared:
            buffer.scissor = _bounds(warp, matrix).within(whole)
        gpu.draw_fullscreen(program)


def _bounds(warp: Warp, to_picture: Floats) -> Window:
    """The buffer's pixels that an output may light."""
    x, y, depth = np.linalg.solve(to_picture, np.column_stack([corners_of(warp.fade.region), np.ones(4)]).T)
    return Window.around(min(x / depth) - 1, min(y / depth) - 1, max(x / depth) + 1, max(y / depth) + 1)
