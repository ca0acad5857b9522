"""Where the nodes stand and the branches run, for one shape of picture. Positions are x + iy, in picture units.

`along` measures how far a thread has come: -1 at the tip of its root, 0 at the foot of the trunk, and 1 at the leaf
that is furthest from there.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pellucid.engine import Box, Floats, Page, Points, ease, mix
from pellucid.sketches.acdte.layout.node_layout import spread_nodes
from pellucid.sketches.acdte.photo_tree import PhotoTree

_ALONG = np.linspace(0, 1, 241)
_FURTHEST_ASIDE = 2.3
"""How far from the trunk the followed photo may stand, in a very wide picture."""
_TRUNK_WIDTH = 0.21
_MOST_COVERED = 0.34
"""The share of the crown's area that the nodes may take."""
_LONGEST_CROWN = 3.8
"""In halves of its width."""
_SMOOTHING_LENGTHS = (0.08, 0.15)
"""The lengths over which a twig and the trunk round a corner."""


@dataclass(frozen=True, eq=False)
class TreeLayout:
    """The tree on one page. Each array has a row for each node."""

    tree: PhotoTree
    page: Page
    stage: Box
    """The picture without its margins and the room for sentences."""
    foot: complex
    """Where the roots meet the trunk."""
    root_reach: complex
    """How far the roots reach back, plus i times how far they reach to each side."""
    along: Floats
    centre_lines: Points
    """The middle of the way to the node, at even steps of `along` from 0 to 1, (nodes, steps)."""
    widths: Floats
    """Of the branch that leads to the node."""
    centres: Points
    """Of a fork's picture, or of the disc in which a leaf's threads end."""
    radii: Floats
    headings: Points
    """The unit vector in which the node's branch arrives."""

    def centre_line(self, node: int, along: Floats) -> Points:
        """The middle of the way to a node, at these values of `along`."""
        return np.asarray(np.interp(along, _ALONG, self.centre_lines[node]))

    def revealed(self, comb: float) -> Floats:
        """For each node, how far it has appeared, from 0 to 1, when the threads are combed as far `along` as this."""
        return ease(comb + 0.02 * self.tree.is_fork, self.along - 0.09, self.along)

    @property
    def photo_box(self) -> Box:
        """Where the followed photo stands on the screen: to the left of the trunk."""
        side = min(0.62, 0.29 * self.stage.width, 0.4 * self.stage.height)
        left, bottom = max(self.stage.left, -_FURTHEST_ASIDE), max(self.stage.bottom + 0.02, self.foot.imag - 0.22)
        return Box(left, bottom, left + side, bottom + side)

    @property
    def visitor_box(self) -> Box:
        """Where a visitor's picture stands: in the same corner, and larger."""
        stage, (left, bottom, _, _) = self.stage, self.photo_box
        side = max(min(0.8, 0.24 * max(stage.width, stage.height)), 1.15 * self.photo_box.width)
        return Box(left, bottom, left + side, bottom + side)


@lru_cache(maxsize=4)
def lay_out_tree(tree: PhotoTree, page: Page) -> TreeLayout:
    """Spread the nodes, lead a smooth branch to each, and stand the whole upright on the page."""
    stage = page.stage
    tall = ease(stage.height / stage.width, 0.6, 1.5)
    half_width = min(stage.width / 2 - mix(0.12, 0.06, tall), 1.15 * stage.height)
    roots = complex(mix(0.15, 0.21, tall) * stage.height, min(mix(0.3, 0.5, tall) * stage.width, 0.9))
    foot = complex(0, stage.bottom + roots.real)
    # `crown` is the height of the room for the branches, plus i times half its width.
    crown = complex(stage.top - foot.imag - mix(0.08, 0.14, tall), half_width)

    widths = _TRUNK_WIDTH * np.clip(np.sqrt(crown.real * crown.imag / 1.6), 0.7, 1.2) * tree.shares**0.6
    radii = _radii(tree, crown)
    # A very long crown is a shorter one drawn out, in which branches are slower to cross.
    stretch = max(crown.real / (_LONGEST_CROWN * crown.imag), 1)
    centres = spread_nodes(tree, complex(crown.real / stretch, crown.imag), radii / stretch**0.3, widths)
    centres.real *= stretch
    along, lines, moved = _smoothed(tree, _polylines(tree, centres, radii, widths), widths)
    centres[tree.forks] += [np.average(moved[list(pair)], weights=widths[list(pair)]) for pair in tree.sides.values()]
    lines, centres = (foot + 1j * _meandering(positions, crown) for positions in (lines, centres))
    centres[tree.leaves] = [np.interp(along[leaf], _ALONG, lines[leaf]) for leaf in tree.leaves]
    steps = np.array(
        [np.diff(np.interp([at - 0.07, at], _ALONG, line))[0] for at, line in zip(along, lines, strict=True)]
    )
    steps[0] = 1j
    return TreeLayout(tree, page, stage, foot, roots, along, lines, widths, centres, radii, steps / abs(steps))


