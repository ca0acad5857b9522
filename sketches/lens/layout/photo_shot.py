"""One photo, or only its spark, or a visitor's picture, fed by a stream from each concept that counted in it."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Box, Ellipses, Floats, Images, Label, Line
from pellucid.explainers.lens import Shares, round_shares
from pellucid.sketches.lens.assets import ClassAssets
from pellucid.sketches.lens.layout.clouds import stream
from pellucid.sketches.lens.layout.constellation import constellation_tables
from pellucid.sketches.lens.layout.packing import Footprint, Packer, below, first_fit
from pellucid.sketches.lens.layout.shot_layout import LayoutContext, ShotLayout
from pellucid.sketches.lens.layout.tables import Field, changed, positions_in
from pellucid.sketches.lens.pictures import lit_photo
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.lens.sentences import percent
from pellucid.sketches.lens.visitor_spark import VisitorSpark
from pellucid.sketches.shots import caption_lines

_SLOTS = (-0.62 + 0.15j, 0.62 + 0.45j, 0.5 - 0.6j, -0.05 + 0.85j, -0.05 - 0.85j)
"""Where the concepts would like to stand, the most important first: along and across the stage, from -1 to 1."""
_LEAST_WEIGHT = 0.04
"""A concept with less of all that the concepts add to or take from the photo's logit is left out."""
_PHOTO_RADIUS, _VISITOR_RADIUS = 0.43, 0.5
"""As shares of the size of the largest concept's picture."""
_LEAST_VISITOR_SCALE = 0.45
_CORNER_ROOM = 1.2
"""A visitor's picture is square, so concepts keep this many of its radii from its middle."""


def lay_out_photo(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The photo in the middle, and round it its concepts, with areas in proportion to their parts of its logit."""
    group, photo = context.assets[shot.class_index], shot.row
    color = group.photo_colors[photo]
    photograph = group.album.photograph(photo)
    picture = lit_photo(group.found, photograph, photo, color) if photograph else None
    heading, credit = caption_lines(context.words, group.found.caption(photo))
    large, small = context.style.text.caption
    lines = [context.serif(heading, large), context.italic(credit, small)] if picture else []
    parts, exact = group.found.importance[photo], group.found.photo_shares(photo)
    layout, box = _mix(context, group, shot.rank, parts, exact, _PHOTO_RADIUS if picture else None, lines)
    x, y, sparks = box.centre.real, box.centre.imag, layout.sparks[group.index]
    sparks[[Field.X, Field.Y, Field.DEPTH, Field.SIZE, Field.SWAY], photo] = x, y, 0, 0.024, 0
    sparks[Field.OPACITY, photo] = picture is None
    ring = Ellipses(x, y, rx=0.07, width=0.002, color=color, opacity=0.8, blend=context.theme.blend)
    marks: tuple[Batch] = (Images(picture, x, y, size=box.width) if picture else ring,)
    return replace(layout, marks=marks, photo=picture)


def lay_out_visitor_mix(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The same for a visitor's picture. Where it has less of them than the class's photos do, concepts are smaller."""
    assert shot.visitor is not None
    return _visitor_mix(context, shot.visitor)


@lru_cache(maxsize=4)
def _visitor_mix(context: LayoutContext, spark: VisitorSpark) -> ShotLayout:
    group, scale = context.assets[spark.class_index], max(math.sqrt(spark.strength), _LEAST_VISITOR_SCALE)
    layout, box = _mix(
        context, group, spark.leader, spark.importances, spark.shares, _VISITOR_RADIUS, [], scale, _CORNER_ROOM
    )
    return replace(layout, visitor_box=box)


def _mix(
    context: LayoutContext,
    group: ClassAssets,
    leader: int,
    parts: Floats,
    exact: Shares,
    picture_radius: float | None,
    caption: list[Line],
    concept_scale: float = 1.0,
    corner_room: float = 1.0,
) -> tuple[ShotLayout, Box]:
    """The concepts and their streams, and the box that they leave for a picture with its `caption`, or for a spark.

    `parts` is what each concept adds to the logit, and `leader` the rank of the first.
    """
    stage, style = context.stage, context.style
    shares, weights = round_shares(exact.concepts, exact.unexplained), (abs(parts) + 1e-9) / (abs(parts) + 1e-9).sum()
    others = [int(rank) for rank in np.argsort(-weights) if rank != leader and weights[rank] >= _LEAST_WEIGHT]
    ranks = [leader, *others][: len(_SLOTS)]
    concepts, sparks = constellation_tables(context, group.index)
    concepts = changed(concepts, opacity=0, blur=style.concepts.hidden_blur)
    concepts[Field.OPACITY, ranks] = 1
    largest = min(0.62 * math.sqrt(stage.width * stage.height), 1.5)
    # The first concept stays on its own side, so that it need not cross the others.
    ahead = (positions_in(concepts)[leader] - positions_in(concepts)[ranks].mean()) / stage.along
    along = -stage.along if ahead.real > 0 else stage.along
    centre = stage.centre + along * (0.0 if picture_radius else 0.18)

    def arrange(attempt: int) -> tuple[Packer, float] | None:
        packer, scale = Packer(stage), 0.92**attempt
        radius = picture_radius * largest * scale if picture_radius else 0.24 * scale
        packer.take([Footprint(centre, radius * corner_room + 0.04)])
        if (label := Label.of(caption, 2 * radius + 0.2)).lines:
            under = centre + below(label, radius + 0.045)
            if packer.place_label(label, under, np.array([under])) is None:
                return None
        for rank, slot in zip(ranks, _SLOTS, strict=False):
            size = largest * scale * concept_scale * max(math.sqrt(weights[rank] / weights.max()), 0.2)
            share, em = percent(context.words, shares.concepts[rank]), style.text.photo_name * scale**0.5
            label = context.concept_label(group.concepts[rank], share, em, 0.6 * scale**0.5)
            offset = stage.at(slot * along) - centre
            # Names stand on the side away from the stream.
            near, above = centre + offset * min(1, 1.5 / abs(offset)), (slot * along).imag > 0.5
            outline = group.concepts[rank].images.outline
            if not packer.place_concept(
                concepts[:, rank], size, outline, label, near, 0.4 + 0.04 * attempt, above=above
            ):
                return None
        return packer, radius

    packer, radius = first_fit(arrange)
    streams = []
    for rank in (rank for rank in ranks if parts[rank] > 0):
        ends, colors = [complex(positions_in(concepts)[rank]), centre], [group.concepts[rank].decoration_color] * 2
        widths = [0.3 * concepts[Field.SIZE, rank], 0.3 * radius if picture_radius else 0.0]
        streams.append(stream(context, ends, widths, colors, weights[rank] * concept_scale**2, packer))
    sparks = changed(sparks, size=0, opacity=0, filament=0)
    layout = ShotLayout({group.index: concepts}, {group.index: sparks}, packer.labels, streams=(*streams,))
    return layout, Box.about(centre, 2 * radius, 2 * radius)
