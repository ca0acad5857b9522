"""A spark for each photo, with its haze, its filament and, while it travels, its trail. Also the lines among them."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from pellucid.engine import Batch, Ellipses, Floats, Points, Strokes, Targets, ease, mix
from pellucid.sketches.lens.layout.blend import FAINTEST, SECONDS_AGO, ShotBlend
from pellucid.sketches.lens.layout.clouds import ALONG_FILAMENT, filaments
from pellucid.sketches.lens.layout.shot_layout import ShotLayout
from pellucid.sketches.lens.layout.tables import Field, positions_in
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.lens.state import SparkTargets

_FEW, _MANY = slice(160), slice(640)
"""The sparks that have haze, filaments and trails, and those that have haloes."""
_MOST_LAG = 8
"""How far the last spark follows the first, in steps of `SECONDS_AGO`. The remaining steps are for its trail."""
_TRAIL_POINTS = len(SECONDS_AGO) - _MOST_LAG
_FILAMENT_FADE, _TRAIL_FADE = ease(ALONG_FILAMENT, 0.35, 1), np.linspace(0.7, 0, _TRAIL_POINTS) ** 2
_MAPS = ("visitor_map", "visitor_spark")
_LEAST_TARGET_RADIUS = 0.03
"""In picture units."""


class SparkBatches:
    """One class's sparks at one moment. Each of `parts` is a shot's table of them, and its share at `SECONDS_AGO`."""

    def __init__(self, blend: ShotBlend, index: int, parts: list[tuple[Floats, Floats]]) -> None:
        self._blend, self._group, self._style = blend, blend.assets[index], blend.assets.style.sparks
        at_rest = len(parts) == 1 and parts[0][1].min() > 1 - 1e-9
        self._table, positions, trails = (parts[0][0], positions_in(parts[0][0]), None) if at_rest else _flowing(parts)
        gusts = np.array([7 * positions.real + 2 * blend.phase, 11 * positions.imag - 3 * blend.phase], "f4")
        wind = self._table[Field.SWAY] * ((1, 0.6) @ (np.cos(gusts) + 1j * np.sin(gusts)))
        self._positions, self._trails = positions + wind, None if trails is None else trails + wind[_FEW, None]
        self._world = blend.in_world(self._positions, self._table[Field.DEPTH])

    @classmethod
    def of(cls, blend: ShotBlend, index: int) -> "SparkBatches | None":
        """The sparks of the class at `index`, or None if none of them shows."""
        parts = [(layout.sparks[index], share) for _, layout, share in blend.recent if index in layout.sparks]
        return cls(blend, index, parts) if any(table[Field.OPACITY].any() for table, _ in parts) else None

    def behind(self) -> Iterator[Batch]:
        """Haze, haloes and filaments. All that is soft lies under the pictures, where it is blurred in one go."""
        style, colors, few = self._style, self._group.photo_colors, self._table[:, _FEW]
        haze = few[Field.OPACITY] * few[Field.HAZE] * style.haze_opacity * (80 / max(few.shape[1], 40)) ** 0.7
        yield self._dots(_FEW, colors**style.haze_color_power)(rx=style.haze_radius, blur=style.haze_blur, opacity=haze)
        if style.halo_opacity:
            size, opacity, hazy = self._table[[Field.SIZE, Field.OPACITY, Field.HAZE], _MANY]
            opacity = style.halo_opacity * opacity * (0.3 + 0.7 * hazy)
            yield self._dots(_MANY, colors)(rx=1.6 * size, blur=1.5 * size, opacity=opacity)
        shown = few[Field.FILAMENT] * few[Field.OPACITY]
        if shown.max() > FAINTEST and (concepts := self._blend.concepts.get(self._group.index)) is not None:
            leaders = concepts[:, self._group.leaders[_FEW]]
            points = filaments(positions_in(leaders), self._positions[_FEW])
            depths = mix(leaders[Field.DEPTH, :, None], few[Field.DEPTH, :, None], ALONG_FILAMENT)
            opacity = (style.filament_opacity * shown * leaders[Field.OPACITY])[:, None] * _FILAMENT_FADE
            yield self._lines(points, depths, style.filament_width, opacity)

    def in_front(self) -> Iterator[Batch]:
        """Trails, the sparks themselves, and a target on each."""
        table, style, group, (x, y, z, scale) = self._table, self._style, self._group, self._world
        opacity, trails = table[Field.OPACITY], self._trails
        if trails is not None:
            moving = opacity[_FEW] * ease(abs(trails[:, -1] - trails[:, 0]), 0, 0.1)
            yield self._lines(trails, table[Field.DEPTH, _FEW, None], style.trail_width, moving[:, None] * _TRAIL_FADE)
        radius = table[Field.SIZE] * scale * (1 + style.swelling * table[Field.HAZE])
        colors = mix(group.photo_colors, 1.0, style.halo_opacity * (0.5 + group.strengths[:, None]))
        yield self._dots(slice(None), colors)(rx=radius, blur=0.5 * style.halo_opacity * radius, opacity=opacity)
        reach = np.maximum(_LEAST_TARGET_RADIUS, 4 * radius)
        yield Targets(x, y, z, rx=reach, opacity=opacity > 0.5, space="facing", name=SparkTargets(group.index))

    def _dots(self, rows: slice, colors: Floats) -> partial[Ellipses]:
        """Ellipses at these sparks, which still need their sizes and opacities."""
        x, y, z, _ = (values[rows] for values in self._world)
        return partial(Ellipses, x, y, z, color=colors[rows], blend=self._blend.page.theme.blend, space="facing")

    def _lines(self, points: Points, depths: Floats, width: float, opacity: Floats) -> Strokes:
        (x, y, z, _), colors = self._blend.in_world(points, depths), self._group.photo_colors[_FEW]
        return Strokes(x, y, z, width=width, color=colors, opacity=opacity, blend=self._blend.page.theme.blend)


def draw_lines(blend: ShotBlend) -> Iterator[Batch]:
    """The streams, each with a pulse of light running along it, and whatever else a shot lays under its pictures."""
    style = blend.assets.style
    pulse = blend.frame.time / style.timing.pulse_seconds % 1 * 1.5 - 0.5
    # Several shots of a visitor's picture have the same lines, which stay while one becomes the next.
    alike: dict[object, tuple[Shot, ShotLayout, Floats]] = {}
    for shot, layout, share in blend.recent:
        key = id(layout.labels) if shot.visitor else shot
        alike[key] = shot, layout, share + alike[key][2] if key in alike else share
    for shot, layout, share in alike.values():
        # A visitor's spark waits for the others.
        if (shown := ease(float(share[: _MOST_LAG if shot.kind in _MAPS else 1].min()), 0.8, 1)) > 0:
            for stream in layout.streams:
                yield stream.between(0, shown, 0.2).faded(style.lines.stream_opacity * shown)
                yield stream.between(pulse, pulse + 0.5, 0.2).faded(style.lines.pulse_opacity * shown)
            yield from (mark.faded(shown) for mark in layout.marks)


def _flowing(parts: list[tuple[Floats, Floats]]) -> tuple[Floats, Points, Points]:
    """The table of sparks between several shots, their positions, and their trails, (few sparks, points)."""
    tables, steps = np.array([table for table, _ in parts]), np.arange(len(SECONDS_AGO))
    # Each spark sets out a little after the last, so that they flow rather than slide.
    lags = np.arange(tables.shape[2]) * 0.618034 % 1 * _MOST_LAG
    # A spark with no size has no position in that shot, and fades where it is.
    placed = tables[:, Field.SIZE] > 0
    shares = np.array([np.interp(lags, steps, share) for _, share in parts]) * placed
    total = shares.sum(axis=0) + 1e-12
    table = np.einsum("sfn,sn->fn", tables, shares / total)
    table[Field.OPACITY] *= total**2
    ends, trail_lags = tables[:, Field.X] + 1j * tables[:, Field.Y], lags[_FEW, None] + np.arange(_TRAIL_POINTS) * 0.7
    earlier = np.array([np.interp(trail_lags, steps, share) for _, share in parts])
    trails = _along_arcs(ends[:, _FEW, None], earlier * placed[:, _FEW, None] + 1e-4 * shares[:, _FEW, None])
    return table, _along_arcs(ends, shares), trails


def _along_arcs(ends: Points, shares: Floats) -> Points:
    """The weighted mean of positions over the first axis, bent aside more the further it is from all of them."""
    shares = shares / (shares.sum(axis=0) + 1e-12)
    mean = (ends * shares).sum(axis=0)
    variance = (shares * abs(ends - mean) ** 2).sum(axis=0)
    bend = variance / (0.6 + variance) * 0.5
    return np.asarray(mean + bend * (np.exp(1.7j * mean.real + 0.8j) + 0.5 * np.exp(2.9j * mean.imag)) * 0.6)
