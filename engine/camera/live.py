"""A camera beside a window. The drawing thread only hands over who is on, and collects sights; it never waits."""

import sys
import threading
import time
from collections import deque
from contextlib import suppress
from functools import partial
from pathlib import Path

from pellucid.engine.camera.feed import Feed, Report
from pellucid.engine.camera.frames import RATE
from pellucid.engine.camera.observation import NOTHING, Observation
from pellucid.engine.camera.readers import BackgroundReader, private_reason
from pellucid.engine.camera.schedule import Schedule
from pellucid.engine.camera.sources import is_device, is_private
from pellucid.engine.camera_use import Sight
from pellucid.engine.playing.sights import Recipient
from pellucid.engine.shapes.images import Pixels
from pellucid.engine.venue.camera import CameraSettings
from pellucid.engine.venue.programme import Programme

STUCK_SECONDS = 30.0
"""A reader that takes longer over one picture is given up."""
_MOST_WAITING = 16
"""Sights, and lines for the log. If the drawing falls further behind, the oldest are dropped."""
_CLOSING_SECONDS = 2.0


class LiveCamera:
    """Reads the settings' source for the piece that is on. `report` is called only from within `poll` and `rest`."""

    def __init__(self, settings: CameraSettings, report: Report) -> None:
        assert settings.source is not None
        if is_private(settings.source):
            _forbid_core_dumps()
        self.settings, self._report, self._from_camera = settings, report, is_device(settings.source)
        self._lines: deque[tuple[int, str]] = deque(maxlen=_MOST_WAITING)
        self._sights: deque[tuple[object, Sight]] = deque(maxlen=_MOST_WAITING)
        self._readers: dict[str, BackgroundReader] = {}
        self._recipient: Recipient | None = None
        self._feed: Feed | None = None
        self._news, self._last = threading.Event(), Sight()
        self._reading: tuple[BackgroundReader, float] | None = None
        """The reader that is at work, and since when."""
        self._thread: threading.Thread | None = None
        self._start_reading()

    @property
    def state(self) -> str:
        """For the kiosk's status: the source's state, or while that is "ok", "loading" or "reader failed"."""
        state, readers = self._feed.state if self._feed else "off", self._readers.values()
        if state == "ok" and any(one.trouble for one in readers):
            return "reader failed"
        return "loading" if state == "ok" and not all(one.reader for one in readers) else state

    @property
    def holds_piece(self) -> bool:
        """Whether the piece that is on is occupied with a visitor, and so should not make way for the next."""
        if (recipient := self._recipient) is None:
            return False
        watched = recipient.use.continuous and self._last.watching and self._last.present
        return watched or recipient.busy or self._last.countdown is not None

    def prepare(self, programme: Programme) -> None:
        """Begin to load the readers of these pieces, and drop all others."""
        readers = {}
        for name, piece, *_ in programme.exhibits:
            if piece.sketch.camera:
                known = self._readers.get(name)
                same = known and known.piece.sketch is piece.sketch and known.piece.study is piece.study
                readers[name] = known if known and same else BackgroundReader(name, piece, self.settings, self._log)
        self._readers = readers

    def poll(self, recipient: Recipient | None) -> list[Sight]:
        """The sights for this piece since the last call. Call it at every frame. The first call opens the source."""
        self._feed = self._feed or Feed(self.settings, self._log, self._news.set)
        self._feed.check()
        before, self._recipient = self._recipient, recipient
        if recipient and (before is None or before.state_id is not recipient.state_id):
            self._last = Sight()
            self._news.set()
        if (reading := self._reading) and time.monotonic() > reading[1] + STUCK_SECONDS:
            reading[0].failed(f"One picture took over {STUCK_SECONDS:g} seconds.")
            self._start_reading()
        self._housekeeping()
        waiting = [self._sights.popleft() for _ in range(len(self._sights))]
        sights = [sight for state_id, sight in waiting if recipient and state_id is recipient.state_id]
        self._last = sights[-1] if sights else self._last
        return sights

    def rest(self) -> None:
        """Let go of the source until the next `poll`, as outside opening hours."""
        if self._feed:
            self._feed.close()
        self._feed, self._recipient, self._last = None, None, Sight()
        self._sights.clear()
        self._housekeeping()

    def close(self) -> None:
        """Let go of the source for good. A reading gets a moment to finish, since Python may be about to end."""
        thread, self._thread = self._thread, None
        self.rest()
        self._news.set()
        if thread:
            thread.join(_CLOSING_SECONDS)

    def _housekeeping(self) -> None:
        for reader in self._readers.values() if self._thread else ():
            reader.load_if_due()
        while self._lines:
            self._report(*self._lines.popleft())

    def _log(self, level: int, text: str) -> None:
        self._lines.append((level, text))

    def _start_reading(self) -> None:
        """A thread that is stuck in a reader is left behind, and ends if the reader ever returns."""
        self._reading, self._thread = None, threading.Thread(target=self._keep_reading, name="reading", daemon=True)
        self._thread.start()

    def _keep_reading(self) -> None:
        schedule, me = Schedule(self.settings, self._from_camera), threading.current_thread()
        while self._thread is me:
            self._news.wait(1 / RATE)
            self._news.clear()
            recipient, feed = self._recipient, self._feed
            if not (recipient and feed and (background := self._readers.get(recipient.name))):
                # These hold the last frame, and nothing may be read again until morning.
                schedule, seen, sight = Schedule(self.settings, self._from_camera), NOTHING, None
                continue
            seen = feed.latest if background.reader else NOTHING
            try:
                sight = schedule.step(seen, recipient, partial(self._read, background, feed, seen), time.monotonic())
            except BaseException as error:
                schedule = Schedule(self.settings, self._from_camera)
                if self._thread is me:
                    background.failed(private_reason(error))
            else:
                if sight and self._thread is me:
                    self._sights.append((recipient.state_id, sight))

    def _read(
        self, background: BackgroundReader, feed: Feed, seen: Observation, picture: Pixels, asked: object
    ) -> object:
        assert background.reader
        feed.was_read(seen)
        mine = self._reading = (background, time.monotonic())
        try:
            reading = background.reader(picture, asked)
        finally:
            in_time = self._reading is mine
            self._reading = None if in_time else self._reading
        if in_time:
            background.worked()
        return reading


def _forbid_core_dumps() -> None:
    """A crash must not write this process's memory, which holds visitors' pictures. Its children inherit that."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    if sys.platform == "linux":
        # The limit does not bind a crash reporter that takes the dump through a pipe. This leaves the memory out.
        with suppress(OSError):
            Path("/proc/self/coredump_filter").write_text("0")
