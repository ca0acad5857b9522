"""Each photo's thread: out of the roots, up its branches and into its leaf's disc, or loose in the tangle.

Positions are x + iy in picture units. `along` is -1 at the tip of a root, 0 at the foot of the trunk, and 1 at the
furthest leaf. A `fraction` runs from 0 to 1 over one thread's points.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import TITLE_HEIGHT, Floats, Points, ease, mix
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.photo_tree import Indices, PhotoTree, VisitorThread

_ROOT_FRACTION = 0.4
VISITOR_REACH = (0.04, 0.09)
"""The least and the most by which a visitor's thread is longer than a photo's, in picture units."""
_VISITOR_WANDER = 0.014
_BEND_FREQUENCIES = np.array([7.0, 12.0, 17.0, 24.0])
"""A loose thread's heading is a sum of waves. These are their radians of phase over the thread's length."""
_BEND_AMPLITUDES = np.array([0.55, 0.8, 0.8, 0.5])
_BEND_SHIFTS = np.array([1, -1, 2, -1])
"""How each wave's phase moves as the title's gap closes."""


class ThreadPaths(NamedTuple):
    """Combed threads. Each array is (threads, points)."""

    positions: Points
    along: Floats
    depth: Floats
    """The z, which is the number of questions passed."""
    density: Floats
    """Photos for one unit of the branch's width."""
    opacity: Floats
    """It is 1, but falls to 0 at the tip of the root."""


class _Variations:
    """What makes each thread differ from its neighbours, whatever the picture. Each array has a row for each photo."""

    def __init__(self, tree: PhotoTree) -> None:
        leaves, agrees = tree.explanation.leaves, tree.explanation.agrees
        # Three bundles run together, because finer ribbons of colour would mix to grey in the trunk.
        keys = tree.noise(0, tree.depth + 1, own=0.01, bundles_together=3)
        keys = keys[:, :1] + 0.2 * keys
        self.lanes = np.zeros_like(keys)
        """Its position across the branch, from -0.5 to 0.5, at each level of its route."""
        for node, (photos, level) in enumerate(zip(tree.photos_at, tree.levels, strict=True)):
            goes_left = tree.leads_to[tree.sides[node][1] if tree.is_fork[node] else node, leaves[photos]]
            order = photos[np.lexsort((keys[photos, level], goes_left))]
            self.lanes[order, level] = (np.arange(len(photos)) + 0.5) / max(len(photos), 1) - 0.5
        last_lane, own = self.lanes[np.arange(len(tree)), tree.levels[leaves]], tree.noise(1, 4)
        inside, outside = np.sqrt(0.52 + 0.48 * np.tanh(0.9 * own[:, 0])), 1.18 + 0.1 * np.tanh(own[:, 0])
        self.tip = np.where(agrees, inside, outside) * np.exp(1j * (3.7 * last_lane + 0.12 * own[:, 1]))
        """Where it ends, in radii of its leaf's disc, ahead and to the side: outside, if tree and network disagree."""
        self.root = np.column_stack([self.lanes[:, 0], tree.noise(3, 2, own=0.1), own[:, 2]])
        """Its root's lane, bearing, length and fading."""
        self.ripple = tree.noise(4, 3, own=0.5)
        """The amplitudes of three small waves across the branch."""
        self.bends = tree.noise(2, 2 * len(_BEND_FREQUENCIES), own=0.075).view(complex) * _BEND_AMPLITUDES
        """The amplitude and phase of each of `_BEND_FREQUENCIES`."""
        self.drift = tree.noise(5, 2, own=0.03)
        """How far to the side it starts and ends in the tangle."""


_variations = lru_cache(maxsize=2)(_Variations)


