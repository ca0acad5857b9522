"""A frame of moving beads at 1080p, beside the same pictures drawn as `Images`."""

import statistics
import time

import numpy as np

from pellucid.engine import Atlas, Beads, Images, Picture, Scene
from pellucid.engine.render import Renderer

SIZE = (1920, 1080)


def milliseconds(renderer, scene_at, frames):
    """The median frame's wall time and processor time, from the scene to 8-bit pixels."""
    times = []
    for frame in range(frames + 2):
        began = time.perf_counter(), time.process_time()
        renderer.render(scene_at(frame), SIZE)
        times.append((time.perf_counter() - began[0], time.process_time() - began[1]))
    return "{:6.1f} ms ({:.0f} of processor time)".format(
        *(1000 * statistics.median(t) for t in zip(*times[2:], strict=True))
    )


def main():
    rng = np.random.default_rng(0)
    pictures = rng.integers(0, 256, (96, 48, 48, 3), np.uint8)
    atlas, handles = Atlas(pictures), [Picture.of(picture) for picture in pictures]
    with Renderer() as renderer:
        print(
            "empty        ", milliseconds(renderer, lambda frame: Scene(Beads(atlas, 0, frame / 99, radius=0.01)), 20)
        )
        for count in (2500, 5000, 50_000):
            x, y, chosen = rng.uniform(-1.78, 1.78, count), rng.uniform(-1, 1, count), rng.integers(0, 96, count)
            radius = 0.5 * np.sqrt(7.1 / count)  # Set in a grid, they would touch and fill the picture.

            def beads(frame, x=x, y=y, chosen=chosen, radius=radius):
                return Scene(Beads(atlas, chosen, x + frame / 999, y, radius=radius))

            def images(frame, x=x, y=y, chosen=chosen, radius=radius):
                return Scene(Images([handles[index] for index in chosen], x + frame / 999, y, size=2 * radius))

            print(f"{count:6} beads ", milliseconds(renderer, beads, 20))
            if count <= 5000:
                print(f"{count:6} images", milliseconds(renderer, images, 3))


if __name__ == "__main__":
    main()
