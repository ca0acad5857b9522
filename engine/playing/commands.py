"""Gestures that the player answers itself. Sketches never see them."""

from dataclasses import dataclass

from pellucid.engine.events import Gesture


@dataclass(frozen=True, kw_only=True)
class Press(Gesture):
    """A finger has landed, and what it means is not yet known."""


@dataclass(frozen=True, kw_only=True)
class SwitchPiece(Gesture):
    """On to the next piece, or back by -1."""

    by: int = 1


@dataclass(frozen=True, kw_only=True)
class SetLanguage(Gesture):
    """Show all words in another of the exhibition's languages."""

    language: int = 0
    """Its index in the exhibition's list."""


@dataclass(frozen=True, kw_only=True)
class About(Gesture):
    """Bring up the wall text, or put it away."""


@dataclass(frozen=True, kw_only=True)
class Stay(Gesture):
    """Someone stands before the camera, so the piece stays on for one more performance. It engages no visitor."""


@dataclass(frozen=True, kw_only=True)
class ChoosePiece(Gesture):
    """Show control asks for the piece of this name, or without one for the next. It engages no visitor."""

    piece: str | None = None
    by: int = 1
    """-1 asks for the previous piece instead."""


@dataclass(frozen=True, kw_only=True)
class ChooseLanguage(Gesture):
    """Show control asks for a language, to which idleness then returns. It engages no visitor."""

    language: int = 0
    """Its index in the exhibition's list."""
