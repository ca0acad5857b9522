"""The objectives from which MACO draws each ACDTE concept's picture, and the real segments shown beside it."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

from pellucid.explainers.acdte.detection import pool_segments
from pellucid.explainers.acdte.method import Cluster
from pellucid.explainers.acdte.schema import concept_key
from pellucid.explainers.acdte.segmented_photos import SegmentedPhotos
from pellucid.explainers.maco import Drawing, Target
from pellucid.explainers.maco.baselines import measure_baselines, needs_baselines, standardised_target, trait_stages
from pellucid.explainers.maco.illustrating import PortraitRequest
from pellucid.explainers.maco.settings import Vector
from pellucid.explainers.vision.photos.photo import shuffled

_EXEMPLARS = 8
"""The number of typical segments that are measured and kept for each concept."""
_FOCUS = 8 / 14
"""The width of the Gaussian that weights the feature map's centre in the objective, as a fraction of its side."""
_DRAWING, _DRAFT = Drawing(size=640, steps=128), Drawing(size=256, steps=20, snapshots=4)
_TRAIT_WEIGHTS = (0.2, 0.25)
"""How much the first two stages count. Later ones hardly respond to colour, and would draw a dalmatian orange."""
_AVERAGED_PHOTOS = 24
"""The number of training photos whose mean features a concept's are compared with."""


def portrait_requests(segmented: SegmentedPhotos, clusters: Sequence[Cluster]) -> list[PortraitRequest]:
    """What to draw for each cluster: its direction, and its traits, which set its segments apart in early stages."""
    context, options = segmented.context, segmented.context.options
    drawing = None
    if options.picture_steps != 0:
        drawing = (_DRAFT if options.draft else _DRAWING).changed(steps=options.picture_steps, seed=options.seed)
    network, standardised = context.network.as_loaded(), needs_baselines(context.network)
    if standardised:
        usual = measure_baselines(network, range(max(-4, -len(network.stages)), 0), context.cache)
    else:
        training = {context.photos[row]: row for row in np.flatnonzero(~context.held_out).tolist()}
        sample = [(training[photo], None) for photo in shuffled(list(training), options.seed)[:_AVERAGED_PHOTOS]]
        usual = _mean_features(segmented, sample, range(min(len(_TRAIT_WEIGHTS), len(network.stages) - 1)))
    found = []
    for index, cluster in enumerate(clusters):
        exemplars, stage = segmented.typical_segments(cluster, _EXEMPLARS), cluster.stage
        if standardised:
            examples = _mean_features(segmented, exemplars, trait_stages(network, stage))
            target = standardised_target(stage, cluster.direction, examples, usual, _FOCUS)
        else:
            examples = _mean_features(segmented, exemplars, list(usual)[: len(network.stages) + stage])
            traits = {early: _TRAIT_WEIGHTS[early] * _unit(own - usual[early]) for early, own in examples.items()}
            target = Target(cluster.direction, stage, _FOCUS, traits)
        patches = [segmented.cut_out(*exemplar) for exemplar in exemplars] if options.keep_photos else []
        found.append(PortraitRequest(concept_key(index), target, drawing, patches))
    return found


def _mean_features(
    segmented: SegmentedPhotos, segments: Sequence[tuple[int, int | None]], stages: Sequence[int]
) -> dict[int, Vector]:
    """For each stage, the mean features of these (row, segment) pairs, where None is a whole photo."""
    network, vectors = segmented.context.network, []
    for row, segment in segments if stages else ():
        segment_map = segmented.segment_map(row)
        inside = np.ones_like(segment_map) if segment is None else (segment_map == segment + 1).astype(np.uint8)
        with torch.inference_mode():
            maps = network.maps(network.inputs(segmented.pixels(row)[None]), stages)
        pool = _mean_inside if needs_baselines(network) else pool_segments
        vectors.append([pool(cells[0].cpu().numpy(), inside)[0] for cells in maps])
    return {stage: np.mean(rows, axis=0) for stage, *rows in zip(stages, *vectors, strict=True)}


def _mean_inside(cells: NDArray[np.float32], inside: NDArray[np.uint8]) -> NDArray[np.float32]:
    """As `pool_segments` for one segment, but at the features' own length, which a baseline needs."""
    cover = np.asarray(Image.fromarray(inside.astype(np.float32)).resize(cells.shape[1:], Image.Resampling.BOX))
    return np.asarray((cells * cover).sum(axis=(1, 2))[None] / cover.sum())


def _unit(vector: Vector) -> Vector:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-12))
