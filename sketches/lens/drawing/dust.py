"""The dust between performances. It gathers into the first photograph, and rises from the last sparks."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Ellipses, Floats, Frame, Motif, Points, ease, mix, rgb
from pellucid.sketches.lens.assets import Assets
from pellucid.sketches.lens.featured import DOTS
from pellucid.sketches.lens.layout.blend import ShotBlend
from pellucid.sketches.lens.model import Model
from pellucid.sketches.lens.script import WITHOUT_CLASS
from pellucid.sketches.lens.state import State
from pellucid.sketches.shots import GOLDEN_TURN

_DRIFT_RADIANS_PER_SECOND = 0.035
_NAMING = ("photograph", "named")
_MOST_LAG = 0.35
"""The share of a move by which the last dot sets out after the first."""


def motif(model: Model, _state: State, frame: Frame) -> Motif:
    """The dust as it lies in the first frame, and in the last."""
    points, colors, radii, opacities, _ = _field(model.assets, frame.half_width, frame.half_height)
    return Motif(points, colors, radii, opacities)


def draw_dust(blend: ShotBlend, dots: tuple[Points, Floats] | None) -> Iterator[Batch]:
    """`dots` are the places, in photo units, and the colours that it takes in the first photograph."""
    resting, beads, frame = blend.share_of(*WITHOUT_CLASS), blend.share_of("beads"), blend.frame
    # In a study without photographs it stays behind the first words.
    resting += sum(share for shot, _, share in blend.present if shot.kind in _NAMING and shot.featured is None)
    if resting + beads == 0:
        return
    points, colors, radii, opacities, lags = _field(blend.assets, frame.half_width, frame.half_height)
    # It passes through its resting place, at one speed, where performances join.
    seconds = frame.duration / (2 * math.pi)
    turned = _DRIFT_RADIANS_PER_SECOND * seconds * math.sin(frame.playhead / seconds)
    points = points + 0.5 * turned * np.exp(2j * np.pi * lags / _MOST_LAG)
    forming = next((layout.featured for shot, layout, _ in blend.present if shot.kind == "beads"), None)
    rising = next((layout.dust for _, layout, _ in blend.present if layout.dust is not None), None)
    shown = resting + beads
    if forming and dots:
        arrived = ease(1 - resting / shown if resting else 1.0, lags, lags + 1 - _MOST_LAG)
        targets = complex(forming.x, forming.y) + dots[0] * forming.scale
        bead = 0.42 * math.sqrt(np.ptp(targets.real) * np.ptp(targets.imag) / DOTS)
        points = points + (targets - points) * arrived * np.exp(0.7j * (1 - arrived))
        colors = mix(colors, dots[1], arrived[:, None])
        radii, opacities = mix(radii, bead * ease(shown, 0, 0.8), arrived**3), mix(opacities, 1.0, arrived)
    elif rising is not None:
        gone = ease(resting, lags, lags + 1 - _MOST_LAG)
        points = rising + (points - rising) * gone * np.exp(0.5j * (1 - gone))
    opacity = opacities * ease(shown, 0, 0.5)
    yield Ellipses(points.real, points.imag, rx=radii, color=colors, opacity=opacity, space="screen")


@lru_cache(maxsize=8)
def _field(assets: Assets, half_width: float, half_height: float) -> tuple[Points, Floats, Floats, Floats, Floats]:
    """Each dot's position, colour, radius, opacity and lag. They lie in a wide wreath, clear of the title."""
    rng, params, style = np.random.default_rng(0), assets.params, assets.style
    reach = 0.62 + 0.5 * rng.beta(1.8, 3, DOTS)
    circle = reach * np.exp(2j * np.pi * (np.arange(DOTS) * GOLDEN_TURN + rng.normal(0, 0.02, DOTS)))
    points = np.asarray(circle.real * min(half_width, 2.2) + 1j * circle.imag * half_height, complex)
    # Top row first, like a photograph's dots, so that none has far to go.
    bands = np.array_split(points[np.argsort(-points.imag)], round(math.sqrt(DOTS)))
    points = np.concatenate([np.sort(band) for band in bands])
    own = style.colors.palette.split()
    palette = rgb(list(params.palette or params.colors.palette(own) or own)[:3])
    colors = mix(palette[rng.integers(len(palette), size=DOTS)], rgb(params.colors.ink), 0.6 * rng.random((DOTS, 1)))
    sizes = rng.random(DOTS) ** 4
    return points, colors, mix(*style.photos.dust_radii, sizes), 0.45 + 0.55 * sizes, _MOST_LAG * rng.random(DOTS)
