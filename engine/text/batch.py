"""Text in a scene, and its measurements."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from pellucid.common.typesetting.fonts import SERIF, Font
from pellucid.common.typesetting.missing import check_letters
from pellucid.common.typesetting.shaping import ShapedLine
from pellucid.common.typesetting.wrapping import count_lines, lines_of
from pellucid.engine.arrays import Floats
from pellucid.engine.shapes.batch import BatchOptions, check_choice, check_sizes
from pellucid.engine.shapes.color import Color
from pellucid.engine.shapes.quads import Quads
from pellucid.engine.shapes.scene import Mix
from pellucid.engine.text.language import localised

Align = Literal["left", "center", "right"]
Anchor = Literal["top", "middle", "baseline", "bottom"]
LEADING = 1.25
"""Ems from one baseline to the next, unless tall letters or marks need more."""
MAX_LETTERS = 20_000
_ASCENT, _DESCENT = 0.75, 0.25
_MIN_GAP = 0.08
"""Ems between the ink of one line and that of the next."""
_SHARE_OF_WIDTH = {"left": 0.0, "center": 0.5, "right": 1.0}
_SHARE_OF_HEIGHT = {"top": 0.0, "middle": 0.5, "baseline": 0.0, "bottom": 1.0}


class TextSize(NamedTuple):
    """The room that a text takes, in the same units as its `size`."""

    width: float
    height: float


def measure_text(text: str, size: float, font: Font = SERIF, wrap: float = math.inf) -> TextSize:
    """The room that `Text` with the same arguments takes."""
    width, height = _block_size(_lines(text, size, font, wrap))
    return TextSize(width * size, height * size)


def fit_text(text: str, size: float, width: float, height: float, font: Font = SERIF) -> float:
    """The largest size, up to `size`, at which the text wraps into a box."""
    for _ in range(60):
        # Counting lines rules out most sizes of a long text far sooner than setting them does.
        if _height(count_lines(*_wrapping_arguments(text, size, font, width)), LEADING) * size <= height:
            taken = measure_text(text, size, font, width)
            if taken.width <= width and taken.height <= height:
                break
        size *= 0.95
    return size


class Text(Quads):
    """Labels or paragraphs. `size` is the em, `wrap` the greatest width, and `align` and `anchor` say where x, y is."""

    is_sentence = False
    """Whether it is a `Page.sentence`: what the piece is saying."""

    def __init__(
        self,
        text: str | Sequence[str],
        x: ArrayLike = 0.0,
        y: ArrayLike = 0.0,
        z: ArrayLike = 0.0,
        *,
        size: ArrayLike = 0.06,
        font: Font = SERIF,
        align: Align = "center",
        anchor: Anchor = "middle",
        wrap: float = math.inf,
        angle: ArrayLike = 0.0,
        color: Color = "#ffffff",
        opacity: ArrayLike = 1.0,
        **options: Unpack[BatchOptions],
    ) -> None:
        super().__init__(**options)
        check_choice("align", align, tuple(_SHARE_OF_WIDTH))
        check_choice("anchor", anchor, tuple(_SHARE_OF_HEIGHT))
        given = [text] if isinstance(text, str) else [str(one) for one in text]
        self._set_fields(color, opacity, len(given), x=x, y=y, z=z, size=size, angle=angle)
        check_sizes(size=self.size)
        self.texts = given * len(self) if len(given) == 1 else given
        self.font, self.align, self.anchor = font, align, anchor
        self._blocks = [_lines(one, em, font, wrap) for one, em in zip(self.texts, self.size.tolist(), strict=True)]

    def boxes(self) -> Floats:
        """Rows x 4: each text's left, bottom, right and top, in ems from its anchor."""
        return np.array([self._box(lines) for lines in self._blocks])

    def lines(self, row: int) -> Iterator[tuple[ShapedLine, float, float]]:
        """A row's lines, each with the start of its baseline in ems from the anchor."""
        top = self._box(self._blocks[row])[3]
        leading = _leading(self._blocks[row])
        for index, line in enumerate(self._blocks[row]):
            yield line, -line.width * _SHARE_OF_WIDTH[self.align], top - _ASCENT - index * leading

    def _box(self, lines: tuple[ShapedLine, ...]) -> tuple[float, float, float, float]:
        width, height = _block_size(lines)
        left = -width * _SHARE_OF_WIDTH[self.align]
        top = _ASCENT if self.anchor == "baseline" else height * _SHARE_OF_HEIGHT[self.anchor]
        return left, top - height, left + width, top


def check_scenes(mix: Mix) -> None:
    """Raise a `UserError` that names any letter of these scenes that no font has. Exports call it before drawing."""
    texts = (batch for scene, weight in mix if weight > 0 for batch in scene.batches if isinstance(batch, Text))
    check_letters(line for text in texts for row in np.flatnonzero(text.opacity) for line, _, _ in text.lines(int(row)))


def _lines(text: str, size: float, font: Font, wrap: float) -> tuple[ShapedLine, ...]:
    return lines_of(*_wrapping_arguments(text, size, font, wrap))


def _wrapping_arguments(text: str, size: float, font: Font, wrap: float) -> tuple[str, Font, float]:
    """The text, its font with the current language, and its room in ems."""
    if len(text) > MAX_LETTERS:
        raise ValueError(f"one text holds at most {MAX_LETTERS:,} letters, not {len(text):,}")
    return text, localised(font), round(wrap / size, 3) if size > 0 else math.inf


def _block_size(lines: tuple[ShapedLine, ...]) -> tuple[float, float]:
    if not lines:
        return 0.0, 0.0
    return max(line.width for line in lines), _height(len(lines), _leading(lines))


def _height(count: int, leading: float) -> float:
    return _ASCENT + _DESCENT + (count - 1) * leading


def _leading(lines: tuple[ShapedLine, ...]) -> float:
    return max([LEADING, *(lower.ink[3] - upper.ink[1] + _MIN_GAP for upper, lower in pairwise(lines))])
