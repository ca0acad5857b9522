"""What an exhibition's languages lack: sentences, and letters that no font can draw."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pellucid.common.errors import UserError, suggest
from pellucid.common.text import listed
from pellucid.engine.playing.controls.lettering import fonts_of
from pellucid.engine.text import SERIF
from pellucid.engine.text.fonts import font_for
from pellucid.engine.venue.findings import Finding
from pellucid.engine.venue.programme import CONTROL_WORDS, CONTROLS, Programme, names_of, read_translation
from pellucid.engine.words import NUMBER_WORDS

_MOST_LETTERS, _MOST_KEYS = 8, 3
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
        letters = listed((f"{letter} (U+{ord(letter):04X})" for letter in sorted(missing)), _MOST_LETTERS)
        yield Finding("fix", topic, f"No font has {letters}. Install one that does, such as Noto.")


def _untranslated(programme: Programme, language: int, topic: str, file: Path) -> Iterator[Finding]:
    known = [CONTROLS, *names_of(programme.exhibition)]
    sections = read_translation(file, known[1:])
    for name in sorted(sections.keys() - set(known)):
        yield Finding("fix", topic, f"{file.name} has a section '{name}', but no piece has. {suggest(name, known)}")
    originals = {CONTROLS: CONTROL_WORDS, **{exhibit.name: exhibit.piece.words for exhibit in programme.exhibits}}
    missing, unchanged = {}, {}
    for name, words in programme.words_by_section(language).items():
        given = {key for table in ("words", "names") for key in _keys(sections.get(name, {}).get(table, {}))}
        texts = {**words.sentences, **words.names}
        missing[name] = [key for key in texts if key not in given and key not in NUMBER_WORDS]
        same = (key for key, text in originals[name].sentences.items() if key in given and text == texts[key])
        unchanged[name] = [key for key in same if _TWO_WORDS.search(texts[key])]
    if keys := _by_section(missing):
        yield Finding("fix", topic, f"{file.name} lacks {keys}. Add them, or they stay as they were.")
    # The first language may well be the pieces' own, with a few changes.
    if (keys := _by_section(unchanged)) and language:
        yield Finding("note", topic, f"{file.name} leaves untranslated {keys}.")


def _by_section(keys: Mapping[str, list[str]]) -> str:
    return "; ".join(f"{listed(some, _MOST_KEYS)} in [{section}]" for section, some in keys.items() if some)


def _keys(table: object) -> Iterator[str]:
    entries: Mapping[str, Any] = table if isinstance(table, dict) else {}
    for key, value in entries.items():
        yield from (f"{key}.{inner}" for inner in _keys(value)) if isinstance(value, dict) else [key]
