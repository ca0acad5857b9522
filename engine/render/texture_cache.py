"""Textures that are made on demand and released when they have long been unused."""

from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Iterable

import moderngl
import numpy as np
from numpy.typing import NDArray

Texels = NDArray[np.uint16] | NDArray[np.uint8]


class TextureCache:
    """Textures by key, of which the least recently used go when there are too many, or too many bytes.

    What this frame or the last has drawn is kept even past the limits, or each frame would make it all again.
    Texels have 8 or 16 bits, which shaders read as 0 to 1. Their meaning and their order of rows are the caller's.
    """

    def __init__(self, context: moderngl.Context, max_count: int, max_bytes: int) -> None:
        self._context, self._max_count, self._max_bytes = context, max_count, max_bytes
        self._textures: dict[Hashable, tuple[moderngl.Texture, int]] = {}
        """Each with its size in bytes."""
        self._idle: OrderedDict[Hashable, None] = OrderedDict()
        """The keys that may be evicted, oldest first."""
        self._drawn: set[Hashable] = set()
        self._drawn_before: set[Hashable] = set()
        self._forgotten: deque[Hashable] = deque()
        self._bytes = 0

    def __len__(self) -> int:
        return len(self._textures)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._textures

    def next_frame(self) -> None:
        """Begin a frame. Textures that the last one did not draw may now be evicted."""
        self._idle.update(dict.fromkeys(self._drawn_before - self._drawn))
        self._drawn, self._drawn_before = set(), self._drawn
        while self._forgotten:
            if (key := self._forgotten.popleft()) in self._textures:
                self._drop(key)
                self._idle.pop(key, None)
                self._drawn_before.discard(key)

    def forget(self, keys: Iterable[Hashable]) -> None:
        """Release these textures when the next frame begins. Any thread may ask."""
        self._forgotten.extend(keys)

    def get(self, key: Hashable, make: Callable[[], Texels]) -> moderngl.Texture:
        """A texture to draw in this frame. If it is missing, `make` gives its height x width x channels values."""
        if key not in self._textures:
            self._upload(key, make())
        self._drawn.add(key)
        self._idle.pop(key, None)
        self._evict()
        return self._textures[key][0]

    def offer(self, key: Hashable, texels: Texels) -> None:
        """Upload a texture that is not needed yet, and keep it for as long as there is room."""
        if key not in self._textures:
            self._upload(key, texels)
            self._idle[key] = None
            self._evict()

    def release(self) -> None:
        """Free every texture."""
        for key in list(self._textures):
            self._drop(key)

    def _upload(self, key: Hashable, texels: Texels) -> None:
        height, width, channels = texels.shape
        dtype = "f1" if texels.itemsize == 1 else "nu2"
        texture = self._context.texture((width, height), channels, np.ascontiguousarray(texels), dtype=dtype)
        texture.repeat_x = texture.repeat_y = False
        texture.filter = moderngl.LINEAR, moderngl.LINEAR
        self._textures[key] = texture, texels.nbytes
        self._bytes += texels.nbytes

    def _evict(self) -> None:
        while self._idle and (len(self) > self._max_count or self._bytes > self._max_bytes):
            self._drop(self._idle.popitem(last=False)[0])

    def _drop(self, key: Hashable) -> None:
        texture, size = self._textures.pop(key)
        texture.release()
        self._bytes -= size
