"""The constellation: a class's concepts with areas in proportion to their shares, each with its cloud of sparks.

It may make room for one more disc: the featured photograph, or the fog of what is unexplained.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from pellucid.engine import Ellipses, Floats, Label
from pellucid.sketches.lens.assets import ClassAssets
from pellucid.sketches.lens.featured import DOTS
from pellucid.sketches.lens.layout.clouds import clouds
from pellucid.sketches.lens.layout.packing import Footprint, Packer, below, first_fit, spread_over
from pellucid.sketches.lens.layout.shot_layout import LayoutContext, PhotoPose, ShotLayout
from pellucid.sketches.lens.layout.tables import BODY_RADIUS, Field, changed, new_table, positions_in, relative_sizes
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.lens.sentences import percent

Variant = Literal["figures", "names", "photo", "fog"]
"""Only the first gives each concept's share as a figure. The last two make room for a disc."""
_MOST_COVERED = 0.5
"""The share of the stage that the pictures may take."""
_NAMES_PER_AREA = 1.1
_DIMMED = 0.25
"""The opacity of the concepts to which the first spark does not go."""
_PHOTO_RADIUS = 0.19
"""Half the featured photograph's diagonal, as a share of the root of the stage's area."""
_AREA_RADIUS = 0.32
"""That of a disc as large as what shows of a drawn picture, as a share of the picture's size."""


class _Arrangement(NamedTuple):
    packer: Packer
    concepts: Floats
    """Their table, with only positions and sizes."""
    extra: Footprint
    """The disc of the photograph or the fog."""


