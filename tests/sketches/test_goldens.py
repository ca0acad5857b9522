"""Every shot of the mirror, LENS and ACDTE, in both themes, against the pictures in tests/golden.

To accept a new look, run these tests with PELLUCID_ACCEPT=1, and open the pictures.
"""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.sketches.catalog import load_piece

WIDTH, HEIGHT, COLUMNS = 256, 144, 4
# Seconds into the default performance, with any settings that the shot needs.
SHOTS = {
    "mirror": {
        "title": 1.0,
        "likeness": 9.0,
        "sinking": 18.0,
        "parts": 30.0,
        "things": 40.0,
        "open": 56.0,
        "concept": 72.0,
        "rubbed": 90.0,
    },
    "lens": {
        "title": 1.0,
        "noise": 2.7,
        "forming": 8.0,
        "drifting": 15.5,
        "constellation": 22.5,
        "photo": 30.5,
        "concept": 38.7,
        "steps": 46.5,
        "bridge": 55.0,
        "map": 77.3,
        "closing noise": 93.4,
        "plate": (17.0, {"layout": "plate"}),
    },
    "acdte": {
        "title": 1.0,
        "threads": 6.4,
        "colours": 10.6,
        "choice": 14.6,
        "asking": 18.6,
        "pictures": 23.6,
        "combing": 29.0,
        "fidelity": 38.6,
        "follow": 40.5,
        "question": 56.3,
        "answer": 58.6,
        "verdict": 67.6,
        "overview": 73.2,
        "doubt": 77.0,
        "outcome": 84.5,
        "strays": 87.2,
        "stray on its way": 89.9,
        "stray's verdict": 96.9,
        "levels": 103.0,
        "unravelling": 110.0,
    },
}


def drawn(renderer, piece, theme, moment):
    time, settings = moment if isinstance(moment, tuple) else (moment, {})
    player = Player([load_piece(Description(piece, settings={"theme": theme, **settings}))], WIDTH / HEIGHT)
    return renderer.render(player.scenes(time), (WIDTH, HEIGHT))


@pytest.mark.parametrize("theme", ["dark", "paper"])
@pytest.mark.parametrize("piece", SHOTS)
def test_every_shot_is_as_it_was(renderer, piece, theme):
    file = Path(__file__).parents[1] / "golden" / f"{piece}-{theme}.webp"
    shots = np.stack([drawn(renderer, piece, theme, moment) for moment in SHOTS[piece].values()])
    if os.environ.get("PELLUCID_ACCEPT"):
        rows = [np.hstack(row) for row in shots.reshape(-1, COLUMNS, HEIGHT, WIDTH, 3)]
        Image.fromarray(np.vstack(rows)).save(file, lossless=True)
    sheet = np.asarray(Image.open(file), int).reshape(-1, HEIGHT, COLUMNS, WIDTH, 3)
    differences = abs(sheet.swapaxes(1, 2).reshape(shots.shape) - shots)
    # Drivers round differently, by a code value or two.
    changed = [name for name, one in zip(SHOTS[piece], differences, strict=True) if (one > 2).mean() > 0.002]
    assert not changed
