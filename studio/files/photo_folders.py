"""Folders of photos, which may lie outside the studio's folder if the user picks them."""

from collections.abc import Iterable
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT
from pellucid.explainers.vision.names import portable_name
from pellucid.explainers.vision.photos.listing import MAX_PHOTOS, list_classes
from pellucid.studio.files.folder import Folder, is_within

_MOST_LISTED = 500


def typed_folder(studio: Folder, text: str) -> Path:
    """The folder that a user typed or pasted, perhaps in quotes. A relative one is taken from the studio's."""
    try:
        path = (studio.root / Path(text.strip().strip("\"'")).expanduser()).resolve()
        if path.is_dir():
            return path
    except (OSError, ValueError, RuntimeError):
        pass
    raise UserError(f"There is no folder {text.strip()}.")


def subfolders(folder: Path) -> list[Path]:
    """The visible folders within one, for choosing among them. No file is opened or named."""
    try:
        visible = (entry for entry in folder.iterdir() if entry.name[0] != "." and entry.name.isprintable())
        return sorted((entry for entry in visible if entry.is_dir()), key=lambda one: one.name.casefold())[
            :_MOST_LISTED
        ]
    except OSError as error:
        raise UserError(f"Cannot look into {folder}: {error.strerror}.") from error


def photo_counts(studio: Folder, picked: Path) -> dict[str, int]:
    """The number of photos in each class of a picked folder. One whose links lead elsewhere is refused."""
    classes = list_classes(picked, (), MAX_PHOTOS, SILENT)
    check_links(studio, picked, (file.path for files in classes.values() for file in files))
    return {name: len(files) for name, files in classes.items()}


def check_links(studio: Folder, picked: Path, paths: Iterable[Path] | None = None) -> None:
    """Refuse a picked folder if any of these paths in it, or else any at all, leads elsewhere by a link."""
    for path in picked.rglob("*") if paths is None else paths:
        if not (is_within(path, picked) or studio.holds(path)):
            raise UserError(
                f"{portable_name(str(path.relative_to(picked)))} is reached by a link that leads out of this folder. "
                "Choose the folder in which the photos really are, or copy them here."
            )
