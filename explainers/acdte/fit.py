"""Computing an ACDTE study from folders of photos."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.acdte.features import Embedder
from pellucid.explainers.acdte.method import Method, Stages, fit_tree, neighbourhood, reference_method
from pellucid.explainers.acdte.segmented_photos import SegmentedPhotos, photo_features
from pellucid.explainers.acdte.segments import Segmenter, Slic
from pellucid.explainers.acdte.stages import Cart, Clusterer, ProbeFitter, TreeGrower
from pellucid.explainers.acdte.writing import build_study
from pellucid.explainers.study import Study
from pellucid.explainers.vision import PhotoOptions
from pellucid.explainers.vision.context import pooled_features
from pellucid.explainers.vision.ground import prepare
from pellucid.explainers.vision.photos.decoding import MIN_SIDE
from pellucid.explainers.vision.photos.photo import Photo

MAX_PHOTOS = 30_000
MIN_PHOTOS = 10
"""In each class. `MAX_PHOTOS` is for all classes together."""
MIN_NEIGHBOURS = 20
DEPTHS = range(1, 21)
_DRAFT_PHOTOS = 24
"""A draft reads this many photos of each class."""


def explain_acdte(
    photos: Path | str,
    options: PhotoOptions | None = None,
    *,
    depth: int = 6,
    threshold: float | None = None,
    query: Path | str | None = None,
    neighbours: int | None = None,
    reference: bool = False,
    segmenter: Segmenter | None = None,
    clusterer: Clusterer | None = None,
    probe_fitter: ProbeFitter | None = None,
    grower: TreeGrower | None = None,
    progress: Progress = SILENT,
    preview: Callable[[Study], object] = lambda study: None,
) -> Study:
    """Explain a network's choice among folders of photos with a tree of at most `depth` questions.

    A photo has a concept if its detector's probability is above `threshold`. `query` is a photo to explain. With
    `neighbours`, only that many training photos, the nearest to it, are used. `reference` follows the published method
    instead of ours. The modules `segments` and `stages` have the protocols of the four replaceable stages.
    `preview` gets a playable study once the concepts are named, and again as it gains pictures.
    """
    _check_settings(depth, threshold, query, neighbours)
    method = reference_method(depth, local=bool(neighbours)) if reference else Method(depth)
    if clusterer or probe_fitter or grower:
        usual = method.stages or Stages(grower=Cart(depth))
        stages = Stages(clusterer or usual.clusterer, probe_fitter or usual.probe_fitter, grower or usual.grower)
        method = replace(method, stages=stages)
    method = replace(method, threshold=threshold or method.threshold)
    embedder = Embedder(segmenter or Slic(), crops=reference)
    query_photo = Photo.at(query) if query else None
    if query_photo:
        query_photo.square(MIN_SIDE)  # A bad photo is refused before the network loads.
    context = prepare(
        photos,
        options or PhotoOptions(),
        progress,
        min_photos=MIN_PHOTOS,
        min_classes=2,
        max_photos=MAX_PHOTOS,
        draft_photos=_DRAFT_PHOTOS,
        # Matching folders to outputs fills the explanation's cache, unless the embedder is too slow for that.
        photo_pass=embedder.embed if embedder == Embedder(Slic()) else pooled_features,
        unseen=query_photo,
    )
    query_photo = query_photo.scaled(context.white_levels) if query_photo else None
    if neighbours and neighbours > (available := int((~context.held_out).sum())):
        raise UserError(f"--neighbours {neighbours} is more than the {available} training photos. Ask for fewer.")

    all_photos = [*context.photos, query_photo] if query_photo else list(context.photos)
    held_out = np.append(context.held_out, True) if query_photo else context.held_out
    for photo in all_photos:
        embedder.segmenter.key(photo)  # Finds a missing mask before the long work.
    embedded = list(embedder.embed(context, all_photos, progress, "Reading segments"))
    features = photo_features(context, embedder, all_photos, embedded)
    rows = np.arange(len(features))
    if neighbours:
        rows = rows[neighbourhood(features, held_out, features[-1], neighbours)]
    segmented = SegmentedPhotos(
        replace(context, photos=tuple(all_photos[row] for row in rows), held_out=held_out[rows]),
        embedder,
        features=[features[row] for row in rows],
        arrays=[embedded[row] for row in rows],
        query=len(rows) - 1 if query_photo else None,
        neighbours=neighbours,
    )
    training = np.flatnonzero(~segmented.context.held_out)
    fitted = fit_tree(segmented.features, training, method, context.options.seed, progress)
    if len(fitted.tree.nodes) == 1:
        commonest = context.classes[fitted.tree.nodes[0].answer].name
        advice = " More --neighbours would bring in other answers." if neighbours else ""
        progress.note(f"The tree has no questions: none does better than always answering {commonest}.{advice}")
    return build_study(segmented, fitted, method, progress, preview)


def _check_settings(depth: int, threshold: float | None, query: Path | str | None, neighbours: int | None) -> None:
    if depth not in DEPTHS:
        raise UserError(f"--depth must be from {DEPTHS[0]} to {DEPTHS[-1]}, not {depth}. Trees of 4 to 8 draw well.")
    if threshold is not None and not 0 < threshold < 1:
        raise UserError(f"--threshold is a probability between 0 and 1, such as {Method.threshold}, not {threshold}.")
    if neighbours is not None and not query:
        raise UserError("--neighbours needs a photo to be near to. Give one with --query.")
    if neighbours is not None and neighbours < MIN_NEIGHBOURS:
        raise UserError(f"--neighbours {neighbours} is too few to find concepts in. Ask for {MIN_NEIGHBOURS} or more.")
