"""`pellucid edit`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from pellucid.cli.options import Force
from pellucid.cli.studies import check_study_destination
from pellucid.cli.terminal import console
from pellucid.common.errors import UserError
from pellucid.common.text import counted

if TYPE_CHECKING:
    from pellucid.explainers.study import Study

Repeated = Annotated[list[str], Parameter(negative="", show_default=False)]


@Parameter(name="*")
@dataclass(frozen=True)
class EditOptions:
    """What to change. Each option that takes a KEY or a PHOTO may be repeated."""

    hide: Repeated = field(default_factory=list)
    """A concept to keep from visitors, by its key or name."""
    show: Repeated = field(default_factory=list)
    """A hidden concept to show again."""
    name: Repeated = field(default_factory=list)
    """KEY=TEXT renames a class or a concept, and KEY=#2 takes its second suggestion."""
    variant: Repeated = field(default_factory=list)
    """KEY=FILE keeps another picture of a concept, from a picture file or a redrawn .study."""
    picture: Repeated = field(default_factory=list)
    """KEY=2 shows that variant, and KEY=FILE a new one."""
    drop_variants: Repeated = field(default_factory=list)
    """A concept that is to keep only the picture that it shows."""
    patches: Repeated = field(default_factory=list)
    """KEY=3,1,2 shows these patches, counted as on the contact sheet. KEY=all and KEY=none work too."""
    feature: Repeated = field(default_factory=list)
    """A photo for the pieces to prefer: its file's name, a label such as 'cats 12', or the picture's own file."""
    unfeature: Repeated = field(default_factory=list)
    """A featured photo to treat like any other again."""
    withdraw: Repeated = field(default_factory=list)
    """A photo of which no pixel, name or caption is to stay in the study. This cannot be undone."""
    captions: Path | None = None
    """A CSV file or workbook with the columns file, title, accession number and photographer."""
    column: Repeated = field(default_factory=list)
    """The table's own heading for one of those columns, as in title=Titel."""
    originals: Path | None = None
    """The folder of the photos, for a study that does not know their file names."""


_NOTHING = EditOptions()


def edit(
    study: str,
    /,
    *,
    options: EditOptions = _NOTHING,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    clear_cache: Annotated[bool, Parameter(negative="")] = False,
    force: Force = False,
) -> None:
    """Hide concepts, choose their pictures, and feature, caption or withdraw photos. With no option, list the choices.

    Parameters
    ----------
    study
        A LENS or ACDTE study, or 'lens' or 'acdte' for the built-in ones.
    output
        Write the edited study here. Without it, the study is changed in place.
    clear_cache
        Also empty this computer's cache of results, which holds reduced copies of photos.
    """
    from pellucid.cli.reports.edits import print_choices
    from pellucid.explainers import editing
    from pellucid.explainers.study import load_study
    from pellucid.explainers.vision.running.cache import Cache
    from pellucid.sketches.catalog import study_path

    file, notes = study_path(Path(study)), list[str]()
    if options == _NOTHING and not output:
        if not clear_cache:
            print_choices(load_study(file))
    else:
        if file != Path(study) and not output:
            raise UserError(f"The built-in {study} study stays as it is. Name your own copy, with -o FILE.study.")
        if output and not (output.exists() and file.exists() and output.samefile(file)):
            check_study_destination(output, force)
        edited = editing.change_study(file, lambda one: _edited(one, options, notes), output=output, force=force)
        for line in (*notes, f"Wrote {output or file}"):
            console.print(line)
        for line in _remaining_copies(edited, file, output, clear_cache) if options.withdraw else ():
            console.print(line)
    if clear_cache:
        Cache.default().trim(0)
        console.print(f"Emptied {Cache.default().folder}")


