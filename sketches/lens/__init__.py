"""The LENS piece: a photograph tears into patches, which melt into a picture of what the network looks for.

`model` prepares a performance, with the photographs of `featured`, and `script` orders its shots. `state` reacts to
visitors, and `reader` to their pictures. For each frame, `view` blends the shots' layouts (`layout`) and turns them
into batches (`drawing`). `style` holds the look, and `words` the text. `sound` is its voice, and `commentary` gives its
sentence and its numbers to the player.
"""

from pathlib import Path

from pellucid.engine import Sketch
from pellucid.sketches.lens.commentary import numbers, sentence
from pellucid.sketches.lens.drawing.dust import motif
from pellucid.sketches.lens.model import Model, prepare, restart, start
from pellucid.sketches.lens.params import Params
from pellucid.sketches.lens.reader import CAMERA, receive
from pellucid.sketches.lens.sound import sound
from pellucid.sketches.lens.state import State, actions, react
from pellucid.sketches.lens.view import view
from pellucid.sketches.lens.words import RETIRED_WORDS, WORDS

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
    private=State.is_private,
    receive=receive,
    camera=CAMERA,
    carry=State.carried,
    generative=True,
    start=start,
    restart=restart,
    words=WORDS,
    retired_words=RETIRED_WORDS,
    study_kind="lens",
    shipped_study=Path(__file__).with_name("lens.study"),
)
