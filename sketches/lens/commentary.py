"""What the piece is saying, and its main numbers, for subtitles and show control."""

from pellucid.engine import Frame, clearest, ease, shares, title_of
from pellucid.sketches.chords import CHORD_NOTES
from pellucid.sketches.lens import sentences
from pellucid.sketches.lens.model import Model
from pellucid.sketches.lens.script import NEVER_OPEN, WITHOUT_CLASS, Shot
from pellucid.sketches.lens.state import State


def sentence(model: Model, state: State, frame: Frame) -> str:
    """The title, or the sentence of the shot that shows most."""
    shot, share = _leading(model, state, frame)
    text = title_of(frame.words) if shot.kind == "title" else sentences.sentence(model.assets, frame.words, shot)
    return clearest([(text, ease(share, 0.55, 1))])


def numbers(model: Model, state: State, frame: Frame) -> dict[str, float]:
    """The class in view and the concept in front, counted from 1, with its share and those of the first five."""
    shot, _ = _leading(model, state, frame)
    concepts = [concept.share for concept in model.assets[shot.class_index].concepts]
    first = {f"share_{rank + 1}": concepts[rank] if rank < len(concepts) else 0.0 for rank in range(CHORD_NOTES)}
    found = {"class": shot.class_index + 1, "concept": shot.rank + 1, "share": concepts[shot.rank], **first}
    return dict.fromkeys(found, 0.0) if shot.kind in WITHOUT_CLASS else found


def _leading(model: Model, state: State, frame: Frame) -> tuple[Shot, float]:
    """The shot whose words show most, with their share."""
    longest = model.assets.style.timing.sentence_seconds
    shown = shares(model.script.cues, frame.playhead, state.cues, frame.time, longest)
    shot = max(shown, key=shown.__getitem__)
    opened = state.handling.pose(frame.time, model.assets.params.open or 0.0).open * (
        1 - state.camera.share(frame.time)
    )
    return shot.opened if opened > 0.5 and shot.kind not in NEVER_OPEN else shot, shown[shot]
