"""Every command but the photo explainers, and the Python API, on a small and a large input.

Each runs once, in a process of its own. Given words, it runs only the rows that hold one of them.
The mirror's rows need the camera extra. Bundles get stand-ins for Python and its packages, so nothing is fetched.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

# This process stays small, since a child's peak memory begins at its parent's.
INPUTS = f"""
import sys, numpy as np
from dataclasses import replace
from pathlib import Path
from PIL import Image
sys.path.append({str(Path(__file__).resolve().parents[1] / "tests")!r})
import acdte_studies, bundle_fixtures, cameras, lens_fixtures
from pellucid.explainers.editing import photos
from pellucid.explainers.perceptron import explain_perceptron
from pellucid.explainers.portraits import encode_picture

for name, rows in (("thousand", 10**3), ("million", 10**6)):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 2, (1000, 1))
    np.savetxt(name + ".csv", np.hstack([rng.normal(size=(1000, 10)) + 0.6 * labels, labels]), "%.5g", ",")
    Path(name + ".csv").write_text(Path(name + ".csv").read_text() * (rows // 1000))
    explain_perceptron(name + ".csv").save(name + ".study")
Path("limit.csv").write_text(Path("thousand.csv").read_text() * 100)
lens_fixtures.made_up_study(classes=100, concepts=10, photos=300).save("atlas.study")
acdte_studies.made_up_study(leaves=64, classes=30, photos=8000, with_photos=True).save("forest.study")
album = lens_fixtures.made_up_study(classes=100, concepts=10, photos=300, thumbnails=True)
# Each photo must differ, or withdrawing one would withdraw them all as its copies.
blotches = lambda: np.asarray(Image.fromarray(rng.integers(0, 256, (8, 8, 3), "u1")).resize((64, 64)))
files = {{photo.file: encode_picture(blotches()) for photo in photos(album)}}
replace(album, files={{**album.files, **files}}).save("album.study")
for name, size in (("small", (320, 240)), ("large", (6000, 4000))):
    Image.effect_mandelbrot(size, (-2, -1, 1, 1), 50).convert("RGB").save(name + ".jpg")
cameras.write_clip(Path("clip.mp4"), [cameras.room(left) for left in range(50)])
bundle_fixtures.write_channel(Path.cwd())
bundle_fixtures.write_wheels(Path("wheels"))
Path("names.toml").write_text('names.label = "kind"')
Path("classes.toml").write_text('names.class-1 = "kind"')
Path("three.toml").write_text("")
Path("many.toml").write_text('[[pieces]]\\npiece = "lens"\\n[[pieces]]\\npiece = "acdte"\\n' * 100)
"""
RENDER = """
import numpy as np
from pellucid.engine import Ellipses, Scene
from pellucid.engine.render import Renderer
with Renderer() as renderer:
    for seed in range(10):
        x, y, blur = np.random.default_rng(seed).uniform(-1, 1, (3, {}))
        renderer.render(Scene(Ellipses(x, y, rx=0.1, blur=0.03 * abs(blur), opacity=0.1, blend="glow")), {})
"""
RECORD = """
from pellucid.explainers.perceptron import explain_perceptron
explain_perceptron("thousand.csv", activation="sign", steps={})
"""
RECORD_WITH_PEER = """
import numpy as np
from sklearn.linear_model import Perceptron
table, peer, weights = np.loadtxt("thousand.csv", delimiter=","), Perceptron(), []
for row in np.resize(table, ({}, 11)):
    weights.append(peer.partial_fit(row[None, :-1], row[-1:], classes=[0, 1]).coef_.copy())
"""
READ = """
from pellucid.explainers import load_study
from pellucid.explainers.perceptron import trace_of
trace_of(load_study("{}.study")).final_weights
"""
SMALL, UHD = "--size 640x360", "--size 3840x2160"
PIECES = ("perceptron", "mlp", "mirror", "lens", "acdte")
JOBS = {
    # A command or a program, with a blank for each input.
    "explain perceptron {} -o a.study": ("thousand.csv", "million.csv"),
    "explain mlp {} -o a.study": ("thousand.csv", "limit.csv"),
    "still {} -o a.png": (f"perceptron {SMALL}", *(f"{piece} {UHD}" for piece in PIECES)),
    "still mirror -o a.png --camera {}": ("small.jpg", "large.jpg"),
    "still million.study -o a.png --set layers={}": (10, 10_000),
    "still {} -o a.jpg": ("atlas.study", "forest.study"),
    "video perceptron -o a.mp4 --duration 1 {}": (SMALL, UHD),
    f"video mirror -o a.mp4 {SMALL} --camera clip.mp4 --to {{}}": (1, 5),
    "video mlp -o a.mp4 --size 64x36 --fps 5 {}": ("", "--sound --subtitles a.vtt"),
    "video learn-see-doubt -o a.mp4 {}": ("--size 64x36 --fps 1 --sound --subtitles a.vtt", "--from 300 --to 302"),
    "edit {} -o a.study": (
        "lens --hide flamingo-1",
        "album.study --hide thing_1-1",
        "album.study --withdraw 'thing 1 2'",
    ),
    "print perceptron {}": ("--page A5 -o a.tif", "--page A0 -o a.tif", "--page A0 --bleed 3mm -o a.pdf"),
    "sheet perceptron -o a.png --each seed=1..{}": (4, 200),
    "inspect {}": ("thousand.study", "million.study", "atlas.study", "forest.study"),
    "inspect {} --json": ("thousand.study", "million.study"),
    "words {} -o a.toml": ("three.toml", "many.toml", "atlas.study"),
    "rename {}": ("thousand.study names.toml", "million.study names.toml", "atlas.study classes.toml"),
    "bundle {} --for linux -o a.bundle": ("three.toml", "many.toml"),
    "doctor three.toml {}": (SMALL, UHD),
}
PROGRAMS = {
    "Renderer.render, ten frames of ellipses": (RENDER, *product((10, 10_000), ((640, 360), (3840, 2160)))),
    "load_study and trace_of": (READ, ("thousand",), ("million",)),
    "explain_perceptron, iterations": (RECORD, (5000,)),
    "scikit-learn's partial_fit, iterations": (RECORD_WITH_PEER, (5000,)),
}


def rows(photos):
    for command, inputs in (JOBS | {"photos {}": [shlex.quote(str(one.resolve())) for one in photos]}).items():
        for line in map(command.format, inputs):
            yield f"`{line}`", ["-m", "pellucid.cli", *shlex.split(line)]
    for name, (program, *inputs) in PROGRAMS.items():
        for values in inputs:
            yield f"{name}: {', '.join(map(str, values))}", ["-c", program.format(*values)]


def offline(folder):
    """An environment in which packages come from the stand-ins, and nothing is installed or cached for the user."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "UV_"))}
    packages = {"CONDA_CHANNEL_ALIAS": Path(folder).as_uri(), "PIP_FIND_LINKS": str(Path(folder, "wheels"))}
    plain = {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}
    own = {f"PELLUCID_{what}": str(Path(folder, f"a.{what}")) for what in ("PHOTOS", "CACHE")}
    return kept | packages | plain | own


def measured(arguments, folder):
    """Seconds on the clock, seconds of all cores, and the megabytes of its largest process."""
    with tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, env=offline(folder), stdout=subprocess.DEVNULL, stderr=messages
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            messages.seek(0)
            sys.exit(f"This failed: {arguments}\n{messages.read()}")
    for output in Path(folder).glob("a.*"):
        shutil.rmtree(output) if output.is_dir() else output.unlink()
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, usage.ru_utime + usage.ru_stime, peak / 1e6


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument(
        "--photos", type=Path, nargs="+", default=[], help="copies of the data sets, for 'pellucid photos'"
    )
    wanted = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measured(["-c", INPUTS], scratch)
        print("| Work | Time | CPU time | Peak memory |\n|---|---|---|---|")
        for label, arguments in rows(wanted.photos):
            if not wanted.words or any(word in label for word in wanted.words):
                print(
                    "| {} | {:.1f} s | {:.1f} s | {:,.0f} MB |".format(label, *measured(arguments, scratch)), flush=True
                )
