"""However frantic the hands, the picture changes course no more than three times a second."""

import math
from collections import deque
from dataclasses import dataclass, field, replace

from pellucid.engine.commands import Press
from pellucid.engine.gestures import Drag, Gesture, Pinch

_MOST_CHANGES = 3
_WINDOW = 1.1
_TREMOR = 0.05
"""A movement that turns back by less than this is not a change of course."""


@dataclass
class _Course:
    direction: int = 0
    turned_back: float = 0.0


@dataclass
class Governor:
    """Taps, holds and reversals of a drag or a pinch all draw on one allowance. What exceeds it is dropped."""

    _changes: deque[float] = field(default_factory=lambda: deque(maxlen=_MOST_CHANGES))
    _courses: dict[str, _Course] = field(default_factory=dict)

    def admit(self, gesture: Gesture, time: float) -> Gesture | None:
        match gesture:
            case Press():
                return gesture
            case Drag(dx=dx, dy=dy):
                return gesture if self._may_move(time, tilt=dy, turn=dx) else None
            case Pinch(scale=scale, dx=dx, dy=dy):
                # Fingers report one at a time, so the middle of a steady pinch shakes. It is judged apart.
                zooms, pans = self._may_move(time, zoom=math.log(scale)), self._may_move(time, across=dx, up=dy)
                return replace(gesture, scale=scale**zooms, dx=dx * pans, dy=dy * pans) if zooms or pans else None
        return gesture if self._may_change(time) else None

    def _may_change(self, time: float) -> bool:
        if len(self._changes) == _MOST_CHANGES and time - self._changes[0] < _WINDOW:
            return False
        self._changes.append(time)
        return True

    def _may_move(self, time: float, **steps: float) -> bool:
        after, reverses = {}, False
        for axis, step in steps.items():
            course = self._courses.get(axis, _Course())
            direction = course.direction or (step > 0) - (step < 0)
            turned_back = max(course.turned_back - step * direction, 0)
            reverses |= turned_back > _TREMOR
            after[axis] = _Course(-direction) if turned_back > _TREMOR else _Course(direction, turned_back)
        if reverses and not self._may_change(time):
            return False
        self._courses |= after
        return True
