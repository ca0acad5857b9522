"""From scenes to pixels."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.engine.render.compositor import Compositor
from pellucid.engine.render.context import OpenContext
from pellucid.engine.render.draw_cache import DrawCache
from pellucid.engine.render.geometry import Projection, Window
from pellucid.engine.render.gpu import Gpu, RenderTarget
from pellucid.engine.render.image_textures import ImageTextures
from pellucid.engine.render.images import pixel_ratios
from pellucid.engine.render.output import draw_to_screen, read_rgb, read_yuv
from pellucid.engine.render.warping import read_warped, warp_to_screen, warped_light
from pellucid.engine.shapes.images import Images, Picture
from pellucid.engine.shapes.scene import Mix, Scene
from pellucid.engine.venue.warps import DisplayLayout, OutputLayout

MAX_SIDE = 200_000
_TILE_WIDTH = 4096
_TILE_PIXELS = 3840 * 2160


def check_size(size: tuple[int, int]) -> None:
    """Raise a `UserError` unless a picture can have this width and height in pixels."""
    if not all(1 <= side <= MAX_SIDE for side in size):
        raise UserError(f"The size {size[0]}x{size[1]} is impossible. Each side is from 1 to {MAX_SIDE:,} pixels.")


class Renderer:
    """Draws scenes without a display, or with `in_window` into the OpenGL window that is already open."""

    def __init__(self, *, in_window: bool = False) -> None:
        self._opened = OpenContext(in_window=in_window)
        self._context, self._current = self._opened.context, self._opened.current
        self._gpu = Gpu(self._context)
        self._image_textures = ImageTextures(self._gpu)
        self._compositor = Compositor(self._gpu, DrawCache(self._gpu, self._image_textures))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free everything that it holds on the graphics card."""
        self._image_textures.release()
        with self._current:
            self._gpu.release()
        self._opened.release()

    @property
    def device(self) -> str:
        """The name of what does the drawing."""
        with self._current:
            return str(self._context.info["GL_RENDERER"])

    @property
    def driver(self) -> str:
        """The driver's maker and version, and the OpenGL version that it gives."""
        with self._current:
            return f"{self._context.info['GL_VENDOR']}, OpenGL {self._context.info['GL_VERSION']}"

    @property
    def backend(self) -> str:
        """How the context was made: through EGL, GLX, WGL or CGL, or by a window."""
        return self._opened.backend

    @property
    def in_software(self) -> bool:
        """Whether the processor is standing in for a GPU."""
        return any(
            name in self.device.lower() for name in ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
        )

    @property
    def live_objects(self) -> int:
        """How many OpenGL resources are held. It levels off, however long the renderer runs."""
        return self._gpu.live_objects

    def render(
        self,
        scene: Scene | Mix,
        size: tuple[int, int],
        window: tuple[int, int, int, int] | None = None,
        bits: Literal[8, 16] = 8,
    ) -> NDArray[Any]:
        """sRGB pixels, height x width x 3, of the whole picture or of a window (x, y, width, height) of it."""
        check_size(size)
        area = Window(*(window or (0, 0, *size)))
        check_size(area[2:])
        if bits not in (8, 16):
            raise UserError(f"A picture has 8 or 16 bits, not {bits}.")
        pixels = np.empty((area.height, area.width, 3), f"uint{bits}")
        with self._current:
            for tile in _tiles(area):
                part = pixels[tile.y - area.y : tile.bottom - area.y, tile.x - area.x : tile.right - area.x]
                read_rgb(self._gpu, self._compositor.compose(_as_mix(scene), size, tile), part)
        return pixels

    def render_yuv(self, scene: Scene | Mix, size: tuple[int, int]) -> NDArray[np.uint8]:
        """A video frame of even size: the Y, U and V planes of limited-range BT.709 at 4:2:0, one after another."""
        check_size(size)
        frame, luma, chroma = _video_frame(size)
        with self._current:
            for tile in _tiles(Window(0, 0, *size)):
                # Chroma needs the pixel to the left of the tile.
                light = self._compositor.compose(
                    _as_mix(scene), size, tile._replace(x=tile.x - 2, width=tile.width + 2)
                )
                halved = chroma[:, tile.y // 2 : tile.bottom // 2, tile.x // 2 : tile.right // 2]
                read_yuv(self._gpu, light, luma[tile.y : tile.bottom, tile.x : tile.right], halved)
        return frame

    def render_outputs(self, scene: Scene | Mix, layout: OutputLayout, bits: Literal[8, 16] = 8) -> list[NDArray[Any]]:
        """For each of the layout's displays its pixels, height x width x 3, pinned and blended."""
        pictures = [np.empty((*display.size[::-1], 3), f"uint{bits}") for display in layout.displays]
        with self._current:
            light = self._compose_whole(_as_mix(scene), layout)
            for display, pixels in zip(layout.displays, pictures, strict=True):
                read_warped(self._gpu, light, layout.size, display, pixels)
        return pictures

    def render_outputs_yuv(self, scene: Scene | Mix, layout: OutputLayout) -> list[NDArray[np.uint8]]:
        """The same as video frames, each as `render_yuv` gives it."""
        frames = [_video_frame(display.size) for display in layout.displays]
        with self._current:
            light = self._compose_whole(_as_mix(scene), layout)
            for display, (_, luma, chroma) in zip(layout.displays, frames, strict=True):
                read_yuv(self._gpu, warped_light(self._gpu, light, layout.size, display), luma, chroma)
        return [frame for frame, _, _ in frames]

    def present_outputs(
        self, mix: Mix, layout: OutputLayout, displays: Iterable[DisplayLayout], *, scale: float = 1.0
    ) -> None:
        """Compose the picture once, at `scale` or as large as the GPU allows, and draw each of `displays` from it.

        Each is drawn into whichever window is current when the iterator has given it.
        """
        light = self._compose_whole(mix, layout, min(scale, self._largest_side / max(layout.size)))
        for display in displays:
            warp_to_screen(self._gpu, light, layout.size, display)
        self._image_textures.prefetch(picture for scene, _ in mix for picture in scene.upcoming)

    @property
    def _largest_side(self) -> int:
        return int(self._context.info["GL_MAX_TEXTURE_SIZE"])

    def _compose_whole(self, mix: Mix, layout: OutputLayout, scale: float = 1.0) -> RenderTarget:
        width, height = (max(round(side * scale), 1) for side in layout.size)
        if max(width, height, *(side for one in layout.displays for side in one.size)) > self._largest_side:
            raise UserError(
                f"These outputs make a picture of {width}x{height}, and this computer can warp at most "
                f"{self._largest_side:,} pixels a side. Choose a smaller size, or set picture_size under [screen]."
            )
        return self._compositor.compose(mix, (width, height), Window(0, 0, width, height))

    def present(self, mix: Mix, size: tuple[int, int], *, quarter_turns: int = 0, scale: float = 1.0) -> None:
        """Fill the window's drawable, of this size. The picture is turned clockwise, and rendered at `scale`."""
        width, height = (max(round(side * scale), 1) for side in size[:: -1 if quarter_turns % 2 else 1])
        draw_to_screen(
            self._gpu, self._compositor.compose(mix, (width, height), Window(0, 0, width, height)), size, quarter_turns
        )
        self._image_textures.prefetch(picture for scene, _ in mix for picture in scene.upcoming)

    def rehearse(self, scene: Scene, size: tuple[int, int]) -> None:
        """Have the driver compile the shaders that a scene of this size needs, at little other cost."""
        with self._current:
            self._compositor.rehearse(scene, size)

    def finish(self) -> None:
        """Wait until everything asked for has been drawn."""
        with self._current:
            self._context.finish()

    def prefetch(self, scene: Scene) -> None:
        """Decode a coming scene's pictures in the background. Call it each frame until the scene is shown."""
        shown = (picture for batch in scene.batches if isinstance(batch, Images) for picture in batch.pictures)
        with self._current:
            self._image_textures.prefetch((*shown, *scene.upcoming))

    @staticmethod
    def enlargements(scene: Scene, size: tuple[int, int]) -> dict[Picture, float]:
        """For each picture that is shown sharp, the fewest of its own pixels that fall on one pixel of the output."""
        return pixel_ratios(scene, Projection(scene.camera, *size))


def _as_mix(scene: Scene | Mix) -> Mix:
    return [(scene, 1.0)] if isinstance(scene, Scene) else scene


def _video_frame(size: tuple[int, int]) -> tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.uint8]]:
    """An empty frame, with views of its luma, height x width, and its chroma, 2 x half of each."""
    width, height = size
    frame = np.empty(width * height * 3 // 2, np.uint8)
    return frame, frame[: width * height].reshape(height, width), frame[width * height :].reshape(2, -1, width // 2)


def _tiles(area: Window) -> Iterator[Window]:
    """An area in parts that are small enough for any GPU's textures."""
    width = min(area.width, _TILE_WIDTH)
    height = min(_TILE_PIXELS // width // 2 * 2, _TILE_WIDTH)
    for y in range(area.y, area.bottom, height):
        for x in range(area.x, area.right, width):
            yield Window(x, y, width, height).within(area)
