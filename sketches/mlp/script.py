"""What happens when nobody touches the piece, and the steps from which `story.py` writes it.

Times are seconds of the playhead.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Box, Floats, Timeline, ease, swell
from pellucid.explainers.mlp import Mlp
from pellucid.explainers.mlp.tasks import REACH
from pellucid.explainers.mlp.training import DEFAULT_RATE, Moments, Update, descend
from pellucid.sketches.mlp.examples import NO_EXAMPLES, ExampleSet
from pellucid.sketches.mlp.learning import Keyframe, Learning, paced
from pellucid.sketches.mlp.params import Params
from pellucid.sketches.mlp.style import PACING, TIMING

_TASK_BOX = Box(-REACH[0], -REACH[1], *REACH)


class Sentence(NamedTuple):
    """The key of a sentence, with the counts and the keys of the study's names that fill its blanks."""

    key: str
    counts: tuple[tuple[str, int], ...] = ()
    names: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, key: str, names: Mapping[str, str] | None = None, **counts: int) -> "Sentence":
        """The same, from keywords."""
        return cls(key, tuple(counts.items()), tuple((names or {}).items()))


NO_WORDS = Sentence("")


class Span(NamedTuple):
    """A stretch of the playhead. By default it never comes."""

    start: float = -2.0
    end: float = -1.0

    def share(self, playhead: float, fade: float) -> float:
        """1 within it, after fading in and before fading out, and 0 outside."""
        return swell(playhead, self.start, self.end, fade)


@dataclass(eq=False)
class Script:
    """One performance. `story` and `replay` write it from start to end, and after that it is only read."""

    params: Params
    keyframes: list[Keyframe]
    inputs_box: Box = _TASK_BOX
    """The box that the examples fill, in the network's own coordinates."""
    timeline: Timeline[Sentence] = field(default_factory=lambda: Timeline(TIMING.title))
    examples: ExampleSet = NO_EXAMPLES
    single: Span = field(default_factory=Span)
    """While one perceptron is alone."""
    joining: Span = field(default_factory=Span)
    """While the straight lines of the first layer show."""
    marks: list[tuple[Span, Floats]] = field(default_factory=list)
    """Examples that are pointed out for a while, by their inputs."""
    opened: Span = field(default_factory=Span)
    best_moment: float = 0.0
    learning: Learning = field(init=False)

    @property
    def hidden(self) -> tuple[int, ...]:
        """The neurons in each hidden layer. A study has its own, whatever the parameters say."""
        return self.keyframes[0].shown.hidden

    @property
    def duration(self) -> float:
        """Of the whole performance."""
        return self.timeline.time

    def staged(self, playhead: float) -> float:
        """0 for the bare title that every performance begins and ends on, and 1 between."""
        ending = self.duration - TIMING.ending
        return ease(playhead, TIMING.title - 1.2, TIMING.title + 1) * ease(playhead, self.duration - 0.6, ending)

    def openness(self, playhead: float) -> float:
        """From 0, closed, to 1, with the sheets apart."""
        held = self.params.open
        return self.opened.share(playhead, TIMING.opening) if held is None else held * self.staged(playhead)

    def say(self, sentence: Sentence, seconds: float = 0.0) -> None:
        """Show a sentence until the next, and wait for so many seconds."""
        self.timeline.show(sentence, 2 * TIMING.sentence_fade, seconds)

    def bring(self, inputs: Floats, goals: Floats) -> None:
        """Take the examples away and bring new ones, both in a sweep across the picture."""

        def sweep(across: Floats) -> Floats:
            return self.timeline.time + TIMING.arriving * np.argsort(np.argsort(across)) / max(len(across), 1)

        leaving = self.examples.going(sweep(self.examples.inputs[0]) - TIMING.example_fade)
        self.examples = leaving + ExampleSet.of(inputs, goals, sweep(inputs[0]))

    def show(self, updates: Iterable[tuple[Update, float]]) -> None:
        """Add training, from now on. The timeline stays, so that sentences can run beside it."""
        self.keyframes += paced(self._hold(), updates, self.inputs_box, self.params.boundaries)

    def clear_trail(self) -> None:
        """Let the earlier boundaries fade out, from now on."""
        last = self._hold()
        self.keyframes += last.aged(TIMING.arriving, self.params.boundaries)

    def learn(self, network: Mlp, *sentences: Sentence, share: float = 1.0) -> tuple[Update, int]:
        """Train this network on the examples that stay, for a `share` of the usual steps, while these are said.

        Gives the last update and the number of steps.
        """
        steps, seconds = round(share * PACING.script_steps) + 1, share * PACING.script_seconds
        examples = self.examples.staying
        updates = list(descend(network, examples.loss(network.hidden), steps, DEFAULT_RATE, Moments()))
        self.show(zip(updates, step_seconds(np.arange(len(updates)), seconds), strict=True))
        self.narrate(sentences)
        return updates[-1], len(updates) - 1

    def narrate(self, sentences: tuple[Sentence, ...]) -> None:
        """Say these in turn, or else let the present sentence be read, and then be silent until the training ends."""
        for sentence in sentences:
            if sentence.key != "trail" or self.params.boundaries:
                self.say(sentence, TIMING.reading)
        self.timeline.time = max(self.timeline.time, self.timeline.cues[-1].start + TIMING.reading)
        if (left := self.keyframes[-1].time - TIMING.result_early - self.timeline.time) > TIMING.shortest_silence:
            self.say(NO_WORDS)
        self.timeline.wait(max(left, 0))

    def conclude(self, sentence: Sentence) -> None:
        """Say how the first task ended, which is the picture for a still."""
        self.say(sentence, TIMING.result)
        self.best_moment = self.timeline.time - 2

    def open(self) -> None:
        """Pull the network apart, and close it again."""
        if self.params.open == 0:
            return
        start = self.timeline.time
        self.say(NO_WORDS, TIMING.opening / 2)
        self.say(Sentence("opened"), TIMING.reading)
        self.say(Sentence("mixing"), TIMING.reading)
        self.say(NO_WORDS, TIMING.opening / 2)
        self.opened = Span(start, self.timeline.time + TIMING.opening / 4)

    def finish(self) -> "Script":
        """Go back to the title."""
        self.examples = self.examples.going(self.timeline.time + 0.5)
        self.say(NO_WORDS, TIMING.ending)
        self.learning = Learning(self.keyframes)
        return self

    def _hold(self) -> Keyframe:
        """Keep the network as it is until now, and give the keyframe from which it goes on."""
        last = self.keyframes[-1]
        self.keyframes.append(last._replace(time=max(self.timeline.time, last.time + 1e-6)))
        return self.keyframes[-1]


def step_seconds(steps: NDArray[np.int64], seconds: float) -> list[float]:
    """How long it takes to come to each of these steps, so that all take so many seconds. Early ones take longest."""
    shares = np.diff(np.log(steps + PACING.doubling_step), prepend=np.log(PACING.doubling_step - 1))
    return list(map(float, seconds * shares / shares.sum()))
