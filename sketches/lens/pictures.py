"""The concepts' pictures and the photos, fitted to the theme. Each is decoded when it is first drawn.

Pixels are RGBA bytes, (rows, columns, 4).
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from pellucid.common.errors import UserError
from pellucid.engine import Floats, Picture, Pixels, Theme, cut_out, ease
from pellucid.explainers.lens import LensClass, LensConcept
from pellucid.explainers.portraits import open_picture
from pellucid.explainers.study import Study
from pellucid.sketches.highlights import PHOTO_PIXELS, highlighted, resized
from pellucid.sketches.photographs import Photograph
from pellucid.sketches.study_pictures import concept_picture, study_picture

_MOST_SHEETS = 5
_BRIEF_STEPS = 4
_BUBBLE_PIXELS, _PATCH_PIXELS = 384, 192
_MOST_THRIFTY_PIXELS = 2000
_OUTLINE_PIXELS = 64
_STEPS_LABEL = "the recorded steps"
PATCH_LABEL = "the photos' patches"


@dataclass(frozen=True, eq=False)
class Steps:
    """Recorded steps of the optimisation that drew a concept. The finished picture is last, and may be the only one.

    `progress` runs from 0 at the first to 1 at the last.
    """

    numbers: tuple[int, ...]
    pictures: tuple[Picture, ...]

    def thinned(self, most: int) -> "Steps":
        """At most so many, evenly spread from the first to the last."""
        rows = np.linspace(0, len(self.numbers) - 1, min(most, len(self.numbers))).round().astype(int)
        return Steps(tuple(self.numbers[row] for row in rows), tuple(self.pictures[row] for row in rows))

    def at(self, progress: float) -> list[tuple[Picture, float]]:
        """The one or two pictures to draw, with their opacities."""
        whole, part = divmod(min(max(progress, 0), 1) * (len(self.pictures) - 1) + 1e-6, 1)
        pair = zip(self.pictures[int(whole) :], (1 - part**3, part), strict=False)
        return [(picture, opacity) for picture, opacity in pair if opacity > 1e-3]

    def near(self, progress: float) -> tuple[Picture, ...]:
        """The pictures that a replay in either direction needs next."""
        whole = int(progress * (len(self.pictures) - 1))
        return self.pictures[max(whole - 1, 0) : whole + 4]


class Outline(NamedTuple):
    """How far what shows of a picture lies from its middle, as shares of its canvas's side: all round, and downward."""

    reach: float = 0.39
    drop: float = 0.39


class ConceptImages:
    """All the pictures of one concept. Without a drawn one it shows its best patch, or else a bubble of its colour."""

    def __init__(self, study: Study, concept: LensConcept, rank: int, color: Floats, theme: Theme) -> None:
        portrait, cloud = concept.portrait, partial(_cloud, theme=theme)
        patches = portrait.patches if portrait else ()
        numbers, pictures = [0], [Picture(partial(_bubble, color))]
        if portrait and portrait.picture:
            numbers = [*(each.step for each in portrait.snapshots), portrait.steps]
            pictures = [
                concept_picture(study, each.file, theme, _STEPS_LABEL)
                if each.step
                else study_picture(study, each.file, cloud, _STEPS_LABEL)
                for each in portrait.snapshots
            ] + [concept_picture(study, portrait.picture, theme, concept.key)]
        elif patches:
            pictures = [study_picture(study, patches[0], _disc, PATCH_LABEL)]
        steps = Steps(tuple(numbers), tuple(pictures))
        self.finished, self.step_count, self.has_steps = pictures[-1], numbers[-1], len(numbers) > 1
        self.replay = steps if rank < 3 else steps.thinned(_BRIEF_STEPS)
        """What it passes through as it forms. Lesser concepts skip steps, so that fewer need decoding."""
        self.sheets = steps.thinned(_MOST_SHEETS + 1)
        """The steps that are shown side by side."""
        self.is_drawn = bool(portrait and portrait.picture)
        """Whether `finished` is the network's own picture, and not a stand-in."""
        self._study, self._portrait, self._reduced = study, portrait, self.finished
        if portrait and portrait.picture and portrait.size > _MOST_THRIFTY_PIXELS:
            self._reduced = study_picture(study, portrait.picture, partial(_reduced, theme=theme), concept.key)

    def affordable(self, picture: Picture, thrifty: bool) -> Picture:
        """One of its pictures. Without a GPU, a very large one is drawn from a smaller copy, which loads in a frame."""
        return self._reduced if thrifty and picture is self.finished else picture

    @cached_property
    def outline(self) -> Outline:
        """It is measured on the last recorded step, which is small, and has the finished picture's shape."""
        if not (self._portrait and self._portrait.picture):
            return Outline()
        with suppress(UserError):  # A damaged picture is reported when it is drawn.
            picture = open_picture(self._study, (self._portrait.picture_files()[1:] or [self._portrait.picture])[-1])
            alpha = resized(np.asarray(picture.getchannel("A")), _OUTLINE_PIXELS)
            if (down := (np.nonzero(alpha > 80)[0] + 1) / _OUTLINE_PIXELS - 0.5).size:
                reach = float(np.quantile(_radii(_OUTLINE_PIXELS)[alpha > 80], 0.98)) / 2
                return Outline(max(reach, 0.25), max(float(down.max()), 0.25))
        return Outline()


