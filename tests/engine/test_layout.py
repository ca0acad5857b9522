import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pellucid.common.errors import UserError
from pellucid.engine import (
    STRIP,
    Camera,
    Cue,
    Frame,
    Label,
    Line,
    LookParams,
    Page,
    Scene,
    Words,
    chosen,
    cued,
    rgb,
    shares,
    validated,
)

sentences = st.lists(st.sampled_from(["a", "photograph", "سلحفاة", "x" * 40, "of"]), min_size=1, max_size=40).map(
    " ".join
)
cues = st.lists(st.tuples(st.sampled_from("abc"), st.floats(0, 9), st.floats(0.1, 3)), max_size=8).map(
    lambda rows: sorted((Cue(*row) for row in rows), key=lambda cue: cue.start)
)


def extent(texts):
    boxes = np.array([text.extents(Camera())[0] for text in texts])
    return np.array([*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)])


@given(sentences, sentences, st.floats(0.3, 3), st.sampled_from(["left", "center", "right"]))
def test_a_labels_box_is_the_room_that_its_texts_take(first, second, wrap, align):
    label = Label.of([Line(first, 0.1), Line(" "), Line(second, 0.05)], wrap).at(0.2 - 0.3j, align)
    assert extent(Scene(label).batches) == pytest.approx(label.box)
    assert label.width <= wrap


@given(sentences, st.floats(9 / 16, 32 / 9))
def test_a_page_stacks_controls_hint_sentence_and_stage(text, aspect):
    page = Page.of(LookParams(), aspect)
    hint, sentence, footnote = (extent(setting(text)) for setting in (page.aside, page.sentence, page.footnote))
    assert page.box.bottom + STRIP < hint[1] < hint[3] < sentence[1] < sentence[3] < page.stage.bottom
    assert page.box.bottom < footnote[1] < footnote[3] < sentence[1] + 1e-9
    assert max(hint[2], sentence[2], footnote[2]) < page.box.right


def test_hints_take_turns_and_pause_only_while_nobody_is_there():
    page, words = Page.of(LookParams(), 1), Words({"tap": "Tap", "hold": "Hold"})

    def said(presence, live=True):
        frames = (Frame(time, live=live, words=words) for time in (9, 17, 25, 33))
        return [[text.texts[0] for text in page.hint(["tap", "hold"], frame, presence)] for frame in frames]

    assert said(0) == [["Tap"], [], ["Hold"], []]
    assert all(said(1)) and not any(said(1, live=False))


@given(cues, cues, st.floats(0, 12))
def test_shares_add_up_and_a_new_cue_makes_no_jump(script, visit, time):
    script = [Cue("first", -2, 1), *script]
    before = shares(script, time, visit, time)
    assert sum(before.values()) == pytest.approx(1)
    for shown in ("new", None):
        assert shares(script, time, cued(visit, [Cue(shown, time, 1)], time), time) == pytest.approx(before)
    assert shares(script, time, cued(visit, [Cue(None, time, 1)], time), time + 2) == shares(script, time)


def test_a_name_wins_over_a_number_however_it_is_typed():
    assert [chosen("class", wanted, ["2", "Pâquerette d'été", "x"]) for wanted in (2, 3, "PA\u0302QUERETTE_D'ÉTÉ")] == [
        0,
        2,
        1,
    ]
    assert chosen("photo", "002", ["", ""]) == 1
    with pytest.raises(UserError, match="no class '0'.*1 to 1"):
        chosen("class", 0, ["a"])


def test_colours_may_have_names_and_choices_any_letter_case():
    assert rgb("Gold") == pytest.approx(rgb("#ffd700"))
    assert validated(LookParams, {"theme": "Paper"}).theme == "paper"


def test_a_cue_of_no_length_is_a_cut():
    assert [shares([Cue("a", -1, 1), Cue("b", 2, 0)], time) for time in (2.0, 2.001)] == [{"a": 1}, {"b": 1}]


def test_a_page_takes_parameters_that_hold_a_list():
    class Listing(LookParams):
        names: list[str]

    assert Page.of(Listing(names=["a"]), 2).box == (-2, -1, 2, 1)
