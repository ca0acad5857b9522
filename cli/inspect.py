"""`pellucid inspect`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from pellucid.cli.options import Force
from pellucid.cli.piece_options import DEFAULTS, PieceName, PieceOptions, names_an_export
from pellucid.cli.terminal import messages, print_json
from pellucid.common.errors import UserError
from pellucid.common.text import counted
from pellucid.explainers.kinds import kind_named

if TYPE_CHECKING:
    from pellucid.explainers.study import Study


def inspect(
    piece: PieceName,
    /,
    *,
    json: Annotated[bool, Parameter(negative="", help="Print everything, for other programs.")] = False,
    pictures: Annotated[Path | None, Parameter(help="Also write a study's pictures into this folder.")] = None,
    options: PieceOptions = DEFAULTS,
    force: Force = False,
) -> None:
    """Print a study's findings, a sketch's parameters, or an export's recipe."""
    from pellucid.cli.reports.recipe import print_recipe
    from pellucid.cli.reports.sketch import print_summary, summary_of
    from pellucid.engine.venue.exhibition import is_exhibition
    from pellucid.explainers.study import load_study
    from pellucid.exports.recipes.embedding import as_json, read_recipe
    from pellucid.exports.recipes.writing import study_of

    if names_an_export(piece) and not pictures:
        recipe = read_recipe(Path(piece))  # Its study and sketch are not needed, and may be gone.
        return print_json(as_json(recipe)) if json else print_recipe(recipe)
    found: list[tuple[Study | None, dict[str, Any]]]
    if Path(piece).suffix.lower() == ".study":
        found = [(load_study(piece), {})]
    elif is_exhibition(piece):
        found = _pieces_of(piece, options)
    else:
        loaded = options.load(piece)
        found = [(study_of(loaded), summary_of(loaded))]
    if pictures and len(found) > 1:
        raise UserError(f"{piece} holds several pieces. Name just one of them.")
    if pictures:
        from pellucid.explainers.contact_sheet import write_pictures

        if (study := found[0][0]) is None:
            raise UserError(f"{piece} has no study, so it has no pictures to write.")
        written = (kind_named(study.kind).write_pictures or write_pictures)(study, pictures, force=force)
        messages.print(f"Wrote {counted(len(written), 'picture')}. {written[-1]} shows them with their keys.")
    if json:
        records = [{**(kind_named(study.kind).read(study).as_json() if study else {}), **own} for study, own in found]
        return print_json({"pieces": records} if is_exhibition(piece) else records[0])
    for study, summary in found:
        if study:
            kind = kind_named(study.kind)
            kind.report(kind.read(study))
        if summary:
            print_summary(summary)


def _pieces_of(file: str, options: PieceOptions) -> "list[tuple[Study | None, dict[str, Any]]]":
    """An exhibition may come from anyone, so only those of its sketches run that the user names with --sketch."""
    from pellucid.cli.reports.sketch import summary_of, summary_without_running
    from pellucid.engine.venue.programme import load_programme, names_of
    from pellucid.exports.recipes.writing import study_of
    from pellucid.sketches.catalog import open_study, study_path

    exhibition, load = replace(options, sketch=[]).exhibition(file)
    trusted = {sketch.resolve() for sketch in options.sketch}
    entries = dict(zip(names_of(exhibition), exhibition.pieces, strict=True))
    safe = {
        name: entry.model_copy(update={"name": name})
        for name, entry in entries.items()
        if Path(entry.piece).suffix.lower() != ".py" or Path(entry.piece).resolve() in trusted
    }
    # A file for one piece could not be told from one for several, once some are left out.
    languages = exhibition.languages if len(safe) == len(entries) else ()
    programme = load_programme(
        exhibition.model_copy(update={"pieces": (*safe.values(),), "languages": languages}), load
    )
    loaded = dict(zip(safe, programme.pieces, strict=True))
    return [
        (study_of(loaded[name]), summary_of(loaded[name]))
        if name in loaded
        else (open_study(study_path(entry.study)) if entry.study else None, summary_without_running(entry))
        for name, entry in entries.items()
    ]
