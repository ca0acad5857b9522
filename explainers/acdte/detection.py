"""From a photo's segments and feature maps to the concepts that it has. This module needs no torch.

A `segment_map` is side x side: i + 1 in segment i, and 0 where there is none.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_VECTOR_LENGTH = 10
"""The Euclidean length to which a segment's pooled features are scaled."""
_SMALLEST_SEGMENT = 0.005
"""As a fraction of the photo's area. So a photo has at most 200 segments, and their numbers fit a byte."""


def superpixels(pixels: NDArray[np.uint8], count: int) -> NDArray[np.integer[Any]]:
    """Side x side: each pixel's number among about `count` SLIC superpixels of an RGB square."""
    from skimage.segmentation import slic

    return np.asarray(slic(pixels.astype(np.float32) / 255, n_segments=count, compactness=20, sigma=1))


def numbered_segments(ids: NDArray[np.integer[Any]]) -> tuple[NDArray[np.uint8], list[int]]:
    """The `segment_map` for a segmenter's numbers, without negative ones and small segments, and the numbers kept."""
    found, inverse, areas = np.unique(ids, return_inverse=True, return_counts=True)
    kept = (found >= 0) & (areas >= _SMALLEST_SEGMENT * ids.size)
    return (kept.cumsum() * kept).astype(np.uint8)[inverse], found[kept].tolist()


def pool_segments(features: NDArray[np.float32], segment_map: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Segments x channels: a feature map (channels x rows x columns) summed over each segment, at a fixed length.

    A cell is weighted by how much of it the segment covers.
    """
    channels, side, _ = features.shape
    row = np.arange(len(segment_map)) * side // len(segment_map)
    cell = row[:, None] * side + row
    count = int(segment_map.max()) + 1
    cover = np.bincount((segment_map.astype(np.intp) * side**2 + cell).ravel(), minlength=count * side**2)
    # Not a matrix product, since the threads of that would go on spinning and slow the network's next pass.
    sums = np.einsum("sc,fc->sf", cover.reshape(count, -1)[1:].astype(np.float32), features.reshape(channels, -1))
    return np.asarray(_VECTOR_LENGTH * sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12))


def segment_crops(pixels: NDArray[np.uint8], segment_map: NDArray[np.uint8]) -> list[NDArray[np.uint8]]:
    """Each segment of an RGB square, cut out on black and enlarged to the square's size."""
    crops = []
    for value in range(1, int(segment_map.max()) + 1):
        inside = segment_map == value
        crop = Image.fromarray(pixels * inside[..., None]).crop(Image.fromarray(inside).getbbox())
        crops.append(np.asarray(crop.resize(segment_map.shape, Image.Resampling.BILINEAR)))
    return crops


def detect_concepts(
    vectors: NDArray[np.float32],
    pooled: NDArray[np.float32],
    weights: NDArray[np.float32],
    bias: NDArray[np.float32],
    *,
    whole_photo: bool,
) -> tuple[NDArray[np.float32], NDArray[np.uint8]]:
    """For each concept, its detector's probability in one photo, and the segment on which that scores highest.

    `vectors` is segments x channels, and `weights` concepts x channels. With `whole_photo`, the probability is that
    for the photo's own vector, `pooled`.
    """
    scores = vectors @ weights.T + bias
    best = pooled @ weights.T + bias if whole_photo else scores.max(axis=0, initial=-np.inf)
    winners = scores.argmax(axis=0) if len(scores) else np.zeros(len(bias))
    return np.exp(-np.logaddexp(0, -best.astype(float))).astype(np.float32), winners.astype(np.uint8)
