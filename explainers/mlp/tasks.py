"""Generated examples of two classes that no straight line can part. They lie within `REACH` of the origin."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pellucid.explainers.mlp.network import Floats

Task = Literal["moons", "islands", "rings", "spirals", "river", "petals", "checks", "waves", "noisy", "odd", "tangle"]
REACH = (2.7, 1.5)
"""Half the width and half the height of the box that examples fill."""
DEFAULT_POINTS, FEWEST_POINTS = 160, 20

_Points = NDArray[np.complexfloating[Any, Any]]
_Flags = NDArray[np.bool_]


def generate(task: Task, count: int, rng: Generator) -> tuple[Floats, Floats]:
    """Inputs of 2 x count, and goals of -1 or 1, in about equal numbers. The last example of "odd" is the odd one."""
    points, positive = _TASKS[task](count, rng)
    inputs = np.stack([points.real, points.imag])
    low, high = inputs.min(axis=1, keepdims=True), inputs.max(axis=1, keepdims=True)
    mirrored = np.multiply(REACH, rng.choice([-1, 1], 2))[:, None]
    return (2 * (inputs - low) / (high - low) - 1) * mirrored, np.where(positive, 1.0, -1.0) * rng.choice([-1, 1])


def _two_arms(count: int, rng: Generator) -> tuple[Floats, _Flags]:
    """Even shares from 0 to 1 along each of two curves, and which curve each point is on."""
    return (np.arange(count) + rng.uniform(-0.5, 0.5, count)) / count, np.arange(count) % 2 == 0


def _scatter(count: int, rng: Generator) -> _Points:
    """Points in the unit disc, evenly spread like a sunflower's seeds, in random order."""
    number = rng.permutation(count) + 0.5
    return np.asarray(np.sqrt(number / count) * np.exp(1j * (number * np.pi * (3 - np.sqrt(5)) + rng.uniform(0, 7))))


def _moons(count: int, rng: Generator) -> tuple[_Points, _Flags]:
    along, second = _two_arms(count, rng)
    arc = np.exp(1j * np.pi * (along * 1.16 - 0.08)) - complex(rng.uniform(0.48, 0.52), rng.uniform(0.12, 0.22))
    noise = 0.12 * _scatter(count, rng) * (0.35 + np.sin(np.pi * along))
    return (np.where(second, arc, -arc) + noise) * np.exp(1j * rng.uniform(-0.5, 0.15)), second


def _noisy(count: int, rng: Generator) -> tuple[_Points, _Flags]:
    """Two clouds that overlap, so that part of what there is to learn is chance."""
    points = _scatter(count, rng)
    bend = points.real * rng.uniform(0.5, 1) + 0.35 * np.sin(rng.uniform(2, 4) * points.imag + rng.uniform(0, 7))
    lean = bend + rng.normal(0, 0.22, count)
    return points, lean > np.median(lean)


