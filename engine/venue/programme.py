"""An exhibition with its pieces loaded, and their words in each language."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import tomli_w

from pellucid.common.errors import UserError, suggest
from pellucid.engine.control_words import CONTROL_WORDS
from pellucid.engine.params import LookParams
from pellucid.engine.piece import Description, Performance, Piece
from pellucid.engine.venue.exhibition import BUILT_IN_PIECES, Entry, Exhibition
from pellucid.engine.venue.translations import machine_translated, with_translation_note
from pellucid.engine.words import PART_WORDS, WORDS_FILE_KEYS, Credits, Words, read_toml

CONTROLS = "controls"
CREDITS_CARD = "credits"
_HEADING = (
    "# Change what stands between the quotes. You may move or drop a {blank}.\n"
    '# List this file in the exhibition, under [[languages]], as: words = "FILE"\n\n'
)

Loader = Callable[[Description], Piece]
OnFailure = Callable[[str, Exception], None]
"""Told the name of what failed. Given one, the rest plays on."""
OnRunning = Callable[[str | None], None]
"""Called with a piece's name before its code runs, in the thread that runs it, and with None afterwards."""


class Exhibit(NamedTuple):
    """A loaded piece, with what the exhibition says about it."""

    name: str
    """Differs from every other's. It names the piece in words files, logs and the status."""
    piece: Piece
    stay: float | None
    """Seconds from its arrival to the next piece's."""
    words: tuple[Words, ...]
    """One for each language."""
    first_performance: Performance | None = None
    """Its first performance, if that has been prepared already."""


@dataclass(frozen=True, eq=False)
class Programme:
    """What a player plays: the pieces that loaded, in order, and the controls' words in each language."""

    exhibition: Exhibition
    exhibits: tuple[Exhibit, ...]
    control_words: tuple[Words, ...] = (CONTROL_WORDS,)

    @classmethod
    def of(cls, pieces: Sequence[Piece]) -> Self:
        """These pieces in turn, with an exhibition's default settings."""
        return cls(Exhibition(), tuple(Exhibit(piece.name, piece, None, (piece.words,)) for piece in pieces))

    @property
    def pieces(self) -> list[Piece]:
        """In playing order."""
        return [exhibit.piece for exhibit in self.exhibits]

    def index_of(self, name: str) -> int:
        """The index of the piece that has this name in the exhibition."""
        names = [exhibit.name for exhibit in self.exhibits]
        if name not in names:
            raise UserError(f"There is no piece {name!r}. {suggest(name, names)}")
        return names.index(name)

    def words_by_section(self, language: int = 0) -> dict[str, Words]:
        """All words in the language at this index, under their headings in a words file."""
        return {CONTROLS: self.control_words[language], **{one.name: one.words[language] for one in self.exhibits}}

    def readable_words(self, language: int = 0) -> dict[str, Words]:
        """Like `words_by_section`, but only what visitors can come to read."""
        sections = {name: words.readable() for name, words in self.words_by_section(language).items()}
        for name, piece in ((exhibit.name, exhibit.piece) for exhibit in self.exhibits):
            if isinstance(piece.params, LookParams) and not piece.params.captions and not piece.source:
                shown = ("title", "wall_text", *PART_WORDS)
                panel = {key: text for key, text in sections[name].sentences.items() if key in shown}
                sections[name] = replace(sections[name], sentences=panel, names={})
        if not self.exhibition.controls:
            sections[CONTROLS] = replace(sections[CONTROLS], sentences={})
        return sections

    def words_toml(self, *, readable: bool = False) -> str:
        """A words file for the whole exhibition, or for what is `readable` in it."""
        every = self.readable_words() if readable else self.words_by_section()
        sections = {name: words.as_table() for name, words in every.items()}
        return _HEADING + tomli_w.dumps(sections)


def names_of(exhibition: Exhibition) -> list[str]:
    """Each piece's own name, or that of its sketch or file, numbered if it is taken."""
    taken, names = Counter([CONTROLS, *(entry.name for entry in exhibition.pieces)]), []
    for entry in exhibition.pieces:
        stem = Path(entry.piece).stem
        taken[stem] += entry.name is None
        names.append(entry.name or (stem if taken[stem] == 1 else f"{stem}-{taken[stem]}"))
    return names


def read_translation(file: Path, names: Sequence[str]) -> Mapping[str, Mapping[str, Any]]:
    """A language's words file, as a section for each piece."""
    content = read_toml(file)
    if content and content.keys() <= set(WORDS_FILE_KEYS) - set(names):
        if len(names) > 1:
            raise UserError(f"{file} is for one piece. Write one for all with: pellucid words EXHIBITION -o FILE")
        return {names[0]: content}
    # A language at the top holds for every section.
    stated = {"language": content.pop("language")} if isinstance(content.get("language"), str) else {}
    for name, section in content.items():
        if not isinstance(section, dict):
            raise UserError(f"{file}: '{name}' must be a section, such as [{name}.words].")
    return {name: stated | content.get(name, {}) for name in (*content, *([CONTROLS, *names] if stated else []))}


