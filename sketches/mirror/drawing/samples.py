"""Single beads of the vocabulary: each stage's sample beside the picture, and the spiral round the title."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Batch, Beads, Floats, Frame, Motif, ease
from pellucid.sketches.mirror.cells import STAGES, sunflower
from pellucid.sketches.mirror.layout.samples import Samples
from pellucid.sketches.mirror.layout.spiral import Spiral, spiral_of
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.subject import Subject

_DOT = 0.011
"""The radius of the dots that stand for the spiral between two pieces."""


@dataclass(frozen=True)
class TouchedSample:
    """The name of a sample's batch."""

    stage: int


def draw_samples(model: Model, subject: Subject, layout: Samples, shares: Floats) -> Iterator[Batch]:
    """Each grows by its share, and comes into focus as it does."""
    for stage, (concept, point, share) in enumerate(zip(subject.samples, layout.points, shares, strict=True)):
        if concept is not None and share > 0:
            atlas, radius, name = model.assets.atlases[stage], layout.radii[stage] * share, TouchedSample(stage)
            yield Beads(atlas, concept, point.real, point.imag, radius=radius, haze=1 - share, name=name)


def draw_spiral(model: Model, aspect: float, share: float) -> Iterator[Batch]:
    """It grows from the inside out."""
    spiral = spiral_of(aspect)
    radii = spiral.radii * ease(1.6 * share - np.linspace(0, 0.6, len(spiral.radii)))
    for stage, atlas in enumerate(model.assets.atlases):
        points, concepts = spiral.points[here := spiral.stages == stage], _concepts(model, spiral, stage)
        yield Beads(atlas, concepts, points.real, points.imag, radius=radii[here])


def spiral_motif(model: Model, frame: Frame) -> Motif:
    """Each bead of the spiral as a cluster of dots of its colour."""
    spiral = spiral_of(frame.aspect)
    colors = np.vstack([model.assets.atlases[stage].colors[_concepts(model, spiral, stage)] for stage in range(STAGES)])
    counts = np.ceil((spiral.radii / _DOT) ** 2 / 2).astype(int)
    clusters = zip(spiral.points, spiral.radii, counts, strict=True)
    points = np.concatenate([point + (radius - _DOT / 2) * sunflower(count) for point, radius, count in clusters])
    return Motif(points, np.repeat(colors, counts, axis=0), _DOT)


def _concepts(model: Model, spiral: Spiral, stage: int) -> NDArray[np.int64]:
    """Those of one stage's beads: the same in every performance, bright ones, and in the order of their hues."""
    colors, count = model.assets.atlases[stage].colors, int((spiral.stages == stage).sum())
    bright = np.resize(np.argsort(-colors.sum(axis=1), kind="stable"), count)
    return bright[np.argsort(np.angle(colors[bright] @ np.exp(2j * np.pi * np.arange(3) / 3)), kind="stable")]
