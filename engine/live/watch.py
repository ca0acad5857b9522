"""Noticing that a piece's files have been saved."""

import importlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.files import file_stamp
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import Programme


class Watcher:
    """It watches the sketch, the modules beside it that it imports, its study, and any file that a setting names."""

    def __init__(self, file: Path, read: Callable[[], Exhibition], load: Callable[[], Programme]) -> None:
        self.file, self._read, self._load = file, read, load
        self._stamps: dict[Path, tuple[int, ...] | None] = {}
        self._modules_before = set(sys.modules)
        self._own_modules: list[str] = []

    def changed(self) -> bool:
        """Whether a watched file has been saved since the last `load`."""
        return any(file_stamp(file) != before for file, before in self._stamps.items())

    def load(self) -> Programme:
        """Load the programme afresh, with the sketch's own modules, and note which files to watch."""
        for name in self._own_modules:
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        named = self._named_files()
        self._stamps = {file: file_stamp(file) for file in (*self._stamps, *named)}
        # Cached bytecode is matched by whole seconds, so it would hide a quick second save.
        usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            return self._load()
        finally:
            sys.dont_write_bytecode = usual
            self._note_modules({file.resolve().parent for file in named if file.suffix.lower() == ".py"})

    def _named_files(self) -> list[Path]:
        names: list[object] = [self.file]
        with suppress(UserError):
            exhibition = self._read()
            names += [exhibition.style and exhibition.style.logo, *(one.words for one in exhibition.languages)]
            names += [name for entry in exhibition.pieces for name in (entry.piece, entry.study, *entry.set.values())]
        return [
            Path(name) for name in names if isinstance(name, str | Path) and Path(name).suffix and "\0" not in str(name)
        ]

    def _note_modules(self, folders: set[Path]) -> None:
        self._own_modules = []
        for name in sys.modules.keys() - self._modules_before:
            top = name.partition(".")[0]
            if source := getattr(sys.modules[name], "__file__", None):
                file = Path(source).resolve()
                if any(file == folder / f"{top}.py" or file.is_relative_to(folder / top) for folder in folders):
                    self._own_modules.append(name)
                    self._stamps.setdefault(file, file_stamp(file))
        # A module that failed to import is not listed, and may be the very one that is being mended.
        for file in (file for folder in folders for file in folder.glob("*.py")):
            self._stamps.setdefault(file, file_stamp(file))
