"""The machine translations that come with Pellucid, of its own sentences and of the shipped studies' names.

Each line is found by its English text. So what a venue has reworded is never replaced by a translation of other words.
"""

import tomllib
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pellucid.engine.piece import Description, Piece
from pellucid.engine.words import NUMBER_WORDS, Words

FOLDER = Path(__file__).parent / "built_in"
TAGS = ("de", "fr")


@dataclass(frozen=True)
class Translation:
    """The content of one language's file."""

    note: str
    """Tells visitors, in that language, that it is machine-translated."""
    numbers: Mapping[str, str]
    """The marks of numbers, by their keys."""
    sentences: Mapping[str, str]
    names: Mapping[str, str]


def machine_translated(
    words: Words, piece: Piece | None, load: Callable[[Description], Piece], given: Set[str] = frozenset()
) -> Words:
    """The words of a piece, or with None of the controls, with each English line in their `language` if it is known.

    The keys that a venue has `given` are left alone, as are users' own sketches and the names in their own studies.
    """
    shipped = shipped_translation(words.language)
    if shipped is None or (piece and piece.source):
        return words

    def translated(lines: Mapping[str, str], table: Mapping[str, str]) -> dict[str, str]:
        return {key: table[text] for key, text in lines.items() if key not in given and text in table}

    sentences = translated(words.sentences, shipped.sentences)
    names = translated(words.names, shipped.names) if piece and _has_shipped_study(piece, load) else {}
    marks = {key: shipped.numbers[key] for key in NUMBER_WORDS if key in words.sentences and key not in given}
    return replace(
        words,
        sentences={**words.sentences, **marks, **sentences},
        names={**words.names, **names},
        machine_translated=frozenset({*sentences, *names} - words.unseen),
    )


def with_translation_note(controls: Words, *pieces: Words) -> Words:
    """The controls' words in one language. They say that it is machine-translated, if any line of it is."""
    for words in (controls, *pieces):
        if words.machine_translated and (shipped := shipped_translation(words.language)):
            note = controls.sentences["translation_note"] or shipped.note
            return replace(controls, sentences={**controls.sentences, "translation_note": note})
    return controls


def shipped_translation(tag: str) -> Translation | None:
    """That of the language with this tag, such as "de" or "fr-CA", if there is one."""
    language = tag.lower().partition("-")[0]
    return _read(language) if language in TAGS else None


def _has_shipped_study(piece: Piece, load: Callable[[Description], Piece]) -> bool:
    """Whether it shows the study that comes with it, or an edited copy of that, perhaps an earlier version's."""
    shipped = piece.sketch.shipped_study
    if shipped is None or piece.study_file == shipped:
        return shipped is not None
    return piece.words.fit in load(Description(piece.name)).words.identities


@cache
def _read(language: str) -> Translation:
    return Translation(**tomllib.loads((FOLDER / f"{language}.toml").read_text("utf-8")))
