"""The two machines as pictures on the screen: the big one is a globe of linked units, and the small one a tree."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Box, Ellipses, Floats, Label, Line, Strokes, ease, mix
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.layout.captions import Who
from pellucid.sketches.acdte.photo_tree import Indices
from pellucid.sketches.shots import GOLDEN_TURN

_BRANCH_POINTS = 12
_LINKED_STEPS = (89, 144, 233)
"""Units are numbered along a golden spiral, on which those a Fibonacci number apart lie near one another."""


def draw_big_machine(assets: Assets, box: Box, time: float, is_emblem: bool = False) -> Iterator[Batch]:
    """A globe that turns slowly, as `time` runs in seconds, and whose units glimmer."""
    style, theme = assets.style.opening, assets.params.colors
    count = style.unit_counts[is_emblem]
    heights, bearings, radii = _units(count)
    round_axis = np.sqrt(1 - heights**2) * np.exp(2j * np.pi * (bearings + style.turns_per_second * time))
    points = box.centre + box.width / 2 * radii * (round_axis.real + 1j * heights) * np.exp(-0.35j)
    near = ease(round_axis.imag * radii, -0.9, 0.7)
    glimmer = 0.7 + 0.3 * np.sin(1.3 * time + 9 * heights + 5 * round_axis.real)
    if not is_emblem:
        ends = _links(count, style.link_count)
        x, y, opacity = points.real[ends], points.imag[ends], style.link_opacity * mix(0.2, 1.0, near[ends])
        yield Strokes(x, y, width=0.002, color=theme.muted, opacity=opacity, space="screen")
    radius = style.unit_size * box.width / np.sqrt(count) * mix(0.45, 1.0, near) * (1.5 if is_emblem else 1)
    opacity = mix(0.12, 1.0, near) * glimmer
    yield Ellipses(points.real, points.imag, rx=radius, color=theme.ink, opacity=opacity, space="screen")


@lru_cache(maxsize=8)
def draw_small_machine(assets: Assets, box: Box, is_emblem: bool = False) -> list[Batch]:
    """A plain tree of three levels, or as an emblem two: its branches, and then its leaves and questions."""
    style, theme, levels = assets.style.opening, assets.params.colors, 2 if is_emblem else 3
    # `nodes` has a row for each leaf, with its way from the foot, in shares of the box from -1 to 1.
    leaves, depth = np.arange(2**levels)[:, None], np.arange(levels + 1)
    across = (2 * (leaves >> (levels - depth)) + 1) / 2**depth - 1
    heights = mix(-0.5, 1.0, (depth / levels) ** 0.85) - 0.45 * across**2
    nodes = np.hstack([np.full((len(leaves), 1), -1j), across / (1 - 0.5**levels) + 1j * heights])
    nodes = box.centre + nodes.real * box.width / 2 + 0.5j * nodes.imag * box.height
    t = np.linspace(0, 1, _BRANCH_POINTS)
    steps = np.diff(nodes)[..., None]
    lines = (nodes[:, :-1, None] + steps.real * (1 - (1 - t) ** 1.8) + 1j * steps.imag * t).reshape(len(leaves), -1)
    width = np.maximum(style.trunk_width * box.height * np.linspace(1, 0.25, lines.shape[1]), 0.005)
    branches = Strokes(lines.real, lines.imag, width=width[None], color=theme.ink, space="screen")
    tips, radius = nodes[:, -1], box.width * (0.075 if is_emblem else 0.026)
    marks: list[Batch] = [Ellipses(tips.real, tips.imag, rx=radius, color=theme.ink, space="screen")]
    if not is_emblem:
        forks, radius = np.unique(nodes[:, 1:-1].round(6)), 0.058 * box.width
        marks += (
            Ellipses(forks.real, forks.imag, rx=radius, color=theme.ground, space="screen"),
            Ellipses(forks.real, forks.imag, rx=radius, width=0.004, color=theme.ink, space="screen"),
        )
        mark = Label.of([Line("?", 1.7 * radius, assets.params.serif_font, theme.ink)], 1.0)
        marks += (text for fork in forks for text in mark.at(fork) if assets.params.captions)
    return [branches, *marks]


@lru_cache(maxsize=16)
def draw_emblem(assets: Assets, who: Who, box: Box) -> list[Batch]:
    """A small picture of whoever gave an answer. The visitor's is a head and shoulders."""
    if who == "big_machine":
        return [*draw_big_machine(assets, box, 0.0, is_emblem=True)]
    if who == "small_machine":
        return draw_small_machine(assets, Box.about(box.centre, 0.62 * box.width, 0.66 * box.height), is_emblem=True)
    arc = np.exp(1j * np.pi * np.linspace(0, 1, 32))
    lines = box.centre + box.width * np.array([0.17j + 0.17 * arc**2, -0.4j + 0.33 * arc])
    return [Strokes(lines.real, lines.imag, width=0.006, color=assets.params.colors.ink, space="screen")]


@lru_cache(maxsize=2)
def _units(count: int) -> tuple[Floats, Floats, Floats]:
    """Each unit's height from -1 to 1, its bearing in turns, and which of three shells it lies on, as a radius."""
    number = np.arange(count)
    radii = np.random.default_rng(0).choice([1.0, 0.72, 0.45], count, p=[0.8, 0.14, 0.06])
    return 2 * (number + 0.5) / count - 1, number * GOLDEN_TURN, radii


@lru_cache(maxsize=1)
def _links(units: int, count: int) -> Indices:
    """The two ends of each link, (links, 2)."""
    rng = np.random.default_rng(1)
    steps = rng.choice(_LINKED_STEPS, count)
    starts = rng.integers(units - steps)
    return np.column_stack([starts, starts + steps])
