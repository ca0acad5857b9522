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
from typing import IO

from pellucid.common.errors import UserError
from pellucid.engine.live.kiosk.orders import STARTING_SECONDS, Attending, Beat, Ending, Message, Note, Orders, State
from pellucid.engine.live.loop import BLACK, Loop
from pellucid.engine.live.screen import NoDisplay, Screen
from pellucid.engine.live.tuio import listening
from pellucid.engine.motion import ease
from pellucid.engine.shapes.scene import Mix
from pellucid.engine.venue.programme import Programme, load_programme, names_of

_BEAT_SECONDS = 0.2
_DUSK_SECONDS = 3.0
_LOOK_EVERY = 1.0
_LONGEST_NOTE = 3000
"""A longer one might not be sent in one piece."""


class Drawing:
    def __init__(
        self,
        orders: Orders,
        send: Callable[[Message], None],
        traces: IO[str],
        calendar: Callable[[], datetime] = datetime.now,
    ) -> None:
        self._orders, self._send, self._traces, self._calendar = orders, send, traces, calendar
        self._frames, self._beaten, self._looked = 0, -math.inf, -math.inf
        self._attending: str | None = None
        self._failures: list[str] = []
        self._geometry: tuple[object, ...] = ()
        self._open, self._light = True, 0.0
        self._misplaced = 0

    def run(self, stop: Callable[[], bool]) -> Ending | None:
        exhibition = self._orders.exhibition
        self._beat("starting")
        programme = load_programme(exhibition, self._orders.load, self._failed, self._admit)
        self._attend(None)
        if not programme.exhibits:
            return Ending("nothing to show", self._failures[-1])
        with ExitStack() as stack:
            try:
                tuio = stack.enter_context(listening(exhibition.tuio))
            except UserError as error:
                tuio = None
                self._failed("TUIO", error)
            if (screen := self._wait_for_screen(stop)) is None:
                return None
            loop = stack.enter_context(Loop(stack.enter_context(screen), tuio, public=True))
            self._note(logging.INFO, f"Drawing with {screen.renderer.device}.")
            incomplete = bool(self._failures)
            loop.play(programme, first=self._first(programme), on_failure=self._failed, on_attend=self._attend)
            if ending := self._keep_drawing(loop, stop, incomplete):
                self._send(ending)  # Before the window closes, in case closing it hangs.
        return None

    def _keep_drawing(self, loop: Loop, stop: Callable[[], bool], incomplete: bool) -> Ending | None:
        staff_keys, began, last = self._orders.exhibition.kiosk.staff_keys, self._calendar().date(), time.monotonic()
        while not stop():
            now = time.monotonic()
            if now >= self._looked + _LOOK_EVERY:
                self._looked = now
                self._look_around(loop.screen)
                # What could not be loaded gets another chance each night.
                if incomplete and self._calendar().date() != began and loop.player.visitor.leaves is None:
                    return Ending("renewal")
            change, last = (now - last) / _DUSK_SECONDS, now
            self._light = min(max(self._light + (change if self._open else -change), 0), 1)
            # After a restart the picture is back at once, without a dawn.
            self._light = float(self._open) if self._frames == 0 else self._light
            resting = not self._open and self._light == 0
            if staff_keys in (loop.rest() if resting else loop.step(self._dimmed)):
                return Ending("staff")
            self._frames += 1
            self._beat("closed" if resting else "playing", None if resting else loop.player.name)
            if resting:
                time.sleep(_BEAT_SECONDS)
            loop.screen.pace()
        return None

    def _dimmed(self, mix: Mix) -> Mix:
        # Cubed, because weights act on linear light.
        light = ease(self._light) ** 3
        return mix if light == 1 else [*((scene, weight * light) for scene, weight in mix), (BLACK, 1 - light)]

    def _look_around(self, screen: Screen) -> None:
        if (is_open := self._orders.exhibition.hours.open_at(self._calendar())) != self._open:
            self._open = is_open
            self._note(logging.INFO, "Opening." if is_open else "Closed, by the exhibition's hours.")
        # A desktop that keeps refusing is asked ever more rarely, since each attempt flickers.
        self._misplaced = 0 if screen.fills_display else self._misplaced + 1
        if self._misplaced > 1 and self._misplaced.bit_count() == 1:
            self._note(logging.WARNING, f"The window no longer fills display {screen.display}. Putting it back.")
            screen.fill_display()
        if (geometry := (screen.display, *screen.pixels)) != self._geometry:
            self._geometry, wanted = geometry, screen.panel.display
            if screen.display != wanted:
                self._note(logging.WARNING, f"Display {wanted} is missing. Using display 0 until it is there.")
            self._note(logging.INFO, "The picture is on display {}, at {}x{}.".format(*geometry))

    def _wait_for_screen(self, stop: Callable[[], bool]) -> Screen | None:
        waited = False
        while not stop():
            try:
                screen = Screen("Pellucid", locked=True, panel=self._orders.exhibition.screen)
            except NoDisplay:
                if not waited:
                    self._note(logging.WARNING, "There is no display. Waiting for one.")
                waited = True
                self._beat("waiting for a display")
                time.sleep(_LOOK_EVERY / 2)
            else:
                self._beat("starting")
                return screen
        return None

    def _first(self, programme: Programme) -> int:
        """The piece after the one that was on, which may have been the cause."""
        order, loaded = names_of(self._orders.exhibition), [exhibit.name for exhibit in programme.exhibits]
        later = order[order.index(self._orders.after) + 1 :] if self._orders.after else order
        return next((loaded.index(name) for name in later if name in loaded), 0)

    def _beat(self, state: State, piece: str | None = None) -> None:
        drawing = state in ("playing", "closed")
        if not drawing or self._frames == 1 or time.monotonic() >= self._beaten + _BEAT_SECONDS:
            self._beaten = time.monotonic()
            patience = self._orders.exhibition.kiosk.hang_seconds if drawing else STARTING_SECONDS
            faulthandler.dump_traceback_later(patience, exit=True, file=self._traces)
            self._send(Beat(state, self._frames, piece))

    def _admit(self, name: str) -> None:
        if name in self._orders.banned:
            raise UserError("It has crashed or hung repeatedly. It will be tried again after midnight.")
        self._attend(name)

    def _attend(self, name: str | None) -> None:
        if name != self._attending:
            self._attending = name
            self._send(Attending(name))

    def _failed(self, name: str, error: Exception) -> None:
        reason = str(error) if isinstance(error, UserError) else "".join(traceback.format_exception(error))
        self._failures = [reason[-_LONGEST_NOTE:].strip()]
        self._note(logging.ERROR, f"{name} is left out: {self._failures[0]}")

    def _note(self, level: int, text: str) -> None:
        self._send(Note(level, text))


def draw(orders: Orders, send: Callable[[Message], None], stop: Callable[[], bool]) -> None:
    os.environ.setdefault("SDL_WINDOWS_NO_CLOSE_ON_ALT_F4", "1")
    with ExitStack() as stack:
        try:
            traces = stack.enter_context(orders.traces.open("w"))
        except OSError:  # A full disk must not stop the show.
            traces = stack.enter_context(open(os.devnull, "w"))  # noqa: PTH123
        faulthandler.enable(traces)
        try:
            if ending := Drawing(orders, send, traces).run(stop):
                send(ending)
        except BrokenPipeError:
            pass  # The supervisor has gone, and nobody else would end this process.
        except Exception as error:
            reason = str(error) if isinstance(error, UserError) else traceback.format_exc()
            send(Note(logging.ERROR, reason[-_LONGEST_NOTE:]))
        finally:
            faulthandler.cancel_dump_traceback_later()
