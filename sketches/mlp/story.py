"""The two scripts: the story of generated tasks, in which the network is really trained, and a study's replay."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from pellucid.engine import Box, deal
from pellucid.explainers.mlp import Findings, Mlp
from pellucid.explainers.mlp.tasks import Task, generate
from pellucid.explainers.mlp.training import Moments, Score, Update
from pellucid.explainers.tables.names import CLASS_KEYS, column_key
from pellucid.sketches.mlp.examples import TAUGHT_EMPHASIS, ExampleSet
from pellucid.sketches.mlp.learning import Keyframe
from pellucid.sketches.mlp.params import MOST_SCRIPTED_EXAMPLES, Params
from pellucid.sketches.mlp.perceptron import alone, corrections
from pellucid.sketches.mlp.script import NO_WORDS, Script, Sentence, Span, step_seconds
from pellucid.sketches.mlp.style import PACING, TIMING

_SHAPES: tuple[Task, ...] = ("spirals", "moons", "islands", "rings", "river", "petals", "checks", "waves")
_TROUBLES: tuple[Task, ...] = ("odd", "noisy", "tangle")
_UPRIGHT_LINE = np.array([1.0, 0.0, 0.0])
"""The two weights and the bias of a perceptron whose line is the upright split that the last piece ends on."""
_FRESH_SETS = 10
"""The number of unseen sets of examples over which the noisy task's score is averaged."""
_LOOSENING = 0.7
"""How far the weights go toward random ones before each new task."""


class Tasks(NamedTuple):
    """The three tasks of one story."""

    first: Task
    second: Task
    trouble: Task

    @classmethod
    def dealt(cls, rng: np.random.Generator) -> "Tasks":
        """Those of the performance that `rng` belongs to. No pair of a first and a second comes twice within 56."""
        first = deal(rng, len(_SHAPES))
        second = (first + 1 + deal(rng, len(_SHAPES) - 1)) % len(_SHAPES)
        return cls(_SHAPES[first], _SHAPES[second], _TROUBLES[deal(rng, len(_TROUBLES))])


def story(params: Params, tasks: Tasks, rng: np.random.Generator) -> Script:
    """One perceptron fails at a first task, and others join it. The network opens, learns a second, and meets trouble."""
    network = Mlp.random(params.hidden, rng)
    start = alone(network, _UPRIGHT_LINE)
    script = Script(params, [Keyframe(0.0, start, Update(start, Score(0, 0.5), Moments()))])
    if params.task or params.hidden[0] == 1:  # Then no others could join the first.
        script.conclude(_task(script, params.task or tasks.first, rng, Sentence("belonging"), Sentence("learning")))
        script.open()
        return script.finish()
    _first_task(script, tasks.first, network, rng)
    script.open()
    _task(script, tasks.second, rng, Sentence("another"))
    script.timeline.wait(TIMING.rest)
    opening = NO_WORDS if tasks.trouble == "odd" else Sentence(tasks.trouble)
    script.say(_task(script, tasks.trouble, rng, opening), TIMING.last_words)
    return script.finish()


def replay(params: Params, found: Findings) -> Script:
    """The training that a study recorded."""
    training, table = found.training, found.facts.table
    total = len(training.goals)

    def update(step: int) -> Update:
        return Update(training.network(step), Score(int(training.right[step]), float(training.errors[step])), Moments())

    shown = np.sort(np.random.default_rng(0).permutation(total)[:MOST_SCRIPTED_EXAMPLES])
    low, high = training.inputs[:, shown].min(axis=1), training.inputs[:, shown].max(axis=1)
    box = Box.about(complex(*(low + high) / 2), *np.maximum(high - low, 1.0).tolist())
    script = Script(params, [Keyframe(0.0, training.network(0), update(0))], box)
    script.bring(training.inputs[:, shown], training.goals[shown])
    names = {key: key for key in CLASS_KEYS}
    script.say(Sentence.of("belonging_table", names) if table else Sentence("belonging"), TIMING.reading)
    if table and found.facts.components:
        script.say(Sentence.of("components", count=len(table.columns)), TIMING.last_words)
    elif table:
        script.say(Sentence.of("axes", {"x": column_key(0), "y": column_key(1)}), TIMING.reading)
    if len(shown) < total:
        script.say(Sentence.of("sample", shown=len(shown), count=total), TIMING.reading)
    steps = np.unique(np.geomspace(1, len(training), PACING.script_steps).round().astype(int)) - 1
    script.show(zip(map(update, steps), step_seconds(steps, PACING.script_seconds), strict=True))
    script.narrate((Sentence("learning"), Sentence("trail")))
    right = int(training.right[-1])
    if table and table.baseline:
        commonest = {"name": CLASS_KEYS[table.commonest]}
        script.conclude(Sentence.of("result_table", commonest, right=right, count=total, baseline=table.baseline))
    else:
        script.conclude(Sentence.of("ends", right=right, count=total))
    script.open()
    return script.finish()


