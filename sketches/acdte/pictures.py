"""The concepts' pictures, and the photos with their segments lit."""

from functools import lru_cache, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pellucid.engine import Picture, Pixels, Theme, cut_out, decode_picture, rgb
from pellucid.explainers.acdte import Explanation

_PHOTOS_KEPT = 64
_UNLIT = 0.42
_OUTLINE = 1


class Album:
    def __init__(self, explanation: Explanation, theme: Theme) -> None:
        self._explanation, self._theme = explanation, theme
        self.concepts: dict[int, Picture] = {}
        """Of those that have a picture, or else a real segment."""
        for number in explanation.tree.concepts:
            concept = explanation.concepts[number]
            if concept.picture:
                self.concepts[number] = Picture(partial(self._drawn, concept.picture), label=concept.key)
            elif concept.patches:
                self.concepts[number] = Picture(partial(self._patch, concept.patches[0]), label="the photos' segments")
        self.photo = lru_cache(_PHOTOS_KEPT)(self._photo)

    def _photo(self, row: int, lit: int | None = None) -> Picture | None:
        """A photo, with the segment that shows the concept `lit` standing out. None in a study without photos."""
        file = self._explanation.thumbnail(row)
        return Picture(partial(self._lit_photo, file, row, lit), label="the photo") if file else None

    def _drawn(self, file: str) -> Pixels:
        return cut_out(decode_picture(self._explanation.study.files[file]), self._theme)

    def _patch(self, file: str) -> Pixels:
        """With the margin that a drawn picture has."""
        pixels = decode_picture(self._explanation.study.files[file])
        margin = (len(pixels) // 3,) * 2
        return np.pad(pixels, (margin, margin, (0, 0)))

    def _lit_photo(self, file: str, row: int, concept: int | None) -> Pixels:
        pixels = decode_picture(self._explanation.study.files[file]).copy()
        inside = None if concept is None else self._explanation.segment(row, concept)
        if inside is not None and inside.shape == pixels.shape[:2]:
            ground, padded = rgb(self._theme.ground) * 255, np.pad(inside, _OUTLINE)
            pixels[~inside, :3] = ground + _UNLIT * (pixels[~inside, :3] - ground)
            near = sliding_window_view(padded, (2 * _OUTLINE + 1,) * 2).any(axis=(2, 3))
            pixels[near & ~inside, :3] = rgb(self._theme.ink) * 255
        return pixels
