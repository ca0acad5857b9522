"""A ring that answers a finger in the very next frame, though all else eases."""

import math
from collections.abc import Iterator

from pellucid.engine.clocks import PlayerTime
from pellucid.engine.house_style import HouseStyle
from pellucid.engine.playing.commands import Press
from pellucid.engine.playing.controls.lettering import ink_on, sides_of
from pellucid.engine.shapes.ellipses import Ellipses
from pellucid.engine.shapes.split import Split

_SECONDS = 0.7
_PAUSE = 0.34
"""Between two ripples, so that drumming never flickers."""


class Ripple:
    """The ring round the latest finger to land. There is only one, so that many fingers cannot flicker."""

    def __init__(self) -> None:
        self._pressed, self._position = -math.inf, (0.0, 0.0)

    def start(self, press: Press, time: PlayerTime) -> None:
        """Begin a ring at this finger, unless one began a moment ago."""
        if time >= self._pressed + _PAUSE:
            self._pressed, self._position = time, (press.x, press.y)

    def over(self, background: Split, style: HouseStyle, time: PlayerTime) -> Iterator[Ellipses]:
        """The ring at this time, in an ink that shows on each side of the background."""
        if 0 <= (age := (time - self._pressed) / _SECONDS) < 1:
            radius, opacity = 0.05 + 0.06 * (1 - (1 - age) ** 2), 0.55 * (1 - age) ** 2
            for side, color in sides_of(background):
                yield Ellipses(
                    *self._position,
                    rx=radius,
                    width=0.004,
                    color=ink_on(color, style),
                    opacity=opacity,
                    side=side,
                    space="screen",
                )
