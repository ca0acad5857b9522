"""`pellucid show`, and `pellucid` alone."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from pellucid.cli.options import Force, LiveSound
from pellucid.cli.piece_options import DEFAULTS, PLAY_DEFAULTS, PieceName, PlayOptions, parse_size

if TYPE_CHECKING:
    from pellucid.engine.live.watch import Watcher
    from pellucid.engine.venue.programme import Programme


def show(
    piece: PieceName | None = None,
    /,
    *,
    fullscreen: Annotated[bool, Parameter(negative="", help="Fill the display. The F key switches.")] = False,
    display: Annotated[int, Parameter(help="Which display, from 0.")] = 0,
    size: Annotated[str | None, Parameter(help="The window's width and height, such as 1280x720.")] = None,
    watch: Annotated[bool, Parameter(negative="", help="Reload whenever the piece's files are saved.")] = False,
    record: Annotated[Path | None, Parameter(help="Save the visit to this file, for --touches.")] = None,
    sound: LiveSound = None,
    options: PlayOptions = PLAY_DEFAULTS,
    force: Force = False,
) -> None:
    """Play a piece in a window, or else the built-in exhibition. S saves the view, and Escape ends it."""
    from pellucid.common.errors import UserError
    from pellucid.common.files import check_destination, check_kind
    from pellucid.common.inputs import forget_input
    from pellucid.engine.live.watch import Watcher
    from pellucid.engine.playing.recording import read_recording

    if record:
        check_destination(record, force=force)
        check_kind(record, "a recorded visit", read_recording)
        forget_input(record)
    if watch and not piece:
        raise UserError("--watch needs a piece to watch, such as: pellucid show sketch.py --watch")
    options.check_camera()
    window = parse_size(size) if size else None

    def load() -> "Programme":
        programme = options.load_all(piece).programme
        return replace(programme, exhibition=programme.exhibition.with_sound(sound))

    source = Watcher(Path(piece), lambda: options.exhibition(piece)[0], load) if watch and piece else load()
    _play(source, window, fullscreen, display, record, force)


def welcome() -> None:
    """Play the built-in exhibition, or without a display write samples of its pieces to ./out."""
    from pellucid.cli.terminal import console, messages, terminal_progress
    from pellucid.engine.live.screen import NoDisplay
    from pellucid.engine.venue.exhibition import BUILT_IN_PIECES
    from pellucid.exports.samples import write_samples

    programme = DEFAULTS.load_all(None).programme
    try:
        _play(programme)
    except NoDisplay:
        messages.print("There is no display, so here is a still of each piece and a short film instead.")
        artworks = [piece for piece in programme.pieces if piece.name in BUILT_IN_PIECES]
        with terminal_progress() as progress:
            for path in write_samples(artworks, Path("out"), progress):
                console.print(f"Wrote {path}")


def _play(
    source: "Programme | Watcher",
    size: tuple[int, int] | None = None,
    fullscreen: bool = False,
    display: int = 0,
    record: Path | None = None,
    force: bool = False,
) -> None:
    from pellucid.cli.terminal import console, messages
    from pellucid.common.files import atomic_file
    from pellucid.common.signals import stop_requested
    from pellucid.engine.live.preview import preview
    from pellucid.exports.still import save_view

    with stop_requested() as stop, preview(source, save_view, messages.print, size, fullscreen, display) as window:
        try:
            while not stop() and window.step():
                pass
        finally:
            if record:
                with atomic_file(record, force=force) as scratch:
                    scratch.write_text(window.recorded.as_json(), "utf-8")
                console.print(f"Wrote {record}. Replay it by giving 'video' or 'still' the option --touches.")
