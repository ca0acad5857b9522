"""Small blocks of words that know the room they need."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pellucid.engine import Floats, Font, Text, fit_text, measure_text
from pellucid.sketches.lens.room import Shape

_PADDING = 0.022
_SHARE_OF_WIDTH = {"left": -0.5, "center": 0.0, "right": 0.5}


class Line(NamedTuple):
    text: str
    size: float
    font: Font
    color: str | Floats
    gap: float = 0.012
    """The space above it."""
    rows: int = 2
    """It wraps to this many rows of its size, and then shrinks."""


@dataclass(frozen=True)
class Label:
    lines: tuple[Line, ...]
    wrap: float
    width: float
    height: float

    @classmethod
    def of(cls, lines: Iterable[Line], wrap: float) -> "Label":
        fitted = tuple(
            line._replace(size=fit_text(line.text, line.size, wrap, 1.25 * line.rows * line.size, line.font))
            for line in lines
            if line.text.strip()
        )
        sizes = [measure_text(line.text, line.size, line.font, wrap) for line in fitted]
        height = sum(size.height for size in sizes) + sum(line.gap for line in fitted[1:])
        return cls(fitted, wrap, max((size.width for size in sizes), default=0.0), height)

    def shape(self, centre: complex = 0j) -> Shape:
        return Shape(centre, _PADDING, self.width / 2, self.height / 2)

    def below(self, radius: float) -> complex:
        """Its centre when it hangs under a disc."""
        return -1j * (radius + _PADDING + self.height / 2)

    def at(self, centre: complex, align: Literal["left", "center", "right"] = "center") -> list[Text]:
        texts, x, y = [], centre.real + self.width * _SHARE_OF_WIDTH[align], centre.imag + self.height / 2
        for number, (text, size, font, color, gap, _) in enumerate(self.lines):
            y -= gap * bool(number)
            texts.append(
                Text(
                    text,
                    x,
                    y,
                    size=size,
                    font=font,
                    color=color,
                    align=align,
                    anchor="top",
                    wrap=self.wrap,
                    space="screen",
                )
            )
            y -= measure_text(text, size, font, self.wrap).height
        return texts
