"""The exhibition file, open in one page. Every change is checked as `pellucid show` would check it."""

import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pellucid.common.errors import UserError
from pellucid.common.toml_text import Place, with_sections, with_value
from pellucid.common.validation import validated_file
from pellucid.engine.venue.exhibition import BUILT_IN_FILE, Exhibition
from pellucid.engine.venue.programme import names_of
from pellucid.engine.words import read_toml
from pellucid.studio.files.folder import Folder
from pellucid.studio.files.history import History
from pellucid.studio.files.references import check_inside, without_outside
from pellucid.studio.files.toml_file import TomlFile

USUAL_NAME = "exhibition.toml"
_HEADING = "# An exhibition. Change it here, or with: pellucid studio\n"


class NoPieces(UserError):
    """There is no exhibition yet."""

    def __init__(self) -> None:
        super().__init__("The exhibition has no pieces yet. Add one first.")


def exhibitions_in(folder: Folder) -> list[str]:
    """The names of the exhibitions at the top of the folder, with the usual one first."""
    found = []
    for name in (name for name in folder.files([".toml"]) if "/" not in name):
        with suppress(UserError):
            if name == USUAL_NAME or isinstance(read_toml(folder.path(name)).get("pieces"), list):
                found.append(name)
    return sorted(found, key=lambda name: name != USUAL_NAME)


class ExhibitionFile(TomlFile):
    """Its checked `settings`, and its pieces as the file has them. It has no pieces until the file exists."""

    def __init__(self, folder: Folder, history: History, name: str) -> None:
        super().__init__(history, folder.path(name), _HEADING)
        self._folder = folder
        self.settings = self.checked(self.content)

    @property
    def entries(self) -> dict[str, dict[str, Any]]:
        """Each piece's settings, by its name, in playing order."""
        unlisted = [{"piece": entry.piece} for entry in self.settings.pieces]
        entries = zip(names_of(self.settings), self.content.get("pieces", unlisted), strict=True)
        return dict(entries) if self.exists else {}

    def checked(self, content: Mapping[str, Any]) -> Exhibition:
        """These settings as the engine reads them, but for any that lead outside the folder."""
        try:
            return validated_file(Exhibition, without_outside(self._folder, content), self.path)
        except UserError as error:
            raise UserError(str(error).removeprefix(f"{self.path}: ")) from None

    def set(self, label: str, place: Place, value: object) -> None:
        """Change one setting. None returns it to its default."""
        check_inside(self._folder, _nested(place, value))
        text = self._with_pieces_listed() if place[0] == "pieces" else self.text
        self._save(label, with_value(text, place, value))

    def arrange(self, label: str, order: Sequence[str | Mapping[str, Any]]) -> list[str]:
        """Make these the pieces: present ones by name, and new ones as their settings. Returns their names."""
        if not order:
            raise UserError("An exhibition needs at least one piece. Add another before you take this one out.")
        check_inside(self._folder, [item for item in order if not isinstance(item, str)])
        names = list(self.entries)
        indices = [names.index(item) if isinstance(item, str) else item for item in order]
        text = with_sections(self._with_pieces_listed(), "pieces", indices)
        # Translations go by name, and two pieces of one sort are numbered by their order, so those must keep theirs.
        if any(isinstance(old, str) and old != new for old, new in zip(order, self._names_in(text), strict=True)):
            for index, item in enumerate(order):
                if isinstance(item, str) and self._has_a_twin(item):
                    text = with_value(text, ("pieces", index, "name"), item)
        for index, name in enumerate(found := self._names_in(text)):
            if found.count(name) > 1 and not isinstance(order[index], str):
                free = next(f"{name}-{n}" for n in range(2, len(found) + 2) if f"{name}-{n}" not in found)
                text = with_value(text, ("pieces", index, "name"), free)
        self._save(label, text)
        return list(self.entries)

    def begin_from_built_in(self) -> None:
        """Make this new file a copy of the built-in exhibition."""
        self._save("Begin from Learn, See, Doubt", BUILT_IN_FILE.read_text("utf-8"))

    def arrange_sections(self, key: str, label: str, order: Sequence[int | Mapping[str, Any]]) -> None:
        """Make these the languages or the outputs, as `key` says: present ones by index, and new ones as settings."""
        self._save(label, with_sections(self.text, key, order))

    def _has_a_twin(self, name: str) -> bool:
        stems = [Path(entry["piece"]).stem for entry in self.entries.values()]
        return stems.count(Path(self.entries[name]["piece"]).stem) > 1

    def _names_in(self, text: str) -> list[str]:
        return names_of(self.checked(tomllib.loads(text)))

    def _with_pieces_listed(self) -> str:
        """A file that lists no pieces plays the usual ones, which have to be written out before one can change."""
        if "pieces" in self.content:
            return self.text
        return with_sections(self.text, "pieces", list(self.entries.values()))

    def _save(self, label: str, text: str) -> None:
        settings = self.checked(tomllib.loads(text))
        self.save_text(label, text)
        self.settings = settings


def _nested(place: Place, value: object) -> object:
    for key in reversed(place):
        value = {key: value}
    return value
