"""The exhibition's [sound] section."""

from pydantic import Field

from pellucid.engine.venue.sections import Section


class SoundSettings(Section):
    """The sound in the room."""

    enabled: bool = False
    """Whether the pieces sound."""
    volume: float = Field(default=1.0, ge=0, le=1)
    """How loud they are, from 0 to 1."""
    device: str | None = Field(default=None, min_length=1, max_length=200)
    """The name of the sound device, or a part of it, as 'pellucid doctor' lists them; unset, the system's own."""
