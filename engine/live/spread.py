"""A window on each display of an exhibition's [[outputs]]. All are drawn from one picture, in one OpenGL context."""

import logging
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import pygame

from pellucid.engine.camera.feed import Report
from pellucid.engine.live import sdl
from pellucid.engine.live.displays import DisplayNumbers
from pellucid.engine.live.screen import Screen, displays, fill, in_picture, open_window, turned
from pellucid.engine.shapes.scene import Mix
from pellucid.engine.venue.exhibition import ScreenSettings
from pellucid.engine.venue.outputs import Output, displays_of
from pellucid.engine.venue.warps import DisplayLayout, OutputLayout, Size

_MISSING = "Display {} is missing. The other outputs go on."
_CHECK_SECONDS = 1.0
_MOST_CHECKS_BETWEEN_TRIES = 32


@dataclass
class _Pane:
    """The window that is meant for one display."""

    number: int
    window: pygame.Window
    shows: int | None
    """The display whose part it shows, or None while it is hidden. A desktop may have moved it to another's."""
    misplaced: int = 0
    """For how many checks in a row it has not filled its own display."""


class SpreadScreen(Screen):
    """A `Screen` whose picture is spread over `outputs`.

    In fullscreen, the window of a missing display is hidden until that returns. Otherwise each is a window of `size`,
    and those of missing displays open on display 0.
    """

    def __init__(
        self,
        title: str,
        size: tuple[int, int] | None = None,
        *,
        fullscreen: bool = False,
        locked: bool = False,
        settings: ScreenSettings,
        outputs: Sequence[Output],
    ) -> None:
        desktops, numbers = displays(), list(dict.fromkeys(displays_of(outputs)))
        first, *others = sorted(numbers, key=lambda number: number >= len(desktops))
        shrink = max(len(numbers), 4 / 3)
        size = size or (desktops[0] if locked else (round(desktops[0][0] / shrink), round(desktops[0][1] / shrink)))
        start = settings.model_copy(update={"display": first if first < len(desktops) else 0})
        super().__init__(f"{title}: display {first}", size, fullscreen=fullscreen, locked=locked, settings=start)
        self.outputs, self._context, self._locked = tuple(outputs), sdl.current_context(), locked
        self._report: Report = lambda level, text: None
        self.missing: list[int] = []
        """The displays that show nothing."""
        self._panes = [_Pane(first, self._window, first)]
        for number in others:
            there = number < len(desktops)
            name, fills = f"{title}: display {number}", self._fullscreen and there
            window = open_window(name, size, fills, number * there, locked, hidden=self._fullscreen and not there)
            window.grab_keyboard = locked
            self._panes.append(_Pane(number, window, None if self._fullscreen and not there else number))
        for pane in self._panes if not self._fullscreen else ():
            if max(numbers) >= len(desktops):  # Side by side.
                pane.window.position = (numbers.index(pane.number) * size[0], max(desktops[0][1] - size[1], 0) // 2)
        self._numbers, self._listed, self._checked = DisplayNumbers(), [0], -math.inf
        self._sizes: dict[int, Size] = {}
        self._laid_out: tuple[object, ...] = ()
        self._follow_displays()
        self._restore_context()
        self._displays_at_start = self._numbers.count

    def __exit__(self, *_: object) -> None:
        for pane in self._panes[1:]:
            pane.window.destroy()
        sdl.make_current(self._window, self._context)
        super().__exit__()

    @property
    def layout(self) -> OutputLayout:
        """The picture's size and each display's warps, for the windows as they are now."""
        if (key := (self.outputs, *self._sizes.items())) != self._laid_out:
            self._laid_out, self._layout = key, OutputLayout.of(self.outputs, self.settings, self._sizes)
        return self._layout

    @property
    def pixels(self) -> tuple[int, int]:
        """The whole picture's."""
        return self.layout.size

    @property
    def state(self) -> str:
        """For the kiosk's status: "ok", or which displays are missing."""
        return ", ".join(f"display {number} is missing" for number in self.missing) or "ok"

    @property
    def numbered_late(self) -> bool:
        """Whether a display that was missing at the start has come. The system might number them otherwise now."""
        return any(self._displays_at_start <= pane.number < self._numbers.count for pane in self._panes)

    @property
    def keeps_focus(self) -> bool:
        """Whether one of its windows has the keyboard."""
        return any(pane.window.focused for pane in self._panes)

    def report_to(self, report: Report) -> None:
        """Tell it which displays are missing, and from now on of each that goes or returns."""
        self._report = report
        for number in self.missing:
            report(logging.WARNING, _MISSING.format(number))

    def display_in(self, window: pygame.Window | None) -> DisplayLayout | None:
        """What this window shows."""
        number = next((pane.shows for pane in self._panes if pane.window is window), None)
        return next((display for display in self.layout.displays if display.number == number), None)

    def locate(self, across: float, down: float, window: pygame.Window | None = None) -> tuple[float, float]:
        """A touch of a window goes through the inverse of its warp. Without a window, it is of the whole picture."""
        if not (display := self.display_in(window)):
            return super().locate(across, down)
        turns = (self.settings.touch_quarter_turns - self.settings.rotation // 90) % 4
        return in_picture(*display.in_picture(*turned(across, down, turns)), 0, self.aspect)

    def draw(self, mix: Mix) -> None:
        """Draw these scenes on every display, and show them."""
        self._follow_displays()
        self._restore_context()
        self.renderer.present_outputs(mix, self.layout, self._in_turn(), scale=self.settings.render_scale)

    def render(self, mix: Mix) -> None:
        """Compose the picture, and show it nowhere."""
        self._restore_context()
        self.renderer.present_outputs(mix, self.layout, (), scale=self.settings.render_scale)

    def toggle_fullscreen(self) -> None:
        """Fill the displays, or return to being windows."""
        self._fullscreen, self._checked = not self._fullscreen, -math.inf
        for pane in self._panes:
            pane.misplaced = 0
            if self._fullscreen and pane.number in self._listed:
                fill(pane.window, self._listed.index(pane.number))
            elif not self._fullscreen:
                pane.shows = pane.number
                pane.window.set_windowed()
                pane.window.show()
        self._restore_context()

    def come_to_front(self) -> None:
        """As for a `Screen`, unless one of its windows has the keyboard already."""
        if not self.keeps_focus:
            super().come_to_front()

    def _restore_context(self) -> None:
        """pygame gives each window a context of its own, and makes that current whenever the window changes size."""
        if sdl.current_context().value != self._context.value:
            sdl.make_current(self._window, self._context)

    def _in_turn(self) -> Iterator[DisplayLayout]:
        """Make each window current for the renderer, and show it when the renderer comes back."""
        shown = [pane for pane in self._panes if pane.shows is not None]
        for pane in shown:
            if sdl.make_current(pane.window, self._context):
                size = sdl.drawable_size()
                yield (self.display_in(pane.window) or DisplayLayout(-1, size, ()))._replace(size=size)
                if len(self._panes) > 1:  # If each waited for its own display, four would get a quarter of the frames.
                    sdl.wait_for_refresh(pane is shown[-1])
                with suppress(pygame.error):
                    pane.window.flip()

    def _follow_displays(self) -> None:
        listed, now = sdl.displays(), time.monotonic()
        if due := len(listed) != len(self._listed) or now >= self._checked + _CHECK_SECONDS:
            self._listed, self._checked = self._numbers.of(listed), now
        for pane in self._panes if self._fullscreen else ():
            if due:
                self._place(pane)
            if pane.shows is not None:
                index = sdl.window_display(pane.window)
                pane.shows = self._listed[index] if 0 <= index < len(self._listed) else -1
        for pane in self._panes:
            if pane.shows == pane.number or not self._sizes:
                self._sizes[pane.number] = sdl.drawable_size(pane.window)
        missing = [pane.number for pane in self._panes if pane.misplaced > 1]
        for number in set(missing) ^ set(self.missing):
            if number in missing:
                self._report(logging.WARNING, _MISSING.format(number))
            else:
                self._report(logging.INFO, f"Display {number} shows its part of the picture.")
        self.missing = missing

    def _place(self, pane: _Pane) -> None:
        if pane.number not in self._listed:
            pane.misplaced = 2
            # The last window stays, so that the staff's keys still work.
            if pane.shows is not None and any(one.shows is not None for one in self._panes if one is not pane):
                pane.shows = None
                pane.window.hide()
            return
        index = self._listed.index(pane.number)
        fills = pane.shows is not None and sdl.is_fullscreen(pane.window) and sdl.window_display(pane.window) == index
        pane.misplaced = 0 if fills else pane.misplaced + 1
        # A desktop that keeps refusing is asked ever more rarely, since each attempt flickers.
        again = pane.misplaced.bit_count() == 1 or pane.misplaced % _MOST_CHECKS_BETWEEN_TRIES == 0
        if pane.shows is None or (pane.misplaced > 1 and again):
            pane.shows = pane.number
            fill(pane.window, index)


def open_screen(
    settings: ScreenSettings,
    outputs: Sequence[Output],
    size: tuple[int, int] | None = None,
    *,
    fullscreen: bool = False,
    locked: bool = False,
) -> Screen:
    """One window, or with `outputs` one for each of their displays."""
    if outputs:
        return SpreadScreen("Pellucid", size, fullscreen=fullscreen, locked=locked, settings=settings, outputs=outputs)
    return Screen("Pellucid", size, fullscreen=fullscreen, locked=locked, settings=settings)
