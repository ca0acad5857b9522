"""The flash limit: however fast visitors move, the picture changes direction at most three times a second.

Times are seconds on any steady clock.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from pellucid.engine.events import Drag, Event, Gesture, Pinch
from pellucid.engine.playing.commands import Press

_MOST_CHANGES, _WINDOW_SECONDS = 3, 1.1
_TREMOR = 0.05
"""Picture units. A movement that turns back by less than this is not a reversal."""


@dataclass
class _Movement:
    """The distance that a movement may still cover, and its direction along each of two axes.

    Distance is limited because details that sweep past a point make it flicker, even with no reversal.
    """

    burst: float = 2.5
    """The distance allowed at once, in picture units."""
    rate: float = 1.5
    """The distance allowed each second after that."""
    spent: float = 0.0
    time: float = -math.inf
    axes: tuple[tuple[int, float], ...] = ((0, 0.0), (0, 0.0))
    """For x and y: the direction's sign, and how far the movement has since turned back."""

    def share(self, dx: float, dy: float, time: float, may_reverse: Callable[[float], bool]) -> float:
        """Take a step, and return the share of it that is allowed, from 0 to 1."""
        self.spent, self.time = max(self.spent - (time - self.time) * self.rate, 0), time
        length = math.hypot(dx, dy)
        share = min(max(self.burst - self.spent, 0) / length, 1) if length else 1.0
        axes, reverses = [], False
        for step, (direction, turned_back) in zip((dx, dy), self.axes, strict=True):
            direction = direction or (step > 0) - (step < 0)
            turned_back = max(turned_back - step * direction, 0)
            reverses |= turned_back > _TREMOR
            axes.append((-direction, 0.0) if turned_back > _TREMOR else (direction, turned_back))
        if reverses and not may_reverse(time):
            return 0.0
        self.axes, self.spent = tuple(axes), self.spent + length * share
        return share


class GestureLimiter:
    """Taps, holds, commands and reversals of a drag or a pinch all draw on one allowance. The excess is dropped.

    Each finger's drag is limited on its own, and then their sum is, since a sketch may add them up.
    """

    def __init__(self) -> None:
        self._changes: deque[float] = deque(maxlen=_MOST_CHANGES)
        self._last_reversal = -math.inf
        self._drags: defaultdict[int, _Movement] = defaultdict(_Movement)
        self._all_drags, self._pan, self._zoom = _Movement(), _Movement(1.2, 0.8), _Movement(1.0, 0.6)

    def admit(
        self, events: Iterable[Event], time: float, exempt: Callable[[Gesture], bool] = lambda gesture: False
    ) -> list[Event]:
        """What is left of one frame's events. Only gestures are limited, and of those not the `exempt` ones."""
        admitted: list[Event] = []
        drags: dict[int, Drag] = {}
        for event in events:
            if not isinstance(event, Gesture) or isinstance(event, Press) or exempt(event):
                admitted.append(event)
            elif limited := self._limited(event, time):
                if isinstance(limited, Drag):
                    drags[len(admitted)] = limited
                admitted.append(limited)
        dx, dy = sum(drag.dx for drag in drags.values()), sum(drag.dy for drag in drags.values())
        share = self._all_drags.share(dx, dy, time, self._may_reverse)
        for index, drag in drags.items():
            admitted[index] = replace(drag, dx=drag.dx * share, dy=drag.dy * share)
        return [event for index, event in enumerate(admitted) if share or index not in drags]

    def may_change(self, time: float) -> bool:
        """Take one change of the picture from the allowance, and say whether there was one."""
        if len(self._changes) == _MOST_CHANGES and time - self._changes[0] < _WINDOW_SECONDS:
            return False
        self._changes.append(time)
        return True

    def _limited(self, gesture: Gesture, time: float) -> Gesture | None:
        match gesture:
            case Drag(dx=dx, dy=dy):
                share = self._drags[gesture.finger].share(dx, dy, time, self._may_reverse)
                return replace(gesture, dx=dx * share, dy=dy * share) if share else None
            case Pinch(scale=scale, dx=dx, dy=dy):
                scale **= self._zoom.share(math.log(scale), 0, time, self._may_reverse)
                pan = self._pan.share(dx, dy, time, self._may_reverse)
                moves = scale != 1 or (pan and (dx or dy))
                return replace(gesture, scale=scale, dx=dx * pan, dy=dy * pan) if moves else None
        return gesture if self.may_change(time) else None

    def _may_reverse(self, time: float) -> bool:
        """All the reversals of one frame are one change of the picture."""
        if time != self._last_reversal and self.may_change(time):
            self._last_reversal = time
        return time == self._last_reversal
