"""A background that is split by a field, or softly.

Each side is a picture of its own, and the two are mixed once, at the end. Clipping each batch by the boundary's
coverage instead would let the ground show through along it. Most blocks of pixels lie wholly on one side, and are drawn
only once, into the first target. A block that may lie on both has its left picture there, and its right in a second.
"""

import math

import numpy as np

from pellucid.engine.arrays import Floats
from pellucid.engine.render.background import Background, Region
from pellucid.engine.render.blending import BLEND_FUNCTIONS
from pellucid.engine.render.blocks import BOTH, LEFT, RIGHT, GridPlacement, block_sides
from pellucid.engine.render.fields import even_fade, field_program, field_texels, normalised
from pellucid.engine.render.geometry import BLUR_REACH, Projection, Window
from pellucid.engine.render.gpu import Gpu, PixelFormat, RenderTarget
from pellucid.engine.render.side_masks import MASKED_LEVELS, SideMasks, Sides
from pellucid.engine.shapes.batch import Side
from pellucid.engine.shapes.box import Box
from pellucid.engine.shapes.color import to_linear
from pellucid.engine.shapes.field import ScalarField
from pellucid.engine.shapes.split import Split

_SHOWN_IN: dict[Side | None, Sides | None] = {None: None, "left": (LEFT, BOTH), "right": (BOTH, RIGHT)}
_WEIGHTS = PixelFormat("f4", 1)
_LEAST_SIGMA_IN_TEXELS, _COARSEST_WEIGHTS = 4, 3


class FieldBackground(Background):
    """The two pictures of a split background, in one window."""

    def __init__(self, gpu: Gpu, masks: SideMasks, split: Split, projection: Projection, window: Window) -> None:
        field = split.field or _straight_field(split, projection)
        grid, softness = normalised(field.values, split.softness)
        placement = _placement(field, projection, window)
        masks.update(window, block_sides(grid, float(softness), placement, window))
        self._masks = masks

        left_color, right_color = to_linear(np.array(split[:2]))
        rows, columns = field.values.shape
        fade = tuple(even_fade(left_color, right_color))
        self._uniforms = {"grid": (columns - 1, rows - 1), "blur": (*fade, float(softness))}
        self._placement, self._weight_level = placement, _weight_level(grid, float(softness), placement)
        gpu.data_texture("split").fill(field_texels(grid))

        whole, left, right = (masks.region("first", 0, sides) for sides in (None, (LEFT, BOTH), (RIGHT, RIGHT)))
        self._second = second = masks.region("second", 0, (BOTH, BOTH))
        colors = {left: left_color, right: right_color, second: right_color}
        patches = _not_empty({None: [left, right, second], "left": [left], "right": [right, second]})
        super().__init__(gpu, whole.target, colors, patches, patches | _not_empty({None: [whole, second]}))

    def pyramid_level(self, level: int, side: Side | None, window: Window) -> Region:
        """As `Background.pyramid_level`. The finer levels are drawn only where the side shows."""
        if level >= MASKED_LEVELS:
            return super().pyramid_level(level, side, window)
        return self._masks.region("first", level, _SHOWN_IN[side]).within(window)

    def finish(self) -> RenderTarget:
        """The picture, with its two sides mixed along the boundary."""
        first = super().finish()
        if self._second.window.empty:
            return first
        program = field_program(self._gpu, "split", WEIGHTS=int(not self._weight_level), PICTURE=1)
        if self._weight_level:
            program.set_uniforms(placement=self._draw_weights(first.window))
        else:
            program.set_uniforms(placement=self._placement, **self._uniforms)
            self._gpu.data_texture("split").use(0)
        program.set_uniforms(right_picture=1)
        self._second.target.bind_texture(1, smooth=False)
        self._second._replace(target=first).cover(self._gpu, program, BLEND_FUNCTIONS["over"])
        return first

    def _draw_weights(self, window: Window) -> tuple[float, ...]:
        """Bind a coarse texture of the right side's weights, and give the scale and offset from the window into it."""
        texel, coarse = 2**self._weight_level, self._second.window
        for _ in range(self._weight_level):
            coarse = coarse.halved()
        target = self._gpu.target("weights", coarse, _WEIGHTS)
        x, y = coarse.x * texel - window.x, coarse.y * texel - window.y
        x_step, y_step, x_start, y_start = self._placement
        program = field_program(self._gpu, "split", WEIGHTS=1, PICTURE=0)
        placement = (x_step * texel, y_step * texel, x_start + x * x_step, y_start + y * y_step)
        program.set_uniforms(placement=placement, texel=texel, **self._uniforms)
        self._gpu.data_texture("split").use(0)
        Region(target, coarse).cover(self._gpu, program, None)
        target.bind_texture(0, smooth=True)
        width, height = (side * texel for side in target.texture.size)
        return 1 / width, 1 / height, -x / width, -y / height

    def _fill(self, patch: Region, part: Window) -> None:
        if not part.empty:
            program = self._gpu.program("blocks")
            program.set_uniforms(fill=tuple(self.colors[patch]))
            patch.within(part).cover(self._gpu, program, None)


def _straight_field(split: Split, projection: Projection) -> ScalarField:
    """The distance to the right of the split's x, as far as its softness and antialiasing reach."""
    reach = 2 * BLUR_REACH * (split.softness + 1 / projection.scale)
    return ScalarField([[-reach, reach]] * 2, Box.about(split.x, 2 * reach, 2))


def _placement(field: ScalarField, projection: Projection, window: Window) -> GridPlacement:
    (rows, columns), box, scale = field.values.shape, field.box, projection.scale
    x_step, y_step = (columns - 1) / (box.width * scale), (1 - rows) / (box.height * scale)
    left, bottom = projection.width / 2 + box.left * scale, projection.height / 2 - box.bottom * scale
    return GridPlacement(x_step, y_step, (window.x - left) * x_step, (window.y - bottom) * y_step)


def _weight_level(grid: Floats, softness: float, placement: GridPlacement) -> int:
    """The level of the pyramid at which a soft boundary's weights can be found, or 0 to find them at every pixel."""
    if not softness:
        return 0
    steepest = math.hypot(
        abs(np.diff(grid)).max() * placement.x_step, abs(np.diff(grid, axis=0)).max() * placement.y_step
    )
    level = min(int(math.log2(max(softness / (steepest + 1e-30) / _LEAST_SIGMA_IN_TEXELS, 1))), _COARSEST_WEIGHTS)
    # At level 1 the whole boundary's bounds would cost more than its blocks do.
    return level if level > 1 else 0


def _not_empty(regions: dict[Side | None, list[Region]]) -> dict[Side | None, list[Region]]:
    return {side: [region for region in regions[side] if not region.window.empty] for side in regions}
