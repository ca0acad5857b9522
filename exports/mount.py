"""Pictures and lettering laid out on a flat ground, and drawn a band at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import SANS, Font, Scene, Text, measure_text, rgb
from pellucid.engine.render import Renderer, Window
from pellucid.engine.shapes.color import luminance
from pellucid.engine.shapes.scene import Mix
from pellucid.engine.text.batch import Align
from pellucid.exports.formats.raster import Bits

MARGINS_NOTE = "The original has another shape, so it gets margins. With --relayout it is composed anew instead."
_BAND_PIXELS = 2**22
_SAME_SHAPE = 0.005
"""Shapes this near, such as A4's and A0's, count as one, so that no sliver of margin is left."""


class Placed(NamedTuple):
    mix: Mix
    frame: Window
    """Where the whole picture lies."""
    shown: Window | None = None
    """What it covers, if it runs on past its own edges."""


@dataclass(frozen=True)
class Mount:
    size: tuple[int, int]
    ground: str
    placed: Sequence[Placed]

    def bands(self, renderer: Renderer, bits: Bits) -> Iterator[NDArray[Any]]:
        whole = Window(0, 0, *self.size)
        rows = max(_BAND_PIXELS // whole.width, 16)
        for top in range(0, whole.height, rows):
            yield self._pixels(renderer, Window(0, top, whole.width, rows).within(whole), bits)

    def _pixels(self, renderer: Renderer, band: Window, bits: Bits) -> NDArray[Any]:
        pixels = None
        for mix, frame, shown in self.placed:
            if (part := (shown or frame).within(band)).empty:
                continue
            drawn = renderer.render(mix, frame[2:], (part.x - frame.x, part.y - frame.y, *part[2:]), bits)
            if part == band:
                pixels = drawn
                continue
            pixels = self._bare(band, bits) if pixels is None else pixels
            pixels[part.y - band.y : part.bottom - band.y, part.x : part.right] = drawn
        return self._bare(band, bits) if pixels is None else pixels

    def _bare(self, band: Window, bits: Bits) -> NDArray[Any]:
        color = np.rint(rgb(self.ground) * (2**bits - 1)).astype(f"uint{bits}")
        return np.repeat(np.tile(color, (1, band.width, 1)), band.height, axis=0)


def fitted(aspect: float | None, room: Window, step: int = 1) -> Window:
    """The largest picture of that shape, centred in the room. Its edges lie on multiples of `step`."""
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
    """The usual size, or one as long that has this shape."""
    return usual if aspect is None else fitted(aspect, Window(0, 0, max(usual), max(usual)), step)[2:]


def lettering(texts: Sequence[tuple[str, Align]], strip: Window, em: float, ground: str, font: Font = SANS) -> Placed:
    """One line across a strip, with an em of so many pixels, or less if it would not fit."""
    unit = min(strip.width, strip.height) / 2
    half = strip.width / 2 / unit
    # Italic letters lean out of their own room.
    inset = min(em / unit * 0.1, half / 2)
    ems = sum(measure_text(text, 1, font).width for text, _ in texts) + 2 * (len(texts) - 1)
    size = min(em / unit, 2 * (half - inset) / ems if ems else math.inf)
    ink = "#2b2a2e" if luminance(ground) > 0.2 else "#d5d8e0"
    places = {"left": inset - half, "center": 0.0, "right": half - inset}
    lines = (Text(text, places[align], size=size, font=font, align=align, color=ink) for text, align in texts)
    return Placed([(Scene(lines, background=ground), 1.0)], strip)
