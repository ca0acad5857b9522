"""Recognising a photo in another size or compression, by 256 bits from which it cannot be drawn again.

Each bit is the side of a fixed hyperplane on which the edges of the photo's centre square lie.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from pellucid.common.identity import signature_of
from pellucid.common.pictures import read_picture
from pellucid.explainers.editing.study_photos import photos
from pellucid.explainers.portraits import open_picture
from pellucid.explainers.study import Study

_BYTES, _SIDE = 32, 16
_FILE_PIXELS = 1024
_MOST_DIFFERENT_BITS = 16
"""A cosine of 0.98."""
_COLOUR_WEIGHT = 0.1
"""Enough to tell photos without edges apart."""


def fingerprint(picture: Image.Image) -> str:
    """Of an RGBA picture as it looks on white, in hexadecimal."""
    flat = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    small = np.asarray(ImageOps.fit(flat, (_SIDE, _SIDE), Image.Resampling.BILINEAR), np.float32) - 127.5
    grey = small.mean(axis=2)
    parts = np.diff(grey, axis=0), np.diff(grey, axis=1), _COLOUR_WEIGHT * small[2::4, 2::4]
    return signature_of(np.concatenate([part.ravel() for part in parts]), 8 * _BYTES).hex()


def fingerprint_of_file(file: Path) -> str:
    """Of a picture file of any size."""
    return fingerprint(read_picture(file, _FILE_PIXELS))


def is_among(wanted: str, fingerprints: Iterable[str]) -> bool:
    """Whether any of these is a fingerprint of the same photo."""
    return bool(_nearest(wanted, _as_rows(fingerprints)))


class PhotoSearch:
    """Looks for some photos in one study after another. A thumbnail that several studies share is decoded once."""

    def __init__(self, fingerprints: Iterable[str]) -> None:
        self._wanted = _as_rows(fingerprints)
        self._is_wanted: dict[bytes, bool] = {}
        """By the digest of a thumbnail's file."""

    def finds_any_in(self, study: Study) -> bool:
        """Whether one of its thumbnails shows any of the photos."""
        return any(self._matches(study, photo.file) for photo in photos(study) if photo.file)

    def _matches(self, study: Study, file: str) -> bool:
        if (digest := hashlib.sha256(study.files[file]).digest()) not in self._is_wanted:
            self._is_wanted[digest] = bool(_nearest(fingerprint(open_picture(study, file)), self._wanted))
        return self._is_wanted[digest]


class Fingerprints:
    """Those of a study's thumbnails, computed when they are first needed."""

    def __init__(self, study: Study) -> None:
        self._study = study

    @cached_property
    def _keys(self) -> dict[str, list[str]]:
        """The photos that have each fingerprint."""
        keys = defaultdict(list)
        for file in (photo.file for photo in photos(self._study) if photo.file):
            keys[fingerprint(open_picture(self._study, file))].append(file)
        return dict(keys)

    @cached_property
    def _rows(self) -> NDArray[np.uint8]:
        return _as_rows(self._keys)

    def find(self, wanted: str) -> list[str]:
        """The keys of the photo with this fingerprint, and of any copies of it."""
        if wanted in self._keys:  # So it is for nearly every photo of a refit, and then nothing needs comparing.
            return list(self._keys[wanted])
        return [key for row in _nearest(wanted, self._rows) for key in self._keys[self._rows[row].tobytes().hex()]]


def _nearest(wanted: str, rows: NDArray[np.uint8]) -> list[int]:
    """The rows that are most like the wanted fingerprint, if they are of the same photo at all."""
    distances = np.bitwise_count(rows ^ _as_rows([wanted])).sum(axis=1)
    return [int(row) for row in np.flatnonzero(distances <= distances.min(initial=_MOST_DIFFERENT_BITS))]


def _as_rows(fingerprints: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer(bytes.fromhex("".join(fingerprints)), np.uint8).reshape(-1, _BYTES)
