"""Live frame rates of the built-in pieces, through a real window's path, and the share that Python takes."""

import argparse
import os
import statistics
import time
from dataclasses import replace

os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")

from pellucid.engine import Frame
from pellucid.engine.live.screen import Screen
from pellucid.engine.piece import Description
from pellucid.sketches.catalog import BUILT_IN, load_piece

MOMENTS, FRAMES_EACH = 24, 5


def measure(name: str, size: tuple[int, int], verbose: bool) -> str:
    performance = load_piece(Description(name)).perform()
    state, words = performance.piece.sketch.state, performance.piece.words
    totals, pythons = [], []
    with Screen(name, size) as screen:
        frame = Frame(0, 0, performance.length, size[0] / size[1], True, words, screen.renderer.in_software)
        for moment in range(MOMENTS):
            walls, threads = [], []
            # The first two frames of a jump in time fill caches that are warm in a real performance.
            for step in range(FRAMES_EACH + 2):
                now = performance.length * (moment + 0.5) / MOMENTS + step / 30
                start = time.perf_counter()
                scene = performance.view(state, replace(frame, time=now, playhead=now))
                viewed = time.perf_counter()
                screen.draw([(scene, 1.0)])
                screen.renderer.finish()
                walls.append(time.perf_counter() - start)
                threads.append(viewed - start)
            totals.append(statistics.median(walls[2:]) * 1000)
            pythons.append(statistics.median(threads[2:]) * 1000)
            if verbose:
                print(f"  {now:5.1f} s  {totals[-1]:5.1f} ms, of which view {pythons[-1]:4.1f} ms")
    frame_ms, view_ms = statistics.median(totals), statistics.median(pythons)
    return f"median {frame_ms:5.1f} ms, slowest {max(totals):5.1f} ms, view {view_ms:.1f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pieces", nargs="*", default=BUILT_IN)
    parser.add_argument("--verbose", action="store_true", help="print every moment")
    arguments = parser.parse_args()
    for name in arguments.pieces:
        for size in ((1920, 1080), (1280, 720), (32, 18)):
            print(f"{name:11}{size[0]:5}x{size[1]:<5}{measure(name, size, arguments.verbose)}")


if __name__ == "__main__":
    main()
