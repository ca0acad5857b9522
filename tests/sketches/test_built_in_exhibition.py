"""Learn, See, Doubt: its parts, its travelling photograph, its variety and its languages."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest

from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.engine.venue.exhibition import BUILT_IN_FILE, read_exhibition
from pellucid.engine.venue.programme import load_programme
from pellucid.engine.venue.translations import TAGS, shipped_translation
from pellucid.engine.words import BLANK, NUMBER_WORDS
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.photographs import album_of, link_of_reading

PIECES = ["perceptron", "mlp", "mirror", "lens", "acdte"]
ROUNDS = 7


@pytest.fixture(scope="module")
def programme():
    return load_programme(read_exhibition(BUILT_IN_FILE), load_piece)


@pytest.fixture(scope="module")
def hour(programme):
    """By piece, its performances in an hour of rounds."""
    return {one.name: [one.piece.perform(number) for number in range(ROUNDS)] for one in programme.exhibits}


def test_a_round_has_a_title_three_parts_and_credits(programme):
    player = Player(programme, 16 / 9)
    assert player.round_seconds * (ROUNDS + 1) > 3600
    said = [(player.subtitles(time)[0], player.name) for time in np.arange(1, player.round_seconds - 7, 2.0)]
    assert list(dict.fromkeys(name for _, name in said)) == ["title", *PIECES, "credits"]
    parts = {(text.partition("\n")[0], name) for text, name in said}
    assert {("Learn", "perceptron"), ("See", "mirror"), ("Doubt", "acdte")} <= parts


def test_every_piece_has_a_motif_to_grow_from(programme):
    assert all(piece.sketch.motif for piece in programme.pieces)


def test_one_photograph_travels_through_see_and_doubt_and_another_in_each_round(hour):
    links = []
    for mirror, lens, rules in zip(hour["mirror"], hour["lens"], hour["acdte"], strict=True):
        links.append(link := link_of_reading(mirror.piece.study, mirror.model.readings[0]))
        opening = lens.model.tour[0]
        assert album_of(lens.model.assets.lens.classes[opening.class_index]).row_of(link) == opening.row is not None
        assert album_of(rules.model.assets.tree.explanation).row_of(link) == rules.model.start.followed
    assert len(set(links)) == ROUNDS


def test_an_hour_repeats_no_performance_and_visits_all_ten_classes(hour):
    for name in PIECES:
        assert len({json.dumps(performance.starting_numbers()) for performance in hour[name]}) == ROUNDS, name
    assert len({visit.class_index for performance in hour["lens"] for visit in performance.model.tour}) == 10


@pytest.mark.parametrize("tag", TAGS)
def test_a_translation_has_each_line_that_visitors_can_read_and_no_other(programme, tag):
    every = [*programme.readable_words().values(), load_piece(Description("title")).words.readable()]
    sentences = {text for words in every for key, text in words.sentences.items() if key not in NUMBER_WORDS}
    translation = shipped_translation(tag)
    assert translation.sentences.keys() == sentences
    assert translation.names.keys() == {name for words in every for name in words.names.values()}
    for english, translated in translation.sentences.items():
        assert set(BLANK.findall(translated)) == set(BLANK.findall(english)), english


def test_visitors_are_told_that_german_and_french_are_machine_translated(programme):
    notes = [words.sentences["translation_note"] for words in programme.control_words]
    assert notes == ["", "Maschinell übersetzt", "Traduction automatique"]
    assert "Seestern" in programme.words_by_section(1)["lens"].names.values()
    assert programme.words_by_section(2)["lens"].number(1234.5, 1) == "1\u00a0234,5"


def test_a_venue_corrects_one_line_and_keeps_the_rest(pellucid):
    assert pellucid("new", "show.toml").status == 0
    assert pellucid("words", "show.toml", "--language", "de", "-o", "all.toml").status == 0
    assert tomllib.loads(Path("all.toml").read_text("utf-8"))["perceptron"]["words"]["title"] == "Perzeptron"
    Path("de.toml").write_text('[lens.words]\ntitle = "Lupe"', "utf-8")
    text = Path("show.toml").read_text("utf-8").replace('language = "de"', 'language = "de"\nwords = "de.toml"')
    Path("show.toml").write_text(text.replace('piece = "mlp"', 'piece = "mlp"\ntitle = "Web"'), "utf-8")
    german = load_programme(read_exhibition(Path("show.toml")), load_piece).words_by_section(1)
    assert [german[name]("title") for name in PIECES] == ["Perzeptron", "Web", "Spiegel", "Lupe", "Regeln"]


def test_an_edited_copy_of_a_shipped_study_keeps_its_translated_names(pellucid):
    assert pellucid("edit", "acdte", "--name", "class-0=Our cat", "-o", "ours.study").status == 0
    assert pellucid("words", "ours.study", "--language", "de", "-o", "de.toml").status == 0
    assert {"Our cat", "Elefant"} <= set(tomllib.loads(Path("de.toml").read_text("utf-8"))["names"].values())


def test_a_translation_outlives_a_part_that_is_taken_out(pellucid):
    Path("de.toml").write_text('[words]\ntitle = "Netz"\npart = "Lernen"\npart_text = "Immer wieder."', "utf-8")
    Path("show.toml").write_text('pieces = [{piece = "mlp"}]\nlanguages = [{name = "D", words = "de.toml"}]', "utf-8")
    german = load_programme(read_exhibition(Path("show.toml")), load_piece).words_by_section()["mlp"]
    assert german("title") == "Netz" and "part" not in german.sentences


def test_a_language_without_a_machine_translation_is_refused(pellucid):
    assert pellucid("words", "lens", "--language", "sv", "-o", "a.toml").refused("only into de and fr")
