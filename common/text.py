"""Reading a user's text file, and wording what is said back."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from pellucid.common.errors import UserError

UNICODE = ("UTF-8", "UTF-16", "UTF-32")
WESTERN = (*UNICODE, "cp1252")


def read_text(path: Path, most_bytes: int, encodings: Sequence[str] = UNICODE) -> str:
    """A file in the first of these encodings that fits every byte, with plain line ends and no byte-order mark."""
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            # Pipes have no size to check beforehand.
            content = None if path.stat().st_size > most_bytes else file.read(most_bytes + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its name and permissions.") from error
    if content is None or len(content) > most_bytes:
        raise UserError(f"{path} is larger than {most_bytes // 2**20} MB, which is the limit. Give a smaller file.")
    # Given more than one character to judge, the library guesses a language, and takes UTF-8 numbers for Cyrillic.
    text = from_bytes(content, steps=1, chunk_size=1, cp_isolation=list(encodings), preemptive_behaviour=False).best()
    if text is None:
        raise UserError(f"{path} is not text in {' or '.join(encodings)}. Save it again as UTF-8.")
    return str(text).replace("\r\n", "\n").replace("\r", "\n")


def counted(number: int, one: str, several: str = "") -> str:
    return f"1 {one}" if number == 1 else f"{number:,} {several or one + 's'}"


def listed(items: Iterable[str], most: int, between: str = ", ") -> str:
    every = list(items)
    return between.join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def typed(*words: object) -> str:
    """Words of a command, quoted so that they can be pasted into this system's terminal."""
    texts = [str(word) for word in words]
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)