def lay_out_constellation(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The whole class."""
    layout = _constellation(context, shot.class_index, _variant_of(shot))[0]
    dust = np.resize(positions_in(layout.sparks[shot.class_index]), DOTS)
    return replace(layout, dust=dust)


def lay_out_gathering(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The concepts beside the featured photograph, before the sparks have come."""
    photo, leaders = shot.featured, context.assets[shot.class_index].leaders
    home, (_, _, disc) = _constellation(context, shot.class_index, "photo" if photo else "names")
    sparks, pose = home.sparks[shot.class_index], None
    away = 0.6 * positions_in(sparks) + 0.4 * positions_in(home.concepts[shot.class_index])[leaders]
    if photo:
        away[photo.row] = disc.centre
        scale = 2 * disc.radius / math.hypot(photo.bounds.width, photo.bounds.height)
        pose = PhotoPose(disc.centre.real, disc.centre.imag, scale)
    return replace(home, sparks={shot.class_index: changed(sparks, away, opacity=0, filament=0)}, featured=pose)


def lay_out_first_spark(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The same once a spark has flown from the photograph to its leading concept. The other concepts are dimmed."""
    gathering, index = lay_out_gathering(context, shot), shot.class_index
    if shot.featured is None:
        return gathering
    home, (_, _, disc) = _constellation(context, index, "photo")
    row, concepts, sparks = shot.featured.row, home.concepts[index], gathering.sparks[index].copy()
    leader, spark = int(context.assets[index].leaders[row]), complex(positions_in(home.sparks[index])[row])
    if abs(spark - disc.centre) < disc.radius:  # Its own place is still under the photograph.
        centre = complex(positions_in(concepts)[leader])
        spark = centre + BODY_RADIUS * concepts[Field.SIZE, leader] * (spark - centre) / abs(spark - centre)
    sparks[:, row] = home.sparks[index][:, row]
    ring = _single_out(context, sparks, row, spark)
    concepts = changed(concepts, opacity=np.where(np.arange(concepts.shape[1]) == leader, 1, _DIMMED))
    return replace(gathering, concepts={index: concepts}, sparks={index: sparks}, marks=(ring,))


def lay_out_sparks(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The same once all the sparks have come, and the photograph has shrunk to its own."""
    home, _ = _constellation(context, shot.class_index, "photo" if shot.featured else "names")
    if shot.featured is None:
        return home
    sparks = home.sparks[shot.class_index].copy()
    spark = complex(positions_in(sparks)[shot.featured.row])
    ring, pose = _single_out(context, sparks, shot.featured.row, spark), PhotoPose(spark.real, spark.imag, 0)
    return replace(home, sparks={shot.class_index: sparks}, marks=(ring,), featured=pose)


def _single_out(context: LayoutContext, sparks: Floats, row: int, at: complex) -> Ellipses:
    """Make one spark of this table large and still, at a position. Gives the ring round it."""
    sparks[[Field.X, Field.Y, Field.DEPTH, Field.SWAY, Field.SIZE], row] = at.real, at.imag, 0, 0, 0.02
    return Ellipses(at.real, at.imag, rx=0.055, width=0.004, color=context.theme.ink)


def lay_out_unexplained(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The concepts beside a disc of fog, whose area is the share that they leave."""
    home, (_, _, disc) = _constellation(context, shot.class_index, "fog")
    return replace(home, fog=(disc.centre, disc.radius))


def constellation_tables(context: LayoutContext, index: int) -> tuple[Floats, Floats]:
    """The tables of a class's concepts and sparks in its constellation, from which other shots start. Do not edit."""
    layout = _constellation(context, index, "figures")[0]
    return layout.concepts[index], layout.sparks[index]


def approach(
    context: LayoutContext, shot: Shot, position: complex, size: float, spread: float | None = None
) -> tuple[Floats, Floats]:
    """New tables, in which the shot's concept has this position and size. The rest draw apart, and are unseen."""
    home = _constellation(context, shot.class_index, _variant_of(shot))[0]
    concepts, sparks = home.concepts[shot.class_index], home.sparks[shot.class_index]
    origin = positions_in(concepts)[shot.rank]
    spread = spread or min(max(size / concepts[Field.SIZE, shot.rank], 1.1), 2.2)
    concepts, sparks = (changed(each, position + (positions_in(each) - origin) * spread) for each in (concepts, sparks))
    concepts = changed(concepts, opacity=0, blur=concepts[Field.BLUR] + 0.03)
    concepts[[Field.SIZE, Field.DEPTH, Field.BLUR, Field.OPACITY], shot.rank] = size, 0, 0, 1
    return concepts, changed(sparks, opacity=0, filament=0)


def _variant_of(shot: Shot) -> Variant:
    """The constellation that follows a shot, so that its concepts come straight to their places."""
    return "names" if shot.brief else "photo" if shot.featured else "figures"


@lru_cache(maxsize=64)
def _constellation(context: LayoutContext, index: int, variant: Variant) -> tuple[ShotLayout, _Arrangement]:
    group, stage, style = context.assets[index], context.stage, context.style.concepts
    area, relative = stage.width * stage.height, relative_sizes(group.weights)
    first = max(max(abs(concept.share) for concept in group.found.concepts), 1e-3)
    fog = math.sqrt(group.found.unexplained / first) if variant == "fog" else 0.0
    highest = min(stage.width, stage.height - 0.16) / (2.04 * BODY_RADIUS * max(0.85 * fog, 1))
    covering = math.sqrt(_MOST_COVERED * area / (math.pi * (np.sum(relative**2) + fog**2))) / BODY_RADIUS
    largest = min(highest, covering)

    def arrange(attempt: int) -> _Arrangement | None:
        size, scale = largest * 0.95**attempt, 0.975**attempt
        radius = _PHOTO_RADIUS * math.sqrt(area) * scale if variant == "photo" else _AREA_RADIUS * fog * size
        return _arrange(context, group, relative * size, scale, variant, radius)

    packer, concepts, _ = arrangement = first_fit(arrange)
    least, added = style.lesser_opacities
    opacity = np.array([1, *least + added * relative[1:]])
    concepts = changed(concepts, depth=relative * 0.9 - 0.9, opacity=opacity, sway=style.sway, progress=1)
    sparks = {} if variant == "fog" else {index: clouds(group, concepts, packer, context.style.sparks)}
    return ShotLayout({index: concepts}, sparks, packer.labels), arrangement


def _arrange(
    context: LayoutContext, group: ClassAssets, sizes: Floats, scale: float, variant: Variant, extra_radius: float
) -> _Arrangement | None:
    """Each concept as near to its position by proximity as the others allow, or None if they do not all fit.

    `scale` is a factor on the size of the words.
    """
    stage, words, style = context.stage, context.words, context.style.text
    packer, wanted = Packer(stage), spread_over(stage, group.found.proximity, 0.9) - stage.centre
    # The first stands off centre, toward the heading. Classes alternate sides, which also spares the screen.
    side = -stage.along if stage.upright or group.index % 2 == 0 else stage.along
    wanted *= 1 if (wanted[0] / side).real >= 0 else -1
    wanted[0] = side * min(0.17 * max(stage.width, stage.height), 0.7)
    if not _place_heading(context, group, packer, side, scale):
        return None
    disc = Footprint()
    if variant == "fog":
        if (disc := _place_fog(context, group, packer, -side, extra_radius, scale)) is None:  # type: ignore[assignment]
            return None
        wanted = wanted * 0.6 + side * 0.5

    positions, spared, most_named = [], [], 1 + _NAMES_PER_AREA * stage.width * stage.height
    for rank, (concept, size) in enumerate(zip(group.concepts, sizes.tolist(), strict=True)):
        (reach, drop), em = concept.images.outline, (style.lesser_name if rank else style.lead_name) * scale
        share, key = percent(words, concept.share), "lead_share" if group.found.shares_of_logit else "lead_evidence"
        figure = "" if variant != "figures" else share if rank else words(key, share=share)
        label = context.concept_label(concept, figure, em, 8.5 * em)
        body, offset = Footprint(radius=(radius := reach * size) + 0.02), below(label, drop * size)
        named = rank < most_named
        near = stage.centre + complex(wanted[rank])
        if (position := packer.place([body, Footprint.of(label, offset)] if named else [body], near)) is None:
            return None
        positions.append(position)
        if named:
            packer.labels += (*label.at(position + offset),)
            # No other picture may come as near to the name as its own.
            packer.take([Footprint.of(label, position + offset - 0.06j * scale)])
        if rank == 0 and variant != "fog":
            # Room is kept for the photograph or for the sparks, and given back once the other concepts are placed.
            room = extra_radius or 0.42 * radius * math.sqrt(2 * concept.photos_led / len(group))
            if packer.place([Footprint(radius=room)], position - side * radius - 0.4j * radius) is not None:
                spared.append(disc := packer.taken[-1])
            elif variant == "photo":
                return None
    packer.taken = [each for each in packer.taken if each not in spared]
    return _Arrangement(packer, new_table(np.array(positions), size=sizes), disc)


def _place_heading(context: LayoutContext, group: ClassAssets, packer: Packer, side: complex, scale: float) -> bool:
    """Whether the class's name finds room at the top, on this side."""
    stage, words, style = context.stage, context.words, context.style.text
    large, small = style.class_heading
    lines = [
        context.serif(words.name(group.key), large * scale),
        context.italic(words("heading"), small * scale, 0.025),
    ]
    wrap = stage.width - 0.2 if stage.upright else 1.1 * scale
    heading = Label.of(lines + context.fitted_note(style.note * scale), wrap)
    footprint = Footprint.of(heading, 0.05j)._replace(radius=0.05)
    if (corner := packer.place([footprint], stage.at(side.real + 1j) - 0.1 * side.real)) is not None:
        align: Literal["center", "left", "right"] = "center" if stage.upright else "left" if side.real < 0 else "right"
        packer.labels += (*heading.at(corner + 0.05j, align),)
    return corner is not None


def _place_fog(
    context: LayoutContext, group: ClassAssets, packer: Packer, side: complex, radius: float, scale: float
) -> Footprint | None:
    """The fog's disc at this end of the stage, with its words inside it if they fit, and otherwise under it."""
    stage, words, (large, small) = context.stage, context.words, context.style.text.rest
    key = "rest_share" if group.found.shares_of_logit else "lead_evidence"
    figure = context.serif(words(key, share=percent(words, group.found.unexplained)), small * scale, 0.03, rows=1)
    label = Label.of([context.serif(words("rest"), large * scale, rows=1), figure], 0.9 * scale)
    offset = 0j if math.hypot(label.width, label.height) < 1.8 * radius else below(label, radius)
    near = stage.centre + side * min(0.3 * max(stage.width, stage.height), 1.2)
    if (centre := packer.place([Footprint(radius=radius + 0.06), Footprint.of(label, offset)], near)) is None:
        return None
    packer.labels += (*label.at(centre + offset),)
    return Footprint(centre, radius)
