"""A study's photographs as pieces get them, and what follows from installing them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from edited_studies import acdte_study, lens_study, photo
from hypothesis import given
from hypothesis import strategies as st
from linked_photos import stand_in, write_stand_ins
from PIL import Image, ImageOps

from pellucid.engine import Box, Scene
from pellucid.engine.dealing import generator_for
from pellucid.engine.piece import Description
from pellucid.engine.venue.exhibition import Entry, Exhibition
from pellucid.engine.venue.programme import ProgrammeLoader
from pellucid.explainers.acdte import read_explanation
from pellucid.explainers.edits import Caption, with_edits
from pellucid.explainers.lens import read_lens
from pellucid.explainers.mirror import MirrorFindings
from pellucid.explainers.study import load_study
from pellucid.sketches.catalog import load_piece, shipped_study
from pellucid.sketches.photographs import (
    Photograph,
    Placement,
    album_of,
    cell_box,
    draw_cuttings,
    hottest_patch,
    photograph_of,
    reading_of,
    travelling_photo,
)
from pellucid.sketches.photographs.enlarging import Print
from pellucid.sketches.photographs.findings import check_photographs
from pellucid.sketches.photographs.installing.installer import install
from pellucid.sketches.photographs.links import link_table

LENS, ACDTE, MIRROR = (load_study(shipped_study(name)) for name in ("lens", "acdte", "mirror"))
CLASSES, TREE = read_lens(LENS).classes, read_explanation(ACDTE)
DAISIES = album_of(CLASSES[0])
FEATURED = DAISIES.links[DAISIES.featured[0]]
OTHER_ROW = next(row for row in DAISIES.links if row not in DAISIES.rows)
SKETCH = """\
from pellucid.engine import Scene, Sketch
from pellucid.explainers.lens import read_lens
from pellucid.sketches.photographs import Placement, album_of, draw_cuttings

def prepare(study, params, rng):
    album = album_of(read_lens(study).classes[0])
    return album.photograph(album.featured[0]).cut(pixels=64)

def view(cutting, state, frame):
    return Scene(draw_cuttings(cutting, Placement(0j, 1)))

sketch = Sketch(view, prepare=prepare, study_kind="lens")
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PELLUCID_PHOTOS", str(tmp_path / "installed"))
    return tmp_path / "installed"


def test_the_shipped_files_stay_small_and_every_featured_photo_and_stray_has_beads():
    files = [*(sketches := shipped_study("lens").parents[1]).glob("*/*.study"), sketches / "photographs/links.npz"]
    assert sum(file.stat().st_size for file in files) < 22e6
    for group in CLASSES:
        album = album_of(group)
        assert len(album.links) == group.photos and len(album.featured) >= 3 and not album.real
        assert LENS.arrays[f"classes/{group.index}/right"][list(album.featured)].all()
        assert set(album.featured) <= set(album.rows)
    strays = np.flatnonzero(TREE.held_out & ~TREE.agrees).tolist()
    assert strays and all(album_of(TREE).photograph(row).real is False for row in strays)


def test_one_photo_travels_through_all_three_studies_and_an_hour_does_not_repeat():
    links = [travelling_photo(generator_for(5, number)) for number in range(21)]
    assert len(set(links)) == 21 and all(len({link.folder for link in links[at : at + 7]}) == 7 for at in range(15))
    mirror, albums = MirrorFindings(MIRROR), [album_of(group) for group in CLASSES]
    for link in links:
        row, reading = album_of(TREE).row_of(link), mirror.stored[reading_of(MIRROR, link)].reading
        (group,) = (album.group for album in albums if album.row_of(link) in album.featured)
        assert TREE.agrees[row] and TREE.classes[TREE.answers[row]] == group.name
        assert reading.answer.name in (group.name, "sailing boat") and reading.aspect == pytest.approx(link.aspect)
    assert not {"elephant", "cougar", "dalmatian"} & set(mirror.words), "these must never be said of a visitor"


