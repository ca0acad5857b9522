"""Where a flat rectangle lands in the picture."""

from pellucid.engine.render.geometry import Window
from pellucid.engine.shapes.camera import NEAREST
from pellucid.engine.shapes.cards import corners_of
from pellucid.engine.shapes.color import Floats


def card_bounds(plane: Floats, box: Floats) -> Window | None:
    """The pixels under a box on a plane, or nothing if a corner is behind the camera."""
    across, down, depth = (plane @ corners_of(box)).tolist()
    if min(depth) <= NEAREST:
        return None
    xs, ys = ([value / w for value, w in zip(values, depth, strict=True)] for values in (across, down))
    return Window.around(min(xs) - 1, min(ys) - 1, max(xs) + 1, max(ys) + 1)
