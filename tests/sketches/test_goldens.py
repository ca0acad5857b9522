"""Every shot of the mirror, LENS and ACDTE, in both themes, against the pictures in tests/golden.

At this size a photograph's beads would merge into a thumbnail of it, so here they are shuffled.
To accept a new look, run these tests with PELLUCID_ACCEPT=1, and open the pictures.
"""

import os
import re
from collections import ChainMap
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.photographs.links import link_table

WIDTH, HEIGHT, COLUMNS = 256, 144, 4
# Seconds into the default performance, with any settings that the shot needs.
SHOTS = {
    "mirror": {
        "title": 1.0,
        "named": 9.0,
        "patterns": 24.5,
        "close-up": 37.0,
        "things": 45.0,
        "open": 52.0,
        "another": 57.0,
        "rubbed": 75.0,
    },
    "lens": {
        "title": 3.0,
        "beads": 5.8,
        "photograph": 11.0,
        "named": 17.0,
        "torn": 23.0,
        "patches": 28.5,
        "melting": 31.6,
        "wall": 46.7,
        "gathering": 53.7,
        "sparks": 65.6,
        "reminder": 75.6,
        "unexplained": 84.0,
        "map": (17.0, {"layout": "map"}),
        "concept": (17.0, {"layout": "concept"}),
        "steps": (17.0, {"open": 1}),
        "plate": (17.0, {"layout": "plate"}),
    },
    "acdte": {
        "title": 1.5,
        "photograph": 6.6,
        "both machines": 16.6,
        "torn": 21.0,
        "concepts": 27.1,
        "thread": 29.8,
        "combing": 39.6,
        "fidelity": 53.6,
        "guess": 60.6,
        "wrong turn": 68.6,
        "verdict": 81.6,
        "strays": 91.6,
    },
}


def shuffled(grids):
    """The cells of the last two axes, in another order."""
    cells = grids.reshape(*grids.shape[:-2], -1)
    return cells[..., np.random.default_rng(0).permutation(cells.shape[-1])].reshape(grids.shape)


@pytest.fixture(autouse=True)
def shuffled_beads(monkeypatch):
    beads = link_table().beads
    monkeypatch.setattr(link_table(), "beads", lambda link: None if beads(link) is None else shuffled(beads(link)))


def with_shuffled_readings(study):
    """A copy, so that no other test meets what a piece has cached for it."""
    names = [name for name in study.arrays if re.fullmatch(r"stored-\d+/stage-[12]", name)]
    return replace(study, arrays=ChainMap({name: shuffled(study.arrays[name]) for name in names}, study.arrays))


def drawn(renderer, name, theme, moments):
    study = with_shuffled_readings(load_piece(Description(name)).study)
    for moment in moments:
        time, settings = moment if isinstance(moment, tuple) else (moment, {})
        piece = replace(load_piece(Description(name, settings={"theme": theme, **settings})), study=study)
        yield renderer.render(Player([piece], WIDTH / HEIGHT).scenes(time), (WIDTH, HEIGHT))


@pytest.mark.parametrize("theme", ["dark", "paper"])
@pytest.mark.parametrize("piece", SHOTS)
def test_every_shot_is_as_it_was(renderer, piece, theme):
    file = Path(__file__).parents[1] / "golden" / f"{piece}-{theme}.webp"
    shots = np.stack(list(drawn(renderer, piece, theme, SHOTS[piece].values())))
    if os.environ.get("PELLUCID_ACCEPT"):
        rows = [np.hstack(row) for row in shots.reshape(-1, COLUMNS, HEIGHT, WIDTH, 3)]
        Image.fromarray(np.vstack(rows)).save(file, lossless=True)
    sheet = np.asarray(Image.open(file), int).reshape(-1, HEIGHT, COLUMNS, WIDTH, 3)
    differences = abs(sheet.swapaxes(1, 2).reshape(shots.shape) - shots)
    # Drivers round differently, by a code value or two.
    changed = [name for name, one in zip(SHOTS[piece], differences, strict=True) if (one > 2).mean() > 0.002]
    assert not changed
