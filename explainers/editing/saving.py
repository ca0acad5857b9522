"""Changing a study's file: whole or not at all, and one command at a time."""

import os
from collections.abc import Callable
from pathlib import Path

from pellucid.common.files import check_destination, locked
from pellucid.common.hashes import sha256_of
from pellucid.common.inputs import forget_input
from pellucid.explainers.revisions import with_history
from pellucid.explainers.study import Study, load_study


def change_study(
    path: Path, edit: Callable[[Study], Study], *, output: Path | None = None, force: bool = False
) -> Study:
    """Edit the study in a file, and save it there or as `output`. Exports of it can still be remade afterwards.

    If the edit or the writing fails, every file stays as it was. `force` allows `output` to replace another file.
    """
    if output and output.exists() and path.exists() and output.samefile(path):
        output = None
    if output:
        check_destination(output, force=force)
    with locked(path):
        before = load_study(path, in_memory=os.name == "nt")  # Windows cannot replace an open file.
        after = edit(before)
        if not output:
            forget_input(path)
        after = with_history(after, before, sha256_of(path) or "")
        after.save(output or path, force=force or not output)
    return after
