"""The open network: each neuron's own split on a sheet of glass, and the weights as threads between the sheets."""

from functools import lru_cache, partial

import numpy as np

from pellucid.engine import Batch, Camera, Ellipses, Floats, Points, Sheets, Strokes, ease, mix, ramp
from pellucid.explainers.mlp import Mlp
from pellucid.sketches.mlp.drawing.ground import sheet_growth
from pellucid.sketches.mlp.layout.plane import Plane
from pellucid.sketches.mlp.layout.sheets import SheetLayout
from pellucid.sketches.mlp.state import Touchable
from pellucid.sketches.mlp.style import OPEN
from pellucid.sketches.sides import SideLook, Sides

_SAMPLES, _THREAD_POINTS, _FAINTEST_THREAD = (32, 20), (20, 10), (0.0, 0.05)
"""Along each side of a sheet, along a thread, and an opacity: as a rule, and live without a GPU."""
_SURE_SUM = 4.0


@lru_cache(maxsize=2)
def draw_sheets(
    sides: Sides,
    plane: Plane,
    layout: SheetLayout,
    camera: Camera,
    network: Mlp,
    silenced: tuple[float, ...] | None,
    opened: float,
    thrifty: bool,
) -> tuple[list[Batch], list[Batch]]:
    """The batches that lie behind the answer's sheet, and then its rim.

    `silenced` has each neuron's gain, unless all are 1. If `thrifty`, there are no washes and no faint threads.
    """
    look, radii = sides.negative, layout.radii
    gains = np.array(silenced) if silenced else np.ones(sum(network.hidden))
    blend, shown = look.theme.blend, ease(opened, 0.55, 1)
    rim = _rim(look, plane, layout, camera, opened)
    if not shown:
        return [], [rim]
    grid = np.linspace(-1, 1, _SAMPLES[thrifty])
    places = plane.examples_box.centre + radii.real * grid + 1j * radii.imag * grid[:, None]
    sums = np.concatenate(network.sums(plane.to_inputs(places).astype("f4"), gains)[:-1]).reshape(-1, *places.shape)
    outgoing = [np.linalg.norm(layer[:-1], axis=1) + 1e-9 for layer in network.layers[1:]]
    influence = np.concatenate([weights / weights.max() for weights in outgoing])
    scales = layout.scales * np.append(mix(OPEN.least_size, 1.0, influence), 1)
    position = layout.centres.real[:-1], layout.centres.imag[:-1], layout.depths[:-1]
    rx, ry = radii.real * scales[:-1], radii.imag * scales[:-1]
    sheets = partial(Sheets, width=2 * rx, height=2 * ry, rounding=1, side=look.side)
    glass = sheets(
        sums,
        *position,
        left=ramp(look.palette, 0.0 if blend == "glow" else 0.3),
        right=sides.positive.theme.ground,
        left_opacity=OPEN.left_opacity.of(blend),
        right_opacity=OPEN.right_opacity * (gains * shown) ** 2,
        opacity=shown,
        name=Touchable.NEURONS,
    )
    # Light and ink lie along each split, as widely as the neuron is undecided there.
    washes = [
        sheets(
            OPEN.wash_softness / 3 - np.minimum(abs(sums), _SURE_SUM),
            *position,
            right=ramp(each.palette, 0.22 if each.sign > 0 else 0.1),
            left_opacity=0,
            softness=OPEN.wash_softness,
            opacity=shown * (mix(0.3, 1.0, gains) if each.theme.blend == "glow" else gains),
            blend=each.theme.blend,
        )
        for each in (sides[::-1] if blend == "glow" else [sides.positive])
        if not thrifty
    ]
    rims = Ellipses(
        *position,
        rx=rx,
        ry=ry,
        width=OPEN.rim_width / camera.zoom,
        color=ramp(look.palette, 0.4),
        opacity=shown,
        shade=0.93,
        light=2.2,
        side=look.side,
    )
    threads = _threads(sides, layout, scales, camera, network, gains, thrifty).faded(shown**2)
    return [threads, glass, *washes, rims], [rim]


def _rim(look: SideLook, plane: Plane, layout: SheetLayout, camera: Camera, opened: float) -> Batch:
    centre, own = plane.examples_box.centre, layout.radii * sheet_growth(plane, layout, opened)
    return Ellipses(
        centre.real,
        centre.imag,
        rx=own.real,
        ry=own.imag,
        width=1.5 * OPEN.rim_width / camera.zoom,
        color=ramp(look.palette, 0.5),
        opacity=ease(opened, 0, 0.3),
        shade=0.9,
        light=np.pi,
    )


def _threads(
    sides: Sides, layout: SheetLayout, scales: Floats, camera: Camera, network: Mlp, gains: Floats, thrifty: bool
) -> Batch:
    """Each is as wide and as bright as its weight is large: warm for a positive weight, and blue for a negative one."""
    starts = np.cumsum([0, *network.hidden])
    sources, targets, weights = [], [], []
    for index, layer in enumerate(network.layers[1:]):
        source, target = np.indices(layer[:-1].shape).reshape(2, -1)
        sources.append(source + starts[index])
        targets.append(target + starts[index + 1])
        weights.append(layer[:-1].ravel() / (abs(layer[:-1]).max() + 1e-9))
    strongest = np.argsort(abs(np.concatenate(weights)))[-OPEN.most_threads :]
    source, target, weight = (np.concatenate(values)[strongest] for values in (sources, targets, weights))
    powers = np.where(target == starts[-1], 0.5, 2.2)
    seen_well = abs(weight) ** powers >= _FAINTEST_THREAD[thrifty]
    source, target, weight, powers = (values[seen_well] for values in (source, target, weight, powers))
    strength = abs(weight) * gains[source] * np.append(gains, 1)[target]

    # In the picture, turned so that the layers follow each other along x: from one sheet's rim to the next one's.
    outward = layout.along * (layout.radii.real if layout.along == 1 else layout.radii.imag) * scales

    def seen(world: Points) -> Points:
        x, y, _ = camera.project(world.real, world.imag, layout.depths)
        return np.asarray((x + 1j * y) / layout.along)

    first, last = seen(layout.centres + outward)[source, None], seen(layout.centres - outward)[target, None]
    share = np.linspace(0, 1, _THREAD_POINTS[thrifty])
    curves = (mix(first.real, last.real, share) + 1j * mix(first.imag, last.imag, ease(share))) * layout.along
    blend = sides.negative.theme.blend
    tone = 0.3 if blend == "glow" else 0.45
    is_last = (target == starts[-1])[:, None]
    return Strokes(
        curves.real,
        curves.imag,
        width=0.001 + OPEN.thread_width * strength[:, None] ** 2 * np.where(is_last, 1.0, 0.5),
        color=np.where(weight[:, None] > 0, ramp(sides.positive.palette, tone), ramp(sides.negative.palette, tone)),
        opacity=OPEN.thread_opacity.of(blend) * strength**powers,
        blend=blend,
        side=sides.negative.side,
        space="screen",
    )
