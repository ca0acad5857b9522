"""Each piece's frame rate at its slowest, over a whole round of an exhibition in the real loop.

Every two seconds it draws four consecutive frames, and takes the median of the last three. A passage counts towards
the piece that it leads to. The loop's first frames also warm up later pieces, and are reported apart.
"""

import statistics
from collections import defaultdict

from playing import GOALS, frame_milliseconds, parser_for, playing

EVERY, FRAME, TIMED = 2.0, 1 / 30, 3


def stretches(exhibition: str, size: tuple[int, int], cpu: bool) -> dict[str, list[tuple[float, float]]]:
    """For each piece, the milliseconds of a frame in each stretch, with the second of the round at which that lies."""
    found, warm_up = defaultdict(list), [0.0]
    with playing(exhibition, size) as stage:
        while stage.loop.warming_up:
            warm_up.append(frame_milliseconds(stage, 1e-6, cpu))
        print(f"Warming up: {len(warm_up)} frames in {sum(warm_up) / 1000:.1f} s, the slowest {max(warm_up):.0f} ms.")
        end = stage.player.round_seconds
        while stage.loop.time < end - EVERY:
            frame_milliseconds(stage, EVERY - TIMED * FRAME, cpu)
            times = [frame_milliseconds(stage, FRAME, cpu) for _ in range(TIMED)]
            found[stage.player.name].append((statistics.median(times), stage.loop.time))
    return found


def main() -> None:
    parser = parser_for(__doc__, list(GOALS))
    parser.add_argument("--verbose", action="store_true", help="print every stretch")
    wanted = parser.parse_args()
    runs = {size: stretches(wanted.exhibition, size, wanted.cpu) for size in wanted.size}
    print("| Piece | Size | Median, fps | Slowest, fps | At second | Goal |\n|---|---|---|---|---|---|")
    for size, pieces in runs.items():
        for name, times in pieces.items():
            (slowest, second), median = max(times), statistics.median(each for each, _ in times)
            goal = f"{GOALS[size]}{': missed' * (1000 / slowest < GOALS[size])}" if size in GOALS else ""
            print(
                f"| {name} | {size[0]}x{size[1]} | {1000 / median:.0f} | {1000 / slowest:.0f} | {second:.0f} | {goal} |"
            )
            if wanted.verbose:
                print(*(f"{second:.0f}s:{each:.0f}" for each, second in times))


if __name__ == "__main__":
    main()
