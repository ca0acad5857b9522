"""A trace as a study, and back."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, TypeAdapter

from pellucid.common.errors import UserError
from pellucid.explainers.perceptron.trace import CHECKPOINT_EVERY, Activation, Ending, TableFacts, Trace
from pellucid.explainers.study import Name, Provenance, Study, library_versions

KIND = "perceptron"
MAX_JSON_NUMBERS = 50_000_000
_PER_ITERATION = ("sum", "guess", "goal", "error")
_INTEGERS = ("visited", "row_numbers")
_ARRAYS = (*_PER_ITERATION, "examples", "checkpoints", *_INTEGERS)


class _Facts(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    activation: Activation
    rate: float
    tolerance: float
    ending: Ending
    table: TableFacts | None = None
    """Here its title, label, columns and classes are keys of the study's names."""


def study_of(trace: Trace, seed: int) -> Study:
    """The study that holds a trace. `seed` is the one that the run came from."""
    names: dict[str, Name] = {}

    def key_for(key: str, text: str) -> str:
        names[key] = Name(text=text, source="table")
        return key

    table = trace.table and replace(
        trace.table,
        title=key_for("title", trace.table.title),
        label=key_for("label", trace.table.label),
        classes=(key_for("negative", trace.table.classes[0]), key_for("positive", trace.table.classes[1])),
        columns=tuple(key_for(f"input-{number}", name) for number, name in enumerate(trace.table.columns, 1)),
    )
    facts = _Facts(
        activation=trace.activation, rate=trace.rate, tolerance=trace.tolerance, ending=trace.ending, table=table
    )
    return Study(
        kind=KIND,
        provenance=Provenance(
            model=KIND,
            seed=seed,
            settings=facts.model_dump(include={"activation", "rate", "tolerance"}),
            versions=library_versions("pandas") if table else library_versions(),
            credits=list(table.credits) if table else [],
        ),
        facts=facts.model_dump(mode="json", exclude={"table": {"credits"}}),
        arrays={name: getattr(trace, name) for name in _ARRAYS},
        names=names,
        # Names suit any run on the same columns and classes, whatever its seed.
        fit=hashlib.sha256(repr([name.text for name in names.values()]).encode()).hexdigest()[:16],
    )


def trace_of(study: Study) -> Trace:
    """The trace in a study, under the names that the study has now."""
    if study.kind != KIND:
        raise UserError(f"This is a {study.kind} study, not a perceptron's. Make one with `explain perceptron`.")
    try:
        facts = _Facts.model_validate(study.facts)
        table = facts.table and replace(
            facts.table,
            title=study.names[facts.table.title].text,
            label=study.names[facts.table.label].text,
            classes=(study.names[facts.table.classes[0]].text, study.names[facts.table.classes[1]].text),
            columns=tuple(study.names[key].text for key in facts.table.columns),
            credits=tuple(study.provenance.credits),
        )
        arrays: dict[str, Any] = {name: study.arrays[name] for name in _ARRAYS}
    except (KeyError, ValueError) as error:
        raise UserError("This perceptron study lacks part of its record. Copy or compute it again.") from error
    trace = Trace(facts.activation, facts.rate, facts.tolerance, facts.ending, **arrays, table=table)
    if not _is_whole(trace):
        raise UserError("The numbers in this perceptron study do not fit together. Copy or compute it again.")
    return trace


def _is_whole(trace: Trace) -> bool:
    if trace.sum.ndim != 1 or trace.examples.ndim != 2 or not len(trace):
        return False
    table = trace.table
    rows, width = (table.rows, len(table.columns) + 1) if table else (1, 2)
    shapes: dict[str, tuple[int, ...]] = {
        **dict.fromkeys((*_PER_ITERATION, "visited"), (len(trace),)),
        "examples": (rows, width),
        "row_numbers": (rows,),
        "checkpoints": (math.ceil(len(trace) / CHECKPOINT_EVERY), width),
    }
    for name, shape in shapes.items():
        values = getattr(trace, name)
        kinds = "iu" if name in _INTEGERS else "f"
        if values.shape != shape or values.dtype.kind not in kinds or not np.isfinite(values).all():
            return False
    if table and not len(table.means) == len(table.deviations) == len(table.columns):
        return False
    return bool(trace.visited.min() >= 0 and trace.visited.max() < rows)


def findings(study: Study) -> dict[str, Any]:
    """Everything in a study as plain data. Its `steps` are an iterator, since there may be millions."""
    trace = trace_of(study)
    numbers = len(trace) * (2 * trace.examples.shape[1] + len(_PER_ITERATION))
    if numbers > MAX_JSON_NUMBERS:
        raise UserError(
            f"This study's {len(trace):,} iterations would be {numbers:,} numbers of JSON, and the limit is "
            f"{MAX_JSON_NUMBERS:,}. Read it from Python with trace_of, or train again with fewer --steps."
        )
    return {
        "kind": KIND,
        "activation": trace.activation,
        "rate": trace.rate,
        "tolerance": trace.tolerance,
        "ending": trace.ending,
        "seed": study.provenance.seed,
        "table": trace.table and TypeAdapter(TableFacts).dump_python(trace.table, mode="json"),
        "final_weights": trace.final_weights.tolist(),
        "steps": _steps(trace),
    }


def _steps(trace: Trace) -> Iterator[dict[str, Any]]:
    for start, weights in zip(range(0, len(trace), CHECKPOINT_EVERY), trace.weights_by_checkpoint(), strict=True):
        span = slice(start, start + CHECKPOINT_EVERY)
        columns = {
            "inputs": trace.examples[trace.visited[span]],
            "weights": weights,
            **{name: getattr(trace, name)[span] for name in _PER_ITERATION},
            **({"row": trace.row_numbers[trace.visited[span]]} if trace.table else {}),
        }
        for step in zip(*(values.tolist() for values in columns.values()), strict=True):
            yield dict(zip(columns, step, strict=True))
