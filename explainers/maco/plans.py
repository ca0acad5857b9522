"""Where the network looks at each step, and how far the picture may change."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri
from scipy.stats import qmc

from pellucid.explainers.maco.crops import Crop
from pellucid.explainers.maco.settings import Drawing

_FIRST_SIDE = 1.1
_TILT = 0.25
_SUBJECT_SETTLED = 0.35
"""From this share of the steps on, coarse frequencies are held. Small crops would else grow small copies."""
_COARSEST = 10
"""Cycles per crop."""
_FINEST = 0.4
"""Cycles per input pixel. Finer gradients are mostly the pattern of the network's strides."""
_DETAIL_PASSES = 20
_SOFTNESS = (0.9, 0.45)
_RATE = (0.8, 0.4)
_FADING = (0.06, 0.1)
_NOISE = (0.2, 0.07)
"""Each pair is for the first step and the last."""


@dataclass(frozen=True)
class Gait:
    """How a crop's gradient is shaped."""

    evened: bool = False
    """Whether it is made as strong everywhere. Else a step changes only a few spots."""
    in_branches: float = 1
    """As in `SoftGates`."""
    haste: float = 0
    """As in `Canvas.turn`. A coarse frequency that overshoots spoils all the detail that lies on it."""


_BRISK = Gait(evened=True, in_branches=0.8, haste=0.1)


@dataclass(frozen=True)
class Step:
    crops: list[Crop]
    canvas: int
    """The side, in pixels, that holds all that these crops can see."""
    rate: float
    fading: float
    band: tuple[float, float]
    """The frequencies that may change, in cycles per canvas."""
    softness: float
    noise: float
    say: float
    """Its weight in the transparency."""
    gait: Gait = Gait()


def from_noise(drawing: Drawing, input_size: int) -> Iterator[Step]:
    rng = np.random.default_rng(drawing.seed)
    if drawing.crop:
        return _fixed_crops(drawing, drawing.crop, input_size, rng)
    return _one_subject(drawing, input_size, rng)


def _one_subject(drawing: Drawing, input_size: int, rng: np.random.Generator) -> Iterator[Step]:
    """Crops of the whole canvas settle a subject. Then they shrink and wander, until they resolve its pixels."""
    last = min(0.7, input_size / drawing.size)
    for done in np.linspace(0, 1, drawing.steps):
        side = _FIRST_SIDE * (last / _FIRST_SIDE) ** done**1.3
        sides = side * np.exp(rng.uniform(-0.15, 0.15, drawing.crops))
        yield Step(
            crops=[_about_centre(each, rng.uniform(-_TILT, _TILT), rng) for each in sides],
            canvas=_canvas_for(side, input_size, drawing),
            rate=_between(_RATE, done) * min(1, side * math.sqrt(drawing.crops)),
            fading=_between(_FADING, done),
            band=(_COARSEST / side if done > _SUBJECT_SETTLED else 0, _FINEST * input_size / side),
            softness=_between(_SOFTNESS, done),
            noise=_between(_NOISE, done),
            say=min(done + 0.01, _SUBJECT_SETTLED) * side**2,
            gait=_BRISK if drawing.brisk else Gait(),
        )


def _fixed_crops(
    drawing: Drawing, sides: tuple[float, float], input_size: int, rng: np.random.Generator
) -> Iterator[Step]:
    """The published plan: crops of one range of sizes throughout, which fill the canvas with many subjects."""
    side = sum(sides) / 2
    # Evenly spread rather than random, so that few crops leave no gaps.
    shares = qmc.Halton(2, rng=rng).random(drawing.steps * drawing.crops).reshape(drawing.steps, -1, 2)
    for done, centres in zip(np.linspace(0, 1, drawing.steps), ndtri(shares).clip(-2, 2), strict=True):
        yield Step(
            crops=[Crop(y, x, rng.uniform(min(sides), max(sides))) for y, x in 0.5 + _spread(side) * centres],
            canvas=_canvas_for(1.2 * side, input_size, drawing),
            rate=_between((1.33, 0.66), done) * min(1, side * math.sqrt(drawing.crops)),
            fading=_between((0.25, 0.15), done),
            band=(0, 2 * _FINEST * input_size / side),
            softness=_between((0.6, 0.4), done),
            noise=0,
            say=done + 0.01,
            gait=_BRISK,
        )


def finer_detail(drawing: Drawing, alpha: NDArray[np.float32], input_size: int) -> list[Step]:
    """Pass after pass over all that is visible of a finished picture, with crops too small for it."""
    first, last = 1.2 * input_size / len(alpha), 1.3 * input_size / drawing.size
    octaves = max(0.0, math.log2(first / last))
    passes = round(_DETAIL_PASSES * max(1, octaves) * drawing.steps / Drawing().steps) or 1
    rng, steps = np.random.default_rng(drawing.seed), []
    for done in np.linspace(0, 1, passes) if passes > 1 else [1.0]:
        side = first * (last / first) ** done
        grid = np.arange(-side, 1, 0.8 * side)
        ys, xs = (grid + rng.uniform(0, side) for _ in range(2))
        crops = [
            Crop(y, x, side * math.exp(rng.uniform(-0.1, 0.1)), rng.uniform(-_TILT, _TILT))
            for y in ys[(ys > 0) & (ys < 1)]
            for x in xs[(xs > 0) & (xs < 1)]
            if alpha[int(y * len(alpha)), int(x * len(alpha))] > 0.3
        ]
        steps.append(
            Step(
                crops=crops,
                canvas=_canvas_for(side, input_size, drawing, at_least=len(alpha)),
                rate=_between((0.8, 0.4), done),
                fading=0.2,
                band=(0, _FINEST * input_size / side),
                softness=_SOFTNESS[1],
                noise=_NOISE[1],
                say=0,
            )
        )
    return steps


def _about_centre(side: float, tilt: float, rng: np.random.Generator) -> Crop:
    y, x = 0.5 + _spread(side) * rng.standard_normal(2).clip(-2, 2)
    return Crop(y, x, side, tilt)


def _spread(side: float) -> float:
    return max(0.04, 0.22 * (1 - side))


def _canvas_for(side: float, input_size: int, drawing: Drawing, at_least: int = 0) -> int:
    wanted = 1.1 * input_size / side
    # Few sizes, and ones that an FFT likes.
    unit = 2 ** (int(math.log2(wanted)) - 1)
    return min(drawing.size, max(at_least, unit * math.ceil(wanted / unit)))


def _between(ends: tuple[float, float], done: float) -> float:
    return float(ends[0] + (ends[1] - ends[0]) * done)
