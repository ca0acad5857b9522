"""An exhibition's style, its cards and pictures, its credits, and what there is to translate."""

import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import fontpkg
import numpy as np
import pytest
from exhibits import plain, programme, witness
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from pellucid.common.pictures import read_picture
from pellucid.engine import DARK, PAPER, Frame, HouseStyle, Images, Scene, Tap, Text
from pellucid.engine.playing.commands import About
from pellucid.engine.playing.controls.lettering import ink_on
from pellucid.engine.playing.player import Player
from pellucid.engine.shapes.color import rgb
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.moments import find_moments
from pellucid.engine.venue.programme import load_programme
from pellucid.engine.venue.proofreading import proofread
from pellucid.engine.words import Credits
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.sides import Sides, SidesParams

CHANNEL = st.integers(0, 255) | st.sampled_from([0, 117, 118, 128, 255])
COLORS = st.builds("#{:02x}{:02x}{:02x}".format, CHANNEL, CHANNEL, CHANNEL) | CHANNEL.map(
    lambda n: "#" + f"{n:02x}" * 3
)


def wcag(*colors):
    """The contrast of two colours, written out from WCAG 2's definition."""

    def luminance(color):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in rgb(color).tolist()]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, colors))
    return (lighter + 0.05) / (darker + 0.05)


def exhibited(entries, **settings):
    return load_programme(Exhibition.model_validate({"pieces": entries, **settings}), load_piece)


def texts(player, time):
    scene = max(player.scenes(time), key=lambda pair: pair[1])[0]
    return scene, [batch for batch in scene.batches if isinstance(batch, Text)]


def written(player, time):
    return " ".join(text for batch in texts(player, time)[1] for text in batch.texts)


@given(
    st.fixed_dictionaries(
        {"ground": COLORS}, optional=dict.fromkeys(("ink", "muted", "second_ground", "second_ink"), COLORS)
    ),
    COLORS,
)
def test_text_is_legible_on_any_ground(settings, accent):
    style = HouseStyle(**settings, accents=(accent,))
    assert style.theme_named(style.usual_theme).ground == settings["ground"]
    for name in ("dark", "paper"):
        params = SidesParams(house_style=style, theme=name)
        sides = Sides.of(params)
        assert sides.positive.theme.blend == "dye" and sides.negative.theme.ground != sides.positive.theme.ground
        for theme in (params.colors, *(side.theme for side in sides)):
            control = ink_on(tuple(rgb(theme.ground)), style)
            assert (
                min(wcag(ink, theme.ground) for ink in (theme.ink, theme.muted, theme.legible(accent), control)) >= 4.5
            )
    if "ink" in settings:
        kept = wcag(settings["ink"], settings["ground"]) >= 4.5
        assert (style.themes[0].ink == settings["ink"]) == kept
        assert any(note.startswith("'ink'") for note in style.adjustments()) != kept


@pytest.mark.parametrize("name", ["perceptron", "mlp", "lens", "acdte", "credits"])
def test_every_piece_and_its_controls_take_the_style(name):
    player = Player(programme(name, style={"ground": "#777777", "ink": "#888888", "serif": "Inter"}), 16 / 9, live=True)
    player.handle(Tap(x=0, y=-0.95), time := player.best_moment)
    scene, batches = texts(player, time + 1)
    grounds = {"left": scene.background[0], "right": scene.background[1]}
    assert np.allclose(grounds["right"], rgb("#777777")) and {batch.font.family for batch in batches} == {"Inter"}
    for batch in batches:
        sides = [batch.side or scene.background.side_at(x, y) for x, y in zip(batch.x, batch.y, strict=True)]
        assert min(wcag(color, grounds[side]) for color, side in zip(batch.color, sides, strict=True)) >= 4.5


