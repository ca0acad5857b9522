"""Blurred ellipses at 1920x1080: Pellucid beside Skia's raster back end, in one run, read-back included.

Both draw the same six frames, each of new random shapes, after one other frame that compiles the shaders. The figure is
the mean of the six, and Skia has whichever of its blends is fastest.
"""

import os
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import skia

from pellucid.engine import Ellipses, Scene
from pellucid.engine.render import Renderer

WIDTH, HEIGHT, FRAMES = 1920, 1080, 6
SKIA_BLENDS = (skia.BlendMode.kScreen, skia.BlendMode.kPlus, skia.BlendMode.kSrcOver)


class Shapes:
    """The scene, in pixels."""

    def __init__(self, rng: np.random.Generator, count: int, width: float) -> None:
        self.x, self.y = rng.uniform(0, WIDTH, count), rng.uniform(0, HEIGHT, count)
        self.rx, self.ry = rng.uniform(60, 200, (2, count))
        self.blur, self.opacity = rng.uniform(0, 40, count), rng.uniform(0.05, 0.3, count)
        self.color, self.width = rng.random((count, 3)), width


def with_pellucid(renderer: Renderer, shapes: Shapes) -> object:
    unit = HEIGHT / 2
    ellipses = Ellipses(
        x=(shapes.x - WIDTH / 2) / unit,
        y=(HEIGHT / 2 - shapes.y) / unit,
        rx=shapes.rx / unit,
        ry=shapes.ry / unit,
        width=shapes.width / unit,
        blur=shapes.blur / unit,
        color=shapes.color,
        opacity=shapes.opacity,
        blend="glow",
    )
    return renderer.render(Scene(ellipses, background="#000000"), (WIDTH, HEIGHT))


def with_skia(blend: skia.BlendMode) -> Callable[[Shapes], object]:
    pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    surface = skia.Surface(pixels)

    def draw(shapes: Shapes) -> object:
        style = skia.Paint.kStroke_Style if shapes.width else skia.Paint.kFill_Style
        paint = skia.Paint(AntiAlias=True, BlendMode=blend, Style=style, StrokeWidth=shapes.width)
        canvas = surface.getCanvas()
        canvas.clear(skia.ColorBLACK)
        for x, y, rx, ry, sigma, color, opacity in zip(
            shapes.x, shapes.y, shapes.rx, shapes.ry, shapes.blur, shapes.color, shapes.opacity, strict=True
        ):
            paint.setColor4f(skia.Color4f(*color, opacity))
            paint.setMaskFilter(skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, sigma))
            canvas.drawOval(skia.Rect(x - rx, y - ry, x + rx, y + ry), paint)
        return pixels

    return draw


def milliseconds(draw: Callable[[Shapes], object], shapes: Shapes) -> float:
    start = time.perf_counter()
    draw(shapes)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    rng = np.random.default_rng()
    with Renderer() as renderer:
        print(f"Pellucid on {renderer.device}, {os.cpu_count()} cores; Skia {skia.__version__} on one thread")
        print("| Scene | Pellucid | Skia | Ratio |\n|---|---|---|---|")
        ours = partial(with_pellucid, renderer)
        for count, width in ((200, 0), (2000, 0), (200, 2), (2000, 2)):
            trial = Shapes(rng, 200, width)
            theirs = min((with_skia(blend) for blend in SKIA_BLENDS), key=lambda draw: milliseconds(draw, trial))
            ours(Shapes(rng, count, width))
            frames = [Shapes(rng, count, width) for _ in range(FRAMES)]
            own, other = (np.mean([milliseconds(draw, shapes) for shapes in frames]) for draw in (ours, theirs))
            print(
                f"| {count:,} {'rings' if width else 'filled'} | {own:.0f} ms | {other:,.0f} ms | {other / own:.1f} |"
            )


if __name__ == "__main__":
    main()
