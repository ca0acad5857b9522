"""The labels of forks and leaves: on which side of its node each stands, and which fade when there is no room.

Sides are chosen once for each shot, and the labels then follow the camera. Lengths are picture units on the screen,
and an array of boxes has the columns left, bottom, right and top.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import STRIP, Box, Camera, Floats, Label, Line, Points, Words, ease
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.sentences import leaf_name, question

_SIDES = np.exp(2j * np.pi * np.arange(20) / 20)
_LEAST_GAP = 0.022
"""Between labels at rest. They fade only when something brings them nearer than this."""
_SIDE_MARGINS = np.array([-0.035, 0, 0.035, 0])
"""Added to a label's box, because two names side by side would be read as one."""
_MOST_LABELS = 60


class NodeLabel(NamedTuple):
    """A fork's question or a leaf's answer."""

    node: int
    label: Label
    is_question: bool
    side: complex = 0j
    """The unit vector from the node toward the label, once that has been chosen."""

    @property
    def size(self) -> complex:
        """The width plus i times the height."""
        return complex(self.label.width, self.label.height)


class NodesOnScreen:
    """The tree's nodes as a camera sees them, when they have these radii. Each array has a row for each node."""

    def __init__(self, layout: TreeLayout, camera: Camera, radii: Floats) -> None:
        self.layout, self.camera = layout, camera
        x, y, scale = camera.project(layout.centres.real, layout.centres.imag, layout.tree.levels)
        self.centres: Points = x + 1j * y
        self.reaches: Floats = radii * scale * np.where(layout.tree.is_fork, 1.1, 1.0) + 0.012
        """The distance from its centre at which its label begins."""


def label_node(assets: Assets, words: Words, node: int, prominence: float, present: bool | None) -> NodeLabel:
    """A node's label. It grows with the node's photos, or with `prominence`, which runs from 0 to 1.

    `present` is the answer to a fork's question, once it has one.
    """
    tree, params, style = assets.tree, assets.params, assets.style.text
    color: str | tuple[float, ...]
    if (concept := tree.nodes[node].concept) is None:
        text, color, font = leaf_name(tree, words, node), assets.text_colors[tree.nodes[node].answer], params.serif_font
        weight, (least, most) = tree.shares[node] / tree.shares[tree.leaves].max(), style.leaf_sizes
    else:
        text, color, font = question(tree, words, concept, present), params.colors.ink, params.italic_font
        weight, (least, most) = tree.shares[node], style.question_sizes
    size = float(max(least + (most - least) * weight**0.5, style.prominent_size * prominence))
    line = Line(text, size, font, color, rows=max(1.85 + 0.4 * prominence, 0.1 / size))
    label = Label.of([line], style.label_wrap + 0.25 * prominence)
    # A question on two short rows can stand right under its picture, and be taken for no other's.
    if concept is not None and prominence == 0 and label.width > style.widest_one_row_question:
        narrow = Label.of([line], 0.72 * label.width)
        label = narrow if narrow.lines[0].size == size else label
    return NodeLabel(node, label, concept is not None)


def choose_sides(
    labels: Sequence[NodeLabel], required: int, seen: NodesOnScreen, emphasis: Floats, taken: list[Box]
) -> Iterator[NodeLabel]:
    """In order, each label takes the side on which it covers least, clear of those before it and of the `taken` boxes.

    After the first `required`, a label is left out rather than cover much. `emphasis` says for each node how much
    covering it matters: 0 if it is blurred, 1 if it is sharp, and 2 if the followed photo has come to it.
    """
    layout, tree, camera, anchors, reaches = seen.layout, seen.layout.tree, seen.camera, seen.centres, seen.reaches
    points, levels, owners = _branch_points(layout)
    x, y, _ = camera.project(points.real, points.imag, levels)
    branches = x + 1j * y
    branch_costs = (0.15 + tree.shares[owners] ** 0.5) * (0.15 + emphasis[owners]) * camera.zoom
    node_costs = (0.15 + emphasis.clip(0, 1)) * np.where(tree.is_fork, 16.0, 1.5)
    boxes = np.array(taken).reshape(-1, 4)
    for index, label in enumerate(labels[:_MOST_LABELS]):
        node, asks, others = label.node, label.is_question, np.arange(len(anchors)) != label.node
        if not _margins(layout.page.box, _boxes(anchors[node : node + 1], 0j))[0] > 0:
            continue
        centres = _centres(anchors[node], reaches[node], _SIDES, label.size)
        options = _boxes(centres, label.size)
        free = _margins(layout.page.box, options) >= _LEAST_GAP
        free &= (_gaps(options + _SIDE_MARGINS, boxes) >= _LEAST_GAP).all(axis=1)

        # The cost of each side: first the branches under the label, or between a question and its picture.
        to_branches = _distances(options, branches) - 0.4 * camera.zoom * layout.widths[owners]
        covered = ease(to_branches, 0.02, -0.01) @ branch_costs * (0.45 if asks else 0.6)
        between = anchors[node] + 0.95 * reaches[node] * _SIDES
        covered += 0.5 * asks * ease(abs(between[:, None] - branches), 0.07 * camera.zoom, 0.0) @ branch_costs
        # That is capped, since threads show through a label, whereas a picture is spoilt by one.
        covered = 5 * np.tanh(covered / 5) if asks else covered
        to_nodes = _distances(options, anchors)
        covered += ease(to_nodes / reaches, 0.95, 0.5) @ (node_costs * others)
        # Beside another fork, a question would seem to be that one's.
        covered += 3 * asks * ease(to_nodes - reaches, 0.07, 0.0) @ (tree.is_fork * emphasis.clip(0, 1) * others)
        preferred = layout.headings[node]
        away = abs(centres - anchors[node])
        cost = np.where(free, covered + 0.12 * abs(_SIDES - preferred) + 2 * asks * (away - away.min()), np.inf)

        most_cost = 2.5 if node in tree.main_leaves else 0.35 + (4.5 if asks else 1.8) * tree.shares[node] ** 0.5
        if cost.min() < (np.inf if index < required else most_cost):
            boxes = np.vstack([boxes, options[cost.argmin()]])
            yield label._replace(side=complex(_SIDES[cost.argmin()]))


