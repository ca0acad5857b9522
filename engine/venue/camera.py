"""The exhibition's [camera] section."""

from pellucid.engine.venue.sections import Section


class CameraSettings(Section):
    """Where pictures come from. Without a `source`, no camera is opened."""

    source: int | str | None = None
