"""A background, and the colours that are legible on it: the two that are built in, or any other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pellucid.engine.arrays import Floats
from pellucid.engine.motion import mix
from pellucid.engine.shapes.batch import Blend
from pellucid.engine.shapes.color import Color, contrast, rgb

TEXT_CONTRAST = 4.5
"""What WCAG asks of text. Black or white reaches it on any ground."""
_DYED_CONTRAST = 6.0
"""Thin strokes of ink never reach their full colour, so paper needs more."""
_GOOD_CONTRAST, _MARK_CONTRAST = 7.0, 2.0
"""For the inks that nobody has chosen or that had to change, and for coloured marks that are not text."""
_MUTING = 0.3
_DISTINCT = 0.25
"""The distance between two sRGB colours below which a visitor may take one for the other."""


@dataclass(frozen=True)
class Theme:
    """A background colour (`ground`), the colour of text on it (`ink`), and the blend that shows on it."""

    ground: str
    ink: str
    muted: str
    """For lesser text. It still has a contrast of at least 4.5:1."""
    blend: Blend
    accents: tuple[str, ...] = ()
    """The house style's colours for marks, if it has any."""

    @classmethod
    def on(cls, ground: str, ink: str | None = None, muted: str | None = None, accents: Sequence[str] = ()) -> Self:
        """The theme of any ground. A colour that would not show on it is moved toward black or white until it does."""
        usual = PAPER if takes_dark_ink(ground) else DARK
        if ink is None or contrast(ink, ground) < TEXT_CONTRAST:
            ink = _standing_out(ink or usual.ink, ground, _GOOD_CONTRAST)
        if muted is None:
            muted = _first_legible(mix(rgb(ink), rgb(ground), _MUTING), ink, ground, _GOOD_CONTRAST)
        marks = tuple(_standing_out(accent, ground, _MARK_CONTRAST) for accent in accents)
        return cls(ground, ink, _standing_out(muted, ground, TEXT_CONTRAST), usual.blend, marks)

    def legible(self, color: Color) -> Floats:
        """The colour or colours, mixed toward the ink just far enough for text on this ground."""
        shares = np.linspace(0, 1, 21)[:, None]
        mixes = mix(rgb(color)[..., None, :], rgb(self.ink), shares)
        enough = contrast(mixes, self.ground) >= (_DYED_CONTRAST if self.blend == "dye" else TEXT_CONTRAST)
        enough[..., -1] = True  # On a middling ground, the ink itself is the best there is.
        return np.asarray(np.take_along_axis(mixes, np.argmax(enough, axis=-1)[..., None, None], axis=-2)[..., 0, :])

    def palette(self, own: Sequence[str]) -> tuple[str, ...]:
        """The accents, then those of a piece's `own` colours that differ from them, all visible on the ground.

        It is empty if a house style leaves the piece's colours as they are.
        """
        if self in (DARK, PAPER):
            return ()
        shown = (_standing_out(color, self.ground, _MARK_CONTRAST) for color in own)
        others = (
            one for one in shown if all(np.linalg.norm(rgb(one) - rgb(each)) > _DISTINCT for each in self.accents)
        )
        return () if (colors := (*self.accents, *others)) == tuple(own) else colors


DARK = Theme(ground="#06070c", ink="#f3f5fa", muted="#a3abc0", blend="glow")
PAPER = Theme(ground="#f2eee6", ink="#1f0d17", muted="#514246", blend="dye")


def takes_dark_ink(ground: Color) -> bool:
    """Whether black is more legible on it than white."""
    return bool(contrast(ground, "#000000") > contrast(ground, "#ffffff"))


def hex_of(color: Color) -> str:
    """One colour as #rrggbb."""
    return f"#{np.rint(255 * rgb(color)).astype(np.uint8).tobytes().hex()}"


def _standing_out(color: str, ground: str, least: float) -> str:
    if contrast(color, ground) >= least:
        return color
    return _first_legible(rgb(color), "#000000" if takes_dark_ink(ground) else "#ffffff", ground, least)


def _first_legible(start: Floats, end: str, ground: str, least: float) -> str:
    """The first colour on the way from `start` that has the `least` contrast with the ground, or else `end`."""
    mixes = np.rint(255 * mix(start, rgb(end), np.linspace(0, 1, 101)[:, None])) / 255
    enough = np.flatnonzero(contrast(mixes, ground) >= least)
    return hex_of(mixes[enough[0]]) if len(enough) else end
