"""Turning fingers into gestures. Positions are in picture units, and times are seconds on any steady clock."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import count

from pellucid.engine.events import TOGETHER_SECONDS, Drag, Gesture, Hold, Pinch, Tap
from pellucid.engine.playing.commands import Press

HOLD_SECONDS = 0.6
STALE_SECONDS = 15.0
"""A finger that reports nothing for this long is taken to have lifted unnoticed."""
HAND_SPAN_MM, WIDEST_HAND_SPAN = 180.0, 0.9
"""Fingers that land further apart than either, in millimetres and in picture units, belong to different hands."""
_RESTING_SECONDS = 1.0
_SLOP = 0.035
"""How far a finger may stray and still count as not having moved."""
_BOUNCE_SECONDS, _ECHO_SECONDS = 0.05, 0.3
"""A second landing in the same place is ignored for so long: from the same kind of device, and from another."""
_NARROWEST_PINCH = 0.05
_WIDEST_PAN = 0.35
"""Two fingers that set off the same way are one hand's only if they are this close together."""
_SETTLED_DRAG = 0.1
"""Further than the first finger of a pinch strays before the second lands."""
_MOST_FINGERS = 32


@dataclass
class _Finger:
    number: int
    device: type
    """The type of its key, which tells a mouse from a touch screen."""
    start: complex
    position: complex
    reported: complex
    """Its position as far as gestures have told it."""
    anchor: complex
    """Where it last was clearly on the move, at the time `moved`."""
    moved: float
    last_seen: float
    hand: object = field(default_factory=object)
    """The same object for all the fingers of one hand."""
    may_tap: bool = True
    moving: bool = False
    pinching: bool = False
    resting: bool = False
    """A leaning hand, or a finger whose lifting was never reported. Others are read as though it were not there."""


