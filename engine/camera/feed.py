"""A live source, read in a thread of its own, of which only the newest picture is kept. Times are in seconds."""

import logging
import math
import threading
import time
import zlib
from collections.abc import Callable
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.files import file_stamp
from pellucid.engine.camera.folder import WatchedFolder
from pellucid.engine.camera.frames import RATE, FramePipe, device_error, not_a_clip, open_clip, open_device
from pellucid.engine.camera.observation import NOTHING, FrameObserver, Observation, empty_room_of
from pellucid.engine.camera.pictures import read_picture
from pellucid.engine.camera.presence import EmptyRoom
from pellucid.engine.camera.sources import CameraState, Source, SourceError, check_source, kind_of
from pellucid.engine.venue.camera import CameraSettings

Report = Callable[[int, str], None]
"""Given a line for the log, with one of `logging`'s levels. No line holds anything of a picture."""

RETRY_SECONDS = 3.0
OPENING_SECONDS, FROZEN_SECONDS = 30.0, 3.0
"""How long a device may take to give its first frame, and then to give one that differs from the last."""
PICTURE_SECONDS = (5.0, 120.0)
"""The least and the most for which a folder's picture stays, from when it is first read."""
_DARK_SECONDS = 2.0
_LOOK_SECONDS = 0.5
"""Between two looks at a folder or a picture file."""


class Feed:
    """Keeps `latest` up to date from the settings' source, trying again whenever it fails. `on_news` is told."""

    def __init__(self, settings: CameraSettings, report: Report, on_news: Callable[[], None] = lambda: None) -> None:
        assert settings.source is not None
        self._settings, self._source, self._report, self._on_news = settings, settings.source, report, on_news
        self.latest = NOTHING
        self.state: CameraState = "starting"
        self.trouble = ""
        """While the state is a fault, a sentence about it."""
        self._observer, self._checksum, self._last_light = FrameObserver(settings), -1, -math.inf
        self._pipe: FramePipe | None = None
        self._deadline = self._first_read = math.inf
        self._stop = threading.Event()
        threading.Thread(target=self._run, name="camera", daemon=True).start()

    def close(self) -> None:
        """Let go of the source, without waiting for anything."""
        self._stop.set()
        if pipe := self._pipe:
            pipe.kill()

    def check(self) -> None:
        """Give up a device that is overdue, so that it is opened again. Call this often; it never waits."""
        if time.monotonic() > self._deadline and (pipe := self._pipe):
            self._deadline = math.inf
            if self.state != "dark":
                self._fail("frozen", f"Camera {self._source} gives no new pictures. Check its cable.")
            self._pipe = None
            pipe.kill()

    def was_read(self, seen: Observation) -> None:
        """Note that a piece has had this picture, so that a folder may go on to its next."""
        if seen is self.latest:
            self._first_read = min(self._first_read, time.monotonic())

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                check_source(source := self._source)
                if isinstance(source, int) or (kind := kind_of(source)) == "device":
                    self._follow_device(source)
                else:
                    {"clip": self._play_clip, "folder": self._watch_folder, "picture": self._watch_file}[kind](source)
            except SourceError as error:
                self._fail(error.state, str(error))
            except Exception as error:
                reason = str(error) if isinstance(error, UserError) else type(error).__name__
                self._fail("unreadable", f"The camera {self._source} cannot be read: {reason}")
            self._stop.wait(RETRY_SECONDS)

    def _follow_device(self, source: Source) -> None:
        with open_device(source) as pipe:
            self._pipe, self._deadline = pipe, time.monotonic() + OPENING_SECONDS
            while not self._stop.is_set() and (frame := pipe.read()) is not None:
                # A sensor's noise makes every frame differ, unless it is all black.
                checksum, now = zlib.crc32(frame.data), time.monotonic()
                if checksum != self._checksum or self.latest.dark:
                    seen = self._observer.observe(frame, now)
                    if checksum != self._checksum:
                        self._checksum = checksum
                        self._deadline = now + (OPENING_SECONDS if seen.dark else FROZEN_SECONDS)
                    self._show_frame(seen)
            self._deadline = math.inf
            if self._pipe is pipe:
                raise device_error(source, pipe)

    def _play_clip(self, file: Path) -> None:
        observer = FrameObserver(self._settings, EmptyRoom(empty_room_of(file, self._settings)))
        due = time.monotonic()
        while not self._stop.is_set():
            with open_clip(file) as pipe:
                self._pipe = pipe
                for frame in pipe:
                    due = max(due + 1 / RATE, time.monotonic() - 1)
                    if self._stop.wait(due - time.monotonic()):
                        return
                    self._show_frame(observer.observe(frame, due))
            if not pipe.count:
                raise not_a_clip(file)

    def _watch_file(self, file: Path) -> None:
        shown: object = ()
        while not self._stop.is_set():
            if (stamp := file_stamp(file)) != shown:
                shown = stamp
                self._show(Observation.of_picture(read_picture(file), self._settings))
            self._stop.wait(_LOOK_SECONDS)

    def _watch_folder(self, path: Path) -> None:
        folder = WatchedFolder(path, lambda text: self._report(logging.WARNING, text))
        self._show(NOTHING)
        while not self._stop.wait(_LOOK_SECONDS):
            shown = math.inf if self.latest is NOTHING else time.monotonic() - self._first_read
            if shown >= PICTURE_SECONDS[0] and (picture := folder.poll()) is not None:
                self._first_read = math.inf
                self._show(Observation.of_picture(picture, self._settings))
            elif shown >= PICTURE_SECONDS[1]:
                self._show(NOTHING)

    def _show_frame(self, seen: Observation) -> None:
        self._last_light = self._last_light if seen.dark else seen.time
        if seen.time < self._last_light + _DARK_SECONDS:
            self._show(seen)
        else:
            self._fail("dark", f"Camera {self._source} sees only darkness. Uncover it, or light the room.", seen)

    def _show(self, seen: Observation) -> None:
        if self.state != "ok":
            self._report(logging.INFO, f"The camera is {'working again' if self.trouble else 'on'}: {self._source}")
        self.latest, self.state, self.trouble = seen, "ok", ""
        self._on_news()

    def _fail(self, state: CameraState, trouble: str, seen: Observation = NOTHING) -> None:
        if trouble != self.trouble and not self._stop.is_set():
            self._report(logging.WARNING, f"{trouble} The pieces play without it, and it is tried again.")
        self.latest, self.state, self.trouble = seen, state, trouble
        self._on_news()
