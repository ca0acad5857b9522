"""The kinds of source, and what can be wrong with one."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from pellucid.common.errors import UserError
from pellucid.common.photos.decoding import SUFFIXES

Source = int | Path
"""A device's number, or the path of a device, a clip, a picture or a folder."""
SourceKind = Literal["device", "clip", "picture", "folder"]
CameraState = Literal["starting", "ok", "off", "missing", "busy", "unplugged", "frozen", "dark", "unreadable"]
PICTURE_SUFFIXES = SUFFIXES | {".heic", ".heif"}


class SourceError(UserError):
    """A source gives no pictures. `state` says why in one word, for the kiosk's status."""

    def __init__(self, state: CameraState, message: str) -> None:
        super().__init__(message)
        self.state: CameraState = state


def is_device(source: Source) -> bool:
    """Whether it names a camera, which need not be there. Linux gives each a lasting name in /dev/v4l."""
    return isinstance(source, int) or (sys.platform == "linux" and str(source).startswith(("/dev/video", "/dev/v4l/")))


def is_private(source: Source) -> bool:
    """Whether its pictures are visitors': it is a device or a watched folder."""
    return is_device(source) or os.path.isdir(source)  # noqa: PTH112


def kind_of(source: Source) -> SourceKind:
    """What a source is now. Raises `SourceError` if it is a path that leads nowhere."""
    if isinstance(source, int) or is_device(source):
        return "device"
    if os.path.isdir(source):  # noqa: PTH112 - Path's raises where it may not look.
        return "folder"
    if not os.path.isfile(source):  # noqa: PTH113
        raise SourceError("missing", f"There is no video, picture or folder {source} for the camera.")
    return "picture" if source.suffix.lower() in PICTURE_SUFFIXES else "clip"


def check_source(source: Source) -> None:
    """Refuse a path that leads nowhere, or a device without the library that opens it."""
    if kind_of(source) == "device" and find_spec("cv2") is None:
        raise SourceError(
            "missing",
            "A camera needs the 'camera' extra (OpenCV is missing). In Pellucid's folder, run: pip install '.[camera]'",
        )
