"""`pellucid calibrate`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pellucid.cli.piece_options import parse_size


def calibrate(
    exhibition: Annotated[Path, Parameter(help="The exhibition's .toml, in which the corners are saved.")],
    /,
    *,
    size: Annotated[str | None, Parameter(help="Rehearse in windows of this size, such as 640x360.")] = None,
) -> None:
    """Align an exhibition's projectors by dragging their corners on a grid. S saves, and Escape ends it."""
    from pellucid.cli.terminal import messages
    from pellucid.common.errors import UserError
    from pellucid.common.files import check_destination
    from pellucid.common.inputs import forget_input
    from pellucid.common.signals import stop_requested
    from pellucid.engine.live.calibration import window
    from pellucid.engine.venue.exhibition import is_exhibition_file

    if not is_exhibition_file(exhibition.name):
        raise UserError(
            f"{exhibition} is not an exhibition's file. Give the .toml file that the corners are to be saved in. "
            "'pellucid new' writes one."
        )
    forget_input(exhibition)
    check_destination(exhibition, force=True)
    with stop_requested() as stop:
        window.calibrate(exhibition, parse_size(size) if size else None, messages.print, stop)
