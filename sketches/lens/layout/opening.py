"""The way from the title to a concept: a photograph fills the picture, is named, tears, and melts into the concept."""

import math

import numpy as np

from pellucid.engine import Box, Label
from pellucid.sketches.lens.featured import PhotoFacts
from pellucid.sketches.lens.layout.constellation import approach
from pellucid.sketches.lens.layout.shot_layout import LayoutContext, PhotoPose, ShotLayout
from pellucid.sketches.lens.layout.tables import Field, changed
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.shots import caption_lines

_MOST_ZOOM = 1.85
"""A photograph covers the picture if that makes it at most this much larger than when all of it shows."""
_NAMED_SHARE = 0.58
"""Of the stage's longer side, the most that a photograph takes beside its name."""
_SMALL_AND_LARGE_PIXELS = (1280, 3000)
_FIRST_PROGRESS = 0.4
"""How far a concept has formed when it first shows through the patches."""


def lay_out_title(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The title, or nothing. The dust round it is the same in every performance, and so joins one to the next."""
    return ShotLayout({}, {}, tuple(context.page.title(context.words)) if shot.kind == "title" else ())


def lay_out_photograph(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The photograph as large as the picture. In a `beads` shot, the dust has only just found its shape."""
    if shot.featured is None:
        return ShotLayout({}, {})
    bounds, box = shot.featured.bounds, context.page.box
    whole, covering = sorted((box.width / bounds.width, box.height / bounds.height))
    scale = covering if covering <= _MOST_ZOOM * whole else whole
    # What the machine goes by comes to the middle, as far as the photograph reaches. Heads tend to be above that.
    wanted = -scale * (shot.featured.focus + 0.12j)
    spare = (np.multiply(scale, (bounds.width, bounds.height)) - (box.width, box.height)).clip(0) / 2
    x, y = np.clip((wanted.real, wanted.imag), -spare, spare).tolist()
    pose = PhotoPose(x, y, scale, opacity=shot.kind == "photograph")
    return ShotLayout({}, {}, featured=pose)


def lay_out_named(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The whole photograph beside the name of its class, or above it. Without a photograph, the name stands alone."""
    stage, photo = context.stage, shot.featured
    if photo is None:
        return ShotLayout({}, {}, tuple(_verdict(context, shot, None, stage.width - 0.2).at(stage.centre)))
    beside, gap = stage.width > 1.25 * stage.height, 0.16
    if beside:
        scale = _fitting(photo.bounds, _NAMED_SHARE * stage.width, stage.height - 0.06)
        length = scale * photo.bounds.width
        label = _verdict(context, shot, photo, min(stage.width - length - gap, 1.6))
    else:
        label = _verdict(context, shot, photo, stage.width, min(stage.height / 2.4, 1))
        scale = _fitting(photo.bounds, stage.width, stage.height - label.height - gap)
        length = scale * photo.bounds.height
    along, words = (1, label.width) if beside else (-1j, label.height)
    centre, label_centre = stage.centre - along * (words + gap) / 2, stage.centre + along * (length + gap) / 2
    labels = tuple(label.at(label_centre, "start" if beside else "center"))
    return ShotLayout({}, {}, labels, featured=PhotoPose(centre.real, centre.imag, scale))


def lay_out_melting(context: LayoutContext, shot: Shot) -> ShotLayout:
    """From the torn photograph, or from noise, to the concept that fills the picture."""
    stage, box, style, pose = context.stage, context.page.box, context.style.concepts, None
    if shot.featured and shot.kind != "wall":
        scale = _fitting(shot.featured.bounds, 0.94 * stage.width, 1.04 * stage.height)
        joined, melted = shot.kind != "torn", shot.kind == "melting"
        pose = PhotoPose(stage.centre.real, stage.centre.imag, scale, torn=1, joined=joined, melted=melted)
    breadth = min(stage.width, stage.height)
    if shot.kind == "wall":
        # A long wall is not filled from end to end, or only a sliver of the concept would show.
        portrait = context.assets[shot.class_index].found.concepts[shot.rank].portrait
        size = float(np.interp(portrait.size if portrait else 0, _SMALL_AND_LARGE_PIXELS, style.wall_sizes))
        centre, size = 0j, size * min(math.sqrt(box.width * box.height / (4 * 16 / 9)), 1.5)
    else:
        outline = context.assets[shot.class_index].concepts[shot.rank].images.outline
        centre, size = stage.centre, (0.48 if shot.kind == "melting" else 0.36) * breadth / max(outline)
    concepts, _ = approach(context, shot, centre, size, spread=2.2)
    if shot.kind == "noise":
        concepts = changed(concepts, progress=0, sway=0, blur=0, opacity=0.7 * concepts[Field.OPACITY])
    elif shot.kind in ("torn", "patches"):
        concepts[[Field.OPACITY, Field.PROGRESS], shot.rank] = np.array([0, _FIRST_PROGRESS])
    else:
        concepts[Field.SWAY, shot.rank] = style.close_up_sway
    return ShotLayout({shot.class_index: concepts}, {}, featured=pose)


def _fitting(bounds: Box, width: float, height: float) -> float:
    """The largest scale at which a photograph fits."""
    return min(width / bounds.width, height / bounds.height)


def _verdict(context: LayoutContext, shot: Shot, photo: PhotoFacts | None, wrap: float, scale: float = 1.0) -> Label:
    """The name of the class, which is the machine's answer only if it named the photograph rightly, and any caption."""
    group, words, style = context.assets[shot.class_index], context.words, context.style.text
    (small, large), (heading, credit) = style.verdict, caption_lines(words, photo.caption if photo else None)
    says = words("says") if photo and group.named_rightly[photo.row] else ""
    lines = [
        context.italic(says, small * scale),
        context.serif(words.name(group.key), large * scale, rows=1),
        context.serif(heading, style.caption[0], gap=0.1 * scale),
        context.italic(credit, style.caption[1], gap=0.02 if heading else 0.08),
    ]
    return Label.of(lines, wrap)