def _first_task(script: Script, task: Task, network: Mlp, rng: np.random.Generator) -> None:
    inputs, goals = generate(task, script.params.examples, rng)
    # Paper begins on the right, as in the title, so that the line swings and does not spin.
    script.bring(inputs, goals * (1 if goals @ inputs[0] > 0 else -1))
    script.say(Sentence("belonging"), TIMING.reading)
    loss = script.examples.loss(network.hidden)
    lines = list(islice(corrections(_UPRIGHT_LINE, script.examples, rng), TIMING.swings))

    def swings() -> Iterable[tuple[Update, float]]:
        for line, example in lines:
            # Training is paced as it is consumed, so the last keyframe tells when this swing begins.
            time, swung = script.keyframes[-1].time, alone(network, line)
            script.marks.append((Span(time - 0.5, time + TIMING.swing), inputs[:, example]))
            yield Update(swung, loss.gradient(swung)[1], Moments()), TIMING.swing

    begins = script.timeline.time
    script.show(swings())
    script.say(Sentence("straight"), max(script.keyframes[-1].time - TIMING.result_early - begins, TIMING.reading))
    joins = script.timeline.time
    script.single = Span(-TIMING.joining, joins + TIMING.joining)
    script.joining = Span(joins, joins + TIMING.joining + TIMING.rest)
    script.say(Sentence("joining"), TIMING.joining)
    last, steps = script.learn(script.keyframes[-1].shown, Sentence("bending"), Sentence("trail"))
    script.conclude(_result(last.score.right, len(goals), steps))


def _task(script: Script, task: Task, rng: np.random.Generator, opening: Sentence, *during: Sentence) -> Sentence:
    """Bring a task's examples and learn them. Gives the sentence that says how that went."""
    total = script.params.examples
    inputs, goals = generate(task, total * (1 + _FRESH_SETS * (task == "noisy")), rng)
    usual = total - (task == "odd")
    script.bring(inputs[:, :usual], goals[:usual])
    script.clear_trail()
    script.say(opening, TIMING.reading if during else TIMING.arriving)
    # A network that was trained hard has neurons that no longer respond, and would learn the next task badly.
    loosened = script.keyframes[-1].shown.toward(Mlp.random(script.params.hidden, rng), _LOOSENING)
    last, steps = script.learn(loosened, *during, share=0.2 if task == "odd" else 1)
    if task == "odd":
        arrives = script.timeline.time + 1
        script.examples += ExampleSet.of(inputs[:, -1:], goals[-1], arrives, TAUGHT_EMPHASIS)
        script.say(Sentence("odd_arrives"), TIMING.arriving + 1)
        last, _ = script.learn(last.network, share=0.7)
        script.marks.append((Span(arrives, script.timeline.time + TIMING.result), inputs[:, -1]))
    right = last.score.right
    fresh = round(last.network.right(inputs[:, total:], goals[total:]) / _FRESH_SETS)
    if task == "odd" and right == total:
        return Sentence("odd_learnt")
    if task == "noisy" and fresh < right:
        return Sentence.of("by_heart", right=right, count=total, fresh=fresh)
    return _result(right, total, steps)


def _result(right: int, total: int, steps: int) -> Sentence:
    key = {0: "all_right", 1: "one_wrong"}.get(total - right, "some_wrong")
    return Sentence.of(key, steps=steps, wrong=total - right, count=total)
