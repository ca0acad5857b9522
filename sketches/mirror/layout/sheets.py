"""Where the sheets lie: closed, all on one another and filling the picture; open, one before the other like glass."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import Box, Page, Points, Pose, mix
from pellucid.sketches.mirror.cells import STAGES
from pellucid.sketches.mirror.layout.samples import ANSWER_ROOM, lay_out_samples
from pellucid.sketches.mirror.live import LivePicture
from pellucid.sketches.mirror.params import Params
from pellucid.sketches.mirror.style import SHEETS

_MOST_CROPPING = 1.9
"""A camera's picture is enlarged by up to this much, beyond what would fit, to fill the screen."""
_PHOTO_CROPPING, _UPRIGHT_CROPPING = 1.36, 1.2
"""The same for a photograph, on a wide screen and on an upright one."""
_CLOSE_UP = 2.0
_ANSWER_WIDTH = 1.05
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


class Framing(NamedTuple):
    """How one picture is laid out. The last three are shares, from 0 to 1."""

    aspect: float
    """That of the picture itself."""
    has_picture: bool = False
    """Whether the picture itself is a sheet, behind those of the stages."""
    live: LivePicture | None = None
    detail: complex = 0j
    """The place that a close-up goes to."""
    opened: float = 0.0
    beside: float = 0.0
    """How far it has made room for the samples."""
    close: float = 0.0


class SheetLayout(NamedTuple):
    """The sheets from back to front. The picture itself comes first, if there is one, and then the stages."""

    sheets: tuple[Sheet, ...]
    answer: Box
    """The room for the answer's words, which stand in its middle."""
    room: Box
    """What the words and samples leave for things, when it is closed."""
    page: Page


def lay_out_sheets(params: Params, screen: float, framing: Framing, pose: Pose) -> SheetLayout:
    """On a screen of the aspect `screen`."""
    page, aspect, live = Page.of(params, screen), framing.aspect, framing.live
    samples, flip = lay_out_samples(page), -1 if live and live.mirrored else 1
    closed = _between(_filling(page, framing), _whole(samples.picture, aspect, samples.in_row), framing.beside)
    zoom, detail = _CLOSE_UP**framing.close, closed.points(np.array(framing.detail)).item()
    centre = detail + (page.stage.centre - detail) * framing.close + (closed.centre - detail) * zoom
    closed = Sheet(centre, closed.across * zoom, closed.up * zoom, aspect)
    apart, end = _open(page.stage, aspect, STAGES + framing.has_picture, round(pose.turn, 4), round(pose.tilt, 4))
    pan, sheets = complex(pose.pan_x, pose.pan_y), []
    for sheet in apart:
        centre, across, up = (pose.zoom * each for each in _between(closed, sheet, framing.opened)[:3])
        sheets.append(Sheet(centre + pan, across * flip, up, aspect))

    under = Box.about(page.stage.at(-1j) + 0.4j * ANSWER_ROOM, _ANSWER_WIDTH, ANSWER_ROOM)
    answer = mix(
        np.array(under if live else samples.answer),
        np.array(Box.about(end, _ANSWER_WIDTH, ANSWER_ROOM)),
        framing.opened,
    )
    above = page.stage._replace(bottom=under.top if page.captions else page.stage.bottom)
    room = mix(np.array(above), np.array(samples.picture) + (0.04, 0.06, -0.04, -0.04), framing.beside)
    return SheetLayout(tuple(sheets), Box(*answer.tolist()), Box(*room.tolist()), page)


def _between(first: Sheet, second: Sheet, share: float) -> Sheet:
    centre, across, up = (a + (b - a) * share for a, b in zip(first[:3], second[:3], strict=True))
    return Sheet(centre, across, up, first.aspect)


def _filling(page: Page, framing: Framing) -> Sheet:
    """It fills the screen as far as it may be cropped. A still picture that a visitor has brought is shown whole."""
    box, aspect = page.box, framing.aspect
    if framing.live and not framing.live.moving:
        return _whole(box._replace(bottom=page.stage.bottom - 0.08), aspect)
    cropping = _MOST_CROPPING if framing.live else _UPRIGHT_CROPPING if box.upright else _PHOTO_CROPPING
    fitting, filling = sorted((box.width / aspect / 2, box.height / 2))
    height = min(filling, cropping * fitting)
    if height < filling and not (framing.live or box.upright):  # It cannot fill the screen, so it is shown whole.
        beside = lay_out_samples(page).answer.left - 0.1
        whole = _whole(Box(box.left, page.stage.bottom + 0.05, beside, box.top - 0.03), aspect)
        return whole._replace(centre=complex(min(beside - whole.across.real, 0), whole.centre.imag))
    # A photograph's middle is that of the room above the words, as far as that leaves no gap.
    rise = 0.0 if framing.live else min(page.stage.centre.imag, abs(height - box.top))
    return Sheet(box.centre + 1j * rise, complex(height * aspect), height * 1j, aspect)


def _whole(box: Box, aspect: float, crops_sides: bool = False) -> Sheet:
    """Only its rim, where the beads dwindle, leaves the box. On an upright screen a little more of its sides may."""
    height = 1.04 * min(box.width / aspect / 2 * (1.2 if crops_sides else 1), box.height / 2)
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
    length, breadth = (stage.height - ANSWER_ROOM, stage.width) if upright else (stage.width, stage.height)
    steps = np.r_[0, np.cumsum(sizes[1:] + sizes[:-1])] * (1 - SHEETS.overlap) * half_along
    span = steps[-1] + (sizes[0] + sizes[-1]) * half_along
    room = breadth - (0.1 if upright else 0.14)
    scale = min(length / span, (room - ANSWER_ROOM * (not upright)) / (2 * sizes[-1] * half_beside))
    along = scale * (steps + sizes[0] * half_along - span / 2)
    # The row leans by whatever room is left beside it.
    lean = np.linspace(-1, 1, count) * (room / 2 - scale * sizes * half_beside).clip(0, 0.34)
    if upright:
        centres = stage.centre + 0.5j * ANSWER_ROOM - 1j * along - lean
        answer = complex(stage.centre.real, centres[-1].imag - scale * sizes[-1] * half.imag - 0.55 * ANSWER_ROOM)
    else:
        # It rises, to leave room for the answer under its front end.
        centres = stage.centre - 0.06j + along + 1j * lean
        beneath = centres[-1] - 1j * (scale * sizes[-1] * half.imag + 0.5 * ANSWER_ROOM)
        answer = complex(min(beneath.real, stage.right - 0.4), beneath.imag)
    sheets = (
        Sheet(c, across * scale * size, up * scale * size, aspect) for c, size in zip(centres, sizes, strict=True)
    )
    return tuple(sheets), complex(answer)
