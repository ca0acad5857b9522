"""Frame times around changes of piece, on the real clock. Usage: changes.py [EXHIBITION] [--size 960x540]"""

import argparse
import os
import statistics
import sys
import time
from pathlib import Path

os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")
sys.path.append(str(Path(__file__).parents[1] / "tests"))

from stage import key, window_pixels

from pellucid.cli.piece_options import DEFAULTS, parse_size
from pellucid.engine.live.loop import Loop
from pellucid.engine.live.screen import Screen

SECONDS = 2.5


def frame_times(loop: Loop) -> list[float]:
    times, end = [], time.perf_counter() + SECONDS
    while (began := time.perf_counter()) < end:
        loop.step()
        window_pixels((1, 1))  # Waits until the frame is really drawn.
        times.append(1000 * (time.perf_counter() - began))
        loop.screen.pace()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exhibition", nargs="?")
    parser.add_argument("--size", type=parse_size, default=(960, 540))
    wanted = parser.parse_args()
    programme = DEFAULTS.load_all(wanted.exhibition).programme
    with Screen("changes", wanted.size) as screen, Loop(screen) as loop:
        loop.play(programme)
        frame_times(loop)
        frame_times(loop)
        for _ in range(2 * len(programme.exhibits)):
            before = loop.player.name
            key("page down")
            times = frame_times(loop)
            print(
                f"{before} to {loop.player.name}: first frame {times[0]:.0f} ms, "
                f"slowest {max(times):.0f} ms, median {statistics.median(times):.0f} ms"
            )


if __name__ == "__main__":
    main()
