"""What shows and what is said when nobody touches the piece: the stored readings' script, and the camera's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pellucid.engine import Cue, Floats, Timeline, ease
from pellucid.explainers.mirror import StoredReading
from pellucid.sketches.mirror.cells import LAST_STAGE, STAGES, grid_places
from pellucid.sketches.mirror.rubbing import PLACES, as_mask
from pellucid.sketches.mirror.style import TIMING

READINGS = 3
"""The stored readings in one performance."""
_RUBBED_RADII = (0.45, 0.6, 0.8)
"""Those of the discs that the script tries to rub out, in halves of the picture's sides."""


class Focus(NamedTuple):
    """A concept that is shown large."""

    stage: int
    concept: int
    side: int = 1
    """Where: 1 is right or below, and -1 left or above."""


class Disc(NamedTuple):
    """A part of the picture. Its centre is u + iv, both from -1 to 1."""

    centre: complex
    radius: float

    def amounts(self, share: float = 1.0) -> Floats:
        """How far each cell of a mask is rubbed out, when the disc has grown to this share of its size."""
        return ease(share * (self.radius + 0.06) - abs(PLACES - self.centre), 0, 0.12)


class Shot(NamedTuple):
    """What shows. The camera's picture takes the place of `reading` and `answer`."""

    reading: int | None = None
    """The stored reading's index, or None for the bare ground."""
    stage: int = 0
    open: bool = False
    focus: Focus | None = None
    rubbed: Disc | None = None
    answer: str | None = None
    tells: bool = False
    """Whether the answer is given."""


@dataclass(frozen=True)
class Script:
    """Shots and sentences, on one clock."""

    shots: Sequence[Cue[Shot]]
    sentences: Sequence[Cue[str]]
    """By their keys. An empty one is a silence."""
    duration: float
    best_moment: float = 0.0


class _Writer:
    """Builds a script, one shot and its sentence after another."""

    def __init__(self, first: Shot, sentence: str) -> None:
        self.shot, self.shots, self.sentences = first, Timeline[Shot](-1.0), Timeline[str](-1.0)
        self.shots.show(first, 0, 1)
        self.sentences.show(sentence, 0, 1)

    def show(self, shot: Shot, moving: float, resting: float, sentence: str = "") -> None:
        """The sentence changes when the move is half done."""
        self.shot, self.sentences.time = shot, self.shots.time + max(moving - TIMING.sentence, 0) / 2
        self.sentences.show(sentence, TIMING.sentence, 0)
        self.shots.show(shot, moving, moving + resting)

    def sink(self, stages: Sequence[int], resting: float = TIMING.resting) -> None:
        """Through these stages in turn. The last stage of all gives the answer."""
        for stage in stages:
            shot = self.shot._replace(stage=stage, tells=stage == LAST_STAGE)
            self.show(shot, TIMING.sinking, resting + 2 * shot.tells, f"stage_{stage + 1}")

    def script(self, best_moment: float = 0.0) -> Script:
        return Script(self.shots.cues, self.sentences.cues, self.shots.time, best_moment)


def stored_script(stored: Sequence[StoredReading], chosen: Sequence[int]) -> Script:
    """The first reading sinks through the stages, the second is opened, and part of the third is rubbed out."""
    first, second, third = (Shot(index, answer=answer_of(stored[index])) for index in chosen)
    writer = _Writer(Shot(), "")
    writer.shots.wait(TIMING.title)
    writer.show(first, TIMING.gathering, TIMING.resting, "photograph")
    best_moment = writer.shots.time - TIMING.resting / 2
    writer.show(first, 0, TIMING.resting + 1, "stage_1")
    writer.sink(range(1, STAGES))

    writer.show(second, TIMING.gathering, TIMING.resting, "photograph" if second == first else "another")
    writer.show(second._replace(open=True, tells=True), TIMING.opening, TIMING.open, "opened")
    writer.show(parts := second._replace(stage=2), TIMING.opening, 1)
    if focus := _commonest(stored[chosen[1]], parts.stage):
        writer.show(parts._replace(focus=focus), TIMING.reply, TIMING.focus, "focus")

    sentence = "photograph" if third == second else "another"
    writer.show(third := third._replace(tells=True), TIMING.gathering, TIMING.resting, sentence)
    if disc := telling_disc(stored[chosen[2]]):
        writer.show(third := third._replace(rubbed=disc), TIMING.rubbing, 0.5, "rubbing")
        changed = third._replace(answer=answer_of(stored[chosen[2]], disc.amounts()))
        writer.show(changed, TIMING.reply, TIMING.resting + 1, "rubbed")
    writer.show(Shot(), TIMING.gathering, 0)
    return writer.script(best_moment)


def _live_script() -> Script:
    """It starts when someone arrives, and repeats."""
    writer = _Writer(Shot(), "arrived")
    writer.shots.wait(TIMING.likeness / 2)
    writer.show(Shot(), 0, TIMING.likeness / 2, "stage_1")
    writer.sink(range(1, STAGES), TIMING.resting + 2)
    writer.show(Shot(), TIMING.sinking, 0, "arrived")
    return writer.script()


LIVE_SCRIPT = _live_script()


def answer_of(stored: StoredReading, rubbed: Floats | None = None) -> str | None:
    """What may be said of a stored reading, with an amount rubbed out of each cell of a mask."""
    answer = stored.reading.answer if rubbed is None else stored.answer_without(as_mask(rubbed))
    return answer.name if answer else None


def telling_disc(stored: StoredReading) -> Disc | None:
    """The smallest disc without which it gives another answer, or else the smallest without which it gives none."""
    whole = answer_of(stored)
    discs = (Disc(0.75 * centre, radius) for radius in _RUBBED_RADII for centre in grid_places(4, 4).tolist())
    changes = [(disc, answer) for disc in discs if (answer := answer_of(stored, disc.amounts())) != whole]
    return min(changes, key=lambda change: change[1] is None)[0] if changes else None


def _commonest(stored: StoredReading, stage: int) -> Focus | None:
    """The concept that adds up to the most strength, to be shown on the side where it is found less."""
    concepts, strengths = stored.stages[stage].concepts.ravel(), stored.stages[stage].strengths.ravel()
    if not (found := concepts >= 0).any():
        return None
    concept = int(np.bincount(concepts[found], strengths[found] ** 2).argmax())
    across = grid_places(*stored.stages[stage].concepts.shape).real[concepts == concept].mean()
    return Focus(stage, concept, -1 if across > 0 else 1)
