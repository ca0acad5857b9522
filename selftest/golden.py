"""The built-in pieces against their golden pictures, which Mesa's software rasteriser drew.

To accept a new look, run `python -m pellucid.selftest.golden` in a checkout, and open the pictures.
"""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.engine.render import Renderer
from pellucid.explainers.perceptron import study_of, train_point
from pellucid.explainers.study import Study
from pellucid.selftest.checks import Check
from pellucid.sketches.catalog import load_piece

_FOLDER = Path(__file__).parent / "pictures"
_ROUNDING, _GROSS = 2, 24
"""In code values: a difference that is not counted, and one that fails by itself."""
_MOST_PERCENT = 0.5


class Golden(NamedTuple):
    """A moment of a piece, at a size in pixels."""

    piece: str
    size: tuple[int, int]
    settings: dict[str, Any]
    time: float | None = None
    """Seconds from the start, or None for its best moment."""


GOLDENS = {
    "perceptron-closed": Golden("perceptron", (256, 144), {}),
    "perceptron-open": Golden("perceptron", (256, 144), {"layer": 3}),
    "perceptron-paper": Golden("perceptron", (144, 256), {"theme": "paper"}),
    "lens": Golden("lens", (256, 144), {"layout": "constellation"}),
    # Before a photograph joins the tree. At this size its beads would merge into a thumbnail of it.
    "acdte": Golden("acdte", (256, 144), {}, 45.6),
}


def golden_checks(renderer: Renderer) -> list[Check]:
    """A comparison with each golden picture."""
    unit = "% of values differ"
    return [Check(f"Golden {name}", partial(_percent_changed, renderer, name), _MOST_PERCENT, unit) for name in GOLDENS]


def _percent_changed(renderer: Renderer, name: str) -> float:
    with Image.open(_FOLDER / f"{name}.png") as golden:
        differences = abs(_drawn(renderer, GOLDENS[name]) - np.asarray(golden, int))
    percent = float(100 * (differences > _ROUNDING).mean())
    if differences.max() > _GROSS:
        raise ValueError(f"{percent:.3g} % of values differ, by up to {differences.max()} (at most {_GROSS}).")
    return percent


def _drawn(renderer: Renderer, golden: Golden) -> NDArray[np.uint8]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        source = golden.piece
        if source == "perceptron":  # A fixed example, whose picture does not depend on how seeds are drawn.
            source = str(Path(scratch, "example.study"))
            study_of(train_point(0.5, -0.6, (0.8, -0.2), rate=0.1, activation="identity"), 0).save(Path(source))
        piece = load_piece(Description(source, seed=1, settings=golden.settings))
        if isinstance(piece.study, Study):  # The picture is the same whether or not photographs are installed.
            piece = replace(piece, study=replace(piece.study, shows_linked_photos=False))
        player = Player([piece], golden.size[0] / golden.size[1], live=False)
        time = player.performance.best_moment if golden.time is None else golden.time
        return renderer.render(player.scenes(time), golden.size)


def _write_goldens() -> None:
    with Renderer() as renderer:
        for name, golden in GOLDENS.items():
            Image.fromarray(_drawn(renderer, golden)).save(_FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    _write_goldens()
