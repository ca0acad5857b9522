"""Small sketches and exhibitions, which cost almost nothing to draw."""

from pellucid.engine import BaseParams, Ellipses, Scene, Sketch, Words, validated
from pellucid.engine.piece import Piece
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import load_programme
from pellucid.sketches.catalog import load_piece

SWITCH = """
from pellucid.engine import Scene, Sketch, Tap

def view(model, lit, frame):
    return Scene(background="#ffffff" if lit else "#0000ff")

sketch = Sketch(view, duration=60, state=False, react=lambda model, lit, gesture: lit ^ isinstance(gesture, Tap))
"""


def plain(color="#0000ff", duration=60):
    """The source of a sketch of one colour."""
    return (
        "from pellucid.engine import Scene, Sketch\n"
        f"sketch = Sketch(lambda model, state, frame: Scene(background={color!r}), duration={duration})\n"
    )


def witness(name="witness", duration=10, background="#06070c", **changes):
    """A piece whose state lists the gestures that it got, and whose scenes carry their frame and model."""

    def view(model, state, frame):
        scene = Scene(Ellipses(x=0.5, rx=0.2, name="dot"), background=background)
        scene.seen = (name, model, frame)
        return scene

    words = {"title": name.title(), "wall_text": f"All about {name}."}
    settings = {"state": (), "react": lambda model, state, gesture: (*state, gesture), "words": words, "view": view}
    sketch = Sketch(duration=duration, **settings | changes)
    return Piece(name, sketch, BaseParams(), Words(sketch.words))


def piece_showing(study, sketch, seed=1, **settings):
    """Of a study that is in no file."""
    words = Words(sketch.words, {key: name.text for key, name in study.names.items()})
    return Piece(study.kind, sketch, validated(sketch.params, settings), words, study, seed)


def programme(*pieces, stays=(), **settings):
    """Of loaded pieces, or of built-in ones by name."""
    loaded = {piece.name: piece for piece in pieces if not isinstance(piece, str)}
    entries = [{"piece": getattr(piece, "name", piece)} for piece in pieces]
    for entry, stay in zip(entries, stays, strict=False):
        entry["duration"] = stay
    exhibition = Exhibition.model_validate({"pieces": entries, **settings})
    return load_programme(exhibition, lambda description: loaded.get(description.sketch) or load_piece(description))


def kinds(gestures):
    return [type(gesture).__name__ for gesture in gestures]


def scene_at(player, time=None):
    return player.scenes(player.performance.best_moment if time is None else time)[0][0]
