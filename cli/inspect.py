"""`pellucid inspect`."""

import json as json_format
from importlib import import_module
from pathlib import Path


def inspect(piece: str, /, *, json: bool = False, pictures: Path | None = None, force: bool = False) -> None:
    """Print a study's findings."""
    from pellucid.explainers.study import load_study

    study = load_study(piece)
    if pictures:
        import_module("pellucid.explainers.contact_sheet").write_pictures(study, pictures, force=force)
    if json:
        print(json_format.dumps(import_module(f"pellucid.explainers.{study.kind}").findings(study)))
    else:
        import_module(f"pellucid.cli.reports.{study.kind}").print_findings(study)
