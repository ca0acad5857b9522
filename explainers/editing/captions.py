"""Photos' captions, one at a time or from a collection's spreadsheet."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pellucid.common.errors import UserError, suggest
from pellucid.common.text import counted, listed
from pellucid.explainers.editing.finding import NO_NAMES, PhotoFinder
from pellucid.explainers.editing.study_photos import StudyPhoto, check_present
from pellucid.explainers.edits import LONGEST_CAPTION, Caption, read_edits, with_edits
from pellucid.explainers.study import Study
from pellucid.explainers.tables.cells import quoted
from pellucid.explainers.tables.records import Record, read_records

HEADINGS = {
    "file": (
        "(image|photo|picture|media)? ?file ?(name|path)?s?",
        "(image|photo|photograph|picture)( ?(name|path))?|path",
    ),
    "title": ("(object|work|artwork)? ?title", "caption", "(object )?name"),
    "accession": (
        "(accession|acc|inventory|inv)( ?(number|no|num|nr|id))?",
        "(object|catalogue|catalog) ?(number|no|id)",
    ),
    "photographer": ("photographer( ?name|s)?|photo(graph|graphed)? by", "(photo|image|picture)? ?credits?"),
}
"""For each column, patterns for its heading in lower case and without punctuation, the likeliest first."""
_MOST_LISTED = 20


@dataclass(frozen=True)
class CaptionReport:
    """A study with a table's captions."""

    study: Study
    attached: int
    """The number of photos that got one."""
    notes: tuple[str, ...]
    """Sentences for the user, such as about rows that match no photo."""


def caption(study: Study, key: str, new: Caption | None) -> Study:
    """Set one photo's caption, or remove it."""
    check_present(study, [key])
    return _with_captions(study, {key: new or Caption()})


def attach_captions(
    study: Study, table: Path, *, originals: Path | None = None, columns: Mapping[str, str] | None = None
) -> CaptionReport:
    """Caption the photos that a table's rows name. Only the parts for which it has a column change.

    `columns` gives the table's own heading for any key of `HEADINGS`. `originals` is as in `PhotoFinder`.
    """
    for part in columns or ():
        if part not in HEADINGS:
            raise UserError(f"A caption has no part '{part}'. {suggest(part, HEADINGS)}")
    finder, records = PhotoFinder(study, originals), read_records(table, HEADINGS, columns or {})
    found = [finder.named(record.cells["file"]) for record in records]
    if not any(found):
        found = [finder.labelled(record.cells["file"]) for record in records]
    earlier, captions = read_edits(study).captions, dict[str, Caption]()
    faults: dict[str, list[str]] = {}
    for record, photos in zip(records, found, strict=True):
        new = _caption_of(record, earlier.get(photos[0].key) if photos else None)
        if fault := _fault(photos, new, captions):
            faults.setdefault(fault, []).append(f"{record.place} ({quoted(record.cells['file'])})")
        else:
            captions[photos[0].key] = new
    notes = [
        f"{counted(len(rows), 'row')} left out, {fault}: {listed(rows, _MOST_LISTED)}."
        for fault, rows in faults.items()
    ]
    if not captions:
        cure = " ".join(notes) if finder.knows_names else f"{NO_NAMES} Give their folder with --originals."
        raise UserError(f"No row of {table} captions a photo of this study. {cure}")
    return CaptionReport(_with_captions(study, captions), len(captions), (*notes, *_notes_on_numbers(records)))


def _caption_of(record: Record, earlier: Caption | None) -> Caption:
    parts = {part: text for part, text in record.cells.items() if part != "file"}
    if "accession" in parts:  # Spreadsheets' mark for a number that is to stay text.
        parts["accession"] = re.sub(r"^'(?=\d)", "", parts["accession"])
    return (earlier or Caption()).model_copy(update=parts)


def _fault(photos: list[StudyPhoto], new: Caption, captions: Mapping[str, Caption]) -> str | None:
    if not photos or photos[0].withdrawn:
        return "matching no photo"
    if len(photos) > 1:
        return "matching several photos (add the class's folder to the name)"
    if long := [part for part, text in new if len(text) > LONGEST_CAPTION]:
        return f"whose {long[0]} has more than {LONGEST_CAPTION} letters"
    return "naming a photo that an earlier row has" if captions.get(photos[0].key, new) != new else None


def _notes_on_numbers(records: list[Record]) -> Iterator[str]:
    if rows := [f"{one.place} ({quoted(one.cells['accession'])})" for one in records if "accession" in one.not_text]:
        yield (
            f"The workbook holds the accession number as a number or a date in {listed(rows, 5)}, so it may have lost "
            "zeros, as in 1999.10 or 007. If so, format that column as Text and type them again, or save it as CSV."
        )


def _with_captions(study: Study, captions: Mapping[str, Caption]) -> Study:
    merged = {**read_edits(study).captions, **captions}
    return with_edits(study, captions={key: merged[key] for key in sorted(merged) if merged[key] != Caption()})
