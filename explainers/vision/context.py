"""What a photo explainer works with: checked photos, their classes, a network, and cached passes over the photos."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from pellucid.common.progress import Progress
from pellucid.explainers.study import Provenance, library_versions
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.options import PhotoOptions
from pellucid.explainers.vision.outputs import answers
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.photos.photo import Photo
from pellucid.explainers.vision.running.cache import Arrays, Cache, digest
from pellucid.explainers.vision.running.workers import Workers
from pellucid.explainers.vision.schema import (
    HEAD_BIAS,
    HEAD_WEIGHTS,
    NETWORK,
    Accuracy,
    NetworkFacts,
    PhotoClass,
    WhiteLevels,
)

PhotoJob = Callable[[Network], Sequence[Arrays]]
"""A computation on a few photos, which gives named arrays for each of them."""


@dataclass(frozen=True)
class PhotoContext:
    """The checked photos, their classes, and the network with the means to run it. `prepare` makes one."""

    photos: tuple[Photo, ...]
    held_out: NDArray[np.bool_]
    """For each photo, whether it is kept for testing: neither the choice of outputs nor a fitted head saw it."""
    classes: tuple[PhotoClass, ...]
    network: Network
    cache: Cache
    options: PhotoOptions
    workers: Workers
    accuracy: Accuracy = field(default_factory=Accuracy)
    white_levels: WhiteLevels = field(default_factory=dict)

    def of_class(self, label: int) -> list[Photo]:
        """The photos of the class with this index, held-out ones included."""
        return [photo for photo in self.photos if photo.label == label]

    def as_loaded(self) -> "PhotoContext":
        """With the network's own head, so that what is computed stays cached whatever head is fitted."""
        return replace(self, network=self.network.as_loaded())

    def pixels(self, photo: Photo) -> Pixels:
        """The photo as the network sees it: its centre square, size x size x 3."""
        return photo.pixels(self.network.size, self.cache)

    def per_photo(
        self,
        photos: Sequence[Photo],
        what: object,
        job_for: Callable[[list[Photo], Pixels], PhotoJob],
        progress: Progress,
        task: str,
        batch: int | None = None,
    ) -> Iterator[Arrays]:
        """Arrays for each photo in turn, cached by the photo's content, the network and `what`.

        `what` names the computation and its settings. It may be a function of the photo. `job_for` turns a few
        photos into a job, which may run on another machine: it should hold their pixels, but no network or context.
        """
        size = batch or self.network.batch_size

        def jobs() -> Iterator[tuple[tuple[dict[Photo, str], dict[Photo, Arrays]], PhotoJob | None]]:
            for start in range(0, len(photos), size):
                keys = {
                    photo: digest(what(photo) if callable(what) else what, self.network.fingerprint, photo.pixels_key)
                    for photo in photos[start : start + size]
                }
                found = {photo: arrays for photo, key in keys.items() if (arrays := self.cache.load(key)) is not None}
                job = None
                if missing := [photo for photo in keys if photo not in found]:
                    pixels = np.stack([self.pixels(photo) for photo in missing])
                    job = partial(_without_gradients, job_for(missing, pixels))
                yield (keys, found), job

        done = 0
        for (keys, found), computed in self.workers.run(self.network, jobs()):
            for photo, arrays in zip([photo for photo in keys if photo not in found], computed or (), strict=True):
                found[photo] = arrays
                self.cache.store(keys[photo], arrays)
            progress.update(task, done := done + len(keys), len(photos))
            yield from (found[photo] for photo in keys)

    def answers(self, logits: NDArray[np.float32]) -> NDArray[np.intp]:
        """For each row of logits (photos x outputs), the index of the class that the network prefers."""
        return answers(logits, [group.outputs for group in self.classes])

    def provenance(self, settings: dict[str, Any], *libraries: str) -> Provenance:
        """How a study was made, with the explainer's own `settings` and the versions of these `libraries`."""
        origin = self.network.origin
        checkpoint = f"{origin.weights} ({origin.weights_key})" if origin.weights_key else origin.weights
        return Provenance(
            model=f"{self.network.name} with {checkpoint}" if checkpoint else self.network.name,
            seed=self.options.seed,
            settings={"draft": self.options.draft, "photos": self.options.keep_photos, **settings},
            versions=library_versions("torch", "timm", "scikit-learn", "pillow", *libraries),
            credits=list(self.options.credits),
        )

    def facts(self) -> dict[str, Any]:
        """The entry for `Study.facts` that describes the network, which `read_network_facts` reads."""
        facts = NetworkFacts(
            origin=self.network.origin,
            fitted_head=self.network.fitted_head is not None,
            output_count=len(self.network.output_names),
            classes=self.classes,
            accuracy=self.accuracy,
            white_levels=self.white_levels,
        )
        return {NETWORK: facts.model_dump(mode="json")}

    def arrays(self) -> Arrays:
        """The fitted head, if there is one, as a study keeps it among its arrays."""
        head = self.network.fitted_head
        return {HEAD_WEIGHTS: head.weights, HEAD_BIAS: head.bias} if head else {}


PhotoPass = Callable[[PhotoContext, Sequence[Photo], Progress, str], Iterator[Arrays]]
"""`pooled_features` or `feature_maps`. The string names the task in the progress display."""


def pooled_features(context: PhotoContext, photos: Sequence[Photo], progress: Progress, task: str) -> Iterator[Arrays]:
    """Each photo's `logits` and `pooled` features, as in `whole_photo_arrays`, from the cache where possible."""
    return context.per_photo(
        photos, ("whole photo", 2), lambda _, pixels: partial(whole_photo_arrays, pixels), progress, task
    )


def feature_maps(context: PhotoContext, photos: Sequence[Photo], progress: Progress, task: str) -> Iterator[Arrays]:
    """As `pooled_features`, with the last stage's `map`. The logits are the network's own, never a fitted head's."""
    return context.as_loaded().per_photo(
        photos, ("last map", 2), lambda _, pixels: partial(whole_photo_arrays, pixels, map_stage=-1), progress, task
    )


@torch.inference_mode()
def whole_photo_arrays(pixels: Pixels, network: Network, *, map_stage: int | None = None) -> list[Arrays]:
    """For each photo in a batch (B x H x W x 3): its `logits`, and the vector that the head takes as `pooled`.

    `map_stage` adds that stage's feature `map` (channels x rows x columns), which takes far more room in the cache.
    For stage -1, it holds `Network.cell_vectors`, which are in the same space as `pooled`.
    """
    maps, vectors, logits = network.read(network.inputs(pixels), [] if map_stage is None else [map_stage])
    batch = {"logits": logits, "pooled": vectors}
    if maps:
        batch["map"] = network.cell_vectors(maps[0]) if map_stage == -1 else maps[0]
    return [{name: values[row].cpu().numpy() for name, values in batch.items()} for row in range(len(pixels))]


def _without_gradients(job: PhotoJob, network: Network) -> Sequence[Arrays]:
    with torch.inference_mode():
        return job(network)
