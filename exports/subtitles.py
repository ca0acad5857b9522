"""The pieces' own sentences as WebVTT, in a file for each of an exhibition's languages."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from pellucid.common.errors import UserError
from pellucid.engine.venue.programme import Programme

_SUFFIX = ".vtt"


class Subtitle(NamedTuple):
    """A text that shows from the frame with the number `first` until before `end`."""

    first: int
    end: int
    text: str


def subtitle_paths(path: Path, programme: Programme) -> list[Path]:
    """The first language gets `path`, and the others the likes of a.de.vtt: by their tags, or else by their names."""
    if path.suffix.lower() != _SUFFIX:
        raise UserError(f"Subtitles are written as WebVTT, so end their name with {_SUFFIX}, unlike {path}.")
    paths = [path]
    for index, language in list(enumerate(programme.exhibition.languages))[1:]:
        tags = (words.language for words in programme.words_by_section(index).values())
        name = re.sub(r'[\s<>:"/\\|?*.]+', "-", _printable(next(filter(None, tags), language.name))).strip("-")
        candidates = (path.with_suffix(f".{each}{path.suffix}") for each in (name, f"{name}-{index + 1}") if each)
        taken = {str(each).casefold() for each in paths}
        unnamed = path.with_suffix(f".language.{index + 1}{path.suffix}")
        paths.append(next((each for each in candidates if str(each).casefold() not in taken), unnamed))
    return paths


def subtitles_of(said: Iterable[Sequence[str]], languages: int) -> list[list[Subtitle]]:
    """Each language's subtitles, from what is said in every language at each frame."""
    tracks: list[list[Subtitle]] = [[] for _ in range(languages)]
    for number, texts in enumerate(said):
        for track, text in zip(tracks, texts, strict=True):
            if track and track[-1].end == number and track[-1].text == text:
                track[-1] = track[-1]._replace(end=number + 1)
            elif text.strip():
                track.append(Subtitle(number, number + 1, text))
    return tracks


def as_webvtt(subtitles: Iterable[Subtitle], fps: Fraction) -> bytes:
    """A whole file. No text can end its cue, start another, or be taken for markup."""
    cues = ((_timestamp(first / fps), _timestamp(end / fps), "\n".join(_lines(text))) for first, end, text in subtitles)
    return "".join(["WEBVTT\n", *(f"\n{start} --> {end}\n{text}\n" for start, end, text in cues if text)]).encode()


def _lines(text: str) -> Iterator[str]:
    lines = (_printable(line.replace("\t", " ")).strip() for line in text.splitlines())
    return (html.escape(line, quote=False) for line in lines if line)


def _printable(text: str) -> str:
    """Without control characters. Joiners and marks of direction stay."""
    return "".join(letter for letter in text if unicodedata.category(letter) not in ("Cc", "Cs"))


def _timestamp(seconds: Fraction) -> str:
    minutes, milliseconds = divmod(int(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds // 1000:02}.{milliseconds % 1000:03}"
