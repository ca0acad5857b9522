"""Pictures and lines of text laid out on a flat background, and drawn in bands of rows to bound the memory used."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pellucid.engine import SANS, Font, Scene, Text, measure_text, rgb
from pellucid.engine.render import Renderer, Window
from pellucid.engine.shapes.color import luminance
from pellucid.engine.shapes.scene import Mix
from pellucid.engine.text.batch import Align
from pellucid.exports.formats.spec import Bits, Pixels, PlacedLine

MARGINS_NOTE = "The original has another shape, so it gets margins. With --relayout it is composed anew instead."
_BAND_PIXELS = 2**22
_SAME_SHAPE = 0.005
"""Shapes this near, such as A4's and A0's, count as one, so that no sliver of margin is left."""


class Placement(NamedTuple):
    """One picture and its place on a canvas."""

    mix: Mix
    area: Window
    """Where the whole picture lies on the canvas, in pixels."""
    shown: Window | None = None
    """What it covers, if it runs on past its own edges."""
    is_text: bool = False
    """Whether it is nothing but a `text_line`, on the canvas's own background."""


@dataclass(frozen=True)
class Canvas:
    """A whole image: its width and height in pixels, a hex colour, and the pictures on it, in drawing order."""

    size: tuple[int, int]
    background: str
    placements: Sequence[Placement]

    def bands(self, renderer: Renderer, bits: Bits) -> Iterator[Pixels]:
        """Draw the image from the top down, as sRGB arrays of rows x width x 3, of uint8 or uint16."""
        whole = Window(0, 0, *self.size)
        rows = max(_BAND_PIXELS // whole.width, 16)
        for top in range(0, whole.height, rows):
            yield self._pixels(renderer, Window(0, top, whole.width, rows).within(whole), bits)

    def text_apart(self) -> tuple["Canvas", list[PlacedLine]]:
        """The canvas without its lines of text, and those lines, in sRGB. One with coloured emoji stays in both."""
        pictures, lines = list[Placement](), list[PlacedLine]()
        for placement in self.placements:
            own = list(_lines_of(placement)) if placement.is_text else []
            drawn = not placement.is_text or any(one.line.has_color for one in own)
            pictures += [placement] * drawn
            lines += (one._replace(color=None) if drawn else one for one in own)
        return replace(self, placements=pictures), lines

    def _pixels(self, renderer: Renderer, band: Window, bits: Bits) -> Pixels:
        pixels = None
        for mix, area, shown, _ in self.placements:
            if (part := (shown or area).within(band)).empty:
                continue
            drawn = renderer.render(mix, area[2:], (part.x - area.x, part.y - area.y, *part[2:]), bits)
            if part == band:
                pixels = drawn
                continue
            pixels = self._blank(band, bits) if pixels is None else pixels
            pixels[part.y - band.y : part.bottom - band.y, part.x : part.right] = drawn
        return self._blank(band, bits) if pixels is None else pixels

    def _blank(self, band: Window, bits: Bits) -> Pixels:
        color = np.rint(rgb(self.background) * (2**bits - 1)).astype(f"uint{bits}")
        return np.repeat(np.tile(color, (1, band.width, 1)), band.height, axis=0)


def _lines_of(placement: Placement) -> Iterator[PlacedLine]:
    area = placement.area
    unit = min(area.width, area.height) / 2
    for text in (batch for batch in placement.mix[0][0].batches if isinstance(batch, Text)):
        x, y = area.x + area.width / 2 + float(text.x[0]) * unit, area.y + area.height / 2 - float(text.y[0]) * unit
        em, color = float(text.size[0]) * unit, tuple(np.ravel(text.color).tolist())
        yield from (PlacedLine(line, x + left * em, y - up * em, em, color) for line, left, up in text.lines(0))


def fitted(aspect: float | None, room: Window, step: int = 1) -> Window:
    """The largest area of that aspect (width over height), centred in `room`. Its edges lie on multiples of `step`."""
    if aspect is None:
        return room
    width, height = min(room.width, room.height * aspect), min(room.height, room.width / aspect)
    width, height = (
        most if most - side <= max(most * _SAME_SHAPE, 1) else max(round(side / step), 1) * step
        for side, most in ((width, room.width), (height, room.height))
    )
    left, top = ((room.width - width) // (2 * step) * step, (room.height - height) // (2 * step) * step)
    return Window(room.x + left, room.y + top, width, height)


def size_for(aspect: float | None, usual: tuple[int, int], step: int = 1) -> tuple[int, int]:
    """A default size in pixels: `usual`, or the one with the same longer side that has this aspect."""
    return usual if aspect is None else fitted(aspect, Window(0, 0, max(usual), max(usual)), step)[2:]


def text_line(
    texts: Sequence[tuple[str, Align]], strip: Window, em: float, background: str, font: Font = SANS
) -> Placement:
    """Aligned texts on one line across a strip, with an em of so many pixels, or less if they would not fit."""
    unit = min(strip.width, strip.height) / 2
    half = strip.width / 2 / unit
    # Italic letters lean out of their own room.
    inset = min(em / unit * 0.1, half / 2)
    ems = sum(measure_text(text, 1, font).width for text, _ in texts) + 2 * (len(texts) - 1)
    size = min(em / unit, 2 * (half - inset) / ems if ems else math.inf)
    ink = "#2b2a2e" if luminance(background) > 0.2 else "#d5d8e0"
    places = {"left": inset - half, "center": 0.0, "right": half - inset}
    lines = (Text(text, places[align], size=size, font=font, align=align, color=ink) for text, align in texts)
    return Placement([(Scene(lines, background=background), 1.0)], strip, is_text=True)
