import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pellucid.common.errors import UserError
from pellucid.engine import Words
from pellucid.explainers.study import load_study

WORDS = Words({"found": "It found {goal}.", "decimal_mark": ".", "thousands_mark": ","}, {"class.0": "cat"}, "abc")


def changed(tmp_path, text, encoding="utf-8"):
    (file := tmp_path / "words.toml").write_bytes(text.encode(encoding))
    return WORDS.changed_by(file)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_translation_is_read_as_editors_save_it(tmp_path, encoding):
    lines = ["[words]", 'found = "{goal} gefunden, schön."', 'decimal_mark = ","', 'thousands_mark = "."']
    words = changed(tmp_path, "\r\n".join([*lines, "[names]", 'class.0 = "Kätzchen"']), encoding)
    assert words("found", goal=words.number(-1234.5, 2)) == "−1.234,50 gefunden, schön."
    assert words.name("class.0") == "Kätzchen"


@given(st.text(max_size=30))
def test_users_text_stays_text(text):
    assert WORDS("found", goal=text) == f"It found {text}."
    assert tomllib.loads(Words(names={"a.b": text}).as_toml())["names"] == {"a.b": text}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[words]\nfund = "x"', "Did you mean 'found'"),
        ('[words]\nfound = "{gaol}"', "Did you mean 'goal'"),
        ("[words]\nfound = 3", "must be text"),
        ('fit = "xyz"\n[names]\n"class.0" = "dog"', "another study"),
        ("[words]\nfound = ", "not valid TOML"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        changed(tmp_path, text)


def test_names_can_be_kept_in_the_study(pellucid):
    Path("t.csv").write_text("size,kind\n" + "1,a\n2,a\n7,b\n9,b\n" * 3)
    assert pellucid("explain", "perceptron", "t.csv", "-o", "t.study").status == 0
    assert pellucid("words", "t.study", "-o", "w.toml").status == 0
    Path("w.toml").write_text(Path("w.toml").read_text("utf-8").replace('negative = "a"', 'negative = "ant"'), "utf-8")
    before = load_study("t.study").arrays["guess"]
    assert pellucid("rename", "t.study", "w.toml", "--source", "model-labelled").status == 0
    study = load_study("t.study")
    assert (study.names["negative"].text, study.names["negative"].source) == ("ant", "model-labelled")
    assert study.names["positive"].source == "table"
    assert (study.arrays["guess"] == before).all()
