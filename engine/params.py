"""A sketch's parameters: declared once, and checked in one place."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from pellucid.common.validation import validated
from pellucid.engine.house_style import NO_STYLE, HouseStyle, ThemeName
from pellucid.engine.setting_types import FontName
from pellucid.engine.text import SANS, SERIF, Font
from pellucid.engine.theme import Theme

HOUSE_STYLE = "house_style"
"""The parameter through which an exhibition's `[style]` reaches a piece, and so its recipe."""


class BaseParams(BaseModel):
    """Subclass this, and give each field a default and a docstring. Users set them with `--set name=value`."""

    model_config = ConfigDict(
        frozen=True, serialize_by_alias=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )

    words: Path | None = None
    """A file from 'pellucid words' that renames or translates what visitors read."""
    house_style: HouseStyle | None = None
    """The exhibition's [style]."""

    @classmethod
    def defaults_in(cls, style: HouseStyle) -> dict[str, Any]:
        """The values that a house style gives to parameters that are not set. None leaves one at its own default."""
        return {}

    @model_validator(mode="before")
    @classmethod
    def _in_house_style(cls, settings: Mapping[str, Any]) -> Mapping[str, Any]:
        if not isinstance(style := settings.get(HOUSE_STYLE), Mapping | HouseStyle):
            return settings
        style = style if isinstance(style, HouseStyle) else validated(HouseStyle, style, "setting of the style")
        _ = style.logo_picture  # Read now, so that the piece plays on if the file goes.
        defaults = {name: value for name, value in cls.defaults_in(style).items() if value is not None}
        return {**defaults, **settings, HOUSE_STYLE: style}

    @model_serializer(mode="wrap")
    def _without_absent_style(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {name: value for name, value in dump(self).items() if name != HOUSE_STYLE or value is not None}

    @model_validator(mode="before")
    @classmethod
    def _choices_in_any_case(cls, settings: Mapping[str, Any]) -> dict[str, Any]:
        matched = dict(settings)
        for name, field in cls.model_fields.items():
            choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
            if isinstance(given := matched.get(key := field.alias or name), str) and given not in choices:
                matched[key] = {str(choice).casefold(): choice for choice in choices}.get(given.casefold(), given)
        return matched


class LookParams(BaseParams):
    """What every built-in piece takes."""

    open: float | None = Field(None, ge=0, le=1)
    """1 keeps the layers apart, and 0 together. Unset, the performance opens and closes them."""
    captions: bool = True
    """Whether there are any words."""
    theme: ThemeName = "dark"
    """Light on a dark ground, or ink on paper."""
    serif: FontName = SERIF.family
    """The font of titles and sentences: the name of an installed family, or a font file."""
    sans: FontName = SANS.family
    """The font of numbers."""

    @classmethod
    def defaults_in(cls, style: HouseStyle) -> dict[str, Any]:
        """The style's theme and fonts."""
        return {"theme": style.usual_theme, "serif": style.serif, "sans": style.sans}

    @property
    def colors(self) -> Theme:
        """The `Theme` that `theme` names, in the house style if there is one."""
        return style_of(self).theme_named("paper" if self.theme == "paper" else "dark")

    @property
    def serif_font(self) -> Font:
        """The upright font of titles and sentences."""
        return Font(self.serif)

    @property
    def italic_font(self) -> Font:
        """The italic of `serif`, for subtitles and hints."""
        return _italic_of(self.serif, style_of(self))

    @property
    def sans_font(self) -> Font:
        """The font of numbers. It falls back on `serif`, which may be the only font with the language's letters."""
        return replace(SANS, family=self.sans, fallback=self.serif)


def fonts_of(params: BaseParams) -> tuple[Font, Font]:
    """A piece's upright and italic fonts."""
    if isinstance(params, LookParams):
        return params.serif_font, params.italic_font
    serif = style_of(params).serif or SERIF.family
    return Font(serif), _italic_of(serif, style_of(params))


def style_of(params: BaseParams) -> HouseStyle:
    """A piece's house style, or one that sets nothing."""
    return params.house_style or NO_STYLE


def _italic_of(serif: str, style: HouseStyle) -> Font:
    """The style's italic goes with the style's serif, and not with another that a piece has set."""
    return Font(style.italic if style.italic and serif == (style.serif or SERIF.family) else serif, italic=True)
