"""The photos that one ACDTE study is fitted to, with their segments and features."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pellucid.explainers.acdte.features import Embedder, read_segment_map
from pellucid.explainers.acdte.method import Cluster, PhotoFeatures
from pellucid.explainers.vision.context import PhotoContext
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.photos.photo import Photo
from pellucid.explainers.vision.running.cache import Arrays


@dataclass(frozen=True)
class SegmentedPhotos:
    """The photos in `context.photos`, segmented and embedded. Each list has an entry for each photo's row."""

    context: PhotoContext
    embedder: Embedder
    features: list[PhotoFeatures]
    arrays: list[Arrays]
    """As `Embedder.embed` gives them, with each photo's encoded `segment_map` and its segments' `labels`."""
    query: int | None
    """The row of the photo that the user asked about, if any."""
    neighbours: int | None
    """If only the training photos nearest the query were kept, their number."""

    def pixels(self, row: int) -> Pixels:
        """The photo as the network sees it: side x side x 3 bytes."""
        return self.context.pixels(self.context.photos[row])

    def segment_map(self, row: int) -> NDArray[np.uint8]:
        """Side x side: i + 1 in the photo's segment i, and 0 where there is none."""
        return read_segment_map(self.arrays[row]["segment_map"])

    def cut_out(self, row: int, segment: int) -> Pixels:
        """The segment, cut out, in the middle of a transparent square."""
        inside = Image.fromarray(self.segment_map(row) == segment + 1)
        cut_out = Image.fromarray(self.pixels(row))
        cut_out.putalpha(inside.convert("L"))
        left, top, right, bottom = inside.getbbox() or (0, 0, *inside.size)
        side = max(right - left, bottom - top)
        left, top = (left + right - side) // 2, (top + bottom - side) // 2
        return np.array(cut_out.crop((left, top, left + side, top + side)))

    def typical_segments(self, cluster: Cluster, count: int) -> list[tuple[int, int]]:
        """Up to `count` (row, segment) pairs near the centroid: one from a photo, and each class in proportion."""
        # Members are nearest the centroid first, so this is each photo's most typical one.
        firsts = np.sort(np.unique(cluster.photos, return_index=True)[1])
        answers = np.array([self.features[row].answer for row in cluster.photos])
        # To interleave the classes in proportion, a class's k-th segment comes at (k + 0.5) / its number of members.
        priorities = np.empty(len(firsts))
        for answer, members in Counter(answers.tolist()).items():
            own = answers[firsts] == answer
            priorities[own] = (np.arange(own.sum()) + 0.5) / members
        chosen = firsts[np.argsort(priorities, kind="stable")[:count]]
        return list(zip(cluster.photos[chosen].tolist(), cluster.segments[chosen].tolist(), strict=True))


def photo_features(
    context: PhotoContext, embedder: Embedder, photos: Sequence[Photo], embedded: Iterable[Arrays]
) -> list[PhotoFeatures]:
    """What the method needs of each photo's arrays, as `Embedder.embed` gives them."""
    features = []
    for photo, arrays in zip(photos, embedded, strict=True):
        scores = np.array([arrays["logits"][list(group.outputs)].max() for group in context.classes])
        features.append(PhotoFeatures(embedder.vectors(arrays), arrays["pooled"], scores, photo.digest))
    return features
