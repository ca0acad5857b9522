"""Drawing a picture from noise, and refining a finished one."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from pellucid.explainers.maco import schedules
from pellucid.explainers.maco.baselines import needs_baselines
from pellucid.explainers.maco.objectives import Objective
from pellucid.explainers.maco.opacity import OPACITY_SIZE, opacity
from pellucid.explainers.maco.optimiser import Optimiser, advance
from pellucid.explainers.maco.outline import Outline
from pellucid.explainers.maco.settings import Drawing
from pellucid.explainers.maco.spectrum import to_planes, to_rgb
from pellucid.explainers.vision.networks.network import Network

_SNAPSHOT_SIZE = 320
"""In pixels."""
LARGEST_AT_ONCE = 1536
"""A larger picture is drawn at this size and then refined, since wandering crops would cover it too slowly."""
_DIM_START, _WARM_START = (-0.5, 0.0, 0.0), (0.2, 1.5, 0.0)
"""First mean colours, as planes. A ResNet bleaches a subject, to set it off from its ground. Newer networks were
trained on negatives too, and from grey would as soon draw a goldfish blue."""
_DETAIL_CONTRAST = 1.3
"""The contrast of the layer that `refine` adds, relative to the picture's."""
_EDGE_SHARPENING, _EDGE_FRAYING = 0.6, 0.12
"""`refine` steepens the outline by this power of the enlargement, and shifts it by this much of the new lightness."""

OnProgress = Callable[[float], None]
"""Called with the share of the work that is done, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Visualisation:
    """A picture that MACO drew, with its opacity and its earlier states."""

    rgb: NDArray[np.float32]
    """Height x width x 3, from 0 to 1: what the network saw, where `alpha` let it."""
    alpha: NDArray[np.float32]
    """Height x width, from 0 to 1: the subject's outline, or with `Drawing.crop`, where the network looked."""
    step: int = 0
    """How many steps of optimisation led to it."""
    snapshots: tuple["Visualisation", ...] = ()
    """Earlier states, small, from the first noise on."""

    @classmethod
    def from_rgba(cls, pixels: NDArray[np.uint8]) -> "Visualisation":
        """From 8-bit pixels, height x width x 4."""
        shares = np.divide(pixels, 255, dtype=np.float32)
        return cls(shares[..., :3], shares[..., 3])

    def rgba(self) -> NDArray[np.uint8]:
        """As 8-bit pixels, height x width x 4, with straight alpha."""
        return np.dstack([(255 * part).round().astype(np.uint8) for part in (self.rgb, self.alpha)])


