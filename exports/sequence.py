"""A film as a folder of numbered 16-bit TIFFs, which appears whole or not at all."""

import re
import secrets
import shutil
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_folder, check_destination
from pellucid.exports.formats.spec import ImageSpec, Pixels
from pellucid.exports.formats.tiff import write_tiff
from pellucid.exports.recipes.embedding import RECIPE_FILE, read_recipe
from pellucid.exports.threads import threaded_map

_SOUND_FILE = "sound.wav"
_SEQUENCE_FILE = re.compile(rf"frame-\d+\.tif|{re.escape(RECIPE_FILE)}|{re.escape(_SOUND_FILE)}|\.DS_Store|Thumbs\.db")


def check_folder(folder: Path, *, force: bool) -> None:
    """Even with `force`, only an earlier sequence is replaced."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder for the frames.")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise UserError("The frames need a folder of their own, not the working folder. Name a new one.")
    check_destination(folder.resolve().with_name(f".{secrets.token_hex(6)}"), force=False)
    try:
        held = list(folder.iterdir()) if folder.exists() else []
    except OSError as error:
        raise UserError(f"Cannot look into {folder}: {error.strerror}.") from error
    if held and not (
        folder / RECIPE_FILE in held
        and all(_SEQUENCE_FILE.fullmatch(one.name) and one.is_file() for one in held)
        # A sound that someone has laid beside the frames is theirs.
        and (folder / _SOUND_FILE not in held or read_recipe(folder).export.get("sound"))
    ):
        raise UserError(f"{folder} holds other files than an earlier film's frames. Name a new folder.")
    if held and not force:
        raise UserError(f"{folder} already holds frames. Choose another name, or add --force to replace them.")


def write_sequence(folder: Path, frames: Iterable[Pixels], recipe: str, sound: Path | None, *, force: bool) -> None:
    """Write frames (height x width x 3, uint16) as frame-000001.tif and so on, with the recipe's text and any .wav."""
    with atomic_folder(folder, lambda: check_folder(folder, force=force)) as scratch:

        def write(numbered: tuple[int, Pixels]) -> None:
            number, frame = numbered
            write_tiff(scratch / f"frame-{number:06}.tif", ImageSpec((frame.shape[1], frame.shape[0]), 16), [frame])

        (scratch / RECIPE_FILE).write_text(recipe)
        if sound:
            shutil.copyfile(sound, scratch / _SOUND_FILE)
        # Closed first, or after Ctrl-C a frame could be written into the folder while that is being removed.
        with closing(threaded_map(write, enumerate(frames, 1), threads=2)) as written:
            for _ in written:
                pass
