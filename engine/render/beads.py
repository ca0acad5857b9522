"""Drawing beads: a whole batch in one call, with one look-up in the atlas for each pixel."""

from collections.abc import Iterator
from functools import lru_cache, partial

import moderngl
import numpy as np
from numpy.typing import NDArray

from pellucid.engine.arrays import Floats
from pellucid.engine.render.geometry import DrawCall, Projection, Window
from pellucid.engine.render.gpu import Gpu, Mesh, Program
from pellucid.engine.shapes.beads import Atlas, Beads
from pellucid.engine.shapes.color import to_linear

_ATTRIBUTES = ("in_circle", "in_tile", "in_offset", "in_opacity")
_SMALLEST_RADIUS = 0.8
"""In pixels. A smaller bead is drawn at this size and fainter, so that it keeps its light as it crosses the grid."""
_FEWEST_TEXELS_PER_PIXEL = 0.8
_CONTRAST_RANGE = (0.25, 1.5)
"""How far a picture's contrast may follow when its colour is made darker or lighter."""


def bead_draws(gpu: Gpu, batch: Beads, projection: Projection) -> Iterator[tuple[DrawCall, Mesh]]:
    """The batch's one draw call, with the mesh that it has borrowed."""
    seen = batch.seen_by(projection.camera).project(batch.x, batch.y, batch.z)
    radius = batch.radius * seen.scale * projection.scale
    shown = np.flatnonzero(radius * batch.opacity > 0)
    if not len(shown):
        return
    x, y = projection.width / 2 + seen.x * projection.scale, projection.height / 2 - seen.y * projection.scale
    opacity = batch.opacity * np.minimum(radius / _SMALLEST_RADIUS, 1) ** 2
    radius = np.maximum(radius, _SMALLEST_RADIUS)
    reach, picture = radius + 0.5, batch.picture.astype(int)

    # Colours are worked out as square roots of light, which is how the atlas holds them.
    wanted, own = np.sqrt(to_linear(batch.color)), np.sqrt(to_linear(batch.atlas.colors))[picture]
    contrast = (wanted.sum(axis=1) / np.maximum(own.sum(axis=1), 1e-3)).clip(*_CONTRAST_RANGE) * (1 - batch.haze)
    columns = (
        *(x, y, reach, reach / (1 + batch.feather * radius)),
        *_tiles(batch.atlas, picture, radius, batch.mirrored),
        *((wanted - own * contrast[:, None]).T),
        *(contrast, opacity),
    )
    rows = np.array(columns, "f4").T[shown]
    program = gpu.program("bead")
    mesh = gpu.borrow_mesh(program, partial(_new_mesh, gpu, program))
    # Four plain vertices each: a software rasteriser sets every instance up as a draw of its own.
    mesh.fill(rows.repeat(4, axis=0), _triangles(1 << len(rows).bit_length())[: len(rows)])
    x, y, reach = rows[:, :3].T
    bounds = Window.around((x - reach).min(), (y - reach).min(), (x + reach).max(), (y + reach).max())
    yield DrawCall(0, bounds, partial(_draw, gpu, mesh, batch.atlas, len(rows))), mesh


def _tiles(atlas: Atlas, picture: NDArray[np.int64], radius: Floats, mirrored: bool) -> tuple[Floats, ...]:
    """The middle and the half-size of each bead's tile, in texture coordinates, at the level that suits its radius."""
    sides = np.array(atlas.sides)
    level = np.maximum(np.searchsorted(-sides, -2 * _FEWEST_TEXELS_PER_PIXEL * radius, side="right") - 1, 0)
    side, top = sides[level], (atlas.rows * (sides.cumsum() - sides))[level]
    row, column = np.divmod(picture, atlas.columns)
    height, width, _ = atlas.texels.shape
    half = (side - 1) / 2  # To the middle of the outer texels, so that no neighbour shows.
    across = -half if mirrored else half
    return (column + 0.5) * side / width, (top + (row + 0.5) * side) / height, across / width, half / height


@lru_cache(maxsize=24)
def _triangles(count: int) -> NDArray[np.uint32]:
    """Count x 6 indices: two triangles for each four vertices."""
    return (4 * np.arange(count)[:, None] + (0, 1, 2, 2, 1, 3)).astype(np.uint32)


def _new_mesh(gpu: Gpu, program: Program) -> Mesh:
    vertices, indices = (gpu.context.buffer(reserve=52, dynamic=True) for _ in range(2))
    array = gpu.context.vertex_array(program.compiled, [(vertices, "4f 4f 4f 1f", *_ATTRIBUTES)], indices)
    return Mesh(program, array, vertices, indices)


def _draw(gpu: Gpu, mesh: Mesh, atlas: Atlas, count: int, window: Window, gain: float) -> None:
    gpu.image_cache.get(atlas, lambda: atlas.texels).use(0)
    mesh.program.set_window(window, gain=gain)
    mesh.array.render(moderngl.TRIANGLES, vertices=6 * count)
