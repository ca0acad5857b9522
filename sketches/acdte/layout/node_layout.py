"""A force-directed layout that spreads the nodes through the crown, so that each has room and no branches cross.

Positions are complex numbers, and the tree grows along the real axis from 0. A crown's `size` is its length plus i
times half its width. The nodes start in a fan, where nothing crosses, and move in short steps.
"""

import numpy as np

from pellucid.engine import Floats, Points, ease, mix
from pellucid.sketches.acdte.photo_tree import PhotoTree

_STEPS = 130
_LONGEST_STEP = 0.016
"""In picture units, like `_CLEARANCE`, which is the least gap round a node."""
_CLEARANCE = 0.035
_GRID_POINTS = 420
_MAIN_LIMB_SHARE = 0.5
"""Of all photos."""
_MOST_WINDING = 2.0
"""How many times longer than a straight line the way to a leaf may have to be."""


def spread_nodes(tree: PhotoTree, size: complex, radii: Floats, widths: Floats) -> Points:
    """Each node's centre, given its radius and the width of the branch that leads to it."""
    count = len(radii)
    if not tree.forks:
        return np.array([0.62 * size.real + 0j])
    parents = np.array([route[-2] for route in tree.routes[1:]])
    children = np.array([*tree.sides.values()])
    positions = _in_a_fan(tree, size, radii)
    grid = _grid(size)
    # Edge i leads to node i + 1. It keeps clear of every node but its own ends.
    unrelated = (np.arange(count)[:, None] != parents) & (np.arange(count)[:, None] != np.arange(1, count))
    to_parent = np.eye(count)[parents].T
    weight = np.sqrt(tree.shares)
    leaf_weight = ~tree.is_fork * weight / weight[tree.leaves].max()
    radii = radii * (1 + 0.25 * leaf_weight)  # Room for its label.
    shortest = 1.25 * radii[parents] + 1.45 * radii[1:] + 0.5 * widths[1:] + _CLEARANCE
    # A way of many questions takes shorter steps, or it would coil up to fit into the crown.
    fits = _MOST_WINDING * abs(positions - positions[0])[tree.leaves] / (shortest @ tree.leads_to[1:, tree.leaves])
    shortest *= np.where(tree.leads_to[1:, tree.leaves], fits, 1).min(axis=1).clip(None, 1)
    limb_side = np.zeros(count - 1)  # For the edge to each node: -1 for a main limb on the right, and 1 on the left.
    limb_side[children - 1] = (tree.shares[children] > _MAIN_LIMB_SHARE) * (-1, 1)
    for step in range(_STEPS):
        growth = _unit(positions + 0.6 * size.imag)
        edges = positions[1:] - positions[parents]
        lengths = abs(edges)

        # Lloyd's relaxation: each node moves toward the middle of its nearest grid points. Large leaves seek the rim.
        owners = (abs(grid[:, None] - positions) - 1.5 * radii).argmin(axis=1)
        owned = np.bincount(owners, minlength=count)
        sums = np.bincount(owners, grid.real, count) + 1j * np.bincount(owners, grid.imag, count)
        force = 0.36 * (sums - owned * positions) / (owned + 1) + 0.045 * leaf_weight * growth

        # Branches pull straight, the heavy ones hardest, and each leads outward and keeps its shortest length.
        pull = _unit(edges) * (0.012 + 0.05 * weight[1:]) * (1 - 0.75 * leaf_weight[1:])
        advance = (edges / growth[parents]).real
        pull -= 0.35 * growth[parents] * (0.66 * np.maximum(shortest, lengths) - advance).clip(0)
        pull -= 0.3 * _unit(edges) * (shortest - lengths).clip(0)
        force += to_parent @ pull
        force[1:] -= pull

        # Branches part at an angle that has room for the picture between them.
        right, left = edges[children.T - 1]
        narrow = 0.12 * (0.75 - np.angle(left / right)).clip(0)
        force[children[:, 0]] -= 1j * _unit(right) * narrow
        force[children[:, 1]] += 1j * _unit(left) * narrow

        # Yes stays to the right of no, also on a limb that leans far over.
        swapped = 0.15 * (0.6 * radii[children].sum(axis=1) - (left - right).imag).clip(0)
        force[children[:, 0]] -= 1j * swapped
        force[children[:, 1]] += 1j * swapped

        # Nodes repel each other, and the nearest point of any unrelated edge, which lies a `share` of the way along it.
        apart = positions[:, None] - positions
        force += 0.4 * (_unit(apart) * (radii[:, None] + radii + _CLEARANCE - abs(apart)).clip(0)).sum(axis=1)
        offsets = positions[:, None] - positions[parents]
        share = ((offsets * edges.conj()).real / (lengths**2 + 1e-9)).clip(0, 1)
        gaps = offsets - share * edges
        room = radii[:, None] + widths[1:] / 2 + _CLEARANCE + 0.3 * radii[parents] + 0.5 * radii[1:] * share**2
        push = 0.5 * unrelated * _unit(gaps) * (room - abs(gaps)).clip(0) * (1 + 0.02 / (abs(gaps) + 0.004))
        force += push.sum(axis=1) - to_parent @ (push * (1 - share)).sum(axis=0)
        force[1:] -= (push * share).sum(axis=0)

        # The outline pushes nodes back in. The root stays, and steps shrink in the last third.
        outward = _unit((positions.real / size.real - 0.5) / size.real + 0.25j * positions.imag / size.imag**2)
        force -= 0.7 * outward * (_outline(positions + 0.7 * radii * outward, size) - 1).clip(0)
        force[0] = 0
        longest = _LONGEST_STEP * min(1, 3 * (1 - step / _STEPS))
        positions = positions + _unit(force) * np.minimum(abs(force) * 0.6, longest)
        # Only light branches may hang down, and a main limb never turns back toward the branch that it has just shed.
        positions.real[1:] = np.maximum(positions.real[1:], positions.real[parents] + (weight[1:] - 0.7) * shortest)
        positions.imag[1:] += limb_side * (limb_side * (positions.imag[parents] - positions.imag[1:])).clip(0)
        positions.imag = positions.imag.clip(0.8 * radii - size.imag, size.imag - 0.8 * radii)
    return positions


