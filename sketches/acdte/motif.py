"""The marks that join the piece to its neighbours in an exhibition: sparks arrive, and threads leave."""

from pellucid.engine import Frame, Motif, Page
from pellucid.sketches.acdte.drawing.strays import stray_threads, title_sparks
from pellucid.sketches.acdte.layout.tree_layout import lay_out_tree
from pellucid.sketches.acdte.model import Model
from pellucid.sketches.acdte.state import State


def motif(model: Model, state: State, frame: Frame) -> Motif:
    """The first frame is also the last. Its sparks stand for the beginning, and its loose threads for the end."""
    assets, style = model.assets, model.assets.style
    layout = lay_out_tree(assets.tree, Page.of(assets.params, frame.aspect))
    if frame.playhead < model.script.duration / 2:
        return Motif(*title_sparks(assets, layout), radius=style.opening.spark_radii[0])
    _, loose = stray_threads(assets, layout)
    return Motif(loose.x + 1j * loose.y, loose.color[:, 0], style.threads.stray_width / 2, loose.opacity.max(axis=1))
