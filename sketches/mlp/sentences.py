"""Which sentence is said at a moment, with what numbers, and how strongly."""

from collections.abc import Iterator
from typing import NamedTuple

from pellucid.engine import Floats, Frame, Words, ease, shares
from pellucid.explainers.mlp import Mlp
from pellucid.sketches.mlp.examples import ExampleSet
from pellucid.sketches.mlp.layout.caption import WHOLE_WIDTH, caption_room
from pellucid.sketches.mlp.layout.plane import plane_of
from pellucid.sketches.mlp.model import Model
from pellucid.sketches.mlp.script import Sentence
from pellucid.sketches.mlp.state import State


class Said(NamedTuple):
    """A sentence that shows, and the two values of x between which it stands."""

    text: str
    opacity: float
    between: tuple[float, float] = WHOLE_WIDTH


def sentences_at(
    model: Model, state: State, network: Mlp, gains: Floats, examples: ExampleSet, frame: Frame
) -> Iterator[Said]:
    """One fades out before the next fades in. `examples` are those that now count."""
    pose, words = state.pose(model, frame), frame.words
    alone, visited = ease(pose.presence, 0.5, 0), ease(pose.presence, 0.5, 1)
    for sentence, share in shares(model.script.timeline.cues, frame.playhead).items():
        if sentence.key:
            room = caption_room(model.script, plane_of(model, frame.aspect), sentence)
            yield Said(_text(sentence, words), alone * ease(share, 0.5, 1), room)
    if not visited:
        return
    is_open, is_closed = visited * ease(pose.open, 0.5, 1), visited * ease(pose.open, 0.5, 0)
    if is_open:
        # The count holds for the neurons as they will be, so it shows only while none is halfway there.
        silent, halfway = (gains < 0.5).nonzero()[0].tolist(), 1 - 2 * float(abs(gains - 0.5).min())
        right = network.right(examples.inputs, examples.goals, silent)
        told = Sentence.of("silenced", silent=len(silent), right=right, count=len(examples))
        text = _text(told if silent and len(examples) else Sentence("opened"), words)
        yield Said(text, is_open * ease(halfway, 0.6, 0.1))
    elif state.lesson and (result := state.lesson.result(frame.time)):
        wrong = result.examples - result.score.right
        told = Sentence.of("taught_some" if wrong else "taught_all", wrong=wrong, count=result.examples)
        yield Said(_text(told, words), is_closed * result.opacity * state.taught(frame.time))


def _text(sentence: Sentence, words: Words) -> str:
    counts = {blank: words.number(count) for blank, count in sentence.counts}
    return words(sentence.key, **counts, **{blank: words.name(key) for blank, key in sentence.names})
