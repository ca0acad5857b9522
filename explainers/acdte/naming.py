"""First names for concepts: their segments' label, or else how they look and which photos they come from."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.color import rgb2lab

from pellucid.explainers.study import Name
from pellucid.explainers.vision.photos import Pixels

VOTERS = 40
"""A concept takes its label from this many of its members, those nearest the centroid."""
PATCHES = 12
_HUES = {15: "pink", 45: "red", 75: "orange", 105: "yellow", 180: "green", 310: "blue", 335: "violet", 361: "pink"}
_TEXTURES = {1.5: "smooth", 3.5: "soft", 7: "textured", np.inf: "busy"}
_COLOURS = tuple(dict.fromkeys(["black", "white", "grey", "brown", "tan", *_HUES.values()]))
_SIDE = 112


class Look(NamedTuple):
    colours: NDArray[np.float64]
    """The share of each colour word."""
    roughness: float


def looks_of(pixels: Pixels, outline: NDArray[np.uint8]) -> Callable[[int], Look]:
    """A function that measures any one segment of this photo."""
    step = max(1, round(len(pixels) / _SIDE))
    side = len(pixels) // step
    reduced = pixels[: side * step, : side * step].reshape(side, step, side, step, 3).mean(axis=(1, 3), dtype="f4")
    lightness, a, b = np.moveaxis(rgb2lab(reduced / 255), -1, 0)
    words = _colour_words(lightness, np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360)
    edges = np.hypot(ndimage.sobel(lightness, 0), ndimage.sobel(lightness, 1)) / 8
    small = outline[::step, ::step][:side, :side]

    def measure(segment: int) -> Look:
        inside = small == segment + 1
        core = ndimage.binary_erosion(inside, iterations=2)  # The segment's own border is no texture.
        core = core if core.any() else inside
        shares = np.bincount(words[inside], minlength=len(_COLOURS)) / max(1, inside.sum())
        return Look(shares, float(edges[core].sum() / max(1, core.sum())))

    return measure


def by_label(labels: Sequence[str]) -> tuple[Name, float] | None:
    """The label of at least half the voters, and its share."""
    label, votes = Counter(labels).most_common(1)[0]
    return (
        (Name(text=label, source="segment label"), votes / len(labels)) if label and 2 * votes >= len(labels) else None
    )


def by_appearance(looks: Sequence[Look], origins: Sequence[str]) -> tuple[Name, float]:
    """Such as "busy tan, from leopard photos", and the share of `origins` in the commonest class or two."""
    shares = np.mean([look.colours for look in looks], axis=0)
    first, second = np.argsort(-shares, kind="stable")[:2]
    roughness = np.median([look.roughness for look in looks])
    texture = next(word for limit, word in _TEXTURES.items() if roughness < limit)
    if shares[first] >= 0.5:
        text = f"{texture} {_COLOURS[first]}"
    elif shares[first] + shares[second] >= 0.55:
        text = f"{texture} {_COLOURS[first]} and {_COLOURS[second]}"
    else:
        text = f"{texture} patch"
    for most in (1, 2):
        classes = dict(Counter(origins).most_common(most))
        if (share := sum(classes.values()) / len(origins)) >= 0.8:
            # "From ... photos", because the patch may be the grass behind the leopard.
            text += f", from {' and '.join(classes)} photos"
            break
    return Name(text=text, source="appearance"), share


def made_unique(names: Sequence[Name]) -> list[Name]:
    """The second "road" becomes "road B"."""
    taken: dict[str, Name] = {}
    for name in names:
        text = next(text for text in _variants(name.text) if text not in taken)
        taken[text] = Name(text=text, source=name.source)
    return list(taken.values())


def _variants(text: str) -> Iterator[str]:
    head, comma, tail = text.partition(", from ")
    for length in count(1):
        for letters in map("".join, product(ascii_uppercase, repeat=length)):
            yield text if letters == "A" else f"{head} {letters}{comma}{tail}"


def _colour_words(
    lightness: NDArray[np.float32], chroma: NDArray[np.float32], hue: NDArray[np.float32]
) -> NDArray[np.intp]:
    grey = chroma < 12
    cases = [
        ("black", grey & (lightness < 25)),
        ("white", grey & (lightness > 78)),
        ("grey", grey),
        ("brown", (hue >= 30) & (hue < 100) & (lightness < 50) & (chroma < 50)),
        ("tan", (hue >= 40) & (hue < 100) & (chroma < 45)),
        *((word, hue < limit) for limit, word in _HUES.items()),
    ]
    return np.select([where for _, where in cases], [_COLOURS.index(word) for word, _ in cases])
