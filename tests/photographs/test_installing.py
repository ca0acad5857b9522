"""`pellucid photos`. Downloads come from a server on loopback, which stands in for both publishers."""

import csv
import hashlib
import io
import shutil
import tarfile
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from linked_photos import stand_in
from PIL import Image

from pellucid.sketches.photographs.data_sets import DATA_SETS
from pellucid.sketches.photographs.links import link_table

LINKS = {link.path: link for link in link_table().links}
COUGAR, KETCH = (LINKS[f"caltech-101/{folder}/image_0001.jpg"] for folder in ("cougar_face", "ketch"))
DAISY = next(link for link in link_table().links if link.folder == "daisy" and link not in link_table().photographers)
LICENCE = f"""All images in this archive are licensed under the Creative Commons By-Attribution License.

daisy/1_a.jpg CC-BY by Nobody - https://example.org/1/
daisy/{DAISY.file} CC-BY by Zoë Example - 3,000 views - https://example.org/2/
""".encode()


def tarred(files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            (member := tarfile.TarInfo(name)).size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


def caltech():
    photos = {"cougar_face": stand_in(COUGAR), "ketch": stand_in(KETCH), "ant": b"no picture"}
    inner = tarred({f"101_ObjectCategories/{folder}/image_0001.jpg": data for folder, data in photos.items()})
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/caltech-101/._101_ObjectCategories.tar.gz", b"metadata")
        archive.writestr("caltech-101/101_ObjectCategories.tar.gz", inner)
    return content.getvalue()


def flowers():
    photos = {f"flower_photos/daisy/{name}": stand_in(DAISY) for name in (DAISY.file, "1_a.jpg")}
    return tarred({**photos, "flower_photos/LICENSE.txt": LICENCE})


def installed():
    return {path.relative_to("installed").as_posix() for path in Path("installed").rglob("*") if path.is_file()}


def credits():
    with Path("installed/credits.csv").open(encoding="utf-8") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


@pytest.fixture(autouse=True)
def publisher(pellucid, tmp_path, monkeypatch):
    """Gives the paths that were asked for. No test here can reach a real publisher."""
    asked, served = [], tmp_path / "served"

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if not (served / "hang up").exists():
                super().do_GET()

        def log_message(self, *_):
            pass

    served.mkdir()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=served))
    for name, file, content in (("caltech-101", "c.zip", caltech()), ("flower_photos", "f.tgz", flowers())):
        (served / file).write_bytes(content)
        algorithm = DATA_SETS[name].checksum.partition(":")[0]
        checksum = f"{algorithm}:{hashlib.new(algorithm, content).hexdigest()}"
        url = f"http://127.0.0.1:{server.server_port}/{file}"
        monkeypatch.setitem(DATA_SETS, name, replace(DATA_SETS[name], url=url, checksum=checksum))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PELLUCID_PHOTOS", str(tmp_path / "installed"))
    monkeypatch.setattr(link_table(), "links", (DAISY, COUGAR, KETCH))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield asked
    server.shutdown()
    server.server_close()


def test_it_downloads_once_and_keeps_only_linked_photos_with_their_credits(pellucid, publisher):
    outcome = pellucid("photos")
    assert outcome.status == 0 and "Caltech 101: 2 of 2 photographs are installed, 2 of them new." in outcome.out
    assert installed() == {COUGAR.path, KETCH.path, DAISY.path, "credits.csv"}
    assert all(Path("installed", link.path).read_bytes() == stand_in(link) for link in (COUGAR, KETCH, DAISY))
    assert [*credits()[DAISY.path].values()][1:3] == ["Zoë Example - 3,000 views", "https://example.org/2/"]
    assert "Fei-Fei Li" in credits()[KETCH.path]["credit"]
    assert "none of them new" in pellucid("photos").out and publisher == ["/c.zip", "/f.tgz"]

    Path("installed", KETCH.path).write_bytes(stand_in(KETCH)[:900])
    assert "1 of them new" in pellucid("photos").out and publisher[2:] == ["/c.zip"]
    assert credits()[DAISY.path]["photographer"].startswith("Zoë")


