"""The few things that a piece offers by name, as words in the row of controls."""

from collections.abc import Mapping
from dataclasses import dataclass

from pellucid.engine.events import Gesture, Step, Toggle

MOST_ACTIONS = 3


@dataclass(frozen=True, kw_only=True)
class Action(Gesture):
    """A visitor has tapped one of the piece's own words in the row of controls. It touches nothing in the picture."""

    name: str = ""
    """The sketch's own name for it, which is the same in every language."""


Actions = Mapping[str, Action | Toggle | Step]
"""By what a visitor reads, the gesture that a tap on it sends to `react`. The most important comes first."""
