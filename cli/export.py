"""`pellucid still` and `pellucid video`."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from cyclopts import Parameter

from pellucid.cli.options import Force, Output
from pellucid.cli.piece_options import DEFAULTS, PieceName, PieceOptions, Size, parse_size
from pellucid.common.errors import UserError

_BROADCAST_RATES = {"23.976": "24000/1001", "29.97": "30000/1001", "59.94": "60000/1001"}


def still(
    piece: PieceName,
    /,
    *,
    output: Output,
    size: Size = "1920x1080",
    time: Annotated[float | None, Parameter(help="Seconds from the start. By default, the best moment.")] = None,
    options: PieceOptions = DEFAULTS,
    force: Force = False,
) -> None:
    """Write one moment of a piece as a .png, a .jpg or a 16-bit .tif."""
    from pellucid.cli.terminal import console, terminal_progress
    from pellucid.exports.still import write_still

    with terminal_progress() as progress:
        write_still(options.load(piece), output, parse_size(size), time, force=force, progress=progress)
    console.print(f"Wrote {output}")


def video(
    piece: PieceName,
    /,
    *,
    output: Output,
    size: Size = "1920x1080",
    fps: Annotated[str, Parameter(help="Frames a second, such as 25 or 30000/1001.")] = "30",
    duration: Annotated[float | None, Parameter(help="Retime the whole performance to so many seconds.")] = None,
    options: PieceOptions = DEFAULTS,
    force: Force = False,
) -> None:
    """Write one whole performance as an H.264 film that loops."""
    from pellucid.cli.terminal import console, terminal_progress
    from pellucid.exports.video import write_video

    try:
        rate = Fraction(_BROADCAST_RATES.get(fps, fps))
    except (ValueError, ZeroDivisionError):
        raise UserError(f"--fps takes a number or a fraction, such as 25 or 30000/1001, not '{fps}'.") from None
    retimed = replace(options.load(piece), duration=duration)
    with terminal_progress() as progress:
        frames = write_video(retimed, output, parse_size(size), rate, force=force, progress=progress)
    console.print(f"Wrote {output}: {frames:,} frames, {float(frames / rate):.1f} s")
