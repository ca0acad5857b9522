from pathlib import Path

import numpy as np
import pytest
from export_fixtures import names_in, pixels_of, recipe_in, sketch, tool
from lens_fixtures import made_up_study
from scipy import ndimage

from pellucid.cli.piece_options import DEFAULTS
from pellucid.exports.series import variations


def regions(pixels, color):
    return ndimage.find_objects(ndimage.label(ndimage.binary_erosion((pixels == color).all(axis=2), iterations=3))[0])


def test_a_sheet_has_a_labelled_picture_for_each_combination(pellucid):
    each = ("--each", "ground=#0000ff,#800080", "--each", "radius=0.1..0.3:0.1")
    assert pellucid("sheet", sketch("corner"), "-o", "a.png", *each, "--size", "900x500").status == 0
    sheet = pixels_of("a.png")
    upper, lower = regions(sheet, (0, 0, 255)), regions(sheet, (128, 0, 128))
    assert sheet.shape == (500, 900, 3) and len(upper) == len(lower) == 3
    assert upper[0][0].stop < lower[0][0].start
    cells = sorted(upper, key=lambda cell: cell[1].start)
    whites = [(sheet[cell] == 255).all(axis=2).sum() for cell in cells]
    assert whites == sorted(set(whites))
    labels = [sheet[rows.stop + 5 : rows.stop + 22, columns] for rows, columns in cells]
    assert all(label.max() > 120 for label in labels)
    assert len({label.tobytes() for label in labels}) == 3


def test_a_sheet_is_remade_and_any_of_its_seeds_can_be_printed(pellucid):
    pellucid("sheet", "perceptron", "-o", "a.png", "--each", "seed=4..6", "--size", "300x200", "--set", "theme=paper")
    assert [start["seed"] for start in recipe_in(pellucid, "a.png")["pieces"][0]["starts"]] == [4, 5, 6]
    pellucid("sheet", "a.png", "-o", "b.png")
    assert (pixels_of("a.png") == pixels_of("b.png")).all()
    pellucid("still", "a.png", "--seed", 5, "-o", "chosen.png", "--size", "160x90")
    pellucid("still", "perceptron", "--seed", 5, "--set", "theme=paper", "-o", "direct.png", "--size", "160x90")
    assert (pixels_of("chosen.png") == pixels_of("direct.png")).all()


def test_an_exhibitions_sheet_shows_every_piece_on_a_page(pellucid):
    sketch("red"), sketch("corner")
    Path("show.toml").write_text('[[pieces]]\npiece = "red.py"\n[[pieces]]\npiece = "corner.py"\n')
    assert pellucid("sheet", "show.toml", "-o", "a.pdf", "--page", "A4", "--ppi", 40, "--aspect", "1:1").status == 0
    assert b"(A4)" in tool("pdfinfo", "a.pdf")
    pellucid("sheet", "show.toml", "-o", "a.png", "--size", "400x300")
    assert regions(pixels_of("a.png"), (255, 0, 0)) and regions(pixels_of("a.png"), (0, 0, 255))


def test_a_series_of_prints_equals_its_single_prints(pellucid):
    command = ("print", "perceptron", "--page", "A7", "--ppi", 60)
    assert pellucid(*command, "-o", "a.png", "--each", "seed=9..10", "--edition", "4/25").status == 0
    assert names_in() == ["a-seed-09.png", "a-seed-10.png"]
    pellucid(*command, "-o", "single.png", "--seed", 10, "--edition", "5/25")
    assert Path("single.png").read_bytes() == Path("a-seed-10.png").read_bytes()


def test_a_series_varies_the_time_and_gives_every_value_a_file(pellucid):
    pellucid("still", sketch("clock"), "-o", "a.png", "--size", "4x4", "--each", "time=0.4,1.6")
    assert [pixels_of(f"a-time-{time}.png").mean() for time in (0.4, 1.6)] == pytest.approx([51, 204], abs=0.5)
    pellucid("still", sketch("corner"), "-o", "b/c.png", "--size", "4x4", "--each", "ground=#ABC;#abc")
    assert names_in("b") == ["c-1-ground-ABC.png", "c-2-ground-abc.png"]


def test_a_series_begins_only_if_all_of_it_can_be_written(pellucid):
    Path("a-seed-3.png").write_text("mine")
    assert pellucid("still", sketch("red"), "-o", "a.png", "--each", "seed=1..3").refused("a-seed-3.png", "--force")
    assert pellucid("still", "perceptron", "-o", "a.png", "--each", "layers=5,1").refused("'layers' cannot be '1'")
    assert names_in() == ["a-seed-3.png", "red.py"]


@pytest.mark.parametrize(
    ("each", "values"),
    [
        ("seed=1..3, 9", ["1", "2", "3", "9"]),
        ("seed=30..10:10", ["30", "20", "10"]),
        ("open=0..0.3:0.1", ["0", "0.1", "0.2", "0.3"]),
        ("positive=#f00,#0f0; #00f", ["#f00,#0f0", "#00f"]),
    ],
)
def test_values_are_lists_and_ranges(each, values):
    series = variations(DEFAULTS.load_all("perceptron"), [each])
    assert np.ravel([list(one.values.values()) for one in series]).tolist() == values


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ("--each seed", "name=values"),
        ("--each seed=1-24", "seed=1..24"),
        ("--each seed=1..9999999999999999999", "limit is 1,000"),
        ("--each seed=1..100 --each layers=2..100", "limit is 1,000"),
        ("--each seed=1 --each seed=2", "twice"),
        ("--each open=0.5..1", "step"),
        ("--each open=0..1:0", "step"),
        ("--each time=noon", "seconds"),
        ("--each them=dark", "'theme'"),
        ("--size 40x30", "larger --size"),
        ("--size 400x300 --page A4", "not both"),
        ("--aspect 1:0", "9:16"),
        ("--aspect 0", "aspect"),
    ],
)
def test_an_impossible_sheet_is_refused(pellucid, arguments, phrase):
    assert pellucid("sheet", "perceptron", "-o", "a.png", *arguments.split()).refused(phrase)
    assert names_in() == []


def test_a_series_varies_a_studys_class(pellucid):
    made_up_study().save("a.study")
    assert (
        pellucid("still", "a.study", "-o", "a.png", "--size", "160x90", "--each", "class=thing 1,thing 2").status == 0
    )
    pellucid("still", "a.study", "-o", "second.png", "--size", "160x90", "--set", "class=thing 2")
    assert (pixels_of("a-class-thing_2.png") == pixels_of("second.png")).all()
    assert (pixels_of("a-class-thing_1.png") != pixels_of("second.png")).any()