def follow_camera(
    labels: Sequence[NodeLabel], most_opacity: Floats, seen: NodesOnScreen, taken: tuple[Floats, Floats], motion: float
) -> tuple[Floats, Floats]:
    """Each label's box and opacity now. It fades before it would touch the picture's edge, or a label before it.

    `taken` holds the boxes and opacities of other things, to which it gives way as well. While the camera's `motion` is
    above 0, it starts to fade further from the edge, or it would vanish abruptly.
    """
    nodes = [label.node for label in labels]
    sizes, sides = np.array([label.size for label in labels]), np.array([label.side for label in labels])
    boxes = _boxes(_centres(seen.centres[nodes], seen.reaches[nodes], sides, sizes), sizes)
    in_view = ease(_margins(seen.layout.page.box, boxes), 0, 0.9 * _LEAST_GAP + 0.7 * motion)
    first, opacity = len(taken[1]), np.concatenate([taken[1], most_opacity * in_view])
    apart = ease(_gaps(boxes, np.vstack([taken[0], boxes])), 0, 0.9 * _LEAST_GAP)
    for later, earlier in zip(*np.nonzero(np.tril(apart < 1, first - 1)), strict=True):
        opacity[first + later] *= 1 - (1 - apart[later, earlier]) * min(opacity[earlier] * 10, 1)
    return boxes, opacity[first:]


@lru_cache(maxsize=4)
def _branch_points(layout: TreeLayout) -> tuple[Points, Floats, list[int]]:
    """Points along every branch and among the roots, with their levels and the nodes that they lead to."""
    points, levels, nodes = [], [], []
    for node, route in enumerate(layout.tree.routes):
        ends = np.array([layout.along[route[-2]] if node else 0.0, layout.along[node]])
        length = abs(np.diff(layout.centre_line(node, ends))[0])
        shares = np.linspace(0, 1, int(length / 0.04) + 2)[1:]
        points.append(layout.centre_line(node, np.interp(shares, (0, 1), ends)))
        levels.append(len(route) - 2 + shares)
        nodes += [node] * len(shares)
    reach = layout.root_reach
    fan = (np.linspace(0.15, 0.8, 6) * np.exp(1j * np.linspace(-1.3, 1.3, 11))[:, None]).ravel()
    points.append(layout.foot - 1j * (reach.real * fan.real + 1j * reach.imag * fan.imag))
    levels.append(np.full(len(fan), -0.5))
    nodes += [0] * len(fan)
    return np.concatenate(points), np.concatenate(levels), nodes


def _centres(anchors: Points, reaches: Floats, sides: Points, sizes: Points | complex) -> Points:
    """The centres of boxes that just touch circles round the anchors, on these sides."""
    pushed = (2 * sides.real).clip(-1, 1) * sizes.real + 1j * (1.2 * sides.imag).clip(-1, 1) * sizes.imag
    return np.asarray(anchors + sides * reaches + pushed / 2)


def _boxes(centres: Points, sizes: Points | complex) -> Floats:
    low, high = centres - sizes / 2, centres + sizes / 2
    return np.stack([low.real, low.imag, high.real, high.imag], axis=1)


def _margins(picture: Box, boxes: Floats) -> Floats:
    """How far each box is inside the picture and above the controls. It is negative for one that sticks out."""
    edges = np.array(picture) + (0.02, STRIP + 0.01 - _LEAST_GAP, -0.02, -0.01)
    return np.asarray(((boxes - edges) * (1, 1, -1, -1)).min(axis=1))


def _gaps(boxes: Floats, others: Floats) -> Floats:
    """The gap between each box and each other, (boxes, others). It is negative where they overlap."""
    return np.asarray(np.maximum(boxes[:, None, :2] - others[:, 2:], others[:, :2] - boxes[:, None, 2:]).max(axis=2))


def _distances(boxes: Floats, points: Points) -> Floats:
    """From each box to each point, (boxes, points)."""
    left, bottom, right, top = boxes.T[..., None]
    x, y = points.real, points.imag
    return np.asarray(np.hypot(x - x.clip(left, right), y - y.clip(bottom, top)))
