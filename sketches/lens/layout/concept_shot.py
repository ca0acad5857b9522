"""One concept filling the picture, and the same concept pulled apart into the steps that drew it."""

import math

import numpy as np

from pellucid.engine import Label, mix
from pellucid.sketches.lens.layout.clouds import clouds
from pellucid.sketches.lens.layout.constellation import approach
from pellucid.sketches.lens.layout.packing import Footprint, Packer
from pellucid.sketches.lens.layout.shot_layout import LayoutContext, ShotLayout
from pellucid.sketches.lens.layout.tables import BODY_RADIUS, Field, new_table
from pellucid.sketches.lens.script import Shot

SHEET_RADIUS = 0.46
"""Of the glass that holds one step, as a share of its picture's size."""
_OPEN_RADIANS = 0.8
"""How far the camera goes round the sheets."""
_STACK_DEPTH = 2.4
"""From the first sheet to the last, in picture units."""


def lay_out_concept(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The concept and its own sparks, with its description beside it, or under it where the stage is not wide."""
    group, stage = context.assets[shot.class_index], context.stage
    if beside := stage.width > 1.12 * stage.height:
        label = _description(context, shot, min(0.3 * stage.width + 0.05, 1.2))
        size = min(
            stage.height * min(0.47 / max(group.concepts[shot.rank].images.outline), 1.3),
            (stage.width - label.wrap) / (2.1 * BODY_RADIUS),
        )
        gap = min(0.06 + 0.2 * (stage.width - label.wrap - 2 * BODY_RADIUS * size), 0.5)
        side = 1 if (group.index + shot.rank) % 2 else -1
        centre = stage.centre + side * (label.wrap + gap) / 2 - 0.01j
        label_centre = centre - side * (BODY_RADIUS * size + gap + label.width / 2)
    else:
        label = _description(context, shot, stage.width, min(stage.height / 2.6, 1))
        size = min(1.28 * stage.width, (stage.height - label.height - 0.04) / (2.1 * BODY_RADIUS))
        gap = 0.04 + 0.3 * (stage.height - label.height - 0.04 - 2 * BODY_RADIUS * size)
        centre = stage.centre + 0.5j * (label.height + gap)
        label_centre = centre - 1j * (BODY_RADIUS * size + gap + label.height / 2)
    (concepts, hidden), packer = approach(context, shot, centre, size), Packer(stage)
    concepts[Field.SWAY, shot.rank] = context.style.concepts.close_up_sway
    packer.take([Footprint(centre, BODY_RADIUS * size), Footprint.of(label, label_centre)])
    sparks = np.where(
        group.leaders == shot.rank, clouds(group, concepts, packer, context.style.sparks, shot.rank), hidden
    )
    labels = tuple(label.at(label_centre, "start" if beside else "center"))
    return ShotLayout({group.index: concepts}, {group.index: sparks}, labels)


def lay_out_steps(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The sheets recede to the left, or upward in a tall picture, so that they read from the noise to the end."""
    if not shot.has_steps(context.assets):
        return lay_out_concept(context, shot)
    index, stage, words, upright = shot.class_index, context.stage, context.words, context.stage.upright
    numbers = context.assets[index].concepts[shot.rank].images.sheets.numbers
    count, (breadth, length) = len(numbers), sorted((stage.width, stage.height))
    front = min((breadth - (0.5 if upright else 0.2)) / (2 * SHEET_RADIUS), (0.58 if upright else 0.5) * length)
    sizes = front * np.geomspace(0.5, 1, count)
    half_widths = SHEET_RADIUS * sizes * math.cos(_OPEN_RADIANS) * 1.1
    strides = np.concatenate([[0], np.cumsum(np.geomspace(0.5, 1, count - 1))])
    run = min(length - 0.2 - half_widths[0] - half_widths[-1], 2.1 * half_widths.sum())
    along = run * (strides / strides[-1] - 0.5) + (half_widths[0] - half_widths[-1]) / 2
    # The sheets stand on one slanting line, which leaves room for their numbers.
    across = (front - sizes) * SHEET_RADIUS * (-0.5 if upright else 0.35) + (-0.08 if upright else 0.06)
    centres = stage.centre + stage.along * (along + 1j * across)
    depths, blur = _STACK_DEPTH * (strides / strides[-1] - 0.75), sizes * 0.012 * np.linspace(1, 0, count) ** 2
    sheets = new_table(centres, size=sizes, depth=depths, blur=blur, opacity=np.linspace(0.75, 0.9, count))

    (concepts, sparks), packer = approach(context, shot, complex(centres[-1]), front), Packer(stage)
    concepts[[Field.DEPTH, Field.SWAY], shot.rank] = depths[-1], 0
    for row in (count - 1, 0, *range(count - 2, 0, -1)):  # The last and the first are surest of their labels.
        text = words("step", number=words.number(numbers[row])) if numbers[row] else words("noise")
        label = Label.of([context.figure(text, context.style.text.step_number)], 0.3)
        radius = SHEET_RADIUS * sizes[row] + 0.045
        packer.place_label(label, 0j, centres[[row]] + (radius + label.width / 2 if upright else -1j * radius))
    angles = _OPEN_RADIANS * (1j if upright else -1)
    return ShotLayout({index: concepts}, {index: sparks}, packer.labels, sheets=sheets, camera_angles=angles)


def _description(context: LayoutContext, shot: Shot, wrap: float, scale: float = 1.0) -> Label:
    """The concept's name, the photos that it leads, and the network's outputs that are best aligned with it."""
    group, words, style = context.assets[shot.class_index], context.words, context.style.text
    concept, small, (name_size, leads_size) = group.concepts[shot.rank], max(scale, 0.8), style.close_up_heading
    key = "leads" if concept.photos_led else "leads_none"
    leads = words(key, count=words.number(concept.photos_led), all=words.number(len(group)))
    lines = [context.name(concept, name_size * scale), context.serif(leads, leads_size * small, gap=0.04 * scale)]
    if aligned := concept.aligned:
        heading_size, largest = style.aligned_heading
        lines.append(context.italic(words("leans"), heading_size * small, gap=0.15 * scale**2))
        for output in aligned:
            size = mix(0.04, largest * scale, output.cosine / aligned[0].cosine)
            lines.append(context.serif(words.name(output.key), size, gap=0.022 * scale, rows=1))
    return Label.of(lines + context.fitted_note(style.note * small, gap=0.12 * scale**2), wrap)
