"""Whether someone is at the screen, and what they have chosen."""

from dataclasses import dataclass

from pellucid.engine.motion import Tween

_LETTERS_A_SECOND = 12
"""A slow reader's pace."""
_WALL_FADE = 0.9
_AWAY = Tween.at(0.0)


@dataclass
class Visitor:
    idle: float
    leaves: float | None = None
    """When they count as gone, unless they touch again. None while nobody is there."""
    language: int = 0
    wall: Tween = _AWAY
    """How far the wall text has come up."""

    @property
    def reading(self) -> bool:
        return self.wall.target > 0

    def touch(self, time: float, wall_text: str) -> None:
        self.leaves = time + self.idle + self.reading * len(wall_text) / _LETTERS_A_SECOND

    def read(self, wanted: bool, time: float) -> None:
        if wanted != self.reading:
            self.wall = self.wall.towards(wanted, time, _WALL_FADE)

    def leave(self, time: float) -> None:
        self.read(False, time)
        self.leaves, self.language = None, 0
