"""The ACDTE method: cluster segments into concepts, fit a detector for each, and grow a tree on what they detect.

A photo is a `row` in the list of `PhotoFeatures`, and an answer is the index of a class.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit
from threadpoolctl import threadpool_limits

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.acdte.candidates import candidate_clusters, detector_weights
from pellucid.explainers.acdte.detection import detect_concepts
from pellucid.explainers.acdte.growing import Questions, grow_tree
from pellucid.explainers.acdte.stages import (
    Cart,
    Clusterer,
    Indices,
    KMeansClusters,
    PcaLogistic,
    Probe,
    ProbeFitter,
    TreeGrower,
    Vectors,
)
from pellucid.explainers.acdte.tree import Tree

_MAX_CLUSTERED_SEGMENTS = 30_000
"""k-means takes time in proportion to n^1.5, so a larger collection gives a sample of its photos."""
_MAX_GROWING_SCORES = 2**19
"""Photos times concepts. Each takes up to 64 bytes while a tree grows, so with more it grows on a sample of photos."""


@dataclass(frozen=True)
class Stages:
    """Three steps that run one after another, each of which a user may replace."""

    clusterer: Clusterer = KMeansClusters()
    probe_fitter: ProbeFitter = PcaLogistic()
    grower: TreeGrower = Cart()


@dataclass(frozen=True)
class Method:
    """The settings that lead from segment vectors to a tree. The defaults are ours."""

    depth: int = 6
    threshold: float = 0.8
    """A photo has a concept if the detector's probability for its best segment is above this."""
    stages: Stages | None = None
    """Without them, the detectors lean toward the network's answers, and the tree chooses their biases."""
    whole_photo: bool = False
    """Whether to follow the published method, and run the detectors on the whole photo's features instead."""


def reference_method(depth: int, *, local: bool) -> Method:
    """The published settings. `local` is for a tree that is fitted only to a query's neighbours."""
    clusterer = KMeansClusters(0.6 if local else 0.4, broad=False)
    grower = Cart(depth, "gini", least_photos=1, rivals=0)
    return Method(depth, 0.5, Stages(clusterer, PcaLogistic(), grower), whole_photo=True)


@dataclass(frozen=True)
class PhotoFeatures:
    """What the network made of one photo."""

    vectors: dict[int, NDArray[np.float16]]
    """Segments x channels, for each stage by its index from the network's end, earliest first."""
    pooled: Vectors
    """What the network's head takes for the whole photo."""
    class_scores: Vectors
    """The network's logit for each class."""
    digest: str
    """The photo's fingerprint, in hexadecimal. It seeds the photo's random draws, so that its row does not matter."""

    @property
    def answer(self) -> int:
        """The class that the network prefers."""
        return int(self.class_scores.argmax())

    @property
    def joined(self) -> Vectors:
        """Segments x the channels of all stages, side by side."""
        return np.hstack(list(self.vectors.values()), dtype=np.float32)

    @property
    def segments(self) -> int:
        """The number of segments."""
        return len(next(iter(self.vectors.values())))


@dataclass(frozen=True)
class Cluster:
    """One concept: the segments that belong to it, and its detector."""

    photos: Indices
    segments: Indices
    """Member i is segment `segments[i]` of the photo at row `photos[i]`. They are nearest the centroid first."""
    stage: int
    """The stage in whose channels `direction` and `probe` are."""
    direction: Vectors
    """From the mean of all segments to the centroid."""
    spread: float
    """The members' mean squared distance from the centroid."""
    probe: Probe


@dataclass(frozen=True)
class TreeFit:
    """The concepts and the tree, with what the detectors found in every photo. Arrays are photos x concepts."""

    clusters: list[Cluster]
    """Those that the tree asks about come first."""
    tree: Tree
    weights: Vectors
    """Concepts x channels, as in `PhotoFeatures.joined`: each detector, with zeros outside its own stage."""
    bias: Vectors
    strengths: NDArray[np.float32]
    """The detector's probability."""
    winners: NDArray[np.uint8]
    """The index of the segment on which the detector scores highest."""
    bits: NDArray[np.bool_]
    """Whether the photo has the concept."""


