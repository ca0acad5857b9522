"""From a reading to beads: about one for each cell of the first three stages, and one for each thing of the last.

A place is u + iv, with both from -1 to 1 across the picture that was read, and v upward. A radius is in units of half
that picture's height.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pellucid.engine import Floats, Pixels, Points, ease, mix
from pellucid.explainers.mirror import MirrorFindings, Reading, StageReading
from pellucid.sketches.mirror.style import BEADS

STAGES = 4
LAST_STAGE = STAGES - 1
_DOTS = 5200
"""About how many dots show the camera's own picture."""
_FOOT = 0.2
"""The height at the bottom of the picture that things leave to the words."""
_LEAST_THING = 0.25
"""In cells at their full strength."""
_LUMA = np.array([0.3, 0.59, 0.11])


class Cells(NamedTuple):
    """The beads of one stage, in drawing order. A bead that is absent has a radius of 0."""

    places: Points
    radii: Floats
    colors: Floats
    """Beads x 3: the picture's own sRGB colour there."""
    concepts: NDArray[np.int64]


def cells_of(
    found: MirrorFindings, reading: Reading, picture: Pixels | None = None, votes: Floats | None = None
) -> tuple[Cells, ...]:
    """Each stage's beads. Without the picture, its colours are taken to be those of the first stage's concepts.

    `votes` says how much each cell of the last stage speaks for the answer, from 0 to 1. It then sizes the things.
    """
    if picture is None:
        picture = np.rint(255 * found.stages[0].colors[reading.stages[0].concepts]).astype(np.uint8)
    graded = _graded(picture)
    strong = [(stage.strengths - weak) / (1 - weak) for stage, weak in zip(reading.stages, BEADS.weak, strict=True)]
    # Skin and cloth are flat, and so weak in the first stage. They must still be filled in, to give a likeness.
    later = (Image.fromarray(each).resize(strong[0].shape[::-1], Image.Resampling.BICUBIC) for each in strong[1:3])
    strong[0] = np.maximum(strong[0], BEADS.subject * ease(np.sum([*map(np.asarray, later)], axis=0), 0.1, 1.1))
    grids = (_grid_beads(index, reading, strong[index], graded) for index in range(LAST_STAGE))
    return *grids, _things(reading.stages[-1], len(found.stages[-1].colors), reading.aspect, graded, votes)


def dots_of(picture: Pixels) -> Cells:
    """The picture itself, as plain dots that cover it."""
    aspect = picture.shape[1] / picture.shape[0]
    rows = max(round((_DOTS / aspect) ** 0.5), 1)
    columns = max(round(rows * aspect), 1)
    colors = _resized(Image.fromarray(picture), rows, columns)
    return Cells(grid_places(rows, columns), np.full(len(colors), 1.6 / rows), colors, np.zeros(len(colors), int))


@lru_cache(maxsize=64)
def grid_places(rows: int, columns: int) -> Points:
    """The middle of each cell, row after row from the top."""
    u, v = ((2 * np.arange(count) + 1) / count - 1 for count in (columns, rows))
    return np.asarray(u - 1j * v[:, None]).ravel()


def values_at(grid: Floats, places: Points) -> Floats:
    """From a value for each cell, (rows, columns), that of the cell in which each of these places lies."""
    return np.asarray(grid.ravel()[_cells_at(places, *grid.shape)])


def _cells_at(places: Points, rows: int, columns: int) -> NDArray[np.int64]:
    row = ((1 - places.imag) * rows / 2).astype(int).clip(0, rows - 1)
    return np.asarray(row * columns + ((1 + places.real) * columns / 2).astype(int).clip(0, columns - 1))


def _graded(picture: Pixels) -> Image.Image:
    """Brighter and richer, since beads cover only part of the ground."""
    colors = picture / np.float32(255)
    grey = (colors @ _LUMA)[..., None]
    exposure = min(0.96 / max(np.percentile(colors[::2, ::2].max(axis=-1), 96), 1e-3), BEADS.most_exposure)
    graded = max(exposure, 1) * (grey + BEADS.saturation * (colors - grey))
    graded = (graded / np.maximum(graded.max(axis=-1, keepdims=True), 1)).clip(0, 1) ** BEADS.shadows
    return Image.fromarray((255 * graded).astype(np.uint8))


def _resized(picture: Image.Image, rows: int, columns: int) -> Floats:
    """Cells x 3: the mean sRGB colour of each."""
    colors: Floats = np.asarray(picture.resize((columns, rows), Image.Resampling.BOX)).reshape(-1, 3) / 255
    return colors


