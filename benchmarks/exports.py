"""Video export at 1080p, beside rendering alone and encoding alone."""

import argparse
import os
import tempfile
import time
from pathlib import Path

from pellucid.cli.piece_options import DEFAULTS
from pellucid.engine.render import Renderer
from pellucid.exports.presets import PRESETS
from pellucid.exports.video import VideoOptions, plan_video, write_video

USUAL = [("perceptron", preset) for preset in ("player", "hevc", "prores", "hap", "gif")]
USUAL += [("lens", "player"), ("acdte", "player")]


def timed(job):
    """Seconds on the clock, and seconds of all cores together."""
    before, start = sum(os.times()[:4]), time.perf_counter()
    job()
    return time.perf_counter() - start, sum(os.times()[:4]) - before


def compare(folder, piece, preset, count):
    file = folder / f"film{PRESETS[preset].suffixes[0]}"
    options = VideoOptions(preset=preset, size=(1920, 1080), fps="25", duration=count / 25)
    film, frames = plan_video(DEFAULTS.load_all(piece), file, options), []

    def render(numbers):
        with Renderer() as renderer:
            frames[:] = [film.frames(renderer, number)[0] for number in numbers]

    render(range(0, count, count // 10))  # The driver compiles its shaders once, and keeps them on disk.
    rendering = timed(lambda: render(range(count)))
    encoding = timed(lambda: film.encoder.encode(folder / "alone", frames, frames[::10], {}, b""))
    frames.clear()
    whole = timed(lambda: write_video(film, force=True))
    slower = max(rendering[0], encoding[0])
    floor = max((rendering[1] + encoding[1]) / os.cpu_count() / slower, 1)
    rates = " | ".join(f"{count / seconds:.1f}" for seconds, _ in (rendering, encoding, whole))
    print(f"| {piece} | `{preset}` | {rates} | {whole[0] / slower:.2f} | {floor:.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", nargs="*", metavar="PIECE:PRESET", help="such as lens:prores")
    parser.add_argument("--frames", type=int, default=120, help="one whole performance is retimed to so many")
    given = parser.parse_args()
    print("| Piece | Preset | Rendering, fps | Encoding, fps | Export, fps | Ratio | With full cores |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for piece, preset in [film.rsplit(":", 1) for film in given.films] or USUAL:
            compare(Path(folder), piece, preset, given.frames)


if __name__ == "__main__":
    main()
