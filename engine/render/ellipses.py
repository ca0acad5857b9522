"""Sorting ellipses by level, and by the cheapest way that draws each exactly."""

from collections.abc import Iterator
from enum import IntEnum
from functools import partial

import moderngl
import numpy as np
from numpy.typing import NDArray

from pellucid.engine.color import Floats
from pellucid.engine.ellipses import Ellipses
from pellucid.engine.render.geometry import LEAST_VARIANCE, REACH, Draw, Lens, Window, added_variance, level_for
from pellucid.engine.render.gpu import Gpu, Mesh, Program
from pellucid.engine.render.ink import ink_of

_LARGE_IN_TEXELS = 28
_THINNEST = 1e-4
_SIDES = 20
_MOST_ORDERED_DRAWS = 64


class _Way(IntEnum):
    SMALL = 0
    """A gentle edge, on one rectangle."""
    LARGE_RING = 1
    """A gentle edge, on a mesh that leaves out the middle."""
    LARGE_FILL = 2
    """The same, and a plain polygon for the middle."""
    TIGHT_FILL = 3
    TIGHT_RING = 4
    ANY = 5


# For each way: the meshes that it draws, each with the shader's GENTLE, FILLS and RINGS.
_PASSES = {
    _Way.SMALL: [("box", 1, 0, 0)],
    _Way.LARGE_RING: [("rim", 1, 0, 0)],
    _Way.LARGE_FILL: [("rim", 1, 0, 0), ("core", 0, 0, 0)],
    _Way.TIGHT_FILL: [("box", 0, 1, 0)],
    _Way.TIGHT_RING: [("box", 0, 0, 1)],
    _Way.ANY: [("box", 1, 1, 1)],
}


def ellipse_draws(gpu: Gpu, batch: Ellipses, lens: Lens, borrowed: list[Mesh]) -> Iterator[Draw]:
    seen = batch.outlines(lens.camera)
    x, y = lens.width / 2 + seen.x * lens.scale, lens.height / 2 - seen.y * lens.scale
    major, minor = seen.major * lens.scale, np.maximum(seen.minor * lens.scale, _THINNEST)
    half_width, blur = batch.width * seen.scale * (lens.scale / 2), batch.blur * seen.scale * lens.scale

    ordered = batch.blend == "over"
    level = level_for(blur * (not ordered))
    sigma = np.sqrt(np.maximum(blur * blur + added_variance(level), LEAST_VARIANCE))
    texel, reach = 2.0**level, half_width + REACH * sigma
    gentle = reach * major < 0.9 * minor * minor
    large = minor - reach > _LARGE_IN_TEXELS * texel
    ring = half_width > 0
    way = np.where(gentle, large * (_Way.LARGE_FILL - ring), _Way.TIGHT_FILL + ring)

    cos, sin = np.cos(seen.angle), -np.sin(seen.angle)
    light_x, light_y = np.cos(batch.light), -np.sin(batch.light)
    toward_light = np.hypot(major * (cos * light_x + sin * light_y), minor * (cos * light_y - sin * light_x))
    slope = batch.shade / 2 * texel / (toward_light + half_width + sigma)
    place = (x / texel, y / texel, cos, sin)
    shape = (major / texel, minor / texel, half_width / texel, sigma / texel)
    shade = (1 - batch.shade / 2, slope * light_x, slope * light_y, gentle)
    instances = np.array([*place, *shape, *ink_of(batch).T, *shade], "f4").T
    across, down = (np.hypot(major * a, minor * b) + half_width + REACH * blur + 2 for a, b in ((cos, sin), (sin, cos)))
    edges = np.array([x - across, y - down, x + across, y + down])

    shown = np.flatnonzero((batch.opacity > 0) & (major > _THINNEST) & (minor + half_width > _THINNEST))
    for rows, chosen in _in_order(shown, way) if ordered else _by_level(shown, way, level):
        bounds = Window.around(*edges[:2, rows].min(axis=1).tolist(), *edges[2:, rows].max(axis=1).tolist())
        for cover, gentle_edge, fills, rings in _PASSES[chosen]:
            program = gpu.program("ellipse", GENTLE=gentle_edge, FILLS=fills, RINGS=rings)
            mesh = gpu.mesh((program, cover), partial(_new_mesh, gpu, program, cover))
            mesh.fill(np.ascontiguousarray(instances[rows]))
            borrowed.append(mesh)
            yield Draw(int(level[rows[0]]), bounds, partial(_paint, program, mesh, len(rows)))


_Rows = NDArray[np.int64]


def _by_level(rows: _Rows, way: _Rows, level: _Rows) -> list[tuple[_Rows, _Way]]:
    groups = (level * len(_Way) + way)[rows]
    return [(rows[groups == group], _Way(int(group) % len(_Way))) for group in np.flatnonzero(np.bincount(groups))]


def _in_order(rows: _Rows, way: _Rows) -> list[tuple[_Rows, _Way]]:
    """Stretches of one way. A large fill stands alone, because its two meshes would interleave with its neighbours'."""
    ways = way[rows]
    starts = np.flatnonzero((ways[1:] != ways[:-1]) | (ways[1:] == _Way.LARGE_FILL)) + 1
    if len(starts) >= _MOST_ORDERED_DRAWS:
        return [(rows, _Way.SMALL if ways.max() <= _Way.LARGE_FILL else _Way.ANY)]
    return [(stretch, _Way(way[stretch[0]])) for stretch in np.split(rows, starts) if len(stretch)]


def _paint(program: Program, mesh: Mesh, count: int, window: Window, gain: float) -> None:
    program.set(window, gain=gain)
    mesh.array.render(moderngl.TRIANGLE_STRIP, instances=count)


def _new_mesh(gpu: Gpu, program: Program, cover: str) -> Mesh:
    corners, instances = gpu.constant(cover, lambda: _corners(cover)), gpu.context.buffer(reserve=64, dynamic=True)
    layout = [(corners, "4f", "corner"), (instances, "4f 4f 4f 4f/i", "in_place", "in_shape", "in_ink", "in_shade")]
    return Mesh(gpu.context.vertex_array(program.compiled, layout), instances)


def _corners(cover: str) -> Floats:
    if cover == "box":
        return np.array([(x, y, 0, 1) for y in (-1, 1) for x in (-1, 1)], "f4")
    if cover == "rim":
        points = [(side % _SIDES, push) for side in range(_SIDES + 1) for push in (1, -1)]
    else:
        points = [((side + 1) // 2 if side % 2 else -side // 2 % _SIDES, -1) for side in range(_SIDES)]
    turn = 2 * np.pi / _SIDES
    return np.array(
        [(np.cos(side * turn), np.sin(side * turn), push, 1 / np.cos(turn / 2)) for side, push in points], "f4"
    )
