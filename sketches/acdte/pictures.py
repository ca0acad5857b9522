"""The concepts' pictures, the photos with a segment lit, and the patches into which the first photo tears."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from pellucid.engine import Floats, Picture, Pixels, Points, Theme, ease, rgb
from pellucid.explainers.acdte import Explanation, Rule, Test
from pellucid.sketches.acdte.style import FollowedStyle
from pellucid.sketches.highlights import highlighted, resized
from pellucid.sketches.photographs import Cutting, album_of
from pellucid.sketches.study_pictures import concept_picture, study_picture
from pellucid.sketches.visitor_picture import UNLIT

_PHOTOS_CACHED = 64
_MOST_TORN_OUT = 2
_WHOLE_PIXELS, _SQUARE_PIXELS, _PATCH_PIXELS, _DROPPED_PIXELS = 1400, 768, 640, 256


class OpeningPictures(NamedTuple):
    """The photo with which a performance opens, in the forms that it takes."""

    whole: Cutting
    backdrop: Cutting
    dots: tuple[Points, Floats]
    """Points on it, in photo units, and their colours."""
    patches: tuple[Cutting, ...]
    """The segment that answers each of `Pictures.torn_out`."""
    dropped: tuple[Cutting, ...]
    """Its other segments."""


class Pictures:
    """The pictures of one study in one theme. A photo is a real one, or else its beads."""

    def __init__(self, explanation: Explanation, theme: Theme, style: FollowedStyle) -> None:
        self._explanation, self._style = explanation, style
        self.album = album_of(explanation)
        self._rows = frozenset(self.album.rows)
        self.concepts: dict[int, Picture] = {}
        """For each concept that the tree asks about, its drawn picture, or else a real segment, if it has either."""
        study = explanation.study
        for index in explanation.tree.concepts:
            concept = explanation.concepts[index]
            if concept.picture:
                self.concepts[index] = concept_picture(study, concept.picture, theme, concept.key)
            elif concept.patches:
                self.concepts[index] = study_picture(study, concept.patches[0], _padded, "the photos' segments")
        self.photo = lru_cache(_PHOTOS_CACHED)(self._photo)
        self.opening = lru_cache(1)(self._opening)
        self.torn_out = lru_cache(_PHOTOS_CACHED)(self._torn_out)

    def has(self, photo: int) -> bool:
        """Whether the photo can be shown."""
        return photo in self._rows

    def in_beads(self, photo: int) -> bool:
        """Whether it is shown, but only as beads."""
        return self.has(photo) and photo not in self.album.real_rows

    def lighting(self, segment: NDArray[np.bool_], present: bool) -> Callable[[Pixels], Pixels]:
        """What lights a segment of a picture. Its outline is white for a yes, and grey for a no."""
        color = rgb(self._style.segment_line_colors[present])
        return partial(highlighted, heat=self._softened(segment), color=color, unlit=UNLIT)

    def _softened(self, segment: NDArray[np.bool_]) -> Floats:
        """From 0 to 1. Where it passes one half, it is the segment's outline without the steps of its pixels."""
        blur = ImageFilter.GaussianBlur(self._style.segment_rounding * len(segment))
        return np.asarray(np.asarray(Image.fromarray(segment).convert("L").filter(blur)) / 255)

    def _opening(self, photo: int, rule: Rule, dots: int) -> OpeningPictures | None:
        """These are decoded at once. None if the photo cannot be shown."""
        if not self.has(photo) or (found := self.album.photograph(photo)) is None:
            return None
        winners, kept = self._explanation.winners[photo], [test.concept for test in self.torn_out(photo, rule)]
        # A segment is known by any concept that scores highest on it.
        others = {int(each): concept for concept, each in enumerate(winners) if kept and each not in winners[kept]}

        def cut(concepts: list[int], pixels: int) -> tuple[Cutting, ...]:
            masks = (self.album.segment(photo, concept) for concept in concepts)
            smooth = (ease(self._softened(mask), 0.4, 0.6) for mask in masks if mask is not None and mask.any())
            return tuple(found.cut(mask=mask, pixels=pixels) for mask in smooth)

        patches, dropped = cut(kept, _PATCH_PIXELS), cut([*others.values()], _DROPPED_PIXELS)
        return OpeningPictures(found.cut(pixels=_WHOLE_PIXELS), found.backdrop(), found.dots(dots), patches, dropped)

    def _torn_out(self, photo: int, rule: Rule) -> tuple[Test, ...]:
        """The photo's last yeses, one for each segment, or else its nearest no. Each has a picture and a segment."""
        masks = {test: self.album.segment(photo, test.concept) for test in rule.tests if self.has(photo)}
        tests = [test for test, mask in masks.items() if test.concept in self.concepts and np.any(mask)]
        nearest = sorted(tests, key=lambda test: self._explanation.strengths[photo, test.concept])[-1:]
        yeses = {int(self._explanation.winners[photo, test.concept]): test for test in tests if test.present}
        return tuple([*yeses.values()][-_MOST_TORN_OUT:] or nearest)

    def _photo(self, photo: int, concept: int | None) -> Picture:
        """The square that the network saw, with the concept's segment lit. It is decoded when it is first drawn."""

        def load() -> Pixels:
            if (found := self.album.photograph(photo)) is None:
                return np.zeros((1, 1, 4), np.uint8)
            pixels = np.array(found.square(pixels=_SQUARE_PIXELS, feather=self._style.photo_feather).picture.load())
            segment = None if concept is None else self.album.segment(photo, concept)
            if segment is not None:
                alpha, pixels = pixels[..., 3], self.lighting(segment, True)(pixels)
                pixels[..., 3] = resized(alpha, len(pixels))  # It keeps the corners that a visitor's picture loses.
            return pixels

        return Picture(load, label="the photo")


def _padded(pixels: Pixels) -> Pixels:
    """A segment, with the clear margin that a drawn picture has."""
    margin = (len(pixels) // 3,) * 2
    return np.pad(pixels, (margin, margin, (0, 0)))
