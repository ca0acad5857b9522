"""A ring comes into focus as two tones settle into one. Try: pellucid video examples/chimes.py --sound -o a.mp4"""

import numpy as np

from pellucid.engine import Ellipses, Frame, Pluck, Scene, Sketch, Sound, beating, pentatonic, swell

DOTS = np.arange(5)
STRIKES = 5 + 0.6 * DOTS
"""The playhead at which each dot lights up."""


def error_at(frame: Frame) -> float:
    """The one number behind both the blur and the beating."""
    return 1 - swell(frame.playhead, 0, frame.duration, 4)


def view(model: None, state: None, frame: Frame) -> Scene:
    """The ring, and a dot for each pluck."""
    ring = Ellipses(rx=0.6, width=0.02, blur=0.08 * error_at(frame), color="#58c8ff", blend="glow")
    ages = frame.playhead - STRIKES
    dots = Ellipses(0.18 * (DOTS - 2), rx=0.04, color="#ffc04d", opacity=(ages >= 0) * np.exp(-2 * abs(ages)))
    return Scene(ring, dots)


def sound(model: None, state: None, frame: Frame) -> Sound:
    """Two tones that beat up to five times a second, and five rising plucks."""
    plucks = [Pluck(pentatonic(5 + dot), at=at, pan=(dot - 2) / 2) for dot, at in enumerate(STRIKES)]
    return beating(220, 5 * error_at(frame), gain=0.3), plucks


sketch = Sketch(view, duration=14, sound=sound)
