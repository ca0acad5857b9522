"""The script of generated tasks, on which the network is really trained. Each outcome is told as it turned out."""

from collections.abc import Iterable
from itertools import islice
from typing import Literal

import numpy as np

from pellucid.engine import deal
from pellucid.explainers.mlp import Mlp
from pellucid.explainers.mlp.tasks import Task, generate
from pellucid.explainers.mlp.training import Moments, Score, Update
from pellucid.sketches.mlp.examples import TAUGHT_EMPHASIS, ExampleSet
from pellucid.sketches.mlp.learning import Keyframe
from pellucid.sketches.mlp.params import Params
from pellucid.sketches.mlp.perceptron import alone, corrections
from pellucid.sketches.mlp.script import NO_WORDS, Script, Sentence, Span
from pellucid.sketches.mlp.style import TIMING

Act = Task | Literal["open"]
"""A task to learn, or a look inside the network."""

_SHAPES: tuple[Task, ...] = ("spirals", "moons", "islands", "rings", "river", "petals", "checks", "waves")
_PLOTS: tuple[tuple[Act | None, ...], ...] = (
    ("open", "tangle"),
    (None, "odd"),
    ("open", "noisy"),
    (None, "open"),
    ("open", "odd"),
    (None, "tangle"),
    ("open", None),
    (None, "noisy"),
)
"""What can follow the first task. None stands for a shape that has not yet been learnt."""
_UPRIGHT_LINE = np.array([1.0, 0.0, 0.0])
"""The two weights and the bias of a perceptron whose line is the upright split that the last piece ends on."""
_NOISY_SETS = 11
"""The noisy task is drawn as so many sets of examples at once. Recipes depend on this number."""
_LOOSENING = 0.7
"""How far the weights go toward random ones before each new task."""


def deal_acts(rng: np.random.Generator) -> tuple[Act, ...]:
    """The acts of the performance that `rng` belongs to. Any eight in a row have eight first tasks and eight plots."""
    first = _SHAPES[deal(rng, len(_SHAPES))]
    others = (_SHAPES[index] for index in rng.permutation(len(_SHAPES)) if _SHAPES[index] != first)
    return first, *(act or next(others) for act in _PLOTS[deal(rng, len(_PLOTS), pack=1)])


def story(params: Params, acts: tuple[Act, ...], rng: np.random.Generator) -> Script:
    """One perceptron fails at the first task, and others join it. Then the network goes through the other acts.

    Without `acts`, the first task is drawn as version 0.2 drew it, for the sake of its recipes.
    """
    acts = (params.task,) if params.task else acts or (_SHAPES[1 - rng.integers(2)], "open", "islands", "noisy")
    first = next((act for act in acts if act != "open"), _SHAPES[0])
    network = Mlp.random(params.hidden, rng)
    start = alone(network, _UPRIGHT_LINE)
    script = Script(params, [Keyframe(0.0, start, Update(start, Score(0, 0.5), Moments()))])
    if params.task or params.hidden[0] == 1:  # Then no others could join the first.
        script.conclude(_task(script, first, rng, script.purpose, Sentence("learning")))
        script.open()
        return script.finish()
    _first_task(script, first, network, rng)
    for act in acts[1:]:
        if act == "open":
            script.open()
        elif act in _SHAPES:
            _shape(script, act, rng)
        else:
            script.conclude(_task(script, act, rng, Sentence(act)))
    return script.finish()


def _first_task(script: Script, task: Task, network: Mlp, rng: np.random.Generator) -> None:
    inputs, goals = generate(task, script.params.examples, rng)
    # Paper begins on the right, as in the title, so that the line swings and does not spin.
    script.bring(inputs, goals * (1 if goals @ inputs[0] > 0 else -1))
    script.say(Sentence("sorting"), TIMING.looking)
    loss = script.examples.loss(network.hidden)

    def swings() -> Iterable[tuple[Update, float]]:
        for line in islice(corrections(_UPRIGHT_LINE, script.examples), TIMING.swings):
            swung = alone(network, line)
            yield Update(swung, loss.gradient(swung)[1], Moments()), TIMING.swing

    script.show(swings())
    script.narrate((Sentence("spots"), Sentence("straight")))
    joins = script.timeline.time
    script.single = Span(-TIMING.joining, joins + TIMING.joining)
    script.joining = Span(joins, joins + TIMING.joining + 2 * TIMING.rest)
    script.say(Sentence("joining"), TIMING.joining)
    last, steps = script.learn(script.keyframes[-1].shown, Sentence("bending"), Sentence("trail"))
    script.conclude(_result(last.score.right, len(goals), steps))


def _shape(script: Script, task: Task, rng: np.random.Generator) -> None:
    """Learn another shape. Only a failure is remarked on."""
    outcome = _task(script, task, rng, Sentence("another"))
    if outcome.key == "some_wrong":
        script.conclude(outcome)
    else:
        script.say(NO_WORDS, TIMING.rest)


def _task(script: Script, task: Task, rng: np.random.Generator, opening: Sentence, *during: Sentence) -> Sentence:
    """Bring a task's examples and learn them. Gives the sentence that says how that went."""
    total = script.params.examples
    inputs, goals = generate(task, total * (_NOISY_SETS if task == "noisy" else 1), rng)
    usual = total - (task == "odd")
    script.bring(inputs[:, :usual], goals[:usual])
    script.clear_trail()
    script.say(opening, None if during else TIMING.arriving)
    # A network that was trained hard has neurons that no longer respond, and would learn the next task badly.
    loosened = script.keyframes[-1].shown.toward(Mlp.random(script.params.hidden, rng), _LOOSENING)
    last, steps = script.learn(loosened, *during, share=0.3 if task == "odd" else 1, lingers=task != "odd")
    if task == "odd":
        arrives = script.timeline.time + 1
        script.examples += ExampleSet.of(inputs[:, -1:], goals[-1], arrives, TAUGHT_EMPHASIS)
        script.say(Sentence("odd_arrives"), TIMING.arriving + 1)
        last, _ = script.learn(last.network, lingers=True)
        script.marks.append((Span(arrives, script.timeline.time + TIMING.joining), inputs[:, -1]))
        if last.score.right == total:
            return Sentence("odd_learnt")
    fresh, before = slice(total, 2 * total), total - last.score.right
    wrong = total - last.network.right(inputs[:, fresh], goals[fresh]) if task == "noisy" else 0
    # A gap of less than two standard errors may be chance.
    if wrong - before > max(before, 2 * (wrong + before) ** 0.5):
        script.conclude(Sentence.of("memorised", right=total - before, count=total))
        script.bring(inputs[:, fresh], goals[fresh])
        return Sentence.of("fresh", right=total - wrong, count=total)
    return _result(last.score.right, total, steps)


def _result(right: int, total: int, steps: int) -> Sentence:
    key = {0: "all_right", 1: "one_wrong"}.get(total - right, "some_wrong")
    return Sentence.of(key, steps=steps, wrong=total - right, count=total)
