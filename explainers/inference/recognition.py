"""Whether a visitor's picture may be said to show one of a study's classes. It names things, never people."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pellucid.explainers.mirror.answers import CONFIDENT, everyday_outputs, softmax
from pellucid.explainers.study import Study
from pellucid.explainers.vision.names import comparable_name
from pellucid.explainers.vision.outputs import saved_outputs
from pellucid.explainers.vision.schema import read_network_facts

SHIPPED_ANIMALS = (
    "African elephant",
    "Indian elephant",
    "cougar",
    "dalmatian",
    "flamingo",
    "leatherback turtle",
    "loggerhead",
    "tusker",
)
"""ImageNet's names for the subjects of the shipped studies that are no everyday things."""


class Recogniser:
    """The rule on what may be said, for one study's classes.

    The network's own first choice, among all its outputs, must stand for the class, be on the written list, and be
    confident. `allowed` replaces that list, with names of outputs or of classes. Names that mean neither are ignored,
    since one list serves every piece of an exhibition.
    """

    def __init__(self, study: Study, output_names: Sequence[str], allowed: Sequence[str] | None = None) -> None:
        classes = read_network_facts(study).classes
        self._outputs = saved_outputs(study, len(output_names), len(classes))
        everyday = {output: word for word, outputs in everyday_outputs(output_names).items() for output in outputs}
        if allowed is None:
            self._sayable = {*everyday, *(each for each, name in enumerate(output_names) if name in SHIPPED_ANIMALS)}
            return
        wanted = {comparable_name(name) for name in allowed}
        self._sayable = {
            output
            for group, outputs in zip(classes, self._outputs, strict=True)
            for output in outputs
            if wanted & set(map(comparable_name, (group.name, output_names[output], everyday.get(output, group.name))))
        }

    def first_choice(self, logits: NDArray[np.float32]) -> int | None:
        """The index of the class that the network's best output stands for, if any. It may not be fit to say."""
        best = int(logits.argmax())
        return next((index for index, outputs in enumerate(self._outputs) if best in outputs), None)

    def named(self, logits: NDArray[np.float32]) -> int | None:
        """The index of the class that may be said of a picture with these logits, if any."""
        index = self.first_choice(logits)
        if index is None or int(logits.argmax()) not in self._sayable:
            return None
        return index if softmax(logits)[self._outputs[index]].sum() >= CONFIDENT else None
