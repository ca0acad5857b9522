"""What the studio asks of a worker process, and what it gets back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from pellucid.studio.controls import Control

_Coordinate = Field(default=0.0, ge=-100, le=100)


@dataclass(frozen=True)
class Subject:
    """A piece to preview: the one called `name` in an exhibition with this `content`, as if it stood in `file`."""

    file: Path
    content: dict[str, Any]
    name: str
    files: tuple[object, ...] = ()
    """The versions of the files that it names, so that subjects are equal only if they look the same."""


@dataclass(frozen=True)
class PieceFacts:
    """What a form needs to know of a piece."""

    controls: list[Control]
    seconds: float
    """The length of one performance."""
    sentences: dict[str, str]
    """The sketch's own, by key."""
    study_kind: str | None


class Touch(BaseModel, frozen=True, allow_inf_nan=False):
    """A pointer's report or a key, from the page. `x` and `y` are in picture units, and `clock` in real seconds."""

    kind: Literal["down", "move", "up", "cancel", "wheel", "toggle", "step", "about"]
    x: float = _Coordinate
    y: float = _Coordinate
    pointer: int = 0
    amount: float = _Coordinate
    clock: float = 0.0


class FrameRequest(BaseModel, frozen=True, allow_inf_nan=False):
    """The picture that a page wants next. `time` is in seconds, or None for the best moment."""

    width: int = Field(ge=16, le=2560)
    height: int = Field(ge=16, le=2560)
    time: float | None = Field(default=None, ge=0, le=86_400)
    visit: int = 0
    """Numbers the visit that is going on, or is 0 if there is none. Another number forgets all earlier touches."""
    touches: list[Touch] = Field(default=[], max_length=1000)
    clock: float = 0.0


@dataclass(frozen=True)
class Picture:
    """A frame as JPEG, with its time and the timeline's length and best moment, in seconds."""

    jpeg: bytes = field(repr=False)
    time: float
    seconds: float
    best_moment: float