def _islands(count: int, rng: Generator) -> tuple[_Points, _Flags]:
    """Three clusters of one class in a sea of the other."""
    number = 3
    centres = np.linspace(-1.15, 1.15, number) + 1j * (-1) ** np.arange(number) * rng.uniform(0.1, 0.34, number)
    radii = rng.uniform(0.16, 0.32, number)
    land = np.arange(count * 2 // 5) % number
    islands = centres[land] + radii[land] * _scatter(len(land), rng)
    sea = _scatter(count * 17 // 20, rng)
    sea = 2 * sea.real + 1.15j * sea.imag
    sea = sea[np.argsort((abs(sea[:, None] - centres) - radii).min(axis=1))[len(land) - count :]]
    return np.concatenate([islands, sea]), np.arange(count) < len(land)


def _rings(count: int, rng: Generator) -> tuple[_Points, _Flags]:
    """Three rings, one inside the other, of which the middle one differs."""
    ring = np.searchsorted([0.14, 0.58], (np.arange(count) + 0.5) / count)
    radius = np.array([0.17, 0.6, 1.02])[ring] + 0.06 * _scatter(count, rng).real
    angle = np.arange(count) * np.pi * (3 - np.sqrt(5))
    off_centre = complex(*rng.uniform(-0.16, 0.16, 2)) * (1 - radius)
    points = radius * np.exp(1j * angle) + off_centre
    return points + rng.uniform(-0.3, 0.3) * points.imag, ring == 1


def _spirals(count: int, rng: Generator, turns: tuple[float, float] = (0.95, 1.3)) -> tuple[_Points, _Flags]:
    along, second = _two_arms(count, rng)
    along, sweep = 0.12 + 0.88 * along.clip(0) ** 0.7, rng.uniform(*turns)
    arm = along * np.exp(1j * (2 * np.pi * sweep * along + rng.uniform(0, 7)))
    return np.where(second, arm, -arm) + 0.045 / sweep * _scatter(count, rng), second


def _tangle(count: int, rng: Generator) -> tuple[_Points, _Flags]:
    """Spirals of so many turns that a small network seldom finds them."""
    return _spirals(count, rng, (2.6, 3.2))


def _river(count: int, rng: Generator) -> tuple[_Points, _Flags]:
    """A winding band of one class between two banks of the other."""
    along, water = _two_arms(count, rng)
    bank = np.where(np.arange(count) % 4 == 1, 1, -1) * ~water
    middle = rng.uniform(0.4, 0.55) * np.sin(along * rng.uniform(6.5, 9.5) + rng.uniform(0, 7))
    return 4 * along + 1j * (middle + 0.75 * bank + 0.2 * _scatter(count, rng).real), water


def _petals(count: int, rng: Generator) -> tuple[_Points, _Flags]:
    """A flower of one class, within a wreath of the other."""
    along, inner = _two_arms(count, rng)
    angle = 2 * np.pi * along
    edge = 0.7 + 0.3 * np.cos(rng.integers(3, 6) * angle + rng.uniform(0, 7))
    return (edge + np.where(inner, -0.17, 0.17) + 0.04 * _scatter(count, rng).real) * np.exp(1j * angle), inner


def _checks(count: int, rng: Generator) -> tuple[_Points, _Flags]:
    """Eight clusters in two rows, whose classes alternate as on a chessboard."""
    row, column = np.divmod(np.arange(count) % 8, 4)
    points = column + 1j * (row + rng.uniform(-0.2, 0.2, 4)[column]) + 0.38 * _scatter(count, rng)
    return points + rng.uniform(-0.4, 0.4) * points.imag, (row + column) % 2 == 0


def _waves(count: int, rng: Generator) -> tuple[_Points, _Flags]:
    """Five winding bands side by side, whose classes alternate."""
    along, band = _two_arms(count, rng)[0], np.array([0, 1, 2, 3, 4, 1, 0, 3, 2, 1, 4, 3])[np.arange(count) % 12]
    sway = rng.uniform(0.6, 0.8) * np.sin(along * rng.uniform(5, 6.5) + rng.uniform(0, 7))
    return band + sway + 0.14 * _scatter(count, rng).real + 1j * along, band % 2 == 0


def _odd(count: int, rng: Generator) -> tuple[_Points, _Flags]:
    """Two groups with a clear gap between them, and one example well inside the wrong group."""
    points = _scatter(count, rng)
    positive = points.real + 0.25 * np.sin(3 * points.imag + rng.uniform(0, 7)) > 0
    points = points + np.where(positive, 0.14, -0.14)
    odd = int(np.argmin(abs(points - complex(rng.uniform(0.45, 0.65), rng.uniform(-0.35, 0.35)))))
    # Its neighbours make a little room, so that it can be seen.
    away = points - points[odd]
    points = points + 0.1 * away / (abs(away) + 1e-9) * np.exp(-abs(away) / 0.3)
    positive[odd] = ~positive[odd]
    order = np.append(np.delete(np.arange(count), odd), odd)
    return points[order], positive[order]


_TASKS: dict[Task, Callable[[int, Generator], tuple[_Points, _Flags]]] = {
    "moons": _moons,
    "islands": _islands,
    "rings": _rings,
    "spirals": _spirals,
    "river": _river,
    "petals": _petals,
    "checks": _checks,
    "waves": _waves,
    "noisy": _noisy,
    "odd": _odd,
    "tangle": _tangle,
}