@dataclass(frozen=True)
class _Sample:
    """The training segments that concepts are found among, in a random order."""

    vectors: dict[int, Vectors]
    """Segments x channels, for each stage."""
    photos: Indices
    segments: Indices
    """Each one's number within its photo."""

    @classmethod
    def of(cls, features: list[PhotoFeatures], rows: Indices, seed: int) -> "_Sample":
        """The segments of as many of the photos at `rows`, from the first on, as can be clustered."""
        rows = rows[np.cumsum([features[row].segments for row in rows]) <= _MAX_CLUSTERED_SEGMENTS]
        photos = np.repeat(rows, [features[row].segments for row in rows])
        segments = np.concatenate([np.arange(features[row].segments) for row in rows])
        order = np.argsort(np.concatenate([_draws(features[row], seed)[1:] for row in rows]))
        vectors = {
            stage: np.concatenate([features[row].vectors[stage] for row in rows])[order].astype(np.float32)
            for stage in features[0].vectors
        }
        return cls(vectors, photos[order], segments[order])

    def cluster(self, stage: int, members: Indices, probe: Probe) -> Cluster:
        """The concept whose members are these rows."""
        vectors = self.vectors[stage]
        centroid = vectors[members].mean(axis=0)
        distances = ((vectors[members] - centroid) ** 2).sum(axis=1)
        ranked, direction = members[np.argsort(distances, kind="stable")], centroid - self._means[stage]
        return Cluster(self.photos[ranked], self.segments[ranked], stage, direction, float(distances.mean()), probe)

    def joined_weights(self, detectors: Iterable[tuple[int, Vectors]]) -> Vectors:
        """As `TreeFit.weights`, from each detector's stage and its weights there."""
        blank = {stage: np.zeros_like(mean) for stage, mean in self._means.items()}
        return np.stack([np.hstack([*(blank | {stage: weights}).values()]) for stage, weights in detectors])

    @cached_property
    def _means(self) -> dict[int, Vectors]:
        return {stage: vectors.mean(axis=0) for stage, vectors in self.vectors.items()}


def fit_tree(
    features: list[PhotoFeatures], training: Indices, method: Method, seed: int, progress: Progress = SILENT
) -> TreeFit:
    """Fit concepts and a tree to the photos at the rows `training`, then detect the concepts in all photos."""
    seed = int(np.random.SeedSequence(seed).generate_state(1)[0])  # scikit-learn takes 32 bits.
    shuffled = np.array(sorted(training, key=lambda row: _draws(features[row], seed)[0]))
    sample = _Sample.of(features, shuffled, seed)
    if not len(sample.photos):
        raise UserError("The segmenter found no segments in the training photos. Check its masks, or use SLIC.")
    progress.update("Finding concepts", 0, 1)
    if method.stages:
        clusters, tree = _staged_concepts(sample, method.stages, seed, progress), None
    else:
        clusters, tree = _concepts_with_tree(sample, features, shuffled, method.depth, seed)
    progress.update("Finding concepts", 1, 1)
    if not clusters:
        raise UserError(
            f"No concept recurs clearly among the {len(sample.photos)} segments of {len(training)} training photos. "
            "Use more photos, or more --neighbours."
        )
    weights = sample.joined_weights((cluster.stage, cluster.probe.weights) for cluster in clusters)
    bias = np.array([cluster.probe.bias for cluster in clusters], np.float32)
    found = [detect_concepts(one.joined, one.pooled, weights, bias, whole_photo=method.whole_photo) for one in features]
    strengths, winners = (np.stack(arrays) for arrays in zip(*found, strict=True))
    bits, answers = strengths > method.threshold, np.array([features[row].answer for row in training])
    if tree and method.threshold == Method.threshold:
        tree = tree.counted(bits[training], answers)
    else:  # Another threshold moves every cut-off, so it needs another tree.
        grower = method.stages.grower if method.stages else Cart(method.depth)
        tree = grower(bits[training], answers, len(features[0].class_scores), seed)

    order = list(dict.fromkeys([*tree.concepts, *range(len(clusters))]))
    detected = strengths[:, order], winners[:, order], bits[:, order]
    return TreeFit([clusters[i] for i in order], tree.renumbered(order), weights[order], bias[order], *detected)


