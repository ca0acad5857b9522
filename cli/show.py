"""`pellucid show`, and `pellucid` alone."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from pellucid.cli.piece_options import DEFAULTS, PieceName, PieceOptions, parse_size

if TYPE_CHECKING:
    from pellucid.engine.piece import Piece


def show(
    piece: PieceName = "perceptron",
    /,
    *,
    fullscreen: Annotated[bool, Parameter(negative="", help="Fill the display. The F key switches.")] = False,
    display: Annotated[int, Parameter(help="Which display, from 0.")] = 0,
    size: Annotated[str | None, Parameter(help="The window's width and height, such as 1280x720.")] = None,
    options: PieceOptions = DEFAULTS,
) -> None:
    """Play a piece in a window, for touch, mouse and keyboard. Escape ends it."""
    _play([options.load(piece)], parse_size(size) if size else None, fullscreen, display)


def welcome() -> None:
    """Play the built-in pieces, or without a display write samples of them to ./out."""
    from pellucid.cli.terminal import console, messages, terminal_progress
    from pellucid.engine.live.screen import NoDisplay
    from pellucid.exports.samples import write_samples
    from pellucid.sketches.catalog import BUILT_IN

    pieces = [DEFAULTS.load(name) for name in BUILT_IN]
    try:
        _play(pieces)
    except NoDisplay:
        messages.print("There is no display, so here is a still of each piece and a short film instead.")
        with terminal_progress() as progress:
            for path in write_samples(pieces, Path("out"), progress):
                console.print(f"Wrote {path}")


def _play(
    pieces: Sequence["Piece"], size: tuple[int, int] | None = None, fullscreen: bool = False, display: int = 0
) -> None:
    from pellucid.engine.live.loop import play
    from pellucid.engine.live.screen import Screen

    with Screen("Pellucid", size, fullscreen=fullscreen, display=display) as screen:
        for _ in play(pieces, screen):
            pass