def _radii(tree: PhotoTree, crown: complex) -> Floats:
    """A leaf grows with its photos, and a fork with the photos that it parts and with how evenly it parts them."""
    radii = 0.36 * tree.shares**0.5 + 0.008
    parted = [tree.shares[list(tree.nodes[fork].children)].prod() / tree.shares[fork] for fork in tree.forks]
    radii[tree.forks] = 0.022 + 0.285 * np.array(parted) ** 0.45
    room = _MOST_COVERED * crown.real * 2 * crown.imag
    scale = min(np.sqrt(room / (np.pi * (radii + 0.02) ** 2).sum()), 1.25)
    return np.asarray(np.minimum(radii * scale, 0.5 * crown.imag))


def _polylines(tree: PhotoTree, centres: Points, radii: Floats, widths: Floats) -> list[list[complex]]:
    """The corners of the way to each node. A branch stops short of a fork, and its children pass on either side."""
    corners: dict[int, list[complex]] = {0: [0j, 0.02 + 0j]}
    for fork, children in tree.sides.items():
        pair, approach = list(children), centres[fork] - corners[fork][-1]
        arriving, leaving = approach / abs(approach), np.exp(1j * np.angle(centres[pair] - centres[fork]))
        aside = np.array([-1j, 1j]) * np.sqrt(leaving / arriving) * arriving
        beside = centres[fork] + aside * (0.85 * radii[fork] + widths[pair] / 2)
        back = min(1.45 * radii[fork] + 0.02, 0.6 * abs(approach))
        corners[fork].append(np.average(beside, weights=widths[pair]) - arriving * back)
        corners |= {child: [*corners[fork], corner] for child, corner in zip(pair, beside, strict=True)}
    return [corners[node] + [centres[node]] * (not tree.is_fork[node]) for node in range(len(centres))]


def _smoothed(tree: PhotoTree, polylines: list[list[complex]], widths: Floats) -> tuple[Floats, Points, Points]:
    """Each node's `along`, its polyline under a Gaussian, and how far stiffness has moved the start of its branch."""
    lengths = [np.concatenate([[0], np.cumsum(abs(np.diff(corners)))]) for corners in polylines]
    longest = max(length[-1] for length in lengths)
    along = np.array([length[-1] for length in lengths]) / longest
    # Each polyline runs on straight past both of its ends, so that smoothing does not shorten it.
    distance = np.linspace(-0.3, 1.3, 2 * len(_ALONG)) * longest
    kernels = np.exp(-0.5 * ((_ALONG[:, None] * longest - distance) / np.array(_SMOOTHING_LENGTHS)[:, None, None]) ** 2)
    kernels /= kernels.sum(axis=2, keepdims=True)
    straight = np.array(
        [
            np.interp(distance, length, corners)
            + distance.clip(None, 0)
            + np.exp(1j * np.angle(corners[-1] - corners[-2])) * (distance - length[-1]).clip(0)
            for corners, length in zip(polylines, lengths, strict=True)
        ]
    )
    supple, stiff = straight @ kernels.transpose(0, 2, 1)
    # A thick branch bends less than a twig.
    thickness = np.array(
        [np.interp(_ALONG, along[list(route)], widths[list(route)] / widths[0]) for route in tree.routes]
    )
    stiffened = (stiff - supple) * ease(thickness, 0.1, 0.8)
    lines = mix(_ALONG * longest, supple + stiffened, ease(_ALONG * longest, 0, 0.25))
    starts = along[[route[-2] if node else 0 for node, route in enumerate(tree.routes)]] + 0.15 / longest
    return along, lines, np.array([np.interp(at, _ALONG, moved) for at, moved in zip(starts, stiffened, strict=True)])


def _meandering(positions: Points, crown: complex) -> Points:
    """The positions under a slow wave, which keeps the branches from looking ruled."""
    wave = 1j * np.sin(positions.real * 4.6 + positions.imag * 1.5) + 0.6 * np.sin(positions.imag * 5.5 + 1)
    return np.asarray(positions + 0.03 * wave * ease(positions.real, 0, 0.3 * crown.real))
