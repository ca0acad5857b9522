"""The two buttons, in the lower right corner, above the sentence."""

from typing import Literal

from pellucid.engine import STRIP, Frame
from pellucid.sketches.mirror.style import TOUCH

ButtonName = Literal["rub", "inside"]


def button_centres(aspect: float) -> dict[ButtonName, complex]:
    """Each button's middle in the picture."""
    frame = Frame(aspect=aspect)
    x, y = frame.half_width - 0.19, STRIP + 0.36 - frame.half_height
    return {"rub": complex(x, y + 0.26), "inside": complex(x, y)}


def button_at(point: complex, aspect: float) -> ButtonName | None:
    """The button that a finger there touches."""
    centres = button_centres(aspect)
    return next((name for name in centres if abs(point - centres[name]) < TOUCH.button_reach), None)
