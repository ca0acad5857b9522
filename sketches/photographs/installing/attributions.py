"""Who took each photo, from the lists that come with a data set or with a copy of it."""

import re
from pathlib import Path, PureWindowsPath

from pellucid.common.text import WESTERN, read_text
from pellucid.explainers.tables.records import read_records
from pellucid.sketches.photographs.installed import CREDITS, Attribution
from pellucid.sketches.photographs.installing.members import MOST_BYTES

LISTS = ("license.txt", "photographers.csv", CREDITS)
"""Their names, in lower case."""
_HEADINGS = {"file": ("file( ?name)?",), "photographer": ("photographer",), "url": ("url",)}
_LICENCE_LINE = re.compile(r"^\s*(\S+\.jpg)\s+CC-BY\s+by\s(.*)\s-\s+(https?://\S+)\s*$", re.MULTILINE | re.IGNORECASE)
"""As in flower_photos: `daisy/1_a.jpg CC-BY by A Name - https://...`."""


def attributions_in(file: Path) -> dict[str, Attribution]:
    """What one of the `LISTS` says, by each photo's file name in lower case."""
    if file.suffix == ".txt":
        rows = _LICENCE_LINE.findall(read_text(file, MOST_BYTES, WESTERN))
    else:
        rows = [[record.cells.get(column, "") for column in _HEADINGS] for record in read_records(file, _HEADINGS, {})]
    return {
        PureWindowsPath(path).name.lower(): Attribution(" ".join(name.split()), url)
        for path, name, url in rows
        if name.strip()
    }
