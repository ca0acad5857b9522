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
VERY_CONFIDENT = 0.8
"""The least probability at which one of those is said, since a person may hear an animal's name as meant for them."""


class Recogniser:
    """The rule on what may be said, for one study's classes.

    The network's own first choice, among all its outputs, must stand for the class, be on the written list, and be
    confident. `allowed` replaces that list, with names of outputs or of classes. Names that mean neither are ignored,
    since one list serves every piece of an exhibition.
    """

    def __init__(self, study: Study, output_names: Sequence[str], allowed: Sequence[str] | None = None) -> None:
        classes = read_network_facts(study).classes
        self._outputs = saved_outputs(study, len(output_names), len(classes))
        words = {output: word for word, outputs in everyday_outputs(output_names).items() for output in outputs}
        wanted = {comparable_name(name) for name in (SHIPPED_ANIMALS if allowed is None else allowed)}
        self._least: dict[int, float] = {}
        """For each output that may be said, the probability that its class needs."""
        for group, outputs in zip(classes, self._outputs, strict=True):
            for output in outputs:
                names = [
                    output_names[output],
                    *([] if allowed is None else [group.name, words.get(output, group.name)]),
                ]
                if allowed is None and output in words:
                    self._least[output] = CONFIDENT
                elif wanted & {comparable_name(name) for name in names}:
                    self._least[output] = VERY_CONFIDENT if allowed is None else CONFIDENT

    def first_choice(self, logits: NDArray[np.float32]) -> int | None:
        """The index of the class that the network's best output stands for, if any. It may not be fit to say."""
        best = int(logits.argmax())
        return next((index for index, outputs in enumerate(self._outputs) if best in outputs), None)

    def named(self, logits: NDArray[np.float32]) -> int | None:
        """The index of the class that may be said of a picture with these logits, if any."""
        index, least = self.first_choice(logits), self._least.get(int(logits.argmax()))
        if index is None or least is None:
            return None
        return index if softmax(logits)[self._outputs[index]].sum() >= least else None
