"""The pictures by which outputs are aligned. Each is one picture, and goes through the same warp as the pieces."""

import math

import numpy as np

from pellucid.engine import SANS, Ellipses, Frame, Rectangles, Scene, Strokes, Text
from pellucid.engine.live.screen import in_picture
from pellucid.engine.shapes.batch import Batch
from pellucid.engine.venue.warps import OutputLayout, corners_of

_COLORS = ("#ff6a4d", "#4dd2ff", "#7dff6a", "#e08aff")
_GREYS = ("#404040", "#808080", "#c0c0c0", "#ffffff")
_CELL = 0.25
_KEYS = (
    "Drag a corner. Tab selects another.\nArrows nudge it: Shift far, Ctrl finely.\n"
    "B shows the blend. G and H set gamma.\nR resets. Z undoes.\nS saves. Escape ends."
)


def pattern(layout: OutputLayout, selected: tuple[int, int], blended: bool, message: str) -> Scene:
    """A grid, or with `blended` bands of grey, with each output named. `selected` is an output and a corner."""
    aspect = layout.size[0] / layout.size[1]
    frame = Frame(aspect=aspect)
    marks: list[Batch] = []
    for display in layout.displays:
        for warp in display.warps:
            x, y = np.transpose([in_picture(*corner, 0, aspect) for corner in corners_of(warp.fade.region)])
            unit, color = min(x[1] - x[0], y[0] - y[2]) / 2, _COLORS[warp.output]
            chosen, gamma = warp.output == selected[0], f"{warp.gamma:g}" if warp.gamma else "as sRGB"
            name = f"Output {warp.output + 1}, display {display.number}, gamma {gamma}"
            words = f"{name}\n\n{_KEYS}\n\n{message}".strip() if chosen else name
            lit = (np.arange(4) == selected[1]) & chosen
            outline = [
                Strokes(x[[0, 1, 2, 3, 0]], y[[0, 1, 2, 3, 0]], width=0.012, color=color),
                Ellipses(x, y, rx=0.16 * unit, width=0.008, color=color),
                Ellipses(x, y, rx=0.11 * unit, color=color, opacity=1.0 * lit),
            ]
            marks += [
                *([] if blended else outline),
                Rectangles(
                    x.mean(),
                    y.mean(),
                    width=1.3 * unit,
                    height=(0.8 if chosen else 0.16) * unit,
                    color="#000000",
                    blend="over",
                ),
                Text(words, x.mean(), y.mean(), size=0.062 * unit, wrap=1.25 * unit, font=SANS, color=color),
            ]
    return Scene(_bands(frame) if blended else _grid(frame), marks, background="#000000")


def _grid(frame: Frame) -> list[Strokes | Ellipses]:
    wide, tall = frame.half_width, frame.half_height
    across, up = (np.arange(-math.ceil(half / _CELL), half / _CELL)[:, None] * _CELL for half in (wide, tall))
    return [
        Strokes(across + [0, 0], 0 * across + [-tall, tall], width=0.005, color="#b0b0b0"),
        Strokes(0 * up + [-wide, wide], up + [0, 0], width=0.005, color="#b0b0b0"),
        Ellipses(rx=3 * _CELL, width=0.005, color="#ffffff"),
    ]


def _bands(frame: Frame) -> list[Rectangles]:
    half = frame.half_height / len(_GREYS)
    y = frame.half_height - half * (1 + 2 * np.arange(len(_GREYS)))
    return [Rectangles(0, y, width=3 * frame.half_width, height=2 * half + 0.02, color=list(_GREYS), blend="over")]
