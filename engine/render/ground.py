"""A scene's ground, laid as late as possible: where blurred ink is enlarged onto it, one pass does both."""

import math

import numpy as np

from pellucid.engine.render.geometry import Lens, Window
from pellucid.engine.render.gpu import Surface
from pellucid.engine.shapes.batch import Side
from pellucid.engine.shapes.color import to_linear
from pellucid.engine.shapes.scene import Split


class Ground:
    def __init__(self, split: Split, lens: Lens, surface: Surface) -> None:
        self._surface = surface
        self._line = lens.width / 2 + split.x * lens.scale
        left, right = to_linear(np.array(split[:2]))
        column, share = math.floor(self._line), self._line % 1
        patches = (
            (self._columns(-math.inf, column), left),
            (self._columns(column, column + 1), left * share + right * (1 - share)),
            (self._columns(column + 1, math.inf), right),
        )
        self.patches = {patch: color for patch, color in patches if not patch.empty}
        """Each lies wholly on one side, and has one colour in linear light."""
        self.bare = set(self.patches)
        """The patches that nothing has been written to yet."""

    def side(self, side: Side | None) -> Window:
        line = round(self._line)
        return self._columns(line if side == "right" else -math.inf, line if side == "left" else math.inf)

    def lay(self, clip: Window, around: Window | None = None) -> None:
        """Paint the bare patches within `clip`, except for an area that is already done."""
        for patch in [patch for patch in self.bare if not patch.within(clip).empty]:
            self.bare.remove(patch)
            red, green, blue = self.patches[patch]
            for part in _without(patch, around):
                self._surface.clear((red, green, blue, 1), part)

    def _columns(self, start: float, end: float) -> Window:
        window = self._surface.window
        start, end = (min(max(edge, window.x), window.right) for edge in (start, end))
        return Window.around(start, window.y, end, window.bottom)


def _without(whole: Window, hole: Window | None) -> list[Window]:
    if hole is None or (hole := hole.within(whole)).empty:
        return [whole]
    return [
        Window.around(whole.x, whole.y, whole.right, hole.y),
        Window.around(whole.x, hole.bottom, whole.right, whole.bottom),
        Window.around(whole.x, hole.y, hole.x, hole.bottom),
        Window.around(hole.right, hole.y, whole.right, hole.bottom),
    ]
