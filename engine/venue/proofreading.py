"""What an exhibition's languages lack: sentences, and letters that no font can draw."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pellucid.common.errors import UserError, suggest
from pellucid.common.text import counted, listed
from pellucid.common.typesetting.missing import describe_missing
from pellucid.common.typesetting.shaping import shape
from pellucid.engine.control_words import CONTROL_WORDS
from pellucid.engine.params import fonts_of
from pellucid.engine.text import SERIF
from pellucid.engine.text.language import language_of
from pellucid.engine.venue.findings import Finding
from pellucid.engine.venue.programme import CONTROLS, CREDITS_CARD, Programme, names_of, read_translation
from pellucid.engine.venue.translations import shipped_translation
from pellucid.engine.words import NUMBER_WORDS

_MOST_KEYS = 3
_TWO_WORDS = re.compile(r"(?<![{\w])\w\w+ \w\w+")


def proofread(programme: Programme) -> Iterator[Finding]:
    """What the style had to change, and for each language the strings and letters that it lacks, if any."""
    yield from _style_and_credits(programme)
    languages = programme.exhibition.languages
    for number, language in enumerate(languages or [None]):
        topic = language.name if language else "Words"
        findings = list(_undrawable(programme, number, topic))
        if language and (language.words or shipped_translation(language.language)):
            # A file that cannot be read was reported when it was loaded.
            with suppress(UserError):
                findings += _untranslated(programme, number, topic, language.words)
                yield from () if findings else [Finding("ok", topic, "Every string is there, and every letter.")]
        yield from findings


def _style_and_credits(programme: Programme) -> Iterator[Finding]:
    exhibition, pieces = programme.exhibition, programme.pieces
    for note in exhibition.style.adjustments() if exhibition.style else ():
        yield Finding("note", "Style", note)
    has_card = any(piece.name == CREDITS_CARD for piece in pieces)
    if not (exhibition.controls or has_card) and any(piece.words.credits.data for piece in pieces):
        cure = f'Add a piece = "{CREDITS_CARD}", or print them beside the screen.'
        yield Finding("note", "Credits", f"Without controls there is no About, where the data's credits stand. {cure}")


def _undrawable(programme: Programme, language: int, topic: str) -> Iterator[Finding]:
    """Each string is shaped as it would be on screen. The controls take the font of whichever piece is on."""
    fonts = {exhibit.name: fonts_of(exhibit.piece.params)[0] for exhibit in programme.exhibits}
    lines = (
        shape(text, replace(font, language=language_of(words)))
        for section, words in programme.words_by_section(language).items()
        for font in ([fonts[section]] if section in fonts else dict.fromkeys(fonts.values()) or [SERIF])
        for text in (topic, *words.sentences.values(), *words.readable().names.values(), *words.credits.data)
    )
    if message := describe_missing(lines):
        yield Finding("fix", topic, message)


def _untranslated(programme: Programme, language: int, topic: str, file: Path | None) -> Iterator[Finding]:
    known = [CONTROLS, *names_of(programme.exhibition)]
    sections, source = (read_translation(file, known[1:]), file.name) if file else ({}, "The machine translation")
    for name in sorted(sections.keys() - set(known)):
        yield Finding("fix", topic, f"{source} has a section '{name}', but no piece has. {suggest(name, known)}")
    originals = {CONTROLS: CONTROL_WORDS, **{exhibit.name: exhibit.piece.words for exhibit in programme.exhibits}}
    missing, unchanged, supplied = {}, {}, 0
    readable = programme.readable_words(language)
    for name, words in programme.words_by_section(language).items():
        given = words.keys_in(file, sections.get(name, {})) if file else set()
        supplied += len(words.machine_translated)
        texts = {**readable[name].sentences, **readable[name].names}
        settled = {*given, *words.machine_translated, *NUMBER_WORDS, "translation_note"}
        missing[name] = [key for key in texts if key not in settled]
        same = (key for key, text in originals[name].sentences.items() if key in given and text == texts.get(key))
        unchanged[name] = [key for key in same if _TWO_WORDS.search(texts[key])]
    if keys := _by_section(missing):
        yield Finding("fix", topic, f"{source} lacks {keys}. Put them in a words file, or they stay as they were.")
    if supplied:
        lines = counted(supplied, "line")
        yield Finding("note", topic, f"It has {lines} of machine translation, and tells visitors so. Have it read.")
    # The first language may well be the pieces' own, with a few changes.
    if (keys := _by_section(unchanged)) and language:
        yield Finding("note", topic, f"{source} leaves untranslated {keys}.")


def _by_section(keys: Mapping[str, list[str]]) -> str:
    return "; ".join(f"{listed(some, _MOST_KEYS)} in [{section}]" for section, some in keys.items() if some)
