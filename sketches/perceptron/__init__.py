"""A perceptron's training as layers of glass: an interpretation of Marco Heleno's TransparentPerceptron.

`model` prepares a performance from a `run` and its `sequel`, and `script` times it. `state` reacts to visitors. For
each frame, `view` places the layers (`layout`) and turns them into batches (`drawing`). `style` holds the look, and
`words` the text. `sound` is its voice, and `commentary` gives its sentence and its numbers to the player.
"""

from pellucid.engine import Sketch
from pellucid.sketches.perceptron.commentary import numbers, sentence
from pellucid.sketches.perceptron.model import Model, prepare, restart, start
from pellucid.sketches.perceptron.params import Params
from pellucid.sketches.perceptron.sound import sound
from pellucid.sketches.perceptron.state import State, actions, react
from pellucid.sketches.perceptron.view import motif, view
from pellucid.sketches.perceptron.words import RETIRED_WORDS, WORDS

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
    generative=lambda model: model.generated,
    start=start,
    restart=restart,
    words=WORDS,
    retired_words=RETIRED_WORDS,
    study_kind="perceptron",
    needs_study=False,
)
