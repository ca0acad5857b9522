"""A CSV or TSV file as columns."""

import io
import re
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.common.text import WESTERN, read_text
from pellucid.explainers.perceptron.cells import (
    MISSING,
    DecimalMark,
    decimal_mark,
    folded,
    is_ambiguous,
    is_missing,
    number_in,
    quoted,
    stands_for_no_number,
    tidy,
)
from pellucid.explainers.perceptron.layout import Layout, find_layout
from pellucid.explainers.perceptron.trace import Floats, Integers

MAX_BYTES = 500 * 2**20
MAX_CELLS = 50_000_000
MAX_ROWS = 10_000_000
_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}
_NO_MARK = "\x01"
"""As the decimal mark, this makes pandas leave every cell with a point or a comma as text."""


@dataclass(frozen=True, eq=False)
class Column:
    position: int
    """From 1."""
    header: str
    cells: pd.Series
    """Indexed by row number."""
    numbers: Floats
    """NaN where a cell holds no finite number."""
    is_word: NDArray[np.bool_]
    """Which cells are neither a number nor missing."""
    decimal: DecimalMark

    @property
    def name(self) -> str:
        return self.header or f"column {self.position}"

    @property
    def mention(self) -> str:
        """The column as a message names it."""
        return f"column {quoted(self.header)}" if self.header else self.name

    @cached_property
    def is_text(self) -> bool:
        return bool(self.is_word.sum() >= np.isfinite(self.numbers).sum())

    @cached_property
    def spellings(self) -> int:
        """How many different cells it has."""
        return self.cells.nunique()

    def has_at_most(self, spellings: int) -> bool:
        # The first rows usually settle it, which saves counting through millions.
        return self.cells.iloc[: 2 * spellings].nunique() <= spellings and self.spellings <= spellings

    def row_at(self, index: int) -> int:
        return int(self.cells.index[index])

    def class_key(self, text: str) -> str:
        """The same for all spellings of one class, such as 1 and 1.0, or Gentoo and GENTOO."""
        number = number_in(text, decimal_mark([text]) or self.decimal)
        return folded(text) if number is None else _spell(number)

    @cached_property
    def classes(self) -> tuple[list[str], Integers]:
        """The different values, in order and under their commonest spellings, and each row's index among them or -1."""
        codes, values = pd.factorize(self.cells)
        texts = [_spell(value) if isinstance(value, float) else tidy(str(value)) for value in values]
        keys = [None if is_missing(text) else self.class_key(text) for text in texts]
        if len(set(keys) - {None}) == 1:  # Only letter case tells these classes apart, if anything does.
            keys = [key and text for key, text in zip(keys, texts, strict=True)]
        names: dict[str, str] = {}
        for code in np.argsort(-np.bincount(codes[codes >= 0]), kind="stable"):
            if key := keys[code]:
                names.setdefault(key, texts[code])
        order = sorted(names, key=lambda key: (number_in(key, ".") or 0, key == "+", key))
        places: dict[str | None, int] = {key: place for place, key in enumerate(order)}
        return [names[key] for key in order], np.array([*(places.get(key, -1) for key in keys), -1])[codes]


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: list[Column]
    """Without those that have neither a name nor a value."""
    row_numbers: Integers
    header_row: int | None
    notes: list[int]
    """Rows that hold something, but no number: titles, remarks, repeated headers."""


def read_sheet(
    path: Path, *, header: bool | None = None, decimal: DecimalMark | None = None, encoding: str | None = None
) -> Sheet:
    if path.suffix.lower() in _WORKBOOKS:
        raise UserError(f"{path} is a workbook. Save the sheet as CSV, and give that file.")
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give a CSV or TSV file.")
    text = read_text(path, MAX_BYTES, [encoding] if encoding else WESTERN).replace("\0", "")
    if not text or text.isspace():
        raise UserError(f"{path} is empty. Save or export it again.")
    try:
        layout = find_layout(text, header=header)
        decimal = decimal or layout.decimal or ("." if layout.separator == "," else None)
        frame = _parse(text, layout, decimal)
        decimal = decimal or _settle_decimal(frame, layout)
        return _sheet_of(frame, layout, decimal)
    except UserError as error:
        raise UserError(f"Cannot read {path}: {error}") from error


