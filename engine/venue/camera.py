"""The exhibition's [camera] section."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field, ValidationInfo

from pellucid.engine.venue.sections import Edges, File, Rotation, Section, beside_the_file

_LAST_DEVICE = 99
"""OpenCV takes the hundreds of a larger number for the choice of a driver."""
_Output = Annotated[str, Field(min_length=1, max_length=200)]
_WHAT = "give a device's number, a video, a picture or a folder"


def parse_source(given: object) -> int | Path:
    """A device's number, or a path. Raises `ValueError` for anything else, such as a web address."""
    text = str(given).strip() if isinstance(given, int | str | Path) and not isinstance(given, bool) else ""
    if not text or "\0" in text:
        raise ValueError(_WHAT)
    if isinstance(given, Path):
        return given
    if re.fullmatch(r"-?[0-9]{1,30}", text):
        if not 0 <= int(text) <= _LAST_DEVICE:
            raise ValueError(f"a device's number is from 0 to {_LAST_DEVICE}; for a folder, write ./{text}")
        return int(text)
    if re.match(r"[A-Za-z][\w+.-]+://", text):
        raise ValueError(f"pictures are never fetched from a network, so {_WHAT}")
    return Path(str(given))


def _source(given: object, info: ValidationInfo) -> int | Path | None:
    source = None if given is None else parse_source(given)
    return beside_the_file(source, info) if isinstance(source, Path) else source


class Framing(Section):
    """The settings that decide what is made of a source's pictures. A recipe keeps them."""

    mirrored: bool | None = None
    """Whether the picture is shown left for right; unset, a device's is and a file's is not."""
    rotation: Rotation = 0
    """The degrees by which the picture is turned clockwise, for a camera that is mounted sideways."""
    crop: Edges = (0.0, 0.0, 1.0, 1.0)
    """The part of the turned picture that is used: its left, top, right and bottom edges, each from 0 to 1."""
    always_present: bool = False
    """Whether the picture is read even when it shows only the empty room."""
    answers: tuple[_Output, ...] | None = Field(default=None, max_length=25_000)
    """The network's outputs that may be given as answers; unset, a written list of everyday objects."""


class CameraSettings(Framing):
    """Where pictures come from. Without a `source`, no camera is opened."""

    source: Annotated[int | Path | None, BeforeValidator(_source)] = None
    """A device's number, a video, a picture or a watched folder."""
    weights: File | None = None
    """A file that holds the network's weights; unset, they come from the model hub, once."""
