"""What the piece is saying, and its main numbers. Neither ever depends on what a camera's picture holds."""

from pellucid.engine import Frame, clearest, title_of
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.sentences import sentences_at, title_opacity
from pellucid.sketches.mirror.state import State, openness


def sentence(model: Model, state: State, frame: Frame) -> str:
    """The sentence that shows most, or the opening title. The network's answer is no part of it."""
    return clearest([(title_of(frame.words), title_opacity(state, frame)), *sentences_at(model, state, frame)])


def numbers(model: Model, state: State, frame: Frame) -> dict[str, float]:
    """The stage in view, which glides from 1 to 4, and how far the sheets are apart."""
    shots = state.shots(model, frame, live=state.live_share(frame.time) > 0.5)
    return {"stage": 1 + sum(shot.stage * share for shot, share in shots.items()), "open": openness(model, shots)}
