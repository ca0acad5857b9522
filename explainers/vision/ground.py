"""Everything that a photo explainer starts from: checked photos, a network, and the outputs that mean each folder."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.study import Provenance, library_versions
from pellucid.explainers.vision import classes as matching
from pellucid.explainers.vision.cache import Arrays, Cache, digest
from pellucid.explainers.vision.classes import PhotoClass
from pellucid.explainers.vision.folders import MAX_PHOTOS, Photo, check_photos, list_classes
from pellucid.explainers.vision.loading import HEAD_BIAS, HEAD_WEIGHTS, load_network
from pellucid.explainers.vision.network import Network
from pellucid.explainers.vision.options import PhotoOptions
from pellucid.explainers.vision.photos import Pixels
from pellucid.explainers.vision.workers import Workers, workers_for

PhotoJob = Callable[[Network], Sequence[Arrays]]

HELD_OUT_SHARE = 0.2
_TO_MATCH, _TO_SCORE, _TO_FIT = 32, 10, 200
"""The most photos of each class that each of these first looks takes."""


@dataclass(frozen=True)
class Ground:
    photos: tuple[Photo, ...]
    held_out: NDArray[np.bool_]
    """A fifth of each folder. Neither the choice of outputs nor a fitted head has seen these."""
    classes: tuple[PhotoClass, ...]
    network: Network
    cache: Cache
    options: PhotoOptions
    workers: Workers
    accuracy: tuple[int, int] = (0, 0)
    """Right answers among the held-out photos that were tried, and their number."""

    def of_class(self, label: int) -> list[Photo]:
        return [photo for photo in self.photos if photo.label == label]

    def as_loaded(self) -> "Ground":
        """With the network's own head, so that what is computed stays cached whatever head is fitted."""
        return replace(self, network=self.network.as_loaded())

    def pixels(self, photo: Photo) -> Pixels:
        """The photo as the network sees it."""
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
        photos into a job, which may run on another machine: it should hold their pixels, but no network or ground.
        """
        size = batch or self.network.batch_size

        def jobs() -> Iterator[tuple[tuple[dict[Photo, str], dict[Photo, Arrays]], PhotoJob | None]]:
            for start in range(0, len(photos), size):
                keys = {
                    photo: digest(what(photo) if callable(what) else what, self.network.fingerprint, photo.digest)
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
        """The network's choice among the classes, for each row of logits."""
        return matching.answers(logits, [group.outputs for group in self.classes])

    def provenance(self, settings: dict[str, Any], *libraries: str) -> Provenance:
        checkpoint = self.network.origin.weights
        return Provenance(
            model=f"{self.network.name} with {checkpoint}" if checkpoint else self.network.name,
            seed=self.options.seed,
            settings={"draft": self.options.draft, "photos": self.options.keep_photos, **settings},
            versions=library_versions("torch", "timm", "scikit-learn", "pillow", *libraries),
            credits=list(self.options.credits),
        )

    def facts(self) -> dict[str, Any]:
        """What a study keeps as `facts["network"]`, for `restore_network`."""
        names = self.network.output_names
        return {
            "origin": self.network.origin.model_dump(mode="json"),
            "fitted_head": self.network.fitted_head is not None,
            "output_count": len(names),
            "classes": [
                {"name": group.name, "outputs": list(group.outputs), "output_names": [names[i] for i in group.outputs]}
                for group in self.classes
            ],
            "accuracy": {"right": self.accuracy[0], "count": self.accuracy[1]},
        }

    def arrays(self) -> Arrays:
        """What a study keeps among its arrays, for `restore_network`."""
        head = self.network.fitted_head
        return {HEAD_WEIGHTS: head.weights, HEAD_BIAS: head.bias} if head else {}


Look = Callable[[Ground, Sequence[Photo], Progress, str], Iterator[Arrays]]
"""Gives each photo's `logits`, and its last stage's mean as `pooled`."""


def first_look(ground: Ground, photos: Sequence[Photo], progress: Progress, task: str) -> Iterator[Arrays]:
    return ground.per_photo(photos, ("first look", 1), lambda _, pixels: partial(_glance, pixels), progress, task)


def _glance(pixels: Pixels, network: Network) -> list[Arrays]:
    (maps,), logits = network.run(network.inputs(pixels), [-1])
    rows = zip(logits.cpu().numpy(), maps.mean((2, 3)).cpu().numpy(), strict=True)
    return [{"logits": scores, "pooled": pooled} for scores, pooled in rows]


def _without_gradients(job: PhotoJob, network: Network) -> Sequence[Arrays]:
    with torch.inference_mode():
        return job(network)


