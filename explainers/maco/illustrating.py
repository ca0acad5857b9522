"""Drawing a study's concepts, and keeping the pictures in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.maco.objectives import toward_target
from pellucid.explainers.maco.optimise import OnProgress, Picture, draw
from pellucid.explainers.maco.settings import Drawing, Target
from pellucid.explainers.portraits import Portrait, Snapshot, encode_picture, with_portraits
from pellucid.explainers.study import Study
from pellucid.explainers.vision.cache import Arrays, Cache, digest
from pellucid.explainers.vision.network import Network
from pellucid.explainers.vision.photos import Pixels

_RECIPE = 1
"""Raise it whenever the same settings give another picture, so that cached ones are not reused."""
_SNAPSHOT_QUALITY = 75
LOOK = {"seed", "smoothness", "contrast", "saturation"}


@dataclass(frozen=True)
class Subject:
    key: str
    """The concept's key in `Study.names`."""
    target: Target
    drawing: Drawing | None
    """With None it gets no picture now, and can be drawn later."""
    patches: Sequence[Pixels] = ()


def illustrate(
    study: Study, subjects: Sequence[Subject], network: Network, cache: Cache, progress: Progress = SILENT
) -> Study:
    """A copy of the study with a portrait of each subject. Each finished picture is cached."""
    total = sum(subject.drawing.steps for subject in subjects if subject.drawing)
    portraits, files, finished = {}, {}, 0

    def report(before: int, steps: int, share: float) -> None:
        progress.update("Drawing concepts", before + steps * share, total)

    for subject in subjects:
        key, target, drawing = subject.key, subject.target, subject.drawing
        patches = {f"patches/{key}/{rank}.webp": encode_picture(patch) for rank, patch in enumerate(subject.patches)}
        files |= patches
        portraits[key] = Portrait(
            stage=target.stage, focus=target.focus, trait_stages=tuple(target.traits), patches=tuple(patches)
        )
        if drawing:
            encoded = drawn(network, target, drawing, cache, partial(report, finished, drawing.steps))
            portraits[key], pictures = portrayed(key, portraits[key], drawing, encoded)
            files |= pictures
            finished += drawing.steps
    return with_portraits(study, portraits, {subject.key: subject.target for subject in subjects}, files)


def drawn(network: Network, target: Target, drawing: Drawing, cache: Cache, on_progress: OnProgress) -> Arrays:
    def make() -> Picture:
        return draw(network, toward_target(network, target), drawing, on_progress)

    encoded = cached(make, network, target, drawing, cache)
    on_progress(1)
    return encoded


def cached(
    make: Callable[[], Picture], network: Network, target: Target, drawing: Drawing, cache: Cache, start: bytes = b""
) -> Arrays:
    """The encoded `picture`, its `colour`, and each snapshot under its step's number."""

    def encode() -> Arrays:
        picture = make()
        files = {str(earlier.step): encode_picture(earlier.rgba(), _SNAPSHOT_QUALITY) for earlier in picture.snapshots}
        files |= {"picture": encode_picture(picture.rgba()), "colour": _typical_colour(picture)}
        return {name: np.frombuffer(content, np.uint8) for name, content in files.items()}

    vectors = (target.direction, *target.traits.values())
    what = (network.as_loaded().fingerprint, target.stage, target.focus, list(target.traits), *vectors)
    return cache.arrays(digest("maco", _RECIPE, *what, drawing.model_dump(), start), encode)


def portrayed(key: str, portrait: Portrait, drawing: Drawing, encoded: Arrays) -> tuple[Portrait, dict[str, bytes]]:
    """The portrait with a new picture, and that picture's files."""
    steps = sorted(int(name) for name in encoded if name.isdecimal())
    snapshots = tuple(Snapshot(step=step, file=f"snapshots/{key}/{step}.webp") for step in steps)
    files = {snapshot.file: encoded[str(snapshot.step)].tobytes() for snapshot in snapshots}
    name = f"pictures/{key}.webp"
    changes = {
        "picture": name,
        "size": drawing.size,
        "steps": drawing.steps,
        "settings": drawing.model_dump(include=LOOK),
        "colour": f"#{encoded['colour'].tobytes().hex()}",
        "snapshots": snapshots,
    }
    return portrait.model_copy(update=changes), files | {name: encoded["picture"].tobytes()}


def _typical_colour(picture: Picture) -> bytes:
    """The mean of what is visible, where vivid pixels count most."""
    every = max(1, len(picture.rgb) // 128)
    rgb, alpha = picture.rgb[::every, ::every], picture.alpha[::every, ::every]
    weights = alpha * np.ptp(rgb, axis=2) ** 2 + 1e-9
    return bytes(round(255 * float(np.average(plane, weights=weights))) for plane in np.moveaxis(rgb, 2, 0))
