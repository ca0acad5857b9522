"""From linear light to what a file, an encoder or a screen takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pellucid.engine.render.gpu import Gpu, Layout, Surface

_Map = tuple[float, ...]
"""Where the output's x axis, y axis and origin lie in the light's pixels."""


def read_rgb(gpu: Gpu, light: Surface, pixels: NDArray[Any]) -> None:
    layout = Layout("f1" if pixels.itemsize == 1 else "nu2", 4)
    target = gpu.surface("output", light.window, layout)
    target.use()
    _encode(gpu, light, (1, 0, 0, 1, 0, 0), bits=8 * pixels.itemsize)
    _read(target, pixels, layout.dtype)


def read_yuv(gpu: Gpu, light: Surface, luma: NDArray[np.uint8], chroma: NDArray[np.uint8]) -> None:
    """The light begins a little to the left of the planes."""
    margin = light.window.width - luma.shape[1]
    for planes, ratio in ((luma[None], 1), (chroma, 2)):
        layout = Layout("f1", 1, len(planes))
        target = gpu.surface("output", light.window._replace(width=planes.shape[2], height=planes.shape[1]), layout)
        target.use()
        _encode(gpu, light, (ratio, 0, 0, ratio, margin, 0), luma=ratio == 1, chroma=ratio == 2)
        for attachment, plane in enumerate(planes):
            _read(target, plane[..., None], layout.dtype, attachment)


def show(gpu: Gpu, light: Surface, size: tuple[int, int], quarter_turns: int) -> None:
    screen = gpu.context.screen
    screen.use()
    screen.viewport = screen.scissor = (0, 0, *size)
    width, height = light.window[2:]
    # The screen's corners, anticlockwise from the bottom left, as places in the picture.
    corners = np.roll([(0, height), (width, height), (width, 0), (0, 0)], -quarter_turns, axis=0)
    axes = ((corners[1] - corners[0]) / size[0], (corners[3] - corners[0]) / size[1], corners[0])
    _encode(gpu, light, tuple(np.concatenate(axes).tolist()), smooth=width * height != size[0] * size[1])


def _encode(
    gpu: Gpu,
    light: Surface,
    to_light: _Map,
    *,
    bits: int = 8,
    luma: bool = False,
    chroma: bool = False,
    smooth: bool = False,
) -> None:
    program = gpu.program("encode", BITS=bits, LUMA=int(luma), CHROMA=int(chroma), SMOOTH=int(smooth))
    width, height = light.texture.size
    program.set(light.window, map=to_light, texel=(1 / width, 1 / height))
    light.texture.use(0)
    gpu.blend(None)
    gpu.cover(program)


def _read(source: Surface, into: NDArray[Any], dtype: str, attachment: int = 0) -> None:
    packed = into if into.flags.c_contiguous else np.empty(into.shape, into.dtype)
    height, width, channels = into.shape
    source.framebuffer.read_into(packed, (0, 0, width, height), channels, attachment, dtype=dtype)
    if packed is not into:
        into[:] = packed
