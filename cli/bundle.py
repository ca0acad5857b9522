"""`pellucid bundle`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pellucid.bundle.targets import SYSTEM_NAMES, Processor, System, targets_for
from pellucid.cli.terminal import console, terminal_progress
from pellucid.common.errors import UserError
from pellucid.common.signals import leave, on_stop

_EXTRA = ("jinja2", "packaging", "rattler", "tomlkit", "uv", "yaml")


def bundle(
    exhibition: Annotated[Path, Parameter(help="An exhibition's .toml file.")],
    /,
    *,
    system: Annotated[System, Parameter(name="--for", help="The system of the computer that will show it.")],
    output: Annotated[Path, Parameter(alias="-o", help="The folder to write.")],
    processor: Annotated[
        Processor | None, Parameter(help="By default both for macOS, and x86_64 for the others.")
    ] = None,
    include: Annotated[
        list[Path] | None, Parameter(negative="", help="A further file or folder that a sketch needs.")
    ] = None,
    force: Annotated[bool, Parameter(negative="", help="Replace an earlier bundle that is unchanged.")] = False,
) -> None:
    """Write one folder that shows an exhibition on another computer, with no network and no Python."""
    if missing := [name for name in _EXTRA if find_spec(name) is None]:
        raise UserError(
            f"Making a bundle needs the 'bundle' extra ({missing[0]} is missing). "
            "In Pellucid's folder, run: pip install '.[bundle]'"
        )
    from pellucid.bundle.page import PAGE
    from pellucid.bundle.writing import write_bundle
    from pellucid.engine.venue.exhibition import is_exhibition_file

    if not is_exhibition_file(exhibition.name):
        raise UserError(
            f"{exhibition} is not an exhibition's .toml file. "
            "'pellucid new' writes one for the built-in exhibition. "
            'For one piece, write one with two lines: [[pieces]], and piece = "NAME".'
        )
    targets = targets_for(system, processor)
    with terminal_progress() as progress, on_stop(leave):
        made = write_bundle(exhibition, targets, output, included=include or [], force=force, progress=progress)
    console.print(f"Wrote {output}, for {SYSTEM_NAMES[system]} on {' and '.join(made.packages)}.")
    console.print(f"Hand over the whole folder, and print {PAGE} for the technician.")
