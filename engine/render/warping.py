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
from pellucid.engine.venue.warps import DisplayLayout, Size, Warp, corners_of, overlap

_HARD_EDGE = 1e-9
"""The width of a ramp that is not there."""
_ANY_SUM = 1e-30
_NOWHERE = Window(0, 0, 0, 0)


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
    source.bind_texture(0, smooth=True)
    for warp in display.warps:
        fades, matrix = (warp.fade, *(warp.shared_with or ())), warp.to_picture @ to_display
        padded = (fades * MOST_OUTPUTS)[:MOST_OUTPUTS]
        uniforms: dict[str, tuple[float, ...]] = {
            "map": tuple(matrix.T.ravel().tolist()),
            "fade_regions": tuple(edge for fade in padded for edge in fade.region),
            "fade_slopes": tuple(1 / max(width, _HARD_EDGE) for fade in padded for width in fade.widths),
            "texel": (1 / source.texture.width, 1 / source.texture.height),
            "source_size": source.window[2:],
            "projector": (1 / (warp.gamma or 1), 1.0 if warp.shared_with is None else _ANY_SUM),
            "pixels": (1 / warp.pixel[0], 1 / warp.pixel[1], *size),
        }
        area = _bounds(warp, matrix).within(whole) if shared else whole
        middle = _middle(warp, matrix).within(area)
        faded = gpu.program("srgb warp", FADES=len(fades), GAMMA=int(warp.gamma is not None), **defines)
        plain = gpu.program("srgb warp", FADES=0, GAMMA=0, **defines)
        for program, parts in ((plain, [middle]), (faded, _around(middle, area))):
            program.set_uniforms(**uniforms)
            for part in (part for part in parts if not part.empty):
                buffer.scissor = part
                gpu.draw_fullscreen(program)
    buffer.scissor = whole


def _mapped(matrix: Floats, edges: tuple[float, float, float, float]) -> Floats:
    """2 x 4: the x and y of a rectangle's corners, through a homography."""
    points = matrix @ np.column_stack([corners_of(edges), np.ones(4)]).T
    return np.asarray(points[:2] / np.maximum(points[2], 1e-9))


def _bounds(warp: Warp, to_picture: Floats) -> Window:
    """The buffer's pixels that an output may light."""
    x, y = _mapped(np.linalg.inv(to_picture), warp.fade.region)
    return Window.around(x.min() - 1, y.min() - 1, x.max() + 1, y.max() + 1)


def _middle(warp: Warp, to_picture: Floats) -> Window:
    """Pixels that have their full light, and so a cheaper shader. It is empty if none can be found easily."""
    inward = (np.array(warp.fade.widths) + warp.pixel * 2) * (1, 1, -1, -1)
    left, top, right, bottom = inner = tuple((warp.fade.region + inward).tolist())
    if left >= right or top >= bottom or any(overlap(inner, one.region) for one in warp.shared_with or ()):
        return _NOWHERE
    x, y = np.sort(_mapped(np.linalg.inv(to_picture), inner))
    middle = Window.around(x[1] + 2, y[1] + 2, x[2] - 2, y[2] - 2)
    x, y = _mapped(to_picture, (middle.x, middle.y, middle.right, middle.bottom))
    return middle if left <= x.min() and top <= y.min() and x.max() <= right and y.max() <= bottom else _NOWHERE


def _around(middle: Window, area: Window) -> list[Window]:
    """The rest of an area."""
    if middle.empty:
        return [area]
    return [
        Window.around(area.x, area.y, area.right, middle.y),
        Window.around(area.x, middle.y, middle.x, middle.bottom),
        Window.around(middle.right, middle.y, area.right, middle.bottom),
        Window.around(area.x, middle.bottom, area.right, area.bottom),
    ]
