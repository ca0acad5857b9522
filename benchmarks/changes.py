"""Frames dropped at each change of piece, in the real loop and in real time.

It skips through each piece, and plays from three seconds before its end until the next has been on for two. Then it
goes round again with the Page Down key. A frame drops one for each whole period of the goal's rate that it lasts.
"""

import time
from collections.abc import Callable

from playing import GOALS, Stage, frame_milliseconds, parser_for, playing
from stage import key

SKIP, LEAD, AFTER = 0.5, 3.0, 2.0
"""Seconds: a step of skipping, and what is timed before and after a change."""


def play(stage: Stage, period: float, cpu: bool, until: Callable[[], bool]) -> list[float]:
    """The milliseconds of each frame, with the clock at its real pace."""
    times, step = [], period
    while not until():
        times.append(frame_milliseconds(stage, step, cpu))
        step = max(times[-1] / 1000, period)
        time.sleep(step - times[-1] / 1000)
    return times


def main() -> None:
    wanted = parser_for(__doc__, [(1280, 720)]).parse_args()
    print("| Change | Size | Frames | Slowest, ms | Dropped |\n|---|---|---|---|---|")
    for size in wanted.size:
        period = 1 / GOALS.get(size, 30)
        with playing(wanted.exhibition, size) as stage:
            loop, playlist = stage.loop, stage.player._playlist

            def play_to(end: float) -> list[float]:
                return play(stage, period, wanted.cpu, lambda: loop.time >= end)  # noqa: B023

            while loop.warming_up:
                play_to(loop.time + period)
            for by_key in (False, True):
                for _ in stage.player.programme.exhibits:
                    before = stage.player.name
                    if by_key:
                        play_to(loop.time + AFTER)
                        key("page down")
                        times = play_to(loop.time + AFTER)
                    else:
                        while loop.time < playlist.current.end - LEAD - SKIP:
                            stage.run(SKIP, SKIP)
                        times = play_to(playlist.current.end + 2 * period)
                        times += play_to(playlist.current.began + AFTER)
                    dropped = sum(int(each / 1000 / period) for each in times)
                    change = f"{before} to {stage.player.name}{', by key' * by_key}"
                    print(
                        f"| {change} | {size[0]}x{size[1]} | {len(times)} | {max(times):.0f} | {dropped} |", flush=True
                    )


if __name__ == "__main__":
    main()