def neighbourhood(
    features: list[PhotoFeatures], held_out: NDArray[np.bool_], query: PhotoFeatures, neighbours: int
) -> NDArray[np.bool_]:
    """A mask of the `neighbours` training photos nearest the query, and of the held-out ones that are no farther."""
    distances = np.array([np.linalg.norm(photo.pooled - query.pooled) for photo in features])
    training = np.flatnonzero(~held_out)
    nearest = training[np.argsort(distances[training], kind="stable")[:neighbours]]
    inside = held_out & (distances <= distances[nearest[-1]])
    inside[nearest] = True
    return np.asarray(inside)


def _draws(photo: PhotoFeatures, seed: int) -> NDArray[np.float64]:
    """A random number for a photo, and then one for each of its segments."""
    return np.random.default_rng([seed, int(photo.digest, 16)]).random(1 + photo.segments)


def _concepts_with_tree(
    sample: _Sample, features: list[PhotoFeatures], rows: Indices, depth: int, seed: int
) -> tuple[list[Cluster], Tree | None]:
    """Our method: candidates from every stage, and a tree that chooses their cut-offs. `rows` are in a random order."""
    class_scores = np.stack([photo.class_scores for photo in features])
    answers, classes = class_scores.argmax(axis=1), class_scores.shape[1]
    candidates = []
    for stage, vectors in sample.vectors.items():
        if found := candidate_clusters(vectors, sample.photos, answers[sample.photos]):
            detectors = detector_weights(vectors, found, sample.photos, answers[sample.photos], class_scores)
            candidates += [(stage, members, weights) for members, weights in zip(found, detectors, strict=True)]
    if not candidates:
        return [], None
    joined = sample.joined_weights((stage, weights) for stage, _, weights in candidates)
    rows = np.array([row for row in rows if features[row].segments][: _MAX_GROWING_SCORES // len(candidates)])
    questions = Questions.of([features[row].joined @ joined.T for row in rows], classes)
    # A cell of the last stage sees much of the photo, so what fills a photo there is the subject, and no texture.
    textures = np.array([stage == min(sample.vectors) for stage, _, _ in candidates])
    tree, cut_offs = grow_tree(questions, textures, answers[rows], classes, depth, seed)
    clusters = {}
    for index, cut_off in sorted(cut_offs.items()):
        stage, members, weights = candidates[index]
        shown = sample.vectors[stage] @ weights > cut_off
        false_alarms = (shown.sum() - shown[members].sum()) / max(1, len(shown) - len(members))
        # The bias puts the cut-off at the default threshold, so one threshold serves every concept.
        bias, accuracy = logit(Method.threshold) - cut_off, (shown[members].mean() + 1 - false_alarms) / 2
        # A concept is named and drawn from what its detector finds, since that is what the tree asks about.
        members = np.flatnonzero(shown) if shown.any() else members
        clusters[index] = sample.cluster(stage, members, Probe(weights, float(bias), float(accuracy)))
    return list(clusters.values()), tree.renumbered(list(clusters))


def _staged_concepts(sample: _Sample, stages: Stages, seed: int, progress: Progress) -> list[Cluster]:
    """Clusters of all segments, in the earliest stage, whose cells see least beyond their segment."""
    stage, vectors = next(iter(sample.vectors.items()))
    candidates, found = stages.clusterer(vectors, sample.photos, seed), []
    with threadpool_limits(1, "blas"):  # On such small matrices, more threads only wait for each other.
        for done, members in enumerate(candidates, 1):
            if probe := stages.probe_fitter(vectors, members, seed):
                found.append(sample.cluster(stage, members, probe))
            progress.update("Finding concepts", done, len(candidates))
    return found
