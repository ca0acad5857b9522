"""A window with a renderer in it."""

import os
import sys
from typing import Self

import pygame

from pellucid.common.errors import UserError
from pellucid.engine.live import sdl
from pellucid.engine.live.windows import keep_active_window_on_top
from pellucid.engine.render import Renderer
from pellucid.engine.render.context import no_opengl
from pellucid.engine.shapes.scene import Mix
from pellucid.engine.venue.exhibition import ScreenSettings

_INVISIBLE_DRIVERS = ("offscreen", "dummy", "evdev")
_SHARE_OF_DESKTOP = 0.75
_SMALLEST = (64, 64)
_LARGEST_SIDE = 16_384
_USUAL_RATE = 60
_PLAIN = ScreenSettings()


class NoDisplay(UserError):
    """There is nowhere to open a window."""


class Screen:
    """A window and its renderer. `size` is in the desktop's units.

    `locked` is for a kiosk: fullscreen, with no cursor, and on display 0 for as long as its own is missing.
    """

    def __init__(
        self,
        title: str,
        size: tuple[int, int] | None = None,
        *,
        fullscreen: bool = False,
        locked: bool = False,
        settings: ScreenSettings = _PLAIN,
    ) -> None:
        if size and max(size) > _LARGEST_SIDE:
            raise UserError(f"A window's sides are at most {_LARGEST_SIDE:,} pixels.")
        self.settings, self._fullscreen = settings, fullscreen or locked
        desktops = displays()
        try:
            if not (locked or 0 <= settings.display < len(desktops)):
                raise UserError(
                    f"There is no display {settings.display}. This computer has {len(desktops)}, numbered from 0."
                )
            width, height = (round(side * (1 if locked else _SHARE_OF_DESKTOP)) for side in desktops[self.display])
            self._window = open_window(title, size or (width, height), self._fullscreen, self.display, locked)
            self.renderer = Renderer(in_window=True)
        except BaseException:
            pygame.display.quit()
            raise
        self.synchronised = sdl.wait_for_refresh()
        self._pacer = pygame.Clock()
        # Typing is of no use here, and would raise a keyboard on a touch screen.
        pygame.key.stop_text_input()
        if locked:
            pygame.mouse.set_visible(False)
            pygame.display.set_allow_screensaver(False)
            self._window.grab_keyboard = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.renderer.close()
        self._window.destroy()
        pygame.display.quit()

    @property
    def display(self) -> int:
        """The one that it should be on."""
        return self.settings.display if self.settings.display < len(pygame.display.get_desktop_sizes()) else 0

    @property
    def size(self) -> tuple[int, int]:
        """The window's, in the units of mouse events."""
        return self.size_of(None)

    @property
    def pixels(self) -> tuple[int, int]:
        """The picture's, upright."""
        width, height = sdl.drawable_size()
        return (height, width) if self.settings.rotation % 180 else (width, height)

    @property
    def aspect(self) -> float:
        """The upright picture's width over its height."""
        width, height = self.pixels
        return width / height

    @property
    def refresh_rate(self) -> int:
        """That of the display which the window is on, in hertz, or 60 if it does not say."""
        rates = pygame.display.get_desktop_refresh_rates()
        return (rates[display] if 0 <= (display := sdl.window_display()) < len(rates) else 0) or _USUAL_RATE

    @property
    def fills_display(self) -> bool:
        """Whether the window is fullscreen, visible and on the right display."""
        return sdl.is_fullscreen() and sdl.window_display() == self.display

    @property
    def keeps_focus(self) -> bool:
        """Whether the keyboard, when a window has lost it, has only gone to another of this screen's."""
        return False

    def size_of(self, window: pygame.Window | None) -> tuple[int, int]:
        """That of the window which an event names, in the units of mouse events."""
        width, height = (window or self._window).size
        return max(width, 1), max(height, 1)

    def locate(self, across: float, down: float, window: pygame.Window | None = None) -> tuple[float, float]:
        """Where a touch is in picture units, from shares of its sensor's width and height."""
        return in_picture(across, down, self.settings.touch_quarter_turns, self.aspect)

    def draw(self, mix: Mix) -> None:
        """Draw these scenes and show them."""
        self.render(mix)
        self._window.flip()

    def render(self, mix: Mix) -> None:
        """Draw without showing."""
        turns, scale = self.settings.rotation // 90, self.settings.render_scale
        self.renderer.present(mix, sdl.drawable_size(), quarter_turns=turns, scale=scale)

    def pace(self) -> None:
        """Drivers don't wait for a refresh when the window is hidden, and some never do."""
        self._pacer.tick(self.refresh_rate)

    def toggle_fullscreen(self) -> None:
        """Fill the display, or return to being a window."""
        self._fullscreen = not self._fullscreen
        if self._fullscreen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def come_to_front(self) -> None:
        """On Windows, take the keyboard and cover all other windows, which a scheduled task's window does not do."""
        if sys.platform == "win32":
            if not self._window.focused:
                self._window.focus()
            # Forcing the focus ends "always on top", which SDL will not set again for a fullscreen window.
            keep_active_window_on_top()

    def fill_display(self) -> None:
        """Return to filling its display, which a monitor's power cycle can undo."""
        fill(self._window, self.display)


