"""The drawing process."""

import faulthandler
import logging
import math
import os
import time
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime

from pellucid.common.errors import UserError
from pellucid.engine.live.child import ParentLink
from pellucid.engine.live.kiosk.counts import VisitCounter
from pellucid.engine.live.kiosk.loading import PieceLoader
from pellucid.engine.live.kiosk.messages import ExitReason, LogLine, Startup
from pellucid.engine.live.kiosk.watchdog import HEARTBEAT_SECONDS, Watchdog
from pellucid.engine.live.loop import Loop
from pellucid.engine.live.macos import display_layout
from pellucid.engine.live.screen import NoDisplay, Screen
from pellucid.engine.live.spread import SpreadScreen, open_screen
from pellucid.engine.live.tuio import listening
from pellucid.engine.render.probe import ContextProbe
from pellucid.engine.venue.programme import Programme, names_of

_CHECK_SECONDS = 1.0
_REFOCUS_SECONDS = 60.0
"""For so long the window takes the keyboard back from the other programs that start at login."""
_LONGEST_LOG_LINE = 3000
"""A longer one might not be sent in one piece."""
_GRAPHICS_LOST = ExitReason("restart", "The graphics card has stopped drawing, as it does after a reset.")


class DrawingProcess:
    """Loads the pieces, opens the window and draws, until there is a reason to end the process."""

    def __init__(self, startup: Startup, link: ParentLink, calendar: Callable[[], datetime] = datetime.now) -> None:
        self._startup, self._link, self._calendar = startup, link, calendar
        self._watchdog = Watchdog(link, startup.exhibition.kiosk.hang_seconds)
        self._failure, self._incomplete = "", False
        self._geometry: tuple[object, ...] = ()
        self._open, self._counter = True, VisitCounter()
        self._misplaced = 0

    def run(self) -> None:
        """Draw, and then send the supervisor an `ExitReason`."""
        self._watchdog.starting()
        self._pieces = PieceLoader(self._startup, self._link, self._watchdog, self._not_loaded)
        if not (programme := self._pieces.initial_programme()).exhibits and not self._link.stop():
            self._link.send(ExitReason("nothing to show", self._failure))
            return
        with ExitStack() as stack:
            try:
                tuio = stack.enter_context(listening(self._startup.exhibition.tuio))
            except UserError as error:
                tuio = None
                self._not_loaded("TUIO", error)
            ending = None
            if screen := self._wait_for_screen():
                loop = stack.enter_context(Loop(stack.enter_context(screen), tuio, public=True))
                self._log(logging.INFO, f"Drawing with {screen.renderer.device}.")
                loop.report = lambda level, text: self._log(level, text[:_LONGEST_LOG_LINE])
                if isinstance(screen, SpreadScreen):
                    screen.report_to(loop.report)
                loop.play(
                    programme,
                    first=self._first(programme),
                    on_failure=self._failed,
                    on_running=self._watchdog.running,
                    never_waits=True,
                )
                ending = self._keep_drawing(loop)
            # Before the window closes, in case closing it hangs.
            self._link.send(ending or ExitReason("restart", "The drawing process was told to stop."))

    def _keep_drawing(self, loop: Loop) -> ExitReason | None:
        staff_keys, day, probe = self._startup.exhibition.kiosk.staff_keys, self._calendar().date(), ContextProbe()
        began = time.monotonic()
        frames, checked = 0, -math.inf
        while not self._link.stop():
            now = time.monotonic()
            self._pieces.poll()
            if now >= checked + _CHECK_SECONDS:
                checked = now
                if now < began + _REFOCUS_SECONDS:
                    loop.screen.come_to_front()
                if ending := self._reason_to_restart(probe, loop.screen):
                    return ending
                self._check_hours_and_display(loop.screen)
                if loop.player.visitor.leaves is None:
                    self._add_loaded_pieces(loop)
                    if (today := self._calendar().date()) != day:
                        if self._incomplete:  # What could not be loaded gets another chance each night.
                            return ExitReason("renewal")
                        day = today
                        loop.player.forget()
            if staff_keys in loop.advance(is_open=self._open):
                return ExitReason("staff")
            self._count_visits(loop)
            resting = loop.state != "playing"
            if resting or not loop.failed_frames:
                frames += 1
                self._watchdog.drew(loop.state, frames, None if resting else loop.player.name, _equipment(loop))
            # Each failed frame takes one piece off. After the last, it is an empty picture that cannot be drawn.
            elif loop.failed_frames > len(loop.player.programme.exhibits):
                return _GRAPHICS_LOST
            if resting:
                time.sleep(HEARTBEAT_SECONDS)
            loop.screen.pace()
        return None

    def _reason_to_restart(self, probe: ContextProbe, screen: Screen) -> ExitReason | None:
        if not probe.works():
            return _GRAPHICS_LOST
        if display_layout() != self._displays or (isinstance(screen, SpreadScreen) and screen.numbered_late):
            return ExitReason("restart", "A display has come or gone.")
        if name := self._watchdog.stuck:
            faulthandler.dump_traceback(self._link.stack)
            return ExitReason("stuck", name)
        return None

    def _add_loaded_pieces(self, loop: Loop) -> None:
        if newly_loaded := self._pieces.newly_loaded():
            loop.extend(self._pieces.programme)
            for exhibit in newly_loaded:
                self._log(logging.INFO, f"{exhibit.name} has loaded, and takes its place among the pieces.")

    def _count_visits(self, loop: Loop) -> None:
        if loop.state != "closed" or self._counter.counting:
            languages = self._startup.exhibition.languages
            language = languages[loop.player.visitor.language].name if languages else ""
            for count in self._counter.observe(loop.room.occupancy, self._calendar().date(), language):
                self._link.send(count)

    def _check_hours_and_display(self, screen: Screen) -> None:
        if (is_open := self._startup.exhibition.hours.open_at(self._calendar())) != self._open:
            self._open = is_open
            self._log(logging.INFO, "Opening." if is_open else "Closed, by the exhibition's hours.")
        if isinstance(screen, SpreadScreen):  # It looks after its own windows.
            return
        # A desktop that keeps refusing is asked ever more rarely, since each attempt flickers.
        self._misplaced = 0 if screen.fills_display else self._misplaced + 1
        if self._misplaced > 1 and self._misplaced.bit_count() == 1:
            self._log(logging.WARNING, f"The window no longer fills display {screen.display}. Putting it back.")
            screen.fill_display()
        if (geometry := (screen.display, *screen.pixels)) != self._geometry:
            self._geometry, wanted = geometry, screen.settings.display
            if screen.display != wanted:
                self._log(logging.WARNING, f"Display {wanted} is missing. Using display 0 until it is there.")
            self._log(logging.INFO, "The picture is on display {}, at {}x{}.".format(*geometry))

    def _wait_for_screen(self) -> Screen | None:
        waited = False
        while not self._link.stop():
            # Before SDL lists them, so that no change in between is missed.
            self._displays = display_layout()
            try:
                screen = open_screen(self._startup.exhibition.screen, self._startup.exhibition.outputs, locked=True)
            except NoDisplay:
                if not waited:
                    self._log(logging.WARNING, "There is no display. Waiting for one.")
                waited = True
                self._watchdog.starting("waiting for a display")
                self._pieces.poll()
                time.sleep(_CHECK_SECONDS / 2)
            else:
                self._watchdog.starting(window_open=True)
                return screen
        return None

    def _first(self, programme: Programme) -> int:
        """The piece after the one that was on, which may have been the cause."""
        order, loaded = names_of(self._startup.exhibition), [exhibit.name for exhibit in programme.exhibits]
        later = order[order.index(self._startup.after) + 1 :] if self._startup.after else order
        return next((loaded.index(name) for name in later if name in loaded), 0)

    def _not_loaded(self, name: str, error: Exception) -> None:
        self._incomplete = True
        self._failed(name, error)

    def _failed(self, name: str, error: Exception) -> None:
        self._failure = _reason(error)
        self._log(logging.ERROR, f"{name} is left out: {self._failure}")

    def _log(self, level: int, text: str) -> None:
        self._link.send(LogLine(level, text))


def draw(startup: Startup, link: ParentLink) -> None:
    """The whole work of the drawing process."""
    os.environ.setdefault("SDL_WINDOWS_NO_CLOSE_ON_ALT_F4", "1")
    # Windows does not let a program that Task Scheduler started take the keyboard by merely asking.
    os.environ.setdefault("SDL_HINT_FORCE_RAISEWINDOW", "1")
    try:
        DrawingProcess(startup, link).run()
    except Exception as error:
        link.send(ExitReason("restart", _reason(error)))


def _equipment(loop: Loop) -> dict[str, str]:
    states = {"camera": loop.camera.state} if loop.camera else {}
    return states | loop.room.states | ({"outputs": loop.screen.state} if isinstance(loop.screen, SpreadScreen) else {})


def _reason(error: Exception) -> str:
    text = str(error) if isinstance(error, UserError) else "".join(traceback.format_exception(error))
    return text[-_LONGEST_LOG_LINE:].strip()
