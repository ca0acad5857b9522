"""One picture in the words of a vocabulary: a concept for each cell of each stage, and the network's answer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class StageReading:
    """One stage's grid of cells. It spans the whole picture evenly, with row 0 at the top."""

    concepts: NDArray[np.int16]
    """Each cell's concept, (rows, columns), as an index into the stage's vocabulary. -1 is blank ground."""
    strengths: NDArray[np.float32]
    """How strongly each cell shows its concept, (rows, columns), from 0. 1 is strong for this stage."""


@dataclass(frozen=True, eq=False)
class Answer:
    """The network's first choice, if it may be said."""

    name: str
    probability: float


@dataclass(frozen=True, eq=False)
class Reading:
    """What the network made of one picture."""

    stages: tuple[StageReading, ...]
    """From the first stage to the last."""
    aspect: float
    """The picture's width over its height."""
    answer: Answer | None
    """None if the first choice is not confident, or is not on the list of things that may be said."""