def test_a_pieces_own_settings_win_and_an_empty_style_changes_nothing():
    style = {
        "ground": "#102030",
        "second_ground": "ivory",
        "serif": "Inter",
        "italic": "EB Garamond",
        "accents": ["red"],
    }
    own = [{}, {"theme": "paper", "serif": "inter"}, {"house_style": {"ground": "#301020"}, "positive": "gold"}]
    entries = [{"piece": "perceptron", "set": settings} for settings in own]
    first, second, third = (piece.params for piece in exhibited(entries, style=style).pieces)
    assert [one.colors.ground for one in (first, second, third)] == ["#102030", "ivory", "#301020"]
    assert [one.italic_font.family for one in (first, second)] == ["EB Garamond", "inter"]
    assert "#ff0000" in first.positive and third.positive == ("gold",)
    unstyled = programme("perceptron", style={}).pieces[0].params
    assert Sides.of(unstyled) == Sides.of(SidesParams()) and Sides.of(unstyled)[0].theme == DARK
    assert not DARK.palette(["#000000"]) and not PAPER.palette(["#ffffff"])


def test_a_recipe_carries_the_style_the_logo_the_picture_and_the_credits(pellucid):
    Path("venue").mkdir()
    Image.new("RGB", (60, 20), "#00ff00").save("venue/logo.png")
    Image.new("CMYK", (30, 20), (0, 255, 255, 0)).save("venue/red.JPG")
    shutil.copy(fontpkg.path("Inter", 400, nearest=True), "venue/house.ttf")
    style = '[style]\nground = "#204060"\nlogo = "logo.png"\nlogo_height = 10\nserif = "house.ttf"\n'
    for number, pieces in enumerate((["red.JPG"], ["credits", "acdte"])):
        Path("venue/a.toml").write_text(
            style + "".join(f'[[pieces]]\npiece = "{name}"\ntitle = "Red"\n' for name in pieces)
        )
        assert pellucid("still", "venue/a.toml", "--time", 5, "--size", "160x90", "-o", f"{number}.png").status == 0
        assert pellucid("still", f"{number}.png", "-o", f"again-{number}.png").status == 0
        first, again = (
            np.asarray(Image.open(file).convert("RGB"), int) for file in (f"{number}.png", f"again-{number}.png")
        )
        assert np.array_equal(first, again) and b"venue/" not in Path(f"{number}.png").read_bytes()
        assert abs(first[1, 1] - (32, 64, 96)).max() <= 1 and abs(first[84, 144] - (0, 255, 0)).max() <= 2
        assert number or abs(first[35, 80] - (255, 0, 0)).max() <= 3
    Path("venue/logo.png").unlink()
    assert pellucid("still", "0.png", "-o", "b.png").refused("logo.png")
    assert pellucid("still", "venue/a.toml", "-o", "b.png").refused("logo.png")


def test_a_dark_logo_turns_pale_on_a_dark_ground_and_makes_way_for_the_controls(tmp_path):
    ImageOps.expand(Image.new("RGBA", (30, 10), "black"), 3).save(tmp_path / "logo.png")
    (tmp_path / "a.py").write_text(plain("#000010"))
    player = Player(programme(str(tmp_path / "a.py"), "title", style={"logo": tmp_path / "logo.png"}), 1.0, live=True)
    (logo,) = (batch for batch in texts(player, 3)[0].batches if isinstance(batch, Images))
    assert wcag(logo.pictures[0].load()[8, 18, :3] / 255 * logo.color[0], "#000010") > 7
    player.handle(Tap(x=0, y=0), 4)
    assert not any(isinstance(batch, Images) for batch in texts(player, 5)[0].batches)


def test_pictures_are_read_as_a_viewer_shows_them(tmp_path):
    pixels = np.zeros((40, 6000, 3), np.uint8)
    pixels[:, :3000] = 255
    (exif := Image.Exif())[0x0112] = 6  # Turn it clockwise.
    Image.fromarray(pixels).save(tmp_path / "a.jpg", exif=exif)
    turned = np.asarray(read_picture(tmp_path / "a.jpg", 600))
    assert turned.shape == (600, 4, 4) and turned[100, 2, 0] > 250 and turned[500, 2, 0] < 5
    Image.fromarray(np.full((4, 4), 32_768, np.uint16)).save(tmp_path / "deep.png")
    assert read_picture(tmp_path / "deep.png", 600).getpixel((0, 0)) == (128, 128, 128, 255)


