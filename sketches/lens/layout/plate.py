"""A class as a naturalist's plate: its concepts in mirror symmetry, each with its name and a tally of its photos.

Positions are x + iy, and all lengths are in picture units.
"""

import math
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from pellucid.engine import Batch, Box, Floats, Images, Label, Line, Points, Strokes, Text
from pellucid.sketches.lens.assets import ClassAssets
from pellucid.sketches.lens.layout.packing import LABEL_PADDING, Footprint, Packer, below, first_fit
from pellucid.sketches.lens.layout.shot_layout import LayoutContext, ShotLayout
from pellucid.sketches.lens.layout.tables import BODY_RADIUS, new_table, relative_sizes
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.lens.sentences import percent, plate_note

_MARGIN, _INSET = 0.075, 0.06
"""The room outside the border, and inside it."""
_BORDER_GAP, _BORDER_WIDTHS = 0.011, (0.0026, 0.001)
"""Of the border's two lines, the outer first."""
_TALLY_GAP = 0.018
_STEP_SIZE = 0.221


class _Specimen(NamedTuple):
    """One concept on the plate: the size of its picture, and what hangs below that."""

    size: float
    drop: float
    """From the picture's middle to where its name begins."""
    label: Label
    tally: Points
    """A dot for each photo that it leads, measured from the middle of the tally's top."""
    pitch: float
    """The distance between dots."""

    @property
    def height_below(self) -> float:
        return self.label.height + (_TALLY_GAP - self.tally.imag.min() if len(self.tally) else 0)

    @property
    def width_below(self) -> float:
        return max(self.label.width, 2 * self.tally.real.max(initial=0))


def lay_out_plate(context: LayoutContext, shot: Shot) -> ShotLayout:
    """Every concept, sharp and still, with areas in proportion to the shares. The sparks are the tallies' dots."""
    group = context.assets[shot.class_index]
    stage, labels, marks = _surround(context, group)
    area, relative = stage.width * stage.height, relative_sizes(group.weights)
    sizes = relative * min(math.sqrt(0.95 * area / np.sum(relative**2)), stage.height / 1.1)
    text_size = min(context.style.text.plate_name, 0.085 * math.sqrt(area / len(relative)))

    def arrange(attempt: int) -> tuple[list[_Specimen], Points] | None:
        specimens = _specimens(context, group, sizes * 0.95**attempt, text_size * 0.985**attempt)
        centres = _place(specimens, Packer(stage))
        return None if centres is None else (specimens, centres)

    specimens, centres = first_fit(arrange)
    dots, radii = np.zeros(len(group), complex), np.zeros(len(group))
    for rank, ((_, drop, label, tally, pitch), centre) in enumerate(zip(specimens, centres.tolist(), strict=True)):
        label_centre, own = centre + below(label, drop), (group.leaders == rank) & ~group.found.led_by_rest
        labels += label.at(label_centre)
        dots[own], radii[own] = label_centre - 1j * (label.height / 2 + _TALLY_GAP) + tally, 0.24 * pitch
    concepts = new_table(centres, size=np.array([specimen.size for specimen in specimens]), opacity=1, progress=1)
    sparks = new_table(dots, size=radii, opacity=1)
    return ShotLayout({group.index: concepts}, {group.index: sparks}, tuple(labels), tuple(marks))


def _specimens(context: LayoutContext, group: ClassAssets, sizes: Floats, text_size: float) -> list[_Specimen]:
    columns = max(20, 10 * round(math.sqrt(max(concept.photos_led for concept in group.concepts)) / 4))
    words, pitch, specimens = context.words, 7 * text_size / columns, []
    for rank, (concept, size) in enumerate(zip(group.concepts, sizes.tolist(), strict=True)):
        name, em = words.name(concept.key), text_size * (1 if rank else 1.3)
        if not name.endswith(f" {rank + 1}"):  # One that has no name yet is numbered already.
            name = words("specimen", number=words.number(rank + 1), concept=name)
        share = context.figure(percent(words, concept.share), 0.62 * em)
        label = Label.of([Line(name, em, context.page.italic, context.theme.ink), share], 10 * em)
        row, column = np.divmod(np.arange(concept.photos_led), columns)
        in_row = np.minimum(concept.photos_led - row * columns, columns)
        tally = pitch * (column - (in_row - 1) / 2 - 1j * (row + 0.5))
        specimens.append(_Specimen(size, (concept.images.outline.drop + 0.01) * size, label, tally, pitch))
    return specimens


