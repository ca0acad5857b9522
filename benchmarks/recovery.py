"""How soon a kiosk draws again after its drawing process is killed, hung and stopped, ten times each."""

import os
import signal
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from running import FAULTY, Kiosk, kiosk, until

TIMES = 10
# Each restart begins with the next piece. The first is the one that can be made to hang.
EXHIBITION = """
pieces = [{ piece = "art.py" }, { piece = "perceptron" }, { piece = "lens" }, { piece = "acdte" }]
screen = { render_scale = 0.25 }
"""


def recover(running: Kiosk, fault: str) -> tuple[str, float, float]:
    """The piece that came on, and the seconds until the fault was noticed and from then until the first frame."""
    before, began = running.reaches(), time.monotonic()
    if fault == "hung":
        (running.folder / "next").write_text("hang")
        (running.folder / "next").rename(running.folder / "art.fault")
    else:
        os.kill(before["pid"], signal.SIGKILL if fault == "killed" else signal.SIGSTOP)
    until(lambda: running.status["pid"] != before["pid"])
    noticed = time.monotonic()
    return running.reaches()["piece"], noticed - began, time.monotonic() - noticed


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "art.py").write_text(FAULTY)
        for fault in ("killed", "stopped"):
            (folder / "status.json").unlink(missing_ok=True)
            with kiosk(folder, EXHIBITION) as running:
                report(fault, [recover(running, fault) for _ in range(TIMES)])
        hangs = []
        # A piece that hangs twice is left out, so each hang gets a kiosk of its own.
        for _ in range(TIMES):
            (folder / "status.json").unlink()
            with kiosk(folder, EXHIBITION) as running:
                hangs.append(recover(running, "hung"))
        report("hung", hangs)


def report(fault: str, results: list[tuple[str, float, float]]) -> None:
    pieces, noticing, restarting = zip(*results, strict=True)
    print(
        f"{fault} {len(results)} times: noticed within {max(noticing):.1f} s; then drawing again in a median of "
        f"{statistics.median(restarting):.1f} s, at most {max(restarting):.1f} s ({', '.join(sorted(set(pieces)))})",
        flush=True,
    )


if __name__ == "__main__":
    main()
