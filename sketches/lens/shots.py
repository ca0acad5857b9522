"""What can be on show."""

from typing import Literal, NamedTuple

Kind = Literal[
    "title", "noise", "forming", "drifting", "constellation", "map", "photo", "concept", "steps", "bridge", "plate"
]


class Shot(NamedTuple):
    kind: Kind
    family: int = 0
    """The class."""
    concept: int = 0
    """The concept that leads."""
    other: int = 0
    """The photo of a `photo` shot, or the class across a `bridge`."""

    @property
    def opened(self) -> "Shot":
        return Shot("steps", self.family, self.concept)
