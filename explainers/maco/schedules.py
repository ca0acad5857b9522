"""The schedule of an optimisation: which crops the network sees at each step, and how far the picture may change.

A crop's side is a share of the canvas's. `input_size` is the network's, in pixels. `done` runs from 0 to 1.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri
from scipy.stats import qmc

from pellucid.explainers.maco.crops import Crop
from pellucid.explainers.maco.settings import Drawing

_MAX_TILT = 0.25
"""In radians."""
_COARSEST = 10
"""The lowest frequency that may still change once the subject has settled, in cycles per crop."""
_FINEST = 0.4
"""Cycles per input pixel. Finer gradients are mostly the pattern of the network's strides."""
_SETTLED = 0.35
"""On a full square, coarse frequencies are held from this share of the steps on."""
_FORMING_SCALES = (0.5, 0.8)
"""The canvas's side as the network sees it, relative to its input's, at the start and the end of the forming.

From far off it has only a few cells for the subject, which are content with one form where many would make a heap.
"""
_LEAST_FORMING_STEPS = 44
"""A short drawing spends most of its steps on the form, since detail cannot mend a poor one."""
_LEAST_FIXED_SCALE = 0.62
"""The first of the `_FORMING_SCALES` for a network that takes no smaller input."""
_INPUT_UNIT = 32
"""Smaller inputs are multiples of this many pixels, which is most networks' whole stride."""
_DETAIL_PASSES = 20
"""Passes over the whole picture for each doubling of its size, at the default number of steps."""
_SOFTNESS = (0.9, 0.45)
_RATE = (0.8, 0.4)
_DECAY = (0.06, 0.1)
_NOISE = (0.2, 0.07)
"""Each of these four pairs gives a `StepPlan` field at the first step and at the last."""


@dataclass(frozen=True)
class GradientShaping:
    """How a crop's gradient is reweighted before it changes the picture."""

    equalised: bool = False
    """Whether it is made equally strong all over the crop. Otherwise a step changes only a few spots."""
    branch_share: float = 1
    """The share of it that passes through a residual network's branches, as in `SoftGates`."""
    fine_rate_exponent: float = 0
    """Above 0, coarse frequencies change more slowly, since one that overshoots spoils all the detail on it."""


_BRISK = GradientShaping(equalised=True, branch_share=0.8, fine_rate_exponent=0.1)


@dataclass(frozen=True)
class Pace:
    """How a subject is formed, which depends on the kind of network."""

    forming: float = 0.4
    """The share of the steps in which the network sees the whole subject, and its outline moves."""
    rate: float = 1
    decay: float = 1
    noise: float = 1
    """These three are factors on the usual ones."""
    shaping: GradientShaping = GradientShaping()


CAUTIOUS = Pace(0.55, rate=0.8, decay=0.7, noise=1.8, shaping=GradientShaping(branch_share=0.85))
"""For ConvNeXt, EfficientNet and transformers. Their gradients are noisier, and a faint pattern can satisfy them."""


@dataclass(frozen=True)
class StepPlan:
    """The crops and the settings of one step of the optimisation."""

    crops: list[Crop]
    canvas_size: int
    """The side, in pixels, that holds all that these crops can see."""
    rate: float
    """About how far each phase turns, in radians."""
    decay: float
    """The share of the picture's content under the crops that is removed, which clears away noise."""
    band: tuple[float, float]
    """The frequencies that may change, in cycles per canvas."""
    softness: float
    """The width of the ReLUs' gradients, as in `SoftGates`."""
    noise: float
    """The standard deviation of the noise added to each crop, in the network's input units."""
    alpha_weight: float = 0
    """How much this step's gradients count toward the opacity of a picture that has no outline."""
    shaping: GradientShaping = GradientShaping()
    input_size: int | None = None
    """The side at which the network sees the crops, in pixels, if that is not its own."""
    formed: float = 1
    """How far the outline's forming is after this step, from 0 to 1."""


