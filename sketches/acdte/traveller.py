"""The thread that is being followed, its ghost, and its photo."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import Batch, Ellipses, Floats, Images, Places, Strokes, ease, rgb
from pellucid.sketches.acdte.journeys import Journey
from pellucid.sketches.acdte.model import Material
from pellucid.sketches.acdte.shots import Moment, photo_box
from pellucid.sketches.acdte.skeleton import Skeleton
from pellucid.sketches.acdte.threads import threads_of

_POINTS = 400
_BEAD_SPACING = 0.02
_SETS_OUT = 0.23


class Way(NamedTuple):
    places: Places
    along: Floats
    depth: Floats

    def at(self, share: Floats) -> tuple[Floats, Floats, Floats]:
        columns = np.linspace(0, 1, len(self.along))
        x, y, z = (np.interp(share, columns, values) for values in (self.places.real, self.places.imag, self.depth))
        return x, y, z


def travellers(material: Material, skeleton: Skeleton, moment: Moment, zoom: float) -> list[list[Batch]]:
    """The batches of each, its head last."""
    # For each, the weight of the shots that show it, and the weighted sum of how far it has come in them.
    photos: dict[int, Floats] = defaultdict(lambda: np.zeros(2))
    ghosts: dict[Journey, Floats] = defaultdict(lambda: np.zeros(2))
    for shot, weight in moment.shots:
        if journey := shot.beat.journey:
            photos[journey.row] += weight * np.array([1, _stops(skeleton, journey.row)[shot.beat.reached + 1]])
            if journey.ghost:
                ghosts[journey] += weight * np.array([1, shot.beat.haunted])
    scale = zoom**-0.55
    real = (
        [*_photo_thread(material, skeleton, row, come / shown, shown, scale)] for row, (shown, come) in photos.items()
    )
    unreal = ([*_ghost(material, skeleton, each, come / shown, shown, scale)] for each, (shown, come) in ghosts.items())
    return [*real, *unreal]


def photos(material: Material, skeleton: Skeleton, moment: Moment) -> Iterator[Batch]:
    """Each is laid over the last at the opacity that makes the whole an even blend."""
    box, shares = photo_box(skeleton), moment.shares(lambda shot: shot.photo)
    covered = 0.0
    for (row, lit), share in shares.items():
        if picture := material.album.photo(row, lit):
            covered += share
            opacity = share / (1 - sum(shares.values()) + covered + 1e-9)
            yield Images(picture, box.centre.real, box.centre.imag, size=box.width, opacity=opacity, space="screen")


@lru_cache(maxsize=16)
def _way(skeleton: Skeleton, row: int) -> Way:
    threads = threads_of(skeleton, np.array([row]), _POINTS)
    return Way(threads.places[0], threads.along[0], threads.depth[0])


@lru_cache(maxsize=16)
def _stops(skeleton: Skeleton, row: int) -> list[float]:
    """The shares of its thread at which a photo sets out, waits before each fork, and arrives."""
    flock, way = skeleton.flock, _way(skeleton, row)
    forks = list(flock.routes[flock.explanation.leaves[row]][:-1])
    before = skeleton.centres[forks] - skeleton.headings[forks] * (1.3 * skeleton.radii[forks] + 0.02)
    nearest = (abs(way.places - before[:, None]) + (way.along <= 0)).argmin(axis=1)
    return [_SETS_OUT, *np.maximum.accumulate(nearest / (_POINTS - 1)).tolist(), 1.0]


@lru_cache(maxsize=16)
def _ghost_way(skeleton: Skeleton, journey: Journey, leaf: int) -> Way:
    """From the photo's own thread at the first changed answer, up the middle of the other branches."""
    own, fork = _way(skeleton, journey.row), journey.flips[0].node
    route = list(skeleton.flock.routes[leaf])
    along = np.linspace(skeleton.along[fork], skeleton.along[leaf], _POINTS)
    spine = skeleton.spine(leaf, along)
    places = spine + (np.interp(along[0], own.along, own.places) - spine[0]) * ease(along, along[0] + 0.13, along[0])
    lengths = np.concatenate([[0], np.cumsum(abs(np.diff(places)))])
    beads = np.linspace(0, lengths[-1], int(lengths[-1] / _BEAD_SPACING) + 2)
    along = np.interp(beads, lengths, along)
    return Way(np.interp(beads, lengths, places), along, np.interp(along, skeleton.along[route], range(len(route))))


def _photo_thread(
    material: Material, skeleton: Skeleton, row: int, come: float, shown: float, scale: float
) -> Iterator[Batch]:
    """A cord of its own colour with a bright core, cleared of its neighbours."""
    way, theme = _way(skeleton, row), material.params.colors
    color = material.colors[material.flock.explanation.answers[row]]
    share = np.linspace(0, come, _POINTS)
    x, y, z = way.at(share)
    opacity = shown * ease(share, 0, 0.2)[None]
    yield Strokes(
        np.tile(x, (3, 1)),
        y,
        z,
        width=scale * np.array([0.026, 0.011, 0.0052] if theme.blend == "glow" else [0.042, 0.017, 0.0085]),
        blur=scale * np.array([0.004, 0.002, 0.0]),
        color=np.stack([rgb(theme.ground), color, rgb(theme.ink)]),
        opacity=opacity * np.array([[0.92], [1], [1]]),
    )
    yield _head(material, (x[-1], y[-1], z[-1]), color, shown, scale, hollow=False)


def _ghost(
    material: Material, skeleton: Skeleton, journey: Journey, come: float, shown: float, scale: float
) -> Iterator[Batch]:
    """A string of beads, for a way that no photo really took."""
    assert journey.ghost is not None
    way, theme = _ghost_way(skeleton, journey, journey.ghost.leaf), material.params.colors
    share = np.linspace(0, 1, len(way.along))
    opacity = shown * ease(come * 1.03, share, share + 0.03)
    x, y, z = way.at(share)
    yield Strokes(x, y, z, width=0.016 * scale, blur=0.004 * scale, color=theme.ground, opacity=0.85 * opacity[None])
    yield Ellipses(
        x,
        y,
        z,
        rx=(0.005 if theme.blend == "glow" else 0.0068) * scale,
        color=theme.ink,
        opacity=opacity,
        space="facing",
    )
    head = way.at(np.array(come))
    yield _head(material, head, material.colors[journey.ghost.answer], shown, scale, hollow=True)


def _head(
    material: Material, place: tuple[Floats, Floats, Floats], color: Floats, shown: float, scale: float, hollow: bool
) -> Batch:
    theme = material.params.colors
    return Ellipses(
        *place,
        rx=np.array([0.03, 0.026, 0.015]) * scale,
        width=np.array([0, 0, 0.004 * hollow]) * scale,
        blur=np.array([0.016, 0.004, 0]) * scale,
        color=[color, rgb(theme.ground) if hollow else color, rgb(theme.ink)],
        opacity=shown * np.array([0.5, 0.9, 1]),
        space="facing",
    )
