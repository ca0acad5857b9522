"""Everything that visitors read, as named whole sentences that a words file can replace."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from pellucid.common.errors import UserError, suggest
from pellucid.common.identity import Identities, Identity, match
from pellucid.common.text import read_text
from pellucid.common.typesetting.direction import isolated
from pellucid.common.typesetting.languages import checked_tag

MAX_FILE_BYTES = 8 * 2**20
MAX_LETTERS = 2000
MAX_NESTING = 32
PART_WORDS = ("part", "part_text")
"""The sentences, among a piece's words, that give the title of the part which it begins, and the line under that."""
NUMBER_WORDS = {"decimal_mark": ".", "thousands_mark": ","}
WORDS_FILE_KEYS = ("language", "fit", "words", "names", "identities")
BLANK = re.compile(r"\{(\w+)\}")
_HEADING = (
    "# Change what stands between the quotes. You may leave out any line, and move or drop a {blank}.\n"
    "# Leave [identities] as it is: with it, names follow their concepts when the study is computed again.\n"
    "# Use it with: --set words=FILE\n\n"
)


class Credits(NamedTuple):
    """Whom a study has to thank. These are never translated."""

    data: tuple[str, ...] = ()
    """The lines that its data's licences ask for."""
    photographers: tuple[str, ...] = ()
    networks: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Words:
    """The sentences and names of one piece in one language, by key."""

    sentences: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    """The study's classes and concepts."""
    fit: str = ""
    """The fingerprint of the fit whose keys the names have."""
    identities: Mapping[str, Identities] = field(default_factory=dict)
    """What each key stands for, by fit: this one, and those that the study is known to succeed."""
    language: str = ""
    """A tag such as zh-Hant, which chooses among a font's forms. Empty if none was stated."""
    unseen: frozenset[str] = frozenset()
    """The keys of names that the piece never shows, such as those of hidden concepts."""
    credits: Credits = field(default_factory=Credits)
    machine_translated: frozenset[str] = frozenset()
    """The keys of the lines that come from one of Pellucid's machine translations."""
    retired: frozenset[str] = frozenset()
    """The keys of sentences that earlier versions said, which a words file may still have."""

    @property
    def about(self) -> str:
        """What the About panel says under the title: the wall text and the data's credits. Empty if it has neither."""
        return "\n".join(filter(None, (self.sentences.get("wall_text"), *self.credits.data)))

    def readable(self) -> "Words":
        """Only what a visitor can come to read, for a translator."""
        sentences = {key: text for key, text in self.sentences.items() if text and key not in self.retired}
        names = {key: text for key, text in self.names.items() if key not in self.unseen}
        return replace(self, sentences=sentences, names=names)

    def __call__(self, key: str, /, **blanks: object) -> str:
        """A sentence with its blanks filled."""
        return BLANK.sub(lambda blank: isolated(str(blanks[blank[1]]), self.sentences[key]), self.sentences[key])

    def name(self, key: str) -> str:
        """What visitors read for the class or concept that has this key in the study."""
        return self.names[key]

    def number(self, value: float, decimals: int = 0, *, signed: bool = False) -> str:
        """A number with the language's marks and a true minus sign."""
        marks = {**NUMBER_WORDS, **self.sentences}
        style = f"{'+' if signed else ''}z,.{decimals}f" if abs(value) < 1e12 else "+.1e"
        return format(value, style).translate({45: "−", 44: marks["thousands_mark"], 46: marks["decimal_mark"]})

    def as_table(self) -> dict[str, Any]:
        """The content of a words file, or of one piece's section in an exhibition's."""
        known = self.identities.get(self.fit, {})
        identities = {key: known[key].as_text() for key in self.names if key in known}
        named = {"fit": self.fit, "names": dict(self.names), "identities": identities} if self.names else {}
        return {**({"language": self.language} if self.language else {}), "words": dict(self.sentences), **named}

    def as_toml(self) -> str:
        """A words file."""
        return _HEADING + tomli_w.dumps(self.as_table())

    def changed_by(self, file: Path, content: Mapping[str, Any] | None = None) -> "Words":
        """These words with a file's in their place. `content` is the part of it that applies, if not all does."""
        content = read_toml(file) if content is None else content
        if "controls" in content:
            raise UserError(f"{file} is for a whole exhibition. Name it there, under [[languages]].")
        _check_keys(file, content, WORDS_FILE_KEYS)
        try:
            language = checked_tag(str(content["language"])) if content.get("language") else self.language
        except ValueError as error:
            raise UserError(f"{file}: 'language' cannot be '{content['language']}': {error}.") from None
        names, _ = self.names_from(file, content)
        sentences = self._sentences_in(file, content)
        current = {key: text for key, text in sentences.items() if key not in self.retired}
        _check_keys(file, current, self.sentences)
        for key, sentence in current.items():
            known = BLANK.findall(self.sentences[key])
            if unknown := [blank for blank in BLANK.findall(sentence) if blank not in known]:
                raise UserError(f"{file}: '{key}' has no blank {{{unknown[0]}}}. {suggest(unknown[0], known)}")
        return replace(
            self, sentences={**self.sentences, **sentences}, names={**self.names, **names}, language=language
        )

    def keys_in(self, file: Path, content: Mapping[str, Any]) -> set[str]:
        """The keys here for which a words file has a line, even if it was written for an earlier fit."""
        return {*self._sentences_in(file, content), *self.names_from(file, content, automatic=True)[0]}

    def names_from(
        self, file: Path, content: Mapping[str, Any], *, automatic: bool = False
    ) -> tuple[dict[str, str], dict[str, str]]:
        """A words file's names under this fit's keys, and those that have no counterpart here, under the file's.

        Another fit's names that nobody typed, such as "concept 3", are left out unless `automatic` asks for them.
        """
        names, fit = _table(file, content, "names"), content.get("fit", self.fit)
        if not names or fit == self.fit:
            _check_keys(file, names, self.names)
            return names, {}
        written_for = {**self.identities.get(str(fit), {}), **_identities(file, content)}
        if not written_for:
            raise UserError(
                f"The names in {file} were written for another study, and the file does not say what they stand for. "
                "If you still have that study, run: pellucid rename NEW.study OLD.study"
            )
        _check_keys(file, names, written_for)
        keys = match(written_for, self.identities.get(self.fit, {}))
        if not keys:
            raise UserError(
                f"The names in {file} were written for another study, which has nothing in common with this one. "
                "Write a new file with 'pellucid words'."
            )
        typed = {key: text for key, text in names.items() if automatic or not written_for[key].is_first_name(text)}
        followed = {keys[key]: text for key, text in typed.items() if key in keys}
        return followed, {key: text for key, text in typed.items() if key not in keys}

    def _sentences_in(self, file: Path, content: Mapping[str, Any]) -> dict[str, str]:
        """A words file's sentences, without the title of a part that this piece no longer begins."""
        lines = _table(file, content, "words").items()
        return {key: text for key, text in lines if key in self.sentences or key not in PART_WORDS}


