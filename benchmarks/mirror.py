"""A piece before a clip, through the real loop: frames and readings a second, the delay to the screen, and memory.

python benchmarks/mirror.py CLIP                    40 seconds at 1280x720
python benchmarks/mirror.py CLIP --frames 20000     memory, at 160x90
"""

import argparse
import os
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")

import numpy as np
import psutil

from pellucid.cli.piece_options import parse_size
from pellucid.engine.camera.schedule import Schedule
from pellucid.engine.live.loop import Loop
from pellucid.engine.live.screen import Screen
from pellucid.engine.venue.camera import CameraSettings
from pellucid.engine.venue.exhibition import exhibition_of
from pellucid.engine.venue.programme import load_programme
from pellucid.sketches.catalog import load_piece

WARM_UP_SECONDS, MEMORY_SAMPLES = 4.0, 10


@contextmanager
def playing(piece: str, settings: dict[str, str], clip: Path, size: tuple[int, int]) -> Iterator[Loop]:
    """A loop whose reader has loaded. Every frame of the clip is read, as with a visitor who never leaves."""
    camera = CameraSettings(source=clip, always_present=True)
    exhibition = exhibition_of(piece, settings=settings).model_copy(update={"camera": camera})
    with Screen(piece, size) as screen, Loop(screen) as loop:
        loop.report = lambda level, text: print(text)
        loop.play(load_programme(exhibition, load_piece), never_waits=True)
        while loop.camera.state in ("off", "starting", "loading"):
            loop.step()
            screen.pace()
        if loop.camera.state != "ok":
            loop.step()
            raise SystemExit(f"The camera's state is '{loop.camera.state}'.")
        ready = loop.time + WARM_UP_SECONDS
        while loop.time < ready:
            loop.step()
        yield loop


def speed(loop: Loop, seconds: float) -> None:
    """The delay runs from when a frame of the clip is due until the first picture with its reading is drawn."""
    step, poll, taken, delivered = Schedule.step, loop.camera.poll, {}, []

    def noting_step(schedule, seen, *others):
        if (sight := step(schedule, seen, *others)) and sight.reading is not None:
            taken[id(sight)] = seen.time
        return sight

    def noting_poll(recipient):
        sights = poll(recipient)
        delivered.extend(taken.pop(id(sight)) for sight in sights if id(sight) in taken)
        return sights

    frames, delays, began = [], [], time.monotonic()
    with patch.object(Schedule, "step", noting_step), patch.object(loop.camera, "poll", noting_poll):
        while (start := time.monotonic()) < began + seconds:
            loop.step()
            loop.screen.renderer.finish()
            delays += [time.monotonic() - due for due in delivered]
            delivered.clear()
            loop.screen.pace()
            frames.append(time.monotonic() - start)
    print(f"{len(frames) / sum(frames):.1f} frames a second, 95% within {1000 * np.percentile(frames, 95):.0f} ms")
    print(f"{len(delays) / sum(frames):.1f} readings a second")
    median, slow = 1000 * statistics.median(delays), 1000 * np.percentile(delays, 95)
    print(f"Frame to screen: median {median:.0f} ms, 95% within {slow:.0f} ms")


def memory(loop: Loop, frames: int) -> None:
    process, began = psutil.Process(), loop.time
    for sample in range(MEMORY_SAMPLES + 1):
        megabytes, done = process.memory_info().rss / 2**20, sample * (frames // MEMORY_SAMPLES)
        print(f"{done:7,} frames, {loop.time - began:5.0f} s: {megabytes:6.1f} MB, {loop.camera.state}", flush=True)
        for _ in range(frames // MEMORY_SAMPLES if sample < MEMORY_SAMPLES else 0):
            loop.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--piece", default="mirror")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--size", type=parse_size)
    parser.add_argument("--seconds", type=float, default=40.0)
    parser.add_argument("--frames", type=int, help="Measure memory over so many frames, instead of speed.")
    given = parser.parse_args()
    size = given.size or ((160, 90) if given.frames else (1280, 720))
    with playing(given.piece, dict(one.split("=", 1) for one in given.set), given.clip, size) as loop:
        memory(loop, given.frames) if given.frames else speed(loop, given.seconds)


if __name__ == "__main__":
    main()
