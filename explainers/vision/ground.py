"""The groundwork of every photo explainer: `prepare` turns a folder and a user's options into a `PhotoContext`."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.vision.classes import class_names, match_outputs, require_right_size, stated_outputs
from pellucid.explainers.vision.context import PhotoContext, PhotoPass, pooled_features
from pellucid.explainers.vision.networks.head_fitting import fit_head, require_above_chance
from pellucid.explainers.vision.networks.loading import load_network
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.options import PhotoOptions
from pellucid.explainers.vision.outputs import answers
from pellucid.explainers.vision.photos.checking import check_photos
from pellucid.explainers.vision.photos.listing import MAX_PHOTOS, list_classes
from pellucid.explainers.vision.photos.photo import Photo
from pellucid.explainers.vision.photos.splitting import check_split, draft_sample, held_out_count, split
from pellucid.explainers.vision.running.cache import Cache
from pellucid.explainers.vision.running.workers import workers_for
from pellucid.explainers.vision.schema import Accuracy, PhotoClass

_PHOTOS_TO_MATCH, _PHOTOS_TO_SCORE, _PHOTOS_TO_FIT = 32, 10, 200
"""The most photos of each class that are used to find its outputs, to measure accuracy, and to fit a head."""


def prepare(
    folder: Path | str,
    options: PhotoOptions,
    progress: Progress = SILENT,
    *,
    min_photos: int = 8,
    min_classes: int = 1,
    draft_photos: int = 24,
    check: Callable[[Network], object] | None = None,
    photo_pass: PhotoPass = pooled_features,
    unseen: Photo | None = None,
    max_photos: int = MAX_PHOTOS,
) -> PhotoContext:
    """Check the photos, load the network, find the outputs that stand for each class, and report its accuracy.

    What cannot work is refused, with the cheapest checks first. `min_photos` and `draft_photos` count the photos of
    each class. `check` may refuse the network by raising. `photo_pass` is the pass that the explainer will itself use,
    so that it finds those results cached. If the folders hold a copy of the photo `unseen`, it is left out.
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
    network = load_network(options, list(files))
    for note in network.notes:
        progress.note(note)
    if network.headless and (options.mapping or options.labels or len(files) < 2):
        raise UserError(
            f"{network.name} is a backbone with no classes of its own, so a head is fitted to tell the folders apart. "
            "Give two class folders or more, and neither --map nor --labels."
        )
    if check:
        check(network)
    stated = stated_outputs(list(files), network.output_names, options.mapping, labelled=bool(options.labels))
    cache = Cache.default() if options.cache else Cache(None)
    cache.trim()
    if options.draft:
        files = {
            name: draft_sample(group, max(draft_photos, min_photos), options.seed) for name, group in files.items()
        }
    photos, levels = check_photos(files, network.size, cache, progress, options.white_level)
    photos = [photo for photo in photos if unseen is None or photo.digest != unseen.digest]
    counts = Counter(photo.label for photo in photos)
    _check_enough({name: counts[label] for label, name in enumerate(files)}, min_photos)
    unmatched = tuple(PhotoClass(name=name) for name in class_names(list(files)))
    held_out = split(photos, options.seed)
    check_split(list(files), photos, held_out, min_photos - held_out_count(min_photos), progress)
    context = PhotoContext(tuple(photos), held_out, unmatched, network, cache, options, workers, white_levels=levels)
    return _with_outputs(context, stated, photo_pass, progress)


def _check_enough(counts: dict[str, int], least: int) -> None:
    for name, count in counts.items():
        if count < least:
            raise UserError(
                f"Too few photos: {name} has {count} that can be used, and a class needs at least {least}. "
                "Add photos, or leave the folder out with --classes."
            )


def _with_outputs(
    context: PhotoContext, stated: dict[int, tuple[int, ...]], photo_pass: PhotoPass, progress: Progress
) -> PhotoContext:
    """The context with each class's outputs and the held-out accuracy, and with a fitted head if no outputs suit.

    `stated` gives the outputs that the user chose, by class index.
    """

    def sample(array: str, most: int, task: str, *, held_out: bool = False) -> tuple[NDArray[Any], NDArray[np.intp]]:
        """One of the pass's arrays, stacked for up to `most` photos of each class, and those photos' labels."""
        pool = [photo for photo, out in zip(context.photos, context.held_out, strict=True) if out == held_out]
        taken: Counter[int] = Counter()
        chosen = []
        for photo in sorted(pool, key=lambda photo: photo.digest):  # As good as shuffled.
            taken[photo.label] += 1
            if taken[photo.label] <= most:
                chosen.append(photo)
        values = np.stack([arrays[array] for arrays in photo_pass(context, chosen, progress, task)])
        return values, np.array([photo.label for photo in chosen])

    folders, network = [group.name for group in context.classes], context.network
    outputs: list[tuple[int, ...]] | str = "You asked for a new head."
    if network.headless:
        outputs = f"{network.name} is a backbone with no head."
    elif len(stated) == len(folders) and not context.options.fit_head:
        outputs = [stated[label] for label in range(len(folders))]
    elif not context.options.fit_head:
        logits, labels = sample("logits", _PHOTOS_TO_MATCH, "Matching folders to outputs")
        votes = [Counter(logits[labels == label].argmax(axis=1).tolist()) for label in range(len(folders))]
        outputs = match_outputs(folders, votes, stated, network)

    if isinstance(outputs, str):
        if len(folders) < 2:
            raise UserError(
                f"{outputs} Fitting a head takes a second folder to tell it from. "
                f"Add one, or name its outputs: --map {folders[0]}=NUMBER"
            )
        progress.note(
            f"{outputs} Fitting a linear head to the folders on the frozen backbone: the study explains that."
        )
        training = sample("pooled", _PHOTOS_TO_FIT, "Fitting a head")
        pooled, labels = sample("pooled", _PHOTOS_TO_FIT, "Trying the head", held_out=True)
        require_above_chance(np.concatenate([training[0], pooled]), np.concatenate([training[1], labels]), network)
        head = fit_head(*training)
        logits, outputs = head.logits(pooled), [(label,) for label in range(len(folders))]
        network = network.with_head(head, folders)
    else:
        for folder, group in zip(folders, outputs, strict=True):
            progress.note(f"{folder} = {', '.join(f'{network.output_names[i]} ({i})' for i in group)}")
        logits, labels = sample("logits", _PHOTOS_TO_SCORE, "Trying the network", held_out=True)

    top = logits.argmax(axis=1)
    right = sum(best in outputs[label] for best, label in zip(top, labels, strict=True))
    sentence = f"Accuracy on {len(labels)} held-out photos: {right / len(labels):.0%}"
    if 1 < len(folders) < len(network.output_names):
        right = int((answers(logits, outputs) == labels).sum())
        sentence += f" among all its outputs, {right / len(labels):.0%} among these {len(folders)} classes"
    progress.note(f"{sentence}.")
    require_right_size(network, right / len(labels), len(folders))
    classes = tuple(
        PhotoClass(name=folder, outputs=group, output_names=tuple(network.output_names[i] for i in group))
        for folder, group in zip(folders, outputs, strict=True)
    )
    return replace(context, network=network, classes=classes, accuracy=Accuracy(right=int(right), count=len(labels)))
