"""What one performance is made from."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from pydantic import BaseModel, Field

from pellucid.engine import validated
from pellucid.explainers.perceptron import Trace, random_runs, trace_of, train_point
from pellucid.explainers.study import Study
from pellucid.sketches.perceptron.params import Params
from pellucid.sketches.perceptron.run import Run, run_of
from pellucid.sketches.perceptron.script import Script
from pellucid.sketches.perceptron.sequel import sequel_of
from pellucid.sketches.perceptron.style import TIMING
from pellucid.sketches.sides import Sides


class _Start(BaseModel, extra="forbid", allow_inf_nan=False):
    x: float
    goal: float
    weights: tuple[float, float]
    rate: float = Field(gt=0)
    tolerance: float = Field(ge=0)
    max_steps: int = Field(ge=1, le=1_000_000)


@dataclass(frozen=True, eq=False)
class Model:
    """One performance: its first run and its script, and the look of the negative and the positive side."""

    run: Run
    script: Script
    sides: Sides
    params: Params
    generated: bool


def prepare(study: Study | None, params: Params, rng: np.random.Generator) -> Model:
    """The study's run or, without a study, a random one."""
    trace = trace_of(study) if study else random_runs.generate(rng, params.activation, params.rate, _turn(rng))
    return _model_of(trace, params, generated=study is None)


def start(model: Model) -> dict[str, Any] | None:
    """The numbers from which a generated run can be trained again, for recipes."""
    trace = model.run.trace
    x, goal, weights = float(trace.inputs_at(0)[0]), float(trace.goal[0]), trace.weights_at(0).tolist()
    settings = {"rate": trace.rate, "tolerance": trace.tolerance, "max_steps": len(trace)}
    return {"x": x, "goal": goal, "weights": weights, **settings} if model.generated else None


def restart(study: Study | None, params: Params, numbers: dict[str, Any]) -> Model:
    """The model of the run that those numbers give."""
    start = validated(_Start, numbers, "starting number")
    return _model_of(train_point(**start.model_dump(), activation=params.activation), params, generated=True)


def _model_of(trace: Trace, params: Params, *, generated: bool) -> Model:
    run, sequel = run_of(trace, params.layers, TIMING.first_run), None
    if generated and (second := sequel_of(trace, fixed_rate=params.rate is not None)):
        seconds = min(TIMING.second_run, TIMING.both_runs - run.seconds)
        sequel = run_of(second.trace, params.layers, seconds), second.key
    script = Script(params, run, generated, sequel)
    return Model(run, script, Sides.of(params), params, generated)


def _turn(rng: np.random.Generator) -> int:
    """The seed plus the performance's number, which are what the generator was seeded with."""
    entropy = cast(np.random.SeedSequence, rng.bit_generator.seed_seq).entropy
    return int(sum(np.atleast_1d(np.array(entropy, object))))
