"""Drawing text, rasterised afresh for the size at which it appears."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from pellucid.engine.render.cards import card_bounds
from pellucid.engine.render.geometry import Draw, Lens, Window
from pellucid.engine.render.gpu import Gpu
from pellucid.engine.shapes.camera import NEAREST
from pellucid.engine.shapes.color import Floats, luminance, to_linear
from pellucid.engine.text import Text
from pellucid.engine.text.shaping import Line

# Between 1.4 and 2 texels for a pixel: crisp, smooth in slow motion, and seldom remade while the camera zooms.
_OVERSAMPLING = 2
_SIZES_PER_OCTAVE = 2
_MOST_TEXELS_PER_EM = 2**14
_CELL = 2048
"""Large lettering is cut into cells, so that a tile rasterises only what it shows."""


def text_draws(gpu: Gpu, batch: Text, lens: Lens) -> Iterator[Draw]:
    planes = lens.to_pixels @ batch.planes(lens.camera)
    tints, lightness = np.column_stack([to_linear(batch.color), batch.opacity]), np.sqrt(luminance(batch.color))
    zoom = batch.seen_by(lens.camera).zoom
    for row in np.flatnonzero((batch.opacity > 0) & (batch.size > 0) & (planes[:, 2, 2] > NEAREST)):
        em = batch.size[row] * zoom * lens.scale / planes[row, 2, 2]
        octaves = math.floor(math.log2(em * _OVERSAMPLING) * _SIZES_PER_OCTAVE) / _SIZES_PER_OCTAVE
        texels_per_em = min(2**octaves, _MOST_TEXELS_PER_EM)
        style = (tints[row], float(lightness[row]), batch.blend == "dye")
        for line, x, y in batch.lines(int(row)):
            plane = planes[row] @ np.array([[1 / texels_per_em, 0, x], [0, 1 / texels_per_em, y], [0, 0, 1]])
            for cell in _cells(line, texels_per_em):
                if bounds := card_bounds(plane, np.array([cell.x, cell.y, cell.right, cell.bottom])):
                    yield Draw(0, bounds, partial(_paint, gpu, line, texels_per_em, cell, plane, *style))


def _cells(line: Line, texels_per_em: float) -> Iterator[Window]:
    if line.glyphs:
        left, bottom, right, top = (edge * texels_per_em for edge in line.ink)
        ink = Window.around(left - 2, bottom - 2, right + 2, top + 2)
        for y in range(ink.y, ink.bottom, _CELL):
            for x in range(ink.x, ink.right, _CELL):
                yield Window(x, y, _CELL, _CELL).within(ink)


def _paint(
    gpu: Gpu,
    line: Line,
    texels_per_em: float,
    cell: Window,
    plane: Floats,
    tint: Floats,
    lightness: float,
    dye: bool,
    window: Window,
    gain: float,
) -> None:
    # One more texel all round lets neighbouring cells join without a seam.
    left, bottom, width, height = cell.x - 1, cell.y - 1, cell.width + 2, cell.height + 2
    gpu.lettering.get(
        (line, texels_per_em, cell),
        # Floats, because software rasterisers filter bytes too coarsely for tiles to agree.
        lambda: line.coverage(texels_per_em, left, bottom, width, height)[..., None] * np.float32(1 / 255),
    ).use(0)
    program = gpu.program("card", TEXT=1, BLURRED=0)
    program.set(
        window,
        plane=tuple(plane.T.ravel().tolist()),
        box=(cell.x, cell.y, cell.right, cell.bottom),
        first_map=(1 / width, 1 / height, -left / width, -bottom / height),
        tint=(*tint[:3], tint[3] * gain),
        blend=lightness,
        dye=float(dye),
    )
    gpu.draw_square(program)
