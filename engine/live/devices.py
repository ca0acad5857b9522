"""From touch screens, mice, trackers and keys to gestures, through one recogniser."""

from collections.abc import Hashable

import pygame

from pellucid.engine.events import Drag, Gesture, Pinch, Step, Toggle
from pellucid.engine.live.screen import Screen
from pellucid.engine.live.tuio import Contact, Phase, TuioReceiver
from pellucid.engine.playing.commands import About, SwitchPiece
from pellucid.engine.playing.recogniser import HAND_SPAN_MM, STALE_SECONDS, WIDEST_HAND_SPAN, Recogniser

CLOSE = "close"
"""Stands among the keys for the window's own close button."""
_ZOOM_PER_NOTCH = 1.15
_MOST_NOTCHES = 10
_FINGERS: dict[int, Phase] = {pygame.FINGERDOWN: "down", pygame.FINGERMOTION: "move", pygame.FINGERUP: "up"}
_MOUSE: dict[int, Phase] = {pygame.MOUSEBUTTONDOWN: "down", pygame.MOUSEMOTION: "move", pygame.MOUSEBUTTONUP: "up"}
_MODIFIERS = {"ctrl": pygame.KMOD_CTRL, "alt": pygame.KMOD_ALT, "shift": pygame.KMOD_SHIFT}
_KEYS: dict[int, Gesture] = {
    pygame.K_SPACE: Toggle(),
    pygame.K_RETURN: Toggle(),
    pygame.K_LEFT: Step(by=-1),
    pygame.K_RIGHT: Step(by=1),
    pygame.K_UP: Drag(dy=0.12),
    pygame.K_DOWN: Drag(dy=-0.12),
    pygame.K_PAGEUP: SwitchPiece(by=-1),
    pygame.K_PAGEDOWN: SwitchPiece(by=1),
    pygame.K_i: About(),
    **dict.fromkeys((pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS), Pinch(scale=_ZOOM_PER_NOTCH)),
    **dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), Pinch(scale=1 / _ZOOM_PER_NOTCH)),
}


class InputDevices:
    """The event source for a window's touch screens, mouse and keys, and for a TUIO tracker."""

    def __init__(self, screen: Screen, tuio: TuioReceiver | None = None) -> None:
        self._screen, self._tuio = screen, tuio
        self._recogniser = Recogniser(tuio.expiry if tuio else STALE_SECONDS)
        self.keys: list[str] = []
        """The keys that the last `poll` found pressed, such as "s" or "ctrl+alt+q"."""
        self.joins_fingers = True
        """Whether fingers that land near each other are one hand, which pinches or is a palm."""

    def poll(self, time: float) -> list[Gesture]:
        """The gestures since the last call. `time` is in seconds, on any steady clock."""
        self.keys = []
        gestures: list[Gesture] = []
        events, screen = pygame.event.get(), self._screen
        span = min(HAND_SPAN_MM / screen.settings.mm_per_unit(screen.aspect), WIDEST_HAND_SPAN)
        self._recogniser.hand_span = span if self.joins_fingers else 0.0

        def recognise(contact: Contact, window: pygame.Window | None = None) -> None:
            x, y = screen.locate(contact.x, contact.y, window)
            gestures.extend(getattr(self._recogniser, contact.phase)(contact.finger, x, y, time))

        notches, wheeled = 0.0, None
        for event in events:
            window = getattr(event, "window", None)
            if contact := contact_of(event, screen.size_of(window) if window else screen.size):
                recognise(contact, window)
            elif event.type == pygame.MOUSEWHEEL:
                notches, wheeled = notches + getattr(event, "precise_y", event.y), window
            elif event.type == pygame.KEYDOWN:
                held = (name for name, mask in _MODIFIERS.items() if getattr(event, "mod", 0) & mask)
                self.keys.append("+".join([*held, pygame.key.name(event.key)]))
                gestures += [_KEYS[event.key]] if event.key in _KEYS else []
            elif event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.keys.append(CLOSE)
            elif event.type == pygame.WINDOWFOCUSLOST and not screen.keeps_focus:
                self._recogniser.cancel()
        for contact in self._tuio.contacts(time) if self._tuio else ():
            recognise(contact)
        if notches:
            (across, down), (width, height) = pygame.mouse.get_pos(), screen.size_of(wheeled)
            x, y = screen.locate(across / width, down / height, wheeled)
            gestures.append(Pinch(x=x, y=y, scale=_ZOOM_PER_NOTCH ** min(max(notches, -_MOST_NOTCHES), _MOST_NOTCHES)))
        return gestures + self._recogniser.tick(time)


def is_typed(gesture: Gesture) -> bool:
    """Whether a gesture from `InputDevices` came from a key."""
    return any(gesture is typed for typed in _KEYS.values())


def contact_of(event: pygame.Event, size: tuple[int, int]) -> Contact | None:
    """The finger or left button in an event of a window of this size, if it is about one."""
    if event.type in _FINGERS:
        finger: Hashable = (event.touch_id, event.finger_id)
        return Contact(_FINGERS[event.type], finger, min(max(event.x, 0), 1), min(max(event.y, 0), 1))
    is_own = not getattr(event, "touch", False) and getattr(event, "button", pygame.BUTTON_LEFT) == pygame.BUTTON_LEFT
    if event.type in _MOUSE and is_own:
        return Contact(_MOUSE[event.type], "mouse", event.pos[0] / size[0], event.pos[1] / size[1])
    return None
