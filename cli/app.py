"""The table of commands, and the one place where errors become exit statuses."""

import io
import os
import sys
from collections.abc import Callable, Sequence

from cyclopts import App, CycloptsError, MissingArgumentError

from pellucid.cli.doctor import doctor
from pellucid.cli.explain_acdte import acdte
from pellucid.cli.explain_lens import lens
from pellucid.cli.explain_perceptron import perceptron
from pellucid.cli.explain_photo import photo
from pellucid.cli.export import still, video
from pellucid.cli.inspect import inspect
from pellucid.cli.kiosk import kiosk
from pellucid.cli.pages import print_, sheet
from pellucid.cli.redraw import redraw
from pellucid.cli.show import show, welcome
from pellucid.cli.words import rename, words
from pellucid.common.errors import UserError

_INTERRUPTED = 130

app = App(
    name="pellucid",
    help="Generative art that shows how machine-learning models decide. With no command, it plays the built-in pieces.",
)
explain = App(name="explain", help="Compute a study of a model.")
_COMMANDS: list[tuple[App, list[Callable[..., None]]]] = [
    (app, [show, kiosk, doctor, still, video, print_, sheet, inspect, words, rename, redraw]),
    (explain, [perceptron, lens, acdte, photo]),
]
for parent, commands in _COMMANDS:
    for place, command in enumerate(commands):
        parent.command(command, sort_key=place)
app.command(explain)


def run(arguments: Sequence[str]) -> int:
    """Carry out one command line and return its exit status."""
    try:
        if arguments:
            app(arguments, exit_on_error=False, print_error=False, result_action="return_value")
        else:
            welcome()
    except (UserError, CycloptsError) as error:
        print("pellucid:", " ".join(_message(error).splitlines()), file=sys.stderr)
        return 2
    return 0


def _message(error: Exception) -> str:
    if isinstance(error, MissingArgumentError) and error.argument and error.argument.name == "--output":
        return "Name the file to write, with -o FILE."
    return str(error)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough. Python would complain again on leaving.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
