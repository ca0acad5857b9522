"""One frame after another: poll for events, let the player answer, draw."""

import gc
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import Any, Literal, Protocol, Self

from pellucid.engine.camera.feed import Report
from pellucid.engine.camera.live import LiveCamera
from pellucid.engine.clocks import PlayerTime
from pellucid.engine.events import Event, Gesture
from pellucid.engine.live.devices import InputDevices, is_typed
from pellucid.engine.live.dimmer import BLACK, Dimmer
from pellucid.engine.live.memory import trim_heap
from pellucid.engine.live.room import Room
from pellucid.engine.live.screen import Screen
from pellucid.engine.live.tuio import TuioReceiver
from pellucid.engine.playing.commands import Stay
from pellucid.engine.playing.limiter import GestureLimiter
from pellucid.engine.playing.player import Player
from pellucid.engine.shapes.scene import Mix
from pellucid.engine.venue.programme import Programme

LoopState = Literal["playing", "resting", "closed"]
_LONGEST_STEP = 2.0
"""After a longer gap, as when the computer has slept, the piece goes on from where it was."""
_MOST_WARM_UP_FRAMES = 600
_TRIM_SECONDS = 10.0
_THREAD_SLICE = 0.0002
"""Drawing gives up Python's lock hundreds of times a frame, and by default would wait 5 ms to get it back."""


class EventSource(Protocol):
    """Anything that the loop asks for events, once a frame and on the drawing thread."""

    def poll(self, time: float) -> Sequence[Event]:
        """The events since the last call, without waiting. `time` is the loop's `clock`, in seconds."""


