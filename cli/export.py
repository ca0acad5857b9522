"""The commands that write files: `pellucid still`, `video`, `print` and `sheet`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from pellucid.cli.options import Force, Output
from pellucid.cli.piece_options import PLAY_DEFAULTS, PieceName, PlayOptions, parse_size
from pellucid.cli.terminal import console, terminal_progress
from pellucid.common.errors import UserError
from pellucid.common.files import check_destination
from pellucid.common.progress import Progress
from pellucid.common.signals import Stopped, on_stop

if TYPE_CHECKING:
    from pellucid.engine.work import Work
    from pellucid.exports.pictures import PicturePlan

Time = Annotated[float | None, Parameter(help="Seconds from the start. By default, the best moment.")]
Touches = Annotated[Path | None, Parameter(help="Replay a visit from 'show --record'.")]
Relayout = Annotated[
    bool, Parameter(negative="", help="Lay an earlier export out anew for this shape, without margins.")
]
Each = Annotated[
    list[str] | None,
    Parameter(
        negative="", help="Vary the seed, the time or a parameter: seed=1..24, open=0..1:0.25, theme=dark,paper."
    ),
]
Bits = Annotated[Literal[8, 16] | None, Parameter(help="For each colour. By default 16 in a .tif, and else 8.")]
Landscape = Annotated[bool | None, Parameter(negative="--portrait", help="Which way the page lies.")]
Ppi = Annotated[float | None, Parameter(help="Pixels per inch. By default 300.")]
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
    options: PlayOptions = PLAY_DEFAULTS,
    force: Force = False,
) -> None:
    """Write one moment of a piece as a .png, a .jpg or a 16-bit .tif."""
    from pellucid.exports.series import paths_of, variations
    from pellucid.exports.still import StillOptions, plan_still

    wanted = StillOptions.given(size=size and parse_size(size), bits=bits)
    series = variations(_load_work(options, piece, time, touches, relayout), each or ())
    with exporting() as progress:
        plans = [plan_still(one.work, path, wanted) for one, path in zip(series, paths_of(series, output), strict=True)]
        _write_all(plans, force, progress)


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
    from_: Annotated[float | None, Parameter(name="--from", help="Begin so many seconds into the whole film.")] = None,
    to: Annotated[float | None, Parameter(help="End so many seconds into the whole film.")] = None,
    sound: Annotated[bool | None, Parameter(help="Give it the pieces' sound.")] = None,
    loudness: Annotated[float | None, Parameter(help="Of the sound, in LUFS. By default -23.")] = None,
    subtitles: Annotated[
        Path | None, Parameter(help="Also write the sentences to this .vtt, and beside it in each further language.")
    ] = None,
    outputs: Annotated[bool | None, Parameter(help="Cut it into a film for each of an exhibition's outputs.")] = None,
    touches: Touches = None,
    relayout: Relayout = False,
    options: PlayOptions = PLAY_DEFAULTS,
    force: Force = False,
) -> None:
    """Write one whole performance as a film that loops, or an excerpt of it."""
    from pellucid.exports.video import VideoOptions, plan_video, write_video

    picture = {"preset": preset, "size": size and parse_size(size), "rotate": rotate, "outputs": outputs}
    times = {"fps": fps, "duration": duration, "once": once, "from": from_, "to": to}
    wanted = VideoOptions.given(**picture, **times, sound=sound, loudness=loudness)
    film = plan_video(_load_work(options, piece, None, touches, relayout), output, wanted, subtitles)
    with exporting() as progress:
        measured = write_video(film, force=force, progress=progress)
    rate, (width, height) = film.encoder.fps, film.encoder.stored_size
    heard = ", with sound too faint or short to measure" if measured is None else f", with sound at {measured:.1f} LUFS"
    for encoder in film.encoders:
        console.print(
            f"Wrote {encoder.path}: {film.count:,} frames, {float(film.count / rate):.1f} s, {width}x{height} at "
            f"{rate} fps, as {encoder.preset.codec}{heard if film.soundtrack and encoder is film.encoder else ''}"
        )
    for file in film.subtitles:
        console.print(f"Wrote {file}")


def print_(
    piece: PieceName,
    /,
    *,
    output: Output,
    page: Annotated[str | None, Parameter(help="Such as A0, B1, Letter, 600x400mm or 24x36in. By default A2.")] = None,
    landscape: Landscape = None,
    ppi: Ppi = None,
    bleed: Annotated[str | None, Parameter(help="More picture past each edge, to be cut off, such as 3mm.")] = None,
    margin: Annotated[str | None, Parameter(help="A border within the page, such as 2cm.")] = None,
    margin_color: Annotated[str | None, Parameter(help="Such as '#06070c'. By default, bare paper.")] = None,
    caption: Annotated[bool | None, Parameter(help="A line below the picture, with its title and seed.")] = None,
    title: Annotated[str | None, Parameter(help="The caption's title, if not the piece's own.")] = None,
    edition: Annotated[str | None, Parameter(help="For the caption, such as 3/25. A series counts on.")] = None,
    bits: Bits = None,
    compression: Annotated[Literal["none", "lzw", "zip"] | None, Parameter(help="Of a .tif. By default none.")] = None,
    profile: Annotated[Path | None, Parameter(help="Convert to this RGB or CMYK ICC profile.")] = None,
    intent: Annotated[
        Literal["relative", "perceptual", "saturation", "absolute"] | None,
        Parameter(help="How colours are fitted into the profile. By default relative."),
    ] = None,
    time: Time = None,
    touches: Touches = None,
    each: Each = None,
    relayout: Relayout = False,
    options: PlayOptions = PLAY_DEFAULTS,
    force: Force = False,
) -> None:
    """Write a piece at a physical size for a print shop, as a .tif, .pdf, .png or .jpg."""
    from pellucid.exports.prints import PrintOptions, plan_prints
    from pellucid.exports.profiles import read_profile

    paper = {"page": page, "landscape": landscape, "bleed": bleed, "margin": margin, "margin_color": margin_color}
    line = {"caption": caption, "title": title, "edition": edition}
    wanted = PrintOptions.given(**paper, **line, ppi=ppi, bits=bits, compression=compression, intent=intent)
    work = _load_work(options, piece, time, touches, relayout)
    with exporting() as progress:
        plans = plan_prints(work, output, wanted, each or (), read_profile(profile) if profile else None, progress)
        _write_all(plans, force, progress)


def sheet(
    piece: PieceName,
    /,
    *,
    output: Output,
    each: Each = None,
    columns: Annotated[int | None, Parameter(help="By default, whatever fills the sheet best.")] = None,
    aspect: Annotated[str | None, Parameter(help="The shape of each picture, such as 9:16. By default 16:9.")] = None,
    size: Annotated[str | None, Parameter(help="Of the whole sheet, in pixels. By default 3000 long.")] = None,
    page: Annotated[str | None, Parameter(help="Instead of a size, a page such as A3.")] = None,
    landscape: Landscape = None,
    ppi: Ppi = None,
    time: Time = None,
    touches: Touches = None,
    options: PlayOptions = PLAY_DEFAULTS,
    force: Force = False,
) -> None:
    """Lay variations of a piece out on one labelled page. Without --each, twelve seeds."""
    from pellucid.exports.sheet import SheetOptions, plan_sheet

    shape = {"aspect": aspect and _parse_aspect(aspect), "size": size and parse_size(size), "columns": columns}
    wanted = SheetOptions.given(**shape, each=each, page=page, landscape=landscape, ppi=ppi)
    check_destination(output, force=force)
    work = _load_work(options, piece, time, touches, relayout=False)
    with exporting() as progress:
        _write_all([plan_sheet(work, output, wanted)], force, progress)


def _parse_aspect(text: str) -> float:
    sides = re.fullmatch(r"\s*(\d*\.?\d+)\s*(?:[:/xX×]\s*(\d*\.?\d+)\s*)?", text)
    if not sides or not float(sides[2] or 1):
        raise UserError(f"--aspect takes a width and a height, such as 9:16, not '{text}'.")
    return float(sides[1]) / float(sides[2] or 1)


def _load_work(options: PlayOptions, piece: str, time: float | None, touches: Path | None, relayout: bool) -> "Work":
    """The work that a command line names, with the recording and the time that it asks for."""
    from pellucid.engine.playing.recording import read_recording

    work = _with_footage(options.load_all(piece), asked=options.camera is not None)
    if touches:
        work = replace(work, recording=read_recording(touches), time=None, at_best_moment=False)
    work = replace(work, aspect=None) if relayout else work
    return work if time is None else work.at(time)


def _with_footage(work: "Work", asked: bool) -> "Work":
    """An exhibition's device or folder holds visitors' pictures, so an export opens it only if `asked` by --camera."""
    from pellucid.engine.camera.footage import Footage
    from pellucid.engine.camera.sources import is_private

    settings = work.programme.exhibition.camera
    uses = [piece.sketch.camera for piece in work.programme.pieces if piece.sketch.camera]
    if work.footage or settings.source is None or not uses:
        return work
    with terminal_progress() as progress:
        if is_private(settings.source) and not asked:
            progress.note("The exhibition's camera is left out. To put its picture in an export, give --camera.")
            return work
        footage = Footage.of(settings, progress)
        if footage.first_reading(uses[0]) is None:
            what = "comes into view" if uses[0].continuous else "new is held still"
            progress.note(
                f"Nothing {what} in the first minute of {footage.file}, so none of that is read. "
                "Give a picture instead, or set always_present under an exhibition's [camera]."
            )
    return replace(work, footage=footage)


class _Stoppable(Progress):
    """Remembers a request to stop, since a library can swallow the exception that a signal raises inside it."""

    def __init__(self, shown: Progress) -> None:
        self._shown, self._status = shown, 0

    def stop(self, number: int) -> None:
        self._status = 128 + number
        raise Stopped(self._status)

    def note(self, message: str) -> None:
        self._shown.note(message)

    def update(self, task: str, done: float, total: float) -> None:
        if self._status:
            raise Stopped(self._status)
        self._shown.update(task, done, total)


@contextmanager
def exporting() -> Iterator[Progress]:
    """A progress display for an export. Ctrl-C and SIGTERM both unwind, so that unfinished files are removed."""

    with terminal_progress() as shown:
        progress = _Stoppable(shown)
        with on_stop(progress.stop):
            yield progress


def _write_all(plans: Sequence["PicturePlan"], force: bool, progress: Progress) -> None:
    """Write the pictures, and print a line about each."""
    from pellucid.exports.pictures import write_pictures

    for plan in write_pictures(plans, force=force, progress=progress):
        spec = plan.spec
        facts = [f"{spec.size[0]}x{spec.size[1]} px", f"{spec.bits}-bit {spec.profile.name}"]
        if spec.page:
            bleed = f" and {spec.bleed:g} mm of bleed" if spec.bleed else ""
            facts.insert(0, f"{spec.page.width:g} x {spec.page.height:g} mm{bleed} at {spec.ppi:g} ppi")
        console.print(f"Wrote {plan.path}: {', '.join(facts)}")
