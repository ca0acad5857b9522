"""Computing a LENS study from folders of photos."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.inference.export import graph_arrays
from pellucid.explainers.lens import defaults
from pellucid.explainers.lens.craft import fit_class, umap_places
from pellucid.explainers.lens.features import patch_corners
from pellucid.explainers.lens.pictures import PicturePlan, draw_in_turn
from pellucid.explainers.lens.targets import concept_targets
from pellucid.explainers.lens.writing import ClassFit, build_study, concept_keys, with_umap_places
from pellucid.explainers.maco.illustrating import PortraitRequest, illustrate
from pellucid.explainers.naming.suggesting import ConceptPatches, with_suggested_names
from pellucid.explainers.study import Study
from pellucid.explainers.vision import PhotoOptions, require_explain_extra
from pellucid.explainers.vision.classes import named_outputs
from pellucid.explainers.vision.context import PhotoContext, feature_maps
from pellucid.explainers.vision.ground import prepare
from pellucid.explainers.vision.name_digests import digests_to_keep
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.photos.listing import MAX_PHOTOS, list_classes
from pellucid.explainers.vision.unfinished import unfinished

_CONCEPT_COUNTS = range(2, 65)
_PATCH_FRACTION = 80 / 224
"""A patch's default side, as a fraction of the input's."""
_MIN_PHOTOS = 8


def explain_lens(
    photos: Path | str,
    options: PhotoOptions | None = None,
    *,
    concepts: int | None = None,
    patch: int | None = None,
    all_patches: bool = False,
    colour_from: int | None = None,
    picture_size: int | None = None,
    leading_size: int | None = None,
    progress: Progress = SILENT,
    preview: Callable[[Study], object] = lambda study: None,
) -> Study:
    """Find `concepts` concepts in each class of photos, weigh them, name them and draw them.

    `patch` is the side of CRAFT's patches in the network's input pixels, and `all_patches` passes every one through the
    network. A concept gets a colour when it adds most in `colour_from` photos. `picture_size` is the side of every
    concept's picture in pixels, and `leading_size` that of each class's three most important. What is None follows from
    the photos. `preview` gets a playable study as soon as the concepts are known, and again as it gains names and
    pictures.
    """
    options = options or PhotoOptions()
    if not options.draft:
        require_explain_extra("umap")
    if concepts is not None and concepts not in _CONCEPT_COUNTS:
        raise UserError(f"--concepts must be from {_CONCEPT_COUNTS[0]} to {_CONCEPT_COUNTS[-1]}, not {concepts}.")
    if colour_from is not None and colour_from < 1:
        raise UserError(f"--colour-from must be at least 1 photo, not {colour_from}.")
    plan = PicturePlan.of(options, picture_size, leading_size)

    # Files are counted, not the photos that are read, so that a draft gets the settings of the full run.
    sizes = [len(files) for files in list_classes(Path(photos), options.classes, MAX_PHOTOS, SILENT).values()]
    context = _prepare(photos, options, len(sizes), concepts, patch, progress)
    network, side = context.network, _patch_side(context.network, patch)
    grid = len(patch_corners(network.size, side))
    fits, best_patches = [], []
    for label, size in enumerate(sizes):
        each = grid if all_patches else defaults.patch_count(size, grid)
        available = min(network.width, each * len(context.of_class(label)))
        fit, best = fit_class(
            context, label, concepts or min(defaults.concept_count(size), available), side, each, progress
        )
        fits.append(fit)
        best_patches.append(best)
    settings = {"concepts": max(len(fit.bank) for fit in fits), "patch": side, "all_patches": all_patches}
    study, keys = _first_study(context, fits, settings, plan, colour_from), concept_keys(fits)

    requests, groups, efforts = {}, [], []
    for label, (fit, best) in enumerate(zip(fits, best_patches, strict=True)):
        pixels = [[one.pixels(context) for one in patches] for patches in best]
        for key, target, patches in zip(keys[label], concept_targets(context, fit.bank, best), pixels, strict=True):
            requests[key] = PortraitRequest(key, target, None, patches if options.keep_photos else [])
        groups.append([ConceptPatches(key, patches, [label]) for key, patches in zip(keys[label], pixels, strict=True)])
        efforts.append(defaults.picture_efforts(fit.importance.sum(axis=0), fit.bank, pixels))
        progress.update("Describing concepts", label + 1, len(fits))
    study = illustrate(study, list(requests.values()), network, context.cache)
    preview(unfinished(study))

    study = with_suggested_names(study, groups, context, progress)
    if not options.draft:
        preview(unfinished(study))
        study = with_umap_places(study, [umap_places(context, fit, progress) for fit in fits])
    drawings = plan.drawings(keys, efforts, options.seed) if plan else {}
    queue = [replace(requests[key], drawing=drawing) for key, drawing in drawings.items()]
    for drawn in draw_in_turn(study, queue, context, progress):
        preview(unfinished(study := drawn))
    return study


def _patch_side(network: Network, patch: int | None) -> int:
    return round(_PATCH_FRACTION * network.size) if patch is None else patch


def _prepare(
    photos: Path | str, options: PhotoOptions, classes: int, concepts: int | None, patch: int | None, progress: Progress
) -> PhotoContext:
    """The photos and the network. A network that LENS cannot use with these settings is refused before any pass."""

    def check_width(network: Network) -> None:
        if (concepts or 0) > (width := network.width):
            raise UserError(f"{network.name} has only {width} last features. Give --concepts {width} or fewer.")

    def check(network: Network) -> None:
        if not (options.fit_head or network.headless):
            network.linear_head()
        check_width(network.for_new_head() if options.fit_head else network)
        if not network.size // 7 <= _patch_side(network, patch) < network.size:
            raise UserError(f"--patch must be from {network.size // 7} to {network.size - 1} pixels, not {patch}.")

    context = prepare(
        photos,
        options,
        progress,
        # A photo gives four patches or more, and there cannot be more concepts than patches.
        min_photos=max(_MIN_PHOTOS, -(-(concepts or 0) // 4)),
        draft_photos=defaults.draft_photos(classes),
        check=check,
        photo_pass=feature_maps,
    )
    check_width(context.network)  # A head that was fitted unasked may take another vector.
    return context


def _first_study(
    context: PhotoContext,
    fits: Sequence[ClassFit],
    settings: dict[str, Any],
    plan: PicturePlan | None,
    colour_from: int | None,
) -> Study:
    """The study's numbers, with numbered concepts and no portraits."""
    network, head = context.network, context.network.linear_head()
    settings = settings | {"picture_steps": plan.usual.steps if plan else 0}
    if plan:
        settings |= {"picture_size": plan.usual.size, "leading_size": plan.leading.size}
    photos = [photo for label in range(len(fits)) for photo in context.of_class(label)]
    return build_study(
        fits,
        # A fitted head's weights have much in common, so centre them to tell which logits a concept raises most.
        head.weights - head.weights.mean(axis=0) if network.fitted_head else head.weights,
        None if network.fitted_head else named_outputs(network.output_names, context.classes),
        context.provenance(settings, *([] if context.options.draft else ["umap-learn"])),
        colour_from=colour_from or defaults.colour_threshold(min(len(fit.logits) for fit in fits)),
        layout="pca",
        name_digests=digests_to_keep(photos, context.options),
        facts=context.facts(),
        arrays={**context.arrays(), **graph_arrays(network, context.cache)},
    )
