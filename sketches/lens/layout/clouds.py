"""Gathering each concept's sparks into a cloud beside its picture, and the curves that join things.

Positions are x + iy, in picture units. `tables` describes the tables of concepts and sparks.
"""

import numpy as np

from pellucid.engine import Floats, Points, Strokes, ease, mix
from pellucid.sketches.lens.assets import ClassAssets
from pellucid.sketches.lens.layout.packing import Footprint, Packer
from pellucid.sketches.lens.layout.shot_layout import LayoutContext
from pellucid.sketches.lens.layout.tables import BODY_RADIUS, Field, new_table, positions_in
from pellucid.sketches.lens.style import SparkStyle

ALONG_FILAMENT = np.linspace(0, 1, 10)
"""The points of a filament, from its concept to its spark."""
_DIRECTIONS = np.exp(2j * np.pi * np.arange(16) / 16)[:, None]
_CURL_RADIANS = 0.6
_LARGE_CLOUD = 0.25
"""With this share of the photos, a cloud goes where its filaments cross no words."""


def spark_radii(group: ClassAssets, style: SparkStyle) -> Floats:
    """The stronger the network's answer to a photo, the larger its spark. Many photos make a finer dust."""
    scale = min(max((150 / len(group)) ** 0.25, 0.45), 1.25)
    return (style.least_radius + style.radius_range * group.strengths**2) * scale


def clouds(group: ClassAssets, concepts: Floats, packer: Packer, style: SparkStyle, only: int | None = None) -> Floats:
    """The table of a class's sparks. The more clearly a concept leads in a photo, the nearer its spark lies.

    With `only`, all sparks are hidden but those of the concept with that rank.
    """
    rng, grid = np.random.default_rng(group.index), packer.grid
    centres, radii = positions_in(concepts), BODY_RADIUS * concepts[Field.SIZE]
    free = ease(packer.clearance(grid), -0.03, 0.1) * ease(packer.clearance(grid, words_only=True), 0.04, 0.15)
    free = free * ease(packer.margin(grid, Footprint()), 0, 0.15) + 1e-9
    positions, shown = centres[group.leaders], np.ones(len(group), bool) if only is None else group.leaders == only
    for rank in np.unique(group.leaders[shown]):
        photos, offsets, radius = np.flatnonzero(group.leaders == rank), grid - centres[rank], radii[rank]
        reach = 0.06 + 0.24 * np.sqrt(len(photos) / len(group)) * (0.5 + radius)
        # Where it can, a spark keeps nearer to its own picture than to any other, and from behind a name.
        others = np.flatnonzero((np.arange(len(centres)) != rank) & (concepts[Field.OPACITY] > 0))
        gaps = abs(grid - centres[others, None]) - radii[others, None]
        allowed = free * (0.03 + ease(gaps.min(axis=0, initial=1), 0.05, 0.25))
        allowed *= 0.03 + ease(gaps.min(axis=0, initial=9) - (abs(offsets) - radius), -0.05, 0.1)
        if len(photos) > _LARGE_CLOUD * len(group):
            allowed *= 0.03 + _clear_of_words(centres[[rank]], grid, packer)
        # The sparks are drawn from a Gaussian beside the picture, in whichever direction has the most room.
        local, breadth = (offsets - _DIRECTIONS * (radius + 0.7 * reach)) / _DIRECTIONS, 0.9 * reach + 0.15 * radius
        densities = np.exp(-0.5 * (local.real / reach) ** 2 - 0.5 * (local.imag / breadth) ** 2) * allowed
        density = densities[densities.sum(axis=1).argmax()] + 1e-30
        cells = rng.choice(len(density), len(photos), p=density**1.3 / np.sum(density**1.3))
        drawn = offsets[cells] + packer.spacing * (rng.uniform(-0.5, 0.5, (len(photos), 2)) @ (1, 1j))
        positions[photos[np.argsort(-group.margins[photos])]] = centres[rank] + drawn[np.argsort(abs(drawn))]
        free = free * (1 - 0.85 * density / density.max())
    depths = concepts[Field.DEPTH, group.leaders] + rng.uniform(-0.3, 0.3, len(group))
    sizes, clear = spark_radii(group, style), shown * _clear_of_words(centres[group.leaders], positions, packer)
    return new_table(positions, size=sizes, depth=depths, opacity=shown * 1.0, sway=style.sway, haze=1, filament=clear)


def filaments(starts: Points, ends: Points) -> Points:
    """A curve from each start to each end, (curves, points). All bend the same way."""
    curl = np.exp(1j * _CURL_RADIANS * (ALONG_FILAMENT - 1))
    return np.asarray(starts[:, None] + (ends - starts)[:, None] * ALONG_FILAMENT * curl)


def stream(
    context: LayoutContext, ends: list[complex], widths: list[float], colors: list[Floats], share: float, packer: Packer
) -> Strokes:
    """A bundle of hairlines, which fades where it passes words. The lists hold its start and its end.

    `share`, from 0 to 1, gives the number of strands.
    """
    strands = 2 + int(context.style.lines.most_strands * share)
    rng, along, span = np.random.default_rng(strands), np.linspace(0, 1, 40), ends[1] - ends[0]
    across = rng.normal(0, 0.45, (strands, 1)).clip(-1, 1)
    width, waist = mix(widths[0], widths[1], ease(along)), 1 - 0.6 * np.sin(np.pi * along) ** 2
    wave = 0.02 * np.sin(np.pi * along) * np.sin(5 * along + rng.uniform(0, 2 * np.pi, (strands, 1)))
    sideways = across * width * waist + wave + 0.05 * abs(span) * np.sin(2 * np.pi * along)
    points = ends[0] + span * along + 1j * span / abs(span) * sideways
    clear = ease(packer.clearance(points, words_only=True), 0, 0.05)
    ends_fade = ease(along, 0.1, 0.45) * (ease(along, 0.9, 0.55) if widths[1] > 0.05 else ease(along, 1.05, 0.8))
    return Strokes(
        points.real,
        points.imag,
        width=context.style.lines.strand_width,
        color=np.broadcast_to(mix(colors[0], colors[1], ease(along, 0.3, 0.7)[:, None]), (*points.shape, 3)),
        opacity=rng.uniform(0.25, 0.8, (strands, 1)) * clear * ends_fade,
        blend=context.theme.blend,
    )


def _clear_of_words(starts: Points, ends: Points, packer: Packer) -> Floats:
    """1 for each filament that keeps clear of all words, and 0 for one that crosses any."""
    nearest: Floats = packer.clearance(filaments(starts, ends), words_only=True).min(axis=1)
    return ease(nearest, 0.0, 0.04)
