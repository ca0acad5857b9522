"""Where the buttons stand: in one line along the bottom, within reach, and each at least a fingertip wide."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from pellucid.engine.frame import Frame
from pellucid.engine.layout.page import STRIP, WORDS_HEIGHT
from pellucid.engine.playing.controls.buttons import Button, ButtonPage, Buttons, Offer, language_in
from pellucid.engine.text import SANS, Font, fit_text, measure_text
from pellucid.engine.venue.exhibition import REACH_MM, ScreenSettings

TARGET_MM = 20.0
_EM_MM = 7.5
"""Capitals are then 4.8 mm tall."""
_EMS = (0.06, 0.05)
"""In picture units: the size of the labels, and that to which they shrink before anything is left out."""
NOTE_EMS, CHEVRON_EMS = 0.66, 0.9
_WEIGHT, _STRONG_WEIGHT = 480, 580
_WIDEST = 3.4
_MARGIN = 0.04
_GAP_EMS = (1.2, 2.6)
"""The least and the most ems between two labels."""
_LABEL_HEIGHT = 0.069
"""Above the row's lower edge. It leaves room for small print."""
_DRIFT, _RISE = 0.06, 0.004
"""How far the words that show without a touch shift, across and up, so that they do not burn in."""
_GOLDEN_ANGLE = 2.399963
_REST = Button("…", "rest", symbol=True, edge=1)


class Cell(NamedTuple):
    """A button in its position. Lengths are in picture units: `width` is the target's, and `size` the em."""

    button: Button
    x: float
    y: float
    """With `x`, the middle of the label."""
    width: float
    size: float
    font: Font
    ink_width: float
    """That of the label with its chevron, or of its small print."""


@dataclass(frozen=True, eq=False)
class Row:
    """The buttons as laid out. `bottom` is the lowest edge that takes taps. Lengths are in picture units."""

    cells: tuple[Cell, ...]
    bottom: float
    height: float

    def covers(self, y: float) -> bool:
        """Whether a touch at this height is in the row."""
        return self.bottom <= y <= self.bottom + self.height

    def at(self, x: float, y: float) -> Button | None:
        """The button under this point, if any."""
        return next((cell.button for cell in self.cells if self.covers(y) and abs(x - cell.x) <= cell.width / 2), None)


