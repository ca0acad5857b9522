"""A study file, open in one page."""

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from pellucid.explainers import editing
from pellucid.explainers.study import Study, load_study
from pellucid.studio.files.folder import Folder
from pellucid.studio.files.history import History, OpenFile, Version, Write

Edit = Callable[[Study], Study]


def read_study(path: Path) -> Study:
    """Open a study in such a way that its file can still be replaced, which Windows allows only if it is closed."""
    return load_study(path, in_memory=os.name == "nt")


@lru_cache(maxsize=1)
def _latest(path: Path, version: Version) -> Study:
    """Turning from one class of a study to the next reads nothing again."""
    return read_study(path)


def editing_of(path: Path, edit: Edit) -> Write:
    """The saving of an edit, as `pellucid edit` does it."""

    def write(check: Callable[[], None]) -> None:
        def checked_edit(study: Study) -> Study:
            check()
            return edit(study)

        editing.change_study(path, checked_edit)

    return write


class StudyFile(OpenFile):
    """The `study` in a file, which `edit` changes."""

    def __init__(self, history: History, path: Path) -> None:
        super().__init__(history, path)
        self.study = _latest(path, self.version)

    def catch_up(self) -> None:
        """Read what jobs have added to the file."""
        self.accept_additions()
        self.study = read_study(self.path)

    def other_holders(self, folder: Folder) -> list[str]:
        """The folder's studies, and the files at its top, that still hold a photo which was withdrawn from this one."""
        names = dict.fromkeys([*folder.files([".study"]), *(name for name in folder.files(()) if "/" not in name)])
        others = (path for path in map(folder.path, names) if path != self.path)
        return [folder.name_of(path) for path in editing.files_holding(others, self.study)]

    def edit(self, label: str, edit: Edit) -> None:
        """Make and save one change, which `label` names to the user."""
        self.save(label, editing_of(self.path, edit))
        self.study = _latest(self.path, self.version)
