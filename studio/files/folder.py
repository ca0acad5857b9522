"""The one folder in which the studio reads and writes."""

import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from psutil import pid_exists

from pellucid.common.errors import UserError
from pellucid.common.files import free_name

EXPORTS = "exports"
"""The subfolder for stills, films and prints."""
_SCRATCH = ".pellucid-studio-"
_DEEPEST, _MOST_FILES = 2, 500
_LONGEST_STEM = 80
_UNFIT_IN_A_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.')
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class Folder:
    """Turns names into paths that lie within `root`, wherever links and `..` lead, and refuses all others."""

    def __init__(self, root: Path) -> None:
        try:
            root.mkdir(parents=True, exist_ok=True)
            self.root = root.resolve()
            self._clear_abandoned()
            self.scratch = Path(tempfile.mkdtemp(prefix=f"{_SCRATCH}{os.getpid()}-", dir=self.root))
            """A hidden subfolder for unfinished work, which only this user can read. `close` removes it."""
        except FileExistsError:
            raise UserError(f"{root} is a file. Give the folder that holds your exhibition, or a new one.") from None
        except OSError as error:
            raise UserError(f"Cannot work in {root}: {error.strerror}.") from error

    def close(self) -> None:
        """Remove the scratch folder."""
        shutil.rmtree(self.scratch, ignore_errors=True)

    def holds(self, name: str | Path) -> bool:
        r"""Whether this leads to a place within the folder, however its reader takes a \ or a ~."""
        return all(is_within(place, self.root) for place in self._readings(name))

    def path(self, name: str | Path) -> Path:
        """The path of a file within the folder, which need not exist."""
        if not self.holds(name):
            raise UserError(f"{name} lies outside the studio's folder. Copy it into {self.root}.")
        return self._readings(name)[0]

    def name_of(self, path: Path) -> str:
        """A file's name as an exhibition writes it."""
        return path.relative_to(self.root).as_posix()

    def files(self, suffixes: Collection[str]) -> list[str]:
        """The files with these lower-case suffixes or else any, here and one level down. Exports are left out."""
        fitting = (file for file in self._walk(self.root, 1) if not suffixes or file.suffix.lower() in suffixes)
        return [self.name_of(file) for file in islice(filter(self.holds, fitting), _MOST_FILES)]

    def new_file(self, stem: str, suffix: str, subfolder: str = "") -> Path:
        """A path that nothing has yet, made from a name that the user typed."""
        path = self.path(Path(subfolder, checked_stem(stem.strip().removesuffix(suffix)) + suffix))
        return free_name(path) if os.path.lexists(path) else path

    def new_scratch(self) -> Path:
        """An empty folder within the scratch folder."""
        self.scratch.mkdir(0o700, exist_ok=True)
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def _readings(self, name: str | Path) -> list[Path]:
        """The places that a name may mean. The first is how an exhibition's paths are read."""
        text = str(name).replace("\0", "")
        paths = Path(text.replace("\\", "/")), Path(text)
        # Unlike Path's, this function leaves the name of an unknown user as it is.
        return [self.root / one for path in paths for one in (os.path.expanduser(path), path)]  # noqa: PTH111

    def _walk(self, folder: Path, depth: int) -> Iterator[Path]:
        try:
            entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith((".", "__")))
        except OSError:
            return
        # A name that is not Unicode can be neither shown nor written into an exhibition.
        entries = [entry for entry in entries if entry.name.isprintable()]
        yield from (entry for entry in entries if entry.is_file())
        for entry in entries if depth < _DEEPEST else ():
            if entry.name != EXPORTS and entry.is_dir() and self.holds(entry):
                yield from self._walk(entry, depth + 1)

    def _clear_abandoned(self) -> None:
        """A studio that was killed leaves its scratch folder, which may hold photos."""
        for scratch in self.root.glob(f"{_SCRATCH}*-*"):
            owner = scratch.name.removeprefix(_SCRATCH).partition("-")[0]
            if owner.isdecimal() and len(owner) < 10 and not pid_exists(int(owner)):
                shutil.rmtree(scratch, ignore_errors=True)


def is_within(path: Path, folder: Path) -> bool:
    """Whether a path, with its links followed, lies in a folder whose own path has none."""
    # Merely following a path to another computer would make Windows sign in there.
    if path.drive.startswith("\\\\") and path.drive != folder.drive:
        return False
    return Path(os.path.realpath(path)).is_relative_to(folder)


def checked_stem(stem: str) -> str:
    """A typed name that every system accepts for a file."""
    if not stem:
        raise UserError("Give it a name.")
    if _UNFIT_IN_A_NAME.search(stem) or _WINDOWS_DEVICES.fullmatch(stem) or not stem.isprintable():
        raise UserError('A file cannot be called that. Leave out a first dot, and any of / \\ : * ? " < > |')
    if len(stem.encode()) > 2 * _LONGEST_STEM or len(stem) > _LONGEST_STEM:
        raise UserError("That name is too long for a file.")
    return stem


def as_stem(text: str, fallback: str) -> str:
    """Any text as a file's name."""
    stem = " ".join(_UNFIT_IN_A_NAME.sub(" ", text).split()).lstrip(". ")[: _LONGEST_STEM // 2].strip()
    return stem if stem and stem.isprintable() and not _WINDOWS_DEVICES.fullmatch(stem) else fallback
