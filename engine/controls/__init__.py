"""What the player adds to a piece for visitors: a row of words to tap, an invitation, and the wall text."""

from pellucid.engine.controls.controls import Controls
from pellucid.engine.controls.wall import with_wall_text

__all__ = ["Controls", "with_wall_text"]