def one_form(
    drawing: Drawing, input_size: int, pace: Pace, opacity: Callable[[], NDArray[np.float32]]
) -> Iterator[StepPlan]:
    """The steps that draw one subject in an outline. It forms from afar, and then ever smaller crops add its detail.

    `opacity` gives the outline's (side x side). It is called once, when the forming's last step has been taken.
    """
    rng = np.random.default_rng(drawing.seed)
    forming = math.ceil(max(pace.forming * drawing.steps, min(_LEAST_FORMING_STEPS, 0.8 * drawing.steps)))
    first, formed = _FORMING_SCALES
    first = first if drawing.small_inputs else _LEAST_FIXED_SCALE
    # A few steps could not cover a large canvas with small crops.
    last = max(1, min(0.9 * drawing.size / input_size, math.sqrt((drawing.steps - forming) * drawing.crops) / 2.6))
    scales = [*np.linspace(first, formed, forming), *np.geomspace(formed, last, drawing.steps - forming + 1)[1:]]
    places = None
    for index, (done, scale) in enumerate(zip(np.linspace(0, 1, drawing.steps), scales, strict=True)):
        seen = smaller_input(input_size, 1.05 * scale) if drawing.small_inputs else input_size
        side = seen / input_size / scale
        if index == forming:
            places = _Places(opacity())
        crops = []
        for each in side * np.exp(rng.uniform(-0.15, 0.15, drawing.crops)):
            y, x = (places.least_seen(each, rng) if places else 0.5) + 0.035 * each * rng.standard_normal(2).clip(-2, 2)
            crops.append(Crop(y, x, each, (0.8 + 0.2 * done) * rng.uniform(-_MAX_TILT, _MAX_TILT)))
        yield StepPlan(
            crops=crops,
            canvas_size=_canvas_size(side, seen, drawing, at_least=input_size),
            rate=pace.rate * _lerp(_RATE, done) * min(1, side * math.sqrt(drawing.crops)),
            decay=pace.decay * max(_lerp(_DECAY, done), min(0.2, 5 / drawing.steps)),
            # Small crops would grow small copies of the subject, if they could change its coarse frequencies.
            band=(_COARSEST / side if side < 0.8 else 0, _FINEST * seen / side),
            softness=_lerp(_SOFTNESS, done),
            noise=pace.noise * _lerp(_NOISE, done),
            shaping=_BRISK if drawing.brisk else pace.shaping,
            input_size=seen,
            formed=min(1, (index + 1) / forming),
        )


def smaller_input(input_size: int, scale: float = _FORMING_SCALES[0]) -> int:
    """The side in pixels of an input that holds `scale` times the network's own. By default, the least that is used."""
    return min(input_size, _INPUT_UNIT * max(3, round(scale * input_size / _INPUT_UNIT + 0.2)))


class _Places:
    """Chooses the centres of crops so that they cover a subject evenly, out to its tips."""

    def __init__(self, opacity: NDArray[np.float32]) -> None:
        self._points = (np.argwhere(opacity >= opacity.max() / 2) + 0.5) / len(opacity)
        self._seen = np.zeros(len(self._points))

    def least_seen(self, side: float, rng: np.random.Generator) -> NDArray[np.float64]:
        """The y and x of the next crop, whose side is given: the best of a few, by what it would see anew."""
        centres = 0.5 + (rng.choice(self._points, 8) - 0.5) * np.clip(1.25 - side, 0, 1)
        weights = np.exp(-((centres[:, None] - self._points) ** 2).sum(axis=2) / (0.3 * side) ** 2)
        best = (weights @ np.exp(self._seen.min() - self._seen)).argmax()
        self._seen = 0.93 * self._seen + 2 * weights[best]
        return np.asarray(centres[best])


def from_noise(drawing: Drawing, input_size: int) -> Iterator[StepPlan]:
    """The steps that draw on the whole square, with no outline: one subject, or many if `drawing.crop` is set."""
    rng = np.random.default_rng(drawing.seed)
    if drawing.crop:
        return _fixed_crops(drawing, drawing.crop, input_size, rng)
    return _shrinking_crops(drawing, input_size, rng)


def _shrinking_crops(drawing: Drawing, input_size: int, rng: np.random.Generator) -> Iterator[StepPlan]:
    """Crops of the whole canvas settle a subject. Then they shrink and wander, until they resolve its pixels."""
    first, last = 1.1, min(0.7, input_size / drawing.size)
    for done in np.linspace(0, 1, drawing.steps):
        side = first * (last / first) ** done**1.3
        sides = side * np.exp(rng.uniform(-0.15, 0.15, drawing.crops))
        yield StepPlan(
            crops=[_crop_near_centre(each, rng.uniform(-_MAX_TILT, _MAX_TILT), rng) for each in sides],
            canvas_size=_canvas_size(side, input_size, drawing),
            rate=_lerp(_RATE, done) * min(1, side * math.sqrt(drawing.crops)),
            decay=_lerp(_DECAY, done),
            band=(_COARSEST / side if done > _SETTLED else 0, _FINEST * input_size / side),
            softness=_lerp(_SOFTNESS, done),
            noise=_lerp(_NOISE, done),
            alpha_weight=min(done + 0.01, _SETTLED) * side**2,
        )


