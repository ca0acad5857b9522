"""Drawing ellipses: grouped by level of the pyramid, and by the cheapest method that is exact for each.

An ellipse's reach is how far it extends from its outline: half a ring's width, plus the blur's cut-off. Its tightness
is that reach over the smallest radius of curvature.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pellucid.engine.arrays import Floats
from pellucid.engine.render.blending import source_color
from pellucid.engine.render.geometry import (
    BLUR_REACH,
    MIN_VARIANCE,
    DrawCall,
    Projection,
    Window,
    added_variance,
    pyramid_level,
)
from pellucid.engine.render.gpu import Gpu, Mesh
from pellucid.engine.shapes.batch import concatenated
from pellucid.engine.shapes.ellipses import Ellipses

_LARGE_IN_TEXELS = 28
"""The radius of plain middle from which a mesh along the edge is cheaper than one rectangle."""
_THINNEST = 1e-4
"""In pixels. Anything thinner is not drawn."""
_GENTLE_FILL, _GENTLE_RING = 1.1, 0.8
"""The tightness below which the distance to the edge gives the coverage."""
_ONE_STEP_TIGHTNESS = 0.06
"""Below it, one step finds that distance. The rounder an ellipse and the thinner a ring, the tighter it may be."""
_SORTED_BY_STEPS = 48
"""From so many ellipses on, those that need fewer steps are worth draw calls of their own."""
_THIN_IN_SIGMAS = 0.15
"""The half-width below which a ring is blurred as a line."""
_TIP_IN_REACHES = 3.0
"""How far from each tip of a flat ellipse the integral is needed."""
_FLAT_IN_REACHES = 10
"""The major radius from which a tight ellipse counts as flat."""
_POLYGON_SIDES = 16
_MAX_ORDERED_DRAWS = 64
"""An "over" batch that would need more draw calls is drawn in one, by a method that suits all its rows."""


class _Method(IntEnum):
    """How an ellipse is drawn. `_PASSES` gives the mesh and the formulas of each of a method's draw calls."""

    SMALL = 0
    """A gentle edge, on one rectangle."""
    LARGE_RING = 1
    """A gentle edge, on a mesh that leaves out the middle."""
    LARGE_FILL = 2
    """The same, and a plain polygon for the middle."""
    TIGHT_FILL = 3
    """The integral along the outline, on one rectangle."""
    TIGHT_RING = 4
    THIN_RING = 5
    """The same for a ring so thin beside its blur that it counts as a line."""
    FLAT = 6
    """Nearly edge-on: a formula along the flanks, and the integral only round the tips."""
    ANY_FILL = 7
    """The shader chooses for each ellipse, and none is a ring."""
    ANY = 8
    """The same with rings, which is slowest."""


class _Coverage(IntEnum):
    """The shader's formulas for coverage, as bits."""

    GENTLE = 1
    FILLS = 2
    RINGS = 4
    FLANK = 8
    THIN = 16


_PASSES: dict[int, list[tuple[str, int]]] = {
    _Method.SMALL: [("box", _Coverage.GENTLE)],
    _Method.LARGE_RING: [("rim", _Coverage.GENTLE)],
    _Method.LARGE_FILL: [("rim", _Coverage.GENTLE), ("core", 0)],
    _Method.TIGHT_FILL: [("box", _Coverage.FILLS)],
    _Method.TIGHT_RING: [("box", _Coverage.RINGS)],
    _Method.THIN_RING: [("box", _Coverage.RINGS | _Coverage.THIN)],
    _Method.FLAT: [("flanks", _Coverage.FLANK), ("tips", _Coverage.FILLS | _Coverage.RINGS)],
    _Method.ANY_FILL: [("box", _Coverage.GENTLE | _Coverage.FILLS)],
    _Method.ANY: [("box", _Coverage.GENTLE | _Coverage.FILLS | _Coverage.RINGS)],
}
_Rows = NDArray[np.int64]


