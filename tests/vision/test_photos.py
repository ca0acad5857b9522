import numpy as np
import pytest
from PIL import Image

pytest.importorskip("pillow_heif")

from photo_fixtures import scan, write_classes

from pellucid.common.errors import UserError
from pellucid.common.photos.decoding import read_photo
from pellucid.explainers.vision.photos.decoding import read_square


def mean_colour(path):
    return np.asarray(read_photo(path)).mean(axis=(0, 1))


@pytest.fixture
def awkward(real_data):
    return real_data / "awkward"


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tif"])
def test_a_photo_stored_on_its_side_is_turned_upright(tmp_path, name):
    upright = np.zeros((80, 48, 3), np.uint8)
    upright[:40] = 255
    exif = Image.Exif()
    exif[0x0112] = 6  # "Turn clockwise to view."
    Image.fromarray(np.rot90(upright)).save(tmp_path / name, exif=exif)
    photo = read_photo(tmp_path / name)
    assert np.abs(np.asarray(photo, int) - upright).mean() < 3
    assert not photo.info


def test_sixteen_bit_grey_is_scaled_and_transparency_is_white(tmp_path):
    Image.fromarray(np.full((40, 40), 257 * 100, np.uint16)).save(tmp_path / "deep.png")
    Image.new("RGBA", (40, 40), (0, 0, 0, 51)).save(tmp_path / "faint.png")
    assert mean_colour(tmp_path / "deep.png").tolist() == [100] * 3
    assert mean_colour(tmp_path / "faint.png").tolist() == [204] * 3


def test_the_square_is_the_centre_of_the_photo(tmp_path):
    wide = np.zeros((400, 1200, 3), np.uint8)
    wide[:, 380:820] = 200
    Image.fromarray(wide).save(tmp_path / "wide.png")
    assert (read_square(tmp_path / "wide.png", 48) == np.full((48, 48, 3), 200)).all()


def test_all_eight_orientations_give_one_picture(awkward):
    first, *others = (read_square(awkward / f"Landscape_{number}.jpg", 224).astype(int) for number in range(1, 9))
    assert all(np.abs(other - first).mean() < 4 for other in others)


@pytest.mark.parametrize(
    ("name", "colour"),
    [
        ("fogra-0-100-100-0.tif", (227, 6, 20)),
        ("rocket.jpg", (41.5, 58.3, 81.6)),
        ("prophoto.png", (117, 160, 210)),
        ("L_16__128x128.png", (127.5,) * 3),
    ],
)
def test_colours_are_those_that_a_viewer_shows(awkward, name, colour):
    assert mean_colour(awkward / name) == pytest.approx(colour, abs=1.5)


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("arrow.heic", (3024, 4032)),
        ("zPug_3.heic", (64, 64)),
        ("abc_color_irot_alpha_irot.avif", (256, 512)),
        ("apple_gainmap_new.jpg", (384, 512)),
        ("iss634.gif", (245, 245)),
    ],
)
def test_containers_give_their_main_picture_upright(awkward, name, size):
    assert read_photo(awkward / name).size == size


def test_every_awkward_file_is_used_but_the_single_pixel(awkward):
    _, photos, notes = scan(awkward)
    assert len(photos) == len(list(awkward.iterdir())) - 2  # And the credits.
    assert "prophoto.png is only 1x1" in notes
    assert "Nearly black on that scale: 16bit.MM.cropped.tif, 16bit.cropped.tif" in notes


def test_ten_bit_values_in_either_byte_order_are_visible(awkward):
    little, big = (np.asarray(read_photo(awkward / name)) for name in ("16bit.cropped.tif", "16bit.MM.cropped.tif"))
    assert (little == big).all()
    assert (big.min(), big.max()) == (round(291 / 1023 * 255), round(694 / 1023 * 255))


def test_clutter_is_ignored_and_broken_files_are_named(tmp_path):
    write_classes(tmp_path, count=3)
    berry = tmp_path / "berry"
    for clutter in (".DS_Store", "._000.png", "Thumbs.db", "notes.txt"):
        (berry / clutter).write_bytes(b"clutter")
    write_classes(tmp_path / "__MACOSX", count=1, seed=1)
    (berry / "cut.png").write_bytes((berry / "000.png").read_bytes()[:300])
    (berry / "empty.jpg").touch()
    (berry / "camera.CR2").touch()
    (berry / "copy.png").write_bytes((berry / "000.png").read_bytes())
    (berry / "001.png").rename(berry / "001.PNG")
    (berry / "loop").symlink_to(berry)
    classes, photos, notes = scan(tmp_path)
    assert classes == ["berry", "leaf", "sky"]
    assert [photo.name for photo in photos[:4]] == ["berry/000.png", "berry/001.PNG", "berry/002.png", "leaf/000.png"]
    assert all(phrase in notes for phrase in ("cut.png", "empty.jpg", "camera.CR2", "1 exact cop"))
    assert len(notes.splitlines()) == 4


def test_one_folder_is_one_class_and_classes_are_chosen_loosely(tmp_path):
    write_classes(tmp_path, {"sea_turtle": ("green",), "sky": ("blue",)}, count=2)
    assert scan(tmp_path / "sky")[0] == ["sky"]
    assert scan(tmp_path, ["Sea Turtle"])[0] == ["sea_turtle"]
    with pytest.raises(UserError, match="Did you mean 'sky'"):
        scan(tmp_path, ["skye"])


def test_unusable_folders_are_refused(tmp_path):
    with pytest.raises(UserError, match="no photos"):
        scan(tmp_path)
    write_classes(tmp_path, {".": ("red",)}, count=3)
    write_classes(tmp_path, {"thumbnails": ("red",)}, count=2)
    with pytest.raises(UserError, match="classes are unclear"):
        scan(tmp_path)
    with pytest.raises(UserError, match="more than 1 photos"):
        scan(tmp_path / "thumbnails", limit=1)
