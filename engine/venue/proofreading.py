"""What an exhibition's languages lack: sentences, and letters that no font can draw."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pellucid.common.errors import UserError, suggest
from pellucid.engine.playing.controls.lettering import fonts_of
from pellucid.engine.text import SERIF
from pellucid.engine.text.fonts import font_for
from pellucid.engine.venue.findings import Finding
from pellucid.engine.venue.programme import CONTROLS, Programme, names_of, read_translation
from pellucid.engine.words import NUMBER_WORDS

_MOST_LISTED = 8
_TWO_WORDS = re.compile(r"(?<![{\w])\w\w+ \w\w+")


def proofread(programme: Programme) -> Iterator[Finding]:
    languages = programme.exhibition.languages
    for number, language in enumerate(languages or [None]):
        topic = language.name if language else "Words"
        findings = list(_undrawable(programme, number, topic))
        if language and language.words:
            # A file that cannot be read was reported when it was loaded.
            with suppress(UserError):
                findings += _untranslated(programme, number, topic, language.words)
                yield from () if findings else [Finding("ok", topic, "Every string is there, and every letter.")]
        yield from findings


def _undrawable(programme: Programme, language: int, topic: str) -> Iterator[Finding]:
    fonts = {exhibit.name: fonts_of(exhibit.piece.params)[0] for exhibit in programme.exhibits}
    missing = {
        letter
        for section, words in programme.words_by_section(language).items()
        for letter in set("".join((topic, *words.sentences.values(), *words.names.values())))
        if unicodedata.category(letter)[0] not in "CZ" or unicodedata.category(letter) in ("Co", "Cn")
        if font_for(fonts.get(section, SERIF), letter) is None
    }
    if missing:
        letters = _listed(f"{letter} (U+{ord(letter):04X})" for letter in sorted(missing))
        yield Finding("fix", topic, f"No font has {letters}. Install one that does, such as Noto.")


def _untranslated(programme: Programme, language: int, topic: str, file: Path) -> Iterator[Finding]:
    known = [CONTROLS, *names_of(programme.exhibition)]
    sections = read_translation(file, known[1:])
    for name in sorted(sections.keys() - set(known)):
        yield Finding("fix", topic, f"{file.name} has a section '{name}', but no piece has. {suggest(name, known)}")
    originals = {exhibit.name: exhibit.piece.words for exhibit in programme.exhibits}
    missing, unchanged = [], []
    for name, words in programme.words_by_section(language).items():
        given = {key for table in ("words", "names") for key in _keys(sections.get(name, {}).get(table, {}))}
        texts = {**words.sentences, **words.names}
        missing += [f"{name}.{key}" for key in texts if key not in given and key not in NUMBER_WORDS]
        if original := originals.get(name):
            same = (key for key, text in original.sentences.items() if key in given and text == texts[key])
            unchanged += [f"{name}.{key}" for key in same if _TWO_WORDS.search(texts[key])]
    if missing:
        yield Finding("fix", topic, f"{file.name} lacks {_listed(missing)}. Add them, or they stay as they were.")
    # The first language may well be the pieces' own, with a few changes.
    if unchanged and language:
        yield Finding("note", topic, f"{file.name} leaves {_listed(unchanged)} untranslated.")


def _keys(table: object) -> Iterator[str]:
    entries: Mapping[str, Any] = table if isinstance(table, dict) else {}
    for key, value in entries.items():
        yield from (f"{key}.{inner}" for inner in _keys(value)) if isinstance(value, dict) else [key]


def _listed(items: Iterable[str]) -> str:
    every = list(items)
    return ", ".join(every[:_MOST_LISTED]) + (f" and {len(every) - _MOST_LISTED} more" * (len(every) > _MOST_LISTED))
