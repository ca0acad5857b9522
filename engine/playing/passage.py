"""The passage from one piece to the next, in which the first one's marks fly to where the second one's lie.

The first piece fades to its ground, the marks fly, and the second fades in, so no frame draws two pieces. Where a part
of the exhibition begins, the marks rest on the way, in a ring round its title. Times are seconds into the passage.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from pellucid.engine.frame import Frame
from pellucid.engine.layout.label import Label, Line
from pellucid.engine.motif import Motif
from pellucid.engine.motion import ease, mix, swell
from pellucid.engine.params import BaseParams, LookParams, fonts_of
from pellucid.engine.playing.dissolve import faded_to_ground
from pellucid.engine.playing.flight import Marks
from pellucid.engine.shapes.color import Color, luminance, rgb
from pellucid.engine.shapes.ellipses import Ellipses
from pellucid.engine.shapes.scene import Scene
from pellucid.engine.shapes.split import Split
from pellucid.engine.text.language import in_language, language_of
from pellucid.engine.theme import Theme, hex_of
from pellucid.engine.words import PART_WORDS, Words

_FADE, _FLIGHT, _REST = 1.4, 3.2, 3.4
"""Seconds in which a piece fades, in which the marks fly once, and for which they rest round a part's title."""
_STREAK_SECONDS, _LONGEST_STREAK = 0.035, 0.035
"""A flying mark is drawn out over the way that it makes in this time, up to this length."""
_TITLE_SIZE, _TEXT_SIZE, _SWAY = 0.34, 0.092, 0.012


def passage_seconds(words: Words) -> float:
    """The length of the passage into a piece that has these words."""
    return 2 * _FADE + _FLIGHT + (_FLIGHT + _REST) * bool(words.sentences.get("part"))


class End(NamedTuple):
    """A piece as it is when it leaves or arrives."""

    marks: Marks | None
    background: Split

    @classmethod
    def of(cls, motif: Motif | None, background: Split) -> Self:
        """It raises a `ValueError` for a motif whose arrays do not fit together."""
        return cls(Marks.of(motif) if motif and np.size(motif.points) else None, background)


@dataclass(frozen=True, eq=False)
class Passage:
    """What is worked out once for a passage: the marks at its two ends and in between, and the plain ground of each."""

    stops: tuple[Marks, ...]
    grounds: tuple[Color, Color]
    params: BaseParams
    """Those of the piece that arrives, for its fonts and inks."""
    seconds: float

    @classmethod
    def between(cls, leaving: End, arriving: End, params: BaseParams, frame: Frame) -> "Passage":
        """The passage into the piece that has these parameters, and the frame's words."""
        grounds = min(product(leaving.background[:2], arriving.background[:2]), key=_change_of_light)
        first, last = (_marks(end, ground, frame) for end, ground in zip((leaving, arriving), grounds, strict=True))
        rest = [Marks.halo(frame, mix(first.color, last.color, 0.5))] if frame.words.sentences.get("part") else []
        return cls((first, *rest, last), grounds, params, passage_seconds(frame.words))

    def scene(self, time: float, frame: Frame, leaving: Callable[[], Scene], arriving: Callable[[], Scene]) -> Scene:
        """The picture at this time. At most one of the two pieces is asked for its scene."""
        if time < _FADE:
            under = faded_to_ground(leaving(), ease(time, _FADE, 0), self.grounds[0], frame)
        elif time > self.seconds - _FADE:
            under = faded_to_ground(arriving(), ease(time, self.seconds - _FADE, self.seconds), self.grounds[1], frame)
        else:
            first, last = map(rgb, self.grounds)
            under = Scene(background=mix(first, last, ease(time, _FADE, _FADE + _FLIGHT / 2)))
        now, soon = self._marks_at(time), self._marks_at(time + _STREAK_SECONDS)
        streak = soon.points - now.points
        marks = Ellipses(
            now.points.real,
            now.points.imag,
            rx=now.radius + np.minimum(abs(streak), _LONGEST_STREAK) / 2,
            ry=now.radius,
            angle=np.angle(streak),
            color=now.color,
            opacity=now.opacity * swell(time, 0, self.seconds, 0.7 * _FADE),
            space="screen",
        )
        title = _title(frame.words, self.params, _theme(self.grounds[1], self.params), frame.half_width)
        return under.overlaid(marks, title.faded(title_opacity(time, frame.words)))

    def _marks_at(self, time: float) -> Marks:
        first, *rest, last = self.stops
        if not rest:
            return first.toward(last, (time - _FADE) / _FLIGHT)
        points = rest[0].points
        ring = rest[0]._replace(points=points + _SWAY * np.exp(1j * (0.9 * time + 40 * abs(points) + 3 * points.real)))
        if time < self.seconds / 2:
            return first.toward(ring, (time - _FADE) / _FLIGHT)
        return ring.toward(last, 1 - (self.seconds - _FADE - time) / _FLIGHT)


def title_opacity(time: float, words: Words) -> float:
    """That of the part's title, at this time in the passage into a piece that has these words."""
    margin = _FADE + 0.6 * _FLIGHT
    return swell(time, margin, passage_seconds(words) - margin, 1.0) * bool(words.sentences.get("part"))


def _change_of_light(grounds: tuple[Color, Color]) -> tuple[float, float]:
    """Sorts pairs of grounds: those most alike come first, and of these the darkest."""
    first, last = (float(luminance(ground)) for ground in grounds)
    return round(abs(last - first), 2), first + last


def _marks(end: End, ground: Color, frame: Frame) -> Marks:
    """A piece's marks, in colours that show on the ground. Without a motif, they are a ring of dust."""
    theme = Theme.on(hex_of(ground))
    if end.marks is None:
        return Marks.halo(frame, rgb(theme.muted))
    colors, rows = np.unique(end.marks.color.round(2), axis=0, return_inverse=True)
    return end.marks._replace(color=theme.legible(colors)[rows.ravel()])


def _theme(ground: Color, params: BaseParams) -> Theme:
    return _theme_on(hex_of(ground), params.colors if isinstance(params, LookParams) else None)


@lru_cache(maxsize=16)
def _theme_on(ground: str, own: Theme | None) -> Theme:
    return Theme.on(ground, own.ink, own.muted) if own and own.ground == ground else Theme.on(ground)


def _title(words: Words, params: BaseParams, theme: Theme, half_width: float) -> Label:
    (serif, italic), (title, text) = fonts_of(params), (words.sentences.get(key, "") for key in PART_WORDS)
    lines = Line(title, _TITLE_SIZE, serif, theme.ink, rows=1), Line(text, _TEXT_SIZE, italic, theme.ink, 0.03, 3)
    with in_language(language_of(words)):
        return Label.of(lines, 1.25 * min(half_width, 1.7)).at(0.03j)
