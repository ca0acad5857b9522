"""`pellucid inspect`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pellucid.cli.options import Force
from pellucid.cli.piece_options import DEFAULTS, PieceName, PieceOptions
from pellucid.common.errors import UserError


def inspect(
    piece: PieceName,
    /,
    *,
    json: Annotated[bool, Parameter(negative="", help="Print everything, for other programs.")] = False,
    pictures: Annotated[Path | None, Parameter(help="Also write a study's pictures into this folder.")] = None,
    options: PieceOptions = DEFAULTS,
    force: Force = False,
) -> None:
    """Print a study's findings, or a sketch's parameters."""
    from pellucid.cli.reports.sketch import print_summary, summary_of
    from pellucid.cli.terminal import print_json
    from pellucid.explainers.study import load_study
    from pellucid.sketches.catalog import study_kind

    if Path(piece).suffix.lower() == ".study":
        study, summary = load_study(piece), {}
    else:
        loaded = options.load(piece)
        study, summary = loaded.study, summary_of(loaded)
    if pictures:
        from pellucid.explainers.contact_sheet import write_pictures

        if study is None:
            raise UserError(f"{piece} has no study, so it has no pictures to write.")
        write_pictures(study, pictures, force=force)
    if json:
        findings = import_module(f"pellucid.explainers.{study_kind(study)}").findings(study) if study else {}
        print_json(findings | summary)
        return
    if study:
        import_module(f"pellucid.cli.reports.{study_kind(study)}").print_findings(study)
    if summary:
        print_summary(summary)
