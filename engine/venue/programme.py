"""An exhibition with its pieces loaded, and their words in each language."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import tomli_w

from pellucid.common.errors import UserError
from pellucid.engine.piece import Description, Piece
from pellucid.engine.venue.exhibition import Entry, Exhibition
from pellucid.engine.words import Words, read_toml

CONTROLS = "controls"
CONTROL_WORDS = Words(
    {
        "invitation": "Touch to explore",
        "stay": "Touch to stay here",
        "about": "About",
        "explore": "Explore",
        "previous": "previous",
        "next": "next",
        "open": "open or close",
        "tilt": "tilt",
        "zoom": "zoom",
        "hold": "hold",
        "hold_where": "Tap the place to hold",
        "back": "back",
    }
)
_HEADING = (
    "# Change what stands between the quotes. You may move or drop a {blank}.\n"
    '# List this file in the exhibition, under [[languages]], as: words = "FILE"\n\n'
)

Loader = Callable[[Description], Piece]
OnFailure = Callable[[str, Exception], None]
"""Told the name of what failed. Given one, the rest plays on."""
OnAttend = Callable[[str], None]
"""Told the name of a piece before its code runs, so that a crash or a hang can be laid at its door."""


class Exhibit(NamedTuple):
    name: str
    """Differs from every other's. It names the piece in words files, logs and the status."""
    piece: Piece
    stay: float | None
    """Seconds from its arrival to the next piece's."""
    words: tuple[Words, ...]
    """One for each language."""


@dataclass(frozen=True, eq=False)
class Programme:
    exhibition: Exhibition
    exhibits: tuple[Exhibit, ...]
    control_words: tuple[Words, ...] = (CONTROL_WORDS,)

    @classmethod
    def of(cls, pieces: Sequence[Piece]) -> Self:
        return cls(Exhibition(), tuple(Exhibit(piece.name, piece, None, (piece.words,)) for piece in pieces))

    @property
    def pieces(self) -> list[Piece]:
        return [exhibit.piece for exhibit in self.exhibits]

    def words_by_section(self, language: int = 0) -> dict[str, Words]:
        return {CONTROLS: self.control_words[language], **{one.name: one.words[language] for one in self.exhibits}}

    def words_toml(self) -> str:
        """A words file for the whole exhibition."""
        sections: dict[str, dict[str, object]] = {}
        for name, words in self.words_by_section().items():
            named = {"fit": words.fit, "names": dict(words.names)} if words.names else {}
            sections[name] = {"words": dict(words.sentences), **named}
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
    if content and content.keys() <= {"fit", "words", "names"} - set(names):
        if len(names) > 1:
            raise UserError(f"{file} is for one piece. Write one for all with: pellucid words EXHIBITION -o FILE")
        return {names[0]: content}
    for name, section in content.items():
        if not isinstance(section, dict):
            raise UserError(f"{file}: '{name}' must be a section, such as [{name}.words].")
    return content


def load_programme(
    exhibition: Exhibition,
    load: Loader,
    on_failure: OnFailure | None = None,
    on_attend: OnAttend = lambda name: None,
) -> Programme:
    names = names_of(exhibition)

    def failed(name: str, error: Exception) -> None:
        if on_failure is None:
            raise error
        on_failure(name, error)

    translations: list[tuple[Path | None, Mapping[str, Mapping[str, Any]]]] = []
    for language in exhibition.languages:
        try:
            translations.append((language.words, read_translation(language.words, names) if language.words else {}))
        except UserError as error:
            failed(language.name, error)
            translations.append((None, {}))

    def translated(name: str, words: Words) -> tuple[Words, ...]:
        versions = []
        for file, sections in translations:
            try:
                versions.append(words.changed_by(file, sections[name]) if file and name in sections else words)
            except UserError as error:
                failed(f"The translation of {name}", error)
                versions.append(words)
        return tuple(versions) or (words,)

    exhibits = []
    for name, entry in zip(names, exhibition.pieces, strict=True):
        try:
            on_attend(name)
            piece = _titled(load(entry.description), entry)
        except Exception as error:
            whose = on_failure is None and len(names) > 1 and isinstance(error, UserError)
            failed(name, UserError(f"In the piece '{name}': {error}") if whose else error)
        else:
            exhibits.append(Exhibit(name, piece, entry.duration, translated(name, piece.words)))
    return Programme(exhibition, tuple(exhibits), translated(CONTROLS, CONTROL_WORDS))


def _titled(piece: Piece, entry: Entry) -> Piece:
    own = entry.model_dump(include={"title", "wall_text"}, exclude_none=True)
    return replace(piece, words=replace(piece.words, sentences={**piece.words.sentences, **own})) if own else piece
