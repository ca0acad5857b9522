"""What the piece is saying, and its main numbers, for subtitles and show control."""

from pellucid.engine import Frame, clearest, ease, title_of
from pellucid.sketches.perceptron.drawing.text import lesson_lines, script_lines
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.state import State
from pellucid.sketches.perceptron.style import TIMING


def sentence(model: Model, state: State, frame: Frame) -> str:
    """The title, or the sentence of the run that is on. A stack that a visitor has opened has none."""
    script, pose = model.script, state.handling.pose(frame.time, model.script.open(frame.playhead))
    replaying = script.replays * (1 - pose.presence)
    scripted = script_lines(model, frame, replaying * ease(pose.open, 0.7, 1))
    room = max(ease(pose.open, 0.35, 0), replaying)
    lines = ((text, room * shown) for text, shown in (lesson_lines(state.lesson, frame) if state.lesson else scripted))
    return clearest([(title_of(frame.words), script.title(frame.playhead) * (1 - pose.presence)), *lines])


def numbers(model: Model, state: State, frame: Frame) -> dict[str, float]:
    """Those of the newest guess, which is counted from 1."""
    lesson = state.lesson
    run, clock = (lesson.run, frame.time - lesson.began) if lesson else (model.run, frame.playhead - TIMING.title)
    trace, step = run.trace, int(run.iterations[run.newest(clock)])
    return {"step": step + 1, "guess": trace.guess[step], "goal": trace.goal[step], "error": trace.error[step]}
