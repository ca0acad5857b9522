"""Video export beside rendering alone and encoding alone, and large prints with their peak memory.

python benchmarks/exports.py [video] [print] [--piece NAME] [--preset NAME] [--frames N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PRINTS = (
    "a.tif --page A0",
    "a.tif --page B0",
    "a.tif --page 3x1m",
    "a.tif --page A0 --compression zip",
    "a.pdf --page A0 --bleed 3mm",
)


def timed(job):
    """Seconds on the clock, and seconds of all cores together."""
    before, start = sum(os.times()[:4]), time.perf_counter()
    job()
    return time.perf_counter() - start, sum(os.times()[:4]) - before


def video(folder, piece, preset, count):
    from pellucid.cli.piece_options import DEFAULTS
    from pellucid.engine.render import Renderer
    from pellucid.exports.presets import PRESETS
    from pellucid.exports.video import VideoOptions, plan_video, write_video

    file = folder / f"film{PRESETS[preset].suffixes[0]}"
    options = VideoOptions(preset=preset, size=(1920, 1080), fps="30", duration=count / 30)
    film, frames = plan_video(DEFAULTS.load_all(piece), file, options), []
    with Renderer() as renderer:
        # The driver compiles its shaders once, and keeps them on disk.
        list(film.frames(renderer, range(0, count, count // 10)))

    def render():
        with Renderer() as renderer:
            frames.extend(film.frames(renderer, range(count)))

    rendering = timed(render)
    encoding = timed(lambda: film.encoder.encode(folder / "alone", frames, frames[::10], {}, b""))
    frames.clear()
    whole = timed(lambda: write_video(film, force=True))
    slower = max(rendering[0], encoding[0])
    floor = max((rendering[1] + encoding[1]) / os.cpu_count() / slower, 1)
    rates = " | ".join(f"{count / seconds:.1f}" for seconds, _ in (rendering, encoding, whole))
    print(f"| {piece} | {preset} | {rates} | {whole[0] / slower:.2f}x | {floor:.2f}x |", flush=True)


def page(folder, piece, arguments):
    name, *options = arguments.split()
    command = [sys.executable, "-m", "pellucid.cli", "print", piece, "-o", folder / name, *options]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    seconds, peak = time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    assert status == 0, command
    megabytes = (folder / name).stat().st_size / 1e6
    (folder / name).unlink()
    print(f"| {piece} | `-o {arguments}` | {seconds:.1f} s | {peak / 1e6:.0f} MB | {megabytes:,.0f} MB |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["video", "print"])
    parser.add_argument(
        "--piece", action="append", help="By default all three for video, and the perceptron for print."
    )
    parser.add_argument("--preset", action="append", help="By default player.")
    parser.add_argument("--frames", type=int, default=120, help="One whole performance is retimed to so many.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # Prints come first, since a child's peak memory begins at its parent's.
        if "print" in given.parts:
            print("| Piece | Print at 300 ppi | Time | Peak memory | File |\n|---|---|---|---|---|")
            for piece in given.piece or ["perceptron"]:
                for arguments in PRINTS:
                    page(Path(folder), piece, arguments)
        if "video" in given.parts:
            print(
                "| Piece | Preset | Rendering, fps | Encoding, fps | Export, fps | Ratio | Least ratio on these cores |"
            )
            print("|---" * 7 + "|")
            for piece in given.piece or ["perceptron", "lens", "acdte"]:
                for preset in given.preset or ["player"]:
                    video(Path(folder), piece, preset, given.frames)


if __name__ == "__main__":
    main()