def test_installed_photos_replace_beads_unless_wrong_or_withdrawn(folder):
    write_stand_ins(folder, [FEATURED, DAISIES.links[OTHER_ROW]])
    album, row = album_of(CLASSES[0]), DAISIES.featured[0]
    assert album.featured == DAISIES.featured and set(album.rows) == {*DAISIES.rows, OTHER_ROW}
    assert album.photograph(row).real and not album.photograph(album.featured[1]).real

    keys = CLASSES[0].photo_keys
    captions = {keys[OTHER_ROW]: Caption(photographer="Ours")}
    edited = with_edits(LENS, withdrawn=(keys[row],), featured=(keys[OTHER_ROW],), captions=captions)
    curated = album_of(read_lens(edited).classes[0])
    assert curated.photograph(row) is None and curated.row_of(FEATURED) is None and row not in curated.rows
    assert curated.featured == (OTHER_ROW,) and curated.photograph(OTHER_ROW).credit == "Ours"

    for link in (FEATURED, DAISIES.links[OTHER_ROW]):
        (folder / link.path).write_bytes(stand_in(replace(link, index=link.index + 1)))
    assert not album.photograph(row).real and album.photograph(OTHER_ROW) is None


def test_a_piece_plays_on_when_its_installed_photo_is_damaged(pellucid, folder):
    row, link = next((row, link) for row, link in album_of(TREE).links.items() if link_table().beads(link) is None)
    (write_stand_ins(folder, [link]) / link.path).write_bytes(b"damaged")
    outcome = pellucid("still", "acdte", "--set", f"photo={row + 1}", "--size", "48x32", "-o", "a.png")
    assert outcome.status == 0, outcome.err


def test_a_curator_withdraws_a_linked_photo_by_its_file(pellucid):
    Path("this one.jpg").write_bytes(stand_in(album_of(TREE).links[3]))
    assert "Withdrew cougar 4," in pellucid("edit", "acdte", "--withdraw", "this one.jpg", "-o", "ours.study").out
    assert 3 not in album_of(read_explanation(load_study("ours.study"))).links


def test_a_withdrawal_names_the_installed_copy_that_other_pieces_still_show(pellucid, folder):
    write_stand_ins(folder, [link := album_of(TREE).links[3]])
    said = pellucid("edit", "acdte", "--withdraw", "cougar 4", "-o", "ours.study").out
    assert link.path in said.replace("\n", "") and "mirror" in said


def test_a_users_study_shows_its_own_photos_and_links_none(folder):
    write_stand_ins(folder, [FEATURED])
    album = album_of(read_lens(lens_study()).classes[1])
    assert album.real and album.featured == tuple(range(8)) and album.row_of(FEATURED) is None
    assert np.abs(album.photograph(2).cut(pixels=96).picture.load()[..., :3] - photo(10).astype(int)).mean() < 6
    tree = read_explanation(acdte_study())
    assert (album_of(tree).segment(3, 1) == tree.segment(3, 1)).all()
    other = replace(CLASSES[0], logits=CLASSES[0].logits[::-1])
    assert album_of(other).rows == album_of(other).featured == () and album_of(other).photograph(0) is None


@given(st.integers(0, 3), st.integers(0, 3), st.sampled_from([(120, 80), (80, 160)]))
def test_a_cell_is_cut_from_the_centre_square_however_it_is_asked_for(row, column, size):
    pixels, (left, top) = np.zeros((*size[::-1], 3), np.uint8), (np.array(size) - 80) // 2 + (20 * column, 20 * row)
    pixels[top : top + 20, left : left + 20] = 255
    made, heat = Photograph(Print(Image.fromarray(pixels)), size[0] / size[1], True), np.zeros((4, 4))
    heat[row, column] = 1
    assert hottest_patch(heat, 1 / 4) == pytest.approx(cell_box(row, column, 4, 4))
    assert made.cut(cell_box(row, column, 4, 4), pixels=20).picture.load().min() == 255
    masked = made.cut(mask=np.kron(heat, np.ones((20, 20))), pixels=66).picture.load()
    assert (masked[..., 3] > 250).mean() > 0.6 and masked[masked[..., 3] > 250, 0].mean() > 240


