"""The most general and red flashes in any second, by WCAG's definitions: left alone, and under frantic hands.

python benchmarks/flashes.py [EXHIBITION]     one round without a touch, and then each piece under each hand
"""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")
sys.path.append(str(Path(__file__).parents[1] / "tests"))

import numpy as np
from flash_oracle import HANDS, rates_under
from stage import FRAME, staged

from pellucid.cli.piece_options import DEFAULTS
from pellucid.engine import Floats
from pellucid.engine.venue.programme import Programme

SECONDS, LIMIT = 4, 3


def left_alone(programme: Programme) -> Iterator[tuple[str, Floats]]:
    """One round with its passages, piece by piece. Each second counts for the piece that is on when it begins."""
    names = []
    with staged(programme) as stage:
        rates = rates_under(lambda *_: names.append(stage.player.name), stage, stage.player.round_seconds + 2)
    for name in dict.fromkeys(names):
        own = rates * (np.array(names[: len(rates)]) == name)[:, None]
        yield f"{name}, left alone (worst at {own.max(axis=1).argmax() * FRAME:.0f} s)", own.max(axis=0)


def handled(programme: Programme, moments: list[float]) -> Iterator[tuple[str, Floats]]:
    """Each piece that answers a touch under each hand, which begins at each of these shares of its length."""
    for index, exhibit in enumerate(programme.exhibits):
        for hand in HANDS if exhibit.piece.sketch.react else ():
            rates = []
            for moment in moments:
                with staged(programme, first=index) as stage:
                    stage.run(wait := moment * stage.player.performance.duration, wait / 2)
                    rates.append(rates_under(hand, stage, SECONDS).max(axis=0))
            yield f"{exhibit.name}, {hand.__name__.replace('_', ' ')}", np.max(rates, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("exhibition", nargs="?")
    parser.add_argument("--only", choices=("alone", "hands"))
    parser.add_argument("--moments", type=float, nargs="+", default=[0.12, 0.45, 0.8], help="when the hands begin")
    options = parser.parse_args()
    programme, worst = DEFAULTS.load_all(options.exhibition).programme, 0.0
    for kind, trials in (("alone", left_alone(programme)), ("hands", handled(programme, options.moments))):
        for trial, (general, red) in trials if options.only in (None, kind) else ():
            print(f"{trial}: {general:g} general, {red:g} red", flush=True)
            worst = max(worst, general, red)
    sys.exit(int(worst > LIMIT))


if __name__ == "__main__":
    main()
