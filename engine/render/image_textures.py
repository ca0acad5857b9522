"""Pictures as textures: decoded when they are drawn, or in the background before that."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from weakref import WeakKeyDictionary, finalize, ref

import moderngl

from pellucid.common.errors import UserError
from pellucid.engine.render.geometry import Vec4
from pellucid.engine.render.gpu import Gpu
from pellucid.engine.render.mipmaps import MipChain, Octagon, TextureData, mip_chain
from pellucid.engine.render.texture_cache import TextureCache
from pellucid.engine.shapes.images import Picture

_MAX_DECODED_AHEAD = 4


class ImageTextures:
    """Decodes pictures into mipmaps, and keeps those in the GPU's cache of images.

    The cache refers to a picture weakly, so one that no sketch holds any more, such as a visitor's, is gone from it.
    """

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._decoder = ThreadPoolExecutor(1, "pictures")
        self._decoding: dict[Picture, Future[MipChain]] = {}
        self._geometry: WeakKeyDictionary[Picture, tuple[Octagon, dict[int, Vec4]]] = WeakKeyDictionary()

    def octagon(self, picture: Picture, *, blurs: bool) -> Octagon:
        """The outline of a picture's visible part. If it must be decoded, `blurs` makes its blurred mipmaps too."""
        if picture not in self._geometry:
            self._load(picture, blurs=blurs)
        return self._geometry[picture][0]

    def mipmap(self, picture: Picture, index: int) -> tuple[moderngl.Texture, Vec4]:
        """The texture of one mipmap, indexed as in `MipChain`, and the box that it covers."""
        texture = self._gpu.image_cache.get(
            (ref(picture), index), lambda: self._load(picture, blurs=index > 0, skip=index)
        )
        return texture, self._geometry[picture][1][index]

    def prefetch(self, pictures: Iterable[Picture]) -> None:
        """Decode in the background, and upload at most one picture a call."""
        if ready := next((picture for picture, job in self._decoding.items() if job.done()), None):
            self._load(ready, blurs=True)
        for picture in pictures:
            if len(self._decoding) >= _MAX_DECODED_AHEAD:
                break
            if picture not in self._decoding and (ref(picture), 0) not in self._gpu.image_cache:
                self._decoding[picture] = self._decoder.submit(_decoded, picture, blurs=True)

    def release(self) -> None:
        """Stop decoding."""
        self._decoder.shutdown(cancel_futures=True)

    def _load(self, picture: Picture, *, blurs: bool, skip: int | None = None) -> TextureData:
        """Offer the cache every mipmap but `skip`, and return the data of that one."""
        job = self._decoding.pop(picture, None)
        octagon, mipmaps = job.result() if job else _decoded(picture, blurs=blurs)
        if max(mipmaps[0].texels.shape) > (limit := self._gpu.context.info["GL_MAX_TEXTURE_SIZE"]):
            raise UserError(f"A picture is too large for this graphics card. Keep its sides under {limit - 2} px.")
        if picture not in self._geometry:
            self._geometry[picture] = octagon, {}
            finalize(picture, _forget, ref(self._gpu.image_cache), ref(picture), self._geometry[picture][1])
        boxes = self._geometry[picture][1]
        for index, mipmap in mipmaps.items():
            boxes[index] = mipmap.box
            if index != skip:
                self._gpu.image_cache.offer((ref(picture), index), mipmap.texels)
        return mipmaps[skip or 0].texels


def _forget(cache: ref[TextureCache], picture: ref[Picture], indices: Iterable[int]) -> None:
    if alive := cache():
        alive.forget((picture, index) for index in indices)


def _decoded(picture: Picture, *, blurs: bool) -> MipChain:
    return mip_chain(picture.load(), picture.aspect, blurs=blurs)
