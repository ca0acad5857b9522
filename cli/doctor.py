"""`pellucid doctor`."""

from itertools import chain
from typing import Annotated

from cyclopts import Parameter

from pellucid.cli.options import LiveSound
from pellucid.cli.piece_options import PLAY_DEFAULTS, PlayOptions, parse_size
from pellucid.common.errors import UserError
from pellucid.common.text import counted

_STYLES = {"ok": "green", "note": "yellow", "fix": "bold red"}


def doctor(
    exhibition: Annotated[
        str | None, Parameter(help="An exhibition or a piece. By default, the built-in ones.")
    ] = None,
    /,
    *,
    size: Annotated[str | None, Parameter(help="Time the pieces at this size, not at the screen's.")] = None,
    test_card: Annotated[bool, Parameter(negative="", help="Only show a card that checks touch alignment.")] = False,
    camera_card: Annotated[bool, Parameter(negative="", help="Only show the camera's picture and its crop.")] = False,
    sound: LiveSound = None,
    options: PlayOptions = PLAY_DEFAULTS,
) -> None:
    """Check this computer and an exhibition, and say what to put right."""
    from rich.text import Text

    from pellucid.cli.terminal import console
    from pellucid.engine.live.doctor import align_camera, align_touch, examine
    from pellucid.sketches.photographs.findings import check_photographs

    settings, load = options.exhibition(exhibition)
    if test_card or camera_card:
        findings = chain(align_touch(settings) if test_card else (), align_camera(settings) if camera_card else ())
    else:
        pixels = parse_size(size) if size else None
        findings = chain(examine(settings.with_sound(sound), load, pixels, check_photographs))
    faults = 0
    for level, topic, text in findings:
        console.print(Text.assemble((f"{level:<5}", _STYLES[level]), f"{topic}: {text}"))
        faults += level == "fix"
    if faults:
        raise UserError(f"{counted(faults, 'thing needs', 'things need')} putting right. See 'fix' above.")
