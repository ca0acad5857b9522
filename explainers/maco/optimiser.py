"""One step of the optimisation, for one picture or for several that share each pass through the network."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from pellucid.explainers.maco.crops import Crop, Resampler, tilted
from pellucid.explainers.maco.gates import SoftGates
from pellucid.explainers.maco.objectives import Objective
from pellucid.explainers.maco.opacity import OPACITY_SIZE
from pellucid.explainers.maco.outline import Outline, resized_map
from pellucid.explainers.maco.schedules import StepPlan
from pellucid.explainers.maco.settings import Drawing
from pellucid.explainers.maco.spectrum import Spectrum, to_rgb
from pellucid.explainers.vision.networks.network import Network

_TINT_RATE, _MAX_TINT = 0.25, 3.5
"""How fast the mean colour follows its gradient, relative to a step's rate, and how far it may get from grey."""
_EQUALISING_CELLS = 13
"""A crop's gradient is equalised over this many cells a side."""
_GROUND = (0.2, 0.1, 0.05)
"""Behind the subject, from 0 to 1: the mean grey, its deviation among crops, and that of blotches of colour."""


@dataclass(frozen=True)
class _CropBatch:
    """A few crops of one canvas, with the tensors that their gradients flow back through."""

    crops: Sequence[Crop]
    resamplers: list[Resampler]
    windows: list[Tensor]
    """The part of the canvas's planes that each crop touches."""
    upright: Tensor
    """The normalised crops, B x 3 x size x size."""
    inputs: Tensor
    """The same, tilted and with noise added, as the network gets them."""


class Optimiser:
    """The state of one picture's optimisation, kept on the network's device. `advance` steps it.

    The picture is its `spectrum` added to `base`: planes that hold a mean colour (3 x 1 x 1), or a finished picture to
    add detail to. With an `outline`, or a finished picture's opacity (side x side), the network sees only the subject.
    Without, it sees the whole square, and `saliency` sums where the gradients were strong.
    """

    def __init__(
        self,
        network: Network,
        drawing: Drawing,
        base: Tensor,
        finer_than: float = 0,
        outline: Outline | Tensor | None = None,
    ) -> None:
        self._size, self._device = network.size, network.device
        drawing = drawing.changed(saturation=0) if network.grey else drawing  # It cannot see colour.
        self._generator = torch.Generator(self._device).manual_seed(drawing.seed)
        self._mean, self._std = torch.tensor([network.mean, network.std], device=self._device)[:, :, None, None]
        self._colourfulness = min(1, drawing.saturation)
        self.outline = outline
        if base.shape[-1] == 1 and not drawing.saturation:
            base[1:] = 0
        self.spectrum, self.base = Spectrum(drawing, self._generator, finer_than), base
        self.saliency = torch.zeros(OPACITY_SIZE, OPACITY_SIZE, device=self._device)

    def planes(self) -> Tensor:
        """The picture in decorrelated colours, 3 x side x side."""
        return self.spectrum.planes().add_(self.base)

    def opacity(self, side: int) -> Tensor | None:
        """The subject's opacity, side x side, or None if the picture has no outline."""
        if isinstance(self.outline, Outline):
            return self.outline.opacity(side)
        return None if self.outline is None else resized_map(self.outline, side)

    def grow(self, side: int) -> None:
        """Enlarge the canvas to this side in pixels, unless it is as large already."""
        if side > self.spectrum.side:
            self.spectrum.grow(side, self.opacity(side))

    def begin_step(self) -> None:
        """Compute the picture for this step's crops, with any opacity as a fourth plane, and clear the gradient."""
        self._planes = self.planes()
        if (opacity := self.opacity(self.spectrum.side)) is not None:
            self._planes, self.spectrum.visible = torch.cat([self._planes, opacity[None]]), opacity
        self._gradient, self._coverage = torch.zeros_like(self._planes), torch.zeros_like(self._planes[0])

    def sample(self, crops: Sequence[Crop], step: StepPlan) -> _CropBatch:
        """Cut these crops of a step as the network's inputs."""
        size = step.input_size or self._size
        resamplers = [Resampler(crop, self.spectrum.side, size, self._device) for crop in crops]
        # Gradients stop at each window, so a crop costs the same on any canvas.
        windows = [resampler.window(self._planes).requires_grad_() for resampler in resamplers]
        # Crop by crop, so that the random numbers don't depend on how many share a pass.
        pairs = [(self._cut(*pair), self._normal(3, size, size)) for pair in zip(resamplers, windows, strict=True)]
        upright, grain = torch.stack([cut for cut, _ in pairs]), step.noise * torch.stack([each for _, each in pairs])
        return _CropBatch(crops, resamplers, windows, upright, tilted(upright, [crop.tilt for crop in crops]) + grain)

    def _cut(self, resampler: Resampler, window: Tensor) -> Tensor:
        """One crop in the network's units, 3 x size x size, from its window of the planes."""
        if self.outline is None:
            return resampler.cut((to_rgb(window) - self._mean) / self._std)
        subject, cover = resampler.cut(to_rgb(window[:3]) * window[3]), resampler.cut(window[3])
        # On a ground that stayed the same, holes would serve as dark paint.
        blotches = _GROUND[0] + _GROUND[1] * self._normal(1) + _GROUND[2] * self._normal(1, 3, 3, 3)
        ground = functional.interpolate(blotches.clamp(0, 1), len(cover), mode="bilinear")[0]
        return torch.div(subject + (1 - cover) * ground - self._mean, self._std)

    def _normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self._generator, device=self._device)

    def accumulate(self, batch: _CropBatch, gradient: Tensor, step: StepPlan) -> None:
        """Carry the objective's gradient for `batch.inputs` back to the canvas, where each crop counts equally."""
        crop_gradients, *window_gradients = torch.autograd.grad(batch.inputs, [batch.upright, *batch.windows], gradient)
        parts = zip(batch.crops, batch.resamplers, window_gradients, crop_gradients.abs().mean(1), strict=True)
        size = gradient.shape[-1]
        taper = torch.hann_window(size, device=self._device).sqrt()
        for crop, resampler, in_window, strength in parts:
            shaped = _equalised(in_window) if step.shaping.equalised else in_window
            resampler.window(self._gradient).add_(_unit(shaped))
            magnification = crop.side * self.spectrum.side / size
            resampler.window(self._coverage).add_(resampler.spread(torch.outer(taper, taper)) * magnification**2)
            if self.outline is None:
                small, weight = Resampler(crop, OPACITY_SIZE, size, self._device), step.alpha_weight
                small.window(self.saliency).add_(small.spread(strength * weight / (strength.mean() + 1e-30)))

    def finish_step(self, step: StepPlan) -> None:
        """Move the phases and the outline along the summed gradient, and the mean colour with the coarse phases."""
        coverage, gradient = self._coverage.clamp_(max=1), self._gradient[:3]
        self.spectrum.update(gradient, step.rate, coverage * step.decay, step.band, step.shaping.fine_rate_exponent)
        if self.base.shape[-1] == 1 and not step.band[0]:
            # If the mean stayed grey, a pink subject would force its surround to be green.
            colour_gradient = gradient.sum(dim=(1, 2), keepdim=True)[1:]
            tint = self.base[1:] + _TINT_RATE * step.rate * colour_gradient / (colour_gradient.norm() + 1e-30)
            self.base[1:] = tint * (_MAX_TINT / (tint.norm() + 1e-30)).clamp(max=1) * self._colourfulness
        if isinstance(self.outline, Outline) and self.outline.settled:
            self.outline.fray(self._gradient[3], coverage)
        elif isinstance(self.outline, Outline):
            self.outline.form(self._gradient[3], step.formed)
            if step.formed == 1:
                self.outline.settle()