def read_toml(file: Path) -> dict[str, Any]:
    """A user's TOML file, or one line that says what is wrong with it."""
    too_deep = UserError(f"{file} nests its sections or lists more than {MAX_NESTING} deep. No setting needs that.")
    try:
        content = tomllib.loads(read_text(file, MAX_FILE_BYTES))
    except RecursionError:
        raise too_deep from None
    except ValueError as error:  # Besides bad syntax, a whole number of thousands of digits.
        usual = "Text stands between straight quotes, spaces are plain ones, and a path's folders are parted by /."
        raise UserError(f"{file} is not valid TOML: {error}. {usual}") from error
    level: list[Any] = [content]
    for _ in range(MAX_NESTING):
        nests = (nest.values() if isinstance(nest, dict) else nest for nest in level)
        level = [inner for nest in nests for inner in nest if isinstance(inner, dict | list)]
    if level:
        raise too_deep
    return content


def _table(file: Path, content: Mapping[str, Any], name: str) -> dict[str, str]:
    return dict(_texts(file, content.get(name, {}), name))


def _identities(file: Path, content: Mapping[str, Any]) -> Identities:
    try:
        return {key: Identity.parse(text) for key, text in _table(file, content, "identities").items()}
    except ValueError:
        raise UserError(f"{file}: a line under [identities] has been changed. Restore it from a copy.") from None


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


def _check_keys(file: Path, given: Mapping[str, object], valid: Mapping[str, object] | tuple[str, ...]) -> None:
    for key in given:
        if key not in valid:
            raise UserError(f"{file}: there is no '{key}'. {suggest(key, valid)}")
