"""CRAFT for one class: its concepts from patches' vectors, their importance, and a 2D layout of its photos."""

import itertools
import sys
import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.common.progress import Progress
from pellucid.explainers.lens.concepts import Floats, encode, importance, principal_coordinates
from pellucid.explainers.lens.factorising import factorise
from pellucid.explainers.lens.features import PhotoMaps, patch_vectors
from pellucid.explainers.lens.heat import photo_heat
from pellucid.explainers.lens.writing import ClassFit
from pellucid.explainers.portraits import encode_picture
from pellucid.explainers.vision.context import PhotoContext
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.photos.photo import Photo, shuffled
from pellucid.explainers.vision.running.cache import Arrays, digest

_MAX_SAMPLED_PHOTOS = 500
"""A larger class's concepts are found in a sample of this many photos. Every photo is then explained by them."""
_BEST_PATCHES = 10
"""How many example patches each concept keeps."""
_BATCH_PHOTOS = 64
_THUMBNAIL_QUALITY = 80
_UMAP_NEIGHBOURS = 15


@dataclass(frozen=True)
class Patch:
    """A square within a photo. `corner` is its top and left. It and `side` are in the network's input pixels."""

    photo: Photo
    corner: tuple[int, int]
    side: int

    def pixels(self, context: PhotoContext) -> Pixels:
        """The square, as side x side x 3 bytes."""
        top, left = self.corner
        return context.pixels(self.photo)[top : top + self.side, left : left + self.side].copy()


def umap_layout(importances: Floats, seed: int) -> Floats:
    """Photos x 2: UMAP of the importances, which are photos x concepts."""
    if not np.ptp(importances, axis=0).any():  # UMAP would answer NaN.
        return np.zeros((len(importances), 2))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About optional parts, and about threads, which a seed turns off.
        from umap import UMAP

        neighbours = min(_UMAP_NEIGHBOURS, len(importances) - 1)
        layout = UMAP(n_neighbors=neighbours, random_state=seed % 2**32, init="pca", compatibility_layout=True)
        positions: Floats = layout.fit_transform(importances)
    return positions


def umap_places(context: PhotoContext, fit: ClassFit, progress: Progress) -> Floats:
    """Photos x 2: `umap_layout` of a class's photos, from the cache where possible."""
    importances, seed = fit.importance, context.options.seed

    def lay_out() -> Arrays:
        if "umap" not in sys.modules:
            progress.note("Starting UMAP, which compiles itself for up to a minute.")
        return {"places": umap_layout(importances, seed)}

    return context.cache.arrays(digest("lens graph", 1, importances, seed), lay_out)["places"]


def fit_class(
    context: PhotoContext, label: int, concepts: int, patch: int, patches_each: int, progress: Progress
) -> tuple[ClassFit, list[list[Patch]]]:
    """Find `concepts` concepts for the class `context.classes[label]`, in `patches_each` patches of each photo.

    `patch` is their side in pixels. Gives the fit, with its photos laid out by PCA, and for each concept the patches
    that have most of it, best first.
    """
    options, group, photos = context.options, context.classes[label], context.of_class(label)
    sample, head = shuffled(photos, options.seed)[:_MAX_SAMPLED_PHOTOS], context.network.linear_head()
    maps = PhotoMaps(context, progress, f"Reading photos of {group.name}")
    patches = patch_vectors(context, sample, maps, patch, patches_each, progress, f"Reading patches of {group.name}")
    activations, counts = np.concatenate(patches.vectors), patches.counts.ravel()
    if not activations.any():
        raise UserError(f"The network's last features are all zero for {group.name}. Check --weights and --mean.")
    key = digest("lens bank", 2, activations, counts, concepts, options.seed)
    bank = context.cache.arrays(key, lambda: {"bank": factorise(activations, concepts, options.seed, counts)})["bank"]

    weights, bias = head.weights[list(group.outputs)].mean(axis=0), float(head.bias[list(group.outputs)].mean())
    heat, logits, right = _measure_photos(context, label, maps, bank)
    importances = importance(heat.mean(axis=(2, 3)), bank, weights)
    order = np.argsort(-importances.sum(axis=0), kind="stable")
    bank, heat, importances = bank[order], heat[:, order], importances[:, order]
    shown = (photo.whole(context.network.size, context.cache) for photo in photos if options.keep_photos)
    fit = ClassFit(
        name=group.name,
        bank=bank,
        weights=weights,
        bias=bias,
        heat=heat,
        logits=logits,
        right=right,
        places=principal_coordinates(importances),
        photo_names=[photo.name for photo in photos] if options.keep_names else [],
        thumbnails=[encode_picture(pixels, _THUMBNAIL_QUALITY) for pixels in shown],
    )
    strengths, corners = encode(activations, bank).T.reshape(len(bank), *patches.counts.shape), patches.corners
    # At most one patch from each photo, so that a single photo cannot supply all of a concept's examples.
    best = [
        [Patch(sample[i], corners[i][each[i].argmax()], patch) for i in np.argsort(-each.max(axis=1))[:_BEST_PATCHES]]
        for each in strengths
    ]
    return fit, best


def _measure_photos(
    context: PhotoContext, label: int, maps: PhotoMaps, bank: Floats
) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Each photo's heat maps, its logit for the class, and whether that class is the network's top answer."""
    group, head, photos = context.classes[label], context.network.linear_head(), maps.of(context.of_class(label))
    heat, logits, right = [], [], []
    while batch := list(itertools.islice(photos, _BATCH_PHOTOS)):
        heat.append(photo_heat(context.network, batch, bank).astype(np.float32))
        scores = head.logits(np.stack([arrays["pooled"] for arrays in batch]))
        logits.append(scores[:, list(group.outputs)].mean(axis=1))
        right.append(np.isin(scores.argmax(axis=1), group.outputs))
    return np.concatenate(heat), np.concatenate(logits), np.concatenate(right)
