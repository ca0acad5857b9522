"""Blocks of text that know their size, and the patches of background that keep them legible."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pellucid.common.typesetting.direction import reads_backward
from pellucid.common.typesetting.fonts import SERIF, Font
from pellucid.common.typesetting.languages import is_right_to_left
from pellucid.engine.shapes.batch import Side
from pellucid.engine.shapes.box import Box
from pellucid.engine.shapes.color import Color, is_pale, rgb
from pellucid.engine.shapes.strokes import Strokes
from pellucid.engine.text.batch import LEADING, Align, Text, fit_text, measure_text
from pellucid.engine.text.language import localised

_EDGES = {"left": -1, "center": 0, "right": 1}


class Line(NamedTuple):
    """One paragraph of a `Label`. `size` is the em, in units of the picture."""

    text: str
    size: float = 0.06
    font: Font = SERIF
    color: Color = "#ffffff"
    gap: float = 0.012
    """The space above it."""
    rows: float = 2
    """It wraps to this many rows of its size, and then shrinks."""


@dataclass(frozen=True)
class Label:
    """Lines of words, one under another, that ignore the camera. A scene takes it as it takes a list of batches."""

    lines: tuple[Line, ...]
    wrap: float
    width: float
    height: float
    centre: complex = 0j
    align: Align = "center"
    side: Side | None = None
    is_sentence: bool = False
    """As for `Text`."""

    @classmethod
    def of(cls, lines: Iterable[Line], wrap: float) -> "Label":
        """A label no wider than `wrap`, centred on the origin. Empty lines take no room."""
        fitted = tuple(
            line._replace(
                size=fit_text(line.text, line.size, wrap, LEADING * line.rows * line.size, line.font),
                font=localised(line.font),
                color=tuple(rgb(line.color).tolist()),
            )
            for line in lines
            if line.text.strip()
        )
        sizes = [measure_text(line.text, line.size, line.font, wrap) for line in fitted]
        height = sum(size.height for size in sizes) + sum(line.gap for line in fitted[1:])
        return cls(fitted, wrap, max((size.width for size in sizes), default=0.0), height)

    def at(self, centre: complex, align: Align | Literal["start"] = "center", side: Side | None = None) -> "Label":
        """The same label with its middle at `centre`. "start" aligns its lines on the side from which they are read."""
        if align == "start":
            align = "right" if self.reads_backward else "left"
        return Label(self.lines, self.wrap, self.width, self.height, complex(centre), align, side, self.is_sentence)

    def in_column(self, corner: complex) -> "Label":
        """At the top of a column as wide as `wrap`, with this top left corner, on the side from which it is read."""
        x = self.wrap - self.width / 2 if self.reads_backward else self.width / 2
        return self.at(corner + complex(x, -self.height / 2), "start")

    @property
    def reads_backward(self) -> bool:
        """Whether it is read from right to left: its language is, and so is a line, or else most of its letters are."""
        in_language = any(is_right_to_left(line.font.language) and reads_backward(line.text) for line in self.lines)
        return in_language or reads_backward("".join(line.text for line in self.lines))

    @property
    def box(self) -> Box:
        """The room that it takes in the picture."""
        return Box.about(self.centre, self.width, self.height)

    def faded(self, gain: float) -> list[Text]:
        """Its batches with their opacity multiplied, or none if nothing would show."""
        return [text.faded(gain) for text in self] if gain > 0 else []

    def __iter__(self) -> Iterator[Text]:
        return iter(self._texts)

    @cached_property
    def _texts(self) -> list[Text]:
        centred = _centred(self.at(0j, self.align, self.side))
        texts = [text.moved(self.centre.real, self.centre.imag) for text in centred]
        for text in texts:
            text.is_sentence = self.is_sentence
        return texts


@lru_cache(maxsize=256)
def _centred(label: Label) -> list[Text]:
    """The batches of a label at the origin. They are cached, so that moving a label does not lay it out again."""
    texts, start = [], label.box.at(_EDGES[label.align] + 1j)
    for index, (text, size, font, color, gap, _) in enumerate(label.lines):
        start -= 1j * gap * bool(index)
        texts.append(
            Text(
                text,
                start.real,
                start.imag,
                size=size,
                font=font,
                color=color,
                align=label.align,
                anchor="top",
                wrap=label.wrap,
                side=label.side,
                space="screen",
            )
        )
        start -= 1j * measure_text(text, size, font, label.wrap).height
    return texts


def clearings(boxes: ArrayLike, ground: Color, opacity: ArrayLike = 1.0, side: Side | None = None) -> Strokes:
    """A soft patch of the background colour `ground` for each of rows x 4 boxes, to draw under its words."""
    left, bottom, right, top = np.reshape(boxes, (-1, 4)).T[..., None]
    blur = np.minimum(0.3 * (top - bottom), 0.024)
    # In linear light a veil of paper hides far more than one of darkness.
    margin, strength = (0.0, 0.88) if is_pale(ground) else (2.4, 0.995)
    return Strokes(
        np.hstack([left - 2.2 * blur, left + 0.3 * blur, right - 0.3 * blur, right + 2.2 * blur]),
        (bottom + top) / 2,
        width=top - bottom + margin * blur,
        blur=blur,
        color=ground,
        opacity=strength * np.reshape(opacity, (-1, 1)) * np.tile((0, 1, 1, 0), (len(blur), 1)),
        side=side,
        space="screen",
    )
