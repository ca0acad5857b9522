"""Drawing a study's concepts, and keeping the pictures in it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.maco.objectives import toward_targets
from pellucid.explainers.maco.optimise import (
    LARGEST_AT_ONCE,
    OnProgress,
    Visualisation,
    draw,
    draw_together,
    takes_small_inputs,
)
from pellucid.explainers.maco.settings import Drawing, Target
from pellucid.explainers.portraits import (
    Portrait,
    Snapshot,
    encode_picture,
    picture_file,
    snapshot_file,
    with_portraits,
)
from pellucid.explainers.study import Study
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.running.cache import Arrays, Cache, digest
from pellucid.explainers.vision.running.workers import IN_THIS_THREAD, Workers

_CACHE_VERSION = 3
"""Raise it whenever the same settings give another picture, so that cached ones are not reused."""
_SNAPSHOT_QUALITY = 75
_GPU_BATCH_PICTURES = 8
"""One picture's crop leaves a GPU idle. A CPU gains nothing from a batch, and would lose more work when stopped."""
STYLE_SETTINGS = {"seed", "smoothness", "contrast", "saturation"}
"""The fields of `Drawing` that a study keeps as `Portrait.settings`."""


@dataclass(frozen=True)
class PortraitRequest:
    """What `illustrate` needs to make one concept's `Portrait`."""

    key: str
    """The concept's key in `Study.names`."""
    target: Target
    drawing: Drawing | None
    """With None it gets no picture now, and can be drawn later."""
    patches: Sequence[Pixels] = ()
    """Cuttings from the photos that show the concept, best first."""


PictureJob = tuple[Target, Drawing]


def illustrate(
    study: Study,
    requests: Sequence[PortraitRequest],
    network: Network,
    cache: Cache,
    progress: Progress = SILENT,
    workers: Workers = IN_THIS_THREAD,
) -> Study:
    """A copy of the study with a portrait of each request."""
    jobs = [(request.target, request.drawing) for request in requests if request.drawing]
    pictures = iter(
        draw_cached(network, jobs, cache, lambda done: progress.update("Drawing concepts", 100 * done, 100), workers)
    )
    portraits = {}
    files: dict[str, bytes] = {}
    for request in requests:
        key, target = request.key, request.target
        patches = {f"patches/{key}/{rank}.webp": encode_picture(patch) for rank, patch in enumerate(request.patches)}
        files |= patches
        portraits[key] = Portrait(
            stage=target.stage, focus=target.focus, trait_stages=tuple(target.traits), patches=tuple(patches)
        )
        if request.drawing:
            portraits[key], more = with_picture(key, portraits[key], request.drawing, next(pictures))
            files |= more
    return with_portraits(study, portraits, {request.key: request.target for request in requests}, files)


def draw_cached(
    network: Network,
    jobs: Sequence[PictureJob],
    cache: Cache,
    on_progress: OnProgress,
    workers: Workers = IN_THIS_THREAD,
) -> list[Arrays]:
    """Each job's picture, as `encode_files` gives it. Each is cached as soon as it is finished."""
    keys = [cache_key(network, *job) for job in jobs]
    found = {key: arrays for key in keys if (arrays := cache.load(key)) is not None}
    missing = {key: job for key, job in zip(keys, jobs, strict=True) if key not in found}
    total, finished = sum(drawing.steps for _, drawing in missing.values()), 0

    def report(before: int, steps: int, done: float) -> None:
        on_progress((before + steps * done) / total)

    def work() -> Iterator[tuple[list[str], Callable[[Network], list[Arrays]]]]:
        for group in batches(missing, 1 if network.device.type == "cpu" else _GPU_BATCH_PICTURES):
            job = partial(_draw_batch, jobs=[missing[key] for key in group])
            steps = sum(missing[key][1].steps for key in group)
            # A worker elsewhere cannot report its steps.
            yield group, job if workers.executor else partial(job, on_progress=partial(report, finished, steps))

    for group, pictures in workers.run(network.as_loaded(), work()):
        for key, arrays in zip(group, pictures or (), strict=True):
            cache.store(key, arrays)
            found[key] = arrays
            finished += missing[key][1].steps
        on_progress(finished / total)
    return [found[key] for key in keys]