def _grid_beads(index: int, reading: Reading, strong: Floats, picture: Image.Image) -> Cells:
    """`strong` is 0 for each cell whose bead is to be smallest, and 1 for the largest."""
    rows, columns = strong.shape
    places, order = _scattered(rows, columns)
    concepts, strong = reading.stages[index].concepts.ravel()[order], strong.ravel()[order].astype(float).clip(0, 1.1)
    cell = 2 * (reading.aspect / (rows * columns)) ** 0.5
    radii = cell * mix(BEADS.weakest[index], BEADS.strongest[index], strong) * (concepts >= 0)
    colors = _resized(picture, rows, columns)[order]
    colors *= 1 - BEADS.pale_dimming * colors.min(axis=1, keepdims=True) ** 2 * mix(1.0, 0.4, strong)[:, None]
    return Cells(places, radii, colors, np.maximum(concepts, 0).astype(int))


@lru_cache(maxsize=64)
def _scattered(rows: int, columns: int) -> tuple[Points, NDArray[np.int64]]:
    """Places that lie like a sunflower's seeds, as many to an area as the cells are, and the cell that each is in.

    The order is random but fixed. Drawing the strongest on top would make beads flick over one another.
    """
    seeds = sunflower(math.ceil(np.pi * (rows**2 + columns**2) / 4)) * np.hypot(rows, columns)
    places = seeds.real / columns + 1j * seeds.imag / rows
    places = np.random.default_rng([rows, columns]).permutation(places[(abs(places.real) < 1) & (abs(places.imag) < 1)])
    return places, _cells_at(places, rows, columns)


def sunflower(count: int) -> Points:
    """Points that fill the unit disc evenly, without rows."""
    numbers = np.arange(count)
    return np.asarray(np.sqrt((numbers + 0.5) / count) * np.exp(1j * np.pi * (3 - 5**0.5) * numbers))


def _things(stage: StageReading, count: int, aspect: float, picture: Image.Image, votes: Floats | None) -> Cells:
    """A bead for each of the `count` concepts, over the strongest patch of neighbouring cells that show it."""
    rows, columns = stage.concepts.shape
    patches, concepts = _patches(stage.concepts).ravel(), stage.concepts.ravel()
    weights = (stage.strengths.clip(0.3, 1) if votes is None else votes).ravel() * (concepts >= 0)
    cell_places, cell_colors = grid_places(rows, columns), _resized(picture, rows, columns)
    things = Cells(np.zeros(count, complex), np.zeros(count), np.zeros((count, 3)), np.arange(count))
    totals = np.bincount(patches, weights)
    for patch in (patch for patch in totals.argsort() if totals[patch] >= _LEAST_THING):  # The strongest stays.
        shares, concept = weights * (patches == patch) / totals[patch], concepts[patch]
        things.places[concept], things.colors[concept] = shares @ cell_places, shares @ cell_colors
        area = totals[patch] * 4 * aspect / (rows * columns)
        things.radii[concept] = np.clip(BEADS.thing * (area / np.pi) ** 0.5, *BEADS.thing_radii) * min(aspect, 1)
    things.radii[:] *= min((BEADS.things_cover * 4 * aspect / max(np.pi * (things.radii**2).sum(), 1e-9)) ** 0.5, 1)
    found = things.radii > 0
    things.places[found] = _parted(things.places[found], things.radii[found], aspect)
    return things


def _parted(places: Points, radii: Floats, aspect: float) -> Points:
    """The places of discs, moved just far enough that none hides another or leaves the picture or lies on its foot."""
    points = places.real * aspect + 1j * places.imag
    yielding = radii**2 / (radii[:, None] ** 2 + radii**2)  # The smaller of two gives way.
    for _ in range(20):
        apart = points[:, None] - points
        overlap = np.maximum(0.86 * (radii[:, None] + radii) - abs(apart), 0)
        points = points + 0.6 * (overlap * yielding * apart / np.maximum(abs(apart), 1e-6)).sum(axis=1)
        across, up = aspect - 0.9 * radii, 1 - 0.9 * radii
        points = points.real.clip(-across, across) + 1j * points.imag.clip(np.minimum(_FOOT - up, up), up)
    return np.asarray(points.real / aspect + 1j * points.imag)


def _patches(concepts: NDArray[np.int16]) -> NDArray[np.int64]:
    """For each cell, the number of the first cell that it is joined to by neighbours of the same concept."""
    rows, columns = concepts.shape
    labels, around = np.arange(rows * columns).reshape(rows, columns), np.pad(concepts, 1, constant_values=-2)
    while True:
        padded, least = np.pad(labels, 1), labels
        for row, column in np.ndindex(3, 3):
            near = np.s_[row : row + rows, column : column + columns]
            least = np.where(around[near] == concepts, np.minimum(least, padded[near]), least)
        if (least == labels).all():
            return labels
        labels = least
