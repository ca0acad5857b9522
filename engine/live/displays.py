"""Displays that keep their numbers. When one goes, SDL renumbers those after it, and it lists one that returns last."""

from collections.abc import Callable, Sequence
from itertools import count

from pellucid.engine.live.sdl import Display

_LIKENESSES: tuple[Callable[[Display], object], ...] = (
    lambda display: display,
    lambda display: display.name,
    lambda display: display.position,
    lambda display: True,
)
"""From the surest to a guess. Projectors of one model have one name, and a desktop may move those that remain."""


class DisplayNumbers:
    """Numbers displays as SDL first listed them, and recognises them later by name and by place."""

    def __init__(self) -> None:
        self._known: dict[int, Display] = {}

    @property
    def count(self) -> int:
        """How many displays it has ever seen."""
        return len(self._known)

    def of(self, listed: Sequence[Display]) -> list[int]:
        """The number of each display that SDL lists now."""
        numbers: dict[int, int] = {}
        for likeness in _LIKENESSES:
            for index, display in enumerate(listed):
                free = [number for number in self._known if number not in numbers.values()]
                alike = [number for number in free if likeness(self._known[number]) == likeness(display)]
                if index not in numbers and (len(alike) == 1 or (alike and likeness is _LIKENESSES[-1])):
                    numbers[index] = alike[0]
        unused = count(len(self._known))
        result = [numbers[index] if index in numbers else next(unused) for index in range(len(listed))]
        self._known |= zip(result, listed, strict=True)
        return result