def _parse(text: str, layout: Layout, decimal: DecimalMark | None) -> pd.DataFrame:
    rows = text.count("\n", layout.offset)
    if rows > MAX_ROWS or rows * layout.widest > MAX_CELLS:
        raise UserError(
            f"it has {rows:,} rows of {layout.widest:,} cells, and the limits are {MAX_ROWS:,} rows and "
            f"{MAX_CELLS:,} cells. Keep a sample of its rows."
        )
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                io.BytesIO(text[layout.offset :].encode()),
                sep=layout.separator,
                names=range(layout.widest),
                decimal=decimal or _NO_MARK,
                na_values=MISSING,
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
            )
    except pd.errors.ParserError as error:
        if long := re.search(r"in line (\d+), saw", str(error)):
            raise _too_long(layout.first_row + int(long[1]) - 1, layout) from error
        if unclosed := re.search(r"inside string starting at row (\d+)", str(error)):
            row = layout.first_row + int(unclosed[1])
            raise UserError(f"a quotation mark in row {row} is never closed. Close or remove it.") from error
        raise UserError(f"{str(error).strip()} Save it again as CSV.") from error
    frame.index += layout.first_row
    overflows = frame.iloc[:, len(layout.names) :].notna().any(axis=1).to_numpy()
    if overflows.any():
        raise _too_long(frame.index[int(overflows.argmax())], layout)
    return frame.iloc[:, : len(layout.names)]


def _too_long(row: int, layout: Layout) -> UserError:
    return UserError(
        f"row {row} has more than the {len(layout.names)} cells of the others. Remove the extra ones, "
        f"or put quotes round a value that holds {layout.separator!r}."
    )


def _settle_decimal(frame: pd.DataFrame, layout: Layout) -> DecimalMark:
    """The decimal mark of a file whose first rows did not show it."""
    texts = [cells.dropna().drop_duplicates().astype(str) for _, cells in frame.items() if cells.dtype.kind == "O"]
    if mark := decimal_mark(cell for cells in texts for cell in cells):
        return mark
    for cells in texts:
        unclear = cells[np.array([is_ambiguous(cell) for cell in cells], bool)]
        # Three decimals throughout a column are a fixed format, unless the file looks European.
        fixed = len(unclear) == len(cells) and layout.separator != ";" and not unclear.str.contains(",").any()
        if len(unclear) and not fixed:
            raise UserError(
                f"{quoted(unclear.iloc[0])} in row {unclear.index[0]} could have decimals or "
                "thousands. Give the decimal mark with --decimal point or --decimal comma."
            )
    return "."


def _sheet_of(frame: pd.DataFrame, layout: Layout, decimal: DecimalMark) -> Sheet:
    parsed = [_numbers_and_words(cells, decimal) for _, cells in frame.items()]
    has_number, has_word = np.zeros((2, len(frame)), bool)
    for numbers, is_word in parsed:
        has_number |= np.isfinite(numbers)
        has_word |= is_word
    if not has_number.any():
        raise UserError("it has no rows with numbers below its header. Check --decimal and --header.")
    kept = slice(None) if has_number.all() else has_number
    columns = [
        Column(index + 1, layout.names[index], frame[index][kept], numbers[kept], is_word[kept], decimal)
        for index, (numbers, is_word) in enumerate(parsed)
        if layout.names[index] or frame[index].notna().any()
    ]
    row_numbers = frame.index.to_numpy(np.int32)
    return Sheet(
        columns, row_numbers[kept], layout.header_row, layout.notes + row_numbers[has_word & ~has_number].tolist()
    )


def _numbers_and_words(cells: pd.Series, decimal: DecimalMark) -> tuple[Floats, NDArray[np.bool_]]:
    if cells.dtype.kind in "iuf":
        numbers, is_word = cells.to_numpy(float), np.zeros(len(cells), bool)
    else:
        codes, distinct = pd.factorize(cells)
        values = distinct.tolist()
        # A column pasted from elsewhere can have the other decimal mark.
        mark = decimal_mark(value for value in values if isinstance(value, str)) or decimal
        # A long file is parsed in parts, so one column can hold both floats and text.
        found = [value if isinstance(value, float) else number_in(str(value), mark) for value in values]
        words = [
            number is None and not stands_for_no_number(str(value)) for number, value in zip(found, values, strict=True)
        ]
        numbers, is_word = np.array([*found, None], float)[codes], np.array([*words, False])[codes]
    return np.where(np.isinf(numbers), np.nan, numbers) if np.isinf(numbers).any() else numbers, is_word


def _spell(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")
