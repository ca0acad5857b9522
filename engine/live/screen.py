"""A window with a renderer in it."""

import os
from typing import Self

import pygame

from pellucid.common.errors import UserError
from pellucid.engine.render import Renderer
from pellucid.engine.render.context import no_opengl
from pellucid.engine.scene import Mix

_INVISIBLE_DRIVERS = ("offscreen", "dummy", "evdev")
_SHARE_OF_DESKTOP = 0.75
_SMALLEST = (64, 64)
_LARGEST_SIDE = 16_384


class NoDisplay(UserError):
    """There is nowhere to open a window."""


class Screen:
    def __init__(
        self, title: str, size: tuple[int, int] | None = None, *, fullscreen: bool = False, display: int = 0
    ) -> None:
        if size and max(size) > _LARGEST_SIDE:
            raise UserError(f"A window's sides are at most {_LARGEST_SIDE:,} pixels.")
        desktops = _start_sdl()
        try:
            if not 0 <= display < len(desktops):
                raise UserError(f"There is no display {display}. This computer has {len(desktops)}, numbered from 0.")
            width, height = (round(side * _SHARE_OF_DESKTOP) for side in desktops[display])
            self._window = _open_window(title, size or (width, height), fullscreen, display)
            self.renderer = Renderer(in_window=True)
        except BaseException:
            pygame.display.quit()
            raise
        self._fullscreen = fullscreen

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.renderer.close()
        pygame.display.quit()

    @property
    def size(self) -> tuple[int, int]:
        width, height = self._window.size
        return max(width, 1), max(height, 1)

    def draw(self, mix: Mix) -> None:
        self.renderer.present(mix, self.size)
        self._window.flip()

    def toggle_fullscreen(self) -> None:
        self._fullscreen = not self._fullscreen
        if self._fullscreen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()


def _start_sdl() -> list[tuple[int, int]]:
    """The sizes of the displays."""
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


def _open_window(title: str, size: tuple[int, int], fullscreen: bool, display: int) -> pygame.Window:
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
            title, size, (centred, centred), opengl=True, resizable=True, fullscreen_desktop=fullscreen
        )
    except pygame.error as error:
        raise no_opengl(error) from error
    window.minimum_size = _SMALLEST
    return window
