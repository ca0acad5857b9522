"""Textures that are made on demand and released when they have long been unused."""

from collections import OrderedDict
from collections.abc import Callable, Hashable

import moderngl
import numpy as np
from numpy.typing import NDArray

_IN_USE_AT_ONCE = 20
"""A picture's whole ladder is made together, and must not evict itself."""


class TextureCache:
    def __init__(self, context: moderngl.Context, most: int, most_bytes: int) -> None:
        self._context, self._most, self._most_bytes = context, most, most_bytes
        self._textures: OrderedDict[Hashable, tuple[moderngl.Texture, int]] = OrderedDict()
        self._bytes = 0

    def __len__(self) -> int:
        return len(self._textures)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._textures

    def __getitem__(self, key: Hashable) -> moderngl.Texture:
        self._textures.move_to_end(key)
        return self._textures[key][0]

    def get(self, key: Hashable, make: Callable[[], NDArray[np.uint16]]) -> moderngl.Texture:
        """`make` gives height x width x channels values."""
        if key not in self._textures:
            texels = np.ascontiguousarray(make())
            height, width, channels = texels.shape
            texture = self._context.texture((width, height), channels, texels, dtype="nu2")
            texture.repeat_x = texture.repeat_y = False
            texture.filter = moderngl.LINEAR, moderngl.LINEAR
            self._textures[key] = texture, texels.nbytes
            self._bytes += texels.nbytes
            while len(self) > (_IN_USE_AT_ONCE if self._bytes > self._most_bytes else self._most):
                self._drop_oldest()
        return self[key]

    def release(self) -> None:
        while self._textures:
            self._drop_oldest()

    def _drop_oldest(self) -> None:
        _, (texture, size) = self._textures.popitem(last=False)
        texture.release()
        self._bytes -= size
