"""A ring that answers a finger in the very next frame, though all else eases."""

from collections.abc import Iterator

from pellucid.engine.clocks import PlayerTime
from pellucid.engine.house_style import HouseStyle
from pellucid.engine.playing.commands import Press
from pellucid.engine.playing.controls.lettering import ink_on, sides_of
from pellucid.engine.shapes.ellipses import Ellipses
from pellucid.engine.shapes.split import Split

_SECONDS = 0.7
_PAUSE = 0.34
"""Between two ripples in one place, so that drumming never flickers."""
_APART = 0.25
"""Rings that begin this far apart never meet."""
_MOST_RINGS = 6


class Ripple:
    """The rings round the fingers that have just landed. Each place has only one, so that they cannot flicker."""

    def __init__(self) -> None:
        self._rings: list[tuple[PlayerTime, complex]] = []

    def start(self, press: Press, time: PlayerTime) -> None:
        """Begin a ring at this finger, unless one began near it a moment ago."""
        place = complex(press.x, press.y)
        rings = [(began, at) for began, at in self._rings if time < began + _SECONDS]
        far = [(began, at) for began, at in rings if abs(at - place) >= _APART]
        if len(far) < _MOST_RINGS and all(time >= began + _PAUSE for began, at in rings if (began, at) not in far):
            self._rings = [*far, (time, place)]

    def over(self, background: Split, style: HouseStyle, time: PlayerTime) -> Iterator[Ellipses]:
        """The rings at this time, in an ink that shows on each side of the background."""
        for began, place in self._rings:
            if 0 <= (age := (time - began) / _SECONDS) < 1:
                radius, opacity = 0.05 + 0.06 * (1 - (1 - age) ** 2), 0.55 * (1 - age) ** 2
                for side, color in sides_of(background):
                    yield Ellipses(
                        place.real,
                        place.imag,
                        rx=radius,
                        width=0.004,
                        color=ink_on(color, style),
                        opacity=opacity,
                        side=side,
                        space="screen",
                    )