class Loop:
    """Plays a programme in a window, one frame for each call of `step`.

    Events come from the window's own input devices, with the `tuio` tracker, and from any further `sources`.
    If the programme's exhibition names a camera and a piece uses it, that is opened too, as are its OSC and sound.
    With `public`, keys are limited as touches are, since they may be in a child's hands too. Run it inside
    `stop_requested`: it takes a `KeyboardInterrupt` for a piece's error.
    """

    player: Player
    warming_up: bool
    """Whether each frame still does some work for later ones."""

    def __init__(
        self,
        screen: Screen,
        tuio: TuioReceiver | None = None,
        *,
        sources: Sequence[EventSource] = (),
        public: bool = False,
        clock: Callable[[], float] = time.perf_counter,
        start: PlayerTime = 0.0,
    ) -> None:
        self.screen, self.time = screen, start
        self._devices, self._limiter, self._public = InputDevices(screen, tuio), GestureLimiter(), public
        self.sources: list[EventSource] = [self._devices, *sources]
        self._clock, self._start = clock, start
        self.report: Report = lambda level, text: None
        """Given the equipment's lines for the log. Set it before `play`."""
        self.room = Room(self._limiter.may_change, lambda level, text: self.report(level, text))
        self.state: LoopState = "playing"
        """As of the last `advance`. It rests while a sensor finds the room empty."""
        self._dimmer = Dimmer()
        self.camera: LiveCamera | None = None
        self._last_reading: float | None = None
        self.failed_frames = 0
        """How many frames in a row could not be drawn."""
        self._executor = ThreadPoolExecutor(1, "prepare")

    def __enter__(self) -> Self:
        self._usual_slice = sys.getswitchinterval()
        sys.setswitchinterval(_THREAD_SLICE)
        gc.freeze()  # Or each full collection goes through all that has been imported, and drops two frames.
        return self

    def __exit__(self, *_: object) -> None:
        if self.camera:
            self.camera.close()
        self.room.close()
        self._executor.shutdown(wait=False, cancel_futures=True)
        sys.setswitchinterval(self._usual_slice)
        gc.unfreeze()

    def play(self, programme: Programme, **options: Any) -> None:
        """Play this programme from now on, without setting the clock back. The options go to the `Player`."""
        self.player = Player(
            programme,
            self.screen.aspect,
            live=True,
            thrifty=self.screen.renderer.in_software,
            start=self._start,
            executor=self._executor,
            **options,
        )
        self.room.equip(programme.exhibition)
        self._prepare_camera(programme)
        self._start_warm_up()

    def extend(self, programme: Programme) -> None:
        """Go on with a programme that holds the same pieces and more."""
        self.player.extend(programme)
        self._prepare_camera(programme)
        self._start_warm_up()

    def _prepare_camera(self, programme: Programme) -> None:
        settings = programme.exhibition.camera
        wanted = settings.source is not None and any(piece.sketch.camera for piece in programme.pieces)
        if self.camera and not (wanted and self.camera.settings == settings):
            self.camera.close()
            self.camera = None
        if wanted:
            self.camera = self.camera or LiveCamera(settings, self.report)
            self.camera.prepare(programme)

    def _start_warm_up(self) -> None:
        self._warm_up, self.warming_up = islice(self._warm_up_steps(), _MOST_WARM_UP_FRAMES), True

    def _warm_up_steps(self) -> Iterator[bool]:
        """One step a frame, in the first moments, so that nothing stalls later for a shader, a letter or a picture."""
        screen, scale = self.screen, self.screen.settings.render_scale
        for scene in self.player.warm_up_scenes():
            with suppress(BaseException):  # The piece answers for it when its turn comes.
                if scene:
                    screen.render([(scene, 1.0)])
            yield True
        for scene in self.player.rehearsal_scenes():
            with suppress(Exception):
                if scene:
                    width, height = (max(round(side * scale), 1) for side in screen.pixels)
                    screen.renderer.rehearse(scene, (width, height))
            yield True

    def advance(self, finish: Callable[[Mix], Mix] = list, is_open: bool = True) -> list[str]:
        """Take a `step`, or outside opening hours and in an empty room fade to black and `rest`. Gives the keys."""
        reading = self._clock()
        wanted = is_open and (not self.room.is_empty(reading) or bool(self.camera and self.camera.holds_piece))
        self._dimmer.move(wanted, reading)
        if wanted or self._dimmer.level:
            self.state = "playing"
            return self.step(lambda mix: self._dimmer.dimmed(finish(mix)))
        self.state = "resting" if is_open else "closed"
        return self.rest()

    def step(self, finish: Callable[[Mix], Mix] = list) -> list[str]:
        """Draw one frame, as `finish` leaves it, and give the keys that were pressed."""
        if self._last_reading is not None:
            self.warming_up = next(self._warm_up, False)
        player, seen, reading = self.player, self.time, self._clock()
        self.time += 0 if self._last_reading is None else min(reading - self._last_reading, _LONGEST_STEP)
        self._last_reading = reading
        player.aspect, self._devices.joins_fingers = self.screen.aspect, not player.eases_gestures
        # Events date from the frame that the visitor saw, so this one already shows their effect.
        for event in self._limiter.admit(self._poll(reading), reading, self._is_exempt):
            player.handle(event, seen)
        self.room.listen(player, seen, reading)
        if self.camera:
            for sight in self.camera.poll(player.recipient):
                player.handle(sight, seen)
            if self.camera.holds_piece and player.may_stay:
                player.handle(Stay(), seen)
        mix, upcoming = finish(player.scenes(self.time)), player.upcoming(self.time)
        self.room.tell(player, "playing", self._dimmer.level, reading)
        try:
            self.screen.draw(mix)
            if upcoming:
                self.screen.renderer.prefetch(upcoming)
            self.failed_frames = 0
        except BaseException as error:
            self.failed_frames += 1
            player.fail(error, self.time)
        if self.time // _TRIM_SECONDS > seen // _TRIM_SECONDS:
            self._executor.submit(trim_heap)
        return self._devices.keys

    def rest(self) -> list[str]:
        """Draw black while the piece stands still, gestures go unanswered and the camera is off. Gives the keys."""
        if self.camera:
            self.camera.rest()
            if self._last_reading is not None:
                self.player.drop_pictures()  # Or the last visitor's would stay all night, and show at opening.
        self._last_reading = None
        reading, state = self._clock(), "resting" if self.state == "resting" else "closed"
        for event in self._poll(reading):
            if not isinstance(event, Gesture):
                self.player.handle(event, self.time)
            elif state == "resting":
                self.room.occupancy.last_seen = reading  # A touch wakes it, in case the sensor has failed.
        self.room.listen(self.player, self.time, reading, is_open=state == "resting")
        self.room.tell(self.player, state, 0.0, reading)
        self.screen.draw([(BLACK, 1.0)])
        return self._devices.keys

    def _poll(self, reading: float) -> list[Event]:
        return [event for source in self.sources for event in source.poll(reading)]

    def _is_exempt(self, gesture: Gesture) -> bool:
        return (not self._public and is_typed(gesture)) or self.player.is_eased(gesture)
