"""What the piece is saying, and its main numbers, for subtitles and show control."""

from pellucid.engine import Frame, clearest, ease, shares, title_of
from pellucid.sketches.acdte import sentences
from pellucid.sketches.acdte.model import Model
from pellucid.sketches.acdte.shot import Shot
from pellucid.sketches.acdte.sound import verdict_of
from pellucid.sketches.acdte.state import State


def sentence(model: Model, state: State, frame: Frame) -> str:
    """The title or the sentence. In a close-up without one, the question, and then its answer."""
    said: dict[str, float] = {}
    for shot, share in shares(model.script.cues, frame.playhead, state.cues, frame.time).items():
        text = _said(model, shot, frame)
        said[text] = said.get(text, 0.0) + share
    return clearest((text, ease(share, 0.5, 1)) for text, share in said.items())


def numbers(model: Model, state: State, frame: Frame) -> dict[str, float]:
    """How deep the question in view lies, and its answer and the verdict: 1 for yes, -1 for no, and 0 for none yet."""
    tree, shown = model.assets.tree, shares(model.script.cues, frame.playhead, state.cues, frame.time)
    shot, fidelity = max(shown, key=shown.__getitem__), tree.explanation.fidelity
    signs = {True: 1, False: -1, None: 0}
    return {
        "question": 0 if shot.active_fork is None else int(tree.levels[shot.active_fork]) + 1,
        "answer": signs[_answer(shot)],
        "agrees": signs[verdict_of(tree, shot)],
        "fidelity": fidelity.training if fidelity.held_out is None else fidelity.held_out,
    }


def _said(model: Model, shot: Shot, frame: Frame) -> str:
    tree, words = model.assets.tree, frame.words
    if shot.topic == "title":
        return title_of(words)
    if shot.topic:
        return sentences.sentence(model.assets, words, shot.topic, shot.journey)
    concept = None if shot.active_fork is None else tree.nodes[shot.active_fork].concept
    return "" if concept is None else sentences.question(tree, words, concept, _answer(shot))


def _answer(shot: Shot) -> bool | None:
    return next((bool(test.present) for test in shot.written_answers if test.node == shot.active_fork), None)
