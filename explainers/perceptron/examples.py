"""From a table's columns to standardised examples, with an account of what was left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.common.text import listed
from pellucid.explainers.perceptron.cells import quoted
from pellucid.explainers.perceptron.labels import choose_classes, find_column, guess_label
from pellucid.explainers.perceptron.reading import Column, Sheet
from pellucid.explainers.perceptron.trace import Floats, Integers, LeftOutColumn, LeftOutRows, TableFacts

_ID_NAME = re.compile(r"(?i:(.*[\W_])?(id|uuid|rowid|rownames?)|id[\W_].*|unnamed: \d+)|.*[a-z](Id|ID)")
_COUNTER_NAME = re.compile(
    r"(.*[\W_])?(index|idx|number|num|no|nr|row|serial|code|key|sample|subject|patient|record)\.?|#|№", re.IGNORECASE
)
_ROWS_NAMED = 5
_ROWS_BEYOND_CHANCE = 20


@dataclass(frozen=True, eq=False)
class Examples:
    inputs: Floats
    """A row for each example, with the bias input last."""
    goals: Floats
    row_numbers: Integers
    facts: TableFacts
    """As they stand before training."""


def examples_in(
    sheet: Sheet,
    title: str,
    *,
    label: str | int | None,
    classes: Sequence[str] | None,
    columns: Sequence[str | int],
    ignore: Sequence[str | int],
) -> Examples:
    chosen = [find_column(sheet.columns, name) for name in columns]
    ignored = [find_column(sheet.columns, name) for name in ignore]
    ids = {column for column in sheet.columns if _is_id(column, has_header=sheet.header_row is not None)}
    if label is None:
        taken = {*chosen, *ignored, *ids}
        target = guess_label([c for c in sheet.columns if c not in taken and c.cells.count()], classes)
    else:
        target = find_column(sheet.columns, label)
    if target in chosen:
        raise UserError(f"The label, {target.mention}, cannot be an input too. Take it out of --columns.")
    negative, positive = choose_classes(target, classes)
    names, places = target.classes
    in_classes = (places == negative) | (places == positive)

    others = [column for column in sheet.columns if column is not target]
    unwanted = {*ignored} | ({*others} - {*chosen} if chosen else set())
    reasons = {column: "not chosen" if column in unwanted else _flaw(column, in_classes) for column in others}
    for column in chosen:
        if reasons[column] and column not in unwanted:
            raise UserError(f"Cannot learn from {column.mention} ({reasons[column]}). Take it out of --columns.")
    if not chosen:
        sound = [column for column in others if not reasons[column]]
        reasons |= _giveaways(sound, ids, places == negative, places == positive)

    used = [column for column in others if not reasons[column]]
    kept = in_classes.copy()
    for column in used:
        _check_no_words(column, in_classes)
        kept &= np.isfinite(column.numbers)
    for place in (negative, positive):
        if not (places[kept] == place).any():
            worst = max(used, key=lambda column: np.isnan(column.numbers[places == place]).sum())
            raise UserError(
                f"Every row of class {quoted(names[place])} lacks a value, most often in {worst.mention}. "
                "Fill them in, or leave such columns out with --ignore."
            )
    reasons |= {column: "one value throughout" for column in used if _is_constant(column.numbers[kept])}
    used = [column for column in used if not reasons[column]]
    if not used:
        why = "; ".join(f"{column.mention}: {reasons[column]}" for column in others[:5])
        raise UserError(f"No column is left to learn from ({why}). A perceptron needs numbers that vary.")

    other_classes = [quoted(name) for place, name in enumerate(names) if place not in (negative, positive)]
    left_out = {
        "no numbers, as in a title or a note": np.array(sheet.notes, int),
        "no class": sheet.row_numbers[places < 0],
        f"another class ({listed(other_classes, _ROWS_NAMED)})": sheet.row_numbers[(places >= 0) & ~in_classes],
        "a missing value": sheet.row_numbers[in_classes & ~kept],
    }
    inputs, means, deviations = _standardise(used, kept)
    facts = TableFacts(
        title=title,
        label=target.name,
        columns=tuple(column.name for column in used),
        classes=(names[negative], names[positive]),
        rows=len(inputs),
        passes=0,
        correct=0,
        means=means,
        deviations=deviations,
        header_row=sheet.header_row,
        left_out_columns=tuple(LeftOutColumn(column.name, reason) for column, reason in reasons.items() if reason),
        left_out_rows=tuple(
            LeftOutRows(reason, len(rows), tuple(rows[:_ROWS_NAMED].tolist()))
            for reason, rows in left_out.items()
            if len(rows)
        ),
    )
    return Examples(inputs, np.where(places[kept] == positive, 1.0, -1.0), sheet.row_numbers[kept], facts)


def _flaw(column: Column, rows: NDArray[np.bool_]) -> str:
    """Why a column cannot be an input for these rows, or nothing."""
    numbers = column.numbers[rows & np.isfinite(column.numbers)]
    words = int(column.is_word[rows].sum())
    if not len(numbers):
        return "text" if words else "empty"
    if words >= len(numbers) or words > max(2, len(numbers) / 10):
        # Reasons are saved in the study, so they quote nothing from a column that is left out.
        return f"numbers mixed with text, as in row {column.row_at(_first_word(column, rows))}"
    if len(numbers) + words < rows.sum() / 2:
        return "mostly missing"
    return "one value throughout" if _is_constant(numbers) else ""


def _giveaways(
    columns: list[Column], ids: set[Column], negative: NDArray[np.bool_], positive: NDArray[np.bool_]
) -> dict[Column, str]:
    """Columns that would tell the class without any learning, and why."""
    found = {column: "row numbers or ids" for column in columns if column in ids}
    if negative.sum() + positive.sum() >= _ROWS_BEYOND_CHANCE:
        for column in columns:
            if _is_constant(column.numbers[negative]) and _is_constant(column.numbers[positive]):
                found[column] = "a copy of the label"
    if len(found) < len(columns):
        return found
    # With nothing else to learn from, it is the measurement itself, such as hours 1 to 20, if its name allows.
    return {column: reason for column, reason in found.items() if not column.header or _is_named_as_id(column)}


def _check_no_words(column: Column, rows: NDArray[np.bool_]) -> None:
    if column.is_word[rows].any():
        index = _first_word(column, rows)
        raise UserError(
            f"{quoted(str(column.cells.iloc[index]))} in row {column.row_at(index)} is not a number, unlike the rest "
            f"of {column.mention}. Correct or empty that cell, or add --ignore {column.position}."
        )


def _first_word(column: Column, rows: NDArray[np.bool_]) -> int:
    return int(np.argmax(column.is_word & rows))


def _is_constant(numbers: Floats) -> bool:
    return bool(numbers.min() == numbers.max())


def _is_named_as_id(column: Column) -> bool:
    return bool(_ID_NAME.fullmatch(column.header) or _COUNTER_NAME.fullmatch(column.header))


def _is_id(column: Column, *, has_header: bool) -> bool:
    """Whether a column numbers the rows. In a file sorted by class, such a column gives the answer away."""
    numbers = column.numbers[np.isfinite(column.numbers)]
    if column.is_text or (numbers != numbers.round()).any() or column.spellings <= 2:
        return False
    if _ID_NAME.fullmatch(column.header):
        return True
    if _COUNTER_NAME.fullmatch(column.header) and column.spellings > 0.9 * len(numbers):
        return True
    if column.spellings < len(numbers):
        return False
    # Spreadsheets and pandas leave the row names' heading empty, in whatever order the rows are.
    if has_header and not column.header:
        return True
    steps = np.diff(numbers)
    if len(numbers) < _ROWS_BEYOND_CHANCE:
        return bool((steps == 1).all() and (not column.header or (len(numbers) > 5 and numbers[0] in (0, 1))))
    # Measurements are equal half as often as they are 1 apart, so this many neighbours without a tie are no chance.
    if (np.diff(np.sort(numbers)) == 1).sum() >= _ROWS_BEYOND_CHANCE - 1:
        return True
    # A file can be sorted by a real measurement, so a named column must mostly count in ones.
    in_order = (steps > 0).all() or (steps < 0).all()
    return bool(in_order and (not column.header or abs(np.median(steps)) == 1))


def _standardise(columns: list[Column], rows: NDArray[np.bool_]) -> tuple[Floats, tuple[float, ...], tuple[float, ...]]:
    """The inputs, with mean 0 and deviation 1 in all but the bias input, and the columns' means and deviations."""
    inputs = np.ones((int(rows.sum()), len(columns) + 1))
    means, deviations = [], []
    for place, column in enumerate(columns):
        # Squares of very large or small numbers would overflow. Scaling by a power of two is exact.
        exponent = np.frexp(np.abs(column.numbers[rows]).max())[1]
        values = np.ldexp(column.numbers[rows], -exponent)
        mean, deviation = values.mean(), values.std()
        inputs[:, place] = (values - mean) / deviation
        means.append(float(np.ldexp(mean, exponent)))
        deviations.append(float(np.ldexp(deviation, exponent)))
    return inputs, tuple(means), tuple(deviations)
