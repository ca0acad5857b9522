"""What users can set."""

from pydantic import Field

from pellucid.engine import LookParams


class Params(LookParams):
    """With a camera, `reading` matters only while nobody is there."""

    stage: int | None = Field(None, ge=1, le=4)
    """Stay at this stage: 1 is colours and edges, 2 patterns, 3 parts and 4 things. Unset, it sinks through them."""
    reading: int | None = Field(None, ge=1)
    """The stored reading to begin with, numbered as 'pellucid inspect' lists them. Unset, they take turns."""
    tint: float = Field(1.0, ge=0, le=1)
    """How far the beads take on the picture's own colours. At 0 they keep those of their concepts."""
