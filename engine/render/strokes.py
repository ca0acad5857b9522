"""Packing curves for the GPU, once for each batch."""

from collections.abc import Callable
from functools import partial
from typing import cast

import moderngl
import numpy as np

from pellucid.engine.render.geometry import EVERYWHERE, LEAST_VARIANCE, Draw, Lens, Window, added_variance, level_for
from pellucid.engine.render.gpu import Gpu, Mesh, Program
from pellucid.engine.render.ink import ink_of
from pellucid.engine.shapes.strokes import Strokes

_FLOATS_PER_VERTEX = 12
_STRIDE = 4 * _FLOATS_PER_VERTEX
_RESTART = 0xFFFFFFFF
_REACH = 3.0


def upload_strokes(gpu: Gpu, batch: Strokes, borrowed: list[Mesh]) -> Callable[[Strokes, Lens], Draw]:
    """Returns what makes the batch's draw for any camera and span."""
    program = gpu.program("stroke", STROKE_REACH=_REACH)
    mesh = gpu.mesh(program, partial(_new_mesh, gpu, program))
    borrowed.append(mesh)
    curves, count = batch.x.shape
    # Each curve gains two points at each end: one for its soft cap, and one that only serves as a neighbour.
    # The buffer is read three times, two vertices apart, as the point before, the point itself and the one after.
    source = np.arange(-2, count + 2).clip(0, count - 1)
    points = np.zeros((curves, count + 4, _FLOATS_PER_VERTEX), "f4")
    for column, values in enumerate((batch.x, batch.y, batch.z, batch.width / 2, batch.blur)):
        points[..., column] = values[:, source]
    points[..., 5] = source / (count - 1)
    points[..., 7:11] = ink_of(batch, batch.blend == "dye")[:, source]
    points[:, 1, 11], points[:, -2, 11] = -1, 1
    # A cap lies on its end point, so it finds its heading from a neighbour mirrored through that point.
    points[:, 0, :3], points[:, -1, :3] = (
        2 * points[:, 2, :3] - points[:, 3, :3],
        2 * points[:, -3, :3] - points[:, -4, :3],
    )
    vertices = np.repeat(points[:, :, None], 2, axis=2)
    vertices[..., 6] = (1, -1)
    indices = np.arange(curves * (count + 4) * 2, dtype="u4").reshape(curves, -1)[:, :-3].copy()
    indices[:, -1] = _RESTART
    mesh.fill(vertices, indices)
    least_blur = float(batch.blur.min()) if batch.blend != "over" else 0.0
    box = np.meshgrid(*((values.min(), values.max()) for values in (batch.x, batch.y, batch.z)))
    return partial(_draw, program, mesh, indices.size, least_blur, box)


def _draw(
    program: Program,
    mesh: Mesh,
    indices: int,
    least_blur: float,
    box: tuple[np.ndarray, ...],
    batch: Strokes,
    lens: Lens,
) -> Draw:
    camera = batch.seen_by(lens.camera)
    level = level_for(least_blur * camera.project(*box).scale.min() * lens.scale)
    texel = 2.0 ** int(level)
    matrix = np.diag([1 / texel, 1 / texel, 1]) @ lens.to_pixels @ camera.matrix
    start, end, soft = batch.span
    soft = max(soft, 1e-4)

    def paint(window: Window, gain: float) -> None:
        program.set(
            window,
            camera=tuple(matrix.T.flat),
            scale=camera.zoom * lens.scale / texel,
            variance=(float(added_variance(level)) / texel**2, LEAST_VARIANCE),
            # The fades lie outside the curve when the span is whole.
            span=(start * (1 + soft) - soft, end * (1 + soft), 1 / soft),
            gain=gain,
        )
        mesh.array.render(moderngl.TRIANGLE_STRIP, vertices=indices)

    return Draw(int(level), EVERYWHERE, paint)


def _new_mesh(gpu: Gpu, program: Program) -> Mesh:
    vertices, indices = (gpu.context.buffer(reserve=_STRIDE * 8, dynamic=True) for _ in range(2))
    array = gpu.context.vertex_array(program.compiled, [], index_buffer=indices)
    here = 2 * _FLOATS_PER_VERTEX
    for name, size, start in (
        ("before", 3, 0),
        ("here", 3, here),
        ("in_form", 4, here + 3),
        ("in_ink", 4, here + 7),
        ("cap", 1, here + 11),
        ("after", 3, 2 * here),
    ):
        attribute = cast(moderngl.Attribute, program.compiled[name])
        array.bind(attribute.location, "f", vertices, f"{size}f", offset=4 * start, stride=_STRIDE)
    return Mesh(array, vertices, indices)
