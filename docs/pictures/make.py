"""Make the manual's pictures again, with Pellucid's own commands: python docs/pictures/make.py [NAME ...]"""

import os
import re
import shlex
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from pellucid.cli.app import run

FOLDER = Path(__file__).resolve().parent


class Row(NamedTuple):
    """One picture, which is written to NAME.webp."""

    name: str
    piece: str
    """A built-in piece, or step-N.py for the Nth program of first-sketch.md."""
    seed: int
    time: float | None
    """Seconds from the start, or None for the piece's best moment."""
    size: str
    options: str = ""
    """Further options of `pellucid still`."""


PICTURES = [
    Row("cover", "acdte", 1, 45.6, "1600x850"),
    Row("perceptron", "perceptron", 1, None, "1280x720"),
    Row("mlp", "mlp", 5, None, "1280x720", "--set task=spirals"),
    Row("mirror", "mirror", 0, None, "1280x720", "--set open=1 --set reading=26"),
    Row("lens", "lens", 0, None, "1280x640", "--set class=sailboat --set layout=constellation"),
    Row("acdte", "acdte", 1, 39.6, "1280x720"),
    Row("sketch-ring", "step-1.py", 0, 0, "880x330"),
    Row("sketch-guesses", "step-2.py", 0, 11, "880x495"),
    Row("sketch-touched", "step-3.py", 0, 3, "880x495", "--touches tap.json"),
]


def write_walk_files() -> None:
    """The programs of first-sketch.md and a tap on the right, as files in the working folder."""
    walk = (FOLDER.parent / "first-sketch.md").read_text("utf-8")
    for step, code in enumerate(re.findall(r"^```python\n(.*?)^```", walk, re.MULTILINE | re.DOTALL), 1):
        Path(f"step-{step}.py").write_text(code, "utf-8")
    Path("tap.json").write_text('{"duration": 3, "acts": [{"time": 0.5, "kind": "tap", "x": 1.0, "y": 0}]}', "utf-8")


def make(row: Row) -> None:
    """Export one picture to the working folder, and save a smaller copy without its recipe beside this file."""
    moment = "" if row.time is None else f"--time {row.time}"
    command = f"still {row.piece} --seed {row.seed} --size {row.size} {moment} {row.options} -o {row.name}.png"
    if status := run(shlex.split(command)):
        sys.exit(status)
    with Image.open(f"{row.name}.png") as picture:
        picture.save(FOLDER / f"{row.name}.webp", quality=86, method=6)


def main(names: list[str]) -> None:
    """Make the pictures that are named, or all of them."""
    rows = {row.name: row for row in PICTURES}
    if unknown := [name for name in names if name not in rows]:
        sys.exit(f"There is no picture called {unknown[0]}. Choose from: {', '.join(rows)}.")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        # Installed photographs are other people's, and must not get into the manual. This folder has none.
        os.environ.update(PELLUCID_DATA=scratch, PELLUCID_PHOTOS=scratch)
        write_walk_files()
        for name in names or rows:
            make(rows[name])


if __name__ == "__main__":
    main(sys.argv[1:])
