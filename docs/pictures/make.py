"""Make the README's pictures again, with Pellucid's own commands: python docs/pictures/make.py"""

import shlex
import sys
import tempfile
from pathlib import Path

from PIL import Image

from pellucid.cli.app import run

FOLDER = Path(__file__).parent
STILLS = {
    "perceptron": "perceptron --size 1600x900",
    "perceptron-open": "perceptron --seed 5 --set layer=3 --size 1280x720",
    "mlp": "mlp --seed 5 --set task=spirals --size 1280x720",
    "mirror": "mirror --set open=1 --set reading=1 --size 1280x720",
    "lens": "lens --set class=4 --size 1280x720",
    "acdte": "acdte --size 1280x720",
}
FILM = "perceptron --seed 5 --set captions=false --size 384x216 --fps 10 --duration 12"


def pellucid(command: str, arguments: str, output: Path) -> None:
    if status := run([command, *shlex.split(arguments), "-o", str(output), "--force"]):
        sys.exit(status)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, arguments in STILLS.items():
            pellucid("still", arguments, still := Path(scratch, f"{name}.png"))
            with Image.open(still) as picture:
                picture.save(FOLDER / f"{name}.webp", quality=88, method=6)
        pellucid("video", FILM, film := Path(scratch, "film.webp"))
        with Image.open(film) as frames:
            frames.save(FOLDER / "learning.webp", save_all=True, duration=100, loop=0, quality=45)


if __name__ == "__main__":
    main()
