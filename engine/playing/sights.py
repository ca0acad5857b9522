"""What the player and a camera know of each other."""

from typing import NamedTuple, Protocol

from pellucid.engine.camera_use import CameraUse, Sight
from pellucid.engine.clocks import PlayerTime
from pellucid.engine.piece import Piece


class Recipient(NamedTuple):
    """The piece that is on, as a camera needs to know it."""

    name: str
    """Its name in the exhibition."""
    piece: Piece
    use: CameraUse
    state_id: object
    """Another one means that the sketch's state has begun afresh, and knows nothing of earlier sights."""
    request: object
    """The reader's second argument."""
    busy: bool = False
    """Whether the sketch is still showing an earlier picture."""
    touched: bool = False
    """Whether a visitor has touched the screen in the last few seconds."""


class TimedSights(Protocol):
    """Sights that fall at fixed times on the player's clock, so that an export can be repeated."""

    @property
    def due(self) -> PlayerTime:
        """When the next one falls."""

    def take(self, recipient: Recipient | None) -> Sight | None:
        """The one that is due, if it has anything to tell this piece. The next one is then due."""

    def rewind(self) -> None:
        """Begin again at 0, remembering nothing."""
