"""The mlp piece: a small network's answer at every place, as the split between dark and paper, which visitors teach.

`model` prepares a performance, whose `script` is a `story` of real training or a study's `replay`. `learning` spreads
training over time. `state` reacts to visitors, whose `lesson` goes on training on their `examples`. For each frame,
`view` places the network's plane (`layout`) and turns it into batches (`drawing`). `style` holds the look, and `words`
the text.
`sound` is its voice, and `commentary` gives its sentence and its numbers to the player.
"""

from pellucid.engine import Sketch
from pellucid.sketches.mlp.commentary import numbers, sentence
from pellucid.sketches.mlp.model import Model, prepare, restart, start
from pellucid.sketches.mlp.params import Params
from pellucid.sketches.mlp.sound import sound
from pellucid.sketches.mlp.state import State, actions, react
from pellucid.sketches.mlp.view import motif, view
from pellucid.sketches.mlp.words import RETIRED_WORDS, WORDS

sketch: Sketch[Model, State] = Sketch(
    view,
    duration=lambda model: model.script.duration,
    best_moment=lambda model: model.script.best_moment,
    params=Params,
    prepare=prepare,
    state=State(),
    react=react,
    actions=actions,
    motif=motif,
    sound=sound,
    sentence=sentence,
    numbers=numbers,
    eases_gestures=True,
    generative=lambda model: model.start is not None,
    start=start,
    restart=restart,
    words=WORDS,
    retired_words=RETIRED_WORDS,
    study_kind="mlp",
    needs_study=False,
)
