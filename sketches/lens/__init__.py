"""The LENS piece: the concepts by which a network recognises a class, as pictures, with a spark for each photo.

`model` prepares a performance and `script` orders its shots. `state` reacts to visitors, and `reader` to their
pictures. For each frame, `view` blends the shots' layouts (`layout`) and turns them into batches (`drawing`). `style`
holds the look, and `words` the text.
`sound` is its voice, and `commentary` gives its sentence and its numbers to the player.
"""

from pathlib import Path

from pellucid.engine import Sketch
from pellucid.sketches.lens.commentary import numbers, sentence
from pellucid.sketches.lens.model import Model, prepare, restart, start
from pellucid.sketches.lens.params import Params
from pellucid.sketches.lens.reader import CAMERA, receive
from pellucid.sketches.lens.sound import sound
from pellucid.sketches.lens.state import State, react
from pellucid.sketches.lens.view import view
from pellucid.sketches.lens.words import WORDS

sketch: Sketch[Model, State] = Sketch(
    view,
    duration=lambda model: model.script.duration,
    best_moment=lambda model: model.script.best_moment,
    params=Params,
    prepare=prepare,
    state=State(),
    react=react,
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
    study_kind="lens",
    shipped_study=Path(__file__).with_name("lens.study"),
)
