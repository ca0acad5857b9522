import json

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

pytest.importorskip("pillow_heif")

from photo_fixtures import Notes, scan, tiny_network, write_classes

from pellucid.common.errors import UserError
from pellucid.common.photos.decoding import read_photo
from pellucid.explainers.study import load_study
from pellucid.explainers.vision.photos.checking import check_photos
from pellucid.explainers.vision.photos.listing import list_classes
from pellucid.explainers.vision.running.cache import Cache

PICTURE = np.random.default_rng(0).integers(0, 256, (40, 48, 3), np.uint8)
WRITERS = {
    "grey.tif": lambda path, values: tifffile.imwrite(path, values[..., 0]),
    "big-endian.tif": lambda path, values: tifffile.imwrite(path, values, byteorder=">"),
    "lzw.tif": lambda path, values: tifffile.imwrite(path, values, compression="lzw", predictor=True),
    "tiled.tif": lambda path, values: tifffile.imwrite(path, values, tile=(16, 16), bigtiff=True),
    "planar.tif": lambda path, values: tifffile.imwrite(
        path, np.moveaxis(values, 2, 0), photometric="rgb", planarconfig="separate"
    ),
    "grey-stack.tif": lambda path, values: tifffile.imwrite(path, np.moveaxis(values, 2, 0), photometric="minisblack"),
    "grey-signed.tif": lambda path, values: tifffile.imwrite(path, values[..., 0].astype(np.int32)),
    "bands.tif": lambda path, values: tifffile.imwrite(path, values, photometric="minisblack", planarconfig="contig"),
    "counts.tif": lambda path, values: tifffile.imwrite(path, values.astype(np.float32), photometric="rgb"),
    "colour.png": lambda path, values: path.write_bytes(imagecodecs.png_encode(values)),
    "grey.png": lambda path, values: Image.fromarray(values[..., 0]).save(path),
    "grey.pgm": lambda path, values: Image.fromarray(values[..., 0]).save(path),
}


def deepened(pixels, bits):
    return (np.asarray(pixels) / 255 * (2**bits - 1)).round().astype(np.uint16)


def write_flat(folder, **values):
    """A folder for each class, with one 16-bit grey photo of each of its values."""
    for name, levels in values.items():
        (folder / name).mkdir(exist_ok=True)
        for level in levels:
            tifffile.imwrite(folder / name / f"{level}.tif", np.full((32, 32), level, np.uint16))
    return folder


@pytest.mark.parametrize("name", WRITERS)
def test_any_depth_in_a_wider_file_gives_the_same_picture(tmp_path, name):
    for bits in (8, 10, 12, 14, 16):
        WRITERS[name](tmp_path / name, deepened(PICTURE, bits))
        assert (np.asarray(read_photo(tmp_path / name)) == (PICTURE[..., :1] if "grey" in name else PICTURE)).all()


def test_floats_a_little_over_one_or_not_finite_leave_white_at_one(tmp_path):
    values = PICTURE.astype(np.float32) / 255
    values[0, 0] = 1.04, np.nan, np.inf
    tifffile.imwrite(tmp_path / "a.tif", values, photometric="rgb")
    assert (np.asarray(read_photo(tmp_path / "a.tif"))[1:] == PICTURE[1:]).all()


def test_rotation_transparency_inversion_and_marks_are_kept(tmp_path):
    grey = deepened(PICTURE[..., 0], 12)
    marked, clear = grey.copy(), np.dstack([deepened(PICTURE, 12), np.full(grey.shape, 65535, np.uint16)])
    marked[0, :8], clear[0, :, 3] = 65535, 0
    tifffile.imwrite(tmp_path / "turned.tif", np.rot90(grey), extratags=[(274, "H", 1, 6)])
    tifffile.imwrite(tmp_path / "inverted.tif", 4095 - grey, photometric="miniswhite")
    tifffile.imwrite(tmp_path / "marked.tif", marked)
    (tmp_path / "clear.png").write_bytes(imagecodecs.png_encode(clear))
    for path in tmp_path.iterdir():
        red = np.asarray(read_photo(path))[..., 0]
        assert (red[1:] == PICTURE[1:, :, 0]).all(), path.name
        assert (red[0, :8] == 255).all() == (path.stem in ("marked", "clear"))


