"""One language's words file, open in one page."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pellucid.common.errors import UserError
from pellucid.common.toml_text import with_value
from pellucid.engine.venue.programme import read_translation
from pellucid.engine.words import Words
from pellucid.studio.files.history import History
from pellucid.studio.files.toml_file import TomlFile

HEADING = "# What visitors read, by piece. Change what stands between the quotes. You may move or drop a {blank}.\n"


class TranslationFile(TomlFile):
    """The translations of an exhibition whose pieces have these `names`. A section is a piece's, or the controls'."""

    def __init__(self, history: History, path: Path, names: Sequence[str]) -> None:
        super().__init__(history, path, HEADING)
        sections = read_translation(path, names) if self.exists else {}
        self._only = next(iter(sections)) if sections and sections.keys().isdisjoint(self.content) else None
        """The piece that the whole file is for, if it has no sections."""

    def texts(self, section: str, original: Words) -> dict[str, str]:
        """The sentences and names for which the file has a line, by their present keys."""
        part = self._part(self.content, section)
        changed = original.changed_by(self.path, part)
        every = {**changed.sentences, **changed.names}
        return {key: every[key] for key in original.keys_in(self.path, part)}

    def set(self, label: str, section: str, original: Words, key: str, value: str | None) -> None:
        """Translate one sentence or name. None leaves it as it is in `original`."""
        if self._only not in (None, section):
            raise UserError(
                f"{self.path.name} was written for one piece alone. Add the language anew to translate all."
            )
        top, text = () if self._only else (section,), self.text
        if key in original.names:
            text = self._keyed_as_now(section, original, top)
            identity = original.identities[original.fit][key].as_text()
            text = with_value(text, (*top, "identities", key), identity)
        text = with_value(text, (*top, "names" if key in original.names else "words", key), value)
        try:
            original.changed_by(self.path, self._part(tomllib.loads(text), section))
        except UserError as error:
            raise UserError(str(error).removeprefix(f"{self.path}: ").replace(f"'{key}'", "This", 1)) from None
        self.save_text(label, text)

    def _part(self, content: Mapping[str, Any], section: str) -> Mapping[str, Any]:
        return content if self._only == section else {} if self._only else content.get(section, {})

    def _keyed_as_now(self, section: str, original: Words, top: tuple[str, ...]) -> str:
        """The text, with any names that were written for an earlier fit moved to their present keys."""
        part, text = self._part(self.content, section), self.text
        if part.get("fit", original.fit) != original.fit and part.get("names"):
            followed, unmatched = original.names_from(self.path, part)
            identities = original.identities[original.fit]
            text = with_value(with_value(text, (*top, "names"), None), (*top, "identities"), None)
            for key, name in followed.items():
                text = with_value(text, (*top, "names", key), name)
                text = with_value(text, (*top, "identities", key), identities[key].as_text())
            lost = (" ".join(filter(str.isprintable, name.split())) for name in unmatched.values())
            text += "".join(f"# The study no longer has the concept that was called: {name}\n" for name in lost)
        return with_value(text, (*top, "fit"), original.fit)
