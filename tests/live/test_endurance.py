"""Short versions of benchmarks/flashes.py and benchmarks/soak.py."""

import numpy as np
import pytest
from exhibits import programme, witness
from flash_oracle import HANDS, drumming, flashes_under, most_flashes, tapping_everywhere
from stage import FRAME, key

from pellucid.engine import Ellipses, Scene, Text


def test_the_oracle_counts_a_known_strobe_and_ignores_a_faint_one():
    lit = np.arange(60) * FRAME * 5 % 1 < 0.49
    assert most_flashes(np.ones((60, 9, 16, 3)) * 255 * lit[:, None, None, None]) == 5
    assert most_flashes(np.ones((60, 9, 16, 3)) * 60 * lit[:, None, None, None]) == 0


def test_the_oracle_counts_a_red_strobe_that_hardly_changes_the_light():
    lit = (np.arange(60) * FRAME * 5 % 1 < 0.49)[:, None, None, None]
    grey = np.full((60, 9, 16, 3), 127)
    assert most_flashes(np.where(lit, (255, 0, 0), grey)) == 5
    assert most_flashes(np.where(lit, (200, 100, 100), grey)) == 0


@pytest.mark.parametrize("hand", [drumming, tapping_everywhere])
def test_even_a_sketch_that_flashes_at_every_tap_stays_within_three_a_second(stage, hand):
    def view(model, state, frame):
        return Scene(background="#fff" if state and frame.time - state[-1].time < 0.05 else "#000")

    screen = stage(programme(witness(view=view), controls=False))
    assert 1 <= flashes_under(hand, screen, 3) <= 3


@pytest.mark.parametrize(("piece", "hand"), [*(("perceptron", hand) for hand in HANDS), ("mlp", tapping_everywhere)])
def test_frantic_hands_neither_flash_a_split_ground_nor_lose_it(stage, piece, hand):
    screen = stage(programme(piece, witness(background="#f2eee6")))
    screen.wait(screen.player.best_moment)
    assert flashes_under(hand, screen, 2.5) <= 3
    assert screen.pixels.std() > 1


def test_opengl_objects_level_off_over_changes_of_piece_and_size(stage):
    def view(model, state, frame):
        return Scene(Ellipses(rx=0.3, blur=frame.time % 0.2), Text("Always the same"))

    screen, counts = stage(programme(witness("a", view=view), witness("b", view=view))), []
    for change in range(300):
        screen.loop.screen._window.size = (96 + change % 5 * 16, 72 + change % 3 * 24)
        key("page down")
        screen.run(0.6, 0.6)
        counts.append(screen.loop.screen.renderer.live_objects)
    assert counts[-1] <= counts[100] * 1.05
