"""The row of controls: it appears at a touch, takes the taps on its buttons, and gives way to an invitation."""

import math
from collections.abc import Iterator
from dataclasses import replace

from pellucid.engine.clocks import PlayerTime
from pellucid.engine.events import Gesture, Hold, Tap
from pellucid.engine.layout.page import turn_at
from pellucid.engine.motion import ease, swell
from pellucid.engine.params import fonts_of, style_of
from pellucid.engine.playing.commands import About, Press
from pellucid.engine.playing.controls.buttons import Button, ButtonPage, buttons_of, language_in
from pellucid.engine.playing.controls.lettering import lettered, sides_of
from pellucid.engine.playing.controls.row import Cell, Row, row_of
from pellucid.engine.playing.playback import Playback
from pellucid.engine.playing.playlist import Playlist
from pellucid.engine.playing.visitor import Visitor
from pellucid.engine.shapes.batch import Batch
from pellucid.engine.shapes.split import Split
from pellucid.engine.venue.programme import Programme

_WARNING_SECONDS = 20.0
_FADE = 0.3
_INVITATION_SECONDS = 6.0
_WEIGHT = 480
_GOLDEN_ANGLE = 2.399963


class Controls:
    """The row of buttons over a live exhibition, and which of its pages is open.

    An `aspect` is the picture's width over its height.
    """

    def __init__(self, programme: Programme, playlist: Playlist, visitor: Visitor) -> None:
        self._programme, self._playlist, self._visitor = programme, playlist, visitor
        self._page: ButtonPage = "home"
        self._previous_page: ButtonPage | None = None
        self._changed = self._appeared = -math.inf
        self._blind_fingers: set[int] = set()
        """Those that landed while the row was hidden."""

    def row(self, index: int, aspect: float, time: PlayerTime, page: ButtonPage | None = None) -> Row:
        """The buttons over the piece at this index, on this page or else the open one."""
        neighbours = self._playlist.neighbour(index, -1, time), self._playlist.neighbour(index, 1, time)
        buttons = buttons_of(page or self._page, self._programme, index, neighbours, self._visitor.language)
        return self._laid_out(buttons, index, aspect, self._visitor.language)

    def interpret(self, gesture: Gesture, index: int, aspect: float, time: PlayerTime) -> Gesture:
        """What the gesture means, given what the row offers. A mere `Press` keeps the visitor there."""
        hidden = time >= _warning_time(self._visitor)
        if hidden:
            self._page, self._previous_page, self._changed = "home", None, time
            self._appeared = time
        if isinstance(gesture, Press):
            self._blind_fingers.discard(gesture.finger)
            if hidden or time == self._changed:
                self._blind_fingers.add(gesture.finger)
        if not isinstance(gesture, Tap | Hold):
            return gesture

        row = self.row(index, aspect, time)
        unseen = hidden or gesture.finger in self._blind_fingers
        self._blind_fingers.discard(gesture.finger)
        if unseen:  # Nobody can have meant a button that was not there when their finger landed.
            return (
                Press(finger=gesture.finger)
                if row.cells and 0 <= gesture.y - row.bottom <= row.line_height
                else gesture
            )
        if button := row.at(gesture.x, gesture.y):
            if isinstance(button.action, Gesture):
                return button.action
            self._open_page(button.action, time)
            return About() if self._visitor.reading else Press(finger=gesture.finger)
        if self._page == "hold":
            self._open_page("explore", time)
            return Hold(x=gesture.x, y=gesture.y, finger=gesture.finger)
        return gesture

    def overlay(self, playback: Playback, aspect: float, time: PlayerTime, background: Split) -> Iterator[Batch]:
        """What to draw over a piece with this background."""
        row, style = self.row(playback.index, aspect, time), style_of(playback.performance.piece.params)
        for cells, shown in self._lines(row, playback, aspect, time) if row.cells else ():
            for side, color in sides_of(background) if shown > 0 else ():
                yield from (batch.faded(shown) for batch in lettered(cells, side, color, style))

    def presence(self, time: PlayerTime) -> float:
        """How far the row has come into view, from 0 to 1."""
        if self._visitor.leaves is None:
            return 0.0
        warning = _warning_time(self._visitor)
        return ease(time - self._appeared, 0, _FADE) * (1 - ease(time, warning - 1, warning))

    def _lines(
        self, row: Row, playback: Playback, aspect: float, time: PlayerTime
    ) -> Iterator[tuple[tuple[Cell, ...], float]]:
        words, index, visitor = self._programme.control_words, playback.index, self._visitor
        if visitor.leaves is None:
            turn, shown = turn_at(playback.sketch_time(time))
            language, shown, invited = turn // 2, shown * (turn % 2), 2 * visitor.invited(time) - 1
            if invited > 0:  # Someone has approached, so it is said in each language without a pause.
                since = time - visitor.approached
                turn = language = int(since // _INVITATION_SECONDS)
                shown = swell(since % _INVITATION_SECONDS, 0, _INVITATION_SECONDS, 2 * _FADE)
            language = (visitor.usual_language + language) % len(words)
            invitation = Button(words[language]("invitation"), "home")
            # It never returns to the same place, where it would burn in.
            cells = self._laid_out((invitation,), index, aspect, language).cells
            margin = max(style_of(playback.performance.piece.params).taken_at_foot, 0.1)
            drift = math.sin(turn * _GOLDEN_ANGLE) * min(max(max(aspect, 1) - cells[0].width / 2 - margin, 0), 0.3)
            yield (cells[0]._replace(x=drift),), shown * abs(invited)
            return
        warning, since = _warning_time(visitor), time - self._changed
        visible = 1 - ease(time, warning - 1, warning)
        if self._previous_page:
            previous = self.row(index, aspect, time, self._previous_page)
            yield previous.cells, 1 - ease(since, 0, _FADE / 2)
        yield row.cells, ease(since, _FADE / 2 * bool(self._previous_page), _FADE) * visible
        if (current := self._playlist.current) and current.paused_at is not None:
            stay = Button(words[visitor.language]("stay"), "home")
            yield self._laid_out((stay,), index, aspect, visitor.language).cells, swell(time, warning, visitor.leaves)

    def _open_page(self, page: ButtonPage, time: PlayerTime) -> None:
        if page != self._page:
            self._page, self._previous_page, self._changed = page, self._page, time

    def _laid_out(self, buttons: tuple[Button, ...], index: int, aspect: float, language: int) -> Row:
        italic = fonts_of(self._programme.exhibits[index].piece.params)[1]
        italic = replace(italic, weight=_WEIGHT, language=language_in(self._programme, language))
        return row_of(buttons, aspect, self._programme.exhibition.screen, italic)


def _warning_time(visitor: Visitor) -> PlayerTime:
    """When the row gives way to a warning that the piece will soon move on."""
    return -math.inf if visitor.leaves is None else visitor.leaves - min(_WARNING_SECONDS, visitor.idle * 0.45)
