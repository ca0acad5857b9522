"""A card that shows whether circles are round, sizes are true, and touches land under the finger."""

import math
import time
from collections.abc import Callable, Sequence

import numpy as np

from pellucid.engine import DARK, SANS, Ellipses, Frame, Scene, Strokes, Text
from pellucid.engine.live.devices import CLOSE, InputDevices
from pellucid.engine.live.screen import Screen, in_picture
from pellucid.engine.live.tuio import TuioReceiver
from pellucid.engine.playing.commands import Press
from pellucid.engine.venue.exhibition import ScreenSettings

Point = tuple[float, float]
_SHARES = ((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9))
_TOLERANCE_MM, _LEAST_TOLERANCE = 15.0, 0.06
_RULER_MM = 100
_TIMEOUT_SECONDS, _VERDICT_SECONDS = 120.0, 5.0
_LIT = "#58c8ff"


def targets(aspect: float) -> list[Point]:
    """The centres of the four rings, in picture units, clockwise from the top left."""
    return [in_picture(across, down, 0, aspect) for across, down in _SHARES]


def verdict(touches: Sequence[Point], aspect: float, settings: ScreenSettings) -> tuple[bool, str]:
    """Whether these touches of the targets were aligned, and what to do if not."""
    frame, mm = Frame(aspect=aspect), settings.mm_per_unit(aspect)
    shares = [((x / frame.half_width + 1) / 2, (1 - y / frame.half_height) / 2) for x, y in touches]
    misses = [
        max(map(math.dist, (in_picture(*share, turns, aspect) for share in shares), targets(aspect)))
        for turns in range(4)
    ]
    turns = int(np.argmin(misses))
    if misses[turns] > max(_TOLERANCE_MM / mm, _LEAST_TOLERANCE):
        return False, f"Touches miss by up to {misses[0] * mm:.0f} mm. Calibrate the screen, or map it to this display."
    if turns:
        rotation = (settings.touch_quarter_turns + turns) % 4 * 90
        return False, f"Touch is turned against the picture. Set touch_rotation = {rotation} under [screen]."
    return True, f"Touches land within {misses[0] * mm:.0f} mm of their targets."


def card(touches: Sequence[Point], message: str, aspect: float, settings: ScreenSettings) -> Scene:
    """The card with a dot for each touch so far, and the next ring to touch lit."""
    frame, (x, y) = Frame(aspect=aspect), np.transpose(targets(aspect))
    wide, tall, ruler = frame.half_width - 0.01, frame.half_height - 0.01, _RULER_MM / settings.mm_per_unit(aspect) / 2
    lit = np.arange(len(x)) == len(touches)
    return Scene(
        Strokes([-wide, wide, wide, -wide, -wide], [tall, tall, -tall, -tall, tall], color=DARK.muted),
        Ellipses(rx=0.9, width=0.004, color=DARK.muted),
        Ellipses(x, y, rx=0.07, width=0.004 + 0.008 * lit, color=_LIT, opacity=0.3 + 0.7 * lit),
        Ellipses(x, y, rx=0.012, color=_LIT, opacity=0.3 + 0.7 * lit),
        [Ellipses(*touch, rx=0.022, color="#ffb347") for touch in touches],
        Strokes(np.array([-1, -1, 1, 1]) * ruler, [-0.43, -0.46, -0.46, -0.43], color=DARK.muted),
        Text(["top", f"{_RULER_MM} mm"], 0, [0.8, -0.54], size=0.055, font=SANS, color=DARK.muted),
        Text(message, size=0.085, wrap=1.5, color=DARK.ink),
        background=DARK.ground,
    )


def show_card(screen: Screen, tuio: TuioReceiver | None, stop: Callable[[], bool]) -> tuple[bool, str]:
    """Wait for four touches, and give their `verdict`. It ends by itself, since there may be no keyboard."""
    devices, ends = InputDevices(screen, tuio), time.monotonic() + _TIMEOUT_SECONDS
    touches: list[Point] = []
    outcome, message = (False, "The test card's four rings were not touched."), "Touch the middle of the bright ring"
    while not stop() and (now := time.monotonic()) < ends:
        gestures = devices.poll(now)
        if {"escape", "q", CLOSE} & set(devices.keys):
            break
        for gesture in gestures:
            if isinstance(gesture, Press):
                touches.append((gesture.x, gesture.y))
                if len(touches) == len(_SHARES):
                    outcome = verdict(touches, screen.aspect, screen.settings)
                    message, ends = outcome[1], now + _VERDICT_SECONDS
        screen.draw([(card(touches, message, screen.aspect, screen.settings), 1.0)])
        screen.pace()
    return outcome
