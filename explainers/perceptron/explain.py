"""From a user's choices to a study."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.perceptron import journeys
from pellucid.explainers.perceptron.cells import DecimalMark, tidy
from pellucid.explainers.perceptron.record import study_of
from pellucid.explainers.perceptron.trace import Activation, Trace
from pellucid.explainers.perceptron.training import POINT_STEPS, TOLERANCE, check_settings, train_point
from pellucid.explainers.study import Study

_POINT_RATE = 0.1


def explain_perceptron(
    table: Path | str | None = None,
    *,
    seed: int = 0,
    activation: Activation = "tanh",
    rate: float | None = None,
    steps: int | None = None,
    tolerance: float | None = None,
    x: float | None = None,
    goal: float | None = None,
    weights: Sequence[float] | None = None,
    label: str | int | None = None,
    classes: Sequence[str] | None = None,
    columns: Sequence[str | int] | None = None,
    ignore: Sequence[str | int] | None = None,
    passes: int | None = None,
    header: bool | None = None,
    decimal: DecimalMark | None = None,
    encoding: str | None = None,
    credits: Sequence[str] = (),
    progress: Progress = SILENT,
) -> Study:
    """Train a perceptron on a CSV or TSV table, or else on one generated point, and record every iteration."""
    within = TOLERANCE if tolerance is None else tolerance
    check_settings(activation, rate, within, steps)
    rng = np.random.default_rng(seed)
    if table is None:
        reading = {"header": header, "decimal": decimal, "encoding": encoding}
        _refuse("needs a table", label=label, classes=classes, columns=columns, ignore=ignore, passes=passes, **reading)
        if x is None and goal is None and weights is None:
            trace = journeys.generate(rng, activation, rate)
            if steps or tolerance is not None:
                trace = _run_again(trace, tolerance, steps)
        else:
            drawn_x, drawn_goal, *drawn_weights = rng.uniform(-0.9, 0.9, 4).tolist()
            if goal is None:
                goal = float(np.sign(drawn_goal)) if activation == "sign" else drawn_goal
            trace = train_point(
                drawn_x if x is None else x,
                goal,
                drawn_weights if weights is None else weights,
                rate=rate or _POINT_RATE,
                activation=activation,
                tolerance=within,
                max_steps=steps or POINT_STEPS,
            )
    else:
        _refuse("is for a generated point, not a table", x=x, goal=goal, weights=weights)
        if classes is not None and (isinstance(classes, str) or len(classes) != 2):
            raise UserError("--classes takes two classes, the negative one first, as in --classes cat,dog.")
        if passes is not None and passes < 1:
            raise UserError(f"--passes must be at least 1, not {passes}.")
        # These bring in pandas, which the pieces should not wait for.
        from pellucid.explainers.perceptron.examples import examples_in
        from pellucid.explainers.perceptron.reading import read_sheet
        from pellucid.explainers.perceptron.tables import train_table

        examples = examples_in(
            read_sheet(Path(table), header=header, decimal=decimal, encoding=encoding),
            tidy(Path(table).stem),
            label=label,
            classes=None if classes is None else [str(name) for name in classes],
            columns=columns or (),
            ignore=ignore or (),
        )
        trace = train_table(
            examples,
            rng,
            activation=activation,
            rate=rate,
            tolerance=within,
            passes=passes,
            steps=steps,
            progress=progress,
        )
    study = study_of(trace, seed)
    return replace(study, provenance=study.provenance.model_copy(update={"credits": [*map(tidy, credits)]}))


def _run_again(trace: Trace, tolerance: float | None, steps: int | None) -> Trace:
    """The same start, with another end."""
    return train_point(
        trace.inputs_at(0)[0],
        trace.goal[0],
        trace.weights_at(0),
        rate=trace.rate,
        activation=trace.activation,
        tolerance=trace.tolerance if tolerance is None else tolerance,
        max_steps=steps or POINT_STEPS,
    )


def _refuse(why: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise UserError(f"--{name} {why}. Leave it out.")
