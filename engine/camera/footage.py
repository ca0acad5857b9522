"""A clip or a picture before the camera of an export. It is read at fixed times, so the export can be repeated."""

import threading
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count, islice, repeat
from pathlib import Path
from typing import Self

from pellucid.common.inputs import note_input
from pellucid.common.progress import SILENT, Progress
from pellucid.engine.camera.folder import newest_picture
from pellucid.engine.camera.frames import RATE, device_error, not_a_clip, open_clip, open_device
from pellucid.engine.camera.observation import FrameObserver, Observation, empty_room_of
from pellucid.engine.camera.pictures import read_picture
from pellucid.engine.camera.presence import EmptyRoom, Thumbnail
from pellucid.engine.camera.schedule import Schedule, load_reader
from pellucid.engine.camera.sources import Source, check_source, kind_of
from pellucid.engine.camera.stillness import Countdown
from pellucid.engine.camera_use import CameraUse, Reader, Sight
from pellucid.engine.piece import blamed_on
from pellucid.engine.playing.sights import Recipient
from pellucid.engine.shapes.images import Pixels
from pellucid.engine.venue.camera import CameraSettings

LEAD_IN_SECONDS = 5.0
"""A still of a continuous sketch reads only so much of a clip before its moment."""
_SEARCHED_SECONDS = 60
"""How far into a clip a still looks for something to show."""
_DEVICE_SECONDS = 60.0
"""How long a device has to give its picture. The system may first ask for permission."""


@dataclass(frozen=True, eq=False)
class Footage:
    """What an export's camera sees: a clip that loops from time 0, or one picture that is there from time 0."""

    settings: CameraSettings
    file: Path | None
    """None for a picture that a device took."""
    picture: Observation | None = None
    """None for a clip."""
    room: Thumbnail | None = None
    """A clip's empty room."""

    @classmethod
    def of(cls, settings: CameraSettings, progress: Progress = SILENT) -> Self:
        """Open the source. A folder stands for its newest picture, and a device takes one picture now."""
        source = settings.source
        assert source is not None
        check_source(source)
        kind = kind_of(source)
        if isinstance(source, int) or kind == "device":
            progress.note(f"Taking one picture with camera {source}. It will be in the export, but not in its recipe.")
            return cls(settings, None, Observation.of_picture(take_picture(source), settings))
        file = newest_picture(source) if kind == "folder" else source
        note_input(file)
        if kind == "clip":
            return cls(settings, file, room=empty_room_of(file, settings))
        return cls(settings, file, Observation.of_picture(read_picture(file), settings))

    def observations(self) -> Generator[Observation, None, None]:
        """`RATE` for each second, without end."""
        if self.picture:
            yield from repeat(self.picture)
        assert self.file
        observer, numbers = FrameObserver(self.settings, EmptyRoom(self.room)), count()
        while True:
            with open_clip(self.file) as pipe:
                yield from (observer.observe(frame, next(numbers) / RATE) for frame in pipe)
            if not pipe.count:
                raise not_a_clip(self.file)

    def sights(self, moment: float) -> "FootageSights":
        """Its sights, for a player that will draw nothing before this time."""
        return FootageSights(self, moment - LEAD_IN_SECONDS)

    def first_reading(self, use: CameraUse) -> float | None:
        """When a sketch first gets a reading of it, in seconds. None if that is not within a minute."""
        if self.picture:
            return 0.0
        countdown = Countdown()
        with closing(self.observations()) as observations:
            for seen in islice(observations, _SEARCHED_SECONDS * RATE):
                if seen.present if use.continuous else countdown.seconds_left(seen) == 0:
                    return seen.time
        return None


class FootageSights:
    """A player's `TimedSights`. A continuous sketch gets no readings of a clip before the time `reads_from`."""

    def __init__(self, footage: Footage, reads_from: float) -> None:
        self._footage, self._reads_from = footage, reads_from
        self.rewind()

    @property
    def due(self) -> float:
        """When the next one falls, in seconds."""
        return self._number / RATE

    def rewind(self) -> None:
        """Begin again at 0. Readers remember earlier pictures, so they are loaded anew."""
        self._number, self._observations = 0, self._footage.observations()
        self._schedule = Schedule(self._footage.settings, from_camera=self._footage.file is None)
        self._readers: dict[str, Reader] = {}

    def take(self, recipient: Recipient | None) -> Sight | None:
        """The sight that is due, with its reading."""
        seen, time = next(self._observations), self.due
        self._number += 1
        if recipient is None:
            return None
        if recipient.use.continuous and not self._footage.picture and time < self._reads_from:
            seen = replace(seen, present=False)

        def read(picture: Pixels, request: object) -> object:
            if recipient.name not in self._readers:
                self._readers[recipient.name] = load_reader(recipient.piece, self._footage.settings)
            with blamed_on(recipient.piece.source):
                return self._readers[recipient.name](picture, request)

        return self._schedule.step(seen, recipient, read, time)


def take_picture(source: Source, seconds: float = _DEVICE_SECONDS) -> Pixels:
    """One frame of a device, as it gives it. Raises `SourceError` if there is none within this time."""
    with open_device(source) as pipe:
        timer = threading.Timer(seconds, pipe.kill)
        timer.start()
        try:
            if (frame := pipe.read()) is None:
                raise device_error(source, pipe)
        finally:
            timer.cancel()
    return frame
