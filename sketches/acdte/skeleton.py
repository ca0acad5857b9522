"""Where the branches run, for one shape of picture. Places are complex numbers, x + iy.

`along` measures the way that a thread has come: -1 at the tip of its root, 0 at the foot of the trunk, 1 at the crown.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pellucid.engine import Box, Floats, Page, Places, ease, mix
from pellucid.sketches.acdte.crown import spread
from pellucid.sketches.acdte.flock import Flock

ALONG = np.linspace(0, 1, 241)
_UPRIGHT_BELOW = 1.2
_RULE_HEIGHTS = (0.04, 0.11)
"""What the written rule takes from a wide picture, and from an upright one."""
_TRUNK_WIDTH = 0.24
_COVER = 0.34
_LONGEST = 3.8
_STIFFNESS = (0.06, 0.125)
"""The lengths over which a twig and the trunk round a corner."""


@dataclass(frozen=True, eq=False)
class Skeleton:
    flock: Flock
    page: Page
    stage: Box
    """The picture without its margins and the room for sentences."""
    heading: complex
    """The way in which the tree grows."""
    foot: complex
    roots: complex
    """How far the roots reach, back and to each side."""
    along: Floats
    """This and the following have a row for each node."""
    spines: Places
    """The middle of the way to it, at each value of `ALONG`."""
    widths: Floats
    """Of the branch that leads to it."""
    centres: Places
    """Of a fork's picture, or a leaf's blossom."""
    radii: Floats
    headings: Places
    """In which its branch arrives."""

    @property
    def upright(self) -> bool:
        return self.heading == 1j

    def spine(self, node: int, along: Floats) -> Places:
        return np.asarray(np.interp(along, ALONG, self.spines[node]))


@lru_cache(maxsize=4)
def skeleton_of(flock: Flock, page: Page) -> Skeleton:
    picture, upright = page.box, page.aspect < _UPRIGHT_BELOW
    stage = page.stage._replace(bottom=page.stage.bottom + _RULE_HEIGHTS[upright] * page.box.top**0.5 * page.captions)
    if upright:
        heading, roots = 1j, complex(0.21 * stage.height, stage.width / 2)
        foot = complex(0, stage.bottom + roots.real)
        crown = complex(stage.top - foot.imag - 0.14, stage.width / 2 - 0.06)
    else:
        heading, roots = 1 + 0j, complex(0.22 * stage.width, stage.height / 2)
        foot = complex(picture.left + roots.real, stage.centre.imag)
        crown = complex(stage.right - foot.real - 0.33, stage.height / 2 - 0.05)

    widths = _TRUNK_WIDTH * np.clip(np.sqrt(crown.real * crown.imag / 1.6), 0.7, 1.2) * flock.shares**0.6
    radii = _radii(flock, crown)
    # A very long crown is a shorter one drawn out, in which branches are slower to cross.
    stretch = max(crown.real / (_LONGEST * crown.imag), 1)
    centres = spread(flock, complex(crown.real / stretch, crown.imag), radii / stretch**0.3, widths)
    centres.real *= stretch
    along, spines, moved = _spines(flock, _corners(flock, centres, radii, widths), widths)
    centres[flock.forks] += [np.average(moved[list(pair)], weights=widths[list(pair)]) for pair in flock.sides.values()]
    spines, centres = (foot + heading * _meandering(places, crown) for places in (spines, centres))
    centres[flock.leaves] = [np.interp(along[leaf], ALONG, spines[leaf]) for leaf in flock.leaves]
    steps = np.array(
        [np.diff(np.interp([at - 0.07, at], ALONG, spine))[0] for at, spine in zip(along, spines, strict=True)]
    )
    steps[0] = heading
    return Skeleton(flock, page, stage, heading, foot, roots, along, spines, widths, centres, radii, steps / abs(steps))


def _radii(flock: Flock, crown: complex) -> Floats:
    """Pictures and blossoms grow with their photos, and together cover a fixed share of the crown at most."""
    radii = 0.36 * flock.shares**0.5 + 0.008
    # A question that only sheds a twig is itself a small one.
    parted = [flock.shares[list(flock.tree.nodes[fork].children)].prod() / flock.shares[fork] for fork in flock.forks]
    radii[flock.forks] = 0.022 + 0.32 * np.array(parted) ** 0.45
    room = _COVER * crown.real * 2 * crown.imag
    return np.asarray(
        np.minimum(radii * min(np.sqrt(room / (np.pi * (radii + 0.02) ** 2).sum()), 1.25), 0.5 * crown.imag)
    )


def _corners(flock: Flock, centres: Places, radii: Floats, widths: Floats) -> list[list[complex]]:
    """The way to each node. A limb runs up to a picture, where its branches part like water round a stone."""
    corners: dict[int, list[complex]] = {0: [0j, 0.02 + 0j]}
    for fork, branches in flock.sides.items():
        pair, approach = list(branches), centres[fork] - corners[fork][-1]
        arriving, leaving = approach / abs(approach), np.exp(1j * np.angle(centres[pair] - centres[fork]))
        aside = np.array([-1j, 1j]) * np.sqrt(leaving / arriving) * arriving
        beside = centres[fork] + aside * (0.72 * radii[fork] + widths[pair] / 2)
        back = min(1.45 * radii[fork] + 0.02, 0.6 * abs(approach))
        corners[fork].append(np.average(beside, weights=widths[pair]) - arriving * back)
        corners |= {child: [*corners[fork], corner] for child, corner in zip(pair, beside, strict=True)}
    return [corners[node] + [centres[node]] * (not flock.is_fork[node]) for node in range(len(centres))]


def _spines(flock: Flock, corners: list[list[complex]], widths: Floats) -> tuple[Floats, Places, Places]:
    """Each node's `along`, the rounded way to it, and how far stiffness has moved the start of its branch."""
    lengths = [np.concatenate([[0], np.cumsum(abs(np.diff(way)))]) for way in corners]
    longest = max(length[-1] for length in lengths)
    along = np.array([length[-1] for length in lengths]) / longest
    walked = np.linspace(-0.3, 1.3, 2 * len(ALONG)) * longest
    kernels = np.exp(-0.5 * ((ALONG[:, None] * longest - walked) / np.array(_STIFFNESS)[:, None, None]) ** 2)
    kernels /= kernels.sum(axis=2, keepdims=True)
    straight = np.array(
        [
            np.interp(walked, length, way)
            + walked.clip(None, 0)
            + np.exp(1j * np.angle(way[-1] - way[-2])) * (walked - length[-1]).clip(0)
            for way, length in zip(corners, lengths, strict=True)
        ]
    )
    supple, stiff = straight @ kernels.transpose(0, 2, 1)
    # A thick limb bends less than a twig.
    thickness = np.array(
        [np.interp(ALONG, along[list(route)], widths[list(route)] / widths[0]) for route in flock.routes]
    )
    stiffened = (stiff - supple) * ease(thickness, 0.1, 0.8)
    spines = mix(ALONG * longest, supple + stiffened, ease(ALONG * longest, 0, 0.25))
    beside = along[[route[-2] if node else 0 for node, route in enumerate(flock.routes)]] + 0.15 / longest
    return along, spines, np.array([np.interp(at, ALONG, moved) for at, moved in zip(beside, stiffened, strict=True)])


def _meandering(places: Places, crown: complex) -> Places:
    """A slow sway, shared by all, keeps the limbs from looking ruled."""
    sway = 1j * np.sin(places.real * 4.6 + places.imag * 1.5) + 0.6 * np.sin(places.imag * 5.5 + 1)
    return np.asarray(places + 0.03 * sway * ease(places.real, 0, 0.3 * crown.real))
