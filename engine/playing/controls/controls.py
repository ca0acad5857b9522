"""The row of controls: the languages and About while nobody touches, and at a touch all that the piece offers."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from pellucid.engine.clocks import PlayerTime
from pellucid.engine.events import Gesture, Hold, Tap
from pellucid.engine.frame import Frame
from pellucid.engine.layout.page import turn_at
from pellucid.engine.motion import ease, swell
from pellucid.engine.params import fonts_of, style_of
from pellucid.engine.playing.commands import Press, SetLanguage
from pellucid.engine.playing.controls.buttons import Button, ButtonPage, Offer, language_in
from pellucid.engine.playing.controls.lettering import lettered, sides_of
from pellucid.engine.playing.controls.row import Cell, Row, Strip, row_of, untouched_row
from pellucid.engine.playing.playback import Playback
from pellucid.engine.playing.playlist import Playlist
from pellucid.engine.playing.visitor import Visitor
from pellucid.engine.shapes.batch import Batch
from pellucid.engine.shapes.split import Split
from pellucid.engine.venue.programme import Programme

_WARNING_SECONDS = 20.0
_FADE, _UNTOUCHED_FADE = 0.3, 1.6
_INVITATION_SECONDS = 6.0
_TURN_SECONDS = 150.0
"""For so long the words that show without a touch keep their place."""
_NO_FRAME = Frame()
"""Gestures that have the same frame are equal, so that their rows can be cached."""


class Controls:
    """The row of buttons over a live exhibition, and which of its pages is open.

    `context_of` gives a playback's frame without its times, just before its code runs.
    """

    def __init__(
        self, programme: Programme, playlist: Playlist, visitor: Visitor, context_of: Callable[[Playback], Frame]
    ) -> None:
        self._programme, self._playlist, self._visitor, self._context_of = programme, playlist, visitor, context_of
        self._tags = tuple(language_in(programme, index) for index in range(len(programme.control_words)))
        self._page: ButtonPage = "home"
        self._part = 0
        self._pressed: dict[int, Button | None] = {}
        """For each finger that is down, the button that was under it when it landed."""
        self._shown: tuple[Cell, ...] = ()
        self._fading: tuple[Cell, ...] = ()
        """What showed until the row `_changed`."""
        self._changed = self._appeared = self._last_seen = -math.inf

    def button_under(self, gesture: Gesture, time: PlayerTime) -> Button | None:
        """The button that a tap or a hold means: the one that its finger landed on, however the row has changed."""
        if not isinstance(gesture, Tap | Hold):
            return None
        return self._pressed.get(gesture.finger, self._row(time).at(gesture.x, gesture.y))

    def interpret(self, gesture: Gesture, time: PlayerTime) -> Gesture:
        """What the gesture means, given what the row offers. A mere `Press` keeps the visitor there."""
        row, button = self._row(time), self.button_under(gesture, time)
        self._note(row, time)
        self._pressed.pop(gesture.finger, None)
        if self._is_untouched(time):
            self._page, self._part, self._appeared = "home", 0, time
        if isinstance(gesture, Press):
            self._pressed[gesture.finger] = row.at(gesture.x, gesture.y)
        if not isinstance(gesture, Tap | Hold):
            return gesture
        if button is None:
            if row.cells and row.covers(gesture.y):  # A word was missed, which must not disturb the piece.
                return Press(finger=gesture.finger)
            if self._page == "hold":
                self._page, self._part = "explore", 0
                return Hold(x=gesture.x, y=gesture.y, finger=gesture.finger)
            return gesture
        if isinstance(button.action, SetLanguage):
            self._page, self._part = "home", 0
        if isinstance(button.action, Gesture):
            return button.action
        self._page, self._part = (self._page, self._part + 1) if button.action == "rest" else (button.action, 0)
        return Press(finger=gesture.finger)

    def overlay(self, playback: Playback, time: PlayerTime, background: Split) -> Iterator[Batch]:
        """What to draw over a piece with this background."""
        style = style_of(playback.performance.piece.params)
        for cells, shown in self._lines(playback, time):
            for side, color in sides_of(background) if shown > 0 else ():
                batches = lettered(cells, side, color, style)
                yield from batches if shown == 1 else (batch.faded(shown) for batch in batches)

    def presence(self, time: PlayerTime) -> float:
        """How far a visitor's whole row has come into view, from 0 to 1."""
        if self._visitor.leaves is None:
            return 0.0
        warning = _warning_time(self._visitor)
        return ease(time - self._appeared, 0, _FADE) * (1 - ease(time, warning, warning + _UNTOUCHED_FADE))

    def _lines(self, playback: Playback, time: PlayerTime) -> Iterator[tuple[tuple[Cell, ...], float]]:
        """The cells that show, with their opacity. When the row changes, what stays the same does not fade."""
        self._note(self._row(time), time)
        untouched = self._is_untouched(time)
        gone = float((time - self._changed) / (_UNTOUCHED_FADE if untouched else _FADE))
        if gone >= 1:
            yield self._shown, 1.0
        else:
            before, now = ({_look(cell) for cell in cells} for cells in (self._fading, self._shown))
            yield tuple(cell for cell in self._shown if _look(cell) in before), 1.0
            yield tuple(cell for cell in self._fading if _look(cell) not in now), 1 - ease(gone, 0, 0.5)
            yield tuple(cell for cell in self._shown if _look(cell) not in before), ease(gone, 0.5, 1)
        if untouched and (current := self._playlist.current) and self._has_buttons(current, time):
            language, shown = self._call(playback, time)
            # It waits while the row moves, since it moves with it.
            moved = swell(time % _TURN_SECONDS, 0, _TURN_SECONDS, _UNTOUCHED_FADE / 2) * ease(min(gone, 1), 0.5, 1)
            yield (self._untouched(current, time)[1][language],), shown * moved

    def _call(self, playback: Playback, time: PlayerTime) -> tuple[int, float]:
        """The language in which the invitation or the warning is said, and its opacity."""
        visitor = self._visitor
        if visitor.leaves is not None:
            waits = playback.paused_at is not None
            return visitor.language, swell(time, _warning_time(visitor), visitor.leaves) * waits
        turn, shown = turn_at(playback.sketch_time(time))
        language, shown, invited = (
            turn // 2,
            shown * (turn % 2) * _needs_invitation(playback),
            2 * visitor.invited(time) - 1,
        )
        if invited > 0:  # Someone has approached, so it is said in each language without a pause.
            since = time - visitor.approached
            language = int(since // _INVITATION_SECONDS)
            shown = swell(since % _INVITATION_SECONDS, 0, _INVITATION_SECONDS, 2 * _FADE)
        return (visitor.usual_language + language) % len(self._tags), shown * abs(invited)

    def _note(self, row: Row, time: PlayerTime) -> None:
        """Begin a fade if the row has changed since it was last seen."""
        if list(map(_look, row.cells)) != list(map(_look, self._shown)):
            self._fading, self._shown, self._changed = self._shown, row.cells, self._last_seen
        self._last_seen = time

    def _is_untouched(self, time: PlayerTime) -> bool:
        return time >= _warning_time(self._visitor)

    def _has_buttons(self, playback: Playback, time: PlayerTime) -> bool:
        return bool(row_of(*self._offer(playback, time), "home").cells)

    def _row(self, time: PlayerTime) -> Row:
        """The buttons over the piece that is on."""
        if not (playback := self._playlist.current):
            return Row((), 0, 0)
        if self._is_untouched(time):
            return self._untouched(playback, time)[0]
        offer, strip = self._offer(playback, time)
        actions = playback.performance.actions(playback.state, playback.frame(time, self._context_of(playback)))
        own = tuple((label, replace(gesture, frame=_NO_FRAME)) for label, gesture in actions.items())
        return row_of(replace(offer, actions=own, reading=self._visitor.reading), strip, self._page, self._part)

    def _untouched(self, playback: Playback, time: PlayerTime) -> tuple[Row, list[Cell]]:
        key = "invitation" if self._visitor.leaves is None else "stay"
        calls = tuple((words(key), tag) for words, tag in zip(self._programme.control_words, self._tags, strict=True))
        return untouched_row(*self._offer(playback, time), calls, int(time // _TURN_SECONDS))

    def _offer(self, playback: Playback, time: PlayerTime) -> tuple[Offer, Strip]:
        index, params = playback.index, self._programme.exhibits[playback.index].piece.params
        neighbours = self._playlist.neighbour(index, -1, time), self._playlist.neighbour(index, 1, time)
        aspect, screen = self._context_of(playback).aspect, self._programme.exhibition.screen
        strip = Strip(aspect, screen, fonts_of(params)[1], style_of(params).taken_at_foot)
        return Offer(self._programme, index, neighbours, self._visitor.language), strip


def _needs_invitation(playback: Playback) -> bool:
    """Whether a piece answers a touch, but has no hints of its own that say so."""
    piece = playback.performance.piece
    has_hints = any(key.startswith("hint") and text for key, text in piece.words.sentences.items())
    return piece.sketch.react is not None and not (has_hints and getattr(piece.params, "captions", True))


def _look(cell: Cell) -> tuple[object, ...]:
    """All of a cell that can be seen."""
    return cell.button._replace(action="home"), *cell[1:]


def _warning_time(visitor: Visitor) -> PlayerTime:
    """When the row gives way to a warning that the piece will soon move on."""
    return -math.inf if visitor.leaves is None else visitor.leaves - min(_WARNING_SECONDS, visitor.idle * 0.45)
