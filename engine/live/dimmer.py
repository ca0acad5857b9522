"""Fading the picture to black and back, at closing time and in an empty room."""

from pellucid.engine.motion import ease
from pellucid.engine.shapes.scene import Mix, Scene

BLACK = Scene(background="#000000")
_FADE_OUT_SECONDS, _FADE_IN_SECONDS = 3.0, 1.5


class Dimmer:
    """Its `level` runs from 0, which is black, to 1."""

    def __init__(self) -> None:
        self.level = 1.0
        self._time: float | None = None

    def move(self, on: bool, time: float) -> None:
        """Go on fading. The first call jumps, so that the picture is back at once after a restart."""
        if self._time is None:
            self.level = float(on)
        else:
            change = (time - self._time) / (_FADE_IN_SECONDS if on else -_FADE_OUT_SECONDS)
            self.level = min(max(self.level + change, 0), 1)
        self._time = time

    def dimmed(self, mix: Mix) -> Mix:
        """The scenes at this level."""
        # Cubed, because weights act on linear light.
        light = ease(self.level) ** 3
        return mix if light == 1 else [*((scene, weight * light) for scene, weight in mix), (BLACK, 1 - light)]
