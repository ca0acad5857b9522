"""The canvas as a Fourier spectrum whose magnitude never changes.

"Planes" are an image in decorrelated colours, 3 x H x W: lightness and two opponent colours, all unbounded.
"""

import torch
from torch import Tensor
from torch.fft import fftfreq, irfft2, rfft2, rfftfreq

from pellucid.explainers.maco.settings import Drawing

# From lightness and two opponent colours to red, green and blue: the correlation of colours in photographs.
_TO_RGB = torch.tensor(
    [[0.56282854, 0.19482528, 0.04329450], [0.58447580, 0, -0.10823626], [0.58447580, -0.19482528, 0.06494176]]
)
_EXTRA_FALLOFF = 1.1
"""The magnitude's fall beyond its power law, in e-folds, at the finest detail that the canvas can hold."""
_COLOUR_FALLOFF = 0.3
"""Colour is smoother than lightness by this exponent, as in photographs. Without it, there is coloured grain."""
_AVERAGING_STEPS = 20
"""The steps over which each frequency's typical gradient is averaged."""


def to_rgb(planes: Tensor) -> Tensor:
    """Planes as red, green and blue from 0 to 1, 3 x H x W."""
    return torch.einsum("cp,phw->chw", _TO_RGB.to(planes.device), planes).sigmoid()


def to_planes(rgb: Tensor) -> Tensor:
    """The inverse of `to_rgb`. Pure black and white are clipped to finite values."""
    return torch.einsum("pc,chw->phw", torch.inverse(_TO_RGB).to(rgb.device), rgb.logit(eps=1 / 512))


def frequencies(side: int) -> Tensor:
    """Each coefficient's cycles per canvas, laid out as `rfft2` does."""
    return torch.hypot(fftfreq(side, 1 / side)[:, None], rfftfreq(side, 1 / side))


def magnitude(drawing: Drawing, side: int) -> Tensor:
    """The fixed magnitude (for `norm="forward"`), up to the frequencies of a canvas of `side` pixels.

    It is a power law, as in photographs, so no spectrum has to be measured or downloaded.
    """

    def law(cycles: Tensor) -> Tensor:
        falling = torch.pow(cycles**2 + 1, -drawing.smoothness / 2) * torch.exp(
            -2 * _EXTRA_FALLOFF * cycles / drawing.size
        )
        return falling * (cycles > 0)

    rings, cycles = torch.arange(1, drawing.size // 2 + 1), frequencies(side)
    deviation = (2 * torch.pi * rings * law(rings) ** 2).sum().sqrt()
    lightness = drawing.contrast / deviation * law(cycles)
    colour = drawing.saturation * lightness * (1 + cycles / 8) ** -_COLOUR_FALLOFF
    return torch.stack([lightness, colour, colour])


def disc(side: int, solid: float, clear: float) -> Tensor:
    """A soft mask, side x side: 1 within the radius `solid` and 0 beyond `clear`, where the canvas's edge is at 1."""
    axis = torch.linspace(-1, 1, side)
    fade = ((clear - torch.hypot(axis[:, None], axis)) / (clear - solid)).clamp(0, 1)
    return fade * fade * (3 - 2 * fade)


class Spectrum:
    """The phases that are optimised, with their fixed magnitude. Call `grow` before anything else.

    It holds only the frequencies that the crops so far could see, and grows as they shrink.
    """

    def __init__(self, drawing: Drawing, generator: torch.Generator, finer_than: float = 0) -> None:
        """With `finer_than`, in cycles per canvas, it is a layer of detail for an existing picture."""
        self._drawing, self._generator, self._finer_than = drawing, generator, finer_than
        self._device = generator.device
        self._phase = torch.empty(0)
        self.side = 0
        self.visible = torch.empty(0)
        """From 0 to 1, side x side: where the picture is to be kept free of noise."""

    def grow(self, side: int, opacity: Tensor | None = None) -> None:
        """Add the frequencies up to `side` pixels. The first are plain noise; later ones start where it is transparent.

        `opacity` is side x side. Without it, only the corners count as transparent.
        """
        noise = torch.randn(3, side, side, generator=self._generator, device=self._device)
        self.visible = disc(side, 0.65, 0.95).to(self._device) if opacity is None else opacity
        phase = rfft2(noise * (1 - self.visible) if self.side or self._finer_than else noise).sgn()
        if self.side:
            kept = (self.side - 1) // 2
            phase[:, : kept + 1, : kept + 1] = self._phase[:, : kept + 1, : kept + 1]
            phase[:, -kept:, : kept + 1] = self._phase[:, -kept:, : kept + 1]
        self.side, self._phase = side, phase
        self._power, self._updates = torch.zeros_like(phase.real), 0
        self._cycles = frequencies(side).to(self._device)
        self._magnitude = magnitude(self._drawing, side).to(self._device)
        if self._finer_than:
            self._magnitude *= 1 - torch.exp(-((self._cycles / self._finer_than) ** 4))

    def planes(self) -> Tensor:
        """The picture in decorrelated colours, 3 x side x side."""
        planes: Tensor = irfft2(self._magnitude * self._phase, (self.side, self.side), norm="forward")
        return planes

    def update(
        self, gradient: Tensor, rate: float, decay: Tensor, band: tuple[float, float], fine_rate_exponent: float
    ) -> None:
        """Turn each phase toward that of `gradient` (3 x side x side) by about `rate` radians.

        Only frequencies within `band`, in cycles per canvas, change. `decay` (side x side) is the share of each pixel's
        present content to remove. The magnitude is fixed, so what is removed moves to what is not `visible`, and
        noise leaves the subject. A frequency's rate grows with its power of `fine_rate_exponent`.
        """
        coarsest, finest = band
        change = rfft2(gradient)
        self._updates += 1
        self._power.lerp_(change.real**2 + change.imag**2, 1 / min(self._updates, _AVERAGING_STEPS))
        fineness = self._cycles / finest
        change *= (self._power + 1e-30).rsqrt_().mul_(rate / (1 + fineness**6) * fineness**fine_rate_exponent)
        change -= rfft2(irfft2(self._phase, (self.side, self.side)).mul_(decay * self.visible))
        if coarsest:
            change *= (self._cycles / coarsest).clamp_(max=1).square_()
        self._phase = change.add_(self._phase).sgn_()