def draw(
    network: Network, objective: Objective, drawing: Drawing, on_progress: OnProgress = lambda _: None
) -> Visualisation:
    """A new picture that raises the objective."""
    if drawing.size <= LARGEST_AT_ONCE or drawing.crop:
        return draw_together(network, objective, [drawing], on_progress)[0]
    smaller = drawing.changed(size=min(LARGEST_AT_ONCE, drawing.size * 3 // 4))
    first = draw(network, objective, smaller, lambda done: on_progress(done / 4))
    return refine(network, objective, first, drawing, lambda done: on_progress((1 + 3 * done) / 4))


def draw_together(
    network: Network, objective: Objective, drawings: Sequence[Drawing], on_progress: OnProgress
) -> list[Visualisation]:
    """Pictures whose settings differ only in their seeds, in one batch. The objective gets each one's crops in turn."""
    shared = drawings[0]
    optimisers, plans = zip(*(_start(network, drawing) for drawing in drawings), strict=True)
    # The picture changes most in the early steps, so snapshots are densest there.
    snapshot_steps = {round(shared.steps * (index / shared.snapshots) ** 2.5) for index in range(shared.snapshots)}
    snapshots = []
    for index, steps in enumerate(zip(*plans, strict=True)):
        for optimiser in optimisers:
            optimiser.grow(steps[0].canvas_size)
        if index in snapshot_steps:
            snapshots.append([_picture(optimiser, index, min(_SNAPSHOT_SIZE, shared.size)) for optimiser in optimisers])
        advance(optimisers, steps, objective, network.batch_size)
        on_progress((index + 1) / shared.steps)
    return [
        replace(_picture(optimiser, shared.steps, shared.size), snapshots=tuple(each[index] for each in snapshots))
        for index, optimiser in enumerate(optimisers)
    ]


def takes_small_inputs(network: Network) -> bool:
    """Whether `Drawing.small_inputs` suits an objective on this network: a CNN that pools maps of any size."""
    if network.transformer or not (network.vector_is_mean or network.signed):
        return False
    side = schedules.smaller_input(network.size)
    try:
        network.logits(torch.zeros(1, 3, side, side, device=network.device))
    except Exception:  # The user's own code may raise anything.
        return False
    return True


def _start(network: Network, drawing: Drawing) -> tuple[Optimiser, Iterator[schedules.StepPlan]]:
    """A new picture's optimiser, and its steps."""
    if drawing.crop:
        grey = torch.zeros(3, 1, 1, device=network.device)
        return Optimiser(network, drawing, grey), schedules.from_noise(drawing, network.size)
    pace, colour = (schedules.CAUTIOUS, _WARM_START) if needs_baselines(network) else (schedules.Pace(), _DIM_START)
    base, outline = torch.tensor(colour, device=network.device)[:, None, None], Outline(network.device)
    plan = schedules.one_form(drawing, network.size, pace, lambda: outline.opacity(48).cpu().numpy())
    return Optimiser(network, drawing, base, outline=outline), plan


def refine(
    network: Network,
    objective: Objective,
    picture: Visualisation,
    drawing: Drawing,
    on_progress: OnProgress = lambda _: None,
) -> Visualisation:
    """The same picture, larger, with a new layer of the frequencies that it was too small to hold."""
    original = to_planes(torch.tensor(picture.rgb, device=network.device).permute(2, 0, 1))
    bolder = drawing.model_copy(update={"contrast": _DETAIL_CONTRAST * drawing.contrast})
    alpha = torch.tensor(picture.alpha, device=network.device)
    optimiser = Optimiser(network, bolder, original, finer_than=len(picture.rgb) / 6, outline=alpha)
    plan = schedules.finer_detail(drawing, picture.alpha, network.size)
    work = list(itertools.accumulate(len(step.crops) + 1 for step in plan))
    for step, done in zip(plan, work, strict=True):
        if step.canvas_size > optimiser.spectrum.side:
            optimiser.grow(step.canvas_size)
            optimiser.base = _resized(original, step.canvas_size)
        advance([optimiser], [step], objective, network.batch_size)
        on_progress(done / work[-1])
    rgb, enlarged = _pixels(to_rgb(optimiser.planes()), drawing.size), _resized_alpha(picture.alpha, drawing.size)
    detail = _resized(optimiser.spectrum.planes()[:1], drawing.size)[0].cpu().numpy()
    return replace(picture, rgb=rgb, alpha=_sharpened(enlarged, detail, drawing.size / len(picture.alpha)))


def _sharpened(alpha: NDArray[np.float32], detail: NDArray[np.float32], enlargement: float) -> NDArray[np.float32]:
    """An enlarged opacity with a steeper edge, which follows the new `detail`'s lightness. Both are side x side.

    Left as it was, a sharp subject would have a blurred rim. What is wholly clear or opaque stays so.
    """
    frayed = alpha + _EDGE_FRAYING * detail * 4 * alpha * (1 - alpha)
    return np.asarray((0.5 + (frayed - 0.5) * max(1, enlargement) ** _EDGE_SHARPENING).clip(0, 1), np.float32)


def _picture(optimiser: Optimiser, step: int, size: int) -> Visualisation:
    rgb = to_rgb(optimiser.planes())
    if (outline := optimiser.opacity(size)) is not None:
        return Visualisation(_pixels(rgb, size), outline.cpu().numpy(), step)
    alpha = opacity(optimiser.saliency.cpu().numpy(), _pixels(rgb, OPACITY_SIZE))
    return Visualisation(_pixels(rgb, size), _resized_alpha(alpha, size), step)


def _pixels(rgb: Tensor, size: int) -> NDArray[np.float32]:
    return _resized(rgb, size).clamp(0, 1).permute(1, 2, 0).contiguous().cpu().numpy()


def _resized(planes: Tensor, size: int) -> Tensor:
    if planes.shape[-1] == size:
        return planes
    return functional.interpolate(planes[None].cpu(), size, mode="bicubic", antialias=True)[0].to(planes.device)


def _resized_alpha(alpha: NDArray[np.float32], size: int) -> NDArray[np.float32]:
    return functional.interpolate(torch.tensor(alpha)[None, None], size, mode="bilinear")[0, 0].clamp(0, 1).numpy()