def _edited(study: "Study", options: EditOptions, notes: list[str]) -> "Study":
    from pellucid.explainers import editing
    from pellucid.sketches.photographs.linked import installed_files, linked_key

    finder = editing.PhotoFinder(study, options.originals)
    featured, plain, withdrawn = (
        [linked_key(study, Path(photo)) or finder.one(photo) for photo in given]
        for given in (options.feature, options.unfeature, options.withdraw)
    )
    study = _with_concepts_edited(study, options)
    study = editing.feature(editing.unfeature(study, *plain), *featured)
    if options.captions:
        columns = dict(_pairs("--column", options.column, "title=Titel"))
        report = editing.attach_captions(study, options.captions, originals=options.originals, columns=columns)
        study = report.study
        notes += [f"Captioned {counted(report.attached, 'photo')} of {len(finder.photos):,}.", *report.notes]
    elif options.column:
        raise UserError("--column goes with --captions.")
    if withdrawn:
        before, study = study, editing.withdraw(study, *withdrawn)
        gone = [
            new.label
            for old, new in zip(finder.photos, editing.photos(study), strict=True)
            if new.withdrawn > old.withdrawn
        ]
        patches = sum(name.startswith("patches/") and name not in study.files for name in before.files)
        notes.append(f"Withdrew {', '.join(gone) or 'nothing new'}, with {counted(patches, 'patch', 'patches')}.")
        for file in installed_files(before, withdrawn):
            notes.append(f"The mirror and other studies may still show the installed {file}. Delete it too.")
    return study


def _with_concepts_edited(study: "Study", options: EditOptions) -> "Study":
    from pellucid.explainers import editing
    from pellucid.explainers.editing.concept_edits import best_first, concept_key, portrait_of
    from pellucid.explainers.naming.suggestions import read_alternatives

    if both := {concept_key(study, one) for one in options.hide} & {concept_key(study, one) for one in options.show}:
        raise UserError(f"{min(both)} is given to both --hide and --show. Keep one.")
    study = editing.hide(editing.show(study, *options.show), *options.hide)
    for wanted, source in _pairs("--variant", options.variant, "KEY=FILE"):
        study = editing.add_variant(study, wanted, Path(source))
    for wanted, choice in _pairs("--picture", options.picture, "KEY=2"):
        study = editing.choose_variant(study, wanted, int(choice) if _is_number(choice) else Path(choice))
    for wanted in options.drop_variants:
        study = editing.drop_variants(study, wanted)
    for wanted, numbers in _pairs("--patches", options.patches, "KEY=3,1,2"):
        key, portrait = portrait_of(study, wanted)
        every = (*portrait.patches, *portrait.spare_patches)
        words = {"all": sorted(every, key=best_first), "none": []}
        chosen = words.get(numbers.lower())
        if chosen is None:
            chosen = [_numbered(every, number, f"patch of {key}") for number in numbers.split(",")]
        study = editing.choose_patches(study, key, chosen)
    for wanted, text in _pairs("--name", options.name, "KEY=TEXT"):
        key = wanted if wanted in study.names else concept_key(study, wanted)
        if text.startswith("#") and _is_number(text[1:]):
            text = _numbered(read_alternatives(study).get(key, ()), text[1:], f"suggestion for {key}")
        study = editing.name(study, key, text)
    return study


def _pairs(option: str, given: list[str], example: str) -> Iterator[tuple[str, str]]:
    for text in given:
        key, equals, value = text.partition("=")
        if not equals:
            raise UserError(f"{option} takes the likes of {example}, not '{text}'.")
        yield key.strip(), value.strip()


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 10


def _numbered(choices: tuple[str, ...], number: str, what: str) -> str:
    if not (_is_number(number := number.strip()) and 1 <= int(number) <= len(choices)):
        raise UserError(f"'{number}' is not the number of a {what}. There are {len(choices)}.")
    return choices[int(number) - 1]


def _remaining_copies(edited: "Study", file: Path, output: Path | None, cache_cleared: bool) -> Iterator[str]:
    from pellucid.explainers.editing import files_holding
    from pellucid.explainers.vision.running.cache import Cache

    for folder in dict.fromkeys(path.absolute().parent for path in (file, output or file)):
        for other in files_holding(sorted(folder.glob("*.[sS][tT][uU][dD][yY]*")), edited):
            yield f"{other} still holds a withdrawn photo. Edit or delete it too."
    if not cache_cleared and (cache := Cache.default().folder) and cache.is_dir():
        yield f"The cache, {cache}, may hold a reduced copy. --clear-cache empties it."
    yield "Stills and films that were exported earlier are not changed."
