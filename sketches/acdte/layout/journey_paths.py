"""The path of the photo that is being followed, where it stops, and the path of its counterfactual."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import Floats, Points, ease
from pellucid.sketches.acdte.layout.thread_paths import combed_paths, visitor_paths
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.photo_tree import VisitorThread

PATH_POINTS = 400
_STARTING_FRACTION = 0.23
"""Where on its thread a photo sets out. That is among the roots."""
_WAITING_RADII, _WAITING_GAP = 1.3, 0.02
"""A photo waits this many of a fork's radii before its centre, and this many picture units more."""
_MERGING_LENGTH = 0.13
"""How far `along` a counterfactual goes before it has left the photo's thread for the branch's middle."""


class JourneyPath(NamedTuple):
    """One line through the tree. Each array has a value for each of its points."""

    positions: Points
    along: Floats
    """How far each point is from the foot of the trunk, with 1 at the furthest leaf."""
    depth: Floats
    """The level in the tree, with fractions between forks. It is drawn as z."""

    def at(self, fraction: Floats) -> tuple[Floats, Floats, Floats]:
        """The x, y and z at these fractions of its points, from 0 to 1."""
        known, positions = np.linspace(0, 1, len(self.along)), self.positions
        x, y, z = (np.interp(fraction, known, values) for values in (positions.real, positions.imag, self.depth))
        return x, y, z


@lru_cache(maxsize=16)
def photo_path(layout: TreeLayout, photo: int | VisitorThread) -> JourneyPath:
    """One photo's thread, as it lies once the tree has sorted (combed) the threads."""
    if isinstance(photo, VisitorThread):
        paths = visitor_paths(layout, [photo], PATH_POINTS)
    else:
        paths = combed_paths(layout, np.array([photo]), PATH_POINTS)
    return JourneyPath(paths.positions[0], paths.along[0], paths.depth[0])


@lru_cache(maxsize=16)
def photo_stops(layout: TreeLayout, photo: int | VisitorThread) -> list[float]:
    """The fractions of its path at which a photo sets out, waits before each fork, and arrives."""
    tree, path = layout.tree, photo_path(layout, photo)
    forks = list(tree.routes[photo.leaf if isinstance(photo, VisitorThread) else tree.explanation.leaves[photo]][:-1])
    before = layout.centres[forks] - layout.headings[forks] * (_WAITING_RADII * layout.radii[forks] + _WAITING_GAP)
    # Adding 1 rules out the roots, where `along` is not positive.
    nearest = (abs(path.positions - before[:, None]) + (path.along <= 0)).argmin(axis=1)
    return [_STARTING_FRACTION, *np.maximum.accumulate(nearest / (PATH_POINTS - 1)).tolist(), 1.0]


@lru_cache(maxsize=16)
def counterfactual_path(layout: TreeLayout, photo: int, fork: int, leaf: int, spacing: float) -> JourneyPath:
    """From the photo's own thread at a fork, up the middle of the branches to a leaf.

    `fork` and `leaf` are indices of nodes, and the points lie `spacing` picture units apart.
    """
    own, route = photo_path(layout, photo), list(layout.tree.routes[leaf])
    along = np.linspace(layout.along[fork], layout.along[leaf], PATH_POINTS)
    middle = layout.centre_line(leaf, along)
    offset = np.interp(along[0], own.along, own.positions) - middle[0]
    positions = middle + offset * ease(along, along[0] + _MERGING_LENGTH, along[0])
    lengths = np.concatenate([[0], np.cumsum(abs(np.diff(positions)))])
    even = np.linspace(0, lengths[-1], int(lengths[-1] / spacing) + 2)
    along = np.interp(even, lengths, along)
    depth = np.interp(along, layout.along[route], range(len(route)))
    return JourneyPath(np.interp(even, lengths, positions), along, depth)
