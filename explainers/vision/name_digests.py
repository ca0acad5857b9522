"""Digests that let a photo be chosen by its file's name, in a study that does not hold the names.

They are salted and slow to compute, so they cannot be looked up or compared between studies, and each guess at a
name takes a millisecond or more. A right guess can still be confirmed: that is what choosing a photo does.
"""

import hashlib
import unicodedata
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from pydantic import BaseModel

from pellucid.explainers.vision.options import PhotoOptions
from pellucid.explainers.vision.running.cache import digest

if TYPE_CHECKING:
    from pellucid.explainers.vision.photos.photo import Photo

_MOST_PARTS = 8
"""A longer path is known by this many of its last parts."""


class NameDigests(BaseModel, frozen=True):
    """For each photo, a digest of every tail of its path: the file's name first, the whole path last."""

    salt: str
    photos: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, names: Sequence[str], salt: str) -> "NameDigests":
        """The digests of these paths."""
        tails = list({tail for name in names for tail in _tails(name)})
        with ThreadPoolExecutor() as pool:
            digests = dict(zip(tails, pool.map(partial(_digest, salt), tails), strict=True))
        return cls(salt=salt, photos=tuple(tuple(digests[tail] for tail in _tails(name)) for name in names))

    def rows(self, name: str) -> list[int]:
        """The indices of the photos that a file's name or path may mean."""
        return _matches([_digest(self.salt, tail) for tail in _tails(name)], self.photos)


def digests_to_keep(photos: Sequence["Photo"], options: PhotoOptions) -> NameDigests | None:
    """What a study of these photos stores, or None if it keeps their names, or no photos.

    The salt comes from the photos' content, so that the same photos give the same study.
    """
    if options.keep_names or not options.keep_photos:
        return None
    return NameDigests.of([photo.name for photo in photos], digest("salt", [photo.digest for photo in photos]))


def rows_named(name: str, names: Sequence[str]) -> list[int]:
    """The indices of the `names` that a file's name or path may mean: `NameDigests.rows`, without digests."""
    return _matches(_tails(name), [_tails(other) for other in names])


def _matches(asked: Sequence[str], photos: Sequence[Sequence[str]]) -> list[int]:
    """The photos with this whole path; failing that, those whose path ends with it, or with which it ends."""
    found = {row: tails for row, tails in enumerate(photos) if all(map(str.__eq__, asked, tails)) and asked and tails}
    exact = [row for row, tails in found.items() if len(tails) == len(asked)]
    longest = max((min(len(tails), len(asked)) for tails in found.values()), default=0)
    return exact or [row for row, tails in found.items() if min(len(tails), len(asked)) == longest]


def _tails(name: str) -> list[str]:
    """`c`, `b/c` and `a/b/c` for `a/b/c`, whatever its letter case, its separators and the form of its accents."""
    text = unicodedata.normalize("NFC", name).casefold().replace("_", " ").replace("\\", "/").strip()
    parts = [part for part in text.split("/") if part not in ("", ".")][-_MOST_PARTS:]
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]


@lru_cache(maxsize=64)
def _digest(salt: str, tail: str) -> str:
    return hashlib.scrypt(tail.encode(errors="replace"), salt=salt.encode(), n=2**10, r=8, p=1, dklen=6).hex()
