"""Segmenting photos, and embedding each segment as a vector of the network's features."""

import io
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

from pellucid.common.errors import UserError
from pellucid.common.progress import Progress
from pellucid.explainers.acdte.detection import numbered_segments, pool_segments, segment_crops
from pellucid.explainers.acdte.segments import Segmenter, Slic
from pellucid.explainers.portraits import encode_picture
from pellucid.explainers.vision.context import PhotoContext, PhotoJob
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.photos.photo import Photo
from pellucid.explainers.vision.running.cache import Arrays, Cache, digest


@dataclass(frozen=True)
class Embedder:
    """Segments a photo and runs the network on it, which gives named arrays.

    `segment_map` is the bytes of a grey PNG in which segment i has the value i + 1. `labels` has each segment's name,
    if any. `logits` and `pooled` (what the network's head takes) are of the whole photo. `vectors` is segments x
    channels, from the next-to-last stage, and `last_vectors` from the last. With `crops` there is only `vectors`.
    """

    segmenter: Segmenter
    crops: bool = False
    """Whether to follow the published method, with a pass for each cropped segment instead of one for the photo."""

    def vectors(self, arrays: Arrays) -> dict[int, NDArray[np.float16]]:
        """A photo's segment vectors for each stage, by the stage's index from the network's end."""
        return {-1: arrays["vectors"]} if self.crops else {-2: arrays["vectors"], -1: arrays["last_vectors"]}

    def embed(self, context: PhotoContext, photos: Sequence[Photo], progress: Progress, task: str) -> Iterator[Arrays]:
        """Each photo's arrays, cached. The logits are those of the fitted head, if there is one."""
        head = context.network.fitted_head
        for arrays in context.as_loaded().per_photo(
            photos,
            lambda photo: ("segment vectors", 3, self.crops, self.segmenter.key(photo)),
            partial(self.job, cache=context.cache),
            progress,
            task,
        ):
            yield arrays | {"logits": head.logits(arrays["pooled"])} if head else arrays

    def job(self, photos: Sequence[Photo], pixels: Pixels, cache: Cache) -> PhotoJob:
        """A function from a network to these photos' arrays, which may run on another machine.

        SLIC runs within it. Other segmenters run here, since they may need local files, and are cached separately.
        """
        if self.segmenter == Slic():
            return partial(_embed_superpixels, photos, pixels, self.crops)
        segments = [
            cache.arrays(
                digest("segments", 2, self.segmenter.key(photo), photo.pixels_key, len(square)),
                partial(_segment_arrays, self.segmenter, photo, square),
            )
            for photo, square in zip(photos, pixels, strict=True)
        ]
        return partial(_embed, segments, pixels, self.crops)


def _embed_superpixels(photos: Sequence[Photo], pixels: Pixels, crops: bool, network: Network) -> list[Arrays]:
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        segments = list(pool.map(partial(_segment_arrays, Slic()), photos, pixels))
    return _embed(segments, pixels, crops, network)


@torch.inference_mode()
def _embed(segments: Sequence[Arrays], pixels: Pixels, crops: bool, network: Network) -> list[Arrays]:
    maps, pooled, logits = network.read(network.inputs(pixels), [-2, -1])
    results = []
    for row, found in enumerate(segments):
        segment_map = read_segment_map(found["segment_map"])
        if crops:
            vectors = {"vectors": _crop_vectors(network, pixels[row], segment_map)}
        else:
            earlier, last = (pool_segments(cells[row].cpu().numpy(), segment_map) for cells in maps)
            vectors = {"vectors": earlier, "last_vectors": last}
        whole = {"logits": logits[row].cpu().numpy(), "pooled": pooled[row].cpu().numpy()}
        results.append(found | whole | {name: values.astype(np.float16) for name, values in vectors.items()})
    return results


def _segment_arrays(segmenter: Segmenter, photo: Photo, pixels: Pixels) -> Arrays:
    """A photo's `segment_map` and `labels`, without the segments that are too small."""
    found = segmenter.segment(photo, pixels)
    if found.ids.shape != pixels.shape[:2]:
        raise UserError(f"The segmenter gave a map of shape {found.ids.shape}, not {pixels.shape[:2]}.")
    segment_map, kept = numbered_segments(found.ids)
    encoded = encode_picture(segment_map, file_format="PNG")
    labels = [found.labels.get(number, "") for number in kept]
    return {"segment_map": np.frombuffer(encoded, np.uint8), "labels": np.array(labels, str)}


def read_segment_map(encoded: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Side x side, from a PNG's bytes: i + 1 in segment i, and 0 where there is none."""
    return np.asarray(Image.open(io.BytesIO(encoded.tobytes())))


def _crop_vectors(network: Network, pixels: Pixels, segment_map: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Segments x channels: what the head takes for each segment, cut out on black and enlarged to the input."""
    crops = segment_crops(pixels, segment_map)
    vectors = [np.empty((0, network.width), np.float32)]
    for start in range(0, len(crops), network.batch_size):
        inputs = network.inputs(np.stack(crops[start : start + network.batch_size]))
        vectors.append(network.vectors(inputs).cpu().numpy())
    return np.concatenate(vectors)
