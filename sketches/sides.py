"""What the pieces with a split ground share: the look of its two sides, and the title that they begin on.

Negative is dark with light on it, and positive is paper with ink. The title straddles the split, within one sharp ring.
Lengths are in picture units, of which the picture's shorter side has 2.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

from pellucid.engine import (
    PAPER,
    TITLE_HEIGHT,
    Batch,
    BatchOptions,
    Blend,
    Ellipses,
    Frame,
    HouseStyle,
    LookParams,
    Page,
    Palette,
    Side,
    Split,
    Theme,
    hex_of,
    mix,
    ramp,
    rgb,
)

RING_RADIUS, RING_WIDTH = 0.7, 0.008
"""Of the ring round the title, whose centre is (0, `TITLE_HEIGHT`)."""
_TITLE_WIDTH = 1.75 * RING_RADIUS
_TITLE_RISE = 0.012
"""In units a second."""
_LIGHT = ("#2a3cff", "#2f9bff", "#58c8ff", "#9be8ff", "#f6fdff")
_BLUE_INK = ("#7fd0ff", "#2f9bf5", "#1f4fe8", "#14209a", "#070a2e")
_NO_STYLE = HouseStyle()
_SHADE = 0.07
_SHADES = {"glow": (0.42, 0.5, 0.62, 0.77, 0.97), "dye": (0.3, 0.42, 0.5, 0.66, 0.93)}
"""Positions from black through an accent to white, or for ink the other way."""
_COOL_PAPER = replace(PAPER, ground="#e3e7ec", ink="#0b1030", muted="#3c445e")


class SidesParams(LookParams):
    """The parameters of a piece with two sides. Subclass it."""

    negative: Palette | None = None
    """Colours on the negative side, from a wide miss to a hit."""
    positive: Palette = ("#ffb020", "#ff7a1c", "#f0452e", "#b3123a", "#1c0410")
    """Colours on the positive side, from a wide miss to a hit."""

    @classmethod
    def defaults_in(cls, style: HouseStyle) -> dict[str, Any]:
        """A style's dark ground is used even if it is its second one. Its first accent is for the positive side."""
        has_dark = any(
            theme.blend == "glow" and theme.ground in (style.ground, style.second_ground) for theme in style.themes
        )
        positive = _shades(style.accents[0], "dye") if style.accents else None
        return super().defaults_in(style) | {
            "theme": style.theme or ("dark" if has_dark else style.usual_theme),
            "positive": positive,
        }


@dataclass(frozen=True)
class SideLook:
    """How one side is drawn. `sign` is -1 or 1, and `palette` runs from a wide miss to a hit."""

    side: Side
    sign: int
    theme: Theme
    palette: tuple[str, ...]

    @property
    def on_screen(self) -> BatchOptions:
        """The options of a batch that shows on this side alone, and ignores the camera."""
        return {"side": self.side, "space": "screen"}


class Sides(NamedTuple):
    """The looks of both sides. The paper theme has blue ink on cool paper in place of light on a dark ground."""

    negative: SideLook
    positive: SideLook

    @classmethod
    def of(cls, params: SidesParams) -> Self:
        """The sides that a piece's theme and palettes give."""
        style = params.house_style or _NO_STYLE
        theme, palette = (params.colors, _LIGHT) if params.theme == "dark" else (_second_paper(style), _BLUE_INK)
        shades = _shades(style.accents[:2][-1], theme.blend) if style.accents else palette
        return cls(
            SideLook("left", -1, theme, params.negative or shades),
            SideLook("right", 1, style.theme_named("paper"), params.positive),
        )

    def at(self, value: float) -> SideLook:
        """The look of the side on which a number lies. Zero counts as positive."""
        return self.positive if value >= 0 else self.negative

    def split(self, x: float = 0.0) -> Split:
        """The two grounds, divided at `x`."""
        return Split(self.negative.theme.ground, self.positive.theme.ground, x)


@lru_cache(maxsize=16)
def _second_paper(style: HouseStyle) -> Theme:
    """The negative side where both are pale: a style's second ground, or else a shade of its first."""
    pale = [theme for theme in style.themes if theme.blend == "dye"]
    if len(pale) != 1:
        return pale[1] if pale else _COOL_PAPER
    (first,) = pale
    darker = hex_of(mix(rgb(first.ground), rgb(first.ink), _SHADE))
    shaded = Theme.on(darker, first.ink, first.muted)
    return (
        shaded
        if shaded.blend == "dye"
        else Theme.on(hex_of(mix(rgb(first.ground), rgb("white"), 3 * _SHADE)), first.ink)
    )


@lru_cache(maxsize=16)
def _shades(accent: str, blend: Blend) -> tuple[str, ...]:
    """A palette of one colour, from a wide miss to a hit. A hit is nearly white in light, and nearly black in ink."""
    way = ("black", accent, "white") if blend == "glow" else ("white", accent, "black")
    return tuple(map(hex_of, ramp(way, _SHADES[blend])))


def reading_seconds(sentence: str) -> float:
    """How long a sentence must stay for a visitor to read it, with the time that it takes to fade."""
    return 2.3 + 0.35 * len(sentence.split())


def draw_title(params: SidesParams, frame: Frame, shown: float) -> list[Batch]:
    """The sentences `title` and `subtitle`, fitted to the ring, in light and in ink by their side of the split."""
    rise = 1j * _TITLE_RISE * frame.playhead
    batches: list[Batch] = []
    for look in Sides.of(params) if shown > 0 else ():
        title = Page.of(params, frame.aspect, look.theme).title(frame.words, _TITLE_WIDTH)
        batches += title.at(title.centre + rise, side=look.side).faded(shown)
    return batches


@lru_cache(maxsize=8)
def draw_ring(
    sides: Sides,
    centre: complex = TITLE_HEIGHT * 1j,
    radii: tuple[float, float] = (RING_RADIUS, RING_RADIUS),
    width: float = RING_WIDTH,
    blur: float = 0.0,
    tone: float = 1.0,
) -> tuple[Batch, ...]:
    """One ring, `tone` of the way along each side's palette, which ignores the camera. By default, the title's."""
    x, y, (rx, ry) = centre.real, centre.imag, radii
    return tuple(
        Ellipses(x, y, rx=rx, ry=ry, width=width, blur=blur, color=ramp(look.palette, tone), **look.on_screen)
        for look in sides
    )
