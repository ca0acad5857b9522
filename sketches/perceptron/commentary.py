"""What the piece is saying, and its main numbers, for subtitles and show control."""

from pellucid.engine import Frame, clearest, title_of
from pellucid.sketches.perceptron.drawing.text import lines_at
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.state import State


def sentence(model: Model, state: State, frame: Frame) -> str:
    """The title, or the sentence that shows most."""
    script, pose = model.script, state.handling.pose(frame.time, model.script.open(frame.playhead))
    title = title_of(frame.words), script.title(frame.playhead) * (1 - pose.presence)
    return clearest([title, *lines_at(model, state, pose, frame)])


def numbers(model: Model, state: State, frame: Frame) -> dict[str, float]:
    """Those of the newest guess, which is counted from 1."""
    lesson = state.lesson
    run, clock = (lesson.run, frame.time - lesson.began) if lesson else model.script.current(frame.playhead)
    trace, step = run.trace, int(run.iterations[run.newest(clock)])
    return {"step": step + 1, "guess": trace.guess[step], "goal": trace.goal[step], "error": trace.error[step]}
