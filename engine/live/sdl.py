"""The few calls that pygame does not pass on, made to the copy of SDL that pygame has loaded.

A `window` of None is the one whose OpenGL context is current.
"""

import ctypes
import sys
from functools import cache
from typing import NamedTuple

import pygame

_FULLSCREEN, _HIDDEN, _MINIMISED = 0x01, 0x08, 0x40


class Display(NamedTuple):
    """What tells one display from another. Its `position` is on the desktop."""

    name: bytes | None
    position: tuple[int, int]


@cache
def library() -> ctypes.CDLL:
    """SDL itself."""
    # Elsewhere than on Windows, a symbol is also looked for in what a library was linked against.
    loaded = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.window.__file__)
    for function in (loaded.SDL_GL_GetCurrentWindow, loaded.SDL_GL_GetCurrentContext, loaded.SDL_GetWindowFromID):
        function.restype = ctypes.c_void_p
    for function in (loaded.SDL_GetDisplayName, loaded.SDL_GetAudioDeviceName, loaded.SDL_GetError):
        function.restype = ctypes.c_char_p
    return loaded


def _handle(window: pygame.Window | None) -> ctypes.c_void_p:
    return ctypes.c_void_p(library().SDL_GetWindowFromID(window.id) if window else library().SDL_GL_GetCurrentWindow())


def current_context() -> ctypes.c_void_p:
    """The OpenGL context that is current."""
    return ctypes.c_void_p(library().SDL_GL_GetCurrentContext())


def make_current(window: pygame.Window, context: ctypes.c_void_p) -> bool:
    """Draw into this window with another's context, and say whether the driver agreed."""
    return bool(library().SDL_GL_MakeCurrent(_handle(window), context) == 0)


def drawable_size(window: pygame.Window | None = None) -> tuple[int, int]:
    """In pixels, of which a Retina display has two to each unit of the window's size. Each side is at least 1."""
    width, height = ctypes.c_int(), ctypes.c_int()
    library().SDL_GL_GetDrawableSize(_handle(window), ctypes.byref(width), ctypes.byref(height))
    return max(width.value, 1), max(height.value, 1)


def wait_for_refresh(waits: bool = True) -> bool:
    """Show frames in step with the display, or at once, and say whether the driver agreed."""
    return bool(library().SDL_GL_SetSwapInterval(int(waits)) == 0)


def displays() -> list[Display]:
    """In the order of their numbers."""
    listed, bounds = [], (ctypes.c_int * 4)()
    for index in range(library().SDL_GetNumVideoDisplays()):
        library().SDL_GetDisplayBounds(index, bounds)
        listed.append(Display(library().SDL_GetDisplayName(index), (bounds[0], bounds[1])))
    return listed


def window_display(window: pygame.Window | None = None) -> int:
    """The number of the display that the window is on, or a negative one if that is unknown."""
    return int(library().SDL_GetWindowDisplayIndex(_handle(window)))


def is_fullscreen(window: pygame.Window | None = None) -> bool:
    """Whether the window is fullscreen, and neither hidden nor minimised."""
    return bool(library().SDL_GetWindowFlags(_handle(window)) & (_FULLSCREEN | _HIDDEN | _MINIMISED) == _FULLSCREEN)
