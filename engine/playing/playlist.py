"""The order of play: which piece comes next, for how long, and how long each takes to come in."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

from pellucid.engine.clocks import PlayerTime, SketchTime
from pellucid.engine.events import SetParameter
from pellucid.engine.piece import Performance, blamed_on
from pellucid.engine.playing.layers import Layer, Shown, pictures, weigh
from pellucid.engine.playing.parameters import with_parameter
from pellucid.engine.playing.passage import passage_seconds
from pellucid.engine.playing.performances import PerformanceQueue
from pellucid.engine.playing.playback import Playback
from pellucid.engine.venue.programme import OnRunning, Programme

SUSPENSION_SECONDS = 600.0
"""How long a piece that failed is left out."""
_RETRY_SECONDS = 10.0
"""The same, when no other piece is left."""
_SWITCH_SECONDS = 1.0
"""The longest dissolve to a piece that a visitor has asked for."""
_HURRIED_SECONDS = 2.5
"""What a whole passage would take at the pace to which a touch hurries it."""
_PASSAGE_SHARE = 0.7
"""The most that a passage takes of the stay of the piece before it."""
_PREFETCH_SECONDS = 3.0
_MOST_LAYERS = 3
_LONGEST_OVERSTAY = 300.0
"""After so many seconds of extra performances the next piece comes on, whoever stands before the camera."""


class Playlist:
    """The pieces in playing order, and the dissolve between them. An `index` is a piece's in the programme.

    With an `executor`, every piece's next performance is prepared there, ahead of its turn. If it is not ready in time
    it is waited for, or with `never_waits` the piece's last performance is played again. With `repeating` each round
    begins again with performance 0. A piece's `stay` is the seconds that the exhibition gives it.
    `on_start` is given the piece's name and each performance that begins.
    """

    def __init__(
        self,
        programme: Programme,
        repeating: bool,
        executor: Executor | None,
        never_waits: bool,
        on_running: OnRunning,
        on_start: Callable[[str, Performance], None],
    ) -> None:
        self._queue_of = partial(PerformanceQueue, executor=executor, on_running=on_running)
        self.queues = [self._queue_of(exhibit) for exhibit in programme.exhibits]
        self._suspended_until: dict[PerformanceQueue, PlayerTime] = {}
        self._exhibition, self._repeating, self._never_waits = programme.exhibition, repeating, never_waits
        self._on_running, self._on_start = on_running, on_start
        self._layers: list[Layer] = []
        self._kept: dict[PerformanceQueue, Any] = {}
        """The states in which pieces come on again."""
        self.last_run = 0
        """The index of the piece whose code ran last, and so the one to blame."""

    @property
    def current(self) -> Playback | None:
        """The playback that is on or coming on. None while every piece has failed."""
        return self._layers[-1].playback if self._layers else None

    @property
    def _transition(self) -> float:
        return self._exhibition.transition if len(self.queues) > 1 else 0.0

    def running(self, index: int | None) -> None:
        """Report that this piece's code is about to run, or with None that no piece's is running any more."""
        self.last_run = self.last_run if index is None else index
        self._on_running(None if index is None else self.queues[index].exhibit.name)

    def extend(self, programme: Programme) -> None:
        """Go on with a programme that holds the same pieces and more. What is in view is not disturbed."""
        moved = [programme.index_of(queue.exhibit.name) for queue in self.queues]
        kept = dict(zip(moved, self.queues, strict=True))
        self.queues = [kept.get(index) or self._queue_of(one) for index, one in enumerate(programme.exhibits)]
        for layer in self._layers:
            layer.playback.index = moved[layer.playback.index]
        self.last_run = moved[self.last_run]
        for queue in self.queues:
            queue.prepare_first()

    def begin(self, time: PlayerTime, index: int) -> None:
        """Start afresh with this piece, as though it had been dissolving in, and undo all changes of parameters."""
        self._layers, self._kept = [], {}
        for queue in self.queues:
            queue.rewind()
            if queue.piece is not queue.exhibit.piece:
                queue.reset(queue.exhibit.piece)
        if self.queues:
            playback = self._start(index, time, self._stay(index), (-self._dissolve_before(index), 0.0))
            self._layers = [Layer(playback, time, 0.0)]
        for queue in self.queues:
            queue.prepare_first()

    def round_seconds(self) -> float:
        """How long it takes, untouched, to play every piece once."""
        return sum(
            one.exhibit.stay or one.prepare_first()().duration + self._dissolve_before((index + 1) % len(self.queues))
            for index, one in enumerate(self.queues)
        )

    def best_moment(self, index: int) -> float:
        """In the player's seconds from the piece's first beginning."""
        first = self.queues[index].prepare_first()()
        return first.best_moment / (first.length / _seconds_of(first, self._stay(index)))

    def neighbour(self, index: int, by: int, time: PlayerTime) -> int | None:
        """The nearest piece that way that is not suspended, which may be the same one."""
        count = len(self.queues)
        indices = ((index + by * steps) % count for steps in range(1, count + 1))
        return next((other for other in indices if not self.suspended(other, time)), None)

    def upcoming(self, time: PlayerTime) -> int | None:
        """The next piece, once it is nearly due."""
        current = self.current
        if current is None or current.stay_left > 0 or current.stays or time < current.end - _PREFETCH_SECONDS:
            return None
        return None if (index := self.neighbour(current.index, 1, time)) == current.index else index

    def may_stay(self, time: PlayerTime) -> bool:
        """Whether the piece is about to make way for another, and may still be given one more performance."""
        current = self.current
        if current is None or current.paused_at is not None or current.overstayed >= _LONGEST_OVERSTAY:
            return False
        return self.upcoming(time) is not None

    def forget(self, time: PlayerTime) -> None:
        """Drop the states that sketches carry and keep, and dissolve to a fresh start if such a piece is on."""
        if current := self.current:
            sketch = current.performance.piece.sketch
            if sketch.carry or sketch.keep:
                self._dissolve_to(current.index, time, _SWITCH_SECONDS, afresh=True)
        self._kept.clear()

    def drop_pictures(self, time: PlayerTime) -> None:
        """Cut to the piece that is on, and start it again if it uses a camera. Only what sketches keep is left."""
        if (current := self.current) and current.performance.piece.sketch.camera:
            self._dissolve_to(current.index, time, 0.0)
        del self._layers[:-1]

    def suspended(self, index: int, time: PlayerTime) -> bool:
        """Whether the piece is left out because it has failed."""
        return self._suspended_until.get(self.queues[index], -math.inf) > time

    def preview(self, index: int) -> Playback:
        """A piece's next performance, as though it began at 0."""
        self.running(index)
        return Playback.of(index, self.queues[index].peek())

    def weighted(self, time: PlayerTime) -> list[tuple[Playback, float]]:
        """What is in view, oldest first, with weights that add up to 1."""
        weights = weigh(self._layers, time)
        return [(layer.playback, weight) for layer, weight in zip(self._layers, weights, strict=True) if weight > 0]

    def pictures(self, time: PlayerTime) -> list[Shown]:
        """The same as it is drawn, with the two pieces of a passage in one picture."""
        return pictures(self._layers, time)

    def hurry(self, time: PlayerTime) -> None:
        """End a passage soon, because a visitor has touched the piece that it leads to."""
        if self._layers and self._layers[-1].by_passage:
            self._layers[-1].hurry(time, _HURRIED_SECONDS)

    def advance(self, time: PlayerTime) -> None:
        """Do, in their order, all that is due by this time: resuming, changing parameters and ending performances."""
        if not self._layers and (index := self.neighbour(self.last_run, 1, time)) is not None:
            self._dissolve_to(index, time, 0.0)
        while current := self.current:
            change = current.dissolve_ends if current.pending else math.inf
            current.resume_if_due(min(time, change))
            end = current.end if current.paused_at is None else math.inf
            if time < min(change, end):
                if time >= current.dissolve_ends:
                    current.outgoing = None  # Its state may hold a visitor's picture.
                return
            if current.pending and change < end:
                self._replace_current(current.dissolving_to(current.pending))
            else:
                self._follow(current, time)

    def switch(self, by: int, time: PlayerTime, to: int | None = None) -> None:
        """Dissolve to the piece `to`, or else the next, or by -1 the previous, unless too many are in view already."""
        if self.current and len(self.weighted(time)) < _MOST_LAYERS and (to is None or not self.suspended(to, time)):
            index = self.neighbour(self.current.index, 1 if by >= 0 else -1, time) if to is None else to
            if index is not None and index != self.current.index:
                self._dissolve_to(index, time, min(self._transition, _SWITCH_SECONDS))

    def change(self, index: int, change: SetParameter, time: PlayerTime, check: Callable[[Playback], object]) -> None:
        """Change a piece's parameter, and dissolve to the result if the piece is on.

        The changed performance is prepared and given to `check` first. If that raises, nothing has changed.
        """
        self.running(index)
        queue, current = self.queues[index], self.current
        current = current if current and current.index == index else None
        number = current.performance.number if current else queue.next_number
        performance = with_parameter(queue.piece, change, number).perform(number)
        check(current.with_performance(performance, time) if current else Playback.of(index, performance))
        queue.change_to(performance)
        if current:
            current.pending, current.dissolve_ends = performance, max(current.dissolve_ends, time)

    def suspend(self, index: int, time: PlayerTime) -> None:
        """Take off a piece that has failed. It comes back later, as the exhibition describes it."""
        queue = self.queues[index]
        self._suspended_until[queue] = time + SUSPENSION_SECONDS
        if self.neighbour(index, 1, time) is None:
            self._suspended_until[queue] = time + _RETRY_SECONDS
        queue.reset(queue.exhibit.piece)
        self._kept.pop(queue, None)
        self._layers = [layer for layer in self._layers if layer.playback.index != index]

    def _follow(self, ended: Playback, time: PlayerTime) -> None:
        """Start what comes after a performance: the next piece, or the same piece's next performance."""
        end, index = ended.end, self.neighbour(ended.index, 1, ended.end)
        overstays = ended.stays and ended.stay_left <= 0
        if ended.stay_left <= 0 and not overstays:
            index = ended.index if index is None else index
            if self._repeating and index in (0, ended.index):
                for queue in self.queues:
                    queue.rewind()
            if index != ended.index:
                if self._exhibition.joined and index < ended.index:
                    self._bring_into_step()
                self._dissolve_to(index, end, self._dissolve_before(index))
                self._layers[-1].by_passage = self._comes_by_passage(index)
                return
        stay = None if overstays else ended.stay_left or self._stay(ended.index)
        playback = self._start(ended.index, end, stay, (end, ended.sketch_time(end)))
        playback.overstayed = ended.overstayed + playback.seconds * overstays
        playback.outgoing, playback.dissolve_ends = ended.outgoing, ended.dissolve_ends
        if ended.pending:
            # The newest parameters have yet to dissolve in, so this performance begins with those on screen.
            newest, shown = playback.performance, ended.performance
            if newest.number != shown.number:
                shown = replace(shown.piece, starts={}).perform(newest.number)
            playback = replace(playback.with_performance(shown, end), pending=newest)
        piece = ended.performance.piece
        if piece.sketch.carry:
            with blamed_on(piece.source):
                playback.state, playback.state_id = piece.sketch.carry(ended.state), ended.state_id
        elif not playback.performance.generative:
            # A piece that only repeats itself keeps its state, and alone it can skip any number of laps.
            playback.state, playback.state_id = ended.state, ended.state_id
            if len(self.queues) == 1 and not ended.pending and time >= playback.end:
                playback.began = time - (time - end) % playback.seconds
        self._replace_current(playback)

    def _replace_current(self, playback: Playback) -> None:
        self._layers[-1].playback = playback

    def _dissolve_to(self, index: int, time: PlayerTime, seconds: float, afresh: bool = False) -> None:
        if (leaving := self.current) and (keep := leaving.performance.piece.sketch.keep):
            self.running(leaving.index)
            with blamed_on(leaving.performance.piece.source):
                self._kept[self.queues[leaving.index]] = keep(leaving.state)
        playback = self._start(index, time + seconds, self._stay(index), (time, 0.0))
        if not afresh:
            playback.state = self._kept.pop(self.queues[index], playback.state)
        self._layers = [*self._layers[1 - _MOST_LAYERS :], Layer(playback, time, seconds)]

    def _dissolve_before(self, index: int) -> float:
        """The seconds of the dissolve or passage into a piece, which are taken from the stay of the piece before."""
        stay, words = self.queues[index - 1].exhibit.stay, self.queues[index].exhibit.words[0]
        if self._comes_by_passage(index):
            return min(passage_seconds(words), _PASSAGE_SHARE * stay) if stay else passage_seconds(words)
        return min(self._transition, stay / 2) if stay else self._transition

    def _comes_by_passage(self, index: int) -> bool:
        begins_a_part = bool(self.queues[index].exhibit.words[0].sentences.get("part"))
        return len(self.queues) > 1 and (self._exhibition.joined or begins_a_part)

    def _bring_into_step(self) -> None:
        """Give one number to the next performances of the pieces that play once a round, whatever visitors skipped."""
        once = [queue for queue in self.queues if not queue.exhibit.stay]
        number = max((queue.next_number for queue in once), default=0)
        for queue in once:
            queue.skip_to(number)

    def _stay(self, index: int) -> float | None:
        """The seconds that a piece's performances must fill, if the exhibition says so."""
        stay = self.queues[index].exhibit.stay
        return stay and stay - self._dissolve_before((index + 1) % len(self.queues))

    def _start(
        self, index: int, began: PlayerTime, stay: float | None, synchronised: tuple[PlayerTime, SketchTime]
    ) -> Playback:
        self.running(index)
        performance = self.queues[index].take(self._never_waits)
        self._on_start(self.queues[index].exhibit.name, performance)
        seconds = _seconds_of(performance, stay)
        left = stay - seconds if stay else 0.0
        return Playback(index, performance, performance.piece.sketch.state, seconds, left, began, synchronised)


def _seconds_of(performance: Performance, stay: float | None) -> float:
    """A stay is filled with whole performances, each retimed as little as may be."""
    return stay / max(round(stay / performance.duration), 1) if stay else performance.duration
