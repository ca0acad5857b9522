"""`pellucid new`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pellucid.cli.options import Force
from pellucid.cli.terminal import console
from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file, check_destination, check_kind
from pellucid.common.inputs import forget_input
from pellucid.common.text import quoted


def new(
    output: Annotated[Path, Parameter(help="The .toml file to write.")] = Path("exhibition.toml"),
    /,
    *,
    force: Force = False,
) -> None:
    """Write the built-in exhibition to a file, to change it and to add your room's settings."""
    from pellucid.engine.venue.exhibition import BUILT_IN_FILE, is_exhibition_file, read_exhibition

    if not is_exhibition_file(output.name):
        raise UserError(f"An exhibition's file ends in .toml, as in {output.name}.toml.")
    check_destination(output, force=force)
    check_kind(output, "an exhibition", read_exhibition)
    forget_input(output)
    with atomic_file(output, force=force) as scratch:
        scratch.write_bytes(BUILT_IN_FILE.read_bytes())
    console.print(f"Wrote {output}. To play it: pellucid show {quoted(output)}")
