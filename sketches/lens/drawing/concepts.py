"""The concepts' pictures, each as far as it has formed, the sheets that hold their steps, and the fog beside them."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from pellucid.engine import Batch, Ellipses, Floats, Images, Picture, Targets, ease, mix
from pellucid.sketches.lens.layout.blend import FAINTEST, ShotBlend
from pellucid.sketches.lens.layout.concept_shot import SHEET_RADIUS
from pellucid.sketches.lens.layout.shot_layout import ShotLayout
from pellucid.sketches.lens.layout.tables import BODY_RADIUS, Field, changed, positions_in
from pellucid.sketches.lens.pictures import FOG
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.lens.state import ConceptTargets

_LEAST_TARGET_RADIUS = 0.06
"""In picture units."""


def draw_concepts(blend: ShotBlend) -> Iterator[Batch]:
    """Each class's pictures, with the lesser ones behind, and a target on each that can be made out."""
    for index, table in blend.concepts.items():
        own = [concept.images for concept in blend.assets[index].concepts]
        layers = [
            (own[rank].affordable(picture, blend.frame.thrifty), rank, gain)
            for rank in np.flatnonzero(table[Field.OPACITY] > FAINTEST)[::-1].tolist()
            for picture, gain in own[rank].replay.at(table[Field.PROGRESS, rank])
        ]
        if layers:
            pictures, ranks, gains = zip(*layers, strict=True)
            yield _images(blend, pictures, table[:, ranks], gains)
        x, y, z, scale = blend.in_world(positions_in(table), table[Field.DEPTH])
        reach = np.maximum(0.9 * BODY_RADIUS * table[Field.SIZE], _LEAST_TARGET_RADIUS) * scale
        touchable = (table[Field.OPACITY] > 0.25) * (table[Field.PROGRESS] > 0.3)
        yield Targets(x, y, z, rx=reach, opacity=touchable, name=ConceptTargets(index))


def draw_sheets(blend: ShotBlend, shot: Shot, layout: ShotLayout, share: float) -> Iterator[Batch]:
    """As a shot's `share` rises to 1, the earlier steps slide out from behind the picture, each on a round glass."""
    if layout.sheets is None:
        return
    assets, style, thrifty = blend.assets, blend.assets.style.concepts, blend.frame.thrifty
    concept, front = assets[shot.class_index].concepts[shot.rank], blend.concepts[shot.class_index][:, [shot.rank]]
    table = np.array(mix(front, layout.sheets, share))
    table[:, -1:] = front
    table[Field.OPACITY] = shown = layout.sheets[Field.OPACITY] * ease(share, 0.4 if thrifty else 0.1, 0.9)
    x, y, z, scale = blend.in_world(positions_in(table), table[Field.DEPTH])
    radius, rim_blur = SHEET_RADIUS * table[Field.SIZE] * scale, 0.7 * table[Field.BLUR] * (not thrifty)
    color, theme = concept.decoration_color, assets.params.colors
    glass = partial(Ellipses, x, y, z, rx=radius, color=color, light=2.2, blend=theme.blend)
    if not thrifty:
        yield glass(blur=style.sheet_blur, opacity=style.sheet_opacity * shown, shade=1)
    yield glass(width=style.sheet_rim_width, blur=rim_blur, opacity=style.sheet_rim_opacity * shown, shade=0.9)
    yield _images(blend, concept.images.sheets.pictures[:-1], table[:, :-1])


def draw_fog(blend: ShotBlend, _shot: Shot, layout: ShotLayout, share: float) -> Iterator[Batch]:
    """The unexplained share, as two layers of fog that turn against each other within a ring."""
    if layout.fog is None or (shown := ease(share, 0.35, 1)) == 0:
        return
    (centre, radius), theme, style = layout.fog, blend.page.theme, blend.assets.style.concepts
    x, y, opacity = centre.real, centre.imag, style.fog_opacity * shown**2
    angles = np.array([blend.phase, 2 - blend.phase])
    yield Images(FOG, x, y, size=2 * radius, angle=angles, color=theme.muted, opacity=0.5 * opacity)
    yield Ellipses(x, y, rx=radius, width=0.004, color=theme.muted, opacity=0.6 * shown**2)


def images(
    blend: ShotBlend, pictures: Sequence[Picture], table: Floats, gains: ArrayLike = 1.0, angle: ArrayLike = 0.0
) -> Images:
    """A picture for each column of a table. `gains` multiply their opacities, and `angle` is in radians."""
    x, y, z, scale = blend.in_world(positions_in(table), table[Field.DEPTH])
    # In linear light, half opacity hardly dims a picture on a dark ground, and all but erases it on paper.
    strength, dark = table[Field.OPACITY].clip(0, 1), blend.page.theme.blend == "glow"
    opacity = (strength**1.8 if dark else 1 - (1 - strength) ** 2.6) * gains
    size = table[Field.SIZE] * scale
    # Without a GPU, blurring a large picture costs more than drawing it.
    blur = table[Field.BLUR] * scale * (ease(size, 0.8, 0.5) if blend.frame.thrifty else 1)
    return Images(pictures, x, y, z, size=size, angle=angle, blur=blur, opacity=opacity * (opacity > FAINTEST))


def _images(blend: ShotBlend, pictures: Sequence[Picture], table: Floats, gains: ArrayLike = 1.0) -> Images:
    """The same for concepts, which turn a little as they sway."""
    angle = 4 * table[Field.SWAY] * np.sin(blend.phase + 2 * table[Field.X])
    table = changed(table, size=table[Field.SIZE] * blend.assets.style.concepts.scale)
    return images(blend, pictures, table, gains, angle)
