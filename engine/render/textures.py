"""Textures that are made on demand and released when they have long been unused."""

from collections import OrderedDict
from collections.abc import Callable, Hashable

import moderngl
import numpy as np
from numpy.typing import NDArray


class TextureCache:
    """What this frame or the last has drawn is kept even past the limits, or each frame would make it all again."""

    def __init__(self, context: moderngl.Context, most: int, most_bytes: int) -> None:
        self._context, self._most, self._most_bytes = context, most, most_bytes
        self._textures: dict[Hashable, tuple[moderngl.Texture, int]] = {}
        self._idle: OrderedDict[Hashable, None] = OrderedDict()
        self._drawn: set[Hashable] = set()
        self._drawn_before: set[Hashable] = set()
        self._bytes = 0

    def __len__(self) -> int:
        return len(self._textures)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._textures

    def next_frame(self) -> None:
        self._idle.update(dict.fromkeys(self._drawn_before - self._drawn))
        self._drawn, self._drawn_before = set(), self._drawn

    def get(self, key: Hashable, make: Callable[[], NDArray[np.uint16]]) -> moderngl.Texture:
        """To draw with. `make` gives height x width x channels values."""
        if key not in self._textures:
            self._upload(key, make())
        self._drawn.add(key)
        self._idle.pop(key, None)
        self._make_room()
        return self._textures[key][0]

    def offer(self, key: Hashable, texels: NDArray[np.uint16]) -> None:
        """Keep these for as long as there is room."""
        if key not in self._textures:
            self._upload(key, texels)
            self._idle[key] = None
            self._make_room()

    def release(self) -> None:
        for key in list(self._textures):
            self._drop(key)

    def _upload(self, key: Hashable, texels: NDArray[np.uint16]) -> None:
        height, width, channels = texels.shape
        texture = self._context.texture((width, height), channels, np.ascontiguousarray(texels), dtype="nu2")
        texture.repeat_x = texture.repeat_y = False
        texture.filter = moderngl.LINEAR, moderngl.LINEAR
        self._textures[key] = texture, texels.nbytes
        self._bytes += texels.nbytes

    def _make_room(self) -> None:
        while self._idle and (len(self) > self._most or self._bytes > self._most_bytes):
            self._drop(self._idle.popitem(last=False)[0])

    def _drop(self, key: Hashable) -> None:
        texture, size = self._textures.pop(key)
        texture.release()
        self._bytes -= size
