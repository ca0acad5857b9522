"""Drawing images, and decoding their pictures before they are needed."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.engine.render.cards import card_bounds
from pellucid.engine.render.geometry import REACH, Draw, Lens, Window
from pellucid.engine.render.gpu import Gpu
from pellucid.engine.render.texels import BLURS, blurred_texels, half_sides, sharp_texels
from pellucid.engine.shapes.color import Floats, to_linear
from pellucid.engine.shapes.images import Images, Picture
from pellucid.engine.shapes.scene import Scene

_MOST_DECODED_AHEAD = 4
_FAINT = 0.1
_FAINTEST_SHARE = 0.004


class ImagePainter:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._decoder = ThreadPoolExecutor(1, "pictures")
        self._decoding: dict[Picture, Future[list[NDArray[Any]]]] = {}

    def draws(self, batch: Images, lens: Lens) -> Iterator[Draw]:
        planes, boxes = lens.to_pixels @ batch.planes(lens.camera), batch.boxes()
        tints = np.column_stack([to_linear(batch.color), batch.opacity])
        for row in np.flatnonzero((batch.opacity > 0) & (batch.size > 0)):
            blur = min(batch.blur[row] / batch.size[row], BLURS[-1])
            box = boxes[row] + REACH * blur * np.array([-1, -1, 1, 1])
            if bounds := card_bounds(planes[row], box):
                picture, dye = batch.pictures[row], batch.blend == "dye"
                yield Draw(
                    0, bounds, partial(self._paint, picture, planes[row], box, boxes[row], blur, tints[row], dye)
                )

    def prefetch(self, pictures: Iterable[Picture]) -> None:
        """Decode in the background, and upload at most one picture a call."""
        if ready := next((picture for picture, job in self._decoding.items() if job.done()), None):
            self._texture(ready, 0)
        for picture in pictures:
            if len(self._decoding) >= _MOST_DECODED_AHEAD:
                break
            if picture not in self._decoding and (picture, 0) not in self._gpu.pictures:
                self._decoding[picture] = self._decoder.submit(_ladder, picture, len(BLURS))

    def release(self) -> None:
        self._decoder.shutdown(cancel_futures=True)

    def _paint(
        self,
        picture: Picture,
        plane: Floats,
        box: Floats,
        edges: Floats,
        blur: float,
        tint: Floats,
        dye: bool,
        window: Window,
        gain: float,
    ) -> None:
        rung = min(bisect_right(BLURS, blur), len(BLURS) - 1) - 1
        share = (blur - BLURS[rung]) / (BLURS[rung + 1] - BLURS[rung])
        rungs = [rung, rung + 1] if share > _FAINTEST_SHARE else [rung]
        # The blurred rung first: making the ladder may evict a texture.
        textures = [self._texture(picture, each) for each in reversed(rungs)][::-1]
        maps = []
        for unit, (each, texture) in enumerate(zip(rungs, textures, strict=True)):
            if each:
                half_width, half_height = half_sides(each, picture.aspect)
            else:
                half_width, half_height = edges[2:] * texture.size / (np.array(texture.size) - 2)
            maps.append((0.5 / half_width, -0.5 / half_height, 0.5, 0.5))
            texture.use(unit)
        program = self._gpu.program("card", TEXT=0, BLURRED=len(rungs) - 1)
        program.set(
            window,
            plane=tuple(plane.T.ravel().tolist()),
            box=tuple(box * 1.004),
            first_map=maps[0],
            second=1,
            second_map=maps[-1],
            blend=share,
            tint=(*tint[:3], tint[3] * gain),
            dye=float(dye),
        )
        self._gpu.draw_square(program)

    def _texture(self, picture: Picture, rung: int) -> moderngl.Texture:
        job = self._decoding.pop(picture, None)
        ladder = []
        if job or (picture, rung) not in self._gpu.pictures:
            ladder = job.result() if job else _ladder(picture, len(BLURS) if rung else 1)
            if max(ladder[0].shape) > (limit := self._gpu.context.info["GL_MAX_TEXTURE_SIZE"]):
                raise UserError(f"A picture is too large for this graphics card. Keep its sides under {limit - 2} px.")
        for each in range(len(ladder)):
            self._gpu.pictures.get((picture, each), partial(ladder.__getitem__, each), mipmaps=each == 0)
        return self._gpu.pictures.get((picture, rung), lambda: ladder[rung], mipmaps=rung == 0)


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


def _ladder(picture: Picture, rungs: int) -> list[NDArray[Any]]:
    pixels = picture.load()
    # A clear border smooths the picture's edge.
    sharp = np.pad(sharp_texels(pixels), ((1, 1), (1, 1), (0, 0)))
    return [sharp, *(blurred_texels(pixels, picture.aspect) if rungs > 1 else [])]
