"""Each photo's thread: out of the roots, up its branches and into a frayed end, or loose in the tangle."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import TITLE_HEIGHT, Floats, Places, ease, mix
from pellucid.sketches.acdte.flock import Flock, Rows
from pellucid.sketches.acdte.skeleton import Skeleton

_ROOT_SHARE = 0.4
_BENDS = np.array([7.0, 12.0, 17.0, 24.0])
"""The paces at which a loose thread's heading swings to and fro, like a meandering river's."""
_BEND_SIZES = np.array([0.55, 0.8, 0.8, 0.5])
_SWAYS = np.array([1, -1, 2, -1])


class Threads(NamedTuple):
    """A row for each thread, and a column for each of its points."""

    places: Places
    along: Floats
    depth: Floats
    """Questions passed."""
    crowding: Floats
    """Photos for one unit of the branch's width."""
    presence: Floats
    """Falls to 0 where a root dies away."""


@dataclass(frozen=True, eq=False)
class _Habits:
    """What is each photo's own, whatever the shape of the picture."""

    seats: Floats
    """Its place across the branch, from -0.5 to 0.5, at each node of its route."""
    fray: Places
    """Its tip, in radii of its blossom, ahead and to the side."""
    root: Floats
    ripple: Floats
    bends: Places
    drift: Floats


@lru_cache(maxsize=2)
def _habits(flock: Flock) -> _Habits:
    explanation = flock.explanation
    # Finer ribbons than these would mix to grey in the trunk.
    keys = flock.chance(0, flock.tree.depth + 1, own=0.01, together=3)
    keys = keys[:, :1] + 0.2 * keys
    seats = np.zeros_like(keys)
    for node, rows in enumerate(flock.members):
        level = flock.levels[node]
        side = flock.beneath[flock.sides[node][1] if flock.is_fork[node] else node, explanation.leaves[rows]]
        seats[rows[np.lexsort((keys[rows, level], side))], level] = (np.arange(len(rows)) + 0.5) / max(
            len(rows), 1
        ) - 0.5
    last = seats[np.arange(len(flock)), flock.levels[explanation.leaves]]
    own = flock.chance(1, 4)
    reach = np.where(
        explanation.agrees, np.sqrt(0.52 + 0.48 * np.tanh(0.9 * own[:, 0])), 1.18 + 0.1 * np.tanh(own[:, 0])
    )
    fray = reach * np.exp(1j * (3.7 * last + 0.12 * own[:, 1]))
    bends = flock.chance(2, 2 * len(_BENDS), own=0.075).view(complex) * _BEND_SIZES
    root = np.column_stack([seats[:, 0], flock.chance(3, 2, own=0.1), own[:, 2]])
    return _Habits(seats, fray, root, flock.chance(4, 3, own=0.5), bends, flock.chance(5, 2, own=0.03))


def threads_of(skeleton: Skeleton, rows: Rows, points: int) -> Threads:
    flock, habits = skeleton.flock, _habits(skeleton.flock)
    way = np.linspace(0, 1, points)
    grown, rooted = ((way - _ROOT_SHARE) / (1 - _ROOT_SHARE)).clip(0), (1 - way / _ROOT_SHARE).clip(0)
    places = np.zeros((len(rows), points), complex)
    along, depth, crowding = np.zeros((3, *places.shape))
    leaves = flock.explanation.leaves[rows]
    for leaf in np.unique(leaves).tolist():
        among, route = leaves == leaf, list(flock.routes[leaf])
        own, at, stations = rows[among], grown * skeleton.along[leaf], skeleton.along[route]
        # Between two forks a thread crosses its branch, to the side on which it will leave.
        passed = ease(at, stations[:-1, None], stations[1:, None])
        nearest = -np.diff(np.vstack([np.ones(points), passed, np.zeros(points)]), axis=0)
        width = skeleton.widths[route] @ nearest
        across = 1j * skeleton.headings[route]
        ripples = np.sin(at * np.array([[9.0], [15.0], [23.0]]) + np.array([[0.0], [2.0], [4.0]])) * ease(at, 0, 0.1)
        combed = (
            skeleton.spine(leaf, at) + (habits.seats[own, : len(route)] * skeleton.widths[route] * across) @ nearest
        )
        combed += habits.ripple[own] @ (ripples * (0.0015 + 0.022 * width) * (across @ nearest))
        # After the last fork it stretches to its own length, and near the end it flares.
        radius, heading, last_fork = skeleton.radii[leaf], skeleton.headings[leaf], stations[-2] if leaf else 0.0
        frayed = ((at - last_fork) / (stations[-1] - last_fork)).clip(0)
        flare = frayed ** max(0.8 * abs(np.diff(skeleton.spine(leaf, np.array([last_fork, at[-1]])))[0]) / radius, 2.5)
        ahead = (_tips(skeleton, own)[:, None] - combed[:, -1:]) / heading
        places[among] = combed + heading * (ahead.real * frayed**2 + 1j * ahead.imag * (0.8 * flare + 0.2 * frayed**2))
        along[among] = at - rooted
        depth[among] = np.interp(at, [0, *stations], [-0.5, *range(len(route))])
        crowding[among] = (flock.shares[route] * len(flock)) @ nearest / (width + 1.6 * radius * flare)

    places += _roots(skeleton, rows, rooted)
    crowding /= 1 + 9 * rooted**1.5
    presence = ease(rooted, 1 - 0.12 * abs(habits.root[rows, 3:]).clip(0, 3), 0.5)
    return Threads(places, along, depth, crowding, presence)


