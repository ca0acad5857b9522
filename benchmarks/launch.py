"""Seconds from starting `pellucid show` to its first frame at 1280x720. Usage: launch.py [PIECE...]"""

import os
import statistics
import subprocess
import sys
import time

RUNS = 3
SHOW_ONE_FRAME = """
import os, moderngl
from pellucid.cli import main
from pellucid.engine.live.screen import Screen

def draw_and_leave(screen, mix, draw=Screen.draw):
    draw(screen, mix)
    moderngl.get_context().finish()
    os._exit(0)

Screen.draw = draw_and_leave
main()
"""


def launch(piece: str) -> float:
    command = [sys.executable, "-c", SHOW_ONE_FRAME, "show", piece, "--size", "1280x720"]
    began = time.perf_counter()
    subprocess.run(command, env={"SDL_VIDEODRIVER": "offscreen", **os.environ}, check=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    for name in sys.argv[1:] or ("perceptron", "lens", "acdte"):
        print(f"{name}: {statistics.median(launch(name) for _ in range(RUNS)):.2f} s", flush=True)
