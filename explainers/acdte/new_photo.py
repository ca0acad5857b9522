"""Explaining one more photo with a saved study, without fitting anything. This module needs no torch."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.explainers.acdte.detection import (
    detect_concepts,
    numbered_segments,
    pool_segments,
    segment_crops,
    superpixels,
)
from pellucid.explainers.acdte.findings import PhotoFindings, photo_findings
from pellucid.explainers.acdte.schema import PROBE_BIAS, PROBE_WEIGHTS, Explanation, read_explanation
from pellucid.explainers.inference import Classifier
from pellucid.explainers.kinds import PhotoQuestion
from pellucid.explainers.study import Study
from pellucid.explainers.vision.names import find_class
from pellucid.explainers.vision.outputs import answers, saved_outputs


class AcdtePhotoFindings(PhotoFindings):
    """The findings for a new photo, with the classes that the network had to choose among."""

    kind: str
    choices: list[str]
    unrestricted: str | None
    """The network's choice among all its outputs, if it has more than `choices`."""


@dataclass(frozen=True, eq=False)
class Detections:
    """The concepts that a study's detectors find in one photo, and the network's answer."""

    bits: NDArray[np.bool_]
    """For each concept, whether the photo has it."""
    winners: NDArray[np.uint8]
    """For each concept, the index of the segment on which its detector scores highest."""
    segment_map: NDArray[np.uint8]
    """Side x side: i + 1 in segment i, and 0 where there is none."""
    answer: int
    """The index of the class that scores best."""
    logits: NDArray[np.float32]


def detect_in(
    explanation: Explanation,
    classifier: Classifier,
    pixels: NDArray[np.uint8],
    segment_map: NDArray[np.uint8] | None = None,
) -> Detections:
    """Run the detectors on a square of RGB pixels, at the network's input size.

    A study whose segments were not superpixels needs the photo's `segment_map`.
    """
    study, facts, count = explanation.study, explanation.facts, len(explanation.concepts)
    if segment_map is None:
        assert facts.superpixels
        segment_map, _ = numbered_segments(superpixels(pixels, facts.superpixels))
    found = classifier.read(pixels, [-2, -1] if facts.both_stages else [-2])
    if facts.reference:
        rows = [classifier.read(crop).vector for crop in segment_crops(pixels, segment_map)]
        vectors = np.reshape(rows, (-1, len(found.vector)))
    else:
        vectors = np.hstack([pool_segments(cells, segment_map) for cells in found.maps])
    vectors = vectors.astype(np.float16).astype(np.float32)  # As coarse as those of the study's own photos.
    weights, bias = (
        study.checked_array(PROBE_WEIGHTS, (count, vectors.shape[1])),
        study.checked_array(PROBE_BIAS, (count,)),
    )
    strengths, winners = detect_concepts(vectors, found.vector, weights, bias, whole_photo=facts.reference)
    outputs = saved_outputs(study, len(classifier.output_names), len(explanation.classes))
    answer = int(answers(found.logits[None], outputs)[0])
    return Detections(strengths > facts.threshold, winners, segment_map, answer, found.logits)


def explain_photo(study: Study, question: PhotoQuestion) -> AcdtePhotoFindings:
    """The photo's concepts, its rule, and its smallest counterfactual, toward a named class if one is given.

    A study whose segments were not superpixels needs its `segmenter` again.
    """
    from pellucid.explainers.inference.torch_classifier import TorchClassifier

    explanation, network = read_explanation(study), question.network
    goal = None if question.toward is None else find_class(question.toward, explanation.classes)
    pixels = question.photo.square(network.size)
    segment_map = None if explanation.facts.superpixels else _own_segments(explanation, question, pixels)
    found = detect_in(explanation, TorchClassifier(network), pixels, segment_map)
    return {
        "kind": study.kind,
        **photo_findings(explanation, question.photo.name, found.bits, found.answer, goal),
        "choices": list(explanation.classes),
        "unrestricted": network.output_names[int(found.logits.argmax())] if explanation.restricted else None,
    }


def _own_segments(explanation: Explanation, question: PhotoQuestion, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The photo's segment map, from the segmenter that the user names again."""
    from pellucid.explainers.acdte.segments import labelled_segmenter

    facts, segmenter = explanation.facts, question.segmenter
    if segmenter is None:
        raise UserError(
            f"This study's segments came from {facts.segmenter}, so the photo needs the same. "
            "Give the model, or the folder with the photo's mask, with --segmenter."
        )
    if isinstance(segmenter, str):
        segmenter = labelled_segmenter(segmenter, ignore=facts.ignored, named=False)
    ids = segmenter.segment(question.photo, pixels).ids
    if ids.shape != pixels.shape[:2]:
        raise UserError(f"The segmenter gave a map of shape {ids.shape}, not {pixels.shape[:2]}.")
    return numbered_segments(ids)[0]
