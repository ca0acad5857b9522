"""The outcome of a check."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "note", "fix"]
    topic: str
    text: str
