"""The folder of installed photographs: each linked photo at its `Link.path`, and `credits.csv`."""

import csv
import io
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from pellucid.common.errors import UserError
from pellucid.common.locations import data_folder
from pellucid.common.photos.decoding import read_photo
from pellucid.sketches.photographs.data_sets import DATA_SETS
from pellucid.sketches.photographs.likeness import is_alike
from pellucid.sketches.photographs.links import Link, link_table

CREDITS = "credits.csv"
_DECODED_SIDE = 1080
"""In pixels. A photo with several times this on its shorter side is reduced."""


class Attribution(NamedTuple):
    """Who took a photo, and the page on which they published it."""

    photographer: str = ""
    url: str = ""


def photos_folder() -> Path:
    """Where the photographs are, or would be installed."""
    return Path(os.environ.get("PELLUCID_PHOTOS") or data_folder() / "photos").expanduser().absolute()


def installed_among(links: Iterable[Link]) -> list[Link]:
    """Those that have a file. Their content is checked only when it is read."""
    folder = str(photos_folder())
    return [link for link in links if os.path.isfile(f"{folder}/{link.path}")]  # noqa: PTH113 - Path's may raise.


def read_if_sound(file: Path) -> Image.Image | None:
    """The picture in a file, or None if that is missing or damaged."""
    with suppress(UserError):
        return read_photo(file, at_least=_DECODED_SIDE)
    return None


def is_linked(image: Image.Image, link: Link) -> bool:
    """Whether a picture is this published photo, at any size."""
    return is_alike(image, link_table().fingerprint(link), link.aspect)


def read_installed(link: Link) -> Image.Image | None:
    """An installed photo, or None if its file is missing, damaged or another photo."""
    image = read_if_sound(photos_folder() / link.path)
    return image if image and is_linked(image, link) else None


def read_credits() -> dict[str, Attribution]:
    """By `Link.path`, the photos for which `credits.csv` names a photographer. None if it is missing or damaged."""
    with suppress(OSError, ValueError, KeyError, csv.Error):
        rows = csv.DictReader(io.StringIO((photos_folder() / CREDITS).read_text("utf-8-sig")), restval="")
        return {row["file"]: Attribution(row["photographer"], row["url"]) for row in rows if row["photographer"]}
    return {}


def credits_text(links: Iterable[Link], credits: Mapping[str, Attribution]) -> str:
    """The content of `credits.csv` for these photos."""
    rows = ((link.path, *credits.get(link.path, Attribution()), DATA_SETS[link.data_set].credit) for link in links)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([("file", *Attribution._fields, "credit"), *rows])
    return text.getvalue()


def photographer_of(link: Link, credits: Mapping[str, Attribution]) -> str:
    """Who took the photo, or "" if that is not known."""
    return credits.get(link.path, Attribution()).photographer or link_table().photographers.get(link, "")
