"""A sound device, through SDL's queue of samples. pygame passes on only SDL's mixer and its callback."""

import ctypes

from pellucid.common.text import listed
from pellucid.engine.live.sdl import library
from pellucid.engine.sound.synthesiser import RATE, Samples

_INIT_AUDIO, _FLOAT_32, _PLAYING = 0x10, 0x8120, 1
_DEVICE_SAMPLES = 1024
_BYTES_A_SECOND = RATE * 2 * 4


class DeviceError(Exception):
    """A device cannot be opened."""


class _Spec(ctypes.Structure):
    _fields_ = (
        ("freq", ctypes.c_int),
        ("format", ctypes.c_uint16),
        ("channels", ctypes.c_uint8),
        ("silence", ctypes.c_uint8),
        ("samples", ctypes.c_uint16),
        ("padding", ctypes.c_uint16),
        ("size", ctypes.c_uint32),
        ("callback", ctypes.c_void_p),
        ("userdata", ctypes.c_void_p),
    )


def find_devices() -> tuple[str, ...]:
    """Start SDL's audio afresh, so that it finds a sound server that came late, and give the devices' names."""
    sdl = library()
    sdl.SDL_QuitSubSystem(_INIT_AUDIO)
    if sdl.SDL_InitSubSystem(_INIT_AUDIO):
        return ()
    names = (sdl.SDL_GetAudioDeviceName(index, 0) for index in range(sdl.SDL_GetNumAudioDevices(0)))
    return tuple(name.decode(errors="replace") for name in names if name)


class Device:
    """The one of `names` that is `wanted`, or has that in its name, or else the system's own. SDL converts the rate."""

    def __init__(self, wanted: str | None, names: tuple[str, ...]) -> None:
        matches = (name for name in names if wanted and wanted.casefold() in name.casefold())
        name = wanted if wanted in names else next(matches, None)
        if wanted and not name:
            raise DeviceError(f"There is no sound device {wanted!r}. This computer has {listed(names, 9) or 'none'}.")
        self._sdl, spec = library(), _Spec(RATE, _FLOAT_32, 2, 0, _DEVICE_SAMPLES)
        self._id = self._sdl.SDL_OpenAudioDevice(name and name.encode(), 0, ctypes.byref(spec), None, 0)
        if not self._id:
            reason = self._sdl.SDL_GetError().decode(errors="replace")
            raise DeviceError(f"The sound device cannot be opened: {reason}." if names else "There is no sound device.")
        self._sdl.SDL_PauseAudioDevice(self._id, 0)

    @property
    def connected(self) -> bool:
        """Whether it is still there."""
        return bool(self._sdl.SDL_GetAudioDeviceStatus(self._id) == _PLAYING)

    @property
    def queued_seconds(self) -> float:
        """How much it has yet to play."""
        return float(self._sdl.SDL_GetQueuedAudioSize(self._id) / _BYTES_A_SECOND)

    def queue(self, samples: Samples) -> None:
        """Play these after the others."""
        self._sdl.SDL_QueueAudio(self._id, samples.tobytes(), samples.nbytes)

    def close(self) -> None:
        """Let go of it."""
        self._sdl.SDL_CloseAudioDevice(self._id)
