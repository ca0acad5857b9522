"""The photo explainers' commands on small and large inputs: python benchmarks/photos.py PHOTOS [WORD...]

PHOTOS is a folder of class folders that ResNet-50 knows. Given words, it runs only the rows that hold one of them.
"""

import os
import sys
import tempfile
from pathlib import Path

from breadth import measured

ROOT = Path(__file__).resolve().parents[1]
INPUTS = """
import shutil, sys
from pathlib import Path
from PIL import Image
photos, root = map(Path, sys.argv[1:])
sys.path.append(str(root / "tests"))
from photo_fixtures import write_classes

for folder in sorted(path for path in photos.iterdir() if path.is_dir())[:3]:
    Path("30", folder.name).mkdir(parents=True)
    for photo in sorted(folder.iterdir())[:10]:
        shutil.copy(photo, Path("30", folder.name))
Image.open(photo).convert("RGB").resize((6000, 4000)).save("24-megapixels.jpg", quality=95)
write_classes(Path("8000"), count=2667)
shutil.copy(root / "tests" / "photo_fixtures.py", "tiny.py")
for kind in ("lens", "acdte"):
    shutil.copy(root / "sketches" / kind / f"{kind}.study", ".")
"""
TINY = "--model tiny.py:tiny_network"
STUDIES = ("lens 30", "acdte 30", f"lens 8000 {TINY} --concepts 6", f"acdte 8000 {TINY}")
VISUALIZE = 'from pellucid.explainers import visualize; visualize("resnet50.tv_in1k", 1, {})'


def rows():
    for study in STUDIES:
        command = f"explain {study} --picture-steps 0"
        for cache in ("empty", "filled"):
            yield f"`{command}`, {cache} cache", ["-m", "pellucid.cli", *command.split(), "-o", "a.study"]
    for kind in ("lens", "acdte"):
        command = f"explain photo {kind}.study 24-megapixels.jpg"
        yield f"`{command}`", ["-m", "pellucid.cli", *command.split()]
    for settings in ("size=256, steps=24", "size=768, steps=128"):
        yield f"`visualize({settings})`", ["-c", VISUALIZE.format(settings)]


def main(photos, *words):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PELLUCID_CACHE"] = scratch
        measured(["-c", INPUTS, Path(photos).resolve(), ROOT], scratch)
        print("| Work | Time | CPU time | Peak memory |\n|---|---|---|---|")
        for label, arguments in rows():
            if not words or any(word in label for word in words):
                seconds, busy, peak = measured(arguments, scratch)
                print(f"| {label} | {seconds:.1f} s | {busy:.1f} s | {peak:,.0f} MB |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