@dataclass(frozen=True)
class Strip:
    """The room that one screen has for the row."""

    aspect: float
    settings: ScreenSettings
    font: Font
    logo_room: float = 0.0
    """The width at either end that a logo takes while nobody touches."""

    @cached_property
    def width(self) -> float:
        """In picture units."""
        return min(2 * (Frame(aspect=self.aspect).half_width - _MARGIN), _WIDEST)

    def fitted(self, choices: Sequence[Buttons], offer: Offer, width: float, part: int = 0) -> list[Cell]:
        """The first choice that fits this width, not yet placed. If none does, this `part` of the last."""
        font = replace(self.font, language=language_in(offer.programme, offer.language))
        for buttons in choices:
            for size in (max(em, _EM_MM / self._mm) for em in _EMS):
                if _width(cells := [self._measured(button, size, font, width) for button in buttons]) <= width:
                    return cells
        rest = self._measured(_REST, size, font, width)
        parts: list[list[Cell]] = [[]]
        for cell in cells:
            if parts[-1] and _width([*parts[-1], cell, rest]) > width:
                parts.append([])
            parts[-1].append(cell)
        return [*parts[part % len(parts)], rest]

    def placed(self, cells: Sequence[Cell], left: float, right: float, rise: float = 0.0) -> Row:
        """Between two values of x: the ends' buttons at the ends, and the others as near the middle as those allow."""
        half_height = Frame(aspect=self.aspect).half_height
        lowest = self.settings.bottom_edge_mm
        raised = 0.0 if lowest is None else max(REACH_MM[0] - lowest, 0) / self._mm
        if raised > 0:  # It passes over the pieces' hints and sentences.
            raised = min(max(raised, WORDS_HEIGHT), max(2 * half_height - self._target, 0))
        size, bottom = max((cell.size for cell in cells), default=0), raised - half_height
        y = bottom + max(_LABEL_HEIGHT, size * (1.15 if any(cell.button.note for cell in cells) else 0.7)) + rise
        first, middle, last = ([cell for cell in cells if cell.button.edge == edge] for edge in (-1, 0, 1))
        gap = min(max(right - left - _width(cells), 0) / (len(middle) + 2), (_GAP_EMS[1] - _GAP_EMS[0]) * size)
        middle = [cell._replace(width=cell.width + gap) for cell in middle]
        last = [cell._replace(width=cell.width + gap * abs(cell.button.chevron)) for cell in last]
        end = right - _width(last)
        start = min(max(-_width(middle) / 2, left + _width(first)), end - _width(middle) - gap * bool(middle))
        spread = []
        for group, x in ((first, left), (middle, start), (last, end)):
            for cell in group:
                spread.append(cell._replace(x=x + cell.width / 2, y=y))
                x += cell.width
        return Row(tuple(spread), bottom, self._target)

    @cached_property
    def _mm(self) -> float:
        return self.settings.mm_per_unit(self.aspect)

    @property
    def _target(self) -> float:
        return max(TARGET_MM / self._mm, STRIP)

    def _measured(self, button: Button, size: float, font: Font, width: float) -> Cell:
        weight = _STRONG_WEIGHT if button.strong else _WEIGHT
        face = SANS if button.symbol else replace(font, weight=weight, language=button.language or font.language)
        chevron, gap = abs(button.chevron) * CHEVRON_EMS * size, _GAP_EMS[0] * size
        room = max(width - chevron - gap - max(self._target, gap + size), size)
        own = min(
            fit_text(button.label, size, room, size, face),
            fit_text(button.note, size, room / NOTE_EMS, size, face) if button.note else size,
        )
        label, note = (measure_text(text, own, face).width for text in (button.label, button.note))
        ink = max(label + chevron, note * NOTE_EMS)
        return Cell(button, 0, 0, max(ink + gap, self._target), own, face, ink)


@lru_cache(maxsize=64)
def row_of(offer: Offer, strip: Strip, page: ButtonPage, part: int = 0) -> Row:
    """One page of a visitor's row. A page that is too long for the screen comes in several parts."""
    choices = offer.home()
    if page != "home":
        choices = [offer.page(page, tuple(cell.button for cell in strip.fitted(choices, offer, strip.width)))]
    return strip.placed(strip.fitted(choices, offer, strip.width, part), -strip.width / 2, strip.width / 2)


@lru_cache(maxsize=64)
def untouched_row(offer: Offer, strip: Strip, calls: tuple[tuple[str, str], ...], turn: int) -> tuple[Row, list[Cell]]:
    """The languages and About, in another place at each `turn`, and beside them a cell for each of `calls`.

    A call is a line such as the invitation, with its language's tag. They show one at a time, and shrink to fit.
    """
    half = Frame(aspect=strip.aspect).half_width
    half = max(min(strip.width / 2, half - strip.logo_room), strip.width / 4)
    buttons = [(Button(text, "home", language=tag),) for text, tag in calls]
    widest = max((_width(strip.fitted([call], offer, half)) for call in buttons), default=0.0)
    cells = strip.fitted(offer.untouched(turn), offer, 2 * half - min(widest, 0.7 * half))
    cells = [cell for cell in cells if cell.button is not _REST]
    sway, rise = math.sin(turn * _GOLDEN_ANGLE), _RISE * math.cos(turn * _GOLDEN_ANGLE)
    right = half - (1 + sway) / 2 * min(max(2 * half - widest - _width(cells), 0), _DRIFT)
    end, placed = right - _width(cells), []
    for call in buttons:
        cell = strip.fitted([call], offer, end + half)[0]
        x = max(min(_DRIFT * sway, end - cell.width / 2), cell.width / 2 - half)
        placed.append(strip.placed([cell], -half, half, rise).cells[0]._replace(x=x))
    return strip.placed(cells, -half, right, rise), placed


def _width(cells: Sequence[Cell]) -> float:
    return sum(cell.width for cell in cells)