def _slots(others: int, stage: Box) -> list[list[complex]]:
    """Where the concepts after the first would like to stand, from the stage's centre: alone, or in mirrored pairs."""

    def left_side(count: int, raised: float = 0.0) -> list[complex]:
        turns = (np.arange(count) + 0.5 + raised) / max(count + raised, 1) - 0.5
        # The largest take the corners, where there is most room.
        turns = turns[np.argsort(abs(abs(turns) - 0.25).round(2), kind="stable")]
        offsets = 0.43 * np.exp(1j * np.pi * turns * (1 if stage.upright else 0.75))
        return list(-offsets.real * min(stage.width, 3.4) - 1j * offsets.imag * stage.height)

    pairs, odd = divmod(others, 2)
    if not odd or stage.upright:
        return [[slot, -slot.conjugate()] for slot in left_side(pairs, 0.5 * odd)] + [[0.4j * stage.height]] * odd
    # A wide plate has no room on its axis, so more and smaller ones on the right balance those on the left.
    left, right = left_side(pairs), [-slot.conjugate() for slot in left_side(pairs + 1)]
    return [[slot] for pair in zip_longest(left, right) for slot in pair if slot is not None]


def _place(specimens: list[_Specimen], packer: Packer) -> Points | None:
    """The centre of each picture, or None if they do not all fit."""
    centres, middle = list[complex](), packer.stage.centre
    across = packer.grid.real - middle.real
    for slots in [[0.1j], *_slots(len(specimens) - 1, packer.stage)]:
        pair = specimens[len(centres) : len(centres) + len(slots)]
        drop = max(each.drop for each in pair)
        radius, side = BODY_RADIUS * max(each.size for each in pair), np.sign(slots[0].real)
        width, height = max(each.width_below for each in pair), max(each.height_below for each in pair)
        text = Footprint(-1j * (drop + LABEL_PADDING + height / 2), 0.025, width / 2, height / 2)
        footprints = [Footprint(radius=radius + 0.02), text]
        allowed = side * across > max(radius, width / 2) + 0.03 if side else abs(across) < 1e-9
        if (first := packer.place(footprints, middle + slots[0], packer.grid[allowed])) is None:
            return None
        mirrored = [first, first - 2 * (first.real - middle.real)][: len(pair)]
        packer.take(footprints, mirrored[-1])
        # Both of a pair stand on one line, so that their names do.
        centres += [at - 1j * (drop - each.drop) for at, each in zip(mirrored, pair, strict=True)]
    return np.array(centres)


def _surround(context: LayoutContext, group: ClassAssets) -> tuple[Box, list[Text], list[Batch]]:
    """The stage that is left inside the border, the heading, the first concept's steps and the footnote, and those."""
    page, words, style, images = context.page.box, context.words, context.style.text, group.concepts[0].images
    border = Box(page.left + _MARGIN, page.bottom + 1.7 * _MARGIN, page.right - _MARGIN, page.top - _MARGIN)
    gaps = np.array([[0.0], [_BORDER_GAP]])
    left, right, bottom, top = border.left + gaps, border.right - gaps, border.bottom + gaps, border.top - gaps
    x, y = np.hstack([left, right, right, left, left]), np.hstack([bottom, bottom, top, top, bottom])
    sides = [np.stack([ends[:, :-1], ends[:, 1:]], axis=-1).reshape(-1, 2) for ends in (x, y)]
    marks: list[Batch] = [Strokes(*sides, width=np.repeat(_BORDER_WIDTHS, 4), color=context.theme.muted)]

    wrap, middle, (large, small) = border.width - 3 * _INSET, border.centre.real, style.plate_heading
    lines = [context.serif(words.name(group.key), large, rows=1), context.italic(words("heading"), small)]
    heading = Label.of(lines + context.fitted_note(style.plate_note), wrap)
    line = Line(plate_note(words, group), style.plate_note, context.page.serif, context.theme.muted, rows=3)
    note = Label.of([line], wrap)
    labels = [*heading.at(complex(middle, border.top - _INSET - heading.height / 2))]
    labels += note.at(complex(middle, border.bottom + 0.7 * _INSET + note.height / 2))
    floor, ceiling = border.bottom + 1.1 * _INSET + note.height, border.top - 1.3 * _INSET - heading.height
    if images.has_steps and border.height > 2:
        series, text = images.sheets.pictures, words("plate_growth", count=words.number(images.step_count))
        caption = Label.of([context.italic(text, style.plate_steps_caption)], wrap)
        labels += caption.at(complex(middle, floor + caption.height / 2))
        size, floor = min(_STEP_SIZE, wrap / len(series)), floor + caption.height
        across = middle + size * (np.arange(len(series)) - (len(series) - 1) / 2)
        marks.append(Images(series, across, floor + size / 2, size=size))
        floor += size + 0.02
    return Box(border.left + _INSET, floor, border.right - _INSET, ceiling), labels, marks