class _Packed(NamedTuple):
    """Ellipses ready for the GPU. `instances` is rows x 16, as in ellipse.glsl, and `shown` lists the visible rows."""

    instances: Floats
    edges: Floats
    """Left, top, and minus right and bottom, so that one minimum bounds them all."""
    needs: _Rows
    """Rows x 3: the steps that find the distance to the edge, and whether it has a hole, and a shade."""
    level: _Rows
    method: _Rows
    shown: _Rows


def ellipse_draws(
    gpu: Gpu, batches: Sequence[Ellipses], projection: Projection
) -> Iterator[tuple[int, DrawCall, Mesh]]:
    """Draw calls for batches of one space, each with its batch's index and the mesh that it has borrowed."""
    batch_index = np.repeat(np.arange(len(batches)), [len(batch) for batch in batches])
    ordered, dye = np.array([(batch.blend == "over" and len(batch) > 1, batch.blend == "dye") for batch in batches])[
        batch_index
    ].T
    sizes = np.bincount(batch_index)[batch_index]
    packed = _pack(concatenated(batches), projection, ordered, dye)
    method, rows = packed.method, packed.shown
    if not len(rows):
        return
    # Where order matters, a shape of two meshes stands alone, since they would interleave with its neighbours'.
    alone = ordered & ((method == _Method.LARGE_FILL) | (method == _Method.FLAT))
    switches = np.bincount(batch_index[1:], ordered[1:] & (alone[1:] | (method[1:] != method[:-1])), len(batches))
    for index in np.flatnonzero(switches > _MAX_ORDERED_DRAWS).tolist():
        mine = batch_index == index
        general = _Method.ANY if batches[index].width.any() else _Method.ANY_FILL
        method[mine], alone[mine] = _Method.SMALL if method[mine].max() <= _Method.LARGE_FILL else general, False
    stepped = (packed.needs[:, 0] > 1) & ~ordered & (method <= _Method.LARGE_FILL) & (sizes >= _SORTED_BY_STEPS)
    sort = (packed.level * len(_Method) + method) * 2 + stepped
    rows = rows[np.lexsort(((sort * ~ordered)[rows], batch_index[rows]))]
    first, second = rows[:-1], rows[1:]
    starts = [
        0,
        *(
            np.flatnonzero((batch_index[first] != batch_index[second]) | (sort[first] != sort[second]) | alone[second])
            + 1
        ),
    ]
    instances, heads = packed.instances[rows], rows[starts]
    bounds = np.minimum.reduceat(packed.edges[rows], starts).tolist()
    needs = np.maximum.reduceat(packed.needs[rows], starts).T
    groups = np.array(
        [starts, [*starts[1:], len(rows)], batch_index[heads], packed.level[heads], method[heads], *needs]
    )

    for (start, end, index, level, chosen, steps, holes, shaded), (left, top, right, bottom) in zip(
        groups.T.tolist(), bounds, strict=True
    ):
        window = Window.around(left, top, -right, -bottom)
        for mesh_shape, coverage in _PASSES[chosen]:
            # Each variant is compiled when it is first drawn, so there is one only where it saves much.
            own_steps, own_holes = (steps, holes) if coverage == _Coverage.GENTLE else (3, 1)
            kind = (mesh_shape, coverage, own_steps, own_holes, int(coverage != 0 or shaded), batches[index].coats)
            mesh = gpu.borrow_mesh(kind, partial(_new_mesh, gpu, *kind))
            mesh.fill(instances[start:end])
            yield index, DrawCall(level, window, partial(mesh.draw_instances, end - start)), mesh


