"""One sheet of an Excel or OpenDocument workbook as CSV text, which is then read like any other table."""

import csv
import io
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, SheetTypeEnum, SheetVisibleEnum, load_workbook

from pellucid.common.errors import UserError, suggest
from pellucid.common.inputs import note_input
from pellucid.common.text import listed
from pellucid.explainers.tables.cells import (
    DecimalMark,
    comparable,
    decimal_mark,
    is_ambiguous,
    is_number,
    quoted,
    spell_number,
    tidy,
    unclear_mark,
)

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_BYTES = 100 * 2**20
_NOTES_ROWS = 5
"""A sheet with at most this many rows of numbers is taken for notes, if another has more."""


def read_sheet(path: Path, wanted: str | int | None, decimal: DecimalMark | None) -> tuple[str, str, DecimalMark]:
    """The name, text and decimal mark of the `wanted` sheet, or else of the only visible one that holds a table.

    Rows and columns keep their numbers. Numbers are written in full, with the mark of those that are stored as text.
    """
    sheet = _only_table(path, _load_sheets(path, wanted))
    rows = _rows_of(sheet, path)
    texts = {cell: number for number, row in enumerate(rows, 1) for cell in row if isinstance(cell, str)}
    if not (decimal := decimal or decimal_mark(texts)) and (unclear := next(filter(is_ambiguous, texts), None)):
        raise unclear_mark(unclear, texts[unclear])
    decimal, text = decimal or ".", io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [spell_number(cell).replace(".", decimal) if isinstance(cell, float) else tidy(str(cell)) for cell in row]
        for row in rows
    )
    return tidy(sheet.name), text.getvalue(), decimal


def visible_rows(path: Path) -> dict[str, list[list[Any]]]:
    """The cells of each visible sheet, as text, numbers or dates, by the sheet's name."""
    return {tidy(sheet.name): _rows_of(sheet, path) for sheet in _load_sheets(path, None)}


def _load_sheets(path: Path, wanted: str | int | None) -> list[CalamineSheet]:
    """The `wanted` sheet, or else the visible ones."""
    note_input(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is larger than {MAX_BYTES // 2**20} MB, the limit for workbooks. Save it as CSV.")
        with load_workbook(path) as book:
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            if wanted is not None:
                names = [_find_sheet({sheet.name for sheet in sheets}, names, wanted)]
            return [book.get_sheet_by_name(name, load_merged_cells=_tells_merges(path)) for name in names]
    except (OSError, CalamineError) as error:
        reason = getattr(error, "strerror", None) or tidy(str(error))
        cure = "Check its name, and that it opens without a password, or save the sheet as CSV."
        raise UserError(f"Cannot read the workbook {path}: {reason}. {cure}") from error


def _tells_merges(path: Path) -> bool:
    return path.suffix.lower() != ".ods"


def _rows_of(sheet: CalamineSheet, path: Path) -> list[list[Any]]:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=False)
    # What is written once for a block of rows belongs to each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if _tells_merges(path) else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _find_sheet(every: set[str], visible: list[str], wanted: str | int) -> str:
    """A sheet by its name, or by the number of its tab."""
    known = {str(number): name for number, name in enumerate(visible, 1)}
    known |= {comparable(name): name for name in every if isinstance(wanted, str)}
    if comparable(str(wanted)) not in known:
        raise UserError(f"The workbook has no sheet {quoted(str(wanted))}. {suggest(str(wanted), visible)}")
    return known[comparable(str(wanted))]


def _only_table(path: Path, sheets: list[CalamineSheet]) -> CalamineSheet:
    counts = [sum(any(is_number(str(cell)) for cell in row) for row in sheet.to_python(nrows=100)) for sheet in sheets]
    if not any(counts):
        raise UserError(f"{path} shows no sheet with numbers. Save it with its values, or choose another --sheet.")
    tables = [sheet for sheet, count in zip(sheets, counts, strict=True) if count > min(_NOTES_ROWS, max(counts) - 1)]
    if len(tables) > 1:
        names = listed((quoted(sheet.name) for sheet in tables), 8)
        raise UserError(f"{path} has tables in the sheets {names}. Choose one with --sheet.")
    return tables[0]
