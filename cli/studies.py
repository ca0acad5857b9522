"""Saving a study from a command, so that nothing that was chosen for the one it replaces is lost."""

import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from pellucid.cli.terminal import console
from pellucid.common.errors import UserError
from pellucid.common.files import check_destination, check_kind, free_name, locked
from pellucid.common.hashes import sha256_of
from pellucid.common.inputs import forget_input
from pellucid.common.text import counted, listed

if TYPE_CHECKING:
    from pellucid.explainers.revisions import Inheritance
    from pellucid.explainers.study import Study

_MOST_MOVES_LISTED = 12


def check_study_destination(path: Path, force: bool) -> None:
    """Refuse, before any long work, a place where a study should not be written."""
    check_destination(path, force=force)
    check_kind(path, "a study", lambda file: file.suffix.lower() == ".study" or _holds_an_index(file))


def save_study(study: "Study", path: Path, force: bool) -> "Study":
    """Write a newly computed study, and return it with what it took over from the one that it replaces."""
    from pellucid.explainers.editing import follow

    if not (force and path.is_file()):
        return _save_new(study, path)
    with locked(path):
        try:
            inheritance = follow(study, earlier := open_to_change(path))
        except UserError:  # It is damaged, and --force says that it may go.
            study.save(path, force=True)
            return study
        replace_study(path, earlier, inheritance.study)
    print_inheritance(inheritance)
    return inheritance.study


def open_to_change(path: Path) -> "Study":
    """Load a study that is about to be replaced on purpose. Hold `locked(path)` until then."""
    from pellucid.explainers.study import load_study

    study = load_study(path, in_memory=os.name == "nt")  # Windows cannot replace an open file.
    forget_input(path)
    return study


def replace_study(path: Path, earlier: "Study", study: "Study") -> None:
    """Put `study` in the place of `earlier`, in such a way that exports of `earlier` can still be remade."""
    from pellucid.explainers.revisions import with_history

    with_history(study, earlier, sha256_of(path) or "").save(path, force=True)


def print_inheritance(inheritance: "Inheritance") -> None:
    """Say what followed its concept, and what found no match."""
    if inheritance.names or inheritance.pictures:
        names, pictures = counted(len(inheritance.names), "name"), counted(len(inheritance.pictures), "chosen picture")
        console.print(f"Kept {names} and {pictures} from the earlier study.")
    if moves := [f"{old} is now {new}" for old, new in inheritance.names.items() if old != new]:
        console.print(f"Some keys differ: {listed(moves, _MOST_MOVES_LISTED)}.")
    print_unmatched(inheritance.unmatched)
    for note in inheritance.notes:
        console.print(note)


def print_unmatched(names: Mapping[str, str]) -> None:
    """Print every name that found no concept, by its old key, since this may be the last place where it can be read."""
    if names:
        console.print(f"Found no match in this study for {counted(len(names), 'name')}:")
    for key, text in names.items():
        console.print(f"  {key}: {text}")


def _save_new(study: "Study", path: Path) -> "Study":
    """Another program may have taken the name during the long work, which must not be lost for that."""

    if not path.exists():
        study.save(path)
        return study
    study.save(kept := free_name(path))
    raise UserError(f"Another program wrote {path} meanwhile. The finished study is kept as {kept}.")


def _holds_an_index(file: Path) -> bool:
    return zipfile.is_zipfile(file) and zipfile.Path(file, "study.json").exists()
