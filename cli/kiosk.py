"""`pellucid kiosk`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from pellucid.cli.options import LiveSound
from pellucid.cli.piece_options import PLAY_DEFAULTS, PieceName, PlayOptions
from pellucid.common.errors import UserError

_LONGEST_FLAG = 120


def kiosk(
    piece: PieceName | None = None,
    /,
    *,
    status: Annotated[Path | None, Parameter(help="Where to keep the status file. By default, by the logs.")] = None,
    service: Annotated[
        Literal["systemd", "launchd", "windows"] | None,
        Parameter(help="Only print a file that starts this kiosk at login."),
    ] = None,
    scheduled: Annotated[bool, Parameter(negative="", show=False)] = False,
    sound: LiveSound = None,
    options: PlayOptions = PLAY_DEFAULTS,
) -> None:
    """Run an exhibition or a piece fullscreen and unattended. Ctrl+Alt+Q ends it."""
    from platformdirs import user_log_path

    from pellucid.engine.live.windows import has_login_flag, set_login_flag

    name = Path(piece or "built-in").stem
    ended, folder = f"Pellucid ended: {name}"[:_LONGEST_FLAG], user_log_path("pellucid", appauthor=False) / name
    if scheduled and has_login_flag(ended):
        return

    from pellucid.engine.live.kiosk.log import kiosk_log
    from pellucid.engine.live.kiosk.services import service_file
    from pellucid.engine.live.kiosk.status import StatusFile
    from pellucid.engine.live.kiosk.supervisor import Supervisor

    if service:
        _check_pieces(piece, options)
        command = _command(piece, status, options) + ([] if sound is None else ["--sound" if sound else "--no-sound"])
        sys.stdout.buffer.write(service_file(service, command, Path.cwd()).encode())
        sys.stdout.flush()
        return
    try:
        exhibition, load = options.exhibition(piece)
        exhibition, folder = exhibition.with_sound(sound), exhibition.kiosk.logs or folder
        with kiosk_log(folder) as log:
            Supervisor(exhibition, load, folder, StatusFile(status or exhibition.kiosk.status, folder, log), log).run()
    except UserError as error:
        if scheduled:  # There is no terminal to tell.
            with kiosk_log(folder) as log:
                log.error(error)
        raise
    if scheduled:
        set_login_flag(ended)


def _check_pieces(piece: str | None, options: PlayOptions) -> None:
    """Load everything, so that a mistake shows now and not at the next login."""
    from pellucid.engine.live.kiosk.trials import try_sketches
    from pellucid.engine.venue.programme import load_programme

    options.check_camera()
    exhibition, load = options.exhibition(piece)
    for verdict in try_sketches(exhibition, load).values():
        if verdict.result == "left out":
            raise UserError(f"In the piece '{verdict.piece}': {verdict.reason} Mend it, or take it out.")
    with redirect_stdout(sys.stderr):  # What a sketch prints is no part of the service file.
        load_programme(exhibition, load)


def _command(piece: str | None, status: Path | None, options: PlayOptions) -> list[str]:
    """This command line again, without --service."""
    script = Path(sys.argv[0])
    # -P keeps the working folder, where a sketch may be called random.py, off Python's path.
    start = [str(script.absolute())] if script.name == "run.py" else ["-P", "-m", "pellucid.cli"]
    named = [str(Path(piece).absolute()) if Path(piece).suffix else piece] if piece else []
    flags = [
        f"--{name}={value.absolute() if isinstance(value, Path) else value}"
        for name, given in {"status": status, **vars(options), "camera": options.camera_source}.items()
        for value in (given if isinstance(given, list) else [given])
        if value is not None
    ]
    return [sys.executable, *start, "kiosk", *named, *flags]
