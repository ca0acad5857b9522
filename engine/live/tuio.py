"""Fingers from a TUIO 1.1 tracker."""

import math
from collections.abc import Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from pythonosc.osc_message import OscMessage

from pellucid.engine.live.osc.packets import LARGEST_PACKET, listen, messages_in
from pellucid.engine.venue.exhibition import Tuio

Phase = Literal["down", "move", "up"]
_CURSORS = b"/tuio/2Dcur\0"
_MOST_BYTES_A_FRAME = 65_536
_LEAST_COST = 256
_MOST_TRACKERS, _MOST_FINGERS = 16, 64
_RESTART_GAP = 100
"""A frame further behind than this comes from a tracker that has restarted."""
_RESTART_SILENCE = 1.0


class Contact(NamedTuple):
    """One report of a finger or the mouse. `finger` is whatever its device calls it."""

    phase: Phase
    finger: Hashable
    x: float
    y: float
    """With `x`, in shares of the sensor, from its top left."""


@dataclass
class _Tracker:
    """TUIO has no presses and releases, only the fingers of each frame."""

    fingers: dict[int, tuple[float, float]] = field(default_factory=dict)
    frame: float = -math.inf
    last_seen: float = -math.inf
    alive: set[int] | None = None
    positions: dict[int, tuple[float, float]] = field(default_factory=dict)

    def take(self, values: list[Any], time: float) -> list[tuple[Phase, int, float, float]]:
        match values:
            case ["alive", *fingers]:
                self.alive = {int(finger) for finger in fingers[:_MOST_FINGERS]}
            case ["set", finger, x, y, *_] if math.isfinite(x + y) and len(self.positions) < _MOST_FINGERS:
                self.positions[int(finger)] = (min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0))
            case ["fseq", frame, *_]:
                return self._finish(int(frame), time)
        return []

    def _finish(self, frame: int, time: float) -> list[tuple[Phase, int, float, float]]:
        alive, positions, self.alive, self.positions = self.alive, self.positions, None, {}
        # -1 marks a repeat of the state.
        if frame != -1:
            if 0 < self.frame - frame <= _RESTART_GAP and time - self.last_seen < _RESTART_SILENCE:
                return []
            self.frame, self.last_seen = frame, time
        before, known = self.fingers, self.fingers | positions
        self.fingers = {finger: known[finger] for finger in (before if alive is None else alive) if finger in known}
        return [
            *(("up", finger, *position) for finger, position in before.items() if finger not in self.fingers),
            *(("move" if finger in before else "down", finger, *position) for finger, position in self.fingers.items()),
        ]


class TuioReceiver:
    """A UDP socket that turns trackers' packets into contacts. `expiry` is the setting, in seconds."""

    def __init__(self, settings: Tuio) -> None:
        self.expiry = settings.expiry
        self.dropped = 0
        """How many packets were malformed."""
        self._trackers: dict[Hashable, _Tracker] = {}
        self._socket = listen(settings.address, settings.port, "tuio")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def contacts(self, time: float) -> list[Contact]:
        """What has arrived, but never so much that a flood could hold up the picture."""
        contacts: list[Contact] = []
        allowance = _MOST_BYTES_A_FRAME
        while allowance > 0:
            try:
                packet, sender = self._socket.recvfrom(LARGEST_PACKET)
            except OSError:
                break
            allowance -= max(len(packet), _LEAST_COST)
            try:
                contacts += self._read(packet, sender, time)
            except Exception:  # python-osc lets errors of many kinds through.
                self.dropped += 1
        return contacts

    def _read(self, packet: bytes, sender: Hashable, time: float) -> list[Contact]:
        messages = [OscMessage(part).params for part in messages_in(packet) if part.startswith(_CURSORS)]
        if not messages:
            return []
        key = (sender, next((str(values[1]) for values in messages if values[0] == "source"), ""))
        self._trackers[key] = tracker = self._trackers.pop(key, None) or _Tracker()
        if len(self._trackers) > _MOST_TRACKERS:
            del self._trackers[next(iter(self._trackers))]
        return [
            Contact(phase, (key, finger), x, y)
            for values in messages
            for phase, finger, x, y in tracker.take(values, time)
        ]


def listening(settings: Tuio) -> AbstractContextManager[TuioReceiver | None]:
    """An open receiver, or None if TUIO is not enabled."""
    return TuioReceiver(settings) if settings.enabled else nullcontext()
