"""Months of visitors in minutes: random touches, changes of piece and of size, through the real window loop.

The sound is on, and goes to SDL's dummy device. With --camera, a clip is also read for some real seconds in every round
of touches. It fails if memory or OpenGL objects grow by 5% after the warm-up, or if others pile up:
threads, open files and processes.
"""

import argparse
import gc
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
sys.path.append(str(Path(__file__).parents[1] / "tests"))

from stage import Stage, finger, key, staged

from pellucid.cli.piece_options import DEFAULTS
from pellucid.engine import Images, Picture, Scene
from pellucid.engine.live.screen import Screen
from pellucid.engine.playing.commands import ChoosePiece
from pellucid.engine.venue.camera import CameraSettings
from pellucid.engine.venue.exhibition import IDLE_SECONDS
from pellucid.engine.venue.programme import load_programme
from pellucid.engine.venue.sound import SoundSettings

REPORTS, WARM_UP = 20, 6
FRAME_SECONDS, CAMERA_SECONDS = 0.6, 3.0
SIZES = ((160, 90), (90, 160), (128, 96))


def touch(rng: np.random.Generator, number: int) -> None:
    """A tap, on the controls or off them, or a drag. Some fingers stay down, which makes pinches, holds and palms."""
    place, kind = rng.random(2), rng.random()
    if kind < 0.15:
        place[1] = 0.98
    finger("down", *place, number)
    if kind > 0.6:
        finger("move", *(place := (place + rng.normal(0, 0.15, 2)).clip(0, 1)), number)
    if rng.random() > 0.02:
        finger("up", *place, number)


def draw_every_picture(screen: Screen) -> None:
    """Chance would take days to reach the rarest, and the filling of their cache would pass for a leak."""
    for picture in [thing for thing in gc.get_objects() if type(thing) is Picture]:
        screen.render([(Scene(Images(picture, blur=0.01)), 1.0)])


def stand_before_the_camera(stage: Stage) -> None:
    """A camera runs on the real clock."""
    for exhibit in stage.player.programme.exhibits:
        if exhibit.piece.sketch.camera and stage.loop.camera:
            stage.player.handle(ChoosePiece(piece=exhibit.name), stage.loop.time)
            end = time.monotonic() + CAMERA_SECONDS
            while time.monotonic() < end or stage.loop.camera.state in ("starting", "loading"):
                stage.run(0.1, 0.1)
                time.sleep(0.1)


def held() -> tuple[float, int]:
    """The megabytes of this process and its children, and how many threads, open files and children it has."""
    own, megabytes = psutil.Process(), 0.0
    for process in (own, *own.children(recursive=True)):
        with suppress(psutil.Error):
            megabytes += process.memory_info().rss / 2**20
    files = own.num_handles() if sys.platform == "win32" else own.num_fds()
    return megabytes, own.num_threads() + files + len(own.children())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exhibition", nargs="?", default="learn-see-doubt")
    parser.add_argument("--camera", type=Path, metavar="CLIP")
    parser.add_argument("--touches", type=int, default=100_000)
    parser.add_argument("--changes", type=int, default=2_000)
    wanted = parser.parse_args()
    exhibition, loader = DEFAULTS.exhibition(wanted.exhibition)
    camera = CameraSettings(source=wanted.camera, always_present=True)
    equipped = exhibition.model_copy(update={"camera": camera, "sound": SoundSettings(enabled=True)})
    programme = load_programme(equipped, loader)
    if len(programme.exhibits) < 2:
        parser.error("changing pieces takes an exhibition of two or more")
    rng, began = np.random.default_rng(0), time.process_time()
    touches = changes = frames = 0
    readings = []
    with staged(programme, SIZES[0], public=False) as stage:
        screen = stage.loop.screen
        for report in range(1, REPORTS + 1):
            while changes < wanted.changes * report / REPORTS or touches < wanted.touches * report / REPORTS:
                before = stage.player.name
                key("page down" if rng.random() < 0.8 else "page up")
                for _ in range(2):
                    for _ in range(-(-wanted.touches // wanted.changes // 2)):
                        touch(rng, int(rng.integers(10)))
                        touches += 1
                    stage.run(FRAME_SECONDS, FRAME_SECONDS)
                    frames += 1
                changes += stage.player.name != before
                if rng.random() < 0.1:
                    screen._window.size = SIZES[rng.integers(len(SIZES))]
            if report == WARM_UP:
                draw_every_picture(screen)
            stand_before_the_camera(stage)
            (megabytes, handles), camera_state = held(), stage.loop.camera and stage.loop.camera.state
            # Everyone leaves, and the piece eases home and plays on.
            stage.run(3 * IDLE_SECONDS, 2.0)
            frames += round(3 * IDLE_SECONDS / 2)
            readings.append((megabytes, screen.renderer.live_objects, handles))
            print(
                f"{touches:7,} touches {changes:6,} changes {frames:6,} frames "
                f"{readings[-1][0]:7.1f} MB {readings[-1][1]:5} OpenGL objects {handles:4} others; "
                f"camera {camera_state}, sound {stage.loop.room.states['sound']}",
                flush=True,
            )
    memory, objects, others = np.max(readings[WARM_UP:], axis=0) / np.max(readings[:WARM_UP], axis=0) - 1
    print(f"Peaks, beside the warm-up's: memory {memory:+.1%}, objects {objects:+.1%}, others {others:+.0%}.")
    print(f"It took {time.process_time() - began:.0f} s of CPU.")
    sys.exit(int(max(memory, objects) >= 0.05 or others >= 0.25))


if __name__ == "__main__":
    main()
