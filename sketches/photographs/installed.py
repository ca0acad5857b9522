"""The folder of installed photographs: each linked photo at its `Link.path`, and `credits.csv`."""

import csv
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PIL import Image

from pellucid.common.errors import UserError
from pellucid.common.locations import data_folder
from pellucid.common.photos.decoding import read_photo
from pellucid.sketches.photographs.likeness import is_alike
from pellucid.sketches.photographs.links import Link, link_table

VARIABLE = "PELLUCID_PHOTOS"
CREDITS = "credits.csv"
CREDIT_COLUMNS = ("file", "photographer", "url", "credit")
_DECODED_SIDE = 1080
"""In pixels. A photo with more than twice this on its shorter side is reduced."""


def photos_folder() -> Path:
    """Where the photographs are, or would be installed."""
    return Path(os.environ.get(VARIABLE) or data_folder() / "photos")


def installed_among(links: Iterable[Link]) -> list[Link]:
    """Those that have a file. Their content is checked only when it is read."""
    folder = str(photos_folder())
    return [link for link in links if os.path.isfile(f"{folder}/{link.path}")]  # noqa: PTH113 - Path's may raise.


def read_as(link: Link, file: Path) -> Image.Image | None:
    """The picture in a file, if it is the linked photo. None if it is another, damaged or missing."""
    with suppress(UserError):
        image = read_photo(file, at_least=_DECODED_SIDE)
        if is_alike(image, link_table().fingerprint(link), link.aspect):
            return image
    return None


def read_installed(link: Link) -> Image.Image | None:
    """As `read_as`, from the folder of installed photographs."""
    return read_as(link, photos_folder() / link.path)


def read_credits() -> dict[str, dict[str, str]]:
    """The rows of `credits.csv`, by `Link.path`. There are none if it is missing or damaged."""
    with suppress(OSError, ValueError, csv.Error), (photos_folder() / CREDITS).open(encoding="utf-8-sig") as file:
        rows = ({column: row.get(column) or "" for column in CREDIT_COLUMNS} for row in csv.DictReader(file))
        return {row["file"]: row for row in rows}
    return {}


def photographer_of(link: Link, credits: dict[str, dict[str, str]]) -> str:
    """Who took the photo, or "" if that is not known."""
    return credits.get(link.path, {}).get("photographer") or link_table().photographers.get(link, "")
