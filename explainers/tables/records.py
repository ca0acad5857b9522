"""A table of text, such as a collection's catalogue, read by its columns' headings. No cell becomes a number."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.text import WESTERN, listed, read_text
from pellucid.explainers.tables import workbooks
from pellucid.explainers.tables.cells import comparable, quoted, tidy

MAX_BYTES = 50 * 2**20
MAX_ROWS = 200_000
_HEADER_ROWS = 100
"""The header is sought among so many rows."""
_SEPARATORS = ",;\t|"
_TEXT_FORMULA = re.compile(r'^="(.*)"$')
Rows = Sequence[Sequence[object]]


@dataclass(frozen=True)
class Record:
    """One row under the header."""

    place: str
    """Where a user finds it, as "row 4"."""
    cells: dict[str, str]
    """By the caller's names for the columns that were found."""
    not_text: frozenset[str]
    """The columns in which a workbook holds a number or a date, whose format is not known."""


def read_records(path: Path, headings: Mapping[str, Sequence[str]], given: Mapping[str, str]) -> list[Record]:
    """The rows of a text file, or of each sheet of a workbook, that has the first of these columns and another.

    `headings` has patterns for each column's heading, best first. `given` has the user's own heading for some.
    """
    patterns = {**headings, **{name: (re.escape(_plain(heading)),) for name, heading in given.items()}}
    if path.is_dir() or path.suffix.lower() == ".numbers":
        raise UserError(f"{path} is a folder or a Numbers document. Give a CSV, TSV, Excel or OpenDocument file.")
    if path.suffix.lower() in workbooks.SUFFIXES:
        sheets: Mapping[str, Rows] = workbooks.visible_rows(path)
    else:
        sheets = {"": _split(path, patterns)}
    headers = {name: _find_header(rows, patterns) for name, rows in sheets.items()}
    first, *others = patterns
    tables = [name for name, (_, found) in headers.items() if {first, *given} <= found.keys() and len(found) > 1]
    if not tables:
        top = max(
            (row for rows in sheets.values() for row in rows[:5]), key=lambda row: sum(map(bool, row)), default=()
        )
        raise UserError(
            f"{path} needs a row of headings with '{given.get(first, first)}' and any of "
            f"{', '.join(repr(given.get(name, name)) for name in others)}, but it begins with "
            f"{listed((quoted(str(cell)) for cell in top if cell), 8) or 'nothing'}. Rename its columns, or say which "
            f"they are, as in --column {first}=HEADING."
        )
    if sum(len(sheets[name]) for name in tables) > MAX_ROWS:
        raise UserError(f"{path} has more than {MAX_ROWS:,} rows, which is the limit. Keep those that are needed.")
    prefixes = {name: f"sheet {quoted(name)}, " if len(tables) > 1 else "" for name in tables}
    return [record for name in tables for record in _records(path, sheets[name], *headers[name], prefixes[name])]


def _split(path: Path, patterns: Mapping[str, Sequence[str]]) -> Rows:
    """The file's cells, by the separator that reveals most headings."""
    text = read_text(path, MAX_BYTES, WESTERN).replace("\0", "")
    top = text[:200_000].split("\n")[:_HEADER_ROWS]

    def headings_found(separator: str) -> int:
        lines = [next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), []) for line in top]
        return len(_find_header(lines, patterns)[1])

    # The extra line ends up inside a cell if a quotation mark is left open.
    reader = csv.reader(
        io.StringIO(f"{text}\n\0"), delimiter=max(_SEPARATORS, key=headings_found), skipinitialspace=True
    )
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error:
        rows.append([])
    if rows.pop() != ["\0"]:
        raise UserError(f"{path}: a quotation mark in row {len(rows) + 1} is never closed. Close or remove it.")
    return rows


def _find_header(rows: Rows, patterns: Mapping[str, Sequence[str]]) -> tuple[int, dict[str, int]]:
    """The index of the first row with most headings, and the index of each column that it names."""

    def columns(row: Sequence[object]) -> dict[str, int]:
        cells, found = [_plain(str(cell)) for cell in row], dict[str, int]()
        for name, choices in patterns.items():
            fitting = (index for one in choices for index, cell in enumerate(cells) if re.fullmatch(one, cell))
            if (index := next((index for index in fitting if index not in found.values()), None)) is not None:
                found[name] = index
        return found

    return max(enumerate(map(columns, rows[:_HEADER_ROWS])), key=lambda pair: len(pair[1]), default=(0, {}))


def _records(path: Path, rows: Rows, header: int, columns: Mapping[str, int], prefix: str) -> Iterator[Record]:
    width = len(rows[header])
    for number, row in enumerate(rows[header + 1 :], header + 2):
        if any(str(cell).strip() for cell in row[width:]):
            raise UserError(
                f"{path}: row {number} has more than the {width} cells of the header. "
                "Put quotes round a value that holds the separator."
            )
        values = {name: row[index] if index < len(row) else "" for name, index in columns.items()}
        cells = {name: _as_text(value) for name, value in values.items()}
        if any(cells.values()) and row != rows[header]:
            not_text = frozenset(name for name, value in values.items() if not isinstance(value, str))
            yield Record(f"{prefix}row {number}", cells, not_text)


def _as_text(cell: object) -> str:
    return format(cell, ".15g") if isinstance(cell, float) else _TEXT_FORMULA.sub(r"\1", tidy(str(cell)))


def _plain(heading: str) -> str:
    """A heading in lower case, without punctuation or a remark in brackets."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=\w) ?[(\[].*", "", comparable(heading))))
