"""The open view's sheets of glass."""

import numpy as np

from pellucid.engine import Batch, Ellipses, Theme, ramp
from pellucid.sketches.mirror.layout.sheets import Sheet
from pellucid.sketches.mirror.style import SHEETS


def draw_glass(sheet: Sheet, position: float, theme: Theme, opacity: float) -> tuple[Batch, Batch, Batch]:
    """The light round a sheet, what goes under its beads, and its rim. `position` runs from 0, at the back, to 1."""
    across, up = sheet.across * sheet.glass.real, sheet.up * sheet.glass.imag
    # An ellipse is the sum of two circles that turn opposite ways.
    forward, backward = (across - 1j * up) / 2, (across + 1j * up) / 2
    major, minor = abs(forward) + abs(backward), abs(abs(forward) - abs(backward))
    x, y, angle = sheet.centre.real, sheet.centre.imag, (np.angle(forward) + np.angle(backward)) / 2
    color = ramp(theme.legible(theme.palette(SHEETS.colors) or SHEETS.colors), position)
    smoked = ramp(np.array([ramp(theme.ground, 0), color]), 2 * SHEETS.sheen)
    under = Ellipses(x, y, rx=major, ry=minor, angle=angle, color=smoked, opacity=SHEETS.smoke * opacity)
    rims = Ellipses(
        x + np.array([0, 0.012]),
        y - np.array([0, 0.006]),
        rx=major,
        ry=minor,
        angle=angle,
        width=SHEETS.rim_width,
        color=color,
        opacity=opacity * np.array([1.0, 0.3]),
        shade=0.85 if theme.blend == "glow" else 0.4,
        light=np.array([2.2, -0.9]),
    )
    light = SHEETS.halo * opacity * (1 if theme.blend == "glow" else 3)
    halo = Ellipses(x, y, rx=major, ry=minor, angle=angle, blur=0.1, color=color, opacity=light, blend=theme.blend)
    return halo, under, rims
