"""The optimisation itself."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from pellucid.explainers.maco import plans
from pellucid.explainers.maco.canvas import Canvas, to_planes, to_rgb
from pellucid.explainers.maco.crops import Crop, Resampler, tilted
from pellucid.explainers.maco.gates import SoftGates
from pellucid.explainers.maco.objectives import Objective
from pellucid.explainers.maco.outline import OUTLINE_SIZE, outline
from pellucid.explainers.maco.settings import Drawing
from pellucid.explainers.vision.network import Network

_SNAPSHOT_SIZE = 320
_LARGEST_AT_ONCE = 1536
"""A larger picture is drawn at this size and then refined, since wandering crops would cover it too slowly."""
_DUSK = -0.8
"""The mean lightness behind a lone subject, which then stands out as if lit."""
_TINT_RATE, _MOST_TINT = 0.25, 3.5

OnProgress = Callable[[float], None]
"""Is told the share of the work that is done."""


@dataclass(frozen=True, eq=False)
class Picture:
    rgb: NDArray[np.float32]
    """Height x width x 3, from 0 to 1: exactly what the network saw."""
    alpha: NDArray[np.float32]
    """Height x width, from 0 to 1: where the network looked."""
    step: int = 0
    snapshots: tuple["Picture", ...] = ()
    """Earlier states, small, from the first noise on."""

    @classmethod
    def from_rgba(cls, pixels: NDArray[np.uint8]) -> "Picture":
        return cls(pixels[..., :3] / np.float32(255), pixels[..., 3] / np.float32(255))

    def rgba(self) -> NDArray[np.uint8]:
        return np.dstack([(255 * part).round().astype(np.uint8) for part in (self.rgb, self.alpha)])


def draw(network: Network, objective: Objective, drawing: Drawing, on_progress: OnProgress = lambda _: None) -> Picture:
    """A new picture that raises the objective."""
    if drawing.size > _LARGEST_AT_ONCE and drawing.crop is None:
        smaller = drawing.changed(size=min(_LARGEST_AT_ONCE, drawing.size * 3 // 4))
        first = draw(network, objective, smaller, lambda done: on_progress(done / 4))
        return refine(network, objective, first, drawing, lambda done: on_progress((1 + 3 * done) / 4))
    rng = np.random.default_rng(drawing.seed)
    if drawing.crop is None:
        plan, lightness = plans.one_subject(drawing, network.size, rng), _DUSK
    else:
        plan, lightness = plans.fixed_crops(drawing, drawing.crop, network.size, rng), 0
    easel = _Easel(network, objective, drawing)
    mean_colour = torch.tensor([lightness, 0.0, 0.0], device=network.device)[:, None, None]
    # Most happens early.
    kept = {round(drawing.steps * (number / drawing.snapshots) ** 2.5) for number in range(drawing.snapshots)}
    snapshots = []

    def picture(step: int, size: int) -> Picture:
        alpha = outline(easel.attention.cpu().numpy(), easel.rgb(mean_colour, OUTLINE_SIZE))
        return Picture(easel.rgb(mean_colour, size), _resized_alpha(alpha, size), step)

    for number, step in enumerate(plan):
        if step.canvas > easel.canvas.side:
            easel.canvas.grow(step.canvas)
        if number in kept:
            snapshots.append(picture(number, min(_SNAPSHOT_SIZE, drawing.size)))
        pull = easel.advance(step, mean_colour).sum(dim=(1, 2), keepdim=True)[1:]
        if not step.band[0]:
            # With a mean of grey, a pink subject could only be paid for with a green surround.
            tint = mean_colour[1:] + _TINT_RATE * step.rate * pull / (pull.norm() + 1e-30)
            mean_colour[1:] = tint * (_MOST_TINT / (tint.norm() + 1e-30)).clamp(max=1) * min(1, drawing.saturation)
        on_progress((number + 1) / drawing.steps)
    return replace(picture(drawing.steps, drawing.size), snapshots=tuple(snapshots))


def refine(
    network: Network, objective: Objective, picture: Picture, drawing: Drawing, on_progress: OnProgress = lambda _: None
) -> Picture:
    """The same picture, larger, with a new layer of the frequencies that it was too small to hold."""
    easel = _Easel(network, objective, drawing, finer_than=len(picture.rgb) / 4)
    plan = plans.finer_detail(drawing, picture.alpha, network.size, np.random.default_rng(drawing.seed))
    work = list(itertools.accumulate(len(step.crops) + 1 for step in plan))
    under = original = to_planes(torch.tensor(picture.rgb, device=network.device).permute(2, 0, 1))
    for step, done in zip(plan, work, strict=True):
        if step.canvas > easel.canvas.side:
            easel.canvas.grow(step.canvas)
            under = _resized(original, step.canvas)
        easel.advance(step, under)
        on_progress(done / work[-1])
    alpha = _resized_alpha(picture.alpha, drawing.size)
    return replace(picture, rgb=easel.rgb(under, drawing.size), alpha=alpha)


class _Easel:
    def __init__(self, network: Network, objective: Objective, drawing: Drawing, finer_than: float = 0) -> None:
        self._network, self._objective, self._device = network, objective, network.device
        self._generator = torch.Generator().manual_seed(drawing.seed)
        self._mean, self._std = torch.tensor([network.mean, network.std], device=self._device)[:, :, None, None]
        taper = torch.hann_window(network.size, device=self._device).sqrt()
        self._footprint = torch.outer(taper, taper)
        self.canvas = Canvas(drawing, self._device, self._generator, finer_than)
        self.attention = torch.zeros(OUTLINE_SIZE, OUTLINE_SIZE, device=self._device)

    def rgb(self, under: Tensor, size: int) -> NDArray[np.float32]:
        rgb = _resized(to_rgb(self.canvas.planes() + under), size)
        return rgb.clamp(0, 1).permute(1, 2, 0).contiguous().cpu().numpy()

    def advance(self, step: plans.Step, under: Tensor) -> Tensor:
        """One step for the canvas as laid over `under`. Returns the gradient."""
        planes = self.canvas.planes().add_(under)
        gradient, seen = torch.zeros_like(planes), torch.zeros_like(planes[0])
        batch = self._network.batch_size
        for start in range(0, len(step.crops), batch):
            self._look(step, step.crops[start : start + batch], planes, gradient, seen)
        self.canvas.turn(gradient, step.rate, seen.clamp_(max=1).mul_(step.fading), step.band)
        return gradient

    def _look(self, step: plans.Step, crops: list[Crop], planes: Tensor, gradient: Tensor, seen: Tensor) -> None:
        size, side = self._network.size, self.canvas.side
        cutters = [Resampler(crop, side, size, self._device) for crop in crops]
        # Gradients stop at each window, so a crop costs the same on any canvas.
        windows = [cutter.window(planes).requires_grad_() for cutter in cutters]
        noise = step.noise * torch.randn(len(crops), 3, size, size, generator=self._generator).to(self._device)
        with torch.enable_grad():
            pairs = zip(cutters, windows, strict=True)
            cut = torch.stack([cutter.cut((to_rgb(window) - self._mean) / self._std) for cutter, window in pairs])
            inputs = tilted(cut, [crop.tilt for crop in crops]) + noise
            with SoftGates(step.softness):
                score = self._objective(inputs).sum()
        looks, *pulls = torch.autograd.grad(score, [cut, *windows])
        for crop, cutter, pull, look in zip(crops, cutters, pulls, looks.abs().mean(dim=1), strict=True):
            cutter.window(gradient).add_(pull / (pull.norm() + 1e-30))
            cutter.window(seen).add_(cutter.spread(self._footprint) * (crop.side * side / size) ** 2)
            small = Resampler(crop, OUTLINE_SIZE, size, self._device)
            small.window(self.attention).add_(small.spread(look * step.say / (look.mean() + 1e-30)))


def _resized(planes: Tensor, size: int) -> Tensor:
    if planes.shape[-1] == size:
        return planes
    return functional.interpolate(planes[None].cpu(), size, mode="bicubic", antialias=True)[0].to(planes.device)


def _resized_alpha(alpha: NDArray[np.float32], size: int) -> NDArray[np.float32]:
    return functional.interpolate(torch.tensor(alpha)[None, None], size, mode="bilinear")[0, 0].clamp(0, 1).numpy()
