"""The window and the devices that touch it. Nothing outside this package knows about SDL."""

import os
import sys

# pygame reads this when it is imported, and SDL the others when it starts.
for _name, _value in {
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "SDL_NO_SIGNAL_HANDLERS": "1",
    "SDL_TOUCH_MOUSE_EVENTS": "0",
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
}.items():
    os.environ.setdefault(_name, _value)

# Where Wayland cannot work, its library prints an alarming error each time that SDL tries it.
if sys.platform == "linux" and not os.environ.keys() & {"XDG_RUNTIME_DIR", "WAYLAND_DISPLAY"}:
    os.environ.setdefault("SDL_VIDEODRIVER", "x11,kmsdrm")
