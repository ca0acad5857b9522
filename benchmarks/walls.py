"""What warping adds to a frame: the same picture in one plain window, and pinned and blended over two."""

import argparse
import os
import statistics
import time
from collections.abc import Callable

os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")

from pellucid.cli.piece_options import parse_size
from pellucid.engine.live.screen import Screen
from pellucid.engine.live.spread import open_screen
from pellucid.engine.piece import Description, Piece
from pellucid.engine.playing.player import Player
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.sketches.catalog import load_piece

MOMENTS, FRAMES_EACH = 8, 3
OUTPUTS = [
    {"region": [0, 0, 0.55, 1], "corners": [[0.02, 0.04], [0.99, 0], [1, 1], [0, 0.97]], "gamma": 2.2},
    {"region": [0.45, 0, 1, 1], "corners": [[0, 0.01], [0.98, 0.03], [1, 0.96], [0.01, 1]], "gamma": 2.2},
]


def milliseconds(screen: Screen, piece: Piece, clock: Callable[[], float]) -> float:
    """Of a whole frame, on average over a performance."""
    player, medians = Player([piece], screen.aspect, live=True, thrifty=screen.renderer.in_software), []
    for moment in range(MOMENTS):
        times = []
        # The first two frames of a jump in time fill caches that are warm in a real performance.
        for step in range(FRAMES_EACH + 2):
            start = clock()
            screen.draw(player.scenes(player.performance.duration * (moment + 0.5) / MOMENTS + step / 30))
            screen.renderer.finish()
            times.append(clock() - start)
        medians.append(statistics.median(times[2:]))
    return 1000 * statistics.mean(medians)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pieces", nargs="*", default=["perceptron", "mlp", "lens", "acdte"])
    parser.add_argument("--size", type=parse_size, default=(1280, 720), help="of each projector")
    parser.add_argument("--cpu", action="store_true", help="count the processor's time, for a busy computer")
    arguments = parser.parse_args()
    (width, height), clock = arguments.size, time.process_time if arguments.cpu else time.perf_counter
    whole = round(width / 0.55), height
    wall = Exhibition.model_validate({"outputs": OUTPUTS, "screen": {"picture_size": whole}})
    for name in arguments.pieces:
        piece, times = load_piece(Description(name)), []
        for outputs, size in (((), whole), (wall.outputs, arguments.size)):
            with open_screen(wall.screen, outputs, size) as screen:
                times.append(milliseconds(screen, piece, clock))
        print(f"{name:11} plain {times[0]:5.1f} ms, warped {times[1]:5.1f} ms: {times[1] / times[0] - 1:+.0%}")


if __name__ == "__main__":
    main()
