"""Blurred ellipses at 1920x1080: Pellucid beside Skia's raster back end, in one run, read-back included."""

import os
import statistics
import time
from collections.abc import Callable

import numpy as np
import skia

from pellucid.engine import Ellipses, Scene
from pellucid.engine.render import Renderer

WIDTH, HEIGHT = 1920, 1080
SKIA_BLENDS = {"screen": skia.BlendMode.kScreen, "plus": skia.BlendMode.kPlus, "over": skia.BlendMode.kSrcOver}


class Shapes:
    """The scene, in pixels."""

    def __init__(self, count: int, width: float) -> None:
        rng = np.random.default_rng(count)
        self.x, self.y = rng.uniform(0, WIDTH, count), rng.uniform(0, HEIGHT, count)
        self.rx, self.ry = rng.uniform(60, 200, (2, count))
        self.blur, self.opacity = rng.uniform(0, 40, count), rng.uniform(0.05, 0.3, count)
        self.color, self.width = rng.random((count, 3)), width

    def sigma(self, frame: int) -> np.ndarray:
        # It changes every frame, so that neither side can reuse a blur.
        return self.blur * (1 + 0.003 * frame)


def with_pellucid(renderer: Renderer, shapes: Shapes) -> Callable[[int], object]:
    unit = HEIGHT / 2

    def draw(frame: int) -> object:
        ellipses = Ellipses(
            x=(shapes.x - WIDTH / 2) / unit,
            y=(HEIGHT / 2 - shapes.y) / unit,
            rx=shapes.rx / unit,
            ry=shapes.ry / unit,
            width=shapes.width / unit,
            blur=shapes.sigma(frame) / unit,
            color=shapes.color,
            opacity=shapes.opacity,
            blend="glow",
        )
        return renderer.render(Scene(ellipses, background="#000000"), (WIDTH, HEIGHT))

    return draw


def with_skia(blend: skia.BlendMode, shapes: Shapes) -> Callable[[int], object]:
    pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    surface = skia.Surface(pixels)
    style = skia.Paint.kStroke_Style if shapes.width else skia.Paint.kFill_Style
    paint = skia.Paint(AntiAlias=True, BlendMode=blend, Style=style, StrokeWidth=shapes.width)

    def draw(frame: int) -> object:
        canvas = surface.getCanvas()
        canvas.clear(skia.ColorBLACK)
        for x, y, rx, ry, sigma, color, opacity in zip(
            shapes.x, shapes.y, shapes.rx, shapes.ry, shapes.sigma(frame), shapes.color, shapes.opacity, strict=True
        ):
            paint.setColor4f(skia.Color4f(*color, opacity))
            paint.setMaskFilter(skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, sigma))
            canvas.drawOval(skia.Rect(x - rx, y - ry, x + rx, y + ry), paint)
        return pixels

    return draw


def milliseconds(draw: Callable[[int], object], frames: int) -> float:
    """The median frame, after one to warm up."""
    times = []
    for frame in range(frames + 1):
        start = time.perf_counter()
        draw(frame)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[1:])


def main() -> None:
    with Renderer() as renderer:
        print(f"Pellucid on {renderer.device}, {os.cpu_count()} cores; Skia {skia.__version__} on one thread")
        for count, width in ((200, 0), (2000, 0), (200, 2), (2000, 2)):
            shapes = Shapes(count, width)
            ours = milliseconds(with_pellucid(renderer, shapes), 15)
            frames = 3 if count < 1000 else 1
            theirs, blend = min(
                (milliseconds(with_skia(mode, shapes), frames), name) for name, mode in SKIA_BLENDS.items()
            )
            kind = "rings" if width else "filled"
            print(
                f"{count:5} {kind:6}  Pellucid {ours:6.1f} ms  Skia ({blend}) {theirs:7.1f} ms  {theirs / ours:4.1f}x"
            )


if __name__ == "__main__":
    main()
