"""What happens when nobody touches the piece, and the steps from which `story.py` writes it.

Times are seconds of the playhead.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pellucid.engine import Box, Floats, Timeline, ease, mix, swell
from pellucid.explainers.mlp import Mlp
from pellucid.explainers.mlp.tasks import REACH
from pellucid.explainers.mlp.training import DEFAULT_RATE, Moments, Update, descend
from pellucid.sketches.mlp.examples import NO_EXAMPLES, ExampleSet
from pellucid.sketches.mlp.learning import Keyframe, Learning, paced
from pellucid.sketches.mlp.params import Params
from pellucid.sketches.mlp.style import PACING, TIMING
from pellucid.sketches.mlp.words import WORDS
from pellucid.sketches.sides import reading_seconds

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

    @property
    def seconds(self) -> float:
        """The time to read it."""
        return reading_seconds(WORDS[self.key]) if self.key else 0.0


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

    @property
    def purpose(self) -> Sentence:
        """The first sentence where no single perceptron begins. It says what the machine and its two grounds do."""
        return Sentence("belonging" if self.params.theme == "dark" else "belonging_paper")

    def title(self, playhead: float) -> float:
        """How much of the title's words shows. They come only at the start."""
        return swell(playhead, 0, TIMING.title - 0.1, 0.6)

    def staged(self, playhead: float) -> float:
        """0 for the bare spiral that every performance begins and ends on, and 1 between."""
        ending = self.duration - TIMING.ending
        return ease(playhead, TIMING.title - 1.4, TIMING.title + 1.4) * ease(playhead, self.duration - 0.2, ending)

    def openness(self, playhead: float) -> float:
        """From 0, closed, to 1, with the sheets apart."""
        held = self.params.open
        return self.opened.share(playhead, TIMING.opening) if held is None else held * self.staged(playhead)

    def say(self, sentence: Sentence, seconds: float | None = None) -> None:
        """Show a sentence until the next, and wait for so many seconds, or else until it has been read."""
        self.timeline.show(sentence, 2 * TIMING.sentence_fade, sentence.seconds if seconds is None else seconds)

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

    def learn(
        self, network: Mlp, *sentences: Sentence, share: float = 1.0, lingers: bool = False
    ) -> tuple[Update, int]:
        """Train this network on the examples that stay, for a `share` of the usual steps, while these are said.

        If it `lingers`, it takes long enough for a long silence, unless there has been one.
        Gives the last update and the number of steps.
        """
        steps, seconds = round(share * PACING.script_steps) + 1, share * PACING.script_seconds
        if lingers and self.longest_silence < TIMING.silence:
            seconds = max(seconds, self._read_at() - self.timeline.time + TIMING.silence)
        examples = self.examples.staying
        updates = list(descend(network, examples.loss(network.hidden), steps, DEFAULT_RATE, Moments()))
        shown = shown_steps(np.array([update.score.error for update in updates]), seconds)
        self.show((updates[step], seconds) for step, seconds in shown)
        self.narrate(sentences)
        return updates[-1], len(updates) - 1

    def narrate(self, sentences: tuple[Sentence, ...]) -> None:
        """Let the present sentence be read, say these in turn, and then be silent until the training ends.

        The one about the trail is left out if there is no trail, or no time for it.
        """
        self.timeline.time = self._read_at()
        for sentence in sentences:
            has_time = self.keyframes[-1].time - self.timeline.time > sentence.seconds
            if sentence.key != "trail" or (self.params.boundaries and has_time):
                self.say(sentence)
        if (left := self.keyframes[-1].time - TIMING.result_early - self.timeline.time) > TIMING.shortest_silence:
            self.say(NO_WORDS)
        self.timeline.wait(max(left, 0))

    def conclude(self, sentence: Sentence) -> None:
        """Say how a task ended. The end of the first is the picture for a still."""
        self.best_moment = self.best_moment or self.timeline.time + TIMING.result_early + 1
        self.say(sentence)

    @property
    def longest_silence(self) -> float:
        """Between two of the sentences so far."""
        cues = self.timeline.cues
        spoken = [number for number, cue in enumerate(cues) if cue.shown != NO_WORDS]
        return max((cues[later].start - cues[earlier + 1].start for earlier, later in pairwise(spoken)), default=0)

    def open(self) -> None:
        """Pull the network apart, and close it again."""
        if self.params.open == 0:
            return
        start = self.timeline.time
        self.say(NO_WORDS, TIMING.opening / 2)
        self.say(Sentence("opened"))
        if self.hidden[0] > 1:
            self.say(Sentence("mixing"))
        self.say(NO_WORDS, TIMING.opening / 2)
        self.opened = Span(start, self.timeline.time + TIMING.opening / 4)

    def finish(self) -> "Script":
        """Go back to the title's spiral."""
        self.examples = self.examples.going(self.timeline.time + 0.5)
        self.say(NO_WORDS, TIMING.ending)
        self.learning = Learning(self.keyframes)
        return self

    def _read_at(self) -> float:
        """When the present sentence has been read, or else now."""
        present, start, _ = self.timeline.cues[-1]
        return max(self.timeline.time, start + (present or NO_WORDS).seconds)

    def _hold(self) -> Keyframe:
        """Keep the network as it is until now, and give the keyframe from which it goes on."""
        last = self.keyframes[-1]
        self.keyframes.append(last._replace(time=max(self.timeline.time, last.time + 1e-6)))
        return self.keyframes[-1]


def shown_steps(errors: Floats, seconds: float) -> list[tuple[int, float]]:
    """The steps to show of a training with these errors, each with its share of the seconds.

    Time goes mostly to where the error falls. While it does not, the boundary only thrashes from side to side.
    """
    gained = np.sqrt(errors[0]) - np.minimum.accumulate(np.sqrt(errors))
    progress = mix(gained / (gained[-1] + 1e-9), np.arange(1, len(errors) + 1) / len(errors), PACING.even_share)
    wanted = np.linspace(0, progress[-1], round(seconds * PACING.shown_per_second) + 1)[1:]
    steps = np.unique(np.searchsorted(progress, wanted))
    return list(zip(steps.tolist(), (seconds * np.diff(progress[steps], prepend=0)).tolist(), strict=True))
