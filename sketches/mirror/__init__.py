"""The mirror piece: a camera's picture, or a stored reading, rebuilt as beads from a network's own concepts.

`model` prepares a performance from each stored reading's `subject`, and `script` orders its shots. `cells` turns a
reading into beads, `reader` does so for live pictures, and `easing` moves from one to the next. `state` is what
visitors and the camera have changed, by their `reactions`, and `rubbing` is what they have rubbed out. For each frame,
`view` places the sheets and their beads (`layout`) and turns them into batches (`drawing`). `style` holds the look, and
`words` the text. `sound` is its voice, and `commentary` gives its sentence and its numbers to the player.
"""

from pathlib import Path

from pellucid.engine import CameraUse, Sketch
from pellucid.sketches.mirror.commentary import numbers, sentence
from pellucid.sketches.mirror.drawing.samples import spiral_motif
from pellucid.sketches.mirror.model import Model, prepare, restart, start
from pellucid.sketches.mirror.params import Params
from pellucid.sketches.mirror.reactions import actions, react, receive
from pellucid.sketches.mirror.reader import load_reader
from pellucid.sketches.mirror.sound import sound
from pellucid.sketches.mirror.state import State
from pellucid.sketches.mirror.view import view
from pellucid.sketches.mirror.words import RETIRED_WORDS, WORDS

sketch: Sketch[Model, State] = Sketch(
    view,
    duration=lambda model: model.script.duration,
    best_moment=lambda model: model.script.best_moment,
    params=Params,
    prepare=prepare,
    state=State(),
    react=react,
    actions=actions,
    motif=lambda model, state, frame: spiral_motif(model, frame),
    sound=sound,
    sentence=sentence,
    numbers=numbers,
    private=lambda state, frame: False,
    receive=receive,
    camera=CameraUse(load_reader, continuous=True, request=lambda model, state: state.rubbing, best_moment=4.0),
    carry=lambda state: state,
    eases_gestures=True,
    generative=True,
    start=start,
    restart=restart,
    words=WORDS,
    retired_words=RETIRED_WORDS,
    study_kind="mirror",
    shipped_study=Path(__file__).with_name("mirror.study"),
)
