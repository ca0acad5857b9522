"""The clock, the state and the order of play. Screens and exports both drive it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pellucid.engine.frame import Frame
from pellucid.engine.gestures import HOMING, Gesture, Hold, Leave, Tap
from pellucid.engine.motion import ease
from pellucid.engine.piece import Performance, Piece
from pellucid.engine.scene import Mix, Scene

IDLE_SECONDS = 25.0
TRANSITION_SECONDS = 2.0


@dataclass
class _Showing:
    """A performance under way. Times are the clock's."""

    performance: Performance
    state: Any
    came_on: float
    began: float
    """When the playhead would have been at 0, had it never waited."""
    waits_at: float | None = None
    touched: float = 0.0
    left: bool = False

    def frame(self, time: float, aspect: float, live: bool) -> Frame:
        performance = self.performance
        played = min(time - self.began if self.waits_at is None else self.waits_at, performance.duration)
        speed = performance.speed
        return Frame(
            (time - self.came_on) * speed, played * speed, performance.length, aspect, live, performance.piece.words
        )


class Player:
    """Plays pieces in turn, for ever. Times are seconds on any clock that begins at `start`."""

    def __init__(
        self,
        pieces: Sequence[Piece],
        aspect: float,
        *,
        live: bool = False,
        start: float = 0.0,
        idle: float = IDLE_SECONDS,
        transition: float = TRANSITION_SECONDS,
    ) -> None:
        self.aspect = aspect
        self._live, self._start, self._idle, self._transition = live, start, idle, transition
        self._openers = [piece.perform() for piece in pieces]
        self._rewind()

    @property
    def performance(self) -> Performance:
        return self._showing.performance

    @property
    def state(self) -> Any:
        return self._showing.state

    @property
    def engaged(self) -> bool:
        """Whether the playhead is waiting for a visitor."""
        return self._showing.waits_at is not None

    def scenes(self, time: float) -> Mix:
        """What to draw. Asking for an earlier time plays again from the start, without gestures."""
        self._advance(time)
        if self._leaving and time < self._showing.came_on + self._transition:
            share = ease(time - self._showing.came_on, 0, self._transition)
            return [(self._view(self._leaving, time), 1 - share), (self._view(self._showing, time), share)]
        return [(self._view(self._showing, time), 1.0)]

    def handle(self, gesture: Gesture, time: float) -> None:
        self._advance(time)
        showing = self._showing
        if showing.performance.piece.sketch.react is None:
            return
        if isinstance(gesture, Tap | Hold):
            gesture = replace(gesture, hit=self._view(showing, time).pick(gesture.x, gesture.y))
        if showing.waits_at is None:
            showing.waits_at = time - showing.began
        showing.touched, showing.left = time, False
        self._react(gesture, time)

    def _rewind(self) -> None:
        self._now, self._turn = self._start, 0
        self._leaving: _Showing | None = None
        opener = self._openers[0]
        self._showing = _Showing(opener, opener.piece.sketch.state, self._start, self._start)

    def _advance(self, time: float) -> None:
        if time < self._now:
            self._rewind()
        self._now, showing = time, self._showing
        if showing.waits_at is not None:
            gone = showing.touched + self._idle
            if time >= gone and not showing.left:
                showing.left = True
                self._react(Leave(), gone)
            resumed = gone + HOMING / showing.performance.speed
            if time < resumed:
                return
            showing.began, showing.waits_at = resumed - showing.waits_at, None
        while time >= (end := self._showing.began + self._showing.performance.duration):
            self._go_on(end, time)

    def _go_on(self, end: float, time: float) -> None:
        ended = self._showing
        self._turn += 1
        lap, place = divmod(self._turn, len(self._openers))
        opener = self._openers[place]
        performance = opener.piece.perform(lap) if opener.generative and lap else opener
        if len(self._openers) > 1:
            self._leaving, self._showing = ended, _Showing(performance, opener.piece.sketch.state, end, end)
            return
        # A lone piece that only repeats itself keeps its state, and can skip any number of laps.
        if opener.generative:
            self._showing = _Showing(performance, opener.piece.sketch.state, ended.came_on, end)
        else:
            ended.began = time - (time - end) % performance.duration

    def _view(self, showing: _Showing, time: float) -> Scene:
        return showing.performance.view(showing.state, showing.frame(time, self.aspect, self._live))

    def _react(self, gesture: Gesture, time: float) -> None:
        showing = self._showing
        stamped = replace(gesture, frame=showing.frame(time, self.aspect, self._live))
        showing.state = showing.performance.react(showing.state, stamped)
