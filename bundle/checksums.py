"""A bundle's checksums, in the format of `sha256sum`. Checking them needs only the standard library."""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pellucid.bundle.names import folded
from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress

CHECKSUMS = "SHA256SUMS"
_LINE = re.compile(r"([0-9a-f]{64})  (.+)")
_LITTER = re.compile(r"__pycache__|\.DS_Store|Thumbs\.db|desktop\.ini|\._.*", re.DOTALL)
"""What Python and file managers leave in a folder."""


class Differences(NamedTuple):
    """How a bundle differs from what was made, as paths in it."""

    checked: int
    changed: list[str]
    missing: list[str]
    added: list[str]


def files_in(folder: Path) -> Iterator[str]:
    """The path in this folder of each file below it, in order. Links are followed, except in a circle."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        above = {step.resolve() for step in (here, *here.parents)}
        folders[:] = sorted(one for one in folders if not (_LITTER.fullmatch(one) or (here / one).resolve() in above))
        yield from ((here / one).relative_to(folder).as_posix() for one in sorted(files) if not _LITTER.fullmatch(one))


def write_checksums(bundle: Path, progress: Progress = SILENT) -> None:
    """List every file that the bundle has now."""
    paths, lines = [path for path in files_in(bundle) if path != CHECKSUMS], []
    for done, path in enumerate(paths, 1):
        lines.append(f"{_digest(bundle / path)}  {path}\n")
        progress.update("Writing checksums", done, len(paths))
    (bundle / CHECKSUMS).write_text("".join(lines), "utf-8", newline="\n")


def verify(bundle: Path) -> Differences:
    """Read every file afresh, and compare it with its checksum."""
    try:
        lines = [_LINE.fullmatch(line) for line in (bundle / CHECKSUMS).read_text("utf-8").rstrip("\n").split("\n")]
    except (OSError, ValueError):
        lines = [None]
    if not all(lines):
        raise UserError(f"{bundle / CHECKSUMS} is missing or damaged. Copy the bundle again.")
    listed = {line[2]: line[1] for line in lines if line}
    changed: list[str] = []
    missing: list[str] = []
    for path, expected in listed.items():
        try:
            changed += [path] * (_digest(bundle / path) != expected)
        except OSError:
            missing.append(path)
    known = {*map(folded, listed), folded(CHECKSUMS)}
    return Differences(len(listed), changed, missing, [path for path in files_in(bundle) if folded(path) not in known])


def _digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
