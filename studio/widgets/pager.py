"""Showing a long list one part at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from pellucid.studio.widgets.tags import box, button, text

Item = TypeVar("Item")


def paged(items: Sequence[Item], part: int, size: int, turn: Callable[[int], object]) -> Sequence[Item]:
    """The items of this part, counted from 0. If there are others, it adds buttons that give their number to `turn`."""
    last = max(len(items) - 1, 0) // size
    start = (part := min(part, last)) * size
    if last:
        with box("buttons"):
            button("← Earlier", partial(turn, part - 1), disabled=part == 0, data_key="earlier part")
            text(f"{start + 1} to {min(start + size, len(items))} of {len(items):,}", "help")
            button("Later →", partial(turn, part + 1), disabled=part == last, data_key="later part")
    return items[start : start + size]
