"""A study's concept pictures as ordinary files, and a sheet of them to choose names by."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import fontpkg
from PIL import Image, ImageDraw, ImageFont

from pellucid.common.errors import UserError
from pellucid.common.files import check_destination, whole_file
from pellucid.explainers.portraits import open_picture, read_portraits
from pellucid.explainers.study import Study

_GROUND, _INK, _FAINT = "#06070c", "#f2eee6", "#9aa0b4"
_PATCH, _GAP, _HEADING = 120, 24, 44
_PATCH_ROWS, _PATCH_COLUMNS = 2, 5
_CARDS_ON_A_SHEET = 24


@dataclass(frozen=True)
class Card:
    label: str
    name: str
    picture: Image.Image | None
    patches: Sequence[Image.Image] = ()


def write_pictures(study: Study, folder: Path, *, force: bool) -> list[Path]:
    """Write `KEY.png` for each concept, and `contact-sheet.png`, which is numbered if one sheet is too small."""
    portraits = read_portraits(study)
    keys = [key for key, portrait in portraits.items() if portrait.files()]
    if not keys:
        raise UserError(f"This {study.kind} study holds no concept pictures or patches.")
    pages = [keys[start : start + _CARDS_ON_A_SHEET] for start in range(0, len(keys), _CARDS_ON_A_SHEET)]
    sheets = [folder / f"contact-sheet{f'-{page + 1}' if len(pages) > 1 else ''}.png" for page in range(len(pages))]
    singles = {key: folder / f"{key}.png" for key in keys if portraits[key].picture}
    for path in (*singles.values(), *sheets):
        check_destination(path, force=force)
    for sheet, page in zip(sheets, pages, strict=True):
        cards = []
        for key in page:
            name = portraits[key].picture
            picture = open_picture(study, name) if name else None
            if picture:
                save_png(picture, singles[key], force=force)
                picture.thumbnail((512, 512))
            patches = [open_picture(study, patch) for patch in portraits[key].patches[: _PATCH_ROWS * _PATCH_COLUMNS]]
            cards.append(Card(key, study.names[key].text, picture, patches))
        save_png(contact_sheet(cards), sheet, force=force)
    return [*singles.values(), *sheets]


def contact_sheet(cards: Sequence[Card]) -> Image.Image:
    """Each card's label and name, over its picture and its patches."""
    with_patches = any(card.patches for card in cards)
    side = _PATCH_ROWS * _PATCH if with_patches else 480
    left_of_patches = side + _GAP // 2 if any(card.picture for card in cards) else 0
    width = left_of_patches + _PATCH_COLUMNS * _PATCH if with_patches else side
    columns = min(len(cards), 2 if with_patches else 4)
    cell_width, cell_height = width + _GAP, _HEADING + side + _GAP
    sheet = Image.new("RGB", (_GAP + columns * cell_width, _GAP + -(-len(cards) // columns) * cell_height), _GROUND)
    font = ImageFont.truetype(fontpkg.path("Inter", 400, nearest=True), 24)
    for number, card in enumerate(cards):
        cell = Image.new("RGBA", (width, _HEADING + side), _GROUND)
        pen = ImageDraw.Draw(cell)
        pen.text((0, 4), card.label, _FAINT, font)
        pen.text((font.getlength(f"{card.label}   "), 4), " ".join(card.name.split())[:200], _INK, font)
        if card.picture:
            cell.alpha_composite(card.picture.resize((side, side)), (0, _HEADING))
        for rank, patch in enumerate(card.patches):
            row, column = divmod(rank, _PATCH_COLUMNS)
            corner = left_of_patches + column * _PATCH, _HEADING + row * _PATCH
            cell.alpha_composite(patch.resize((_PATCH - 4, _PATCH - 4)), corner)
        sheet.paste(cell, (_GAP + number % columns * cell_width, _GAP + number // columns * cell_height))
    return sheet


def save_png(picture: Image.Image, path: Path, *, force: bool) -> None:
    with whole_file(path, force=force) as scratch:
        picture.save(scratch, "PNG", compress_level=3)
