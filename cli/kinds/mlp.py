"""The `mlp` kind of study, and `pellucid explain mlp`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Group, Parameter

from pellucid.cli.options import Force, Output, Seed
from pellucid.cli.table_options import TableFlags
from pellucid.common.errors import UserError
from pellucid.explainers.kinds import StudyKind

if TYPE_CHECKING:
    from pellucid.explainers.mlp import Findings
    from pellucid.explainers.study import Study

_GENERATED = Parameter(group=Group("For generated examples", sort_key=2))


def mlp(
    table: Path | None = None,
    /,
    *,
    output: Output,
    hidden: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    seed: Seed = 0,
    steps: int | None = None,
    rate: float | None = None,
    credit: Annotated[list[str] | None, Parameter(negative="")] = None,
    force: Force = False,
    shared: TableFlags | None = None,
    task: Annotated[str | None, _GENERATED] = None,
    points: Annotated[int | None, _GENERATED] = None,
) -> None:
    """Train a small network on generated examples or on your table, and record every step.

    Parameters
    ----------
    table
        A CSV, TSV or workbook with a column of classes. Two columns of numbers are learnt as they are, and more as
        their first two principal components. Without a table, examples are generated.
    hidden
        The number of neurons in each hidden layer (14,10 by default).
    steps
        The most steps to record (600 by default).
    rate
        Adam's learning rate (0.03 by default).
    credit
        Who made the data. It is kept in the study. Can be repeated.
    task
        moons, islands, rings, spirals, river, petals, checks, waves, noisy, odd or tangle. By default the seed chooses.
    points
        The number of examples (160 by default).
    """
    from pellucid.cli.reports.mlp import print_summary
    from pellucid.cli.studies import check_study_destination, save_study
    from pellucid.cli.terminal import console, terminal_progress
    from pellucid.explainers.mlp import explain_mlp

    check_study_destination(output, force)
    try:
        sizes = None if hidden is None else [int(size) for size in hidden.split(",")]
    except ValueError:
        raise UserError(f"--hidden takes whole numbers, as in --hidden 12,8, not '{hidden}'.") from None
    with terminal_progress() as progress:
        study = explain_mlp(
            table,
            hidden=sizes,
            seed=seed,
            steps=steps,
            rate=rate,
            task=task,
            points=points,
            credits=credit or (),
            progress=progress,
            **(shared or TableFlags()).options(),
        )
    print_summary(_read(save_study(study, output, force)))
    console.print(f"Wrote {output}")


def _read(study: "Study") -> "Findings":
    from pellucid.explainers.mlp import Findings

    return Findings.of(study)


def _report(findings: "Findings") -> None:
    from pellucid.cli.reports.mlp import print_findings

    print_findings(findings)


kind = StudyKind(command=mlp, read=_read, report=_report, piece="mlp")
