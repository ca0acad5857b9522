"""Which column holds the classes, and which two of them are learnt."""

import re
from collections.abc import Sequence

import numpy as np

from pellucid.common.errors import UserError, suggest
from pellucid.explainers.perceptron.cells import folded, quoted, tidy
from pellucid.explainers.perceptron.layout import FEW_CLASSES
from pellucid.explainers.perceptron.reading import Column

_LABEL_NAMES = ("label", "class", "target", "outcome", "diagnosis", "species", "output", "y")
_MAX_SPELLINGS = 10_000


def find_column(columns: list[Column], wanted: str | int) -> Column:
    """A column by its name, however that is cased and spaced, by its number from 1, or as `first` or `last`."""
    text = str(wanted)
    for spell in (tidy, _bare) if isinstance(wanted, str) else ():
        found = [column for column in columns if spell(text) and spell(column.name) == spell(text)]
        if len(found) > 1:
            places = " and ".join(str(column.position) for column in found)
            raise UserError(f"Columns {places} are all called {quoted(text)}. Give the number of one.")
        if found:
            return found[0]
    by_place = {str(column.position): column for column in columns}
    by_place |= {"first": columns[0], "last": columns[-1], "-1": columns[-1]}
    if folded(text) in by_place:
        return by_place[folded(text)]
    headers = [column.header for column in columns if column.header]
    hint = f" {suggest(text, headers)}" if headers else ""
    raise UserError(f"The table has no column {quoted(text)}. Give a name, or 1 to {columns[-1].position}.{hint}")


def _bare(name: str) -> str:
    return re.sub(r"(?<=.)[ _.-]+", "", folded(name))


def guess_label(columns: list[Column], classes: Sequence[str] | None) -> Column:
    """The column that holds the named classes, or else is named like a label, or else stands where labels do."""
    possible = []
    if classes:
        possible = [
            column
            for column in columns
            if column.has_at_most(_MAX_SPELLINGS if column.is_text else 5 * FEW_CLASSES)
            and all(_find_class(column, name) is not None for name in classes)
        ]
        if len(possible) == 1:
            return possible[0]
    possible = possible or [column for column in columns if _has_few_classes(column)]
    for name in _LABEL_NAMES:
        for column in possible:
            if _bare(column.header) == name:
                return column
    pairs = [column for column in possible if len(column.classes[0]) == 2]
    ends = [column for column in possible if column in (columns[0], columns[-1])]
    likely = [column for column in ends if column.is_text or column in pairs]
    if len(likely) == 2 and not likely[0].is_text and (classes or likely[1] in pairs):
        likely.pop(0)  # An input of noughts and ones, and a label in the usual place.
    likely = likely or pairs + [column for column in ends if column is columns[-1]] or ends
    if len(likely) == 1:
        return likely[0]
    if not possible:
        raise UserError("No column of the table holds just a few classes. Add one, or give --label and --classes.")
    choices = ", ".join(f"{column.mention} ({_list_classes(column, 3)})" for column in (likely or possible)[:5])
    raise UserError(f"The classes could be in {choices}. Choose a column with --label.")


def _has_few_classes(column: Column) -> bool:
    if not column.has_at_most(5 * FEW_CLASSES):
        return False
    return 2 <= len(column.classes[0]) <= max(2, min(FEW_CLASSES, len(column.cells) / 2))


def choose_classes(label: Column, wanted: Sequence[str] | None) -> tuple[int, int]:
    """The indices, among the column's classes, of the negative and the positive one."""
    if label.spellings > _MAX_SPELLINGS:
        raise UserError(f"With {label.spellings:,} values, {label.mention} holds no classes. Choose another --label.")
    names = label.classes[0]
    if len(names) < 2:
        found = f"only {quoted(names[0])}" if names else "no values"
        raise UserError(f"A perceptron needs two classes, but {label.mention} holds {found}. Choose another --label.")
    if not wanted:
        if len(names) == 2:
            return 0, 1
        raise UserError(
            f"A perceptron tells two classes apart, but {label.mention} holds {len(names):,}: "
            f"{_list_classes(label, 8)}. Choose two with --classes A,B, or another column with --label."
        )
    places = []
    for name in wanted:
        place = _find_class(label, name)
        if place is None:
            raise UserError(
                f"There is no class {quoted(name)} in {label.mention}. {suggest(name, names)} "
                "For another column, add --label."
            )
        places.append(place)
    if places[0] == places[1]:
        raise UserError(f"--classes names {quoted(names[places[0]])} twice. Give two different classes.")
    return places[0], places[1]


def _find_class(column: Column, wanted: str) -> int | None:
    names = column.classes[0]
    if tidy(wanted) in names:
        return names.index(tidy(wanted))
    key = column.class_key(wanted)
    return next((place for place, name in enumerate(names) if column.class_key(name) == key), None)


def _list_classes(column: Column, most: int) -> str:
    """The commonest classes, each with its count, and where to find one that may be a slip."""
    names, places = column.classes
    counts = np.bincount(places[places >= 0], minlength=len(names))
    listed = [
        f"{quoted(names[place])} in " + (f"{counts[place]:,} rows" if counts[place] > 1 else _sole_row(column, place))
        for place in np.argsort(-counts, kind="stable")[:most]
    ]
    return ", ".join(listed) + (", …" if len(names) > most else "")


def _sole_row(column: Column, place: int) -> str:
    return f"row {column.row_at(int(np.argmax(column.classes[1] == place)))}"