class ProgrammeLoader:
    """Loads an exhibition's pieces one at a time, in any order. Without `on_failure`, a failure is raised."""

    def __init__(self, exhibition: Exhibition, load: Loader, on_failure: OnFailure | None = None) -> None:
        self._exhibition, self._load, self._on_failure = exhibition, load, on_failure
        self.entries = dict(zip(names_of(exhibition), exhibition.styled_pieces, strict=True))
        self._translations: list[tuple[Path | None, Mapping[str, Mapping[str, Any]]]] = []
        for language in exhibition.languages:
            try:
                sections = read_translation(language.words, list(self.entries)) if language.words else {}
            except UserError as error:
                self._failed(language.name, error)
                sections = {}
            self._translations.append((language.words, sections))
        self._control_words = self._translated(CONTROLS, CONTROL_WORDS)

    def exhibit(self, name: str) -> Exhibit | None:
        """Load the piece of this name. None means that it failed."""
        entry = self.entries[name]
        try:
            piece = _titled(self._load(self._description(entry)), entry)
        except Exception as error:
            whose = self._on_failure is None and len(self.entries) > 1 and isinstance(error, UserError)
            self._failed(name, UserError(f"In the piece '{name}': {error}") if whose else error)
            return None
        return Exhibit(name, piece, entry.duration, self._translated(name, piece.words, piece))

    def programme(self, exhibits: Iterable[Exhibit | None]) -> Programme:
        """The programme of these pieces, in the exhibition's order."""
        loaded = {exhibit.name: exhibit for exhibit in exhibits if exhibit}
        ordered = tuple(loaded[name] for name in self.entries if name in loaded)
        languages = zip(self._control_words, *(exhibit.words for exhibit in ordered), strict=True)
        return Programme(self._exhibition, ordered, tuple(with_translation_note(*words) for words in languages))

    def _description(self, entry: Entry) -> Description:
        """A credits card gets the other pieces' credits as its settings, so that a recipe keeps them too."""
        if entry.piece.lower() != CREDITS_CARD:
            return entry.description
        others = [one for one in self._exhibition.pieces if one.piece.lower() != CREDITS_CARD]
        found = [Credits()]
        for other in others or [Entry(piece=name) for name in BUILT_IN_PIECES]:
            # Only its study is wanted. A user's sketch is not run for that, and a failure is reported in its own turn.
            name = str(other.study or other.piece)
            with suppress(UserError):
                found += [] if name.lower().endswith(".py") else [self._load(Description(name)).words.credits]
        lines = {part: [*dict.fromkeys(chain(*each))] for part, *each in zip(Credits._fields, *found, strict=True)}
        return replace(entry.description, settings={**lines, **entry.set})

    def _failed(self, name: str, error: Exception) -> None:
        if self._on_failure is None:
            raise error
        self._on_failure(name, error)

    def _translated(self, name: str, words: Words, piece: Piece | None = None) -> tuple[Words, ...]:
        """The words in each language: the venue's own lines, or else the machine translation's, or else as they are."""
        versions = []
        for spoken, (file, sections) in zip(self._exhibition.languages, self._translations, strict=True):
            version = replace(words, language=spoken.language) if spoken.language else words
            given: set[str] = set()
            try:
                if file and name in sections:
                    version, given = version.changed_by(file, sections[name]), version.keys_in(file, sections[name])
            except UserError as error:
                self._failed(f"The translation of {name}", error)
            versions.append(machine_translated(version, piece, self._load, given))
        return tuple(versions) or (words,)


def load_programme(exhibition: Exhibition, load: Loader, on_failure: OnFailure | None = None) -> Programme:
    """Load every piece. With `on_failure`, those that fail are reported to it and left out."""
    loader = ProgrammeLoader(exhibition, load, on_failure)
    return loader.programme(map(loader.exhibit, loader.entries))


def as_error(raised: BaseException) -> Exception:
    """What a piece raised, as an ordinary error, even if it was `SystemExit` or `KeyboardInterrupt`."""
    if isinstance(raised, Exception):
        return raised
    return UserError(f"It raised {raised!r}, which would end the whole program. Take that out.")


def _titled(piece: Piece, entry: Entry) -> Piece:
    own = entry.model_dump(include={"title", "subtitle", "wall_text", *PART_WORDS}, exclude_none=True)
    return replace(piece, words=replace(piece.words, sentences={**piece.words.sentences, **own})) if own else piece
