"""The script of a study: the training that it recorded, with what its table's examples are."""

import numpy as np

from pellucid.engine import Box
from pellucid.explainers.mlp import Findings
from pellucid.explainers.mlp.training import Moments, Score, Update
from pellucid.explainers.tables.names import CLASS_KEYS, column_key
from pellucid.sketches.mlp.learning import Keyframe
from pellucid.sketches.mlp.params import MOST_SCRIPTED_EXAMPLES, Params
from pellucid.sketches.mlp.script import NO_WORDS, Script, Sentence, shown_steps
from pellucid.sketches.mlp.style import PACING, TIMING


def replay(params: Params, found: Findings) -> Script:
    """It says what the examples are, learns them, gives the score, and opens."""
    training, table = found.training, found.facts.table
    total = len(training.goals)

    def update(step: int) -> Update:
        return Update(training.network(step), Score(int(training.right[step]), float(training.errors[step])), Moments())

    shown = np.sort(np.random.default_rng(0).permutation(total)[:MOST_SCRIPTED_EXAMPLES])
    low, high = training.inputs[:, shown].min(axis=1), training.inputs[:, shown].max(axis=1)
    box = Box.about(complex(*(low + high) / 2), *np.maximum(high - low, 1.0).tolist())
    script = Script(params, [Keyframe(0.0, training.network(0), update(0))], box)
    script.bring(training.inputs[:, shown], training.goals[shown])
    script.say(script.purpose)
    if table:
        script.say(Sentence.of("belonging_table", {key: key for key in CLASS_KEYS}))
        axes = Sentence.of("axes", {"x": column_key(0), "y": column_key(1)})
        script.say(Sentence.of("components", count=len(table.columns)) if found.facts.components else axes)
    if len(shown) < total:
        script.say(Sentence.of("sample", shown=len(shown), count=total))
    script.show((update(step), seconds) for step, seconds in shown_steps(training.errors, 2 * PACING.script_seconds))
    script.narrate((Sentence("learning"), Sentence("trail")))
    right = int(training.right[-1])
    if table and table.baseline:
        commonest = {"name": CLASS_KEYS[table.commonest]}
        script.conclude(Sentence.of("result_table", commonest, right=right, count=total, baseline=table.baseline))
    else:
        script.conclude(Sentence.of("ends", right=right, count=total))
    script.say(NO_WORDS, TIMING.rest)
    script.open()
    return script.finish()
