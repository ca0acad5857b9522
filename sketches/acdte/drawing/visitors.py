"""Visitors' pictures while they climb, and the threads that they leave for the day."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Ellipses, Floats, Strokes, ease, mix, rgb
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.layout.shot_layout import ShotBlend
from pellucid.sketches.acdte.layout.thread_paths import visitor_paths
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.photo_tree import VisitorThread
from pellucid.sketches.acdte.script import COMBED
from pellucid.sketches.acdte.state import State
from pellucid.sketches.visitor_drawing import draw_showing
from pellucid.sketches.visitor_picture import CameraState

_POINTS, _THRIFTY_POINTS = 240, 90
_THRIFTY_THREADS = 12
"""For each leaf, on a screen without a GPU. Older ones keep only their ends."""
_FROM_COMB = 0.8


def draw_visitors(layout: TreeLayout, blend: ShotBlend, camera: CameraState, time: float) -> Iterator[Batch]:
    """Each picture on show, with the segment lit that gave its latest answer."""
    for showing in camera.showings:
        lit = defaultdict[int | None, float](float)
        for each, weight in blend.layouts:
            if each.shot.visitor == showing.subject:
                lit[each.shot.lit_concept] += weight
        yield from draw_showing(showing, layout.page, time, layout.visitor_box, lit)


def draw_day_threads(
    assets: Assets, layout: TreeLayout, state: State, sharpness: Floats, comb: float, time: float, thrifty: bool
) -> Iterator[Batch]:
    """The threads of the day's visitors, once the tree is combed. The newest comes as its picture leaves."""
    if not state.threads or (shown := ease(comb, _FROM_COMB, COMBED)) == 0:
        return
    arriving = {each.subject: 1 - each.staying(time) for each in state.camera.showings}
    groups = [(tuple(each for each in state.threads if each not in arriving), 1.0)]
    groups += [((each,), arriving[each]) for each in state.threads if each in arriving]
    for threads, gain in groups:
        for leaf, batches in _by_leaf(assets, layout, threads, thrifty).items():
            opacity = shown * gain * mix(assets.style.visitors.blurred_opacity, 1.0, float(sharpness[leaf]) ** 2)
            yield from (batch.faded(opacity) for batch in batches)


@lru_cache(maxsize=8)
def _by_leaf(
    assets: Assets, layout: TreeLayout, threads: tuple[VisitorThread, ...], thrifty: bool
) -> dict[int, list[Batch]]:
    """For each leaf its threads, and at their tips a bead or a ring."""
    style, theme, batches = assets.style.visitors, assets.params.colors, dict[int, list[Batch]]()
    for leaf in {each.leaf for each in threads}:
        own = [each for each in threads if each.leaf == leaf]
        paths = visitor_paths(layout, own, _THRIFTY_POINTS if thrifty else _POINTS)
        colors = np.array([mix(assets.visitor_color(each), rgb(theme.ink), style.tint) for each in own])
        agrees = np.array([each.answer == assets.tree.nodes[leaf].answer for each in own])
        drawn = slice(-_THRIFTY_THREADS if thrifty else 0, None)
        x, y = paths.positions.real, paths.positions.imag
        # They must not hide the photos' colours, so they are faint in the trunk, and fainter the more there are.
        gain = mix(style.trunk_gain, 1.0, ease(paths.along / layout.along[leaf], 0.3, 1) ** 2)
        opacity = (style.opacity * paths.opacity * gain)[drawn] * min(style.crowd / len(x[drawn]), 1)
        tip_opacity = min(style.crowd / len(own), 1) ** 0.4
        radii, widths = np.where(agrees, style.bead_radius, style.ring_radius), np.where(agrees, 0, style.ring_width)
        batches[leaf] = [
            Strokes(x[drawn], y[drawn], paths.depth[drawn], width=style.width, color=colors[drawn], opacity=opacity),
            Ellipses(
                x[:, -1],
                y[:, -1],
                paths.depth[:, -1],
                rx=radii,
                width=widths,
                color=colors,
                opacity=tip_opacity,
                space="facing",
            ),
        ]
    return dict(sorted(batches.items()))