def _outline(positions: Points, size: complex) -> Floats:
    """Below 1 inside the crown, which is an egg with its point at the trunk."""
    ahead = 2 * positions.real / size.real - 1
    taper = (0.3 + 3.2 * positions.real.clip(0) / (size.imag + 0.45 * size.real)).clip(0, 1)
    return np.asarray((abs(ahead) ** 2.8 + abs(positions.imag / (size.imag * taper)) ** 2.8) ** (1 / 2.8))


def _in_a_fan(tree: PhotoTree, size: complex, radii: Floats) -> Points:
    """The starting positions: the leaves side by side round the rim, and each fork on the way to its own leaves."""
    slots = radii[tree.leaves] + _CLEARANCE
    weights = tree.leads_to[:, tree.leaves] * slots
    across = weights @ ((np.cumsum(slots) - slots / 2) / slots.sum() * 2 - 1) / weights.sum(axis=1)
    first = min(1.5 * radii[0] + 0.17, 0.3 * size.real)
    deepest = (tree.leads_to * tree.levels).max(axis=1)
    ahead = (tree.levels / mix(tree.depth, deepest, _broadness(size))) ** 0.85
    rim = (0.9 * size.real - first) * (1 - 0.55 * abs(across) ** 2.5) + 0.95j * size.imag * across
    positions = first + ahead * rim.real + 1j * rim.imag * ahead ** (0.6 * _broadness(size))
    right, left = tree.sides[0]
    positions[0] = (
        first + 1j * (tree.shares[right] - tree.shares[left]) * 1.2 * radii[0]
    )  # Clear of the heavier branch.
    return np.asarray(positions)


def _broadness(size: complex) -> float:
    """0 for a tall crown, and 1 for one that is twice as wide as it is high."""
    return ease(size.imag / size.real, 0.3, 1.0)


def _grid(size: complex) -> Points:
    """Evenly spaced points inside the crown."""
    pitch = np.sqrt(2 * size.real * size.imag / _GRID_POINTS)
    across = np.linspace(-size.imag, size.imag, int(2 * size.imag / pitch))
    grid = np.arange(pitch / 2, size.real, pitch) + 1j * across[:, None]
    return np.asarray(grid[_outline(grid, size) < 1])


def _unit(vectors: Points | Floats) -> Points:
    return np.asarray(vectors / (abs(vectors) + 1e-9))
