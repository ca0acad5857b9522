"""Pictures as textures: decoded when they are drawn, or in the background before that."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from weakref import WeakKeyDictionary

import moderngl

from pellucid.common.errors import UserError
from pellucid.engine.render.geometry import Four
from pellucid.engine.render.gpu import Gpu
from pellucid.engine.render.texels import Ladder, Outline, Texels, ladder_of
from pellucid.engine.shapes.images import Picture

_MOST_DECODED_AHEAD = 4


class Pictures:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._decoder = ThreadPoolExecutor(1, "pictures")
        self._decoding: dict[Picture, Future[Ladder]] = {}
        self._measures: WeakKeyDictionary[Picture, tuple[Outline, dict[int, Four]]] = WeakKeyDictionary()

    def outline(self, picture: Picture, *, blurs: bool) -> Outline:
        if picture not in self._measures:
            self._load(picture, blurs=blurs)
        return self._measures[picture][0]

    def rung(self, picture: Picture, number: int) -> tuple[moderngl.Texture, Four]:
        texture = self._gpu.pictures.get((picture, number), lambda: self._load(picture, blurs=number > 0, but=number))
        return texture, self._measures[picture][1][number]

    def prefetch(self, pictures: Iterable[Picture]) -> None:
        """Decode in the background, and upload at most one picture a call."""
        if ready := next((picture for picture, job in self._decoding.items() if job.done()), None):
            self._load(ready, blurs=True)
        for picture in pictures:
            if len(self._decoding) >= _MOST_DECODED_AHEAD:
                break
            if picture not in self._decoding and (picture, 0) not in self._gpu.pictures:
                self._decoding[picture] = self._decoder.submit(_decoded, picture, blurs=True)

    def release(self) -> None:
        self._decoder.shutdown(cancel_futures=True)

    def _load(self, picture: Picture, *, blurs: bool, but: int | None = None) -> Texels:
        """Offers the cache every rung `but` one, whose texels it returns."""
        job = self._decoding.pop(picture, None)
        outline, rungs = job.result() if job else _decoded(picture, blurs=blurs)
        if max(rungs[0].texels.shape) > (limit := self._gpu.context.info["GL_MAX_TEXTURE_SIZE"]):
            raise UserError(f"A picture is too large for this graphics card. Keep its sides under {limit - 2} px.")
        boxes = self._measures.setdefault(picture, (outline, {}))[1]
        for number, rung in rungs.items():
            boxes[number] = rung.box
            if number != but:
                self._gpu.pictures.offer((picture, number), rung.texels)
        return rungs[but or 0].texels


def _decoded(picture: Picture, *, blurs: bool) -> Ladder:
    return ladder_of(picture.load(), picture.aspect, blurs=blurs)
