"""`pellucid still` and `pellucid video`."""

from typing import Annotated, Literal

from cyclopts import Parameter

from pellucid.cli.export_options import Bits, Each, Relayout, Time, Touches, exporting, staged, write_all
from pellucid.cli.options import Force, Output
from pellucid.cli.piece_options import DEFAULTS, PieceName, PieceOptions, parse_size

Size = Annotated[str | None, Parameter(help="Width and height in pixels. By default 1920x1080.")]


def still(
    piece: PieceName,
    /,
    *,
    output: Output,
    size: Size = None,
    time: Time = None,
    touches: Touches = None,
    each: Each = None,
    bits: Bits = None,
    relayout: Relayout = False,
    options: PieceOptions = DEFAULTS,
    force: Force = False,
) -> None:
    """Write one moment of a piece as a .png, a .jpg or a 16-bit .tif."""
    from pellucid.exports.series import paths_of, variations
    from pellucid.exports.still import StillOptions, plan_still

    wanted = StillOptions.given(size=size and parse_size(size), bits=bits)
    series = variations(staged(options, piece, time, touches, relayout), each or ())
    with exporting() as progress:
        plans = [plan_still(one.work, path, wanted) for one, path in zip(series, paths_of(series, output), strict=True)]
        write_all(plans, force, progress)


def video(
    piece: PieceName,
    /,
    *,
    output: Output,
    preset: Annotated[
        str | None,
        Parameter(
            help="player, web, hevc, prores, prores4444, hap, gif, webp or frames. By default, to suit the file."
        ),
    ] = None,
    size: Size = None,
    fps: Annotated[str | None, Parameter(help="Frames a second, such as 25 or 30000/1001. By default 30.")] = None,
    duration: Annotated[float | None, Parameter(help="Retime the whole performance to so many seconds.")] = None,
    rotate: Annotated[
        Literal[0, 90, 180, 270] | None, Parameter(help="Turn it clockwise, for a screen that is mounted sideways.")
    ] = None,
    once: Annotated[bool | None, Parameter(negative="--loop", help="End on the best moment, and do not loop.")] = None,
    touches: Touches = None,
    relayout: Relayout = False,
    options: PieceOptions = DEFAULTS,
    force: Force = False,
) -> None:
    """Write one whole performance as a film that loops."""
    from pellucid.cli.terminal import console
    from pellucid.exports.video import VideoOptions, plan_video, write_video

    wanted = VideoOptions.given(
        preset=preset, size=size and parse_size(size), fps=fps, duration=duration, rotate=rotate, once=once
    )
    film = plan_video(staged(options, piece, None, touches, relayout), output, wanted)
    with exporting() as progress:
        write_video(film, force=force, progress=progress)
    rate, (width, height) = film.encoder.fps, film.encoder.stored_size
    console.print(
        f"Wrote {output}: {film.count:,} frames, {float(film.count / rate):.1f} s, {width}x{height} at {rate} fps, "
        f"as {film.encoder.preset.codec}"
    )
