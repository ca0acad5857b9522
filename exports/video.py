"""One performance of a piece, as an H.264 film."""

import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import imageio_ffmpeg
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.common.files import whole_file
from pellucid.common.progress import SILENT, Progress
from pellucid.engine.piece import Piece
from pellucid.engine.player import Player
from pellucid.engine.render import Renderer

LONGEST_SIDE = 8192
FRAME_RATES = (1, 240)
_CONTAINERS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska"}
# ffmpeg would convert with BT.601 and say nothing. Tags alone would only mislabel that.
_TO_BT709 = (
    "scale=out_color_matrix=bt709:out_range=tv:flags=bilinear+accurate_rnd,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
)
# aq-mode 3 spends bits on dark gradients, where bands show first.
_H264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "14", "-x264-params", "aq-mode=3")


def write_video(
    piece: Piece,
    path: Path,
    size: tuple[int, int] = (1920, 1080),
    fps: Fraction = Fraction(30),
    *,
    force: bool = False,
    progress: Progress = SILENT,
) -> int:
    """Write a film that loops without a seam or a repeated frame, and return its number of frames."""
    _check_request(path, size, fps)
    count = max(round(piece.perform().duration * fps), 1)
    player = Player([replace(piece, duration=float(count / fps))], size[0] / size[1])
    with whole_file(path, force=force) as scratch, Renderer() as renderer:

        def frames() -> Iterable[NDArray[Any]]:
            for index in range(count):
                yield renderer.render(player.scenes(float(index / fps)), size)
                progress.update("Rendering", index + 1, count)

        source = ("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{size[0]}x{size[1]}", "-r", str(fps), "-i", "-")
        container = ("-movflags", "+faststart", "-f", _CONTAINERS[path.suffix.lower()])
        _encode((*source, "-vf", _TO_BT709, *_H264, *container, f"file:{scratch}"), frames(), path)
    return count


def _encode(arguments: tuple[str, ...], frames: Iterable[NDArray[Any]], path: Path) -> None:
    try:
        command = (imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *arguments)
    except RuntimeError as error:
        raise UserError("ffmpeg was not found. Install it, or set IMAGEIO_FFMPEG_EXE to its path.") from error
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        encoder = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log)
        assert encoder.stdin
        try:
            # If the encoder dies, its own last words say why.
            with suppress(BrokenPipeError), encoder.stdin:
                for frame in frames:
                    encoder.stdin.write(frame.data)
            encoder.wait()
        finally:
            encoder.kill()
        if encoder.wait() != 0:
            log.seek(0)
            raise UserError(f"Cannot write {path}: {log.readline().strip() or 'the encoder was stopped'}.")


def _check_request(path: Path, size: tuple[int, int], fps: Fraction) -> None:
    if path.suffix.lower() not in _CONTAINERS:
        raise UserError(f"A video cannot be a '{path.suffix}' file. End its name with .mp4, .mov or .mkv.")
    if not all(2 <= side <= LONGEST_SIDE for side in size):
        raise UserError(f"A video's sides are from 2 to {LONGEST_SIDE:,} pixels, not {size[0]}x{size[1]}.")
    if size[0] % 2 or size[1] % 2:
        even = "x".join(str(side + side % 2) for side in size)
        raise UserError(f"H.264 needs an even width and height, not {size[0]}x{size[1]}. Try --size {even}.")
    if not FRAME_RATES[0] <= fps <= FRAME_RATES[1]:
        raise UserError(f"The frame rate is from {FRAME_RATES[0]} to {FRAME_RATES[1]}, not {fps}.")
