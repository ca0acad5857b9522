"""Deciding when a picture is read, and what a piece is told. Screens and exports both use it."""

import math
from dataclasses import replace

from pellucid.engine.camera.observation import NOTHING, Observation
from pellucid.engine.camera.stillness import Countdown
from pellucid.engine.camera_use import Reader, ReaderOptions, Sight
from pellucid.engine.piece import Piece, blamed_on
from pellucid.engine.playing.sights import Recipient
from pellucid.engine.venue.camera import CameraSettings

_REMINDER_SECONDS = 0.25
"""A piece gets a sight at least this often, even if nothing has changed."""
_REPEATS = 10
"""How often a picture that does not move is read for a continuous sketch, so that a reader which smooths settles."""


def load_reader(piece: Piece, settings: CameraSettings) -> Reader:
    """A new reader for a piece that uses the camera. This may be slow."""
    assert piece.sketch.camera
    with blamed_on(piece.source):
        return piece.sketch.camera.reader(piece.study, ReaderOptions(settings.weights, settings.answers))


class Schedule:
    """Gives the sights for whichever piece is on. Call `step` with each frame, or as often for a picture."""

    def __init__(self, settings: CameraSettings, from_camera: bool) -> None:
        mirrored = from_camera if settings.mirrored is None else settings.mirrored
        self._absent = Sight(mirrored=mirrored, from_camera=from_camera)
        self._recipient: Recipient | None = None
        self._seen, self._countdown, self._readings_left = NOTHING, Countdown(), 0
        self._told, self._told_at = self._absent, -math.inf

    def step(self, seen: Observation, recipient: Recipient, reader: Reader, time: float) -> Sight | None:
        """The sight for this moment, in seconds, or None if there is no news. It calls the reader if that is due."""
        before, self._recipient = self._recipient, recipient
        arrived = before is None or before.state_id is not recipient.state_id
        is_new, self._seen = arrived or seen is not self._seen, seen
        if arrived:
            self._countdown, self._told_at = Countdown(), -math.inf
        countdown = None
        if recipient.use.continuous:
            if is_new or (before and not _same(before.request, recipient.request)):
                self._readings_left = _REPEATS if seen.thumbnail is None else int(is_new)
        elif is_new:
            countdown = self._countdown.seconds_left(seen, may_count=not (recipient.busy or recipient.touched))
            self._readings_left = int(seen.thumbnail is None or countdown == 0)
        else:
            countdown = self._told.countdown

        watching = seen.thumbnail is not None and not seen.dark
        sight = replace(self._absent, present=seen.present, watching=watching, countdown=countdown or None)
        reads = seen.present and self._readings_left > 0 and not recipient.busy
        if not reads and sight == self._told and time < self._told_at + _REMINDER_SECONDS:
            return None
        self._told, self._told_at = sight, time
        if reads and seen.picture is not None:
            self._readings_left -= 1
            return replace(sight, picture=seen.picture, reading=reader(seen.picture, recipient.request))
        return replace(sight, picture=seen.picture) if countdown else sight


def _same(one: object, other: object) -> bool:
    try:
        return one is other or (hash(one) == hash(other) and bool(one == other))
    except (TypeError, ValueError):
        return False
