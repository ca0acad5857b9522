"""The table of commands, and the one place where errors become exit statuses."""

import io
import math
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import is_dataclass
from pathlib import Path

from cyclopts import App, CycloptsError, MissingArgumentError

from pellucid.cli.bundle import bundle
from pellucid.cli.calibrate import calibrate
from pellucid.cli.doctor import doctor
from pellucid.cli.edit import edit
from pellucid.cli.explain_photo import photo
from pellucid.cli.export import print_, sheet, still, video
from pellucid.cli.inspect import inspect
from pellucid.cli.kiosk import kiosk
from pellucid.cli.new import new
from pellucid.cli.photos import photos
from pellucid.cli.redraw import redraw
from pellucid.cli.selftest import selftest
from pellucid.cli.show import show, welcome
from pellucid.cli.studio import studio
from pellucid.cli.words import rename, words
from pellucid.common.errors import UserError
from pellucid.common.inputs import guarding_inputs, note_input
from pellucid.common.text import CONTROL_CODES
from pellucid.common.version import VERSION
from pellucid.explainers.kinds import KINDS, kind_named

_REFUSED, _INTERRUPTED = 2, 130
_WRITTEN = ("output", "subtitles", "record", "status", "pictures")
"""The parameters that name what a command writes."""

app = App(
    name="pellucid",
    version=VERSION,
    help="Generative art that shows how machine-learning models decide. With no command, it plays its own exhibition.",
)
_COMMANDS: list[Callable[..., None]] = [
    studio, show, photos, new, kiosk, doctor, calibrate, bundle, selftest,
    still, video, print_, sheet, inspect, words, rename, edit, redraw,
]  # fmt: skip
for place, command in enumerate(_COMMANDS):
    app.command(command, sort_key=place)
explain = App(name="explain", help="Compute a study of a model.")
explain.command(photo, sort_key=math.inf)
app.command(explain)


def add_explain_commands(arguments: Sequence[str]) -> None:
    """Register the kind of study that a command line names, or every kind if `explain` names none, as for its help."""
    if list(arguments[:1]) != ["explain"] or list(arguments[1:2]) == ["photo"]:
        return
    named = [name for name in arguments[1:2] if name in KINDS]
    for place, name in enumerate(named or KINDS.names()):
        # One broken package must not take the others' help away.
        with nullcontext() if named else suppress(UserError):
            if name not in explain:
                explain.command(kind_named(name).command, name=name, sort_key=place)


def run(arguments: Sequence[str]) -> int:
    """Carry out one command line and return its exit status."""
    try:
        with guarding_inputs():
            if arguments:
                add_explain_commands(arguments)
                command, bound, _ = app.parse_args(arguments, exit_on_error=False, print_error=False)
                _note_inputs([value for name, value in bound.arguments.items() if name not in _WRITTEN])
                command(*bound.args, **bound.kwargs)
            else:
                welcome()
    except (UserError, CycloptsError) as error:
        return _refuse(_message(error))
    return 0


def _note_inputs(value: object) -> None:
    """Whatever file an argument names is read by the command, also as name=FILE or FILE:function."""
    if isinstance(value, Path):
        note_input(value)
    elif isinstance(value, str):
        for text in (value, value.partition("=")[2], value.rpartition(":")[0]):
            # A bare word is a name, such as a piece's, even if a file is called so.
            if Path(text).suffix:
                note_input(text)
    elif isinstance(value, list) or is_dataclass(value):
        for inner in value if isinstance(value, list) else vars(value).values():
            _note_inputs(inner)


def _message(error: Exception) -> str:
    if isinstance(error, MissingArgumentError) and error.argument and error.argument.name == "--output":
        return "Name the file to write, with -o FILE."
    return str(error)


def _refuse(message: str) -> int:
    with suppress(OSError):  # With nowhere to say it, the status still tells.
        print("pellucid:", " ".join(message.splitlines()).translate(CONTROL_CODES), file=sys.stderr)
    return _REFUSED


def main() -> None:
    """Run this process's command line, and exit with its status."""
    # Worker processes would otherwise take a user's signal.py or random.py in the working folder for Python's own.
    os.environ["PYTHONSAFEPATH"] = "1"
    # pythonw has no standard streams at all.
    sys.stdout, sys.stderr = (stream or Path(os.devnull).open("w") for stream in (sys.stdout, sys.stderr))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        # What Windows would choose for a pipe or a file has no room for most scripts.
        sys.stdout.reconfigure(encoding="utf-8" if os.name == "nt" else None, errors="replace")
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except OSError as error:
        # Python would fail again on leaving, when it writes out what is left.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A closed pipe means that its reader, such as `head`, has seen enough.
        what = f"Cannot use {error.filename}" if error.filename else "Cannot go on writing or reading"
        status = 1 if isinstance(error, BrokenPipeError) else _refuse(f"{what}: {error.strerror or error}.")
    sys.exit(status)
