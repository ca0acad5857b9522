"""A shot at rest, laid out in the picture's own units. Every frame is a blend of a few of these."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from pellucid.engine import Batch, Floats, Frame, Picture, Strokes, Text, Theme, Words
from pellucid.sketches.lens.cast import Cast, Concept, Family
from pellucid.sketches.lens.lettering import Label, Line
from pellucid.sketches.lens.params import Params
from pellucid.sketches.lens.room import Places, Stage

BODY = 0.39
"""The radius of what shows of a concept's picture, as a share of its size. The rest of its canvas is clear."""
MARGIN = 0.09
CAPTION_BAND = 0.34


class Of(IntEnum):
    """The rows of a table whose columns are a class's concepts, or its photos."""

    X = 0
    Y = 1
    DEPTH = 2
    """Toward the viewer. It shows only when the piece is tilted."""
    SIZE = 3
    BLUR = 4
    OPACITY = 5
    SWAY = 6
    """How far it wanders from its place."""
    GROWTH = 7
    """A concept's way through its optimisation, from 0 to 1."""
    HAZE = 8
    TIE = 9
    """The strength of the filament between a spark and its concept."""


def table(places: Places, **rows: Floats | float) -> Floats:
    values = np.zeros((len(Of), len(places)))
    values[Of.X], values[Of.Y] = places.real, places.imag
    for name, row in rows.items():
        values[Of[name.upper()]] = row
    return values


def changed(values: Floats, places: Places | None = None, **rows: Floats | float) -> Floats:
    kept = {row.name.lower(): values[row] for row in Of if row > Of.Y}
    return table(places_in(values) if places is None else places, **kept | rows)


def places_in(values: Floats) -> Places:
    return np.asarray(values[Of.X] + 1j * values[Of.Y])


@dataclass(frozen=True, eq=False)
class Tableau:
    figures: dict[int, Floats]
    """For each class on show, the table of its concepts."""
    sparks: dict[int, Floats]
    sentence: str = ""
    labels: tuple[Text, ...] = ()
    marks: tuple[Batch, ...] = ()
    """What lies under the pictures."""
    streams: tuple[Strokes, ...] = ()
    """Marks along which light travels."""
    sheets: Floats | None = None
    """The earlier states of the leading concept, from the noise on."""
    swing: complex = 0j
    """The camera's turn, and as the imaginary part its tilt."""
    pictures: tuple[Picture, ...] = field(default=())
    """Those that only this shot draws."""


@dataclass(frozen=True)
class Setting:
    """All that a layout depends on, besides its shot."""

    cast: Cast
    aspect: float
    words: Words

    @property
    def params(self) -> Params:
        return self.cast.params

    @property
    def theme(self) -> Theme:
        return self.params.colors

    @property
    def page(self) -> Stage:
        frame = Frame(aspect=self.aspect)
        return Stage(-frame.half_width, frame.half_width, -frame.half_height, frame.half_height)

    @property
    def stage(self) -> Stage:
        """The page within its margins, and above the captions."""
        left, right, bottom, top = self.page
        band = CAPTION_BAND + 0.1 * (top - 1) if self.params.captions else MARGIN
        return Stage(left + MARGIN, right - MARGIN, bottom + band, top - MARGIN * (0.5 if top == 1 else 1.2))

    def name(self, named: Family | Concept) -> str:
        return self.words.name(named.key)

    def percent(self, share: float | None) -> str:
        if share is None:
            return ""
        return self.words("percent", number=self.words.number(100 * share, int(abs(share) < 0.0095)))

    def number(self, text: str, size: float = 0.04) -> Line:
        return Line(text, size, self.params.sans_font, self.theme.muted)

    def tag(self, concept: Concept, detail: str, size: float, wrap: float) -> Label:
        """A concept's name, and under it something smaller."""
        name = Line(self.name(concept), size, self.params.italic_font, concept.ink)
        return Label.of([name, self.number(detail, 0.03 + 0.17 * size)], wrap)