def test_cuttings_at_one_placement_make_up_the_photograph(renderer):
    beads = photograph_of(FEATURED)
    place = Placement.of(beads.square().box, Box(-1, -1, 1, 1))
    tiles = [beads.cut(cell_box(row, column, 2, 2), pixels=300) for row, column in np.ndindex(2, 2)]
    scenes = (Scene(draw_cuttings(parts, place)) for parts in (beads.square(pixels=600), tiles))
    whole, tiled = (np.asarray(renderer.render(scene, (96, 96)), float) for scene in scenes)
    assert whole.std() > 30 and np.abs(whole - tiled).mean() < 3


def test_a_recipe_is_remade_with_photographs_only_if_it_had_them(pellucid, folder):
    def still(*arguments):
        outcome = pellucid("still", *arguments, "--size", "48x32", "-o", name := f"{len([*Path().iterdir()])}.png")
        assert outcome.status == 0, outcome.err
        return name, Image.open(name).tobytes(), outcome.err

    Path("daisy.py").write_text(SKETCH)
    without, beads, _ = still("daisy.py")
    write_stand_ins(folder, [FEATURED])
    with_them, real, _ = still("daisy.py")
    assert real != beads and still(with_them, "--sketch", "daisy.py")[1:] == (real, "")
    assert f"Photographs by {link_table().photographers[FEATURED]}.".encode() in Path(with_them).read_bytes()
    again, pixels, note = still(without, "--sketch", "daisy.py")
    assert pixels == beads and "left out" in note and still(again, "--sketch", "daisy.py")[1] == beads
    (folder / FEATURED.path).unlink()
    assert "Run 'pellucid photos' first" in still(with_them, "--sketch", "daisy.py")[2]


def test_the_credits_and_the_doctor_follow_what_is_installed(folder):
    def loaded(*names):
        loader = ProgrammeLoader(Exhibition(pieces=tuple(Entry(piece=name) for name in names)), load_piece)
        return loader.programme(map(loader.exhibit, loader.entries))

    assert not load_piece(Description("lens")).words.credits.photographers
    assert not [*check_photographs(loaded("title"))]
    assert [one.level for one in check_photographs(loaded("mirror"))] == ["note"]
    write_stand_ins(folder, [FEATURED, *(link for links in link_table().travelling for link in links)])
    assert loaded("lens", "credits").pieces[1].params.photographers == (link_table().photographers[FEATURED],)
    assert [one.level for one in check_photographs(loaded("mirror"))] == ["ok"]
    (folder / FEATURED.path).write_bytes(b"")
    assert [one.level for one in check_photographs(loaded("lens"))] == ["fix"]


def test_the_public_photos_are_the_linked_ones_and_beads_and_segments_follow_them(folder, real_data):
    assert len(install([real_data / "photos/flamingo"]).pixels) == 60
    slic, album = pytest.importorskip("skimage.segmentation").slic, album_of(TREE)
    for link in link_table().travelling[3]:
        real, beads = photograph_of(link), photograph_of(link, replace(ACDTE, shows_linked_photos=False))
        assert real.real and np.corrcoef(real.dots(400)[1].ravel(), beads.dots(400)[1].ravel())[0, 1] > 0.9
        square = np.asarray(ImageOps.fit(Image.open(folder / link.path), (224, 224)), "f4") / 255
        segments, row = slic(square, n_segments=15, compactness=20, sigma=1), album.row_of(link)
        mask, wanted = album.segment(row, 0)[::2, ::2], segments == TREE.winners[row, 0] + 1
        assert (mask & wanted).sum() / (mask | wanted).sum() > 0.75
