"""The table of commands, and the one place where errors become exit statuses."""

import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError

from pellucid.cli.show import welcome
from pellucid.common.errors import UserError

app = App(name="pellucid", help="Generative art that shows how machine-learning models decide.")
app.command("pellucid.cli.show:show", name="show")
app.command("pellucid.cli.kiosk:kiosk", name="kiosk")
app.command("pellucid.cli.doctor:doctor", name="doctor")
app.command("pellucid.cli.export:still", name="still")
app.command("pellucid.cli.export:video", name="video")
app.command("pellucid.cli.pages:print_", name="print")
app.command("pellucid.cli.pages:sheet", name="sheet")
app.command("pellucid.cli.words:words", name="words")
app.command("pellucid.cli.words:rename", name="rename")
explain = App(name="explain", help="Compute a study of a model.")
app.command(explain)
explain.command("pellucid.cli.explain_perceptron:perceptron", name="perceptron")
explain.command("pellucid.cli.explain_lens:lens", name="lens")
explain.command("pellucid.cli.explain_acdte:acdte", name="acdte")
explain.command("pellucid.cli.explain_photo:photo", name="photo")
app.command("pellucid.cli.redraw:redraw", name="redraw")
app.command("pellucid.cli.inspect:inspect", name="inspect")


def run(arguments: Sequence[str]) -> int:
    """Carry out one command line and return its exit status."""
    try:
        if arguments:
            app(arguments, exit_on_error=False, print_error=False, result_action="return_value")
        else:
            welcome()
    except (UserError, CycloptsError) as error:
        print("pellucid:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    return 0


def main() -> None:
    sys.exit(run(sys.argv[1:]))
