"""`pellucid studio`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from pellucid.cli.export import print_, still, video
from pellucid.common.errors import UserError

_EXTRA = ("nicegui", "tomlkit", "uvicorn")


def studio(
    folder: Annotated[Path, Parameter(help="Where the exhibition and its studies are, or will be.")] = Path(),
    /,
    *,
    port: Annotated[
        int,
        Parameter(validator=validators.Number(gte=0, lte=65_535), show_default=False, help="By default, a free one."),
    ] = 0,
    no_browser: Annotated[bool, Parameter(negative="", help="Only print the address.")] = False,
) -> None:
    """Make, curate and start an exhibition in the browser. Ctrl-C ends it."""
    if missing := [name for name in _EXTRA if find_spec(name) is None]:
        raise UserError(
            f"The studio needs the 'studio' extra ({missing[0]} is missing). "
            "In Pellucid's folder, run: pip install '.[studio]'"
        )
    from pellucid.studio.server import serve
    from pellucid.studio.session import Commands

    commands: Commands = {"still": still, "video": video, "print": print_}
    serve(folder, port, commands, lambda address: print(address, flush=True), browser=not no_browser)