def fill(window: pygame.Window, display: int) -> None:
    """Show a window on the whole of this display, wherever and however it is now."""
    window.show()
    window.restore()
    window.set_windowed()
    window.position = (pygame.WINDOWPOS_CENTERED | display,) * 2
    window.set_fullscreen(desktop=True)


def turned(across: float, down: float, quarter_turns: int) -> tuple[float, float]:
    """Shares of a picture's width and height, from those of a sensor against which it is turned clockwise."""
    for _ in range(quarter_turns):
        across, down = down, 1 - across
    return across, down


def in_picture(across: float, down: float, quarter_turns: int, aspect: float) -> tuple[float, float]:
    """The same, in picture units."""
    across, down = turned(across, down, quarter_turns)
    return (2 * across - 1) * max(aspect, 1), (1 - 2 * down) * max(1 / aspect, 1)


def displays() -> list[tuple[int, int]]:
    """Start SDL, and give the size of each display."""
    advice = "There is no display to open a window on. 'pellucid still' and 'pellucid video' need none."
    try:
        pygame.display.init()
    except pygame.error as error:
        raise NoDisplay(advice) from error
    # Without a display SDL silently picks an invisible one. That is right only if the user asked for it.
    driver = pygame.display.get_driver()
    if driver in _INVISIBLE_DRIVERS and (driver != "offscreen" or os.environ.get("SDL_VIDEODRIVER") != driver):
        pygame.display.quit()
        raise NoDisplay(advice)
    return pygame.display.get_desktop_sizes()


def open_window(
    title: str, size: tuple[int, int], fullscreen: bool, display: int, locked: bool, hidden: bool = False
) -> pygame.Window:
    """A window with a new OpenGL context, which becomes the current one."""
    for attribute, value in (
        (pygame.GL_CONTEXT_MAJOR_VERSION, 3),
        (pygame.GL_CONTEXT_MINOR_VERSION, 3),
        (pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE),
        (pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG, 1),
        (pygame.GL_DEPTH_SIZE, 0),
        # The dither is for 8 bits; SDL's default would accept fewer.
        *((channel, 8) for channel in (pygame.GL_RED_SIZE, pygame.GL_GREEN_SIZE, pygame.GL_BLUE_SIZE)),
    ):
        pygame.display.gl_set_attribute(attribute, value)
    centred = pygame.WINDOWPOS_CENTERED | display
    try:
        window = pygame.Window(
            title,
            size,
            (centred, centred),
            opengl=True,
            hidden=hidden,
            resizable=True,
            allow_high_dpi=True,
            fullscreen_desktop=fullscreen,
            always_on_top=locked and sys.platform == "win32",
        )
    except pygame.error as error:
        raise no_opengl(error) from error
    window.minimum_size = _SMALLEST
    return window
