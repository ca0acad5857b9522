"""Where on this computer the files are that exports were made from.

A recipe holds only a file's name and hash, since its folders may be private. Their places are noted in the user's own
data folder instead, or in `$PELLUCID_DATA`. A note is only a hint: whoever follows it checks the hash.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def remember(file: Path, sha256: str) -> None:
    """Note where a file is. An export goes on if the note cannot be written."""
    place = os.fsencode(os.path.abspath(file))  # noqa: PTH100 - links stay as they are, and ".." goes.
    notes = _notes_for(sha256)
    with suppress(OSError):
        notes.parent.mkdir(0o700, parents=True, exist_ok=True)
        notes.mkdir(exist_ok=True)
        # One note for each place, so that commands running at once never write to the same one.
        if not (note := notes / hashlib.sha256(place).hexdigest()[:16]).exists():
            note.write_bytes(place)


def expected_places(name: str, sha256: str, near: Path) -> Iterator[Path]:
    """Where the file should be: in the folder `near`, in the working folder, or where it was noted."""
    yield from (near / name, Path(name))
    with suppress(OSError):
        yield from (Path(os.fsdecode(note.read_bytes())) for note in sorted(_notes_for(sha256).iterdir()))


def nearby_places(name: str, near: Path) -> Iterator[Path]:
    """Where it may be in an archive that has moved as a whole: one folder up, down or to the side."""
    for folder in (near, Path(), near / ".."):
        yield folder / name
        with suppress(OSError):
            yield from (inner / name for inner in sorted(folder.iterdir()))


def data_folder() -> Path:
    """Where Pellucid keeps this user's private notes."""
    return Path(os.environ.get("PELLUCID_DATA") or user_data_path("pellucid", appauthor=False))


def _notes_for(sha256: str) -> Path:
    return data_folder() / "locations" / sha256[:32]
