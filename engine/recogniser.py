"""From fingers and the mouse to gestures."""

from collections.abc import Hashable
from dataclasses import dataclass

from pellucid.engine.gestures import Drag, Gesture, Hold, Pinch, Tap

HOLD_SECONDS = 0.6
STALE_SECONDS = 15.0
"""A finger that reports nothing for this long is taken to have lifted unnoticed."""
_SLOP = 0.035
_ECHO_SECONDS = 0.12
_NARROWEST_PINCH = 0.05
_MOST_FINGERS = 32


@dataclass
class _Finger:
    place: complex
    landed: complex
    since: float
    heard: float
    may_tap: bool


class Recogniser:
    """One finger taps, holds or drags; two pinch; more are a palm or a crowd, and do nothing."""

    def __init__(self) -> None:
        self._fingers: dict[Hashable, _Finger] = {}
        self._last_tap = (float("-inf"), 0j)

    def down(self, finger: Hashable, x: float, y: float, time: float) -> list[Gesture]:
        self._expire(time)
        place = complex(x, y)
        known = self._fingers.get(finger)
        if known and abs(known.place - place) < _SLOP:  # Some drivers report a held finger twice.
            known.heard = time
            return []
        self._fingers.pop(finger, None)
        for other in self._fingers.values():
            other.may_tap = False
        # Some systems follow a touch with a click in the same place.
        echo = time - self._last_tap[0] < _ECHO_SECONDS and abs(place - self._last_tap[1]) < _SLOP
        if len(self._fingers) < _MOST_FINGERS:
            self._fingers[finger] = _Finger(place, place, time, time, may_tap=not self._fingers and not echo)
        return []

    def move(self, finger: Hashable, x: float, y: float, time: float) -> list[Gesture]:
        if (moving := self._fingers.get(finger)) is None:
            return []
        moving.heard = time
        before, place = moving.place, complex(x, y)
        if before == moving.landed and abs(place - before) < _SLOP:
            return []
        moving.place, moving.may_tap = place, False
        step = place - before
        match [other.place for other in self._fingers.values() if other is not moving]:
            case []:
                return [Drag(x=x, y=y, dx=step.real, dy=step.imag)]
            case [other] if min(abs(before - other), abs(place - other)) > _NARROWEST_PINCH:
                middle, scale = (before + other) / 2, abs(place - other) / abs(before - other)
                return [Pinch(x=middle.real, y=middle.imag, scale=scale, dx=step.real / 2, dy=step.imag / 2)]
        return []

    def up(self, finger: Hashable, x: float, y: float, time: float) -> list[Gesture]:
        gestures = self.tick(time)
        if finger in self._fingers and self._fingers[finger].may_tap:
            gestures += self.move(finger, x, y, time)
        lifted = self._fingers.pop(finger, None)
        if lifted and lifted.may_tap:
            self._last_tap = (time, lifted.place)
            gestures.append(Tap(x=lifted.place.real, y=lifted.place.imag))
        return gestures

    def tick(self, time: float) -> list[Gesture]:
        """Call this every frame: a hold is known only by time passing."""
        self._expire(time)
        for finger in self._fingers.values():
            if finger.may_tap and time - finger.since >= HOLD_SECONDS:
                finger.may_tap = False
                return [Hold(x=finger.place.real, y=finger.place.imag)]
        return []

    def cancel(self) -> None:
        """Forget every finger, as when the window loses focus."""
        self._fingers.clear()

    def _expire(self, time: float) -> None:
        self._fingers = {key: finger for key, finger in self._fingers.items() if time - finger.heard < STALE_SECONDS}
