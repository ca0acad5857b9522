"""From a network's outputs to a study's classes. This module needs no torch."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.explainers.study import Study
from pellucid.explainers.vision.schema import read_network_facts


def answers(logits: NDArray[np.float32], outputs: Sequence[Sequence[int]]) -> NDArray[np.intp]:
    """For each row of logits (photos x outputs), the index of the best class. A class scores as its best output."""
    return np.asarray(np.argmax([logits[:, list(group)].max(axis=1) for group in outputs], axis=0))


def saved_outputs(study: Study, output_count: int, classes: int) -> list[list[int]]:
    """The indices of the outputs that stand for each class of a study, which must have `classes` of them."""
    outputs = [list(group.outputs) for group in read_network_facts(study).classes]
    if len(outputs) != classes or not all(group and max(group) < output_count for group in outputs):
        raise UserError("The study's classes are not outputs of this network. Copy or compute the study again.")
    return outputs