def _roots(skeleton: Skeleton, rows: Rows, rooted: Floats) -> Places:
    """Away from the trunk each root turns aside, and wanders ever more."""
    habits = _habits(skeleton.flock)
    seat, bearing, length, _ = habits.root[rows].T[..., None]
    wander = (habits.bends[rows] @ np.exp(0.62j * _BENDS[:, None] * rooted)).real
    turned = (
        1.3 * seat * ease(rooted, 0, 0.22) + 0.85 * np.tanh(bearing) * ease(rooted, 0, 0.35)
    ) + 0.62 * wander * ease(rooted, 0.03, 0.6)
    steps = np.exp(1j * turned) * -np.diff(rooted, append=0) * (1.2 + 0.2 * np.tanh(length))
    roots = np.cumsum(steps[:, ::-1], axis=1)[:, ::-1]
    return np.asarray(skeleton.heading * (-skeleton.roots.real * roots.real + 1j * skeleton.roots.imag * roots.imag))


def way_at(skeleton: Skeleton, leaf: int, along: float) -> float:
    """The share of its points that a thread to this leaf has passed there."""
    return _ROOT_SHARE + along * (_ROOT_SHARE if along < 0 else (1 - _ROOT_SHARE) / float(skeleton.along[leaf]))


def tips_of(skeleton: Skeleton) -> Places:
    return _tips(skeleton, np.arange(len(skeleton.flock)))


def _tips(skeleton: Skeleton, rows: Rows) -> Places:
    leaves = skeleton.flock.explanation.leaves[rows]
    fray = _habits(skeleton.flock).fray[rows] - 0.2
    return np.asarray(skeleton.centres[leaves] + skeleton.headings[leaves] * skeleton.radii[leaves] * fray)


def tangle_of(skeleton: Skeleton, rows: Rows, points: int, parted: float) -> Places:
    """The same threads before any question. `parted`, from 0 to 1, opens an eye in the middle for the title."""
    flock, habits, way = skeleton.flock, _habits(skeleton.flock), np.linspace(0, 1, points)
    stage, drift = skeleton.stage, np.tanh(0.8 * habits.drift[rows])
    length, breadth = (stage.height, stage.width) if skeleton.upright else (stage.width, stage.height)
    course = (0.41 if skeleton.upright else 0.44) * length * (2 * way - 1) + 0.38j * breadth * mix(
        drift[:, :1], drift[:, 1:], way
    )
    eye = parted * np.exp(-((course.real[0] / min(0.6 if skeleton.upright else 1.15, 0.34 * length)) ** 2))
    waves = np.exp(1j * (_BENDS[:, None] * way + _SWAYS[:, None] * 0.4 * (1 - parted))) * (1 - 0.75 * eye)
    turned = (habits.bends[rows] @ waves).real.astype("f4")
    walk = np.cumsum(np.cos(turned) + 1j * np.sin(turned), axis=1) / points
    loops = (walk - walk[:, -1:] * way) * 1.7 * np.sqrt(length * breadth)
    loops -= loops.mean(axis=1, keepdims=True)
    places = course + loops
    aside = np.where(flock.locks[rows, None] % 2, 1j, -1j) * (0.76 if skeleton.upright else 0.62) - 0.7j * places.imag
    places += aside * eye
    return np.asarray(
        mix(stage.centre.imag, TITLE_HEIGHT, parted) * 1j
        + skeleton.heading * (places.real + 0.62j * breadth * np.tanh(places.imag / (0.62 * breadth)))
    )
