"""The names of forks and leaves: where each finds room, and which give way when there is none."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import STRIP, Box, Camera, Floats, Label, Line, Places, Words, ease
from pellucid.sketches.acdte.captions import Ink, class_name, concept_name
from pellucid.sketches.acdte.flock import Flock
from pellucid.sketches.acdte.model import Material
from pellucid.sketches.acdte.skeleton import ALONG, Skeleton

_WRAP, _WIDEST_QUESTION = 0.8, 0.25
_WORDING = {None: "question", True: "clause_yes", False: "clause_no"}
_PURE = 0.75
_SIDES = np.exp(2j * np.pi * np.arange(20) / 20)
_AIR = 0.022
"""Between labels at rest. They fade only when something brings them nearer than this."""
_ELBOWS = np.array([-0.035, 0, 0.035, 0])
"""Side by side, two names would be read as one."""
_MOST_LABELS = 60


class Tag(NamedTuple):
    node: int
    label: Label
    asks: bool
    side: complex = 0j
    """The direction in which it stands from its node."""

    @property
    def size(self) -> complex:
        return complex(self.label.width, self.label.height)


def tag_of(material: Material, words: Words, node: int, prominence: float, present: bool | None) -> Tag:
    """A fork's question or a leaf's answer. Its size grows with its photos, or with `prominence`, from 0 to 1.

    `present` is the answer to the question, once it has one.
    """
    flock, params = material.flock, material.params
    ink: Ink
    if (concept := flock.tree.nodes[node].concept) is None:
        text, ink = leaf_name(flock, words, node), material.inks[flock.tree.nodes[node].answer]
        weight, sizes = flock.shares[node] / flock.shares[flock.leaves].max(), (0.048, 0.078, 0.105)
    else:
        text, ink = words(_WORDING[present], concept=concept_name(flock, words, concept)), params.colors.ink
        weight, sizes = flock.shares[node], (0.05, 0.068, 0.105)
    size = max(sizes[0] + (sizes[1] - sizes[0]) * weight**0.5, sizes[2] * prominence)
    font, size = params.serif_font if concept is None else params.italic_font, float(size)
    line = Line(text, size, font, ink, rows=max(1.85 + 0.4 * prominence, 0.1 / size))
    label = Label.of([line], _WRAP + 0.25 * prominence)
    # A question on two short rows can stand right under its picture, and be taken for no other's.
    if concept is not None and prominence == 0 and label.width > _WIDEST_QUESTION:
        narrow = Label.of([line], 0.72 * label.width)
        label = narrow if narrow.lines[0].size == size else label
    return Tag(node, label, concept is not None)


def leaf_name(flock: Flock, words: Words, leaf: int) -> str:
    """The tree's answer, and with it the commonest other where the threads that end here are mixed."""
    first, others = flock.tree.nodes[leaf].answer, flock.tallies[leaf].copy()
    enough, own, others[first] = _PURE * others.sum(), others[first], 0
    if own >= enough:
        return class_name(flock, words, first)
    return words(
        "leaf_mixed" if own + others.max() >= enough else "leaf_very_mixed",
        first=class_name(flock, words, first),
        second=class_name(flock, words, int(others.argmax())),
    )


def placed(
    tags: Sequence[Tag],
    needed: int,
    skeleton: Skeleton,
    camera: Camera,
    radii: Floats,
    emphasis: Floats,
    taken: list[Box],
) -> Iterator[Tag]:
    """In order, each label takes its clearest side. After the first `needed`, it stays away rather than cover much."""
    flock = skeleton.flock
    anchors, reaches = _seen(skeleton, camera, radii)
    points, levels, nodes = _limbs(skeleton)
    x, y, _ = camera.project(points.real, points.imag, levels)
    limbs, bulk = x + 1j * y, (0.15 + flock.shares[nodes] ** 0.5) * (0.15 + emphasis[nodes]) * camera.zoom
    solid = (0.15 + emphasis.clip(0, 1)) * np.where(flock.is_fork, 16.0, 1.5)
    boxes = np.array(taken).reshape(-1, 4)
    for number, tag in enumerate(tags[:_MOST_LABELS]):
        node, size = tag.node, tag.size
        if not _inside(skeleton.page.box, _boxes(anchors[node : node + 1], 0j))[0] > 0:
            continue
        centres = _centres(anchors[node], reaches[node], _SIDES, size)
        options = _boxes(centres, size)
        free = (_inside(skeleton.page.box, options) >= _AIR) & (_gaps(options + _ELBOWS, boxes) >= _AIR).all(axis=1)
        covered = (
            ease(_distances(options, limbs) - 0.4 * camera.zoom * skeleton.widths[nodes], 0.02, -0.01)
            @ bulk
            * (0.45 if tag.asks else 0.6)
        )
        between = anchors[node] + 0.95 * reaches[node] * _SIDES
        covered += 0.5 * tag.asks * ease(abs(between[:, None] - limbs), 0.07 * camera.zoom, 0.0) @ bulk
        # Threads show through a name, but a picture is spoilt by one.
        covered = 5 * np.tanh(covered / 5) if tag.asks else covered
        covered += ease(_distances(options, anchors) / reaches, 0.95, 0.5) @ (solid * (np.arange(len(radii)) != node))
        # Beside another fork, a question would seem to be that one's.
        rivals = flock.is_fork * emphasis.clip(0, 1) * (np.arange(len(radii)) != node)
        covered += 3 * tag.asks * ease(_distances(options, anchors) - reaches, 0.07, 0.0) @ rivals
        natural = -1j if tag.asks and not skeleton.upright else skeleton.headings[node]
        remote = abs(centres - anchors[node])
        cost = np.where(free, covered + 0.12 * abs(_SIDES - natural) + 2 * tag.asks * (remote - remote.min()), np.inf)
        bearable = 2.5 if node in flock.homes else 0.35 + (4.5 if tag.asks else 1.8) * flock.shares[node] ** 0.5
        if cost.min() < (np.inf if number < needed else bearable):
            boxes = np.vstack([boxes, options[cost.argmin()]])
            yield tag._replace(side=complex(_SIDES[cost.argmin()]))


