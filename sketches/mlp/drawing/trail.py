"""The earlier boundaries: light where they lie in the dark and ink where they lie on paper, blurred by their error."""

from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Box, Floats, Points, ScalarField, Strokes, ease, mix, ramp
from pellucid.sketches.mlp.drawing.ground import FINE_SPACING, LIVE_SPACING
from pellucid.sketches.mlp.layout.plane import Plane
from pellucid.sketches.mlp.layout.sheets import SheetLayout
from pellucid.sketches.mlp.learning import Boundary, Keyframe
from pellucid.sketches.mlp.model import Model
from pellucid.sketches.mlp.style import TRAIL

_OVERHANG_PER_BLUR = 4.0
"""Past the picture's edges, so that a blurred line does not end in view."""
_BLURRED_ERROR = 0.03
"""Above this error, a boundary is too blurred to be told from the next."""
_FAINTEST = 0.01
_SMOOTHING_PER_BLUR = 3.0
_SPACINGS_PER_BLUR = 0.8
_WIDEST_SPACING = 0.06
_STRAYING_PER_BLUR = 0.06
_LONGEST_STEP = 0.16
_BEYOND_THE_SHEET = (1.0, 0.8)
"""In the open view a boundary fades in between these shares of the radii of the answer's sheet."""


def draw_trail(
    model: Model, plane: Plane, layout: SheetLayout, now: Keyframe, opened: float, shown: float, thrifty: bool
) -> tuple[list[Batch], list[Batch]]:
    """The batches of the negative side, and those of the positive one.

    If `thrifty`, one boundary stands for two or three, and the blurred ones leave as the network opens.
    """
    batches: tuple[list[Batch], list[Batch]] = ([], [])
    most = model.params.boundaries
    for boundary in now.trail:
        stands_for = 2 + (boundary.error > _BLURRED_ERROR) if thrifty else 1
        if boundary.number % stands_for:
            continue
        age = now.boundaries_left - boundary.number
        gain = shown * ease(age, 0, 0.8) * ease(most - age, 0, TRAIL.fading_share * most + 1e-9)
        if (gain := gain * (ease(opened, 0.2, 0) if stands_for > 2 else 1)) > _FAINTEST:
            for side, closed, within_sheet in _strokes(model, plane, layout, boundary, thrifty, stands_for):
                strokes = within_sheet if opened == 1 else closed.toward(within_sheet, opened) if opened else closed
                batches[side].append(strokes.faded(gain))
    return batches


@lru_cache(maxsize=420)
def _strokes(
    model: Model, plane: Plane, layout: SheetLayout, boundary: Boundary, thrifty: bool, stands_for: int
) -> list[tuple[int, Strokes, Strokes]]:
    """For each side and each piece of a boundary: the side's index, and the line as it looks closed and open."""
    blur = TRAIL.blur_per_error * boundary.error
    wrongness = min(boundary.error / TRAIL.blurred_error, 1) ** 0.6
    strokes = []
    for line in _lines(plane, boundary, blur, thrifty):
        clear = ease(line.imag, plane.stage.bottom - 0.08, plane.stage.bottom + 0.22) if model.params.captions else 1.0
        offset = line - plane.examples_box.centre
        inside = ease(np.hypot(offset.real / layout.radii.real, offset.imag / layout.radii.imag), *_BEYOND_THE_SHEET)
        for index, look in enumerate(model.sides):
            blend = look.theme.blend
            opacity = mix(TRAIL.sharp_opacity.of(blend), TRAIL.blurred_opacity.of(blend), wrongness)
            closed, within_sheet = (
                Strokes(
                    line.real,
                    line.imag,
                    width=TRAIL.width + TRAIL.width_per_blur * blur,
                    blur=blur,
                    color=ramp(look.palette, TRAIL.last_tone.of(blend) * (1 - wrongness)),
                    opacity=(1 - (1 - opacity) ** stands_for) * share,
                    blend=blend,
                    side=look.side,
                )
                for share in (mix(TRAIL.under_words, 1.0, clear), inside)
            )
            strokes.append((index, closed, within_sheet))
    return strokes


@lru_cache(maxsize=420)
def _lines(plane: Plane, boundary: Boundary, blur: float, thrifty: bool) -> list[Points]:
    """The curves along which the network's answer was 0. Bends are rounded to the blur, or a stroke would blotch."""

    def answers(x: Floats, y: Floats) -> Floats:
        return boundary.network.answers(plane.to_inputs(x + 1j * y).astype("f4")).reshape(x.shape)

    spacing = min(max(LIVE_SPACING if thrifty else FINE_SPACING, blur * _SPACINGS_PER_BLUR), _WIDEST_SPACING)
    overhang = 2 * spacing + _OVERHANG_PER_BLUR * blur
    box = Box.about(0j, plane.picture.width + 2 * overhang, plane.picture.height + 2 * overhang)
    lines = []
    for line in ScalarField.sampled(answers, box, spacing).contours():
        length = float(abs(np.diff(line)).sum())
        if length > 4 * spacing + 6 * blur:
            sigma, is_closed = _SMOOTHING_PER_BLUR * blur * len(line) / length, abs(line[0] - line[-1]) < 1e-9
            lines.append(
                _thinned(_smoothed(line, sigma, is_closed), TRAIL.straying[thrifty] + _STRAYING_PER_BLUR * blur)
            )
    return lines


def _thinned(line: Points, straying: float) -> Points:
    """With fewer points where it is straighter. A step of length s on a curvature k strays from it by k s² / 8."""
    steps = np.diff(line)
    turns = np.convolve(np.pad(abs(np.angle(steps[1:] * steps[:-1].conj())), 1), (0.5, 0.5), "valid")
    needed = np.maximum(np.sqrt(turns * abs(steps) / (8 * straying)), abs(steps) / _LONGEST_STEP)
    along = np.cumsum(np.append(0, np.minimum(needed, 1)))
    return np.asarray(np.interp(np.linspace(0, along[-1], int(along[-1]) + 2), along, line), complex)


def _smoothed(line: Points, sigma: float, is_closed: bool) -> Points:
    """Averaged along its length by a Gaussian of so many points."""
    reach = int(3 * sigma)
    if not reach:
        return line
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    padded = np.pad(line[:-1], (reach, reach + 1), "wrap") if is_closed else np.pad(line, reach, "edge")
    return np.asarray(np.convolve(padded, kernel / kernel.sum(), "valid"))
