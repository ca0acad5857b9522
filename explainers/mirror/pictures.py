"""The concepts' pictures: hundreds of small ones, drawn by MACO's optimiser with the network cut at each stage."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import ndimage
from torch import Tensor
from torch.nn import functional

from pellucid.common.progress import Progress
from pellucid.explainers.maco import schedules
from pellucid.explainers.maco.objectives import toward_targets
from pellucid.explainers.maco.opacity import OPACITY_SIZE, opacity
from pellucid.explainers.maco.optimiser import Optimiser, advance
from pellucid.explainers.maco.settings import Drawing, Target
from pellucid.explainers.maco.spectrum import to_planes, to_rgb
from pellucid.explainers.mirror.clustering import Concepts
from pellucid.explainers.mirror.grids import Floats
from pellucid.explainers.mirror.small_inputs import SmallInputs
from pellucid.explainers.vision.context import PhotoContext
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.running.cache import Arrays, digest

_CACHE_VERSION = 2
"""Raise it whenever the same settings give another picture."""
_GROUND_BLUR, _GROUND_GAMMA, _GROUND_LIGHT = 0.03, 1.5, 0.8
"""What surrounds a subject is blurred by this share of the picture's side, raised to this power, and dimmed."""
_MARGIN = 0.1
"""The share of each side that is cut away, so that the subject fills its bead."""
_SHARPENING, _SATURATION, _LEAST_LIGHT = 0.6, 1.15, 0.42
"""A subject whose brightest channel has a lower mean than the last is lightened toward it."""


@dataclass(frozen=True)
class Style:
    """How one stage's concepts are drawn."""

    size: int
    """The side of the canvas, in pixels. The picture is its middle."""
    seen: int
    """The side at which the network sees it."""
    steps: int
    together: int
    """How many pictures share a pass through the network."""
    focus: float
    traits: tuple[float, ...]
    """The weights of the earlier stages in the objective, nearest first. They ask for one coherent surface."""
    smoothness: float
    contrast: float
    saturation: float
    """These three, and `focus`, are as in `Drawing` and `Target`."""
    lightness: float
    chroma: float
    """Factors on the concept's colour in the photos, which give the picture's mean colour. A lightness of 0 is grey."""


STYLES = (
    Style(80, 64, 44, 16, 1.1, (0.3,), 1.35, 1.7, 1.5, 0.3, 2),
    Style(128, 96, 56, 8, 0.7, (0.7, 0.25), 1.38, 1.7, 1.7, 0.2, 2),
    Style(320, 128, 88, 4, 0.6, (1, 0.5, 0.25), 1.38, 1.7, 1.7, -0.1, 2),
)
"""From the second stage on."""


@dataclass(frozen=True, eq=False)
class _Job:
    """One picture: what it raises, its settings, and its mean colour as planes (3, 1, 1)."""

    target: Target
    drawing: Drawing
    base: Floats


def draw_stage(
    context: PhotoContext, stages: Sequence[Concepts], index: int, style: Style, progress: Progress
) -> Pixels:
    """The picture of each concept of one stage after the first, (concepts, side, side, 3)."""
    colors = stages[index].colors
    network = context.network.as_loaded()
    jobs = [_job(stages, index, row, style, context.options.seed) for row in range(len(colors))]
    keys = [digest("mirror picture", _CACHE_VERSION, network.fingerprint, astuple(style), *_parts(job)) for job in jobs]
    found = {key: arrays for key in keys if (arrays := context.cache.load(key)) is not None}
    missing = [row for row, key in enumerate(keys) if key not in found]

    def work() -> Iterator[tuple[list[int], Callable[[Network], list[Arrays]]]]:
        for start in range(0, len(missing), style.together):
            rows = missing[start : start + style.together]
            yield rows, partial(_draw, [jobs[row] for row in rows], style)

    for rows, pictures in context.workers.run(network, work()):
        for row, arrays in zip(rows, pictures or (), strict=True):
            context.cache.store(keys[row], arrays)
            found[keys[row]] = arrays
        progress.update(f"Drawing stage {index + 1}", len(found), len(keys))
    return np.stack([_lit(found[key]) for key in keys])


