"""Choosing the photos whose readings a study keeps, and reading them."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from pellucid.common.errors import UserError
from pellucid.common.progress import Progress
from pellucid.explainers.inference.torch_classifier import TorchClassifier
from pellucid.explainers.mirror.answers import AnswerList, softmax
from pellucid.explainers.mirror.grids import Floats, network_picture
from pellucid.explainers.mirror.matching import StageVocabulary
from pellucid.explainers.mirror.stored import StoredReading, Votes
from pellucid.explainers.vision.context import PhotoContext
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.photos.decoding import Pixels

_STORED = 16
_CANDIDATES_A_WORD, _MOST_CANDIDATES = 5, 120
_LEADING_OUTPUTS = 12


def stored_readings(
    context: PhotoContext,
    logits: Floats,
    vocabularies: Sequence[StageVocabulary],
    answers: AnswerList,
    any_size: bool,
    progress: Progress,
) -> list[StoredReading]:
    """The readings that show best, each with another answer. Photos with no answer only make up a small number.

    `logits` (photos, outputs) are those of the photos' centre squares, by which the candidates are picked.
    """
    probabilities = [softmax(row) for row in logits]
    groups: dict[object, list[int]] = {}
    for row in sorted(range(len(logits)), key=lambda row: -probabilities[row].max()):
        answer = answers.answer(probabilities[row])
        groups.setdefault(answer.name if answer else int(logits[row].argmax()), []).append(row)
    ranked = [(rank, row, isinstance(key, str)) for key, rows in groups.items() for rank, row in enumerate(rows)]
    said = [row for rank, row, named in sorted(ranked) if named and rank < _CANDIDATES_A_WORD][:_MOST_CANDIDATES]
    candidates = [*said, *[row for _, row, _ in sorted(ranked) if row not in said][: max(0, _STORED - len(said))]]

    scored = []
    for done, row in enumerate(candidates, 1):
        picture = context.photos[row].whole(context.network.size, context.cache)
        stored = stored_reading(context.network, picture, vocabularies, answers, any_size)
        scored.append((_merit(picture, stored), stored))
        progress.update("Reading photos", done, len(candidates))
    best: dict[object, StoredReading] = {}
    for _, stored in sorted(scored, key=lambda pair: -pair[0]):
        best.setdefault(stored.reading.answer.name if stored.reading.answer else stored, stored)
    named = sum(stored.reading.answer is not None for stored in best.values())
    return list(best.values())[: named if _STORED / 2 <= named < _STORED else _STORED]


def stored_reading(
    network: Network, picture: Pixels, vocabularies: Sequence[StageVocabulary], answers: AnswerList, any_size: bool
) -> StoredReading:
    """One whole photo's reading, with its votes. `any_size` says whether the network takes it in its own shape."""
    aspect = picture.shape[1] / picture.shape[0]
    seen = network_picture(picture, None if any_size else network.size)
    found = TorchClassifier(network).read(seen, [vocabulary.stage for vocabulary in vocabularies], cells=True)
    stages = tuple(
        vocabulary.reading(vocabulary.scores(vocabulary.standardised(maps), aspect))
        for vocabulary, maps in zip(vocabularies, found.maps, strict=True)
    )
    logits = found.logits - found.logits.mean()
    leading, others = np.split(np.argsort(-logits), [_LEADING_OUTPUTS])
    cells = np.zeros((1, 1, len(leading)), np.float32)
    with suppress(UserError):  # Without a linear head, every cell has the same vote.
        weights = network.linear_head().weights
        if found.cells is not None:
            cells = found.cells.transpose(1, 2, 0) @ (weights[leading] - weights.mean(axis=0)).T
    # What the cells do not account for, such as the bias, is shared among them.
    cells = cells + logits[leading] - cells.mean(axis=(0, 1))
    rest = [np.logaddexp.reduce(logits[others] * counted, initial=-1e4) for counted in (0, 1)]
    return StoredReading(stages, aspect, Votes(tuple(leading.tolist()), cells, (rest[0], rest[1])), answers)


def _merit(picture: Pixels, stored: StoredReading) -> float:
    """How well a reading will show: confident, colourful, wide, varied, and without glare or black corners."""
    rgb, answer = picture[::4, ::4] / 255, stored.reading.answer
    blank = ((rgb.min(axis=2) > 0.94) | (rgb.max(axis=2) < 0.02)).mean()
    look = 2 * min(np.ptp(rgb, axis=2).mean(), 0.3) - blank - 1.5 * abs(np.log(stored.aspect / 1.5))
    look += 0.05 * min(len(np.unique(stored.stages[-1].concepts)), 6)
    black = rgb.max(axis=2) < 0.04
    turned = black[[0, 0, -1, -1], [0, -1, 0, -1]].sum() >= 2 and black.mean() < 0.4
    return float(look - turned + (10 + answer.probability / 2 if answer else 0))
