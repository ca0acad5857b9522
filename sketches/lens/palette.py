"""Which colour each concept takes."""

from collections.abc import Sequence
from colorsys import hsv_to_rgb, rgb_to_hsv

import numpy as np

from pellucid.engine import Floats, Theme, rgb
from pellucid.explainers.lens import Concept
from pellucid.sketches.lens.params import Params

_PALETTES = {
    "dark": ("#ffc04d", "#58c8ff", "#ff6f91", "#5fe3b0", "#b99bff", "#ff9559", "#c6e56a", "#f58be8"),
    "paper": ("#d48a00", "#1f5fd6", "#c2185b", "#0b8a66", "#6a3fc8", "#8a4a1c", "#55801a", "#a02aa8"),
}
_UNEARNED = {"dark": "#9aa3ba", "paper": "#6f6668"}
_TINTS = {"glow": (0.55, 0.95), "dye": (0.9, 0.6)}
"""Saturation and value."""
_MOST_DISTINCT = 5


def colors_of(concepts: Sequence[Concept], params: Params) -> Floats:
    """A user's palette is taken in order. Of ours, each concept takes the free colour nearest to its picture's."""
    palette, free = params.palette or _PALETTES[params.theme], list[str]()
    colors = [_UNEARNED[params.theme]] * len(concepts)
    for taken, rank in enumerate(rank for rank, concept in enumerate(concepts) if concept.coloured):
        free, own = free or list(palette), _own_color(concepts[rank])
        choices = free[: 1 if params.palette or own is None else max(_MOST_DISTINCT - taken, 1)]
        colors[rank] = min(choices, key=lambda choice: abs(_hue(choice) - _hue(own or choice)))
        free.remove(colors[rank])
    return rgb(colors)


def tint_of(concept: Concept, otherwise: Floats, theme: Theme) -> Floats:
    own = _own_color(concept)
    return rgb(hsv_to_rgb(rgb_to_hsv(*rgb(own))[0], *_TINTS[theme.blend])) if own else otherwise


def _own_color(concept: Concept) -> str | None:
    return concept.portrait.colour if concept.portrait else None


def _hue(color: str) -> complex:
    """As a point of the unit circle."""
    return complex(np.exp(2j * np.pi * rgb_to_hsv(*rgb(color))[0]))