def lit_photo(group: LensClass, photo: Photograph, row: int, color: Floats) -> Picture:
    """A whole photo, highlighted in this colour where its leading concept is."""
    heat, bounds = group.heat[row, group.dominant[row]], photo.bounds
    pixels = round(PHOTO_PIXELS * max(bounds.width, bounds.height) / 2)
    return Picture(
        lambda: highlighted(photo.cut(pixels=min(pixels, 3 * PHOTO_PIXELS)).picture.load(), heat, color),
        bounds.width / bounds.height,
        "the photo",
    )


def _reduced(pixels: Pixels, theme: Theme) -> Pixels:
    return cut_out(np.asarray(Image.fromarray(pixels).reduce(-(-len(pixels) // _MOST_THRIFTY_PIXELS))), theme)


def _fog() -> Pixels:
    """White wisps within a disc, which thin out in its middle, behind the words."""
    rng, radii = np.random.default_rng(4), _radii(_BUBBLE_PIXELS)
    wisps = sum(
        resized(rng.normal(size=(side, side)).astype("f4"), _BUBBLE_PIXELS) / side**0.8 for side in (5, 11, 23, 47)
    )
    alpha = ease(wisps / np.std(wisps), -2.2, 3.0) ** 2.2 * ease(radii, 1, 0.85) * (0.15 + 0.85 * ease(radii, 0.3, 0.8))
    return np.asarray(255 * np.dstack([np.ones((*alpha.shape, 3)), alpha]), np.uint8)


FOG = Picture(_fog, label="the fog")
"""What stands for the unexplained share."""


def _radii(side: int) -> Floats:
    """Each pixel's distance from the middle of a square, with 1 at the middle of an edge."""
    across = (np.arange(side) + 0.5) / side * 2 - 1
    return np.asarray(np.hypot(across, across[:, None]))


def _disc(pixels: Pixels) -> Pixels:
    """A square patch as a disc, which takes as much of its canvas as a drawn picture does."""
    disc = resized(pixels, _PATCH_PIXELS)
    disc[..., 3] *= ease(_radii(_PATCH_PIXELS), 1, 0.9) ** 2
    border = round(_PATCH_PIXELS * (1 / 0.78 - 1) / 2)
    return np.pad(disc.astype(np.uint8), ((border, border), (border, border), (0, 0)))


def _cloud(pixels: Pixels, theme: Theme) -> Pixels:
    """The first noise, which has no outline yet: a cloud that thins out, and on paper a pale one."""
    cloud = resized(np.ascontiguousarray(pixels[..., :3]), len(pixels))
    alpha = ease(_radii(len(pixels)), 1, 0.2) * pixels[..., 3].clip(0, 16) / 16
    if theme.blend == "glow":
        return np.dstack([cloud, 255 * alpha**2.2]).astype(np.uint8)
    grey = cloud.mean(axis=2, keepdims=True)
    pale = (150 + 0.4 * grey + 1.7 * (cloud - grey)).clip(0, 255)
    return np.dstack([pale, 255 * alpha]).astype(np.uint8)


def _bubble(color: Floats) -> Pixels:
    """A bubble of one colour, for a concept that has no picture."""
    radii = _radii(_BUBBLE_PIXELS) / 0.74
    alpha = (0.03 + 0.4 * radii**8 + 0.55 * ease(radii, 0.965, 0.99)) * ease(radii, 1.0, 0.99)
    return np.asarray(255 * np.dstack([np.broadcast_to(color, (*alpha.shape, 3)), alpha.clip(0, 1)]), np.uint8)
