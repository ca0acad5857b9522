"""An exhibition in the real loop and an invisible window, on a clock that can skip ahead."""

import argparse
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")
sys.path.append(str(Path(__file__).parents[1] / "tests"))

import numpy as np
from stage import Stage, staged

from pellucid.cli.piece_options import DEFAULTS, parse_size

GOALS = {(1280, 720): 30, (1920, 1080): 20}
"""Frames a second, in software on two cores."""


def parser_for(description: str, sizes: list[tuple[int, int]]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("exhibition", nargs="?", default="learn-see-doubt", help="or a piece")
    parser.add_argument("--size", type=parse_size, nargs="+", default=sizes)
    parser.add_argument("--cpu", action="store_true", help="on a busy machine: estimate from processor time")
    return parser


@contextmanager
def playing(exhibition: str, size: tuple[int, int]) -> Iterator[Stage]:
    """As the kiosk plays it."""
    with staged(DEFAULTS.load_all(exhibition).programme, size, never_waits=True) as stage:
        yield stage


def frame_milliseconds(stage: Stage, step: float, cpu: bool) -> float:
    """Move the clock by `step` seconds, and time the frame until its last pixel is drawn.

    With `cpu` it is the drawing thread's processor time, and half of all other threads'.
    """
    before = _clocks()
    stage.run(step, step)
    stage.loop.screen.renderer.finish()
    wall, own, every = 1000 * (_clocks() - before)
    return float(own + (every - own) / 2 if cpu else wall)


def _clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.thread_time(), time.process_time()])
