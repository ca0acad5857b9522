"""Reading a camera's pictures in a study's vocabulary, without torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pellucid.explainers.inference import Classifier, load_classifier
from pellucid.explainers.mirror import schema
from pellucid.explainers.mirror.answers import softmax
from pellucid.explainers.mirror.grids import network_picture, resized_mask
from pellucid.explainers.mirror.reading import Reading
from pellucid.explainers.mirror.smoothing import AnswerSmoother, StageSmoother
from pellucid.explainers.study import Study

_RUBBED_GREY = 118
"""What is rubbed out becomes this grey, which is near the mean of a network's training photos."""


class MirrorReader:
    """Reads successive pictures of one scene. It keeps running means of the features, and no picture."""

    def __init__(self, study: Study, classifier: Classifier, answers: Sequence[str] | None = None) -> None:
        facts = schema.read_facts(study)
        said = schema.read_answers(study, facts)
        self._classifier, self._stages = classifier, [stage.stage for stage in facts.stages]
        self._answers = AnswerSmoother(said if answers is None else said.replaced(answers, classifier.output_names))
        self._smoothers = [StageSmoother(schema.read_vocabulary(study, facts, index)) for index in range(schema.STAGES)]

    def __call__(self, picture: NDArray[np.uint8], rubbed: NDArray[np.floating] | None = None) -> Reading:
        """The reading of an RGB picture (height, width, 3).

        `rubbed` is a mask over it of any (rows, columns). Where that is 1, the network sees plain grey.
        """
        classifier, aspect = self._classifier, picture.shape[1] / picture.shape[0]
        seen = network_picture(picture, None if classifier.any_size else classifier.size)
        if rubbed is not None:
            mask = resized_mask(rubbed, (seen.shape[0], seen.shape[1]))[..., None]
            seen = (seen * (1 - mask) + _RUBBED_GREY * mask).round().astype(np.uint8)
        found = classifier.read(seen, self._stages)
        stages = (smoother.reading(maps, aspect) for smoother, maps in zip(self._smoothers, found.maps, strict=True))
        return Reading(tuple(stages), aspect, self._answers.answer(softmax(found.logits)))


def mirror_reader(study: Study, weights: Path | None = None, answers: Sequence[str] | None = None) -> MirrorReader:
    """A reader on ONNX Runtime, which takes a few seconds to load and needs the `camera` extra.

    `weights` is a file that holds the network's; without it they come from the model hub, once. `answers` replaces the
    list of what may be said: each is one of the study's words, or the name of an output.
    """
    return MirrorReader(study, load_classifier(study, weights), answers)
