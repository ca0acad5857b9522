"""The scripts at the top of a bundle. They find it from their own place, and hold none of the user's text."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from pellucid.bundle.checksums import files_in
from pellucid.bundle.targets import PYTHON, System, Target

ACTIONS = ("start", "check", "test-card", "calibrate", "verify", "start-at-login", "do-not-start-at-login")
"""Each is a script's name, and an argument of `MODULE`."""
MODULE = "pellucid.cli.in_bundle"
SUFFIXES: dict[System, str] = {"windows": ".cmd", "macos": ".command", "linux": ".sh"}
_PROGRAM = re.compile(rb"\x7fELF|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe")
"""The first bytes of a program or a library, on Linux and on macOS."""
_NO_PROGRAM = re.compile(r"\.(py|so|dylib)\b")

_WINDOWS = """\
@echo off
setlocal DisableDelayedExpansion
{enter}if exist "{python}" goto whole
echo Python is missing from this folder. Unpack or copy the whole folder, and start from there.
pause
exit /b 2
:whole
"{python}" -I -m {command} %*
set status=%errorlevel%
{ending}
exit /b %status%
"""
_POSIX = """\
#!/bin/sh
bundle=$(dirname -- "$(readlink -f -- "$0")")
processor=$(uname -m | sed s/aarch64/arm64/)
{rosetta}python="$bundle/python-$processor/bin/python{version}"
if [ ! -f "$python" ]; then
  echo "This folder has no Python for this computer's processor ($processor), or was not copied whole." >&2
  exit 2
fi
# Sticks, archives and Windows forget which files are programs.
[ -x "$python" ] || (cd -- "$bundle" && chmod +x {programs}) 2>/dev/null
if [ ! -x "$python" ]; then
  echo "Programs cannot be run from here. Copy the whole folder to this computer's own disk." >&2
  exit 2
fi
{run}
"""
_ROSETTA = """\
# A terminal that runs under Rosetta takes Apple silicon for an Intel processor.
if [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then
  [ -d "$bundle/python-arm64" ] && processor=arm64 || processor=x86_64
fi
"""
_RUN = 'exec "$python" -I -m {command} "$@"'
_RUN_AND_WAIT = """\
"$python" -I -m {command} "$@"
status=$?
if [ -t 0 ] && [ -t 1 ]; then
  printf 'Press Return to close. '
  read -r _
fi
exit $status"""


def write_launchers(bundle: Path, targets: Sequence[Target]) -> None:
    """Write a script for each action and one for the command line, and mark them and all other programs as such."""
    system = targets[0].system
    commands = {**{action: f"{MODULE} {action}" for action in ACTIONS}, "pellucid": "pellucid.cli"}
    scripts = {name: name + SUFFIXES[system] for name in commands}
    found = [] if system == "windows" else [path for target in targets for path in _programs(bundle, target)]
    programs = [*scripts.values(), *found]
    for name, command in commands.items():
        if system == "windows":
            ending = {"start": "if not %status%==0 pause", "pellucid": ""}.get(name, "pause")
            # The command line keeps the working folder, from which its arguments name files.
            enter, folder = ("", "%~dp0") if name == "pellucid" else ('pushd "%~dp0" 2>nul\n', "")
            python = folder + targets[0].python.replace("/", "\\")
            text = _WINDOWS.format(enter=enter, python=python, command=command, ending=ending)
        else:
            # macOS leaves a terminal open by itself.
            waits = system == "linux" and name not in ("start", "pellucid")
            text = _POSIX.format(
                rosetta=_ROSETTA * (system == "macos"),
                version=PYTHON,
                programs=" \\\n  ".join(map(shlex.quote, programs)),
                run=(_RUN_AND_WAIT if waits else _RUN).format(command=command),
            )
        (bundle / scripts[name]).write_text(text, "utf-8", newline="\r\n" if system == "windows" else "\n")
    for path in programs:
        (bundle / path).chmod(0o755)


def _programs(bundle: Path, target: Target) -> list[str]:
    """They are known by their first bytes, since a bundle that is made on Windows has no permissions to go by."""
    found = []
    for path in files_in(bundle / target.folder):
        if not _NO_PROGRAM.search(Path(path).name):
            with (bundle / target.folder / path).open("rb") as file:
                found += [f"{target.folder}/{path}"] * bool(_PROGRAM.match(file.read(4)))
    return found
