"""Colours and fonts as users write them, for pydantic models."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from pellucid.common.typesetting.fonts import Font
from pellucid.engine.shapes.color import rgb


def _is_color(text: str) -> str:
    rgb(text)
    return text


def _is_font(family: str) -> str:
    Font(family).check()
    return family


def _split(colors: object) -> object:
    return [color.strip() for color in colors.split(",")] if isinstance(colors, str) else colors


HexColor = Annotated[str, AfterValidator(_is_color)]
Palette = Annotated[tuple[HexColor, ...], BeforeValidator(_split), Field(min_length=1, max_length=64)]
"""Colours, written with commas between them on the command line."""
FontName = Annotated[str, AfterValidator(_is_font)]
