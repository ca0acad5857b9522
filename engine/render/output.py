"""From linear light to what a file, an encoder or a screen takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pellucid.engine.render.gpu import Gpu, PixelFormat, RenderTarget

_Affine = tuple[float, ...]
"""Where the output's x axis, y axis and origin lie in the source's pixels."""


def read_rgb(gpu: Gpu, source: RenderTarget, pixels: NDArray[Any]) -> None:
    """Encode `source` as sRGB into `pixels`, which is height x width x 3, of 8 or 16 bits."""
    pixel_format = PixelFormat("f1" if pixels.itemsize == 1 else "nu2", 4)
    target = gpu.target("output", source.window, pixel_format)
    target.use()
    _encode(gpu, source, (1, 0, 0, 1, 0, 0), bits=8 * pixels.itemsize)
    read_pixels(target, pixels, pixel_format.dtype)


def read_yuv(gpu: Gpu, source: RenderTarget, luma: NDArray[np.uint8], chroma: NDArray[np.uint8]) -> None:
    """Encode `source` into `luma`, height x width, and `chroma`, 2 x half of each.

    The source begins a little to the left of them, because chroma is filtered with the pixel before.
    """
    margin = source.window.width - luma.shape[1]
    for planes, ratio in ((luma[None], 1), (chroma, 2)):
        pixel_format = PixelFormat("f1", 1, len(planes))
        target = gpu.target(
            "output", source.window._replace(width=planes.shape[2], height=planes.shape[1]), pixel_format
        )
        target.use()
        _encode(gpu, source, (ratio, 0, 0, ratio, margin, 0), luma=ratio == 1, chroma=ratio == 2)
        for attachment, plane in enumerate(planes):
            read_pixels(target, plane[..., None], pixel_format.dtype, attachment)


def draw_to_screen(gpu: Gpu, source: RenderTarget, size: tuple[int, int], quarter_turns: int) -> None:
    """Encode `source` onto the window's drawable of `size` pixels, turned clockwise and scaled to fill it."""
    screen = gpu.context.screen
    screen.use()
    screen.viewport = screen.scissor = (0, 0, *size)
    width, height = source.window[2:]
    # The screen's corners, anticlockwise from the bottom left, as positions in the picture.
    corners = np.roll([(0, height), (width, height), (width, 0), (0, 0)], -quarter_turns, axis=0)
    axes = ((corners[1] - corners[0]) / size[0], (corners[3] - corners[0]) / size[1], corners[0])
    _encode(gpu, source, tuple(np.concatenate(axes).tolist()), smooth=width * height != size[0] * size[1])


def _encode(
    gpu: Gpu,
    source: RenderTarget,
    to_source: _Affine,
    *,
    bits: int = 8,
    luma: bool = False,
    chroma: bool = False,
    smooth: bool = False,
) -> None:
    program = gpu.program("srgb encode", BITS=bits, LUMA=int(luma), CHROMA=int(chroma), SMOOTH=int(smooth))
    width, height = source.texture.size
    # A window is shaded from its top down, which is against its y axis.
    buffer, ahead = gpu.context.fbo, -4.0 if gpu.context.fbo is gpu.context.screen else 4.0
    program.set_window(
        source.window, map=to_source, texel=(1 / width, 1 / height), size=buffer.viewport[2:], ahead=ahead
    )
    source.bind_texture(0, smooth=smooth or chroma)
    gpu.blend(None)
    gpu.draw_fullscreen(program)


def read_pixels(source: RenderTarget, into: NDArray[Any], dtype: str, attachment: int = 0) -> None:
    """Copy a target's pixels into an array of height x width x channels. `dtype` is moderngl's name."""
    packed = into if into.flags.c_contiguous else np.empty(into.shape, into.dtype)
    height, width, channels = into.shape
    source.framebuffer.read_into(packed, (0, 0, width, height), channels, attachment, dtype=dtype)
    if packed is not into:
        into[:] = packed
