"""Drawing images: each is a mix of at most two rungs of its picture's ladder."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial

import numpy as np

from pellucid.engine.render.cards import Plane, card_bounds, draw_card, pixels_per_unit, planes_of
from pellucid.engine.render.geometry import REACH, Draw, Lens, Window
from pellucid.engine.render.gpu import Gpu
from pellucid.engine.render.pictures import Pictures
from pellucid.engine.render.texels import BLURS, Outline
from pellucid.engine.shapes.color import to_linear
from pellucid.engine.shapes.images import Images, Picture
from pellucid.engine.shapes.scene import Scene

_FAINT = 0.1
_FAINTEST_SHARE = 0.004
_UNSEEN_BLUR = 0.2
"""In pixels."""
_HANDOVER = 0.25
"""The part of each octave over which one halving fades into the next."""


def image_draws(gpu: Gpu, pictures: Pictures, batch: Images, lens: Lens) -> Iterator[Draw]:
    columns = np.column_stack([batch.size, batch.blur, batch.boxes(), to_linear(batch.color), batch.opacity]).tolist()
    for picture, plane, (size, blur, left, bottom, right, top, *tint) in zip(
        batch.pictures, planes_of(batch, lens), columns, strict=True
    ):
        if size > 0 and tint[3] > 0:
            blur = min(blur / size, BLURS[-1])
            reach = REACH * blur
            if bounds := card_bounds(plane, (left - reach, bottom - reach, right + reach, top + reach)):
                yield Draw(0, bounds, partial(_paint, gpu, pictures, picture, plane, blur, tint, batch.blend == "dye"))


def _paint(
    gpu: Gpu,
    pictures: Pictures,
    picture: Picture,
    plane: Plane,
    blur: float,
    tint: list[float],
    dye: bool,
    window: Window,
    gain: float,
) -> None:
    least, most = pixels_per_unit(plane)
    blur *= blur * most > _UNSEEN_BLUR
    outline = pictures.outline(picture, blurs=blur > 0)
    numbers, share = _rungs(outline, max(least, 1e-3), blur)
    maps = {}
    # All are fetched before any is bound, since making a texture disturbs the bindings.
    for unit, (texture, (left, bottom, right, top)) in enumerate([pictures.rung(picture, each) for each in numbers]):
        texture.use(unit)
        maps[unit] = (1 / (right - left), 1 / (bottom - top), left / (left - right), top / (top - bottom))
    program = gpu.program("card", TEXT=0, MIXED=len(numbers) - 1)
    program.set(window, first_map=maps[0], second=1, second_map=maps[len(numbers) - 1], blend=share)
    left, bottom, right, top = outline.box
    # A halving's texels overhang the picture. An enlarged picture ends at its own edge.
    reach = REACH * blur + (2 ** -min(numbers) / outline.pixels if min(numbers) < 0 else 0.25 / max(most, 1))
    box = (left - reach, bottom - reach, right + reach, top + reach)
    draw_card(gpu, program, plane, box, tint, gain, dye, outline.cuts)


def _rungs(outline: Outline, pixels: float, blur: float) -> tuple[list[int], float]:
    """The one or two rungs for a picture whose longer side takes so many pixels, and the second's share."""
    level, beyond = divmod(min(max(math.log2(outline.pixels / pixels), 0), outline.halvings), 1)
    if blur:
        rung = min(bisect_right(BLURS, blur), len(BLURS) - 1) - 1
        numbers, share = [rung or -int(level), rung + 1], (blur - BLURS[rung]) / (BLURS[rung + 1] - BLURS[rung])
    else:
        numbers, share = [-int(level), -int(level) - 1], 1 - (1 - beyond) / _HANDOVER
    return (numbers, share) if share > _FAINTEST_SHARE else (numbers[:1], 0.0)


def pixel_ratios(scene: Scene, lens: Lens) -> dict[Picture, float]:
    """Each picture's own pixels for one of the output's, where it is largest. Faint or blurred ones don't count."""
    spans: dict[Picture, float] = {}
    for batch in (batch for batch in scene.batches if isinstance(batch, Images)):
        side = batch.size * batch.seen_by(lens.camera).project(batch.x, batch.y, batch.z).scale * lens.scale
        left, bottom, right, top = batch.extents(lens.camera).T * lens.scale * 2
        inside = (left < lens.width) & (right > -lens.width) & (bottom < lens.height) & (top > -lens.height)
        clear = (batch.opacity * batch.gain > _FAINT) & (batch.blur < BLURS[1] * batch.size)
        for row in np.flatnonzero(inside & clear):
            spans[batch.pictures[row]] = max(spans.get(batch.pictures[row], 0), float(side[row]))
    return {picture: max(picture.load().shape[:2]) / span for picture, span in spans.items()}
