"""Settings, clips, picture files and watched folders."""

import io
import os
import subprocess
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from cameras import room, write_clip
from PIL import ExifTags, Image

from pellucid.common.errors import UserError
from pellucid.engine.camera import folder as folders
from pellucid.engine.camera.folder import WatchedFolder
from pellucid.engine.camera.frames import open_clip
from pellucid.engine.camera.pictures import framed, read_picture
from pellucid.engine.venue.camera import CameraSettings
from pellucid.engine.venue.exhibition import read_exhibition


def section(folder, text):
    (folder / "show.toml").write_text(f"[camera]\n{text}")
    return read_exhibition(folder / "show.toml").camera


def test_a_source_is_a_number_or_a_path_beside_the_file(tmp_path):
    assert section(tmp_path, "").source is None
    assert section(tmp_path, "source = 0").source == section(tmp_path, 'source = "0"').source == 0
    assert section(tmp_path, "source = 'in\\a.jpg'").source == tmp_path / "in" / "a.jpg"
    assert section(tmp_path, "source = './0'").source == tmp_path / "0"


@pytest.mark.parametrize(
    "line, phrase",
    [
        ("source = 'rtsp://camera.invalid/1'", "never fetched from a network"),
        ("source = -1", "from 0 to 99"),
        ("source = true", "a device's number"),
        ("source = ''", "a device's number"),
        ("crop = [0, 0, 640, 480]", "each from 0 to 1"),
        ("crop = [0.8, 0, 0.2, 1]", "left, top, right, bottom"),
        ("rotation = 45", "90"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, line, phrase):
    with pytest.raises(UserError, match=phrase):
        section(tmp_path, line)


def test_a_picture_is_turned_clockwise_and_then_cropped():
    picture = np.random.default_rng(0).integers(0, 256, (20, 40, 3), np.uint8)
    expected = Image.fromarray(picture).transpose(Image.Transpose.ROTATE_270).crop((5, 0, 20, 20))
    assert np.array_equal(framed(picture, CameraSettings(rotation=90, crop=(0.25, 0, 1, 0.5))), expected)


def test_pictures_as_people_save_them_look_alike(tmp_path):
    image, exif = Image.fromarray(room(10)), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "sideways.JPG", exif=exif, quality=98, subsampling=0)
    image.convert("CMYK").save(tmp_path / "cmyk.tif")
    image.convert("RGBA").save(tmp_path / "alpha.webp", lossless=True)
    image.quantize().save(tmp_path / "palette.gif")
    for file in tmp_path.iterdir():
        assert np.abs(read_picture(file).astype(int) - room(10)).mean() < 1.5, file


@pytest.mark.parametrize("rate", [4, 25, 30])
def test_a_clips_frames_are_what_it_shows_each_tenth_of_a_second(tmp_path, rate):
    clip = write_clip(tmp_path / "-a b,%d.mkv", [room() * 0 + n for n in range(40)], rate)
    with open_clip(clip) as pipe:
        shown = [int(frame[0, 0, 0]) for frame in pipe]
    assert shown == [number * rate // 10 for number in range(len(shown))]
    assert len(shown) == pytest.approx(400 / rate, abs=1)


def test_a_phones_clip_is_upright_and_a_large_one_is_reduced(tmp_path):
    lying = write_clip(tmp_path / "a.mp4", [np.rot90(room(10), -1).repeat(12, 0).repeat(12, 1)] * 2)
    command = [
        imageio_ffmpeg.get_ffmpeg_exe(),
        "-display_rotation",
        "90",
        "-i",
        lying,
        "-c",
        "copy",
        tmp_path / "b.mp4",
    ]
    subprocess.run(command, check=True, capture_output=True)
    with open_clip(tmp_path / "b.mp4") as pipe:
        frame = pipe.read()
    assert frame.shape == (720, 960, 3) and np.abs(frame[5::10, 5::10].astype(int) - room(10)).mean() < 3


def png(left):
    Image.fromarray(room(left)).save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()


def arrivals(watched):
    pictures = [watched.poll() for _ in range(4)]
    return [int(np.argmax(one[20, :, 0])) for one in pictures if one is not None]


def test_a_folder_gives_its_newest_picture_and_then_each_new_one_in_order(tmp_path):
    def put(name, left):
        (tmp_path / name).write_bytes(png(left))
        os.utime(tmp_path / name, (1e9 + left, 1e9 + left))

    put("z.png", 1), put("a.png", 2)
    watched = WatchedFolder(tmp_path, pytest.fail)
    assert arrivals(watched) == [2]
    put("c.PNG", 4), put("d.png", 3), put(".e.png", 5), put("._c.PNG", 5), put("f.png.part", 6), put("Thumbs.db", 7)
    assert arrivals(watched) == [3, 4]
    put("a.png", 8)
    assert arrivals(watched) == [8] and len(list(tmp_path.iterdir())) == 8


def test_a_half_written_file_is_waited_for_and_bad_ones_are_told_once(tmp_path):
    watched = WatchedFolder(tmp_path, (told := []).append)
    for length in (50, 100, 150):
        (tmp_path / "slow.png").write_bytes(png(9)[:length])
        assert watched.poll() is None and not told
    (tmp_path / "scan.pdf").write_text("%PDF")
    assert arrivals(watched) == [] and len(told) == 2 and all("skipped" in line for line in told)
    (tmp_path / "slow.png").write_bytes(png(9))
    assert arrivals(watched) == [9]


def test_limits_are_stated(tmp_path, monkeypatch):
    Image.new("RGB", (8, 100)).save(tmp_path / "a.png")
    with pytest.raises(UserError, match="16 pixels"):
        read_picture(tmp_path / "a.png")
    with Path(tmp_path, "b.png").open("wb") as file:
        file.truncate(300 * 2**20)
    with pytest.raises(UserError, match="256 MiB"):
        read_picture(tmp_path / "b.png")
    monkeypatch.setattr(folders, "MOST_FILES", 1)
    with pytest.raises(UserError, match="Move the old ones out"):
        WatchedFolder(tmp_path, print)
