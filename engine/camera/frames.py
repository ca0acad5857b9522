"""The frames of a device or a clip, from another process through a pipe. They never touch a disk."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

import imageio_ffmpeg
import numpy as np

from pellucid.common.errors import UserError
from pellucid.engine.camera import device
from pellucid.engine.camera.sources import Source, SourceError
from pellucid.engine.shapes.images import Pixels

RATE = 10
"""Frames a second, and so the most readings."""
LONGEST_SIDE = 960
"""In pixels. Larger frames are reduced to it."""
WARM_UP_SECONDS = 1.0
_PERMISSION = {
    "darwin": "allow this program under System Settings > Privacy & Security > Camera",
    "win32": "let desktop apps use it under Settings > Privacy & security > Camera",
}.get(sys.platform, "see that this user is in the group 'video'")


class FramePipe:
    """A running program that writes PPM images. `kill` may be called from another thread, to end a `read`."""

    def __init__(self, command: list[str]) -> None:
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise SourceError("unreadable", f"Cannot start {command[0]}: {error.strerror}.") from error
        self.count = 0
        """How many frames have been read."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        for pipe in (self._process.stdin, self._process.stdout):
            assert pipe
            pipe.close()
        self.exit_status()

    def __iter__(self) -> Iterator[Pixels]:
        while (frame := self.read()) is not None:
            yield frame

    def read(self) -> Pixels | None:
        """Wait for the next frame: (height, width, 3) in RGB. None means that the program has ended."""
        pipe = self._process.stdout
        assert pipe
        while (line := pipe.readline()) != b"P6\n":  # A driver may have printed something first.
            if not line:
                return None
        try:
            width, height = map(int, pipe.readline().split())
            pipe.readline()
            frame = np.frombuffer(pipe.read(height * width * 3), np.uint8).reshape(height, width, 3)
        except ValueError:
            return None
        self.count += 1
        return frame

    def kill(self) -> None:
        """End the program at once."""
        with suppress(OSError):
            self._process.kill()

    def exit_status(self) -> int | None:
        """None if it has not ended within a second, as when it is stuck in a driver."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(1)
        return None


def open_clip(file: Path, rate: int = RATE, longest: int = LONGEST_SIDE) -> FramePipe:
    """One pass through a video, upright and with square pixels. Frame n is what it shows at n / `rate` seconds."""
    scale = f"min(1,{longest}/max(iw*sar,ih))"
    filters = f"fps={rate}:round=up,scale=w='max(1,iw*sar*{scale})':h='max(1,ih*{scale})':flags=area+bitexact"
    try:
        ffmpeg = imageio_ffmpeg.get_ffmpeg_exe()
    except RuntimeError as error:
        raise UserError("Reading a video needs ffmpeg. Set IMAGEIO_FFMPEG_EXE to its path.") from error
    # A playlist may name web addresses, so only files are allowed.
    reading = ["-nostdin", "-threads", "1", "-protocol_whitelist", "file", "-i", f"file:{file.absolute()}"]
    writing = ["-map", "0:V:0", "-vf", filters, "-pix_fmt", "rgb24", "-c:v", "ppm", "-threads", "1"]
    return FramePipe([ffmpeg, *reading, *writing, "-f", "image2pipe", "pipe:1"])


def not_a_clip(file: Path) -> SourceError:
    """The error for a file in which `open_clip` finds no frame."""
    return SourceError("unreadable", f"{file} is not a video or a picture that Pellucid can read.")


def open_device(source: Source, warm_up: float = WARM_UP_SECONDS) -> FramePipe:
    """A camera's newest frames, `RATE` a second, once it has had `warm_up` seconds to find its exposure."""
    return FramePipe([sys.executable, "-P", device.__file__, *map(str, (source, RATE, LONGEST_SIDE, warm_up))])


def device_error(source: Source, pipe: FramePipe) -> SourceError:
    """Why a device's pipe has ended. OpenCV gives no reason, so a busy camera may be taken for a missing one."""
    status = pipe.exit_status()
    if pipe.count or status == device.LOST:
        return SourceError("unplugged", f"Camera {source} has stopped giving pictures. Check its cable.")
    if status == 1:
        return SourceError("unreadable", "OpenCV failed. Install it again: pip install --force-reinstall '.[camera]'")
    node = f"/dev/video{source}" if isinstance(source, int) else source
    if status != device.NOT_OPENED or (sys.platform == "linux" and os.access(node, os.R_OK | os.W_OK)):
        return SourceError("busy", f"Camera {source} gives no pictures. Close any other program that uses it.")
    advice = f"Plug it in, close any other program that uses it, and {_PERMISSION}."
    return SourceError("missing", f"Camera {source} cannot be opened. {advice}")