def combed_paths(layout: TreeLayout, photos: Indices, points: int) -> ThreadPaths:
    """These photos' threads in the finished tree, each with so many points."""
    tree, variations = layout.tree, _variations(layout.tree)
    fraction = np.linspace(0, 1, points)
    # Each is 0 at the foot of the trunk, and rises to 1 at its own end of the thread.
    to_leaf = ((fraction - _ROOT_FRACTION) / (1 - _ROOT_FRACTION)).clip(0)
    to_root = (1 - fraction / _ROOT_FRACTION).clip(0)
    positions = np.zeros((len(photos), points), complex)
    along, depth, density = np.zeros((3, *positions.shape))
    leaves = tree.explanation.leaves[photos]
    for leaf in np.unique(leaves).tolist():
        rows, route = leaves == leaf, list(tree.routes[leaf])
        own, at, nodes_at = photos[rows], to_leaf * layout.along[leaf], layout.along[route]
        # Between two forks a thread changes lanes, to the side on which it will leave. `weights` is (nodes, points).
        passed = ease(at, nodes_at[:-1, None], nodes_at[1:, None])
        weights = -np.diff(np.vstack([np.ones(points), passed, np.zeros(points)]), axis=0)
        width = layout.widths[route] @ weights
        across = 1j * layout.headings[route]
        ripples = np.sin(at * np.array([[9.0], [15.0], [23.0]]) + np.array([[0.0], [2.0], [4.0]])) * ease(at, 0, 0.1)
        offsets = variations.lanes[own, : len(route)] * layout.widths[route] * across
        combed = layout.centre_line(leaf, at) + offsets @ weights
        combed += variations.ripple[own] @ (ripples * (0.0015 + 0.022 * width) * (across @ weights))
        # After the last fork it stretches to its own length, and near the end it flares.
        radius, heading, last_fork = layout.radii[leaf], layout.headings[leaf], nodes_at[-2] if leaf else 0.0
        twig = ((at - last_fork) / (nodes_at[-1] - last_fork)).clip(0)
        twig_length = abs(np.diff(layout.centre_line(leaf, np.array([last_fork, at[-1]])))[0])
        flare = twig ** max(0.8 * twig_length / radius, 2.5)
        to_tip = (thread_tips(layout, own)[:, None] - combed[:, -1:]) / heading
        positions[rows] = combed + heading * (to_tip.real * twig**2 + 1j * to_tip.imag * (0.8 * flare + 0.2 * twig**2))
        along[rows] = at - to_root
        depth[rows] = np.interp(at, [0, *nodes_at], [-0.5, *range(len(route))])
        density[rows] = (tree.shares[route] * len(tree)) @ weights / (width + 1.6 * radius * flare)

    positions += _root_offsets(layout, photos, to_root)
    density /= 1 + 9 * to_root**1.5
    opacity = ease(to_root, 1 - 0.12 * abs(variations.root[photos, 3:]).clip(0, 3), 0.5)
    return ThreadPaths(positions, along, depth, density, opacity)


def visitor_paths(layout: TreeLayout, threads: Sequence[VisitorThread], points: int) -> ThreadPaths:
    """Visitors' threads. Each runs beside that of a photo of its leaf, and reaches out beyond the leaf's disc."""
    chances = np.array([np.random.default_rng(each.number).random(4) for each in threads])
    beside = [layout.tree.photos_at[each.leaf] for each in threads]
    photos = np.array([own[int(chance * len(own))] for own, chance in zip(beside, chances[:, 0], strict=True)])
    paths, leaves, fraction = (
        combed_paths(layout, photos, points),
        [each.leaf for each in threads],
        np.linspace(0, 1, points),
    )
    heading, ends, radii = layout.headings[leaves, None], paths.positions[:, -1:], layout.radii[leaves, None]
    _, length, side, phase = chances.T[..., None]
    offset = (ends - layout.centres[leaves, None]) / heading
    ahead = (0.8 * radii - offset.real).clip(0) * 0.7 + mix(*VISITOR_REACH, length)
    last = ((fraction - 0.8) / 0.2).clip(0)
    reach = ahead * last**2 + 1j * (0.12 * offset.imag + 0.12 * (side - 0.5)) * last**4
    wander = 1j * _VISITOR_WANDER * np.sin(14 * fraction + 2 * np.pi * phase)
    return paths._replace(positions=paths.positions + heading * (reach + wander))


