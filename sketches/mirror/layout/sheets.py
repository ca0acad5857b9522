"""Where the sheets lie: closed, all on one another and filling the picture; open, one before the other like glass."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import Box, Page, Points, Pose
from pellucid.sketches.mirror.cells import STAGES
from pellucid.sketches.mirror.live import LivePicture
from pellucid.sketches.mirror.params import Params
from pellucid.sketches.mirror.style import SHEETS

_MOST_CROPPING = 1.9
"""A camera's picture is enlarged by up to this much, beyond what would fit, to fill the screen."""
_ANSWER_ROOM = 0.34
"""The height that the answer's words take."""
_OPEN_ASPECTS = (0.75, 1.45)
"""The narrowest and the widest that an open sheet's glass may be. It shows the middle of any other picture."""


class Sheet(NamedTuple):
    """Where a picture lies. Its place u + iv, both from -1 to 1, appears at centre + u * across + v * up."""

    centre: complex
    across: complex
    up: complex
    aspect: float
    """That of the picture itself."""

    def points(self, places: Points) -> Points:
        """Where these places appear."""
        return np.asarray(self.centre + places.real * self.across + places.imag * self.up)

    @property
    def scale(self) -> float:
        """Picture units for half the height of the picture that was read, where it keeps its area."""
        return float((abs((self.across * self.up.conjugate()).imag) / self.aspect) ** 0.5)

    @property
    def glass(self) -> complex:
        """The half-width and half-height of its ellipse of glass, as u + iv."""
        shown = min(max(self.aspect, _OPEN_ASPECTS[0]), _OPEN_ASPECTS[1])
        return complex(min(shown / self.aspect, 1), min(self.aspect / shown, 1))

    @property
    def glass_reach(self) -> complex:
        """The half-width and half-height of its glass as it appears, as x + iy."""
        across, up = self.across * self.glass.real, self.up * self.glass.imag
        return complex(np.hypot(across.real, up.real), np.hypot(across.imag, up.imag))


class SheetLayout(NamedTuple):
    """The sheets from back to front. A camera's own picture comes first, and then the stages."""

    sheets: tuple[Sheet, ...]
    answer: complex
    """The middle of the answer's words."""
    page: Page


def lay_out_sheets(
    params: Params, screen: float, aspect: float, live: LivePicture | None, opened: float, pose: Pose
) -> SheetLayout:
    """For a picture of this `aspect` on a screen of the aspect `screen`, `opened` from 0 to 1."""
    page, flip = Page.of(params, screen), -1 if live and live.mirrored else 1
    closed = _closed(page, aspect, fills=bool(live and live.moving))
    apart, answer = _open(page.stage, aspect, STAGES + bool(live), round(pose.turn, 4), round(pose.tilt, 4))
    pan, sheets = complex(pose.pan_x, pose.pan_y), []
    for sheet in apart:
        centre, across, up = (pose.zoom * (a + (b - a) * opened) for a, b in zip(closed[:3], sheet[:3], strict=True))
        sheets.append(Sheet(centre + pan, across * flip, up, aspect))
    above = page.stage.at(-1j) + 0.5j * _ANSWER_ROOM * 0.8
    return SheetLayout(tuple(sheets), above + (answer - above) * opened, page)


def room_for_things(page: Page) -> Box:
    """The part of the closed picture that is clear of the answer and the buttons.

    It is the same in a film, which shows no buttons, so that a recorded tap finds the same thing there.
    """
    room = page.stage._replace(bottom=page.stage.bottom + 0.8 * _ANSWER_ROOM * page.captions)
    return room._replace(bottom=room.bottom + 0.22) if room.upright else room._replace(right=room.right - 0.22)


def _closed(page: Page, aspect: float, *, fills: bool) -> Sheet:
    """A camera's picture fills the screen. Any other is shown whole."""
    box = page.box if fills else page.box._replace(bottom=page.stage.bottom - 0.08)
    fitting, filling = sorted((box.width / aspect / 2, box.height / 2))
    height = min(filling, _MOST_CROPPING * fitting) if fills else fitting * 1.04
    return Sheet(box.centre, complex(height * aspect), height * 1j, aspect)


@lru_cache(maxsize=8)
def _open(stage: Box, aspect: float, count: int, turn: float, tilt: float) -> tuple[tuple[Sheet, ...], complex]:
    """The sheets in a row that runs along the stage and drifts across it, and the answer's place at its end."""
    upright = stage.height > 1.1 * stage.width
    # A picture that is narrow along the row already is turned less.
    narrow = 0.22 * ((aspect > 1.2) if upright else (aspect < 1.2))
    squeeze = min(max(SHEETS.foreshortening + narrow + 0.4 * (-tilt if upright else turn), 0.35), 1)
    shear = SHEETS.shear + 0.5 * (turn if upright else tilt)
    across, up = (aspect * (1 - 0.4j * shear), 1j * squeeze) if upright else (aspect * (squeeze + 1j * shear), 1j)
    half = Sheet(0, across, up, aspect).glass_reach

    sizes = SHEETS.growth ** np.arange(count)
    half_along, half_beside = (half.imag, half.real) if upright else (half.real, half.imag)
    length, breadth = (stage.height - _ANSWER_ROOM, stage.width) if upright else (stage.width, stage.height)
    steps = np.r_[0, np.cumsum(sizes[1:] + sizes[:-1])] * (1 - SHEETS.overlap) * half_along
    span = steps[-1] + (sizes[0] + sizes[-1]) * half_along
    room = breadth - (0.1 if upright else 0.14)
    scale = min(length / span, (room - _ANSWER_ROOM * (not upright)) / (2 * sizes[-1] * half_beside))
    along = scale * (steps + sizes[0] * half_along - span / 2)
    # The row leans by whatever room is left beside it.
    lean = np.linspace(-1, 1, count) * (room / 2 - scale * sizes * half_beside).clip(0, 0.34)
    if upright:
        centres = stage.centre + 0.5j * _ANSWER_ROOM - 1j * along - lean
        answer = complex(stage.centre.real, centres[-1].imag - scale * sizes[-1] * half.imag - 0.55 * _ANSWER_ROOM)
    else:
        # It rises, to leave room for the answer under its front end.
        centres = stage.centre - 0.06j + along + 1j * lean
        beneath = centres[-1] - 1j * (scale * sizes[-1] * half.imag + 0.5 * _ANSWER_ROOM)
        answer = complex(min(beneath.real, stage.right - 0.68), beneath.imag)
    sheets = (
        Sheet(c, across * scale * size, up * scale * size, aspect) for c, size in zip(centres, sizes, strict=True)
    )
    return tuple(sheets), complex(answer)