class Recogniser:
    """Groups fingers into hands. One finger taps, holds or drags; two pinch or tap; more are a palm, and do nothing.

    A `key` is whatever a device calls a finger. Give it a frame's reports, and then call `tick`, which tells the
    movements all at once: fingers report by turns, so that a steady pinch would otherwise shake.
    """

    def __init__(self, stale: float = STALE_SECONDS) -> None:
        self.hand_span = WIDEST_HAND_SPAN
        """Fingers that land within this distance of each other are one hand's. At 0 each is on its own."""
        self._stale = stale
        self._fingers: dict[Hashable, _Finger] = {}
        self._lifted: deque[_Finger] = deque(maxlen=_MOST_FINGERS)

    def down(self, key: Hashable, x: float, y: float, time: float) -> list[Gesture]:
        """A finger has landed."""
        self._expire(time)
        position = complex(x, y)
        if self._is_duplicate(key, position, time):
            return []
        self._fingers.pop(key, None)
        if len(self._fingers) >= _MOST_FINGERS:
            del self._fingers[next(iter(self._fingers))]
        number = self._free_number(position, time)
        landed = _Finger(number, type(key), position, position, position, position, time, time)
        near = {other.hand for other in self._fingers.values() if self._is_same_hand(other, position)}
        for other in self._fingers.values():
            if other.hand in near:
                other.resting = time - other.moved >= _RESTING_SECONDS
                other.hand = other.hand if other.resting else landed.hand
        self._fingers[key] = landed
        if len(partners := self._partners(landed)) > 1:
            for finger in (landed, *partners):
                finger.may_tap = False
        return [Press(x=x, y=y, finger=number)]

    def move(self, key: Hashable, x: float, y: float, time: float) -> list[Gesture]:
        """A finger reports where it is. That completes no gesture before the next `tick`."""
        if finger := self._fingers.get(key):
            finger.position, finger.last_seen = complex(x, y), time
            if abs(finger.position - finger.anchor) >= _SLOP:
                finger.anchor, finger.moved, finger.moving, finger.resting = finger.position, time, True, False
                for one in (finger, *self._partners(finger)):
                    one.may_tap = False
        return []

    def up(self, key: Hashable, x: float, y: float, time: float) -> list[Gesture]:
        """A finger has lifted."""
        if (finger := self._fingers.get(key)) is None:
            return []
        gestures = self._hold(finger, time)
        if finger.may_tap:
            self.move(key, x, y, time)
        for one in (finger, *self._partners(finger)):
            gestures += self._movement(one)
        if finger.may_tap:
            gestures.append(Tap(x=finger.start.real, y=finger.start.imag, finger=finger.number))
        finger.last_seen = time
        self._lifted.append(self._fingers.pop(key))
        return gestures

    def tick(self, time: float) -> list[Gesture]:
        """Each hand's movement since the last call, and the holds, which are known only by time passing."""
        self._expire(time)
        return [one for finger in self._fingers.values() for one in self._movement(finger) + self._hold(finger, time)]

    def cancel(self) -> None:
        """Forget every finger, as when the window loses focus."""
        self._fingers.clear()

    def _hold(self, finger: _Finger, time: float) -> list[Gesture]:
        if not finger.may_tap or time - finger.moved < HOLD_SECONDS:
            return []
        finger.may_tap = False
        return [] if self._partners(finger) else [Hold(x=finger.start.real, y=finger.start.imag, finger=finger.number)]

    def _movement(self, finger: _Finger) -> list[Gesture]:
        """The drag or the pinch that this finger's hand has made since it was last told."""
        if not finger.moving or finger.resting or finger.position == finger.reported:
            return []
        partners = self._partners(finger)
        if len(partners) == 1:
            if not _drag_side_by_side(finger, partners[0]):
                return _pinch(finger, partners[0])
            finger.hand, partners = object(), []
        now, step, start = finger.position, finger.position - finger.reported, (finger.start.real, finger.start.imag)
        finger.reported = now
        drag = Drag(x=now.real, y=now.imag, dx=step.real, dy=step.imag, start=start, finger=finger.number)
        return [] if partners else [drag]

    def _is_same_hand(self, other: _Finger, position: complex) -> bool:
        """Whether a finger that lands here joins another. One that is well into a drag is joined only from close by."""
        dragging = abs(other.reported - other.start) > _SETTLED_DRAG and not other.pinching
        return abs(other.position - position) < (min(self.hand_span, _WIDEST_PAN) if dragging else self.hand_span)

    def _partners(self, finger: _Finger) -> list[_Finger]:
        """The other fingers of its hand, apart from resting ones."""
        return [one for one in self._fingers.values() if one.hand is finger.hand and not (one is finger or one.resting)]

    def _is_duplicate(self, key: Hashable, position: complex, time: float) -> bool:
        """Drivers report a held finger twice, and some systems add a click to each touch, during it or just after."""
        for other_key, other in self._fingers.items():
            if abs(other.position - position) < _SLOP and (other_key == key or time - other.moved < _RESTING_SECONDS):
                other.last_seen = time
                return True
        return any(
            time - lifted.last_seen < (_BOUNCE_SECONDS if type(key) is lifted.device else _ECHO_SECONDS)
            for lifted in self._lifted
            if abs(lifted.position - position) < _SLOP
        )

    def _free_number(self, position: complex, time: float) -> int:
        """The lowest that is neither in use nor just given up further off, so that it tells two people apart."""
        recent = (finger for finger in self._lifted if time - finger.last_seen < TOGETHER_SECONDS)
        far = (finger for finger in recent if abs(finger.position - position) > self.hand_span)
        taken = {finger.number for finger in (*self._fingers.values(), *far)}
        return next(number for number in count() if number not in taken)

    def _expire(self, time: float) -> None:
        self._fingers = {key: finger for key, finger in self._fingers.items() if time - finger.last_seen < self._stale}


def _drag_side_by_side(one: _Finger, other: _Finger) -> bool:
    """Whether two fingers that seemed one hand's set off like two people's: well apart, and the same way."""
    first, second = one.position - one.reported, other.position - other.reported
    apart = abs(one.position - other.position) > _WIDEST_PAN
    return apart and not one.pinching and abs(first - second) < abs(first + second) / 2


def _pinch(one: _Finger, other: _Finger) -> list[Gesture]:
    before, after = abs(one.reported - other.reported), abs(one.position - other.position)
    middle = (one.reported + other.reported) / 2
    step = (one.position + other.position) / 2 - middle
    for finger in (one, other):
        finger.reported, finger.pinching = finger.position, True
    if min(before, after) <= _NARROWEST_PINCH:
        return []
    number = min(one.number, other.number)
    return [Pinch(x=middle.real, y=middle.imag, scale=after / before, dx=step.real, dy=step.imag, finger=number)]
