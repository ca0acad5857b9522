"""The kiosk's table of visits."""

import csv
import logging
from datetime import date

import pytest

from pellucid.engine.live.kiosk.counts import CountsFile, VisitCounter
from pellucid.engine.live.kiosk.messages import Count
from pellucid.engine.live.occupancy import Occupancy
from pellucid.engine.playing.visitor import Visitor

DAY, LOG = date(2030, 5, 6), logging.getLogger("counts")


def rows(file):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.reader(opened))[1:]


def add(folder, *counts):
    table = CountsFile(None, folder, LOG)
    for count in counts:
        table.add(count)
    table.write()
    return table


def test_visits_are_counted_with_their_time_and_last_language(tmp_path):
    visitor, occupancy, counter, counts = Visitor(20), Occupancy(), VisitCounter(), []
    for second in range(300):
        if second in (10, 22, 40, 100):
            visitor.touch(second, "")
        if second in (200, 233):
            occupancy.sense(second == 200, second)
        visitor.language = 1 if second == 22 else visitor.language
        if visitor.leaves and second >= visitor.leaves:
            visitor.leave(second)
        occupancy.update(visitor, True, second)
        counts += counter.observe(occupancy, DAY, ["English", "日本語"][visitor.language])
    add(tmp_path, *counts)
    assert (tmp_path / "counts.csv").read_bytes().decode() == (
        "\ufeffdate,language,visits,visits_with_touch,seconds\r\n"
        "2030-05-06,English,2,1,32\r\n2030-05-06,日本語,1,1,30\r\n"
    )


@pytest.mark.parametrize("name", ["=1+1", "+49", "-", "@x", "\t=A1", "007", "May 5", "TRUE", 'a";=1', "a\n=1"])
def test_a_languages_name_stays_text_through_restarts(tmp_path, name):
    for _ in range(2):
        add(tmp_path, Count(DAY, name, 1))
    ((_, written, visits, *_),) = rows(tmp_path / "counts.csv")
    assert written[0] == "'" and not set(written) & set(";\t\n") and visits == "2"


def test_nothing_is_lost_while_a_spreadsheet_holds_the_file(tmp_path, monkeypatch):
    add(tmp_path, Count(DAY, "", 1))
    replace = type(tmp_path).replace

    def held(scratch, target):
        if target.name == "counts.csv":
            raise PermissionError(13, "Access is denied")
        return replace(scratch, target)

    with monkeypatch.context() as patch:
        patch.setattr(type(tmp_path), "replace", held)
        add(tmp_path, Count(DAY, "", 1))
    assert rows(tmp_path / "counts.csv")[0][2] == "1"
    add(tmp_path)
    assert rows(tmp_path / "counts.csv") == [["2030-05-06", "default", "2", "0", "0"]]


def test_a_file_that_a_spreadsheet_has_saved_is_left_alone(tmp_path):
    table, saved = (
        add(tmp_path, Count(DAY, "Français", 1)),
        "date;language;visits\r\n06.05.2030;Français;1".encode("cp1252"),
    )
    (tmp_path / "counts.csv").write_bytes(saved)
    table.add(Count(DAY, "Français", 1))
    table.write()
    assert (tmp_path / "counts.csv").read_bytes() == saved and rows(tmp_path / "counts-2.csv")[0][2] == "2"


@pytest.mark.parametrize("lost", ["counts.csv", ".pellucid-counts.csv"])
def test_either_copy_restores_the_other(tmp_path, lost):
    add(tmp_path, Count(DAY, "", 5))
    (tmp_path / lost).write_bytes(b"")
    add(tmp_path, Count(DAY, "", 1))
    assert rows(tmp_path / "counts.csv")[0][2] == "6"
