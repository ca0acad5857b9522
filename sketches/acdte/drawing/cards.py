"""What stands beside the tree on the screen: the followed photo, the answers to choose from, and who answered."""

from collections.abc import Iterator

import numpy as np

from pellucid.engine import Batch, Box, Images, Rectangles, Strokes, ease
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.drawing.machines import draw_emblem
from pellucid.sketches.acdte.layout.shot_layout import ShotBlend
from pellucid.sketches.acdte.state import Choices

_CHOICE_LINE_WIDTH, _CHOICE_LINE_OPACITY = 0.003, 0.6
_TOUCHABLE_OPACITY = 0.03
"""An answer's whole row takes a touch, and a scene passes touches only to what can be seen."""


def draw_photos(assets: Assets, blend: ShotBlend) -> Iterator[Batch]:
    """The blended shots' photos. Each is laid over the last at the opacity that gives every one its share."""
    shares, covered = blend.shares(lambda each: each.photos), 0.0
    for (photo, concept), share in shares.items():
        placed = [(each.photo_box, weight) for each, weight in blend.layouts if photo in dict(each.photos)]
        box = Box(*np.average([box for box, _ in placed], axis=0, weights=[weight for _, weight in placed]))
        covered += share
        opacity = share / (1 - sum(shares.values()) + covered + 1e-9) * min(sum(shares.values()), 1)
        x, y = box.centre.real, box.centre.imag
        yield Images(assets.pictures.photo(photo, concept), x, y, size=box.width, opacity=opacity, space="screen")


def draw_choices(assets: Assets, blend: ShotBlend) -> Iterator[Batch]:
    """For each answer that a visitor may choose, a ring round its name and a row that takes the touch."""
    theme = assets.params.colors
    for choices, share in blend.shares(lambda each: [each.choices] * bool(each.choices)).items():
        if shown := ease(share, 0.5, 1) * assets.params.captions:
            centres, box = np.array([box.centre for _, box in choices]), choices[0][1]
            radius, half = 0.37 * box.height, min(box.width, 1.1) / 2
            arc = np.exp(1j * np.pi * np.linspace(-0.5, 0.5, 14)) * radius + half - radius
            rings = centres[:, None] + np.concatenate([arc, -arc, arc[:1]])
            name = Choices(tuple(choice for choice, _ in choices))
            x, y, opacity = centres.real, centres.imag, _TOUCHABLE_OPACITY * shown
            yield Rectangles(
                x, y, width=2 * half, height=box.height, color=theme.ground, opacity=opacity, space="screen", name=name
            )
            opacity = _CHOICE_LINE_OPACITY * shown
            yield Strokes(
                rings.real, rings.imag, width=_CHOICE_LINE_WIDTH, color=theme.muted, opacity=opacity, space="screen"
            )


def draw_emblems(assets: Assets, blend: ShotBlend) -> Iterator[Batch]:
    """The small pictures beside the answers."""
    for (who, box), share in blend.shares(lambda each: each.emblems).items():
        yield from (batch.faded(ease(share, 0.5, 1)) for batch in draw_emblem(assets, who, box))
