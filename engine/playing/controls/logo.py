"""The house style's logo, in its corner, and visible on each side of any background."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pellucid.engine.frame import Frame
from pellucid.engine.house_style import LOGO_MARGIN, HouseStyle
from pellucid.engine.layout.label import clearings
from pellucid.engine.playing.controls.lettering import ink_on, sides_of
from pellucid.engine.shapes.batch import Batch
from pellucid.engine.shapes.box import Box
from pellucid.engine.shapes.color import contrast
from pellucid.engine.shapes.images import Images, Picture
from pellucid.engine.shapes.rectangles import Rectangles
from pellucid.engine.shapes.split import Split
from pellucid.engine.theme import DARK, PAPER, takes_dark_ink

_LEAST_CONTRAST, _MOST_FAINT = 2.0, 0.2
"""A logo needs help if more than this share of its outline has less than this contrast with the ground."""
_ONE_COLOUR = 0.06
"""The standard deviation of sRGB values below which a logo counts as having one colour."""
_FOOT, _PLATE_MARGIN = 0.035, 0.014
_DRIFT, _DRIFT_SECONDS = 0.008, 600.0
"""On a live screen it circles, too slowly to see, so that its edges do not burn in."""


class Logo:
    """A logo's pixels. One of a single colour can be drawn in the ink, and any other on a plate."""

    def __init__(self, picture: Picture) -> None:
        pixels = picture.load()
        self.picture, opaque = picture, pixels[..., 3] > 127
        inner = sliding_window_view(np.pad(opaque, 1), (3, 3)).all(axis=(2, 3))
        self._outline = pixels[opaque & ~inner][:, :3] / 255 if not opaque.all() else np.empty((0, 3))
        self.stencil: Picture | None = None
        """For a logo of one colour, its shape in white."""
        if opaque.any() and (pixels[opaque][:, :3] / 255).std(axis=0).max() < _ONE_COLOUR:
            white = np.dstack([np.full_like(pixels[..., :3], 255), pixels[..., 3]])
            self.stencil = Picture(lambda: white, picture.aspect, picture.label)
        self.is_faint_on = lru_cache(maxsize=16)(self._is_faint_on)

    def _is_faint_on(self, ground: tuple[float, ...]) -> bool:
        faint = contrast(self._outline, ground) < _LEAST_CONTRAST
        return bool(faint.sum() > _MOST_FAINT * len(faint))


_logo_of = lru_cache(maxsize=8)(Logo)


def logo_over(background: Split, style: HouseStyle, context: Frame, time: float) -> Iterator[Batch]:
    """The logo's batches, if the style has one. `time` is in seconds."""
    if style.logo_picture is None:
        return
    logo, (width, height), (up, across) = _logo_of(style.logo_picture), style.logo_size, style.logo_corner.split()
    x = (context.half_width - LOGO_MARGIN - width / 2) * (1 if across == "right" else -1)
    y = context.half_height - LOGO_MARGIN - height / 2 if up == "top" else _FOOT + height / 2 - context.half_height
    if context.live:
        angle = 2 * math.pi * time / _DRIFT_SECONDS
        x, y = x + _DRIFT * math.cos(angle), y + _DRIFT * math.sin(angle)
    room = Box.about(complex(x, y), width + 2 * _PLATE_MARGIN, height + 2 * _PLATE_MARGIN)
    for side, ground in sides_of(background):
        picture, color = logo.picture, "#ffffff"
        if logo.is_faint_on(ground) and not logo.stencil:
            plate = (DARK if takes_dark_ink(ground) else PAPER).ground
            yield Rectangles(x, y, width=room.width, height=room.height, color=plate, side=side, space="screen")
        else:
            yield clearings([room], ground, side=side)
        if logo.is_faint_on(ground) and logo.stencil:
            picture, color = logo.stencil, ink_on(ground, style, quiet=False)
        yield Images(picture, x, y, size=max(width, height), color=color, side=side, space="screen")
