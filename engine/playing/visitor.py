"""Whether someone is at the screen, and what they have chosen."""

import math
import unicodedata
from dataclasses import dataclass

from pellucid.engine.clocks import PlayerTime
from pellucid.engine.motion import Tween

_LETTERS_A_SECOND = 12
"""A slow reader's pace."""
_LETTERS_IN_A_WIDE_ONE = 3
"""A Chinese, Japanese or Korean character takes about as long to read as this many Latin letters."""
_WALL_FADE, _INVITATION_FADE = 0.9, 1.5
_AWAY = Tween.at(0.0)


@dataclass
class Visitor:
    """All who are at the screen, as one. They count as gone after `idle` seconds without a gesture."""

    idle: float
    leaves: PlayerTime | None = None
    """When they count as gone, unless they touch again. None while nobody is there."""
    last_touch: PlayerTime = -math.inf
    language: int = 0
    wall: Tween = _AWAY
    """How far the wall text has come up."""
    usual_language: int = 0
    """The one to which idleness returns."""
    invited: Tween = _AWAY
    """How far the invitation has come up for someone who has approached."""
    approached: PlayerTime = 0.0

    @property
    def reading(self) -> bool:
        """Whether the wall text is up, or on its way."""
        return self.wall.target > 0

    def touch(self, time: PlayerTime, wall_text: str) -> None:
        """Put off their leaving by the idle time, and by the seconds that an open wall text takes to read."""
        widths = map(unicodedata.east_asian_width, wall_text if self.reading else "")
        letters = sum(_LETTERS_IN_A_WIDE_ONE if width == "W" else 1 for width in widths)
        self.last_touch = time
        self.leaves = time + self.idle + letters / _LETTERS_A_SECOND

    def read(self, wanted: bool, time: PlayerTime) -> None:
        """Bring the wall text up, or put it away."""
        if wanted != self.reading:
            self.wall = self.wall.towards(wanted, time, _WALL_FADE)

    def invite(self, wanted: bool, time: PlayerTime) -> None:
        """Bring the invitation up, or let it take its turns again."""
        if wanted != (self.invited.target > 0):
            self.approached = time if wanted and self.invited(time) < 0.5 else self.approached
            self.invited = self.invited.towards(wanted, time, _INVITATION_FADE)

    def leave(self, time: PlayerTime) -> None:
        """Put the wall text away, and return to the usual language."""
        self.read(False, time)
        self.leaves, self.language = None, self.usual_language
