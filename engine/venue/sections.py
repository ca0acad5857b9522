"""What the sections of an exhibition file have in common."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo

_LEAST_SIDE = 0.05


def beside_the_file(path: Path, info: ValidationInfo) -> Path:
    """The path, taken from the folder of the file that is being read."""
    # An exhibition is often written on Windows and played elsewhere.
    return Path(info.context, Path(str(path).replace("\\", "/")).expanduser()) if info.context else path


def _edges(edges: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    left, top, right, bottom = edges
    if min(edges) < 0 or max(edges) > 1 or round(min(right - left, bottom - top), 6) < _LEAST_SIDE:
        raise ValueError(
            f"write [left, top, right, bottom], each from 0 to 1 and at least {_LEAST_SIDE} apart, "
            "like [0.2, 0, 0.8, 1]"
        )
    return edges


Edges = Annotated[tuple[float, float, float, float], AfterValidator(_edges)]
"""A part of a picture: its left, top, right and bottom, in shares of the width and height from the top left."""
File = Annotated[Path, AfterValidator(beside_the_file)]
Rotation = Literal[0, 90, 180, 270]


class Section(BaseModel):
    """A part of a user's file: immutable, with no unknown keys and only finite numbers."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)
