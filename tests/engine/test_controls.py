import math
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest
from exhibits import kinds, programme, witness
from hypothesis import given
from hypothesis import strategies as st

from pellucid.engine import ITALIC, STRIP, Action, Ellipses, LookParams, Page, Scene, Split, Step, Tap, Text
from pellucid.engine.playing.commands import About, Press
from pellucid.engine.playing.controls.buttons import ButtonPage, Offer
from pellucid.engine.playing.controls.row import Strip, row_of, untouched_row
from pellucid.engine.playing.player import Player
from pellucid.engine.venue.exhibition import ScreenSettings

LANGUAGES = [{"name": "English"}, {"name": "Deutsch"}, {"name": "Français"}]
NOTE = "Maschinell übersetzt"
LONG_ACTIONS = {
    label: Action(name=label)
    for label in ("Alle Beispiele wieder entfernen", "Eine andere Fotografie zeigen", "Verarbeitungsstufen ansehen")
}


class Visitor:
    """Finds buttons by reading the picture."""

    def __init__(self, shown, aspect=16 / 9):
        self.player, self.time = Player(shown, aspect, live=True), 6.0

    def labels(self, above=-math.inf):
        scene, _ = self.player.scenes(self.time)[-1]
        texts = (batch for batch in scene.batches if isinstance(batch, Text) and batch.gain > 0.5)
        return {batch.texts[0]: (batch.x[0], batch.y[0]) for batch in texts if batch.y[0] > above}

    def touch(self, x=0.0, y=0.5):
        self.player.handle(Press(x=x, y=y), self.time)
        self.player.handle(Tap(x=x, y=y), self.time + 0.4)
        self.time += 2

    def tap(self, *labels):
        for label in labels:
            self.touch(*self.labels()[label])


def test_the_row_appears_at_a_touch_and_turns_to_the_named_piece():
    visitor = Visitor(programme(*(witness(name, 100) for name in ("one", "two", "three"))))
    assert visitor.labels().keys() == {"About"}
    visitor.touch()
    assert visitor.labels().keys() == {"Three", "About", "More", "Two"}
    visitor.tap("Three")
    assert visitor.player.name == "three" and visitor.player.state == ()


def test_a_button_that_was_not_yet_there_is_not_pressed():
    first, second = (Visitor(programme(witness("one"), witness("two"))) for _ in range(2))
    first.touch()
    second.touch(*min(first.labels().values()))
    assert second.player.name == "one" and second.player.state == () and "More" in second.labels()


def test_languages_and_about_answer_the_very_first_touch_and_a_machine_translation_says_so():
    shown = noted(programme(witness(duration=500), languages=LANGUAGES), 1)
    visitor = Visitor(shown)
    assert visitor.labels().keys() == {"English", "Deutsch", "Français", "About"}
    visitor.tap("Deutsch")
    labels = visitor.labels()
    assert visitor.player.visitor.language == 1 and labels[NOTE][0] == pytest.approx(labels["Deutsch"][0])
    visitor.tap("About")
    assert visitor.labels(above=-0.8).keys() == {"Witness", NOTE, "All about witness."}
    visitor = Visitor(shown)
    visitor.tap("About")
    assert visitor.labels(above=-0.8).keys() == {"Witness", "All about witness."}
    visitor.tap("Back")
    assert visitor.labels(above=-0.8) == {} and visitor.player.state == ()


def test_the_row_has_the_actions_of_the_moment_and_sends_their_gestures():
    def actions(model, state, frame):
        return {"Undo": Action(name="undo")} if len(state) > 1 else {"Again": Action(name="again"), "On": Step()}

    visitor = Visitor(programme(witness(actions=actions)))
    visitor.touch()
    visitor.tap("Again", "Undo")
    assert [gesture.name for gesture in visitor.player.state[1:]] == ["again", "undo"]
    assert "Again" not in visitor.labels()


