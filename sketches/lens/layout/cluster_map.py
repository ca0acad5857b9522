"""The cluster map: every photo's spark where the study put its mix of concepts, so that like mixes lie together."""

import cmath
import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Box, Ellipses, Floats, Label, Line, Points
from pellucid.sketches.lens.assets import ClassAssets
from pellucid.sketches.lens.layout.clouds import spark_radii
from pellucid.sketches.lens.layout.constellation import constellation_tables
from pellucid.sketches.lens.layout.packing import Footprint, Packer, below, first_fit, spread_over
from pellucid.sketches.lens.layout.shot_layout import LayoutContext, ShotLayout
from pellucid.sketches.lens.layout.tables import Field, changed, new_table
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.lens.visitor_spark import VisitorSpark

_MOST_NAMED = 5
_MOST_SHRINKINGS = 5
_CELL = 0.13
"""The side, in picture units, of the squares in which sparks are counted as one obstacle."""
_VISITOR_OFFSET = 0.05
"""How far a visitor's spark lies from that of the photo most like it, toward those of the next."""


def lay_out_map(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The sparks, with the concepts that lead most photos each beside its own."""
    return _map(context, context.assets[shot.class_index], None)


def lay_out_visitor_map(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The map with a visitor's picture in its place, where in a `visitor_spark` shot it has shrunk to its spark."""
    layout = _visitor_map(context, context.assets[shot.class_index], shot.visitor)
    assert layout.visitor_box is not None
    if shot.kind == "visitor_map":
        return replace(layout, visitor_label=None)
    return replace(layout, visitor_box=Box.about(layout.visitor_box.centre, 0, 0))


def _map(context: LayoutContext, group: ClassAssets, visitor: VisitorSpark | None) -> ShotLayout:
    stage, words, style = context.stage, context.words, context.style
    positions = spread_over(stage, group.found.places, 0.72, most_stretch=1.6)
    cells = [Footprint(cell, 0.08) for cell in (np.unique(np.round(positions / _CELL)) * _CELL).tolist()]
    led = np.array([concept.photos_led for concept in group.concepts])
    named = [rank for rank in np.argsort(-led, kind="stable")[:_MOST_NAMED] if led[rank] > 0.04 * len(group)]

    def arrange(attempt: int) -> tuple[Packer, Floats, tuple[complex, Label | None]] | None:
        packer = Packer(stage)
        packer.take(cells)
        placed = _place_visitor(context, visitor, positions, packer) if visitor else (0j, None)
        if note := context.fitted_note(style.text.note):
            packer.place_label(Label.of(note, 0.95), stage.at(-1 + 1j))
        concepts = changed(constellation_tables(context, group.index)[0], opacity=0, blur=style.concepts.hidden_blur)
        # The pictures shrink together, and after that the least are left out.
        for rank in named[: max(_MOST_NAMED + _MOST_SHRINKINGS - attempt, 0)]:
            count = words("led", count=words.number(led[rank]), all=words.number(len(group)))
            label = context.concept_label(group.concepts[rank], count, style.text.map_name, 0.55)
            own = positions[group.leaders == rank]
            near = complex(np.median(own.real), np.median(own.imag))
            size = (0.35 + 0.8 * math.sqrt(led[rank] / len(group))) * 0.85 ** min(attempt, _MOST_SHRINKINGS)
            outline = group.concepts[rank].images.outline
            if not packer.place_concept(concepts[:, rank], size, outline, label, near, 1.0 + 0.05 * attempt):
                return None
            concepts[Field.OPACITY, rank] = 0.9
        return packer, concepts, placed

    packer, concepts, (place, visitor_label) = first_fit(arrange)
    sparks = new_table(positions, size=1.5 * spark_radii(group, style.sparks), opacity=1, haze=1.2)
    layout = ShotLayout({group.index: concepts}, {group.index: sparks}, packer.labels)
    if visitor is None:
        return layout
    side, marks = style.sparks.visitor_picture_side, _visitor_marks(context, group, visitor, place)
    return replace(layout, marks=(*marks,), visitor_box=Box.about(place, side, side), visitor_label=visitor_label)


_visitor_map = lru_cache(maxsize=4)(_map)


def _place_visitor(
    context: LayoutContext, spark: VisitorSpark, positions: Points, packer: Packer
) -> tuple[complex, Label | None]:
    """Take room for the spark and its label: beside the photo most like it or, if it lies apart, clear of them all."""
    nearest, style = complex(positions[spark.neighbours[0]]), context.style.sparks
    toward = complex(positions[list(spark.neighbours)].mean()) - nearest
    place, radius = nearest + _VISITOR_OFFSET * cmath.exp(1j * cmath.phase(toward)), 0.6 * style.visitor_picture_side
    if spark.apart and (outside := packer.place([Footprint(radius=1.3 * radius)], nearest)) is not None:
        place = outside
        packer.taken.pop()  # The label comes only when the picture has shrunk, so it may have some of that room.
    packer.take([Footprint(place, style.visitor_ring_radius)])
    line = Line(context.words("visitor_label"), context.style.text.photo_name, context.page.italic, context.theme.ink)
    label = Label.of([line], 0.6)
    centre = packer.place([Footprint.of(label)], place + below(label, style.visitor_ring_radius))
    packer.take([Footprint(place, radius)])
    return place, None if centre is None else label.at(centre)


def _visitor_marks(context: LayoutContext, group: ClassAssets, spark: VisitorSpark, place: complex) -> list[Batch]:
    """The spark with a halo and a ring."""
    style, theme = context.style.sparks, context.theme
    color = theme.ink if spark.apart or spark.led_by_rest else group.concepts[spark.leader].decoration_color
    radius, x, y = style.visitor_radius, place.real, place.imag
    return [
        Ellipses(x, y, rx=2 * radius, blur=2 * radius, color=color, opacity=style.halo_opacity, blend=theme.blend),
        Ellipses(x, y, rx=style.visitor_ring_radius, width=0.006, color=theme.ink),
        Ellipses(x, y, rx=radius, color=color),
    ]
