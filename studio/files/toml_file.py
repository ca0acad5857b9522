"""A user's TOML file, open in one page."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file, locked
from pellucid.common.text import read_text
from pellucid.common.toml_text import Place
from pellucid.engine.words import MAX_FILE_BYTES, read_toml
from pellucid.studio.files.history import History, OpenFile


class TomlFile(OpenFile):
    """Its `text` and its `content`. If there is no such file yet, it begins as `heading`."""

    def __init__(self, history: History, path: Path, heading: str) -> None:
        super().__init__(history, path)
        self.exists = self.version is not None
        if self.exists and not path.is_file():
            raise UserError(f"{path.name} is not an ordinary file.")
        self.content = read_toml(path) if self.exists else {}
        self.text = read_text(path, MAX_FILE_BYTES) if self.exists else heading
        self._line_end = "\r\n" if self.exists and b"\r" in path.read_bytes() else "\n"

    def value_at(self, place: Place) -> Any:
        """What the file says at this place, or None."""
        value: Any = self.content
        for key in place:
            try:
                value = value[key]
            except (LookupError, TypeError):
                return None
        return value

    def save_text(self, label: str, text: str) -> None:
        """Replace the file with this text, in UTF-8 and with the line ends that it had."""

        def write(check: Callable[[], None]) -> None:
            with locked(self.path), atomic_file(self.path, force=True) as scratch:
                check()
                scratch.write_text(text, "utf-8", newline=self._line_end)

        content = tomllib.loads(text)
        self.save(label, write)
        self.text, self.content, self.exists = text, content, True