def _root_offsets(layout: TreeLayout, photos: Indices, to_root: Floats) -> Points:
    """Each root's points, measured from the foot of the trunk. It turns aside, and wanders ever more."""
    variations = _variations(layout.tree)
    lane, bearing, length, _ = variations.root[photos].T[..., None]
    wander = (variations.bends[photos] @ np.exp(0.62j * _BEND_FREQUENCIES[:, None] * to_root)).real
    angle = 1.3 * lane * ease(to_root, 0, 0.22) + 0.85 * np.tanh(bearing) * ease(to_root, 0, 0.35)
    angle += 0.62 * wander * ease(to_root, 0.03, 0.6)
    steps = np.exp(1j * angle) * -np.diff(to_root, append=0) * (1.2 + 0.2 * np.tanh(length))
    roots, reach = np.cumsum(steps[:, ::-1], axis=1)[:, ::-1], layout.root_reach
    return np.asarray(1j * (-reach.real * roots.real + 1j * reach.imag * roots.imag))


def fraction_at(layout: TreeLayout, leaf: int, along: float) -> float:
    """The fraction of its points that a thread to this leaf has passed when it is so far along."""
    return _ROOT_FRACTION + along * (_ROOT_FRACTION if along < 0 else (1 - _ROOT_FRACTION) / float(layout.along[leaf]))


def thread_tips(layout: TreeLayout, photos: Indices) -> Points:
    """Where these photos' combed threads end."""
    leaves = layout.tree.explanation.leaves[photos]
    tips = _variations(layout.tree).tip[photos] - 0.2
    return np.asarray(layout.centres[leaves] + layout.headings[leaves] * layout.radii[leaves] * tips)


def tangled_paths(layout: TreeLayout, photos: Indices, points: int, title_gap: float) -> Points:
    """The same threads before any question, (photos, points). `title_gap`, from 0 to 1, parts them in the middle."""
    variations, fraction = _variations(layout.tree), np.linspace(0, 1, points)
    stage, drift, upright = layout.stage, np.tanh(0.8 * variations.drift[photos]), layout.stage.upright
    length, breadth = (stage.height, stage.width) if upright else (stage.width, stage.height)
    # A thread is a straight course across the stage, plus a meandering walk that ends where it began.
    sideways = mix(drift[:, :1], drift[:, 1:], fraction)
    course = (0.41 if upright else 0.44) * length * (2 * fraction - 1) + 0.38j * breadth * sideways
    gap = title_gap * np.exp(-((course.real[0] / min(0.6 if upright else 1.15, 0.34 * length)) ** 2))
    phases = _BEND_FREQUENCIES[:, None] * fraction + _BEND_SHIFTS[:, None] * 0.4 * (1 - title_gap)
    angle = (variations.bends[photos] @ (np.exp(1j * phases) * (1 - 0.75 * gap))).real.astype("f4")
    walk = np.cumsum(np.cos(angle) + 1j * np.sin(angle), axis=1) / points
    loops = (walk - walk[:, -1:] * fraction) * 1.7 * np.sqrt(length * breadth)
    loops -= loops.mean(axis=1, keepdims=True)
    positions = course + loops
    # Bundles pass the title on alternate sides, and tanh keeps them all on the stage.
    side = np.where(layout.tree.bundles[photos, None] % 2, 1j, -1j)
    positions += (side * (0.76 if upright else 0.62) - 0.7j * positions.imag) * gap
    across = 0.62j * breadth * np.tanh(positions.imag / (0.62 * breadth))
    # In a wide picture a thread runs toward the side on which its leaf lies, so the comb gathers from both.
    ways = np.where(layout.centres[layout.tree.explanation.leaves[photos], None].real < 0, -1, 1)
    along = positions.real / (1 + abs(positions.real / (0.54 * length)) ** 8) ** (1 / 8)
    positions = 1j * (along + across) if upright else ways * along + across
    return np.asarray(mix(stage.centre.imag, TITLE_HEIGHT, title_gap) * 1j + positions)
