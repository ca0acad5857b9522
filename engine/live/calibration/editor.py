"""The outputs while they are being calibrated, and the moves that change them."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress

from pellucid.engine.venue.outputs import WHOLE_DISPLAY, Output, checked_corners

_DIGITS = 5
"""A twenty-fifth of a pixel on a 4K display."""
_USUAL_GAMMA, _GAMMA_STEP = 2.2, 0.05
_MOST_UNDONE = 200


class Editor:
    """The `outputs`, and the `output` and `corner` that are selected. Positions are shares of the upright display."""

    def __init__(self, outputs: Sequence[Output]) -> None:
        self.outputs, self.output, self.corner = tuple(outputs), 0, 0
        self._history: deque[tuple[Output, ...]] = deque(maxlen=_MOST_UNDONE)
        self._continues = False

    @property
    def position(self) -> tuple[float, float]:
        """That of the selected corner."""
        return self.outputs[self.output].corners[self.corner]

    def select_next(self, by: int) -> None:
        """Select another corner, clockwise and on to the next output."""
        self.output, self.corner = divmod((4 * self.output + self.corner + by) % (4 * len(self.outputs)), 4)

    def select_nearest(self, among: Iterable[int], across: float, down: float) -> None:
        """Select the nearest corner of these outputs."""
        corners = ((output, corner) for output in among for corner in range(4))
        self.output, self.corner = min(
            corners, key=lambda one: math.dist(self.outputs[one[0]].corners[one[1]], (across, down))
        )

    def begin_step(self) -> None:
        """The changes from now on are undone together."""
        self._continues = False

    def move_to(self, across: float, down: float) -> None:
        """Move the selected corner, unless that would fold the picture."""
        corners = list(self.outputs[self.output].corners)
        corners[self.corner] = round(across, _DIGITS), round(down, _DIGITS)
        with suppress(ValueError):
            self._change(corners=checked_corners((corners[0], corners[1], corners[2], corners[3])))

    def step_gamma(self, by: int) -> None:
        """Raise or lower the selected output's gamma."""
        gamma = self.outputs[self.output].gamma
        self._change(gamma=min(max(round(gamma + by * _GAMMA_STEP, 2), 1.0), 4.0) if gamma else _USUAL_GAMMA)

    def reset(self) -> None:
        """Put the selected output's corners in its display's."""
        self._change(corners=WHOLE_DISPLAY)

    def undo(self) -> None:
        """Take back the last step."""
        self.outputs = self._history.pop() if self._history else self.outputs

    def _change(self, **settings: object) -> None:
        outputs = list(self.outputs)
        outputs[self.output] = outputs[self.output].model_copy(update=settings)
        if tuple(outputs) != self.outputs:
            if not self._continues:
                self._history.append(self.outputs)
            self.outputs, self._continues = tuple(outputs), True
