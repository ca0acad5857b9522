"""The network's vectors for photos and for patches of them. Sizes are in the network's input pixels."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from pellucid.common.progress import Progress
from pellucid.explainers.lens.concepts import Floats
from pellucid.explainers.vision.context import PhotoContext, PhotoJob, feature_maps
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.photos.photo import Photo
from pellucid.explainers.vision.running.cache import Arrays

Corner = tuple[int, int]
"""A patch's top and left."""

_MOST_KEPT_BYTES = 2**27
_PATCH_STRIDE = 0.8
"""The distance between neighbouring patches, as a fraction of their side."""


@dataclass(frozen=True)
class PatchVectors:
    """The patches that were passed through the network, the same number from each photo."""

    vectors: NDArray[np.float32]
    """Photos x patches x channels."""
    corners: list[list[Corner]]
    """Photos x patches."""
    counts: NDArray[np.intp]
    """Photos x patches: for how many patches of its photo's grid each one stands, itself included."""


class PhotoMaps:
    """Whole photos' arrays, as `feature_maps` gives them. Some stay in memory, to spare a second pass."""

    def __init__(self, context: PhotoContext, progress: Progress, task: str) -> None:
        self._compute = partial(feature_maps, context, progress=progress, task=task)
        self._kept: dict[Photo, Arrays] = {}

    def of(self, photos: Sequence[Photo]) -> Iterator[Arrays]:
        """Each photo's arrays in turn."""
        computed = self._compute([photo for photo in photos if photo not in self._kept])
        for photo in photos:
            arrays = self._kept.get(photo) or next(computed)
            if len(self._kept) * arrays["map"].nbytes < _MOST_KEPT_BYTES:
                self._kept[photo] = arrays
            yield arrays


def patch_corners(size: int, patch: int) -> list[Corner]:
    """The top and left of each patch: an even grid that reaches every edge, row by row."""
    per_side = max(1, round((size - patch) / (_PATCH_STRIDE * patch))) + 1 if patch < size else 1
    starts = np.linspace(0, size - patch, per_side).round().astype(int).tolist()
    return [(top, left) for top in starts for left in starts]


def patch_vectors(
    context: PhotoContext,
    photos: Sequence[Photo],
    maps: PhotoMaps,
    patch: int,
    each: int,
    progress: Progress,
    task: str,
) -> PatchVectors:
    """CRAFT's activations: `each` patches of every photo's grid, enlarged to the input's size and passed through."""
    grid = patch_corners(context.network.size, patch)
    if each >= len(grid):
        choices = [(list(range(len(grid))), np.ones(len(grid), np.intp))] * len(photos)
    else:
        choices = [representatives(_pool_under_patches(arrays["map"], len(grid)), each) for arrays in maps.of(photos)]
    corners = {photo: [grid[index] for index in chosen] for photo, (chosen, _) in zip(photos, choices, strict=True)}

    def what(photo: Photo) -> tuple[object, ...]:
        return ("lens patches", 1, patch, *(corners[photo] if each < len(grid) else ()))

    def job_for(batch: list[Photo], pixels: Pixels) -> PhotoJob:
        return partial(_pass_patches, pixels, [corners[photo] for photo in batch], patch)

    found = context.as_loaded().per_photo(photos, what, job_for, progress, task)
    vectors = np.stack([arrays["rows"] for arrays in found])
    return PatchVectors(vectors, list(corners.values()), np.stack([counts for _, counts in choices]))


def representatives(estimates: Floats, count: int) -> tuple[list[int], NDArray[np.intp]]:
    """The indices of `count` rows that lie near all the rows, and for how many rows each of them is the nearest.

    This is greedy k-medoids: each next choice is the one that shortens the squared distances most.
    """
    distances = np.array([((estimates - row) ** 2).sum(axis=1) for row in estimates], np.float64)
    chosen, nearest = list[int](), np.full(len(estimates), np.inf)
    for _ in range(count):
        totals = np.minimum(distances, nearest).sum(axis=1)
        totals[chosen] = np.inf
        chosen.append(int(totals.argmin()))
        nearest = np.minimum(nearest, distances[chosen[-1]])
    owners = distances[chosen].argmin(axis=0)
    owners[chosen] = range(count)  # Even where two are identical.
    return chosen, np.bincount(owners)


def _pool_under_patches(cells: NDArray[np.float32], patches: int) -> NDArray[np.float32]:
    """Patches x channels: a whole photo's map (channels x rows x columns), averaged under each patch of the grid.

    That is too rough to find concepts in, but it tells which patches are alike, and costs no pass.
    """
    return functional.adaptive_avg_pool2d(torch.tensor(cells), math.isqrt(patches)).flatten(1).T.numpy()


def _pass_patches(pixels: Pixels, corners: list[list[Corner]], patch: int, network: Network) -> list[Arrays]:
    """For each photo in a batch, its patches' vectors as `rows`."""
    photos = zip(network.inputs(pixels), corners, strict=True)
    patches = torch.stack([photo[:, y : y + patch, x : x + patch] for photo, own in photos for y, x in own])
    vectors = [
        network.vectors(functional.interpolate(batch, network.size, mode="bicubic"))
        for batch in torch.split(patches, network.batch_size)
    ]
    return [{"rows": rows} for rows in torch.cat(vectors).view(len(pixels), -1, network.width).cpu().numpy()]