def _fixed_crops(
    drawing: Drawing, sides: tuple[float, float], input_size: int, rng: np.random.Generator
) -> Iterator[StepPlan]:
    """The published plan: crops of one range of sizes throughout, which fill the canvas with many subjects."""
    side = sum(sides) / 2
    # Evenly spread rather than random, so that few crops leave no gaps.
    shares = qmc.Halton(2, rng=rng).random(drawing.steps * drawing.crops).reshape(drawing.steps, -1, 2)
    for done, centres in zip(np.linspace(0, 1, drawing.steps), ndtri(shares).clip(-2, 2), strict=True):
        yield StepPlan(
            crops=[Crop(y, x, rng.uniform(min(sides), max(sides))) for y, x in 0.5 + _spread(side) * centres],
            canvas_size=_canvas_size(1.2 * side, input_size, drawing),
            rate=_lerp((1.33, 0.66), done) * min(1, side * math.sqrt(drawing.crops)),
            decay=_lerp((0.25, 0.15), done),
            band=(0, 2 * _FINEST * input_size / side),
            softness=_lerp((0.6, 0.4), done),
            noise=0,
            alpha_weight=done + 0.01,
            shaping=_BRISK,
        )


def finer_detail(drawing: Drawing, alpha: NDArray[np.float32], input_size: int) -> list[StepPlan]:
    """The steps that add detail to a finished picture, whose opacity is `alpha` (side x side).

    Each covers all that is visible with a grid of crops, small enough to resolve the new size's pixels.
    """
    first, last = 1.2 * input_size / len(alpha), 1.3 * input_size / drawing.size
    octaves = max(0.0, math.log2(first / last))
    passes = round(_DETAIL_PASSES * max(1, octaves) * drawing.steps / Drawing().steps) or 1
    rng, steps = np.random.default_rng(drawing.seed), []
    for done in np.linspace(0, 1, passes) if passes > 1 else [1.0]:
        side = first * (last / first) ** done
        grid = np.arange(-side, 1, 0.8 * side)
        ys, xs = (grid + rng.uniform(0, side) for _ in range(2))
        crops = [
            Crop(y, x, side * math.exp(rng.uniform(-0.1, 0.1)), rng.uniform(-_MAX_TILT, _MAX_TILT))
            for y in ys[(ys > 0) & (ys < 1)]
            for x in xs[(xs > 0) & (xs < 1)]
            if alpha[int(y * len(alpha)), int(x * len(alpha))] > 0.3
        ]
        steps.append(
            StepPlan(
                crops=crops,
                canvas_size=_canvas_size(side, input_size, drawing, at_least=len(alpha)),
                rate=_lerp((0.8, 0.4), done),
                decay=0.2,
                band=(0, _FINEST * input_size / side),
                softness=_SOFTNESS[1],
                noise=_NOISE[1],
            )
        )
    return steps


def _crop_near_centre(side: float, tilt: float, rng: np.random.Generator) -> Crop:
    y, x = 0.5 + _spread(side) * rng.standard_normal(2).clip(-2, 2)
    return Crop(y, x, side, tilt)


def _spread(side: float) -> float:
    """The standard deviation of a crop's centre, as a share of the canvas. Small crops range further."""
    return max(0.04, 0.22 * (1 - side))


def _canvas_size(side: float, input_size: int, drawing: Drawing, at_least: int = 0) -> int:
    """The side, in pixels, at which a crop of this `side` has a little more detail than the network can see."""
    wanted = 1.1 * input_size / side
    # Few sizes, and ones that an FFT likes.
    unit = 2 ** (int(math.log2(wanted)) - 1)
    return min(drawing.size, max(at_least, unit * math.ceil(wanted / unit)))


def _lerp(ends: tuple[float, float], done: float) -> float:
    return float(ends[0] + (ends[1] - ends[0]) * done)
