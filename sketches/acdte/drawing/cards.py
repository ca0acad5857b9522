"""What stands beside the tree on the screen: the followed photo, the answers to choose from, and who answered."""

from collections.abc import Iterator

import numpy as np

from pellucid.engine import Batch, Box, Images, Rectangles, Strokes, ease
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.drawing.machines import draw_emblem
from pellucid.sketches.acdte.layout.shot_layout import ShotBlend
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.state import Choices

_UNDERLINES = ((0.012, 0.012, 0.3), (0.005, 0.0, 1.0))
"""The width, blur and opacity of the glow under an answer, and of its thread."""
_SHADE_OPACITY = 0.97
_TOUCHABLE_OPACITY = 0.03
"""An answer's whole row takes a touch, and a scene passes touches only to what can be seen."""


def draw_shade(assets: Assets, layout: TreeLayout, blend: ShotBlend) -> Batch:
    """From close by, branches pass behind the photo and the answers above it. This hides them there."""
    box, opacity = layout.photo_box, _SHADE_OPACITY * blend.share(lambda shot: bool(shot.close_up) and not shot.visitor)
    x, y, ground = box.left + 0.5 * box.width, box.top, assets.params.colors.ground
    shade = Rectangles(
        x, y, width=box.width + 0.45, height=2 * box.height + 0.3, blur=0.06, color=ground, space="screen"
    )
    return shade.faded(opacity)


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
    """For each answer that a visitor may choose, a thread of its colour under it, and a row that takes the touch."""
    theme = assets.params.colors
    for choices, share in blend.shares(lambda each: [each.choices] * bool(each.choices)).items():
        if shown := ease(share, 0.5, 1) * assets.params.captions:
            centres, box = np.array([box.centre for _, box in choices]), choices[0][1]
            x, y, opacity = centres.real, centres.imag, _TOUCHABLE_OPACITY * shown
            name = Choices(tuple(choice for choice, _ in choices))
            yield Rectangles(
                x, y, width=box.width, height=box.height, color=theme.ground, opacity=opacity, space="screen", name=name
            )
            across = np.linspace(-1, 1, 16)
            lines = centres[:, None] + 0.4 * min(box.width, 1.1) * across - 0.36j * box.height
            colors, opacities = assets.colors[list(name.classes)], shown * (1 - across[None] ** 2)
            for width, blur, gain in _UNDERLINES:
                yield Strokes(
                    lines.real,
                    lines.imag,
                    width=width,
                    blur=blur,
                    color=colors,
                    opacity=gain * opacities,
                    space="screen",
                )


def draw_emblems(assets: Assets, blend: ShotBlend) -> Iterator[Batch]:
    """The small pictures beside the answers."""
    for (who, box), share in blend.shares(lambda each: each.emblems).items():
        yield from (batch.faded(ease(share, 0.5, 1)) for batch in draw_emblem(assets, who, box))
