"""Where each bead lies and how large it is. Beads come and go by growing and shrinking, never by fading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Box, Floats, Points, ease, mix
from pellucid.sketches.mirror.cells import LAST_STAGE, Cells, values_at
from pellucid.sketches.mirror.layout.sheets import Sheet
from pellucid.sketches.mirror.rubbing import as_mask
from pellucid.sketches.mirror.script import Focus
from pellucid.sketches.mirror.style import BEADS, TOUCH

_WAVE = 1.4
"""How much a change is spread over the picture. At 0, all beads would change at once."""


@dataclass(frozen=True, eq=False)
class TouchedBeads:
    """The name of a batch of beads, by which a tap finds the concept of the row that it hit."""

    stage: int
    concepts: NDArray[np.int64]


@dataclass(frozen=True)
class Showing:
    """One reading at one moment."""

    share: float
    """How far its beads have gathered, from 0 to 1."""
    stages: Floats
    """How much each stage shows when it is closed. They add up to 1."""
    opened: float
    rubbed: Floats | None
    """An amount for each cell of a mask, or None if it is whole."""
    focuses: Mapping[Focus, float]
    lenses: Sequence[tuple[complex, float]]
    """Each one's centre and radius."""
    calms: Sequence[float]
    """How far each one's rim shows."""
    trails: Sequence[tuple[complex, float]]
    """The centres and radii of the discs that lenses have just passed over."""
    floor: float
    """The y below which the words stand."""
    screen: Box
    room: Box
    """What the words and samples leave for things, when it is closed."""
    clearings: Sequence[tuple[Box, float]]
    """Other places that beads leave free for words when it is closed, each with how far they do."""
    time: float
    photo: float = 0.0
    """How far the photograph itself shows in place of its beads."""
    spiral: Points | None = None
    """The points that its beads come from or return to, while they gather."""

    def shows(self, stage: int | None) -> bool:
        """Whether any bead of this stage shows, or with no stage any dot of the camera's own picture."""
        if self.opened or stage is None:
            return self.opened > 0
        return bool(stage == 0 or self.stages[stage] or (self.lenses and self.stages[stage - 1]))


class PlacedBeads(NamedTuple):
    """One sheet's beads, in picture units."""

    points: Points
    radii: Floats
    focused: Floats
    """How far each is of a concept that is shown large, from 0 to 1."""
    underlying: Floats
    """How far each only lies under a later stage, from 0 to 1."""
    presence: float
    """How far this stage is what a finger would touch, from 0 to 1."""


def place_beads(cells: Cells, stage: int | None, sheet: Sheet, showing: Showing) -> PlacedBeads:
    """For a stage's beads, or with no stage for the dots of the camera's own picture."""
    places, radii, opened = cells.places, cells.radii * sheet.scale, showing.opened
    order = _wave_order(places)
    points, focused = sheet.points(places), np.zeros(len(places))
    if stage == LAST_STAGE:
        points, radii = _fitted(places, radii, sheet, showing)
    size = _risen(showing.share * ease(showing.photo, 1, 0.15), order)
    kept = 1.0 if stage == LAST_STAGE else _within_edge(places, points, cells.radii, sheet, showing)
    if showing.spiral is not None:
        points, size = _flown(points, showing.spiral, size), size**0.6
    size = size * kept
    if showing.rubbed is not None:
        size = size * (1 - values_at(as_mask(showing.rubbed), places))
    if stage is None:
        return PlacedBeads(points, radii * size * ease(opened, 0.2, 0.9), focused, focused, 0.0)

    # Neighbouring stages take the wave in opposite orders, so that one grows where the other has shrunk.
    order = order if stage % 2 else 1 - order
    shown, through_lens = _risen(showing.stages[stage], order), _risen(showing.stages[stage - 1], 1 - order)
    if showing.lenses and stage == LAST_STAGE:  # Things are so large that following the finger would flash.
        shown = mix(
            shown, through_lens, TOUCH.lens_on_things * max(radius for _, radius in showing.lenses) / TOUCH.lens
        )
    elif showing.lenses:
        shown = mix(shown, through_lens, _within_discs(points, radii, showing.trails or showing.lenses))
    underlying = (1 - shown) * ease(opened, 0.7, 0)
    size = size * mix(1.0, BEADS.underlay * (stage == 0), underlying)
    for focus, share in showing.focuses.items():
        focused += share * (cells.concepts == focus.concept) * (focus.stage == stage)
    if focusing := sum(showing.focuses.values()):
        size = size * (mix(1.0, TOUCH.others, focusing) + focused * (TOUCH.swelling[stage] - TOUCH.others))
    drift = BEADS.sway * np.exp(1j * (9 * order + 0.45 * showing.time % (2 * np.pi)))
    presence = showing.share * max(showing.stages[stage], opened, bool(showing.lenses) * showing.stages[stage - 1])
    return PlacedBeads(points + drift * np.minimum(radii, 0.06), radii * size, focused, underlying, presence)


