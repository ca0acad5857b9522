"""The pictures of the photograph that introduces a class: whole, torn, and the patches of others that join it."""

from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from pellucid.engine import Box, Floats, Picture, Pixels, Points
from pellucid.explainers.edits import Caption
from pellucid.sketches.highlights import resized
from pellucid.sketches.lens.assets import ClassAssets
from pellucid.sketches.lens.pictures import PATCH_LABEL
from pellucid.sketches.lens.tearing import Tear, torn_out
from pellucid.sketches.photographs import Photograph, hottest_patch
from pellucid.sketches.study_pictures import study_picture

DOTS = 900
"""How many dots of dust become the first photograph."""
_WHOLE_PIXELS, _PATCH_PIXELS = 1400, 448
_MOST_OTHERS = 19
_LEAST_PEAK = 0.4
"""Another photograph gives a patch if the concept's heat in it reaches this share of the highest in any."""
_PATCH_SIDE = 0.5
"""As a share of the centre square's."""


class PhotoFacts(NamedTuple):
    """What layouts and sentences need to know of a featured photograph. They are cached, so it holds no picture."""

    row: int
    bounds: Box
    """In photo units, in which the centre square runs from -1 to 1."""
    focus: complex
    """The middle of what speaks for its class, in the same units."""
    real: bool
    """Whether it is the photograph itself, and not its beads."""
    caption: Caption


class FeaturedPhoto:
    """A photograph's pictures for the concept with a `rank`. Most are cut only when they are about to be drawn."""

    def __init__(self, group: ClassAssets, photo: Photograph, row: int, rank: int) -> None:
        self._photo = photo
        caption = (photo.caption or Caption()).model_copy(update={"photographer": photo.credit})
        self.facts = PhotoFacts(row, photo.bounds, _focus(group, row), photo.real, caption)
        self.tear = Tear.of(photo.bounds, group.found.heat[row, rank])
        self.whole = Picture(partial(_whole, photo), photo.bounds.width / photo.bounds.height, "the photo")
        self.patches = [
            Picture(partial(_patch, photo, self.tear, number), box.width / box.height, PATCH_LABEL)
            for number, box in enumerate(self.tear.boxes)
        ]
        self.others = _other_patches(group, row, rank)
        """Square patches of the class's other photographs that have much of the concept, best first."""

    @cached_property
    def dots(self) -> tuple[Points, Floats]:
        """`DOTS` places all over it, in photo units, and its colour at each."""
        points, colors = self._photo.dots(DOTS)
        rows = np.arange(DOTS) * len(points) // DOTS
        return points[rows], colors[rows]


def _focus(group: ClassAssets, row: int) -> complex:
    found = group.found
    evidence = np.tensordot((found.bank @ found.weights).clip(0), found.heat[row], 1) ** 2 + 1e-12
    down, across = ((np.indices(evidence.shape) + 0.5) * evidence).sum(axis=(1, 2)) / evidence.sum() / evidence.shape
    return complex(2 * across - 1, 1 - 2 * down)


@lru_cache(maxsize=2)
def _whole(photo: Photograph) -> Pixels:
    return photo.cut(pixels=_WHOLE_PIXELS).picture.load()


def _patch(photo: Photograph, tear: Tear, number: int) -> Pixels:
    return tear.patch(_whole(photo), photo.bounds, number)


def _other_patches(group: ClassAssets, featured: int, rank: int) -> list[Picture]:
    """Those that the study holds, among which a curator may have chosen, or else cuttings from its photographs."""
    found = group.found
    if (portrait := found.concepts[rank].portrait) and (portrait.patches or portrait.spare_patches):
        return [
            study_picture(found.study, file, partial(_stored_patch, number), PATCH_LABEL)
            for number, file in enumerate(portrait.patches[:_MOST_OTHERS])
        ]
    peaks = found.heat[:, rank].max(axis=(1, 2))
    rows = [row for row in group.album.rows if row != featured and peaks[row] > _LEAST_PEAK * peaks.max()]
    best = sorted(rows, key=lambda row: -peaks[row])[:_MOST_OTHERS]
    return [Picture(partial(_cut_patch, group, row, rank), label=PATCH_LABEL) for row in best]


def _stored_patch(number: int, pixels: Pixels) -> Pixels:
    return torn_out(resized(pixels, _PATCH_PIXELS).astype(np.uint8), number)


def _cut_patch(group: ClassAssets, row: int, rank: int) -> Pixels:
    if (photo := group.album.photograph(row)) is None:
        return np.zeros((1, 1, 4), np.uint8)
    box = hottest_patch(group.found.heat[row, rank], side=_PATCH_SIDE)
    return torn_out(photo.cut(box, pixels=_PATCH_PIXELS).picture.load(), row)
