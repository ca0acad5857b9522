"""Reading a user's table, from a text file or a workbook, as examples of two classes.

    examples = load_examples("penguins.csv", classes=["Adelie", "Gentoo"], columns=["bill_depth_mm", "body_mass_g"])

A file passes through `workbooks` (a sheet as text), `layout` (separator and header), `parsing` (columns), `labels`
(the two classes), `features` (unfit columns) and `selection` (the examples). pandas is imported on first use.
`names` keeps a table's words in a study, and `records` reads a table of text, such as captions.
"""

from pellucid.explainers.tables.examples import Examples, TableSummary
from pellucid.explainers.tables.loading import TableOptions, load_examples

__all__ = ["Examples", "TableOptions", "TableSummary", "load_examples"]