def standing(
    tags: Sequence[Tag],
    wanted: Floats,
    skeleton: Skeleton,
    camera: Camera,
    radii: Floats,
    taken: tuple[Floats, Floats],
    haste: float,
) -> tuple[Floats, Floats]:
    """Each label's box and opacity now. It fades before it would touch the edge, or a label before it.

    `taken` holds the boxes and opacities of other things, to which it gives way as well.
    With `haste` it starts to fade further from the edge, or a moving camera would snap it off.
    """
    anchors, reaches = _seen(skeleton, camera, radii)
    nodes = [tag.node for tag in tags]
    sizes = np.array([tag.size for tag in tags])
    boxes = _boxes(_centres(anchors[nodes], reaches[nodes], np.array([tag.side for tag in tags]), sizes), sizes)
    others, every = len(taken[1]), np.vstack([taken[0], boxes])
    opacity = np.concatenate([taken[1], wanted * ease(_inside(skeleton.page.box, boxes), 0, 0.9 * _AIR + 0.7 * haste)])
    apart = ease(_gaps(boxes, every), 0, 0.9 * _AIR)
    for later, earlier in zip(*np.nonzero(np.tril(apart < 1, others - 1)), strict=True):
        opacity[others + later] *= 1 - (1 - apart[later, earlier]) * min(opacity[earlier] * 10, 1)
    return boxes, opacity[others:]


def _seen(skeleton: Skeleton, camera: Camera, radii: Floats) -> tuple[Places, Floats]:
    x, y, scale = camera.project(skeleton.centres.real, skeleton.centres.imag, skeleton.flock.levels)
    return x + 1j * y, radii * scale * np.where(skeleton.flock.is_fork, 0.96, 1.0) + 0.012


@lru_cache(maxsize=4)
def _limbs(skeleton: Skeleton) -> tuple[Places, Floats, list[int]]:
    """Points along every branch and among the roots, with their levels and the nodes that they lead to."""
    points, levels, nodes = [], [], []
    for node, route in enumerate(skeleton.flock.routes):
        ends = (skeleton.along[route[-2]] if node else 0.0, skeleton.along[node])
        length = abs(np.diff(np.interp(ends, ALONG, skeleton.spines[node]))[0])
        way = np.linspace(0, 1, int(length / 0.04) + 2)[1:]
        points.append(np.interp(np.interp(way, (0, 1), ends), ALONG, skeleton.spines[node]))
        levels.append(len(route) - 2 + way)
        nodes += [node] * len(way)
    fan = (np.linspace(0.15, 0.8, 6) * np.exp(1j * np.linspace(-1.3, 1.3, 11))[:, None]).ravel()
    points.append(
        skeleton.foot - skeleton.heading * (skeleton.roots.real * fan.real + 1j * skeleton.roots.imag * fan.imag)
    )
    levels.append(np.full(len(fan), -0.5))
    nodes += [0] * len(fan)
    return np.concatenate(points), np.concatenate(levels), nodes


def _centres(anchors: Places, reaches: Floats, sides: Places, sizes: Places | complex) -> Places:
    pushed = (2 * sides.real).clip(-1, 1) * sizes.real + 1j * (1.2 * sides.imag).clip(-1, 1) * sizes.imag
    return np.asarray(anchors + sides * reaches + pushed / 2)


def _boxes(centres: Places, sizes: Places | complex) -> Floats:
    low, high = centres - sizes / 2, centres + sizes / 2
    return np.stack([low.real, low.imag, high.real, high.imag], axis=1)


def _inside(picture: Box, boxes: Floats) -> Floats:
    edges = np.array(picture) + (0.02, STRIP + 0.01 - _AIR, -0.02, -0.01)
    return np.asarray(((boxes - edges) * (1, 1, -1, -1)).min(axis=1))


def _gaps(boxes: Floats, others: Floats) -> Floats:
    """Between each box and each other; negative where they overlap."""
    return np.asarray(np.maximum(boxes[:, None, :2] - others[:, 2:], others[:, :2] - boxes[:, None, 2:]).max(axis=2))


def _distances(boxes: Floats, places: Places) -> Floats:
    left, bottom, right, top = boxes.T[..., None]
    return np.asarray(
        np.hypot(places.real - places.real.clip(left, right), places.imag - places.imag.clip(bottom, top))
    )
