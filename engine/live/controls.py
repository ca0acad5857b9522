"""From SDL's events to gestures."""

from collections.abc import Hashable

import pygame

from pellucid.engine.gestures import Drag, Gesture, Pinch, Step, Toggle
from pellucid.engine.recogniser import Recogniser

_ZOOM_PER_NOTCH = 1.15
_MOST_NOTCHES = 10
_KEYS: dict[int, Gesture] = {
    pygame.K_SPACE: Toggle(),
    pygame.K_RETURN: Toggle(),
    pygame.K_LEFT: Step(by=-1),
    pygame.K_RIGHT: Step(by=1),
    pygame.K_UP: Drag(dy=0.12),
    pygame.K_DOWN: Drag(dy=-0.12),
    **dict.fromkeys((pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS), Pinch(scale=_ZOOM_PER_NOTCH)),
    **dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), Pinch(scale=1 / _ZOOM_PER_NOTCH)),
}


class Controls:
    def __init__(self) -> None:
        self.recogniser = recogniser = Recogniser()
        self._fingers = {
            pygame.FINGERDOWN: recogniser.down,
            pygame.FINGERMOTION: recogniser.move,
            pygame.FINGERUP: recogniser.up,
        }
        self._mouse = {
            pygame.MOUSEBUTTONDOWN: recogniser.down,
            pygame.MOUSEMOTION: recogniser.move,
            pygame.MOUSEBUTTONUP: recogniser.up,
        }

    def gestures(self, event: pygame.Event, size: tuple[int, int], time: float) -> list[Gesture]:
        """`size` is the window's, in the units of mouse events."""
        finger: Hashable
        if event.type in self._fingers:
            finger = (event.touch_id, event.finger_id)
            return self._fingers[event.type](finger, *_in_picture((event.x * size[0], event.y * size[1]), size), time)
        if event.type in self._mouse:
            if getattr(event, "touch", False) or getattr(event, "button", pygame.BUTTON_LEFT) != pygame.BUTTON_LEFT:
                return []
            return self._mouse[event.type]("mouse", *_in_picture(event.pos, size), time)
        if event.type == pygame.MOUSEWHEEL:
            x, y = _in_picture(pygame.mouse.get_pos(), size)
            notches = min(max(getattr(event, "precise_y", event.y), -_MOST_NOTCHES), _MOST_NOTCHES)
            return [Pinch(x=x, y=y, scale=_ZOOM_PER_NOTCH**notches)]
        if event.type == pygame.KEYDOWN and event.key in _KEYS:
            return [_KEYS[event.key]]
        if event.type == pygame.WINDOWFOCUSLOST:
            self.recogniser.cancel()
        return []


def _in_picture(place: tuple[float, float], size: tuple[int, int]) -> tuple[float, float]:
    unit = min(size) / 2
    return (place[0] - size[0] / 2) / unit, (size[1] / 2 - place[1]) / unit