def _pack(batch: Ellipses, projection: Projection, ordered: NDArray[np.bool_], dye: NDArray[np.bool_]) -> _Packed:
    """Project ellipses and choose their methods. Rows that must be drawn in their order stay at level 0."""
    seen, scale = batch.outlines(projection.camera), projection.scale
    x, y = projection.width / 2 + seen.x * scale, projection.height / 2 - seen.y * scale
    major, minor = seen.major * scale, np.maximum(seen.minor * scale, _THINNEST)
    half_width, blur = batch.width * seen.scale * (scale / 2), batch.blur * seen.scale * scale

    level = pyramid_level(blur * ~ordered)
    sigma = np.sqrt(np.maximum(blur * blur + added_variance(level), MIN_VARIANCE))
    texel, reach, ring = 2.0**level, half_width + BLUR_REACH * sigma, half_width > 0
    tightness = reach * major / (minor * minor)
    gentle = tightness < np.where(ring, _GENTLE_RING, _GENTLE_FILL)
    oblong = (1 - (minor / np.maximum(major, minor)) ** 2) ** 2
    bent = tightness * np.minimum(oblong * (1 + half_width / sigma), 1) >= _ONE_STEP_TIGHTNESS
    needs = np.array([1 + bent * (1 + ring), ring, batch.shade != 0]).T
    large = minor - reach > _LARGE_IN_TEXELS * texel
    thin = half_width < np.minimum(_THIN_IN_SIGMAS * sigma, minor * minor / np.maximum(major, minor))
    tight = np.where(major > _FLAT_IN_REACHES * reach, _Method.FLAT, _Method.TIGHT_FILL + ring * (1 + thin))
    method = np.where(gentle, large * (_Method.LARGE_FILL - ring), tight)

    cos, sin = np.cos(seen.angle), -np.sin(seen.angle)
    toward_light = np.hypot(major * np.cos(batch.light - seen.angle), minor * np.sin(batch.light - seen.angle))
    slope = batch.shade / 2 * texel / (toward_light + half_width + sigma)
    sizes = np.array([x, y, major, minor, half_width, sigma]) / texel
    shade = (1 - batch.shade / 2, slope * np.cos(batch.light), -slope * np.sin(batch.light), gentle)
    instances = np.array([cos, sin, *sizes, *source_color(batch, dye[:, None]).T, *shade], "f4").T
    margin = half_width + BLUR_REACH * blur + 2
    across, down = np.hypot(major * cos, minor * sin) + margin, np.hypot(major * sin, minor * cos) + margin
    shown = np.flatnonzero((batch.opacity > 0) & (major > _THINNEST) & (minor + half_width > _THINNEST))
    return _Packed(instances, np.array([x - across, y - down, -x - across, -y - down]).T, needs, level, method, shown)


def _new_mesh(gpu: Gpu, mesh_shape: str, coverage: int, steps: int, holes: int, shaded: int, coats: int) -> Mesh:
    program = gpu.program(
        "ellipse", COVERAGE=int(coverage), TIP=_TIP_IN_REACHES, STEPS=steps, HOLES=holes, SHADED=shaded, COATS=coats
    )
    corners, instances = (
        gpu.constant(mesh_shape, lambda: _corners(mesh_shape)),
        gpu.context.buffer(reserve=64, dynamic=True),
    )
    layout = [(corners, "4f", "corner"), (instances, "4f 4f 4f 4f/i", "in_pose", "in_shape", "in_color", "in_shade")]
    return Mesh(program, gpu.context.vertex_array(program.compiled, layout), instances)


def _corners(mesh_shape: str) -> Floats:
    """The triangle strip of one instance, as rows of the shader's `corner`."""
    if mesh_shape in ("box", "flanks"):
        return np.array([(x, y, 0, mesh_shape == "flanks") for x in (-1, 1) for y in (-1, 1)], "f4")
    if mesh_shape == "tips":
        left, right = ([(x, y, 0, inner) for inner in (0, 1) for y in (-1, 1)] for x in (-1, 1))
        # Repeated corners make empty triangles, which bridge the gap.
        return np.array([*left, left[-1], right[0], *right], "f4")
    if mesh_shape == "rim":
        points = [(side % _POLYGON_SIDES, push) for side in range(_POLYGON_SIDES + 1) for push in (1, -1)]
    else:
        points = [((side + 1) // 2 if side % 2 else -side // 2 % _POLYGON_SIDES, -1) for side in range(_POLYGON_SIDES)]
    turn = 2 * np.pi / _POLYGON_SIDES
    return np.array(
        [(np.cos(side * turn), np.sin(side * turn), push, 1 / np.cos(turn / 2)) for side, push in points], "f4"
    )
