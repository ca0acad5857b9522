"""The concepts' pictures, and the photos with a segment highlighted. Each is decoded when it is first drawn."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from pellucid.engine import Picture, Pixels, Theme, rgb
from pellucid.explainers.acdte import Explanation
from pellucid.sketches.acdte.style import FollowedStyle
from pellucid.sketches.highlights import highlighted
from pellucid.sketches.study_pictures import concept_picture, study_picture
from pellucid.sketches.visitor_picture import UNLIT

_PHOTOS_CACHED = 64


class Pictures:
    """The pictures of one study in one theme."""

    def __init__(self, explanation: Explanation, theme: Theme, style: FollowedStyle) -> None:
        self._explanation, self._theme, self._style = explanation, theme, style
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

    def lighting(self, segment: NDArray[np.bool_], present: bool) -> Callable[[Pixels], Pixels]:
        """What lights a segment of a visitor's picture. Its outline is white for a yes, and grey for a no."""
        blur = ImageFilter.GaussianBlur(self._style.segment_rounding * len(segment))
        heat = np.asarray(Image.fromarray(segment).convert("L").filter(blur), float)
        return partial(highlighted, heat=heat, color=rgb(self._style.segment_line_colors[present]), unlit=UNLIT)

    def _photo(self, photo: int, concept: int | None = None) -> Picture | None:
        """A photo, with the segment that shows the concept highlighted. None if the study lacks it."""
        file, finish = self._explanation.thumbnail(photo), partial(self._highlighted, photo, concept)
        return study_picture(self._explanation.study, file, finish, "the photo") if file else None

    def _highlighted(self, photo: int, concept: int | None, pixels: Pixels) -> Pixels:
        """The photo with the concept's segment outlined, and all else faded toward the ground."""
        inside = None if concept is None else self._explanation.segment(photo, concept)
        if inside is not None and inside.shape == pixels.shape[:2]:
            ground, outline = rgb(self._theme.ground) * 255, self._style.segment_outline_pixels
            pixels[~inside, :3] = ground + self._style.outside_segment_opacity * (pixels[~inside, :3] - ground)
            near = sliding_window_view(np.pad(inside, outline), (2 * outline + 1,) * 2).any(axis=(2, 3))
            pixels[near & ~inside, :3] = rgb(self._theme.ink) * 255
        return pixels


def _padded(pixels: Pixels) -> Pixels:
    """A segment, with the clear margin that a drawn picture has."""
    margin = (len(pixels) // 3,) * 2
    return np.pad(pixels, (margin, margin, (0, 0)))
