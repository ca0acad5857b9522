"""One picture from a source, with what is known of it before any network has read it."""

import math
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from pellucid.engine.camera.frames import not_a_clip, open_clip
from pellucid.engine.camera.pictures import framed
from pellucid.engine.camera.presence import LEAST_SHARE, EmptyRoom, Thumbnail, is_dark, plainest, thumbnail_of
from pellucid.engine.shapes.images import Pixels
from pellucid.engine.venue.camera import Framing

_ARRIVING_SECONDS, _LINGERING_SECONDS = 0.25, 3.0
"""How long something is in view before it counts as present, and gone before it no longer does."""
_SURVEYED_SECONDS = 60


@dataclass(frozen=True, eq=False, repr=False)
class Observation:
    """What a source shows now. Each new picture is a new observation, and they are compared by identity."""

    picture: Pixels | None = None
    """Turned and cropped. None while the source gives nothing."""
    present: bool = False
    thumbnail: Thumbnail | None = None
    """Of a frame of a device or a clip. None for a picture, which does not move."""
    foreground: float = 0.0
    """The share of the frame that is not the empty room."""
    time: float = 0.0
    """When the frame was taken, in seconds."""
    dark: bool = False

    @classmethod
    def of_picture(cls, picture: Pixels, framing: Framing) -> "Observation":
        """That of a picture which does not move. It is always present."""
        return cls(framed(picture, framing), present=True)


NOTHING = Observation()


@dataclass
class FrameObserver:
    """Turns the frames of a device or a clip into observations, one after another."""

    framing: Framing
    room: EmptyRoom = field(default_factory=EmptyRoom)
    _last_empty: float | None = None
    _last_present: float = -math.inf

    def observe(self, frame: Pixels, time: float) -> Observation:
        """The observation of a frame that was taken at this time, in seconds."""
        picture = framed(frame, self.framing)
        thumbnail = thumbnail_of(picture)
        if is_dark(thumbnail):
            self._last_empty, self._last_present = time, -math.inf
            return Observation(picture, thumbnail=thumbnail, time=time, dark=True)
        share = 1.0 if self.framing.always_present else float(self.room.foreground(thumbnail, time).mean())
        if share < LEAST_SHARE:
            self._last_empty = time
        elif self._last_empty is None or time >= self._last_empty + _ARRIVING_SECONDS:
            self._last_present = time
        return Observation(picture, time < self._last_present + _LINGERING_SECONDS, thumbnail, share, time)


def empty_room_of(clip: Path, framing: Framing) -> Thumbnail | None:
    """A clip need not begin with its empty room, so that is sought in its first minute, a frame each second."""
    with open_clip(clip, rate=1) as pipe:
        room = plainest(thumbnail_of(framed(frame, framing)) for frame in islice(pipe, _SURVEYED_SECONDS))
    if not pipe.count:
        raise not_a_clip(clip)
    return room