@pytest.mark.parametrize("name", ["lzw.tif", "tiled.tif", "colour.png"])
def test_a_deep_file_that_is_cut_short_is_refused(tmp_path, name):
    WRITERS[name](path := tmp_path / name, deepened(PICTURE, 12))
    content = path.read_bytes()
    for length in (5, 9, 20, 26, 60, 150, 300, len(content) // 2):
        path.write_bytes(content[:length])
        with pytest.raises(UserError, match=name):
            read_photo(path)


def test_a_multispectral_file_is_refused(tmp_path):
    tifffile.imwrite(
        tmp_path / "a.tif", np.ones((32, 32, 5), np.uint16), photometric="minisblack", planarconfig="contig"
    )
    with pytest.raises(UserError, match="5 bands"):
        read_photo(tmp_path / "a.tif")


def test_a_collection_has_one_scale_which_is_said(tmp_path):
    _, photos, notes = scan(write_flat(tmp_path, bright=[4095, 3000], dim=[819, 900, 100]))
    assert [photo.square(32).max() for photo in photos] == [187, 255, 6, 51, 56]
    assert "5 photos of more than 8 bits with 4095 as white (12 bits)" in notes
    assert "Nearly black on that scale: dim/100.tif" in notes


def test_a_class_of_another_depth_is_refused_unless_white_is_given(tmp_path):
    write_flat(tmp_path, camera=[4000, 3000], scanner=[60000])
    with pytest.raises(UserError, match="camera would be nearly black.*scanner/60000.tif.*--white-level"):
        scan(tmp_path)
    photos, _ = check_photos(list_classes(tmp_path, (), 10, Notes()), 32, Cache(None), Notes(), white=5100)
    assert [photo.square(32).max() for photo in photos] == [150, 200, 255]


def test_cached_squares_and_features_follow_the_scale(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from pellucid.explainers.vision import PhotoOptions
    from pellucid.explainers.vision.context import pooled_features
    from pellucid.explainers.vision.ground import prepare

    monkeypatch.setenv("PELLUCID_CACHE", str(tmp_path / ".cache"))
    for path in write_classes(tmp_path, {"sky": ("blue",)}, count=8, size=200).glob("*/*.png"):
        WRITERS["big-endian.tif"](path, deepened(Image.open(path), 12))

    def seen(**options):
        context = prepare(tmp_path / "sky", PhotoOptions(model=tiny_network(), mapping={"sky": [2]}, **options))
        return context.pixels(context.photos[0]).mean(), next(pooled_features(context, context.photos, Notes(), ""))[
            "pooled"
        ][2]

    assert np.divide(seen(), seen(white_level=8190)) == pytest.approx(2, rel=0.05)


@pytest.mark.parametrize("kind", ["lens", "acdte"])
def test_a_new_photo_is_read_on_the_studys_scale(pellucid, tmp_path, kind):
    pytest.importorskip("torch")
    import photo_fixtures

    for path in write_classes(tmp_path / "photos").glob("*/*.png"):
        dim = np.asarray(Image.open(path)) // 5  # Alone, it would pass for 10 bits.
        WRITERS["colour.png"](path, deepened(Image.open(path), 12))
    Image.fromarray(dim).save("eight.png")
    tifffile.imwrite("twelve.tif", deepened(dim, 12))
    tifffile.imwrite("sixteen.tif", deepened(dim * 5, 16))
    model = ["--model", f"{photo_fixtures.__file__}:tiny_network"]
    quick = ["--draft", "--picture-steps", 0, *["--concepts", 3] * (kind == "lens")]
    made = pellucid("explain", kind, "photos", *model, *quick, "-o", "a.study")
    assert "4095 as white" in made.err
    assert load_study("a.study").facts["network"]["white_levels"] == {"integer": 4095}
    eight, twelve = (
        json.loads(pellucid("explain", "photo", "a.study", name, *model, "--json").out) | {"photo": ""}
        for name in ("eight.png", "twelve.tif")
    )
    assert eight == twelve
    assert pellucid("explain", "photo", "a.study", "sixteen.tif", *model).refused("white is 4095")
