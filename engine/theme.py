"""The two grounds that the built-in pieces share, and the inks that are legible on each."""

from dataclasses import dataclass

from pellucid.engine.batch import Blend


@dataclass(frozen=True)
class Theme:
    ground: str
    ink: str
    muted: str
    """For lesser text. It still has a contrast of more than 4.5:1."""
    blend: Blend


DARK = Theme(ground="#06070c", ink="#f3f5fa", muted="#a3abc0", blend="glow")
PAPER = Theme(ground="#f2eee6", ink="#1f0d17", muted="#5f5053", blend="dye")
