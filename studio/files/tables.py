"""What a table offers to choose from, before a study of it is started."""

from pathlib import Path

from pellucid.explainers.tables import workbooks
from pellucid.explainers.tables.layout import FEW_CLASSES

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", *workbooks.SUFFIXES)


def classes_by_column(table: Path) -> dict[str, list[str]]:
    """The columns that could hold a table's classes, with those classes. Columns of words come first."""
    # These import pandas, which the first page should not wait for.
    from pellucid.explainers.tables.labels import LabelColumn
    from pellucid.explainers.tables.parsing import read_table

    few = (column for column in read_table(table, {}).columns if column.has_at_most(FEW_CLASSES))
    labels = (LabelColumn(column, ()) for column in sorted(few, key=lambda column: not column.is_text))
    return {label.column.header or str(label.column.position): label.names for label in labels if label.names[1:]}
