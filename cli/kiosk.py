"""`pellucid kiosk`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from pellucid.cli.piece_options import DEFAULTS, PieceName, PieceOptions


def kiosk(
    piece: PieceName | None = None,
    /,
    *,
    status: Annotated[Path | None, Parameter(help="Where to keep the status file. By default, by the logs.")] = None,
    service: Annotated[
        Literal["systemd", "launchd", "windows"] | None,
        Parameter(help="Only print a file that starts this kiosk at login."),
    ] = None,
    options: PieceOptions = DEFAULTS,
) -> None:
    """Run an exhibition or a piece fullscreen and unattended. Ctrl+Alt+Q ends it."""
    from platformdirs import user_log_path

    from pellucid.engine.live.kiosk.services import service_file
    from pellucid.engine.live.kiosk.status import Status, kiosk_log
    from pellucid.engine.live.kiosk.supervisor import Supervisor
    from pellucid.engine.venue.programme import load_programme

    exhibition, load = options.exhibition(piece)
    if service:
        load_programme(exhibition, load)  # So that a mistake shows now, and not at the next login.
        print(service_file(service, _command(piece, status, options), Path.cwd()), end="")
        return
    folder = exhibition.kiosk.logs or user_log_path("pellucid", appauthor=False) / Path(piece or "built-in").stem
    with kiosk_log(folder) as log:
        Supervisor(exhibition, load, folder, Status(status or exhibition.kiosk.status, folder, log), log).run()


def _command(piece: str | None, status: Path | None, options: PieceOptions) -> list[str]:
    """This command line again, without --service."""
    script = Path(sys.argv[0])
    start = [str(script.absolute())] if script.name == "run.py" else ["-m", "pellucid.cli"]
    named = [str(Path(piece).absolute()) if Path(piece).suffix else piece] if piece else []
    flags = [
        f"--{name}={value.absolute() if isinstance(value, Path) else value}"
        for name, given in {"status": status, **vars(options)}.items()
        for value in (given if isinstance(given, list) else [given])
        if value is not None
    ]
    return [sys.executable, *start, "kiosk", *named, *flags]