@pytest.mark.parametrize("aspect", [16 / 9, 1, 9 / 16])
def test_long_cards_stay_in_the_picture_and_lose_no_name(aspect):
    names = [f"Photographer {number}" for number in range(120)]
    entries = [{"piece": "title", "title": "Long " * 30, "subtitle": "longer " * 30, "wall_text": "Words. " * 280}]
    title, credits = exhibited([*entries, {"piece": "credits", "set": {"photographers": names}}]).pieces
    seen = ""
    for piece in (title, credits):
        length = (performance := piece.perform()).length
        for time in np.arange(8, length, 16):
            frame = Frame(time, time, length, aspect, words=piece.words)
            for batch in (one for one in performance.view(None, frame).batches if isinstance(one, Text)):
                left, bottom, right, top = batch.boxes()[0] * batch.size[0] + np.tile([batch.x[0], batch.y[0]], 2)
                assert max(-left, right) < frame.half_width and max(0.12 - bottom, top) < frame.half_height
                seen += batch.texts[0].replace("\u00a0", " ") + " "
    assert all(f"{name} " in seen for name in names)


@pytest.mark.parametrize("piece", ["title", "credits"])
def test_braces_in_a_cards_title_are_text(piece):
    assert "Sets {a} and {b}" in written(Player(exhibited([{"piece": piece, "title": "Sets {a} and {b}"}]), 2.0), 8)


def test_data_credits_stand_in_about_and_on_the_card():
    loaded = programme("credits", "lens", "acdte")
    lines = [line for piece in loaded.pieces[1:] for line in piece.study.provenance.credits]
    assert len(lines) == 3 and all(line in written(Player(loaded, 1.0), 8) for line in lines)
    piece = witness(words={})
    player = Player(
        programme(replace(piece, words=replace(piece.words, credits=Credits(("By A, CC BY.",))))), 1.0, live=True
    )
    player.handle(About(), 1)
    assert "By A, CC BY." in written(player, 3)
    assert [one.topic for one in proofread(programme("acdte", controls=False))] == ["Credits"]


def test_a_translation_of_only_the_readable_words_is_complete(pellucid):
    Path("a.toml").write_text('[[pieces]]\npiece = "acdte"\n[[pieces]]\npiece = "title"\ntitle = "Our show"\n')
    assert pellucid("words", "a.toml", "--readable", "-o", "de.toml").status == 0
    Path("de.toml").write_text(Path("de.toml").read_text("utf-8").replace("Our show", "Unsere Schau"), "utf-8")
    entries = tomllib.loads(Path("a.toml").read_text())["pieces"]
    loaded = exhibited(entries, languages=[{"name": "Deutsch", "words": "de.toml"}])
    study, names = loaded.pieces[0].study, tomllib.loads(Path("de.toml").read_text("utf-8"))["acdte"]["names"]
    asked = {f"c{node['concept']}" for node in study.facts["acdte"]["tree"]["nodes"] if node["children"]}
    assert names.keys() == asked | {key for key in study.names if key.startswith("class")} != study.names.keys()
    assert [one.level for one in proofread(loaded)] == ["ok"]
    assert "Unsere Schau" in written(Player(replace(loaded, exhibits=loaded.exhibits[1:]), 1.0), 5)


def test_each_moment_shows_its_words():
    def view(model, state, frame):
        said = frame.words("count", n=frame.words("unit")) if 6 < frame.playhead < 8 else frame.words("early")
        return Scene(Text(said, opacity=min(frame.playhead / 3, 1)), Text(frame.words("unseen"), opacity=0))

    words = {"early": "At (first).", "count": "In {n}.", "unit": "ells", "unseen": "Never", "wall_text": "Wall"}
    (exhibit,) = programme(witness(view=view, words=words)).exhibits
    moments = find_moments(exhibit)
    assert moments.keys() == words.keys() - {"unseen"} and moments["wall_text"].about
    assert 6 < moments["count"].time == moments["unit"].time < 8 and 2.7 <= moments["early"].time < 6
