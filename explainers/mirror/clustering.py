"""One stage's concepts, from its sampled cells, by k-means."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from skimage.color import rgb2lab
from sklearn.cluster import MiniBatchKMeans

from pellucid.explainers.mirror.grids import Floats
from pellucid.explainers.mirror.matching import StageVocabulary
from pellucid.explainers.mirror.samples import Samples

_CELLS = (3600, 1296, 390, 60)
"""The cells in each stage's reading: at 16:9, 80 by 45, 48 by 27, 26 by 15 and 10 by 6."""
_COLOR_WEIGHTS = (1.4, 0.9, 0.5, 0)
"""For each stage, how much the colour that a cell's features imply counts, beside all its features together."""
_CHROMA_WEIGHT = 1.6
_BLANK_CONTRAST, _BLANK_WHITE = 0.03, 0.95
"""A cell is blank ground if it has less contrast than the first, or is lighter than the second, as a backdrop is."""
_BLANK_SORTS = 10
_STRONG_PERCENTILE = 92
_LEAST_DEVIATION = 0.3
"""Relative to the median channel's, so that a nearly idle channel does not outweigh the others."""


@dataclass(frozen=True, eq=False)
class Concepts:
    """A stage's vocabulary, with what each concept's typical cells are like. Each array has a row for each concept."""

    vocabulary: StageVocabulary
    colors: Floats
    contrasts: Floats
    features: tuple[Floats, ...]
    """The raw features in each stage up to this one."""

    def without(self, dropped: NDArray[np.bool_]) -> "Concepts":
        """Without the concepts that are marked. Their cells then take the next best."""
        old = self.vocabulary
        rows = np.append(~dropped, np.ones(len(old.weights) - old.concepts, bool))
        vocabulary = replace(
            old,
            concepts=int((~dropped).sum()),
            weights=old.weights[rows],
            offsets=old.offsets[rows],
            gains=old.gains[rows],
        )
        features = tuple(each[~dropped] for each in self.features)
        return Concepts(vocabulary, self.colors[~dropped], self.contrasts[~dropped], features)


def standard_units(features: Floats) -> tuple[Floats, Floats]:
    """Each channel's mean and deviation over cells (cells, channels)."""
    deviation = features.std(axis=0)
    return features.mean(axis=0), np.hypot(deviation, _LEAST_DEVIATION * np.median(deviation) + 1e-6)


def find_concepts(samples: Samples, index: int, stage: int, pool: int, count: int, seed: int) -> Concepts:
    """Up to `count` concepts for the mirror's stage with this `index`, which is the network's `stage`.

    The first stage has to be a likeness, so a cell takes the nearest concept, which tells a dark grey from a light
    one. In the others only a cell's direction counts, and blank ground has clusters of its own.
    """
    mean, deviation = standard_units(samples.features)
    cells = (samples.features - mean) / deviation
    metric = _metric(cells, samples.colors, _COLOR_WEIGHTS[index])
    points = cells @ metric
    lengths = np.linalg.norm(points, axis=1) + 1e-6
    if index == 0:
        # Left alone, k-means spends too many clusters on the few sharpest edges.
        centres = _centres(points, 1 / (0.2 + samples.contrasts), count, seed)
        count, offsets = len(centres), (centres**2).sum(axis=1) / 2
    else:
        blank = samples.contrasts < min(_BLANK_CONTRAST, float(np.median(samples.contrasts)))
        blank |= (samples.colors.min(axis=1) > _BLANK_WHITE) & (samples.contrasts < samples.contrasts.max())
        directions, weights = points / lengths[:, None], lengths**2
        shown = _centres(directions[~blank], weights[~blank], count, seed)
        centres = np.concatenate([shown, _centres(directions[blank], weights[blank], _BLANK_SORTS, seed)])
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-6
        count, offsets = len(shown), np.zeros(len(centres), np.float32)

    scores = points @ centres.T - offsets
    chosen, (second, best) = scores.argmax(axis=1), np.sort(np.pad(scores, [(0, 0), (1, 0)], "minimum"))[:, -2:].T
    lead, norms = np.median(best - second) + 1e-6, np.linalg.norm(centres, axis=1) + 1e-6
    strong = np.percentile((best + offsets[chosen]) / norms[chosen], _STRONG_PERCENTILE) + 1e-6
    vocabulary = StageVocabulary(
        stage,
        count,
        _CELLS[index],
        pool,
        mean,
        deviation,
        centres @ metric.T / lead,
        offsets / lead,
        lead / norms / strong,
    )
    # A later concept is described by the cells that show it most strongly.
    members = (chosen == np.arange(count)[:, None]) * (best.clip(min=0) ** 4 if index else np.float32(1))
    totals = members.sum(axis=1, keepdims=True)
    members /= totals + 1e-30
    features = tuple(members @ each for each in (*samples.earlier, samples.features))
    concepts = Concepts(vocabulary, members @ samples.colors, members @ samples.contrasts, features)
    return concepts.without(totals[:, 0] == 0)


def _metric(cells: Floats, colors: Floats, color_weight: float) -> Floats:
    """(channels, channels + 3): from a cell's features to themselves and the colour that they imply, both scaled."""
    channels = cells.shape[1]
    lab = rgb2lab(colors) * (1, _CHROMA_WEIGHT, _CHROMA_WEIGHT) / 40
    to_lab = np.linalg.solve(cells.T @ cells + 1e-3 * len(cells) * np.eye(channels), cells.T @ (lab - lab.mean(axis=0)))
    return np.hstack([np.eye(channels) / np.sqrt(channels), color_weight * to_lab], dtype=np.float32)


def _centres(points: Floats, weights: Floats, count: int, seed: int) -> Floats:
    """The centres of up to `count` clusters: fewer if there are not several points for each."""
    if not len(points):
        return points
    means = MiniBatchKMeans(
        max(1, min(count, len(points) // 4)),
        batch_size=4096,
        max_iter=12,
        reassignment_ratio=0,
        random_state=seed % 2**32,
    )
    return np.asarray(means.fit(points, sample_weight=weights).cluster_centers_, np.float32)
