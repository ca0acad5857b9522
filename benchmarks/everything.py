"""Every speed benchmark, one after another: python benchmarks/everything.py [PHOTOS]

It needs the `benchmark` and `explain` extras. PHOTOS is a folder of class folders; without it, the three benchmarks
that read photos are left out. Run nothing else meanwhile.
"""

import subprocess
import sys
from pathlib import Path

from cyclopts import App

app = App()


@app.default
def main(photos: Path | None = None) -> None:
    runs: list[list[object]] = [
        [name]
        for name in ("ellipses", "beads", "frames", "changes", "mlp", "walls", "launch", "exports", "breadth", "maco")
    ]
    if photos:
        fullest = max((path for path in photos.iterdir() if path.is_dir()), key=lambda path: len(list(path.iterdir())))
        runs += [["craft", fullest], ["acdte", photos], ["photos", photos]]
    failed = []
    for name, *arguments in runs:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *map(str, arguments)]).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"These did not finish: {', '.join(map(str, failed))}")


if __name__ == "__main__":
    app()
