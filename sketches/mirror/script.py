"""What shows and what is said when nobody touches the piece: the stored readings' script, and the camera's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pellucid.engine import Cue, Floats, Timeline, ease
from pellucid.explainers.mirror import StoredReading
from pellucid.sketches.mirror.cells import LAST_STAGE, STAGES
from pellucid.sketches.mirror.rubbing import PLACES, as_mask
from pellucid.sketches.mirror.style import TIMING
from pellucid.sketches.mirror.subject import CLOSE_STAGE, Subject

READINGS = 4
"""The stored readings in one performance."""
_RUBBED_RADII = (0.5, 0.6, 0.7, 0.8, 0.95)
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
    """The stored reading's index, or None for the spiral round the title."""
    stage: int = 0
    open: bool = False
    focus: Focus | None = None
    rubbed: Disc | None = None
    answer: str | None = None
    tells: bool = False
    """Whether the answer is given."""
    samples: int = STAGES
    """How many stages, from the first, have a sample beside the picture. With none, the picture fills the screen."""
    photo: bool = False
    """Whether the photograph itself shows, and not its beads."""
    close: bool = False
    """Whether it is a close-up."""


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

    def show(self, shot: Shot, moving: float, resting: float, sentence: str | None = None) -> None:
        """A sentence comes when the move is half done. Without one, the last stays."""
        if sentence is not None:
            self.sentences.time = self.shots.time + max(moving - TIMING.sentence, 0) / 2
            self.sentences.show(sentence, TIMING.sentence, 0)
        self.shot = shot
        self.shots.show(shot, moving, moving + resting)

    def sink(self, stages: Iterable[int], resting: float, moving: float = TIMING.sinking) -> None:
        """Through these stages in turn. The last stage of all gives the answer."""
        for stage in stages:
            shot = self.shot._replace(stage=stage, samples=stage + 1, close=False, tells=stage == LAST_STAGE)
            self.show(shot, moving, resting, f"stage_{stage + 1}")

    def hurry(self, shot: Shot, sentence: str) -> None:
        """Another reading, whose samples come in quick succession, and then its answer."""
        self.show(shot._replace(samples=1), TIMING.swapping, 0, sentence)
        for count in range(2, STAGES + 1):
            self.show(shot._replace(samples=count, tells=count == STAGES), TIMING.sample, 0)

    def script(self, best_moment: float = 0.0) -> Script:
        return Script(self.shots.cues, self.sentences.cues, self.shots.time, best_moment)


def stored_script(subjects: Sequence[Subject], chosen: Sequence[int]) -> Script:
    """The first reading is named, and then taken through the stages. The others pass quickly, and one is rubbed out."""
    first, *others = (Shot(index, answer=subjects[index].answer) for index in chosen)
    real, writer = subjects[chosen[0]].photo is not None, _Writer(Shot(), "")
    writer.shots.wait(TIMING.title)
    whole = first._replace(samples=0)
    writer.show(whole._replace(photo=real), TIMING.gathering, 0, "names" if real else "names_beads")
    writer.show(writer.shot._replace(tells=True), TIMING.reply, TIMING.named - TIMING.reply)
    writer.show(whole._replace(close=not real), TIMING.beading, 3.45, "beads")
    writer.sink(range(CLOSE_STAGE + 1), TIMING.resting)
    writer.show(writer.shot._replace(samples=0, close=True), TIMING.approaching, TIMING.close, "")
    writer.sink([LAST_STAGE], TIMING.resting + 0.6, TIMING.approaching)
    best_moment = writer.shots.time - 1
    writer.show(writer.shot._replace(open=True), TIMING.opening, TIMING.open, "opened")

    for count, shot in enumerate(others, 1):
        writer.hurry(shot, "others")
        writer.shots.wait(TIMING.held if count < len(others) else TIMING.reply)  # The last name stays on.
    if disc := telling_disc(last := subjects[chosen[-1]]):
        writer.show(writer.shot._replace(rubbed=disc), TIMING.rubbing, 3.0, "rubbing")
        answer = answer_of(last.stored, disc.amounts())
        writer.show(writer.shot._replace(answer=answer), TIMING.reply, 3.4, "rubbed" if answer else "rubbed_away")
    writer.show(Shot(), TIMING.gathering, 0, "")
    return writer.script(best_moment)


def _live_script() -> Script:
    """It starts when someone arrives, and repeats."""
    writer = _Writer(Shot(), "arrived")
    writer.shots.wait(TIMING.likeness / 2)
    writer.show(Shot(), 0, TIMING.likeness / 2, "stage_1")
    writer.sink(range(1, STAGES), 3 * TIMING.resting)
    writer.show(Shot(), TIMING.sinking, 0, "arrived")
    return writer.script()


LIVE_SCRIPT = _live_script()


def answer_of(stored: StoredReading, rubbed: Floats) -> str | None:
    """What may be said of a stored reading, with an amount rubbed out of each cell of a mask."""
    answer = stored.answer_without(as_mask(rubbed))
    return answer.name if answer else None


def telling_disc(subject: Subject) -> Disc | None:
    """The smallest disc, round the parts that count most, without which the answer changes or goes."""
    discs = (Disc(subject.detail, radius) for radius in _RUBBED_RADII)
    return next((disc for disc in discs if answer_of(subject.stored, disc.amounts()) != subject.answer), None)
