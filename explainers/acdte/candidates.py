"""The concepts that a tree may ask about: clusters of segments, each with a detector that leans toward the answer.

A detector of a cluster alone also fires on whatever looks similar, which in cluttered photos is much. So it also counts
what the segment adds to the network's scores for the answers among which the cluster is found.

`vectors` is segments x channels, in a random order. `photos` and `answers` have an entry for each of its rows: the
number of the segment's photo, and the network's answer for that photo.
"""

import math
import warnings

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge

from pellucid.explainers.acdte.stages import Indices, Vectors, first_centres

_PER_ANSWER, _SHARED_PER_ANSWER = 3, 2
_LEAST_SEGMENTS, _LEAST_PHOTOS = 8, 3
"""In a cluster."""
_SAMPLED_SEGMENTS = 4000
"""How many segments measure the covariance, and the deviation of scores."""
_SHRINKAGE = 0.005
"""The fraction of the segments' total variance that is added in every direction before whitening."""
_RIDGE = 0.1
"""The penalty in the regression of class scores, as a fraction of the photos' total variance."""
_EVIDENCE_WEIGHT = 1.5
"""How much evidence counts beside likeness to the cluster. With far more, a class's concepts all become the class."""


def candidate_clusters(vectors: Vectors, photos: Indices, answers: Indices) -> list[Indices]:
    """The rows of each cluster, from k-means within each answer, and then among all segments.

    The first kind sets one answer apart. The second is shared by several, and so lets a tree branch evenly.
    """
    groups = [(np.flatnonzero(answers == answer), _PER_ANSWER) for answer in np.unique(answers)]
    groups.append((np.arange(len(vectors)), min(_SHARED_PER_ANSWER * len(groups), math.isqrt(len(vectors)))))
    clusters = []
    for rows, count in groups:
        if count <= len(rows):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Few distinct segments.
                labels = KMeans(count, init=first_centres(vectors[rows], count), n_init=1).fit_predict(vectors[rows])
            clusters += [rows[labels == label] for label in range(count)]
    large = {tuple(rows): rows for rows in clusters if len(rows) >= _LEAST_SEGMENTS}
    return [rows for rows in large.values() if len(set(photos[rows])) >= _LEAST_PHOTOS]


def detector_weights(
    vectors: Vectors, clusters: list[Indices], photos: Indices, answers: Indices, class_scores: Vectors
) -> Vectors:
    """Clusters x channels: each cluster's linear detector, whose scores have a deviation of 2 over all segments.

    `class_scores` is photos x classes, with a row for each number in `photos`.
    """
    sample = vectors[:_SAMPLED_SEGMENTS] - vectors.mean(axis=0)

    def standardised(weights: Vectors) -> Vectors:
        return np.asarray(weights / (sample @ weights.T).std(axis=0).clip(1e-6)[:, None], np.float32)

    evidence = standardised(evidence_weights(vectors, photos, class_scores))
    # The root gives a say to the rarer answers of a shared cluster.
    mixes = np.sqrt([np.bincount(answers[rows], minlength=len(evidence)) for rows in clusters], dtype=np.float32)
    likeness = standardised(discriminants(vectors, clusters))
    return 2 * standardised(likeness + _EVIDENCE_WEIGHT * standardised(mixes @ evidence))


def discriminants(vectors: Vectors, clusters: list[Indices]) -> Vectors:
    """Clusters x channels: the linear discriminant of each one's members against all segments, with one covariance.

    Whitening plays down what varies in every photo, such as the light.
    """
    mean = vectors.mean(axis=0)
    sample = vectors[:_SAMPLED_SEGMENTS] - mean
    covariance = sample.T @ sample / np.float32(len(sample))
    covariance[np.diag_indices_from(covariance)] += _SHRINKAGE * np.trace(covariance) + 1e-6
    directions = np.stack([vectors[members].mean(axis=0) - mean for members in clusters])
    return np.asarray(np.linalg.solve(covariance, directions.T).T, np.float32)


def evidence_weights(vectors: Vectors, photos: Indices, class_scores: Vectors) -> Vectors:
    """Classes x channels: how a segment raises the network's score for each class above the others.

    This is ridge regression of the photos' scores on their segments' mean, so it suits any head and any stage.
    """
    _, firsts, owners, sizes = np.unique(photos, return_index=True, return_inverse=True, return_counts=True)
    means = csr_array((1 / sizes[owners], (owners, np.arange(len(owners)))), dtype=np.float32) @ vectors
    order = np.argsort(firsts)  # So that not even rounding depends on the photos' numbers.
    means, leads = means[order].astype(float), class_scores[photos[firsts[order]]].astype(float)
    means -= means.mean(axis=0)
    leads -= leads.mean(axis=1, keepdims=True)
    penalty = _RIDGE * np.square(means).sum() / len(means) + 1e-6
    return np.asarray(Ridge(penalty).fit(means, leads).coef_, np.float32)
