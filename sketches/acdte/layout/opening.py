"""Where the first photo, the two machines and the torn-out patches stand on the screen, in picture units."""

from functools import lru_cache
from typing import NamedTuple

from pellucid.engine import Box, Page

_LABEL_ROOM = 0.3
"""Under a machine, for its name and its answer."""
_WIDEST = 3.7


class MachineBoxes(NamedTuple):
    """The two machines with the photo that both are shown."""

    big: Box
    small: Box
    photo_beside_big: Box
    """While the big machine is alone."""
    photo: Box


@lru_cache(maxsize=4)
def machine_boxes(page: Page) -> MachineBoxes:
    """The big machine is on the left, and the small one on the same floor. The photo is between them or above."""
    stage = page.stage
    if stage.width > 1.45 * stage.height:
        width = min(stage.width, _WIDEST)
        side = min(stage.height - _LABEL_ROOM - 0.06, 0.37 * width)
        floor = stage.centre.imag - (side - _LABEL_ROOM) / 2
        big = Box(-width / 2, floor, side - width / 2, floor + side)
        small = Box.about(complex(0.37 * width, floor + 0.27 * side), 0.21 * width, 0.54 * side)
        photo = Box.about(complex((big.right + small.left) / 2, big.centre.imag), 0.26 * width, 0.7 * side)
        return MachineBoxes(big, small, Box(big.right + 0.3, floor, width / 2, big.top), photo)
    side = min(0.6 * stage.width, 0.48 * stage.height)
    floor = stage.bottom + _LABEL_ROOM + 0.04 * stage.height
    big = Box.about(complex(stage.left + 0.3 * stage.width, floor + side / 2), side, side)
    small = Box.about(complex(stage.right - 0.17 * stage.width, floor + 0.25 * side), 0.5 * side, 0.5 * side)
    photo = Box(stage.left + 0.1, big.top + 0.07 * stage.height, stage.right - 0.1, stage.top - 0.03 * stage.height)
    return MachineBoxes(big, small, photo, photo)


def concept_boxes(page: Page, count: int) -> list[Box]:
    """So many squares side by side along the stage, each with room for a name under it."""
    stage = page.stage
    length, breadth = (stage.height, stage.width) if stage.upright else (stage.width, stage.height)
    side = min(breadth - 0.2 * (not stage.upright), length / max(count, 1) - 0.2 * stage.upright)
    step = stage.along * min(length / max(count, 1), side + 0.3)
    return [Box.about(stage.centre + 0.08j + step * (index - (count - 1) / 2), side, side) for index in range(count)]
