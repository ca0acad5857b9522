"""How a sketch asks for a camera's pictures, and what it then receives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pellucid.engine.clocks import SketchTime
from pellucid.engine.events import Signal
from pellucid.engine.shapes.images import Pixels

Reader = Callable[[Pixels, Any], object]
"""`reader(picture, request)` gives a reading of an RGB picture, (height, width, 3) in 8 bits.

It runs beside the drawing, one call at a time, and may remember earlier pictures, to smooth its readings.
"""


@dataclass(frozen=True)
class ReaderOptions:
    """What the exhibition tells a reader."""

    weights: Path | None = None
    """A file that holds the network's weights. Unset, they come from the model hub, once."""
    answers: tuple[str, ...] | None = None
    """The network's outputs that may be said. Unset, the written list of everyday objects."""


@dataclass(frozen=True)
class CameraUse:
    """A sketch's use of the camera."""

    reader: Callable[[Any, ReaderOptions], Reader]
    """`reader(study, options)` loads what is needed to read pictures. It may be slow, and may raise a `UserError`."""
    continuous: bool = False
    """Whether pictures are read several times a second. Otherwise one is read when something has been held still."""
    request: Callable[[Any, Any], object] | None = None
    """`request(model, state)` gives the reader's second argument, such as the part that a visitor has rubbed out.

    It is asked at every frame. Requests that can be hashed are compared by value, and others by identity.
    """
    busy: Callable[[Any, SketchTime], bool] | None = None
    """`busy(state, time)` says whether it is still showing a picture. Then none is taken, and the piece stays on."""
    best_moment: float | None = None
    """The seconds after a reading at which a still shows it best. Unset, a still keeps the sketch's own best moment."""


@dataclass(frozen=True, kw_only=True)
class Sight(Signal):
    """What the camera sees now. It goes to the sketch's `receive`, and unlike other signals it is never recorded."""

    name: str = "camera"
    present: bool = False
    """Whether there is something to show: the camera works, and sees more than the empty room."""
    picture: Pixels | None = field(default=None, repr=False)
    """The picture that was read, cropped and upright, as the reader got it. During a count, what would be taken."""
    reading: object = field(default=None, repr=False)
    """What the reader made of `picture`. None if this sight brings no new one."""
    countdown: float | None = None
    """While something is held still for a picture, the seconds until it is taken."""
    watching: bool = False
    """Whether a device or a clip is at work, so that it is worth inviting a visitor to show something."""
    mirrored: bool = False
    """Whether to show it left for right. The network always reads it as it is."""
    from_camera: bool = False
    """Whether it comes from a device, and not from a file."""
