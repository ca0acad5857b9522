"""What a bundle's scripts run, with the bundle's own Python: `python -I -m pellucid.cli.in_bundle ACTION`.

Each action imports what it needs, so that `verify` still works in a bundle whose packages are damaged.
"""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from pellucid.bundle.checksums import verify
from pellucid.bundle.manifest import read_manifest
from pellucid.common.errors import UserError
from pellucid.common.text import counted, listed

_COMMANDS = {
    "start": ["kiosk"],
    "check": ["doctor"],
    "test-card": ["doctor", "--test-card"],
    "calibrate": ["calibrate"],
}
_MOST_NAMED = 20


def act(bundle: Path, action: str, options: Sequence[str] = ()) -> None:
    """Carry out a script's action. `options` go on to the command that it runs."""
    if action == "verify":
        _verify(bundle)
    elif action in _COMMANDS:
        from pellucid.cli import main

        file = bundle / read_manifest(bundle).exhibition
        os.chdir(file.parent)
        sys.argv[1:] = [*_COMMANDS[action], str(file), *options]
        main()
    elif action == "start-at-login":
        from pellucid.bundle.launchers import MODULE
        from pellucid.bundle.login import start_at_login

        how = start_at_login([sys.executable, "-I", "-m", MODULE, "start"], bundle)
        print(f"The exhibition will start whenever this user logs in. {how} Run this again if you move the folder.")
    elif action == "do-not-start-at-login":
        from pellucid.bundle.login import do_not_start_at_login

        print(f"The exhibition {'will no longer' if do_not_start_at_login() else 'was not set to'} start at login.")
    else:
        raise UserError(f"There is no action '{action}'. Use one of the scripts in {bundle}.")


def _verify(bundle: Path) -> None:
    checked, changed, missing, added = verify(bundle)
    for label, paths in {"Added, and not checked": added, "Changed": changed, "Missing or unreadable": missing}.items():
        if paths:
            print(f"{label}:\n  " + listed(paths, _MOST_NAMED, "\n  "))
    if not (changed or missing):
        print(f"Every file is as it was made ({checked:,} in all).")
    elif not missing and changed == [read_manifest(bundle).exhibition]:
        raise UserError("Only the exhibition's settings differ. That is as it should be if you edited them.")
    else:
        count = counted(len(changed + missing), "file differs", "files differ")
        raise UserError(f"{count} from what was made. Copy the whole folder again from the original.")


def _main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    try:
        act(Path(sys.prefix).parent, "".join(sys.argv[1:2]), sys.argv[2:])
    except UserError as error:
        print(f"pellucid: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    _main()
