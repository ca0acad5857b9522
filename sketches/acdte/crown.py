"""Spreading the nodes through the crown, so that each has room and no branch crosses another.

Here the tree grows along the real axis from 0. The nodes start in ranks, where nothing crosses, and then creep.
"""

import numpy as np

from pellucid.engine import Floats, Places
from pellucid.sketches.acdte.flock import Flock

_STEPS = 130
_STRIDE = 0.016
_SAMPLES = 420
_AIR = 0.035


def outline(places: Places, size: complex) -> Floats:
    """Below 1 inside a crown so long and half so wide: an egg with its point at the trunk."""
    ahead = 2 * places.real / size.real - 1
    shoulder = (0.3 + 3.2 * places.real.clip(0) / (size.imag + 0.45 * size.real)).clip(0, 1)
    return np.asarray((abs(ahead) ** 2.8 + abs(places.imag / (size.imag * shoulder)) ** 2.8) ** (1 / 2.8))


def spread(flock: Flock, size: complex, radii: Floats, widths: Floats) -> Places:
    count = len(radii)
    if not flock.forks:
        return np.array([0.62 * size.real + 0j])
    parents = np.array([route[-2] for route in flock.routes[1:]])
    children = np.array([*flock.sides.values()])
    places = _in_ranks(flock, size, radii)
    ground = _samples(size)
    # A branch keeps clear of every node but its own ends.
    foreign = (np.arange(count)[:, None] != parents) & (np.arange(count)[:, None] != np.arange(1, count))
    to_parent = np.eye(count)[parents].T
    heft = np.sqrt(flock.shares)
    blossom = ~flock.is_fork * heft / heft[flock.leaves].max()
    radii = radii * (1 + 0.25 * blossom)  # For its name.
    least = 1.25 * radii[parents] + 1.45 * radii[1:] + 0.5 * widths[1:] + _AIR
    for step in range(_STEPS):
        flow = _unit(places + 0.3 * size.imag)
        edges = places[1:] - places[parents]
        lengths = abs(edges)

        # Each node moves toward the middle of the ground that is nearest to it. Large leaves also seek the rim.
        owners = (abs(ground[:, None] - places) - 1.5 * radii).argmin(axis=1)
        owned = np.bincount(owners, minlength=count)
        middles = np.bincount(owners, ground.real, count) + 1j * np.bincount(owners, ground.imag, count)
        force = 0.36 * (middles - owned * places) / (owned + 1) + 0.045 * blossom * flow

        # Limbs pull straight, the heavy ones hardest, and every branch leads outward by at least its least length.
        pull = _unit(edges) * (0.012 + 0.05 * heft[1:]) * (1 - 0.75 * blossom[1:])
        pull -= 0.35 * flow[parents] * (0.66 * np.maximum(least, lengths) - (edges / flow[parents]).real).clip(0)
        pull -= 0.3 * _unit(edges) * (least - lengths).clip(0)
        force += to_parent @ pull
        force[1:] -= pull

        # Branches part at an angle that has room for the picture between them.
        right, left = edges[children.T - 1]
        narrow = 0.12 * (0.75 - np.angle(left / right)).clip(0)
        force[children[:, 0]] -= 1j * _unit(right) * narrow
        force[children[:, 1]] += 1j * _unit(left) * narrow

        apart = places[:, None] - places
        force += 0.4 * (_unit(apart) * (radii[:, None] + radii + _AIR - abs(apart)).clip(0)).sum(axis=1)
        offsets = places[:, None] - places[parents]
        share = ((offsets * edges.conj()).real / (lengths**2 + 1e-9)).clip(0, 1)
        clear = offsets - share * edges
        room = radii[:, None] + widths[1:] / 2 + _AIR + 0.3 * radii[parents] + 0.5 * radii[1:] * share**2
        push = 0.5 * foreign * _unit(clear) * (room - abs(clear)).clip(0) * (1 + 0.02 / (abs(clear) + 0.004))
        force += push.sum(axis=1) - to_parent @ (push * (1 - share)).sum(axis=0)
        force[1:] -= (push * share).sum(axis=0)

        outward = _unit((places.real / size.real - 0.5) / size.real + 0.25j * places.imag / size.imag**2)
        force -= 0.7 * outward * (outline(places + 0.7 * radii * outward, size) - 1).clip(0)
        force[0] = 0
        stride = _STRIDE * min(1, 3 * (1 - step / _STEPS))
        places = places + _unit(force) * np.minimum(abs(force) * 0.6, stride)
        places.imag = places.imag.clip(0.8 * radii - size.imag, size.imag - 0.8 * radii)
    return places


def _in_ranks(flock: Flock, size: complex, radii: Floats) -> Places:
    slots = radii[flock.leaves] + _AIR
    weights = flock.beneath[:, flock.leaves] * slots
    across = weights @ ((np.cumsum(slots) - slots / 2) / slots.sum() * 2 - 1) / weights.sum(axis=1)
    first = min(1.5 * radii[0] + 0.17, 0.3 * size.real)
    ahead = (flock.levels / flock.tree.depth) ** 0.85
    right, left = flock.sides[0]
    across[0] = (flock.shares[right] - flock.shares[left]) * radii[0] / size.imag  # Out of the heavier limb's way.
    return np.asarray(first + (0.9 * size.real - first) * ahead + 0.95j * size.imag * across)


def _samples(size: complex) -> Places:
    pitch = np.sqrt(2 * size.real * size.imag / _SAMPLES)
    grid = (
        np.arange(pitch / 2, size.real, pitch)
        + 1j * np.linspace(-size.imag, size.imag, int(2 * size.imag / pitch))[:, None]
    )
    return np.asarray(grid[outline(grid, size) < 1])


def _unit(vectors: Places | Floats) -> Places:
    return np.asarray(vectors / (abs(vectors) + 1e-9))