def test_two_people_at_once_each_get_a_ripple_and_the_button_that_they_landed_on():
    def actions(model, state, frame):
        return {"Undo": Action(name="undo")} if state else {"Left": Action(name="left"), "Right": Action(name="right")}

    visitor = Visitor(programme(witness(actions=actions)))
    visitor.player.handle(Press(), 4)
    places = [visitor.labels()[label] for label in ("Left", "Right")]
    for kind, time in ((Press, 6.0), (Tap, 6.2)):
        for finger, (x, y) in enumerate(places):
            visitor.player.handle(kind(x=x, y=y, finger=finger), time)
    assert [gesture.name for gesture in visitor.player.state] == ["left", "right"]
    for finger, x in enumerate((-1, 1)):
        visitor.player.handle(Press(x=x, y=0.5, finger=finger), 9)
    rings = [one for one in visitor.player.scenes(9.02)[0][0].batches if isinstance(one, Ellipses) and one.y[0] == 0.5]
    assert [ring.x[0] for ring in rings] == [-1, 1]


def test_taps_alone_do_what_every_gesture_does():
    visitor = Visitor(programme(witness()))
    visitor.touch()
    visitor.tap("More", "Choose", "Look inside", "Move it", "↑", "Back")
    visitor.tap("Look closer", "+", "←", "Back", "Point at something")
    visitor.touch(0.5, 0)
    *_, drag, zoom, pan, hold = visitor.player.state
    assert kinds(visitor.player.state) == ["Tap", "Step", "Toggle", "Drag", "Pinch", "Pinch", "Hold"]
    assert drag.dy > 0 and zoom.scale > 1 and pan.dx > 0 and hold.hit.name == "dot"


def test_one_tap_switches_language_and_idleness_warns_then_switches_back():
    shown = programme(witness(duration=500), languages=LANGUAGES)
    english = shown.exhibits[0].words[0]
    german = replace(english, sentences={"title": "Zeuge", "wall_text": "Alles."})
    visitor = Visitor(replace(shown, exhibits=(shown.exhibits[0]._replace(words=(english, german, english)),)))
    visitor.touch()
    visitor.tap("Deutsch")
    assert {"English", "Français"} <= visitor.labels().keys()
    visitor.tap("About")
    assert {"Zeuge", "Alles."} <= visitor.labels().keys()
    visitor.time += 26
    assert "Touch to stay here" in visitor.labels()
    visitor.time += 20
    visitor.touch()
    visitor.tap("About")
    assert "Witness" in visitor.labels()


def test_the_invitation_comes_and_goes_in_different_places():
    visitor, places = Visitor(programme(witness())), []
    for visitor.time in range(0, 600, 7):
        places.append(visitor.labels().get("Touch to explore"))
    assert places.count(None) > len(places) / 2 and len(set(places)) > 3


def test_a_piece_with_hints_of_its_own_gets_no_second_invitation():
    visitor = Visitor(programme(witness(words={"wall_text": "All.", "hint_tap": "Tap the dot"})))
    for visitor.time in range(0, 64, 3):
        assert visitor.labels().keys() == {"About"}


def test_about_stays_but_never_for_long_in_one_place():
    visitor, places = Visitor(programme(witness())), []
    for visitor.time in range(5, 1800, 30):
        places.append(visitor.labels()["About"])
    assert max(map(places.count, places)) <= 5


def test_exports_and_plain_sketches_get_no_controls():
    plain = witness(react=None, words={})
    for player in (Player([witness()], 1), Player([plain], 1, live=True)):
        assert len(player.scenes(16)[0][0].batches) == 1
        player.handle(Press(), 17)
        assert len(player.scenes(17.2)[0][0].batches) == 1