def _flown(points: Points, spiral: Points, shares: Floats) -> Points:
    """Each bead at its share of a bowed way from the spiral. Neighbours set off from neighbouring places."""
    along = (np.angle(points) / (2 * np.pi) % 1 + np.arange(len(points)) % 2) / 2
    starts = spiral[((1 - along**2) * (len(spiral) - 1)).astype(int)]
    return np.asarray(starts + (points - starts) * (shares + 0.6j * shares * (1 - shares)))


def _within_discs(points: Points, radii: Floats, discs: Sequence[tuple[complex, float]]) -> Floats:
    """How far each bead lies in any of these discs, from 0 to 1. A disc without a radius holds none."""
    centres, reaches = (np.array(values)[:, None] for values in zip(*discs, strict=True))
    edge = np.maximum(0.5 * radii, 0.02)
    outside = (abs(points - centres) - reaches) / edge + ease(reaches, 0.1, 0)
    return np.asarray(ease(outside.min(axis=0), 1, -1))


def _wave_order(places: Points) -> Floats:
    """When a change reaches each place, from 0 to 1: outward from the middle, in soft lobes."""
    lobes = np.sin(4.1 * places.real + 1.3) * np.sin(3.3 * places.imag + 0.4)
    return np.asarray((0.72 * abs(places) + 0.14 * lobes).clip(0, 1))


def _risen(share: float, order: Floats) -> Floats:
    """From 0 to 1 for each bead, as `share` goes from 0 to 1."""
    return ease(share * (1 + _WAVE) - _WAVE * order) if 0 < share < 1 else np.full(len(order), float(share >= 1))


def _within_edge(places: Points, points: Points, radii: Floats, sheet: Sheet, at: Showing) -> Floats:
    """The share of its radius that each bead keeps near the sheet's edge and near the words."""
    closed: Floats = np.ones(len(places))
    opened = closed
    if at.opened < 1:
        reach = 0.7 * radii * sheet.scale
        closed = ease(np.sqrt(np.sqrt((places.real**2) ** 2 + (places.imag**2) ** 2)), 1.06, 0.8)
        closed = closed * ease(points.imag - reach - at.floor, -0.08, 0.18)
        for box, share in at.clearings:
            across, up = abs(points.real - box.centre.real), abs(points.imag - box.centre.imag)
            gap = np.hypot(np.maximum(across - box.width / 2, 0), np.maximum(up - box.height / 2, 0))
            closed = closed * (1 - share * ease(gap - reach, 0.15, -0.03))
    if at.opened > 0:
        glass = sheet.glass
        to_rim = (1 - np.hypot(places.real / glass.real, places.imag / glass.imag)) * glass.imag
        opened = (to_rim / np.maximum(1.3 * radii, 1e-6)).clip(0, 1)
    return mix(closed, opened, at.opened)


def _fitted(places: Points, radii: Floats, sheet: Sheet, at: Showing) -> tuple[Points, Floats]:
    """Things are too large to shrink at an edge. They move into their room, or when open into the glass."""
    room, points = at.room, sheet.points(places)
    large = np.minimum(radii, max(min(room.width, room.height) / 2, 0))
    x = points.real.clip(room.left + large, room.right - large)
    y = points.imag.clip(room.bottom + large, room.top - large)
    glass, half = sheet.glass, sheet.glass_reach
    in_glass = np.asarray(places.real * glass.real + 1j * (places.imag - 0.2) * 1.15 * glass.imag, complex)
    offsets = sheet.points(in_glass) - sheet.centre
    small = np.minimum((glass.real * glass.imag) ** 0.5 * radii, 0.7 * min(half.real, half.imag))
    outward = np.hypot(offsets.real / (0.95 * half.real - small), offsets.imag / (0.95 * half.imag - small))
    closed, opened = x + 1j * y, sheet.centre + offsets / np.maximum(outward, 1)
    return closed + (opened - closed) * at.opened, mix(large, small, at.opened)
