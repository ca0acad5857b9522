"""The ACDTE piece: a small machine, a tree of yes-or-no questions, copies a big one. Each photo is a thread.

`model` prepares a performance and `script` orders its shots. `state` reacts to visitors, and `reader` to their
pictures. For each frame, `view` blends the shots' layouts (`layout`) and turns them into batches (`drawing`). `style`
holds the look, and `words` the text.
`sound` is its voice, and `commentary` gives its sentence and its numbers to the player.
"""

from pathlib import Path

from pellucid.engine import Sketch
from pellucid.sketches.acdte.commentary import numbers, sentence
from pellucid.sketches.acdte.model import Model, prepare, restart, start, without_photo_name
from pellucid.sketches.acdte.motif import motif
from pellucid.sketches.acdte.params import Params
from pellucid.sketches.acdte.reader import CAMERA, receive
from pellucid.sketches.acdte.sound import sound
from pellucid.sketches.acdte.state import State, actions, react
from pellucid.sketches.acdte.view import view
from pellucid.sketches.acdte.words import RETIRED_WORDS, WORDS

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
    keep=lambda state: State(threads=state.threads),
    generative=lambda model: model.assets.params.photo is None,
    start=start,
    restart=restart,
    recorded_params=without_photo_name,
    words=WORDS,
    retired_words=RETIRED_WORDS,
    study_kind="acdte",
    shipped_study=Path(__file__).with_name("acdte.study"),
)