def _unit(gradient: Tensor) -> Tensor:
    """A gradient (planes x H x W) scaled so that its three planes of colour have length 1."""
    length: Tensor = gradient[:3].norm()
    return gradient / (length + 1e-30)


def _equalised(gradient: Tensor) -> Tensor:
    """A gradient (planes x H x W) rescaled to be about equally strong everywhere."""
    squares = _unit(gradient)[:3].square().mean(0)[None, None]
    cells = functional.avg_pool2d(squares, -(-min(gradient.shape[1:]) // _EQUALISING_CELLS), ceil_mode=True)
    power = functional.avg_pool2d(functional.pad(cells, [1] * 4), 3, stride=1)
    power = functional.interpolate(power + 0.02 * power.max() + 1e-30, gradient.shape[1:], mode="bilinear")
    return gradient * power[0].rsqrt()


@torch.enable_grad()
def advance(optimisers: Sequence[Optimiser], steps: Sequence[StepPlan], objective: Objective, batch_size: int) -> None:
    """Take one step for each picture, with about `batch_size` crops in each pass through the network.

    The steps differ only in where their crops fall. The objective gets equally many crops of each picture, in order.
    """
    shared, at_once = steps[0], max(1, batch_size // len(optimisers))
    for optimiser in optimisers:
        optimiser.begin_step()
    for start in range(0, len(shared.crops), at_once):
        batches = [
            optimiser.sample(step.crops[start : start + at_once], step)
            for optimiser, step in zip(optimisers, steps, strict=True)
        ]
        inputs = torch.cat([batch.inputs for batch in batches]).detach().requires_grad_()
        with SoftGates(shared.softness, shared.shaping.branch_share):
            score = objective(inputs).sum()
        (gradients,) = torch.autograd.grad(score, inputs)
        for optimiser, batch, gradient in zip(optimisers, batches, gradients.chunk(len(optimisers)), strict=True):
            optimiser.accumulate(batch, gradient, shared)
    for optimiser in optimisers:
        optimiser.finish_step(shared)
