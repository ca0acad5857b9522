"""An exhibition's `[style]`: one set of colours, fonts and a logo for every piece and the controls."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from pellucid.engine.motion import mix
from pellucid.engine.picture_files import picture_from
from pellucid.engine.setting_types import FontName, HexColor, Palette
from pellucid.engine.shapes.color import contrast, rgb
from pellucid.engine.shapes.images import Picture
from pellucid.engine.theme import DARK, PAPER, TEXT_CONTRAST, Theme, hex_of, takes_dark_ink

ThemeName = Literal["dark", "paper"]
LOGO_MARGIN = 0.06
"""From the picture's side, in picture units."""
_LOGO_PIXELS = 1024
_WIDEST_LOGO = 6.0
"""In heights. A longer logo gets less height."""
_PALED = 0.88
_STRONG_GROUND = 11.0
"""Below this contrast with both black and white, a ground visibly tints what is drawn on it."""


def _is_logo(file: Path) -> Path:
    # A recording may set parameters, and is kept from naming files by their suffixes. So none is opened without one.
    if not file.suffix[1:2].isalpha():
        raise ValueError("give a picture file, such as logo.png")
    picture_from(file, _LOGO_PIXELS)
    return file


class HouseStyle(BaseModel):
    """What a venue sets once. Whatever it leaves out stays as each piece has it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    ground: HexColor | None = None
    """The background. On a dark one the pieces are drawn in light, and on a pale one in ink."""
    ink: HexColor | None = None
    """The colour of text. It is made lighter or darker if it would be hard to read."""
    muted: HexColor | None = None
    """The colour of lesser text, such as hints."""
    second_ground: HexColor | None = None
    """The other side of the pieces whose ground is split. It is best if one ground is dark and one pale."""
    second_ink: HexColor | None = None
    """The colour of text on the second ground."""
    accents: Palette | None = None
    """Colours for classes, concepts and marks, the most important first."""
    theme: ThemeName | None = None
    """Whether the pieces use the dark or the pale ground. Unset, they use `ground`."""
    serif: FontName | None = None
    """The font of titles and sentences: the name of an installed family, or a font file."""
    italic: FontName | None = None
    """The font of subtitles, hints and controls. Unset, it is the italic of `serif`."""
    sans: FontName | None = None
    """The font of numbers."""
    logo: Annotated[Path, AfterValidator(_is_logo)] | None = None
    """A picture that stands in a corner of every piece. A PNG with a clear background is best."""
    logo_corner: Literal["top left", "top right", "bottom left", "bottom right"] = "bottom right"
    """Where the logo stands. The pieces leave the bottom corners free."""
    logo_height: float = Field(default=3.5, ge=1, le=25)
    """The logo's height, as a percentage of the picture's shorter side."""

    @property
    def usual_theme(self) -> ThemeName | None:
        """The theme of a piece that sets none, or None if that is left to the piece."""
        return self.theme or (_name_of(self.ground) if self.ground else None)

    @cached_property
    def logo_picture(self) -> Picture | None:
        """The logo, as it was when it was first read."""
        return picture_from(self.logo, _LOGO_PIXELS) if self.logo else None

    @property
    def logo_size(self) -> tuple[float, float]:
        """The logo's width and height in picture units, or zeros without one."""
        if (picture := self.logo_picture) is None:
            return 0.0, 0.0
        height = self.logo_height / 50 * min(_WIDEST_LOGO / picture.aspect, 1)
        return height * picture.aspect, height

    @property
    def taken_at_foot(self) -> float:
        """The width, from the picture's side, that words at its foot must leave to the logo."""
        return self.logo_size[0] + 2 * LOGO_MARGIN if self.logo and self.logo_corner.startswith("bottom") else 0.0

    @property
    def themes(self) -> tuple[Theme, ...]:
        """Those of its own grounds and inks, the main one first. There are none if it sets no such colour."""
        return _themes(self)

    def theme_named(self, name: ThemeName) -> Theme:
        """Its dark or its pale ground with their inks, or else the built-in one with its accents."""
        return (PAPER if name == "paper" else DARK) if self is NO_STYLE else _theme_named(self, name)

    def adjustments(self) -> list[str]:
        """Sentences about each colour that is not shown as it was given, and about a ground that tints the artwork."""
        notes, themes = [], self.themes
        main = themes[0] if self.ground or self.ink or self.muted else None
        second = themes[-1] if self.second_ground or self.second_ink else None
        for name, given, theme, shown in (
            ("ink", self.ink, main, main and main.ink),
            ("muted", self.muted, main, main and main.muted),
            ("second_ink", self.second_ink, second, second and second.ink),
        ):
            if given and theme and given != shown:
                ratio = np.floor(10 * contrast(given, theme.ground)) / 10
                notes.append(
                    f"'{name}' has a contrast of {ratio:.1f} on {theme.ground}, and text needs {TEXT_CONTRAST}, "
                    f"so it is shown as {shown}."
                )
        if second and self.second_ground not in (None, second.ground):
            notes.append(f"One side of a split ground must be pale, so 'second_ground' is shown as {second.ground}.")
        for theme in themes:
            if max(contrast(theme.ground, pole) for pole in ("#000000", "#ffffff")) < _STRONG_GROUND:
                notes.append(f"{theme.ground} tints the artwork. Its colours differ more on a darker or paler ground.")
        return notes


NO_STYLE = HouseStyle()


def _name_of(ground: str) -> ThemeName:
    return "paper" if takes_dark_ink(ground) else "dark"


@lru_cache(maxsize=64)
def _themes(style: HouseStyle) -> tuple[Theme, ...]:
    themes: list[Theme] = []
    for ground, ink, muted in ((style.ground, style.ink, style.muted), (style.second_ground, style.second_ink, None)):
        if not ground and (text := ink or muted):
            ground = DARK.ground if takes_dark_ink(text) else PAPER.ground
        if ground and themes and themes[0].blend == "glow" and not takes_dark_ink(ground):
            ground = hex_of(mix(rgb(ground), np.ones(3), _PALED))
        if ground:
            themes.append(Theme.on(ground, ink, muted, style.accents or ()))
    return tuple(themes)


@lru_cache(maxsize=64)
def _theme_named(style: HouseStyle, name: ThemeName) -> Theme:
    usual = PAPER if name == "paper" else DARK
    own = next((theme for theme in style.themes if theme.blend == usual.blend), None)
    return own or Theme.on(usual.ground, usual.ink, usual.muted, style.accents or ())
