"""The order of events in a performance that nobody touches.

The title's ring becomes the first guess, and the run is learnt. The stack opens, and the weights go through it again
sheet by sheet. It closes, and any second run is learnt, mostly in silence. Then all dissolves but the last ring, which
goes back to where the title stood. Times are seconds on the playhead.
"""

from typing import NamedTuple

from pellucid.engine import ease, swell
from pellucid.sketches.perceptron import sentences
from pellucid.sketches.perceptron.params import Params
from pellucid.sketches.perceptron.run import Run
from pellucid.sketches.perceptron.style import TIMING
from pellucid.sketches.perceptron.words import WORDS
from pellucid.sketches.sides import reading_seconds

_ALWAYS_SAID = 3
"""The first sentences, which say what it does, come before the outcome however short the run."""


class Caption(NamedTuple):
    """The sentences that stand together for a while, by their keys, and the run whose numbers fill their blanks."""

    keys: tuple[str, ...]
    run: Run
    start: float
    end: float


class Script:
    """The times of one performance. `sequel` is its second run, with the key of the sentence that introduces that."""

    def __init__(self, params: Params, run: Run, generated: bool, sequel: tuple[Run, str] | None) -> None:
        self.held_open, self.held_layer = params.open, None if params.layer is None else min(params.layer, len(run)) - 1
        """What the parameters `open` and `layer` (here from 0) fix for the whole performance."""
        self.replays = params.captions and self.held_open is None and self.held_layer is None
        """Whether the weights go through the open stack, with sentences under it."""
        self.runs, self.captions = [run], list[Caption]()
        self.learnt = TIMING.title + run.seconds
        """When the last layer has arrived."""

        time, unsaid = TIMING.title + 0.5, sentences.opening(run)
        while unsaid and (
            len(self.captions) < _ALWAYS_SAID or time + _seconds(unsaid[0]) < self.learnt + TIMING.overrun
        ):
            time = self._say(run, time, unsaid.pop(0))
        told = max(time, self.learnt)
        self.best_moment = max(told + 1.5, self.learnt + 3.5)
        """When the finished stack has risen, with its outcome said."""
        self.opens = self._say(run, told, *sentences.outcome(run, generated)) + TIMING.rest
        time = self.opens + TIMING.opening - 1
        for key in sentences.replay(run) if self.replays else ():
            time = self._say(run, time, key)
        self.closes = max(time + TIMING.opening - 1, self.opens + TIMING.shortest_open * (self.held_open != 0))
        """When the layers are together again."""
        self.ends = self.closes
        """When they begin to dissolve."""
        if sequel and not self.held_open and self.held_layer is None:
            second, key = sequel
            self.runs.append(second)
            time = self._say(second, self.closes + 0.8, key)
            if unsaid and second.seconds > TIMING.second_run - 1:
                time = self._say(second, time, unsaid[0])
            told = max(time + TIMING.silence, self.closes + second.seconds)
            self.ends = self._say(second, told, *sentences.outcome(second, generated)) - 0.6
        self.duration = self.ends + TIMING.dissolve

    def _say(self, run: Run, start: float, *keys: str) -> float:
        """Gives the time at which they have been read."""
        self.captions.append(Caption(keys, run, start, start + _seconds(*keys)))
        return self.captions[-1].end

    def clocks(self, playhead: float) -> list[tuple[Run, float]]:
        """Each run, with the seconds since its first layer set out."""
        return [(run, playhead - start) for run, start in zip(self.runs, (TIMING.title, self.closes), strict=False)]

    def sequel(self, playhead: float) -> float:
        """From 0 to 1, as the second run takes the first one's place."""
        return ease(playhead, self.closes - 0.4, self.closes + 2) * (len(self.runs) - 1)

    def current(self, playhead: float) -> tuple[Run, float]:
        """The run that shows most, with its clock."""
        return self.clocks(playhead)[round(self.sequel(playhead))]

    def title(self, playhead: float) -> float:
        """How much of the title's words shows. They come only at the start."""
        return swell(playhead, 0, TIMING.title + 0.1, 0.7)

    def staged(self, playhead: float) -> float:
        """0 for the even split that every performance begins and ends on, and 1 between."""
        return ease(playhead - TIMING.title, -0.9, 1.1) * (1 - ease(playhead, self.duration - 3, self.duration))

    def entered(self, playhead: float) -> float:
        """From 0 to 1, as the goal and the layers come into view."""
        return ease(playhead - TIMING.title, -0.4, 1)

    def dissolved(self, playhead: float) -> float:
        """From 0 to 1, as the layers blur away at the end."""
        return ease(playhead, self.ends, self.duration - 0.8)

    def title_ring(self, playhead: float) -> tuple[bool, float, float]:
        """Whether the title's ring stands for the last layer or the first, how far it has become it, and its gain."""
        if playhead < self.opens:
            return False, ease(playhead - TIMING.title, -0.5, 0.9), ease(playhead - TIMING.title, 1.2, 0.3)
        return True, ease(playhead, self.duration - 0.7, self.ends + 0.8), ease(playhead, self.ends, self.ends + 0.8)

    def open(self, playhead: float) -> float:
        """How far apart the layers are, from 0 to 1."""
        if self.held_open is not None:
            return self.held_open
        return swell(playhead, self.opens, self.closes, TIMING.opening) if self.held_layer is None else 1.0

    def focus(self, playhead: float) -> float:
        """The layer that stands out in the open stack: the first, and then each in turn."""
        if self.held_layer is not None:
            return self.held_layer
        start, end = self.opens + TIMING.opening + 0.5, self.closes - TIMING.opening - 0.5
        return self.runs[0].replayed(playhead - start, end - start) if self.replays and playhead < self.closes else 0.0


def _seconds(*keys: str) -> float:
    return reading_seconds(" ".join(WORDS[key] for key in keys))
