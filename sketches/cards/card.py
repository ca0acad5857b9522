"""A card: a column of words beside a stack of slowly turning rings, or under it in a tall picture.

Lengths are in picture units, of which the picture's shorter side has 2.
"""

from typing import NamedTuple

import numpy as np

from pellucid.engine import STRIP, Batches, Box, Ellipses, Frame, Label, LookParams, Motif, Scene, ease, mix, ramp

_COLORS = {"dark": ("#2a3cff", "#58c8ff", "#ffc04d"), "paper": ("#1f4fe8", "#f0452e", "#ffb020")}
_OPACITIES = {"dark": (0.22, 0.72), "paper": (0.72, 1.0)}
"""Of the inner, blurred rings, and of the outermost."""
_RINGS, _MOTIF_RINGS = 26, 8
_SIDE_MARGIN, _LONGEST_LINE = 0.24, 1.9
_WIDE = 1.25
"""The aspect from which the rings stand beside the words."""


class CardLayout(NamedTuple):
    """The room for the words, and the centre and the radius of the rings."""

    words: Box
    centre: complex
    radius: float


def layout_of(frame: Frame) -> CardLayout:
    """The layout for this shape of picture. It leaves room for the controls and a logo."""
    right, top = frame.half_width - _SIDE_MARGIN, frame.half_height - 0.24
    bottom = STRIP + 0.14 - frame.half_height
    if frame.aspect >= _WIDE:
        width = min(1.1 * right, _LONGEST_LINE)
        radius = min((2 * right - width - 0.2) / 2, 0.66)
        left = -min(right, (width + 2 * radius + 0.45) / 2)
        return CardLayout(Box(left, bottom, left + width, top), complex(-left - radius, 0.03), radius)
    radius = min(0.19 * (top - bottom), 0.62)
    return CardLayout(Box(-right, bottom, right, top - 2 * radius - 0.14), (top - radius) * 1j, radius)


def placed(label: Label, frame: Frame) -> Label:
    """A label in the card's column: halfway up in a wide picture, and nearer to the rings in a tall one."""
    room = layout_of(frame).words
    spare = max(room.height - label.height, 0) * (0.5 if frame.aspect >= _WIDE else 0.25)
    return label.in_column(complex(room.left, room.top - spare))


def card(params: LookParams, frame: Frame, words: Batches) -> Scene:
    """The rings and these words, on the theme's ground."""
    return Scene(_rings(params, frame), words if params.captions else None, background=params.colors.ground)


def card_motif(params: LookParams, frame: Frame) -> Motif:
    """The outer rings, which are the sharp ones."""
    rings, outer, angles = _rings(params, frame), slice(-_MOTIF_RINGS, None), np.linspace(0, 2 * np.pi, 65)[:, None]
    outline = (rings.rx * np.cos(angles) + 1j * rings.ry * np.sin(angles)) * np.exp(1j * rings.angle)
    lines = (rings.x + 1j * rings.y + outline).T
    return Motif(lines[outer], rings.color[outer], rings.width[outer] / 2, rings.opacity[outer])


def _rings(params: LookParams, frame: Frame) -> Ellipses:
    theme, (_, centre, radius) = params.colors, layout_of(frame)
    along, turn = np.linspace(0, 1, _RINGS), 2 * np.pi * frame.playhead / frame.duration
    offsets = centre + radius * 0.2 * (1 - along) * np.exp(1j * (turn + 4.4 * along))
    size = radius * (0.42 + 0.5 * along)
    own = _COLORS[params.theme]
    return Ellipses(
        offsets.real,
        offsets.imag,
        rx=size,
        ry=size * (1 - 0.3 * (1 - along) * (0.7 + 0.3 * np.sin(turn + 3 * along))),
        angle=turn + 2.6 * along,
        width=radius * (0.03 - 0.024 * along),
        blur=radius * 0.045 * (1 - along) ** 1.5,
        color=ramp(theme.accents[:3] or theme.palette(own) or own, along),
        opacity=mix(*_OPACITIES[params.theme], ease(along, 0.6, 1)),
        blend=theme.blend,
    )