def prepare(
    folder: Path | str,
    options: PhotoOptions,
    progress: Progress = SILENT,
    *,
    min_photos: int = 8,
    min_classes: int = 1,
    draft_photos: int = 24,
    check: Callable[[Network], object] | None = None,
    look: Look = first_look,
    unseen: Photo | None = None,
    max_photos: int = MAX_PHOTOS,
) -> Ground:
    """Refuse what cannot work, cheapest first; then settle the classes, and tell how well the network knows them.

    `check` may refuse the network. An explainer whose own pass gives what `first_look` does can pass it as `look`.
    If the folders hold a copy of `unseen`, it is left out.
    """
    folder = Path(folder)
    files = list_classes(folder, options.classes, max_photos, progress)
    if len(files) < min_classes:
        raise UserError(
            f"There is only one class, {next(iter(files))}, and telling classes apart takes {min_classes} or more. "
            "Give a folder that holds a folder of photos for each."
        )
    _check_enough({name: len(paths) for name, paths in files.items()}, min_photos)
    workers = workers_for(options.cluster, progress)
    network = load_network(options)
    if check:
        check(network)
    stated = matching.stated_outputs(list(files), network.output_names, options.mapping, labelled=bool(options.labels))
    cache = Cache.default() if options.cache else Cache(None)
    cache.trim()
    if options.draft:
        rng = np.random.default_rng(options.seed)
        for name, paths in files.items():
            files[name] = [paths[i] for i in sorted(rng.permutation(len(paths))[: max(draft_photos, min_photos)])]
    photos = check_photos(folder, files, network.size, cache, progress)
    photos = [photo for photo in photos if unseen is None or photo.digest != unseen.digest]
    counts = Counter(photo.label for photo in photos)
    _check_enough({name: counts[label] for label, name in enumerate(files)}, min_photos)
    unmatched = tuple(PhotoClass(name, ()) for name in files)
    ground = Ground(tuple(photos), split(photos, options.seed), unmatched, network, cache, options, workers)
    return _settle_classes(ground, stated, look, progress)


def split(photos: Sequence[Photo], seed: int) -> NDArray[np.bool_]:
    """Which photos to hold out: a fifth of each class."""
    labels = np.array([photo.label for photo in photos])
    held_out = np.zeros(len(photos), bool)
    rng = np.random.default_rng(seed)
    for label in np.unique(labels):
        members = rng.permutation(np.flatnonzero(labels == label))
        held_out[members[: max(1, round(HELD_OUT_SHARE * len(members)))]] = True
    return held_out


def _check_enough(counts: dict[str, int], least: int) -> None:
    for name, count in counts.items():
        if count < least:
            raise UserError(
                f"Too few photos: {name} has {count} that can be used, and a class needs at least {least}. "
                "Add photos, or leave the folder out with --classes."
            )


def _settle_classes(ground: Ground, stated: dict[int, tuple[int, ...]], look: Look, progress: Progress) -> Ground:
    def sample(what: str, most: int, task: str, *, held_out: bool = False) -> tuple[NDArray[Any], NDArray[np.intp]]:
        pool = [photo for photo, out in zip(ground.photos, ground.held_out, strict=True) if out == held_out]
        taken: Counter[int] = Counter()
        chosen = []
        for photo in sorted(pool, key=lambda photo: photo.digest):  # As good as shuffled.
            taken[photo.label] += 1
            if taken[photo.label] <= most:
                chosen.append(photo)
        values = np.stack([arrays[what] for arrays in look(ground, chosen, progress, task)])
        return values, np.array([photo.label for photo in chosen])

    folders, network = [group.name for group in ground.classes], ground.network
    outputs: list[tuple[int, ...]] | str = "You asked for a new head."
    if len(stated) == len(folders) and not ground.options.fit_head:
        outputs = [stated[label] for label in range(len(folders))]
    elif not ground.options.fit_head:
        logits, labels = sample("logits", _TO_MATCH, "Matching folders to outputs")
        votes = [Counter(logits[labels == label].argmax(axis=1).tolist()) for label in range(len(folders))]
        outputs = matching.match(folders, votes, stated, network)

    if isinstance(outputs, str):
        if len(folders) < 2:
            raise UserError(
                f"{outputs} Fitting a head takes a second folder to tell it from. "
                f"Add one, or name its outputs: --map {folders[0]}=NUMBER"
            )
        progress.note(
            f"{outputs} Fitting a linear head to the folders on the frozen backbone: the study explains that."
        )
        head = matching.fit_head(*sample("pooled", _TO_FIT, "Fitting a head"))
        pooled, labels = sample("pooled", _TO_FIT, "Trying the head", held_out=True)
        logits, outputs = head.logits(pooled), [(label,) for label in range(len(folders))]
        network = network.with_head(head, folders)
    else:
        for folder, group in zip(folders, outputs, strict=True):
            progress.note(f"{folder} = {', '.join(f'{network.output_names[i]} ({i})' for i in group)}")
        logits, labels = sample("logits", _TO_SCORE, "Trying the network", held_out=True)

    top = logits.argmax(axis=1)
    right = sum(best in outputs[label] for best, label in zip(top, labels, strict=True))
    sentence = f"Accuracy on {len(labels)} held-out photos: {right / len(labels):.0%}"
    if 1 < len(folders) < len(network.output_names):
        right = int((matching.answers(logits, outputs) == labels).sum())
        sentence += f" among all its outputs, {right / len(labels):.0%} among these {len(folders)} classes"
    progress.note(f"{sentence}.")
    classes = tuple(PhotoClass(*pair) for pair in zip(folders, outputs, strict=True))
    return replace(ground, network=network, classes=classes, accuracy=(int(right), len(labels)))
