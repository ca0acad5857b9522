"""A reading that a study keeps, with the votes that let a visitor rub out part of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pellucid.explainers.mirror.answers import AnswerList, softmax
from pellucid.explainers.mirror.grids import Floats, resized_mask
from pellucid.explainers.mirror.reading import Answer, Reading, StageReading


@dataclass(frozen=True, eq=False)
class Votes:
    """What each cell of the last stage adds to the logits of a picture's leading outputs.

    Logits are measured from their mean over all outputs, so that a vote of 0 favours none.
    """

    outputs: tuple[int, ...]
    cells: Floats
    """(rows, columns, outputs). Their mean is the logits."""
    others: tuple[float, float]
    """The log of the summed exponentials of all other outputs' logits: with no vote counted, and with every one."""

    def probabilities(self, kept: Floats) -> Floats:
        """The leading outputs' probabilities, when each cell's vote counts as much as `kept` (rows, columns) says."""
        logits = (self.cells * kept[..., None]).mean(axis=(0, 1))
        others = np.interp(kept.mean(), (0, 1), self.others)
        return softmax(np.append(logits, others))[:-1]


@dataclass(frozen=True, eq=False)
class StoredReading:
    """One photo's reading. Nothing else of the photo is kept."""

    stages: tuple[StageReading, ...]
    aspect: float
    votes: Votes
    answers: AnswerList

    @cached_property
    def reading(self) -> Reading:
        """The reading of the whole photo."""
        return Reading(self.stages, self.aspect, self.answer_without(np.zeros((1, 1), np.float32)))

    def answer_without(self, rubbed: NDArray[np.floating]) -> Answer | None:
        """The answer when the votes under a mask are left out. It has any (rows, columns), and 1 is rubbed out."""
        rows, columns, _ = self.votes.cells.shape
        words = self.answers.words
        leading = AnswerList({rank: words[output] for rank, output in enumerate(self.votes.outputs) if output in words})
        return leading.answer(self.votes.probabilities(1 - resized_mask(rubbed, (rows, columns))))