@given(
    st.floats(9 / 21, 32 / 9),
    st.floats(13, 100),
    st.floats(0, 1150),
    st.sampled_from([*get_args(ButtonPage), "untouched"]),
    st.integers(0, 3),
    st.integers(0, 50),
)
def test_buttons_stand_in_one_line_20_mm_apart_in_the_picture_and_within_reach(
    aspect, inches, bottom_edge, page, language, turn
):
    strip = Strip(aspect, ScreenSettings(diagonal_inches=inches, bottom_edge_mm=bottom_edge), ITALIC)
    height_mm = inches * 25.4 / math.hypot(aspect, 1)
    half_height = max(1 / aspect, 1)
    mm = height_mm / 2 / half_height
    offer = Offer(crowded(), 0, (2, 1), language, tuple(LONG_ACTIONS.items()))
    if page == "untouched":
        row, calls = untouched_row(offer, strip, (("Zum Erkunden bitte berühren", "de"),), turn)
    else:
        row, calls = row_of(offer, strip, page, turn), []
    cells = sorted([*row.cells, *calls], key=lambda cell: cell.x)
    for one, other in pairwise(cells):
        assert one.x + one.ink_width / 2 < other.x - other.ink_width / 2
    for cell in cells:
        assert abs(cell.x) + cell.ink_width / 2 < max(aspect, 1) and abs(cell.y) < half_height
        if bottom_edge + height_mm > 500:
            assert 380 <= bottom_edge + (cell.y + half_height) * mm <= 1220
        if bottom_edge + height_mm > 500 and inches >= 24:  # Clear of the hint and the sentence.
            low, high = (cell.y + half_height + by * cell.size / 2 for by in (-1, 1))
            sentence = Page.of(LookParams(), aspect).sentence("A long sentence " * 8).box
            assert high < STRIP + 0.01 or low > sentence.top + half_height
    for cell in row.cells:
        assert {row.at(cell.x + offset / mm, cell.y) for offset in (-9.9, 0, 9.9)} == {cell.button}
    assert row.height * mm >= 19.99 and len({cell.y for cell in row.cells}) == 1


def test_a_very_long_screen_of_unknown_size_keeps_its_controls_under_the_hint():
    offer = Offer(crowded(), 0, (2, 1), 1, ())
    assert row_of(offer, Strip(32 / 9, ScreenSettings(), ITALIC), "home").cells[0].size <= 0.06


@pytest.mark.parametrize("inches", [10, 24])
def test_on_a_narrow_screen_every_action_and_language_is_still_reached(inches):
    offer = Offer(crowded(), 0, (2, 1), 1, tuple(LONG_ACTIONS.items()))
    strip = Strip(9 / 16, ScreenSettings(diagonal_inches=inches), ITALIC)
    rows = (row_of(offer, strip, page, part) for page in ("home", "explore", "languages") for part in range(12))
    labels = {cell.button.label for row in rows for cell in row.cells}
    assert {*LONG_ACTIONS, *(language.name for language in crowded().exhibition.languages)} <= labels


@cache
def crowded():
    languages = [*LANGUAGES, *({"name": name} for name in ("Nederlands", "Español", "Italiano", "Português"))]
    shown = programme(witness("one"), witness("a much longer title"), witness("three"), languages=languages)
    return noted(shown, 1)


def noted(shown, language):
    """With one language marked as machine-translated."""
    words = list(shown.control_words)
    words[language] = replace(words[language], sentences={**words[language].sentences, "translation_note": NOTE})
    return replace(shown, control_words=tuple(words))


def luminances(pixels):
    srgb = pixels / 255
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4) @ (0.2126, 0.7152, 0.0722)


@pytest.mark.parametrize("reading", [False, True])
@pytest.mark.parametrize("ground", ["#06070c", "#f2eee6", "#777777", "#d02020", Split("#06070c", "#f2eee6", 0.9)])
def test_text_has_contrast_on_any_ground_and_over_any_artwork(renderer, ground, reading):
    clutter = Ellipses(x=np.linspace(-2, 2, 30), rx=0.06, ry=2, color=["#ffffff", "#000000"] * 15)
    pieces = (witness(name, 100, view=lambda *_: Scene(clutter, background=ground)) for name in ("one", "two"))
    visitor = Visitor(programme(*pieces))
    visitor.player.handle(About() if reading else Press(), 0)
    mix = visitor.player.scenes(5)
    texts = [batch for batch in mix[-1][0].batches if isinstance(batch, Text)]
    assert len(texts) >= 4
    bare = [
        (Scene([one for one in scene.batches if not isinstance(one, Text)], background=scene.background), weight)
        for scene, weight in mix
    ]
    for text in texts:
        left, bottom, right, top = text.extents(mix[-1][0].camera)[0]
        if text.side == ("right" if left < 0.9 else "left"):
            continue
        window = tuple(round(1080 * units) for units in (left + 16 / 9, 1 - top, right - left, top - bottom))
        inked = luminances(renderer.render(mix, (3840, 2160), window))
        behind = luminances(renderer.render(bare, (3840, 2160), window))
        ink = inked.flat[abs(inked - behind).argmax()]
        ratios = (ink + 0.05) / (behind + 0.05)
        assert np.maximum(ratios, 1 / ratios).min() >= 4.5, text.texts
