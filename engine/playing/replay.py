"""A recording's events and a clip's sights, in the order of their times."""

from collections.abc import Callable, Iterator

from pellucid.engine.clocks import PlayerTime
from pellucid.engine.events import Event
from pellucid.engine.playing.recording import Recording
from pellucid.engine.playing.sights import Recipient, TimedSights


class Replay:
    """Knows how far both have been played. Either may be absent."""

    def __init__(self, recording: Recording | None, sights: TimedSights | None) -> None:
        self._events, self._sights, self._played = recording.acts if recording else (), sights, 0

    def rewind(self) -> None:
        """Begin again."""
        self._played = 0
        if self._sights:
            self._sights.rewind()

    def close(self) -> None:
        """Let go of the clip and its readers. No more sights will come."""
        if self._sights:
            self._sights.rewind()
        self._sights = None

    def until(
        self, time: PlayerTime, run_clock: Callable[[PlayerTime], None], recipient: Callable[[], Recipient | None]
    ) -> Iterator[tuple[Event, PlayerTime, float | None]]:
        """Each event that is due, with its time and the aspect that it was recorded at.

        The clock is run up to each one first, since a sight depends on the `recipient` that is then on.
        """
        while True:
            recorded = self._events[self._played] if self._played < len(self._events) else None
            if self._sights and (due := self._sights.due) <= min(time, recorded.time if recorded else time):
                run_clock(due)
                if sight := self._sights.take(recipient()):
                    yield sight, due, None
            elif recorded and recorded.time <= time:
                self._played += 1
                run_clock(recorded.time)
                yield recorded.event, recorded.time, recorded.aspect
            else:
                return
