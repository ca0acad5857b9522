"""Choosing among the sentences of `words.py`, and filling their blanks from the run."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import Words
from pellucid.explainers.perceptron import Trace
from pellucid.explainers.tables.names import column_key
from pellucid.sketches.perceptron.run import Run

_DECIMALS = 3
_KEYS = {"tanh": "activation_words_tanh", "identity": "activation_words_identity", "sign": "activation_words_sign"}


class Course(NamedTuple):
    """One way for a point's run to go, as the keys of its sentences: if it succeeds, if it fails, and the reason."""

    found: str
    failed: str
    reason: str | None


PLAIN = Course("found", "limit", None)
_QUICK = Course("found_quickly", "limit", "reason_apt")
_SWINGING = Course("found_swinging", "failed_swinging", "reason_bold")
_STUCK = Course("found_stuck", "limit", "reason_saturated")
_CREEPING = Course("found_slowly", "failed_slowly", "reason_saturated")
_TIMID = Course("found_slowly", "failed_slowly", "reason_timid")


@lru_cache(maxsize=8)
def course_of(trace: Trace) -> Course:
    """How a point's run went, judged from its record alone."""
    error = trace.error
    saturated = (abs(trace.guess) > 0.9) & (trace.activation == "tanh")
    if np.count_nonzero(error[1:] * error[:-1] < 0) >= 3:
        return _SWINGING
    if np.count_nonzero(saturated & (abs(trace.guess) > 0.97) & (abs(error) > 0.2)) >= 5:
        return _STUCK
    if len(trace) >= 30 and trace.activation != "sign":
        return _CREEPING if saturated.mean() > 0.5 else _TIMID
    return _QUICK if 1 < len(trace) <= 8 and trace.ending == "solved" else PLAIN


def opening(run: Run) -> list[str]:
    """The keys of what is said while it learns, as far as there is time."""
    if run.trace.table:
        return ["guessing_table", "blurring", "correcting"]
    return ["guessing", "unseen_goal", "adjusting" if run.shows_weights else "correcting", "blurring"]


def replay(run: Run) -> list[str]:
    """The keys of what is said under the open stack: what it is, and any reason why the run went as it did."""
    reason = course_of(run.trace).reason if run.shows_weights else None
    return ["sheets", reason] if reason else ["sheets"]


def outcome(run: Run, generated: bool) -> list[str]:
    """The keys that say how the run ended, and how many of its guesses are shown if not all are.

    The goal's number is said only for a study, whose maker may have chosen it.
    """
    trace = run.trace
    if trace.ending == "diverged":
        keys = ["diverged"]
    elif trace.table:
        keys = ["learnt_table", *["baseline_table"] * bool(trace.table.baseline)]
    elif trace.ending == "limit":
        keys = ["limit_at_once" if len(trace) == 1 else course_of(trace).failed]
    else:
        keys = ["solved_at_once" if len(trace) == 1 else course_of(trace).found if generated else "solved"]
    return keys + ["selection"] * (len(run) < len(trace))


def text(keys: Iterable[str], run: Run, words: Words) -> str:
    """These sentences, with a run's numbers and names in their blanks."""
    trace, number = run.trace, words.number
    blanks = {"count": number(len(trace)), "shown": number(len(run)), "goal": number(trace.goal[-1], 2, signed=True)}
    if not (table := trace.table):
        return " ".join(words(key, **blanks) for key in keys)
    names = {key: words.name(key) for key in ("negative", "positive")}
    blanks |= {**names, "rows": number(table.rows), "name": names["positive" if table.commonest else "negative"]}
    scores = {"learnt_table": table.correct, "baseline_table": table.baseline}
    return " ".join(words(key, **blanks, correct=number(scores.get(key) or 0)) for key in keys)


def operations(trace: Trace, iteration: int, words: Words) -> list[tuple[str, str, str]]:
    """An iteration's sum, activation, error and adjustment: for each its name, a sentence, and its numbers."""

    def number(value: float) -> str:
        return words.number(value, _DECIMALS)

    def operand(value: float) -> str:
        return f"({number(value)})" if round(value, _DECIMALS) < 0 else number(value)

    inputs, before, after = trace.inputs_at(iteration), trace.weights_at(iteration), trace.weights_after(iteration)
    guess, goal, error = (values[iteration] for values in (trace.guess, trace.goal, trace.error))
    x, total, old, new = number(inputs[0]), number(trace.sum[iteration]), [*map(number, before)], [*map(number, after)]
    if trace.table:
        most, bias = int(np.argmax(abs(after - before))), len(inputs) - 1
        column = words("bias") if most == bias else words.name(column_key(most))
        name, row = words.name("positive" if goal > 0 else "negative"), words.number(trace.row_at(iteration))
        key = "sum_numbers_column" if bias == 1 else "sum_numbers_table"
        summed = words(key, inputs=words.number(bias), row=row, name=name, sum=total)
        adjusted = words("adjustment_numbers_table", column=column, weight=old[most], new_weight=new[most])
    else:
        summed = words("sum_numbers", x=x, weight=operand(before[0]), bias=operand(before[1]), sum=total)
        adjusted = words("adjustment_numbers", weight=old[0], new_weight=new[0], bias=old[1], new_bias=new[1])
    activated = words("activation_numbers", sum=total, guess=number(guess))
    missed = words("error_numbers", goal=number(goal), guess=operand(guess), error=number(error))
    return [
        (words("sum"), words("sum_words"), summed),
        (words("activation"), words(_KEYS[trace.activation]), activated),
        (words("error"), words("error_words"), missed),
        (words("adjustment"), words("adjustment_words" if error else "adjustment_words_none"), adjusted),
    ]
