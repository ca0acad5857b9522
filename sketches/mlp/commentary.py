"""What the piece is saying, and its main numbers, for subtitles and show control."""

from pellucid.engine import Frame, clearest, ease, title_of
from pellucid.sketches.mlp.examples import ExampleSet
from pellucid.sketches.mlp.learning import Keyframe
from pellucid.sketches.mlp.model import Model
from pellucid.sketches.mlp.sentences import sentences_at
from pellucid.sketches.mlp.state import State


def sentence(model: Model, state: State, frame: Frame) -> str:
    """The title, or the sentence that shows most."""
    pose, (_, examples) = state.pose(model, frame), _run(model, state, frame)
    titled = model.script.title(frame.playhead) * ease(pose.presence, 0.4, 0)
    said = sentences_at(model, state, state.network(model, frame), state.neuron_gains(model, frame), examples, frame)
    return clearest([(title_of(frame.words), titled), *(each[:2] for each in said)])


def numbers(model: Model, state: State, frame: Frame) -> dict[str, float]:
    """The error of the last step of training, and how many of the examples in view the network in view has right."""
    now, examples = _run(model, state, frame)
    right = state.network(model, frame).right(examples.inputs, examples.goals)
    return {"error": now.update.score.error, "right": right, "examples": len(examples)}


def _run(model: Model, state: State, frame: Frame) -> tuple[Keyframe, ExampleSet]:
    """The training and the examples that show most: the script's or a lesson's."""
    if state.lesson and state.taught(frame.time) > 0.5:
        return state.lesson.learning.at(frame.time), state.lesson.examples.present(frame.time)
    return model.script.learning.at(frame.playhead), model.script.examples.present(frame.playhead)