def with_steps(last_steps: int) -> tuple[Style, ...]:
    """The styles with so many steps for the last stage, and the others' in proportion."""
    return tuple(replace(style, steps=-(-style.steps * last_steps // STYLES[-1].steps)) for style in STYLES)


def _job(stages: Sequence[Concepts], index: int, row: int, style: Style, seed: int) -> _Job:
    concepts, directions, baselines = stages[index], {}, {}
    for earlier, weight in zip(range(index, -1, -1), (1, *style.traits), strict=True):
        vocabulary = stages[earlier].vocabulary
        departure = (concepts.features[earlier][row] - vocabulary.mean) / vocabulary.deviation
        if vocabulary.stage not in directions:  # A shallow network gives one stage twice.
            directions[vocabulary.stage] = weight * departure / (np.linalg.norm(departure) + 1e-12)
            baselines[vocabulary.stage] = np.stack([vocabulary.mean, vocabulary.deviation])
    stage = concepts.vocabulary.stage
    drawing = Drawing(
        size=style.size,
        steps=style.steps,
        smoothness=style.smoothness,
        contrast=style.contrast,
        saturation=style.saturation,
        seed=(seed + row) % 2**63,
    )
    base = to_planes(torch.tensor(concepts.colors[row]).clamp(0.03, 0.97)[:, None, None]).numpy()
    factors = np.array([style.lightness, style.chroma, style.chroma], np.float32)[:, None, None]
    return _Job(Target(directions.pop(stage), stage, style.focus, directions, baselines), drawing, base * factors)


def _parts(job: _Job) -> tuple[object, ...]:
    target = job.target
    arrays = (target.direction, *target.traits.values(), *target.baselines.values(), job.base)
    return (list(target.baselines), job.drawing.model_dump(), *arrays)


def _draw(jobs: Sequence[_Job], style: Style, network: Network) -> list[Arrays]:
    small = SmallInputs(network, style.seen)
    bases = [torch.tensor(job.base, device=network.device) for job in jobs]
    optimisers = [Optimiser(small, job.drawing, base.clone()) for job, base in zip(jobs, bases, strict=True)]
    objective = toward_targets(small, *(job.target for job in jobs))
    for steps in zip(*(schedules.from_noise(job.drawing, small.size) for job in jobs), strict=True):
        for optimiser in optimisers:
            if steps[0].canvas_size > optimiser.spectrum.side:
                optimiser.spectrum.grow(steps[0].canvas_size)
        advance(optimisers, steps, objective, len(jobs))
        for optimiser, base in zip(optimisers, bases, strict=True):
            optimiser.base.copy_(base)  # The optimiser would let the mean colour drift.
    return [_finished(to_rgb(each.planes()).cpu(), each.saliency.cpu().numpy(), style.size) for each in optimisers]


def _finished(rgb: Tensor, saliency: Floats, size: int) -> Arrays:
    """A picture (3, side, side) as `rgb` (size, size, 3), with the `alpha` of its subject, both in 8 bits."""
    alpha = opacity(saliency, _resized(rgb, OPACITY_SIZE))
    parts = {"rgb": _resized(rgb, size), "alpha": _resized(torch.tensor(alpha)[None], size)}
    return {name: (255 * part).round().astype(np.uint8) for name, part in parts.items()}


def _resized(planes: Tensor, size: int) -> Floats:
    resized = functional.interpolate(planes[None].float(), size, mode="bicubic", antialias=True)[0]
    return resized.clamp(0, 1).permute(1, 2, 0).contiguous().numpy()


def _lit(arrays: Arrays) -> Pixels:
    """The subject on a smooth, deep ground of its own colours. MACO leaves its noise in what surrounds the subject."""
    rgb, alpha = arrays["rgb"] / np.float32(255), arrays["alpha"] / np.float32(255)
    size = len(rgb)

    def blurred(values: NDArray[Any], deviation: float) -> NDArray[Any]:
        return np.asarray(ndimage.gaussian_filter(values, deviation, axes=(0, 1)))

    light = np.average(rgb.max(axis=2), weights=alpha[..., 0] + 1e-6).clip(0.01, _LEAST_LIGHT)
    rgb = rgb ** np.sqrt(np.log(_LEAST_LIGHT) / np.log(light))
    subject = blurred(rgb, 0.5) + _SHARPENING * (blurred(rgb, 0.7) - blurred(rgb, 2))
    ground = blurred(rgb, size * _GROUND_BLUR) ** _GROUND_GAMMA * _GROUND_LIGHT
    alpha = blurred(alpha, size * _GROUND_BLUR / 2) ** 0.7
    whole = alpha * subject + (1 - alpha) * ground
    whole += (_SATURATION - 1) * (whole - whole.mean(axis=2, keepdims=True))
    margin = 4 * round(size * _MARGIN / 4)
    return np.asarray((255 * whole[margin:-margin, margin:-margin].clip(0, 1)).round(), np.uint8)
