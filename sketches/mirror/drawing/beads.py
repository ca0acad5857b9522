"""The beads of a sheet, a concept that is shown large, and the rims of lenses."""

import numpy as np

from pellucid.engine import Batch, Beads, Box, Ellipses, Floats, ease, mix, rgb
from pellucid.sketches.mirror.cells import LAST_STAGE, Cells
from pellucid.sketches.mirror.layout.beads import PlacedBeads, Showing, TouchedBeads
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.script import Focus
from pellucid.sketches.mirror.style import BEADS, TOUCH

_SMALLEST_RADIUS = 0.0008


def draw_beads(
    model: Model, cells: Cells, haze: Floats, stage: int | None, placed: PlacedBeads, at: Showing, mirrored: bool
) -> Beads | None:
    """A stage's beads, or with no stage the camera's own picture as flat dots."""
    outside = np.maximum(abs(placed.points.real) - at.screen.right, abs(placed.points.imag) - at.screen.top)
    if not len(rows := np.flatnonzero((placed.radii > _SMALLEST_RADIUS) & (outside < placed.radii))):
        return None
    if stage == LAST_STAGE:
        rows = rows[np.argsort(-placed.radii[rows], kind="stable")]  # Small things lie on large ones.
    atlas, concepts, colors = model.assets.atlases[stage or 0], cells.concepts[rows], cells.colors[rows]
    points, radii, haze = placed.points[rows], placed.radii[rows], haze[rows]
    if stage is None:
        return Beads(atlas, concepts, points.real, points.imag, radius=radii, color=colors.clip(0, 1), haze=1)
    # A hazy bead has the picture's colour alone, so that nothing jumps when its concept changes.
    own = (1 - BEADS.tint[stage] * model.params.tint) * (1 - haze)
    colors = mix(colors, atlas.colors[concepts], own[:, None])
    ground = rgb(model.params.colors.ground)
    colors = mix(colors, ground, BEADS.underlay_dimming * (stage == 0) * placed.underlying[rows, None])
    if focusing := sum(at.focuses.values()):
        focused = placed.focused[rows, None]
        colors = mix(colors, ground, TOUCH.dimming * (focusing - focused))
        colors = mix(colors, atlas.colors[concepts], focused * (1 - haze[:, None]))
    return Beads(
        atlas,
        concepts,
        points.real,
        points.imag,
        radius=radii,
        color=colors.clip(0, 1),
        haze=haze,
        feather=mix(BEADS.feather[stage], 0.55, haze),
        mirrored=mirrored,
        name=TouchedBeads(stage, concepts) if placed.presence > 0.3 else None,
    )


def draw_found(model: Model, placed: PlacedBeads) -> Ellipses | None:
    """A ring round each bead whose concept is shown large."""
    if not len(rows := np.flatnonzero((placed.focused > 0) & (placed.radii > _SMALLEST_RADIUS))):
        return None
    points, theme = placed.points[rows], model.params.colors
    opacity = 0.7 * placed.focused[rows] * ease(placed.radii[rows], 0, 0.01)
    return Ellipses(points.real, points.imag, rx=placed.radii[rows], width=0.003, color=theme.ink, opacity=opacity)


def draw_focus(model: Model, room: Box, focus: Focus, share: float, mirrored: bool) -> list[Batch]:
    """A concept large, at one end of the picture's room. It comes into focus as it grows."""
    radius, theme = TOUCH.focus[focus.stage], model.params.colors
    centre = room.centre + focus.side * room.along * max(max(room.width, room.height) / 2 - radius - 0.1, 0)
    x, y, radius = centre.real, centre.imag, radius * mix(0.7, 1.0, share)
    atlas, haze = model.assets.atlases[focus.stage], 1 - share
    return [
        Ellipses(x, y, rx=radius + 0.03, color=theme.ground, opacity=ease(share, 0, 0.7)),
        Beads(atlas, focus.concept, x, y, radius=radius, haze=haze, opacity=share, mirrored=mirrored, name=focus),
        Ellipses(x, y, rx=radius + 0.03, width=0.003, color=theme.ink, opacity=0.7 * share),
    ]


def draw_lenses(model: Model, at: Showing) -> Ellipses | None:
    """The rim of each finger's lens."""
    if not at.lenses:
        return None
    centres, radii = (np.array(values) for values in zip(*at.lenses, strict=True))
    opacity = 0.75 * ease(radii, 0, TOUCH.lens) * np.array(at.calms)
    return Ellipses(centres.real, centres.imag, rx=radii, width=0.004, color=model.params.colors.ink, opacity=opacity)
