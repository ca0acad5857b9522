"""What makes a class or a concept the same one in two studies, so that its name can follow it.

A key, such as `flamingo-2`, is only a position in one fit. An identity is short enough to stand in a words file or a
recipe, which can then be matched to a later fit without the study that they were written for.
"""

import base64
import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pellucid.common.choices import folded

SIGNATURE_BITS = 1024
"""With this many, a cosine near `LEAST_COSINE` is known to about 0.03."""
LEAST_COSINE = 0.7
"""Concepts of one class that are less alike than this are different concepts."""
_LEAST_COSINE_ACROSS_CLASSES = 0.97
"""When a class's folder was renamed, its concepts are still the very same."""
_TEXT = re.compile(rf"([0-9a-f]{{8}}) ([0-9a-f]{{8}})(?: ([A-Za-z0-9_-]{{{-(-SIGNATURE_BITS // 6)}}}))?")


class Identity(NamedTuple):
    """The identity of one thing that a study names. It holds digests, and no readable name."""

    origin: str
    """A digest of what a class, column or output was first called. For a concept, that of its class."""
    first_name: str
    """A digest of its automatic name, which tells whether someone has typed another."""
    signature: bytes = b""
    """For a concept, the side of each of `SIGNATURE_BITS` fixed hyperplanes on which its direction lies."""

    @classmethod
    def of_label(cls, role: str, text: str) -> Self:
        """For anything that the user's data names. `role` keeps a class apart from an output of the same name."""
        return cls(_digest(role, folded(text)), _digest(text))

    @classmethod
    def of_concept(cls, direction: NDArray[Any], first_name: str, class_name: str = "") -> Self:
        """`direction` has a number for each channel. `class_name` is empty for a concept that all classes share."""
        return cls(cls.of_label("class", class_name).origin, _digest(first_name), signature_of(direction))

    @classmethod
    def parse(cls, text: str) -> Self:
        """The inverse of `as_text`. Raises ValueError for anything else."""
        if not (parts := _TEXT.fullmatch(text)):
            raise ValueError("it is not an identity as Pellucid wrote it")
        return cls(parts[1], parts[2], base64.urlsafe_b64decode(f"{parts[3] or ''}=="))

    def as_text(self) -> str:
        """One line of ASCII, for JSON and TOML."""
        signature = base64.urlsafe_b64encode(self.signature).decode().rstrip("=")
        return " ".join(filter(None, (self.origin, self.first_name, signature)))

    def is_first_name(self, text: str) -> bool:
        """Whether this is only the automatic name, such as "concept 3", which should not follow it."""
        return self.first_name == _digest(text)


Identities = Mapping[str, Identity]
"""By key."""


def signature_of(direction: NDArray[Any], bits: int = SIGNATURE_BITS) -> bytes:
    """The side on which a direction lies of each of the first so many fixed hyperplanes."""
    # Every channel is positive for most pictures, so only the differences between channels tell concepts apart.
    sides = _hyperplanes(len(direction))[:bits] @ (direction - direction.mean()).astype(np.float32) > 0
    return np.packbits(sides).tobytes()


def match(earlier: Identities, later: Identities) -> dict[str, str]:
    """For each earlier key that has a counterpart, its later key. No later key is given twice."""
    matched = {key: key for key, identity in earlier.items() if later.get(key) == identity}
    free = defaultdict(list)
    for key, identity in later.items():
        if key not in matched and not identity.signature:
            free[identity.origin].append(key)
    for key, identity in earlier.items():
        if key not in matched and not identity.signature and free.get(identity.origin):
            matched[key] = free[identity.origin].pop(0)

    before, after = _concepts_by_origin(earlier, matched), _concepts_by_origin(later, {*matched.values()})
    for origin in before.keys() & after.keys():
        matched |= _pair_by_cosine(before[origin], after[origin], LEAST_COSINE)
    shared = {one.origin for one in earlier.values()} & {one.origin for one in later.values()}
    gone, new = (
        {key: signature for origin in groups.keys() - shared for key, signature in groups[origin].items()}
        for groups in (before, after)
    )
    return matched | _pair_by_cosine(gone, new, _LEAST_COSINE_ACROSS_CLASSES)


def cosines(first: list[bytes], second: list[bytes]) -> NDArray[np.float32]:
    """Estimates, first x second. A hyperplane parts two directions with a chance of their angle over pi."""
    signs = [
        np.unpackbits(np.frombuffer(b"".join(signatures), np.uint8)).reshape(-1, SIGNATURE_BITS) * np.float32(2) - 1
        for signatures in (first, second)
    ]
    estimates: NDArray[np.float32] = np.sin(signs[0] @ signs[1].T * (np.pi / 2 / SIGNATURE_BITS))
    return estimates


def _concepts_by_origin(identities: Identities, taken: Mapping[str, str] | set[str]) -> dict[str, dict[str, bytes]]:
    groups: dict[str, dict[str, bytes]] = defaultdict(dict)
    for key, identity in identities.items():
        if identity.signature and key not in taken:
            groups[identity.origin][key] = identity.signature
    return groups


def _pair_by_cosine(earlier: Mapping[str, bytes], later: Mapping[str, bytes], least: float) -> dict[str, str]:
    """The most alike pair first, so that a sure match is never given up for two doubtful ones."""
    old_keys, new_keys = sorted(earlier), sorted(later)
    alike = cosines([earlier[key] for key in old_keys], [later[key] for key in new_keys])
    rows, columns = np.nonzero(alike >= least)
    pairs: dict[str, str] = {}
    taken = set()
    for candidate in np.argsort(-alike[rows, columns], kind="stable"):
        old, new = old_keys[rows[candidate]], new_keys[columns[candidate]]
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs


@lru_cache(maxsize=2)
def _hyperplanes(channels: int) -> NDArray[np.float32]:
    """Normals, bits x channels. They come from a hash, since numpy's random streams may change between versions."""
    stream = hashlib.shake_256(f"pellucid {channels}".encode()).digest(4 * SIGNATURE_BITS * channels)
    # A sum of four bytes is close enough to a Gaussian, which has no favourite directions.
    return np.asarray(np.frombuffer(stream, np.uint8).reshape(-1, channels, 4).sum(axis=2, dtype=np.float32) - 510)


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:8]
