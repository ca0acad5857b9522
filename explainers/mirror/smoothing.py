"""Keeping a still scene's concepts and answer from flickering, while what moves comes through at once."""

import numpy as np
from numpy.typing import NDArray

from pellucid.explainers.mirror.answers import CONFIDENT, AnswerList
from pellucid.explainers.mirror.grids import Floats, interpolated
from pellucid.explainers.mirror.matching import StageVocabulary
from pellucid.explainers.mirror.reading import Answer, StageReading

_LEAST_UPTAKE = 0.25
"""The share of a new reading that enters the running mean of a cell that is still."""
_NOISE, _MOTION = 0.3, 0.7
"""Changes of a cell's standardised features, as a root mean square: up to the first is noise, and the second motion."""
_MARGIN = 0.8
"""By how many typical leads another concept must outscore a still cell's own. A moving cell needs no margin."""
_ANSWER_UPTAKE = 0.4
_STILL_CONFIDENT = 0.7 * CONFIDENT
"""An answer that is being said stays down to this probability."""


class StageSmoother:
    """One stage's readings of successive pictures."""

    def __init__(self, vocabulary: StageVocabulary) -> None:
        self._vocabulary = vocabulary
        self._features: Floats = np.zeros(0, np.float32)
        self._chosen: NDArray[np.intp] = np.zeros(0, np.intp)

    def reading(self, maps: Floats, aspect: float) -> StageReading:
        """The reading of the next picture, from its feature maps (channels, rows, columns)."""
        features = self._vocabulary.standardised(maps)
        stillness = np.zeros((*features.shape[:2], 1), np.float32)
        if features.shape == self._features.shape:
            change = features - self._features
            size = np.sqrt(np.einsum("rcf,rcf->rc", change, change) / change.shape[2])
            stillness[..., 0] = np.interp(size, (_NOISE, _MOTION), (1, 0))
            features -= (1 - _LEAST_UPTAKE) * stillness * change
        scores = self._vocabulary.scores(features, aspect)
        chosen = scores.argmax(axis=2)
        if chosen.shape == self._chosen.shape:
            best, own = np.take_along_axis(scores, np.dstack([chosen, self._chosen]), axis=2).transpose(2, 0, 1)
            margin = _MARGIN * interpolated(stillness, (len(chosen), chosen.shape[1]))[..., 0]
            chosen = np.where(best - own > margin, chosen, self._chosen)
        self._features, self._chosen = features, chosen
        return self._vocabulary.reading(scores, chosen)


class AnswerSmoother:
    """The answers to successive pictures, from a running mean of the network's probabilities."""

    def __init__(self, answers: AnswerList) -> None:
        self._answers = answers
        self._mean: Floats | None = None
        self._said: Answer | None = None

    def answer(self, probabilities: Floats) -> Answer | None:
        """The answer once the next picture has given these probabilities."""
        before = probabilities if self._mean is None else self._mean
        self._mean = before + _ANSWER_UPTAKE * (probabilities - before)
        answer = self._answers.answer(self._mean, _STILL_CONFIDENT)
        goes_on = answer and self._said and answer.name == self._said.name
        self._said = answer if answer and (goes_on or answer.probability >= CONFIDENT) else None
        return self._said