def batches(jobs: Mapping[str, PictureJob], most: int) -> list[list[str]]:
    """The jobs' keys, in groups of up to `most` whose settings let them share their passes through the network."""
    alike: dict[object, list[str]] = {}
    for key, (target, drawing) in jobs.items():
        settings = (drawing.changed(seed=0), target.stage, target.focus, tuple(target.traits))
        alike.setdefault(settings if drawing.size <= LARGEST_AT_ONCE else key, []).append(key)
    return [keys[start : start + most] for keys in alike.values() for start in range(0, len(keys), most)]


def _draw_batch(network: Network, jobs: Sequence[PictureJob], on_progress: OnProgress = lambda _: None) -> list[Arrays]:
    """Draw and encode the jobs of one group from `batches`."""
    objective = toward_targets(network, *(target for target, _ in jobs))
    small_inputs = takes_small_inputs(network)
    drawings = [drawing.changed(small_inputs=small_inputs) for _, drawing in jobs]
    if len(jobs) == 1:
        return [encode_files(draw(network, objective, drawings[0], on_progress))]
    return [encode_files(picture) for picture in draw_together(network, objective, drawings, on_progress)]


def encode_files(picture: Visualisation) -> Arrays:
    """A picture as arrays of bytes for the cache: WebP under `picture` and each snapshot's step, RGB under `colour`."""
    files = {str(earlier.step): encode_picture(earlier.rgba(), _SNAPSHOT_QUALITY) for earlier in picture.snapshots}
    files |= {"picture": encode_picture(picture.rgba()), "colour": _typical_colour(picture)}
    return {name: np.frombuffer(content, np.uint8) for name, content in files.items()}


def cache_key(network: Network, target: Target, drawing: Drawing, start: bytes = b"") -> str:
    """A fingerprint of all that a picture depends on. `start` is the file of the picture to refine, if there is one."""
    what: tuple[object, ...] = (
        target.stage,
        target.focus,
        list(target.traits),
        target.direction,
        *target.traits.values(),
    )
    what += (*target.baselines.values(),)
    return digest("maco", _CACHE_VERSION, network.as_loaded().fingerprint, *what, drawing.model_dump(), start)


def with_picture(key: str, portrait: Portrait, drawing: Drawing, arrays: Arrays) -> tuple[Portrait, dict[str, bytes]]:
    """The portrait with a new picture, given as `encode_files` gives it, and that picture's files by name."""
    steps = sorted(int(name) for name in arrays if name.isdecimal())
    snapshots = tuple(Snapshot(step=step, file=snapshot_file(key, step)) for step in steps)
    files = {snapshot.file: arrays[str(snapshot.step)].tobytes() for snapshot in snapshots}
    name = picture_file(key)
    changes = {
        "picture": name,
        "size": drawing.size,
        "steps": drawing.steps,
        "settings": drawing.model_dump(include=STYLE_SETTINGS),
        "colour": f"#{arrays['colour'].tobytes().hex()}",
        "snapshots": snapshots,
    }
    return portrait.model_copy(update=changes), files | {name: arrays["picture"].tobytes()}


def _typical_colour(picture: Visualisation) -> bytes:
    """The mean of what is visible, where vivid pixels count most."""
    every = max(1, len(picture.rgb) // 128)
    rgb, alpha = picture.rgb[::every, ::every], picture.alpha[::every, ::every]
    weights = alpha * np.ptp(rgb, axis=2) ** 2 + 1e-9
    return bytes(round(255 * float(np.average(plane, weights=weights))) for plane in np.moveaxis(rgb, 2, 0))
