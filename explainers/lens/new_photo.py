"""A photo that the study has not seen, explained by its concepts without refitting. This module needs no torch."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.explainers.inference import Classifier
from pellucid.explainers.kinds import PhotoQuestion
from pellucid.explainers.lens.concepts import Floats, importance, sobol_indices
from pellucid.explainers.lens.contents import Lens, read_lens
from pellucid.explainers.lens.heat import photo_heat
from pellucid.explainers.study import Study
from pellucid.explainers.vision.names import find_class
from pellucid.explainers.vision.outputs import answers, saved_outputs


class PhotoConcept(TypedDict):
    """One concept in one photo."""

    key: str
    name: str
    value: float
    """How much of it the photo has: the mean of `heat`."""
    importance: float
    """What it adds to the logit."""
    sobol: float
    """Its total Sobol index, from 0 to 1."""
    heat: list[list[float]]
    """Its value at each cell of the last feature map, over the centre square, top row first."""


LensPhotoFindings = TypedDict(
    "LensPhotoFindings",
    {
        "kind": str,
        "photo": str,
        "class": str,  # The class whose logit is explained.
        "top_answer": str,  # The network's choice among all its outputs.
        "agrees": bool,  # Whether that choice means this class.
        "logit": float,
        "rest": float,  # What is added by the features that no concept rebuilds, and by hidden concepts.
        "bias": float,
        "dominant": str,  # The key of the concept that adds most.
        "concepts": list[PhotoConcept],
    },
)


@dataclass(frozen=True, eq=False)
class PhotoMix:
    """One class's concepts in one photo. Arrays have a row for each concept of `LensClass.whole`, hidden or not."""

    heat: Floats
    """Concepts x rows x columns, over the centre square, top row first."""
    values: Floats
    """How much of each concept the photo has: the mean of its heat."""
    importances: Floats
    """What each adds to the logit."""
    logit: float
    rest: float
    """What is added by the features that no concept rebuilds."""


class NewPhoto:
    """What a study's network makes of one square of RGB pixels, at its input size. The pixels are not kept."""

    def __init__(self, lens: Lens, classifier: Classifier, pixels: NDArray[np.uint8]) -> None:
        self._lens, self._classifier = lens, classifier
        self.outputs = saved_outputs(lens.study, len(classifier.output_names), len(lens.classes))
        """For each class, the network's outputs that stand for it."""
        self._found = classifier.read(pixels, cells=True)
        if lens.classes[0].bank.shape[1] != len(self._found.vector):
            raise UserError(
                f"The study's concepts do not belong to {classifier.name}. Copy or compute the study again."
            )
        self.logits = self._found.logits
        self.likeliest = int(answers(self.logits[None], self.outputs)[0])
        """The index of the class that scores best."""

    def mix(self, class_index: int) -> PhotoMix:
        """What the concepts of one class add to its logit."""
        group, found = self._lens.classes[class_index].whole, self._found
        assert found.cells is not None
        (heat,) = photo_heat(self._classifier, [{"map": found.cells, "pooled": found.vector}], group.bank)
        values, logit = heat.mean(axis=(1, 2)), float(self.logits[self.outputs[class_index]].mean())
        rest = float((found.vector - values @ group.bank) @ group.weights)
        return PhotoMix(heat, values, importance(values, group.bank, group.weights), logit, rest)


def explain_photo(study: Study, question: PhotoQuestion) -> LensPhotoFindings:
    """What each concept adds to the photo's logit: for the class named `toward`, or else the likeliest of the study's.

    The concepts' `importance`, `rest` and `bias` add up to `logit`.
    """
    from pellucid.explainers.inference.torch_classifier import TorchClassifier

    if question.segmenter:
        raise UserError("A LENS study uses no segmenter. Leave out --segmenter.")
    lens, network = read_lens(study), question.network
    class_index = None if question.toward is None else find_class(question.toward, [each.name for each in lens.classes])
    photo = NewPhoto(lens, TorchClassifier(network), question.photo.square(network.size))
    group = lens.classes[photo.likeliest if class_index is None else class_index]
    mix, top, shown = photo.mix(group.index), int(photo.logits.argmax()), group.shown
    importances, sobols = mix.importances[shown], sobol_indices(mix.importances)[shown]
    columns = zip(group.concepts, mix.values[shown], importances, sobols, mix.heat[shown], strict=True)
    return {
        "kind": study.kind,
        "photo": question.photo.name,
        "class": group.name,
        "top_answer": network.output_names[top],
        "agrees": top in photo.outputs[group.index],
        "logit": mix.logit,
        "rest": mix.rest + float(np.delete(mix.importances, shown).sum()),
        "bias": group.bias,
        "dominant": group.concepts[int(importances.argmax())].key,
        "concepts": [
            {
                "key": concept.key,
                "name": concept.name,
                "value": float(value),
                "importance": float(amount),
                "sobol": float(sobol),
                "heat": cells.round(4).tolist(),
            }
            for concept, value, amount, sobol, cells in columns
        ],
    }
