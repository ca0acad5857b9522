"""Everything that visitors read, as named whole sentences that a words file can replace."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import tomli_w

from pellucid.common.errors import UserError, suggest
from pellucid.common.text import read_text

MAX_FILE_BYTES = 8 * 2**20
MAX_LETTERS = 2000
NUMBER_WORDS = {"decimal_mark": ".", "thousands_mark": ","}
_BLANK = re.compile(r"\{(\w+)\}")
_HEADING = (
    "# Change what stands between the quotes. You may leave out any line, and move or drop a {blank}.\n"
    "# Use it with: --set words=FILE\n\n"
)


@dataclass(frozen=True, eq=False)
class Words:
    sentences: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    """The study's classes and concepts."""
    fit: str = ""
    """The fingerprint of the study that the names belong to."""

    def __call__(self, key: str, /, **blanks: object) -> str:
        """A sentence with its blanks filled."""
        return _BLANK.sub(lambda blank: str(blanks[blank[1]]), self.sentences[key])

    def name(self, key: str) -> str:
        return self.names[key]

    def number(self, value: float, decimals: int = 0, *, signed: bool = False) -> str:
        """A number with the language's marks and a true minus sign."""
        marks = {**NUMBER_WORDS, **self.sentences}
        style = f"{'+' if signed else ''}z,.{decimals}f" if abs(value) < 1e12 else "+.1e"
        return format(value, style).translate({45: "−", 44: marks["thousands_mark"], 46: marks["decimal_mark"]})

    def as_toml(self) -> str:
        named = {"fit": self.fit, "names": dict(self.names)} if self.names else {}
        return _HEADING + tomli_w.dumps({"words": dict(self.sentences), **named})

    def changed_by(self, file: Path, content: Mapping[str, Any] | None = None) -> "Words":
        """These words with a file's in their place. `content` is the part of it that applies, if not all does."""
        content = read_toml(file) if content is None else content
        if "controls" in content:
            raise UserError(f"{file} is for a whole exhibition. Name it there, under [[languages]].")
        _check_keys(file, content, ("fit", "words", "names"))
        sentences, names = (dict(_texts(file, content.get(table, {}), table)) for table in ("words", "names"))
        if names and content.get("fit", self.fit) != self.fit:
            raise UserError(
                f"The names in {file} were written for another study, whose concepts are numbered differently. "
                "Write a new file with 'pellucid words'."
            )
        _check_keys(file, sentences, self.sentences)
        _check_keys(file, names, self.names)
        for key, sentence in sentences.items():
            known = _BLANK.findall(self.sentences[key])
            if unknown := [blank for blank in _BLANK.findall(sentence) if blank not in known]:
                raise UserError(f"{file}: '{key}' has no blank {{{unknown[0]}}}. {suggest(unknown[0], known)}")
        return replace(self, sentences={**self.sentences, **sentences}, names={**self.names, **names})


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(file, MAX_FILE_BYTES))
    except tomllib.TOMLDecodeError as error:
        usual = "Text stands between straight quotes, spaces are plain ones, and a path's folders are parted by /."
        raise UserError(f"{file} is not valid TOML: {error}. {usual}") from error


def _texts(file: Path, table: object, where: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    if not isinstance(table, dict):
        raise UserError(f"{file}: '{where}' must be a section, [{where}].")
    for key, value in table.items():
        if isinstance(value, dict):  # A key with dots, written without its quotes.
            yield from _texts(file, value, where, f"{prefix}{key}.")
        elif isinstance(value, str) and len(value) <= MAX_LETTERS:
            yield prefix + key, value
        else:
            raise UserError(f"{file}: '{prefix}{key}' must be text in quotes, of at most {MAX_LETTERS:,} letters.")


def _check_keys(file: Path, given: Mapping[str, object], valid: Mapping[str, str] | tuple[str, ...]) -> None:
    for key in given:
        if key not in valid:
            raise UserError(f"{file}: there is no '{key}'. {suggest(key, valid)}")
