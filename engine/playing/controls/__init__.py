"""What the player adds to a piece for visitors: a row of words to tap, an invitation, and the wall text."""

from pellucid.engine.playing.controls.controls import Controls
from pellucid.engine.playing.controls.ripple import Ripple
from pellucid.engine.playing.controls.wall import with_wall_text

__all__ = ["Controls", "Ripple", "with_wall_text"]
