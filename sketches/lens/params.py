"""What a user can set with `--set`."""

from typing import Literal

from pydantic import ConfigDict, Field

from pellucid.engine import LookParams, Palette


class Params(LookParams):
    """The LENS piece's own parameters, besides the theme, fonts and captions that every piece has."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    class_: str | None = Field(None, alias="class")
    """The class to begin with, by its name or its number from 1. Unset, the seed chooses."""
    concept: str | None = None
    """The concept of that class to enter, by its name or its rank from 1. A still then shows it."""
    tour: int = Field(2, ge=1, le=1000)
    """How many classes one performance visits."""
    layout: Literal["auto", "constellation", "map", "concept", "wall", "plate"] = "auto"
    """Keep to one composition: constellation, map, concept, wall (a concept alone), or plate (for prints)."""
    travelling: bool = False
    """Open on the photograph that the mirror and Rules show in the same round of an exhibition."""
    palette: Palette | None = None
    """The colours of the concepts that earn one, most important first."""
