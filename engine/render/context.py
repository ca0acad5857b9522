"""Getting an OpenGL context, with a window or without."""

import sys
from typing import Any

import moderngl

from pellucid.common.errors import UserError

_LINUX_CURE = (
    "Install the driver: 'sudo apt install libegl1 libgl1 libgl1-mesa-dri' on Debian or Ubuntu, "
    "'sudo dnf install mesa-libEGL mesa-libGL mesa-dri-drivers' on Fedora."
)
_MOST_EGL_DEVICES = 4


def headless_context() -> moderngl.Context:
    if not sys.platform.startswith("linux"):
        return _first_that_works([{"standalone": True}])
    # Servers have only the versioned library names, and may list a GPU that cannot draw before one that can.
    egl = {"standalone": True, "backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"}
    x11 = {"standalone": True, "libgl": "libGL.so.1", "libx11": "libX11.so.6"}
    return _first_that_works([*({**egl, "device_index": index} for index in range(_MOST_EGL_DEVICES)), x11])


def window_context() -> moderngl.Context:
    """The context that a window library has just made current."""
    try:
        moderngl.init_context()
    except Exception as error:  # moderngl raises nothing more specific.
        raise no_opengl(error) from error
    return moderngl.get_context()


def _first_that_works(attempts: list[dict[str, Any]]) -> moderngl.Context:
    errors = []
    for settings in attempts:
        try:
            return moderngl.create_context(require=330, **settings)
        except Exception as error:  # glcontext raises nothing more specific.
            errors.append(error)
    raise no_opengl(errors[0])


def no_opengl(cause: Exception) -> UserError:
    cure = _LINUX_CURE if sys.platform.startswith("linux") else "Install or update the graphics driver."
    return UserError(f"OpenGL 3.3 could not be started ({cause}). {cure}")