@pytest.mark.parametrize(
    ("spoil", "phrase"),
    [(lambda file: file.write_bytes(flowers()), "wrong checksum"), (Path.unlink, "answered 404")],
    ids=["another file", "gone"],
)
def test_one_failed_download_leaves_nothing_behind_and_spares_the_other(pellucid, spoil, phrase):
    spoil(Path("served/c.zip"))
    assert pellucid("photos").refused("c.zip", phrase, "pellucid photos FILE")
    assert installed() == {DAISY.path, "credits.csv"}


def test_a_broken_connection_is_named(pellucid):
    Path("served/hang up").touch()
    assert pellucid("photos").refused("no connection") and not installed()


def test_a_download_that_cannot_be_written_names_its_folder(pellucid):
    Path("installed").mkdir()
    Path("installed/.pellucid-downloads").touch()
    assert pellucid("photos").refused("Cannot keep 137 MB in", ".pellucid-downloads")


def test_an_interrupted_run_goes_on_from_its_archive(pellucid, publisher, monkeypatch):
    def interrupted(source, copy):
        copy.write_bytes(b"half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "copyfile", interrupted)
        pellucid("photos")
    assert [Path(path).name for path in installed()] == ["c.zip"]
    assert pellucid("photos").status == 0 and publisher == ["/c.zip", "/f.tgz"] and len(installed()) == 4


def test_archives_and_a_folder_of_them_need_no_network(pellucid, publisher):
    assert pellucid("photos", "served/f.tgz").status == 0 and installed() == {DAISY.path, "credits.csv"}
    assert pellucid("photos", "served").status == 0 and len(installed()) == 4 and not publisher


def test_in_a_folder_the_picture_decides_and_the_larger_copy_wins(pellucid):
    mirrored = io.BytesIO()
    Image.open(io.BytesIO(stand_in(COUGAR))).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(mirrored, "JPEG")
    files = {"cougar_face/image_0001.jpg": mirrored.getvalue(), "boats/IMAGE_0001.JPG": stand_in(KETCH, 90)}
    for name, content in {**files, f"weeds/{DAISY.file}": stand_in(DAISY)}.items():
        Path("copy", name).parent.mkdir(parents=True)
        Path("copy", name).write_bytes(content)
    said = pellucid("photos", "copy").out
    assert installed() == {KETCH.path, DAISY.path, "credits.csv"}
    assert "Not found: cougar_face/image_0001.jpg" in said and "who took 1 photograph" in said

    Path("copy/PHOTOGRAPHERS.csv").write_text(f"File;Photographer\r\nweeds\\{DAISY.file};Zoë\r\n", "cp1252")
    assert "who took" not in pellucid("photos", "served/c.zip", "copy").out
    assert Path("installed", KETCH.path).read_bytes() == stand_in(KETCH)
    assert credits()[DAISY.path]["photographer"] == "Zoë"


def test_a_path_in_an_archive_leads_nowhere(pellucid, tmp_path):
    paths = {f"../../{COUGAR.file}": stand_in(COUGAR), f"{tmp_path}/elsewhere/{KETCH.file}": stand_in(KETCH)}
    Path("a.tgz").write_bytes(tarred(paths))
    assert pellucid("photos", "a.tgz").status == 0 and installed() == {COUGAR.path, KETCH.path, "credits.csv"}
    assert not Path("elsewhere").exists() and not (tmp_path.parent / COUGAR.file).exists()


def test_what_is_no_use_is_refused_by_name(pellucid, monkeypatch):
    Path("empty").mkdir()
    Path("short.zip").write_bytes(caltech()[:-200])
    Path("short.tgz").write_bytes(flowers()[:500])
    assert pellucid("photos", "served", "nowhere").refused("no file or folder nowhere")
    assert pellucid("photos", "empty").refused("empty holds none")
    assert pellucid("photos", "short.zip", "short.tgz").refused("short.zip is not", "short.tgz is not", "cut short")
    with zipfile.ZipFile("names.zip", "w") as archive:
        archive.writestr("Zoë.jpg", b"")
    Path("names.zip").write_bytes(Path("names.zip").read_bytes().replace("Zoë".encode(), b"Zo\xff\xff"))
    assert pellucid("photos", "names.zip").refused("names.zip is not")
    assert not installed()
    monkeypatch.setenv("PELLUCID_PHOTOS", "short.zip")
    assert pellucid("photos", "served").refused("Cannot write")
