"""`pellucid inspect`."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from pellucid.cli.options import Force
from pellucid.cli.piece_options import DEFAULTS, PieceName, PieceOptions, names_an_export
from pellucid.common.errors import UserError
from pellucid.common.text import counted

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
    from pellucid.cli.reports.sketch import print_summary, summary_of
    from pellucid.cli.terminal import messages, print_json
    from pellucid.explainers.study import load_study
    from pellucid.sketches.catalog import study_kind

    if names_an_export(piece) and not pictures:
        return _inspect_export(Path(piece), json)
    found: list[tuple[Study | None, dict[str, Any]]]
    if Path(piece).suffix.lower() == ".study":
        found = [(load_study(piece), {})]
    else:
        pieces = [options.load(piece)] if pictures else options.load_all(piece).programme.pieces
        found = [(loaded.study, summary_of(loaded)) for loaded in pieces]
    if pictures:
        from pellucid.explainers.contact_sheet import write_pictures

        if (study := found[0][0]) is None:
            raise UserError(f"{piece} has no study, so it has no pictures to write.")
        written = write_pictures(study, pictures, force=force)
        messages.print(f"Wrote {counted(len(written), 'picture')}. {written[-1]} shows them with their keys.")
    if json:
        records = [_findings(study) | summary for study, summary in found]
        return print_json({"pieces": records} if piece.lower().endswith(".toml") else records[0])
    for study, summary in found:
        if study:
            import_module(f"pellucid.cli.reports.{study_kind(study)}").print_findings(study)
        if summary:
            print_summary(summary)


def _findings(study: "Study | None") -> dict[str, Any]:
    from pellucid.sketches.catalog import study_kind

    return import_module(f"pellucid.explainers.{study_kind(study)}").findings(study) if study else {}


def _inspect_export(export: Path, json: bool) -> None:
    """Its study and sketch are not needed, and may be gone."""
    from pellucid.cli.reports.recipe import print_recipe
    from pellucid.cli.terminal import print_json
    from pellucid.exports.recipes import plain, read_recipe

    recipe = read_recipe(export)
    if json:
        print_json(plain(recipe))
    else:
        print_recipe(recipe)
