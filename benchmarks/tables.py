"""Time `explain perceptron` on large tables, and its recording against scikit-learn's, row by row."""

import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
from sklearn.linear_model import Perceptron

from pellucid.explainers.perceptron import explain_perceptron, trace_of

RUN = Path(__file__).resolve().parents[1] / "run.py"
SHAPES = ((1_000, 10), (100_000, 10), (1_000_000, 10), (10_000, 1_000))
RECORDED = 5_000


def write_table(path: Path, rows: int, columns: int) -> None:
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 2, (rows, 1))
    values = rng.normal(size=(rows, columns)) + 2 * labels / np.sqrt(columns)
    np.savetxt(path, np.hstack([values, labels]), fmt=["%.5f"] * columns + ["%d"], delimiter=",")


def time_command(table: Path) -> str:
    study = table.with_suffix(".study")
    start = perf_counter()
    subprocess.run([sys.executable, RUN, "explain", "perceptron", table, "-o", study], check=True, capture_output=True)
    seconds = perf_counter() - start
    return f"{seconds:.1f} s, file {table.stat().st_size / 1e6:.1f} MB, study {study.stat().st_size / 1e6:.1f} MB"


def compare_recording(table: Path) -> str:
    explain_perceptron(table, steps=1)  # Imports are not what is being timed.
    start = perf_counter()
    trace = trace_of(explain_perceptron(table, activation="sign", steps=RECORDED))
    ours = perf_counter() - start
    peer, weights = Perceptron(), []
    start = perf_counter()
    for index in range(len(trace)):
        peer.partial_fit(trace.inputs_at(index)[None, :-1], trace.goal[index : index + 1], classes=[-1, 1])
        weights.append(peer.coef_.copy())
    return f"{ours:.3f} s with reading the file; scikit-learn's partial_fit {perf_counter() - start:.3f} s"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        tables = [Path(folder, f"{rows}x{columns}.csv") for rows, columns in SHAPES]
        for table, shape in zip(tables, SHAPES, strict=True):
            write_table(table, *shape)
            print(f"{table.stem}: {time_command(table)}")
        print(f"{RECORDED:,} recorded iterations: {compare_recording(tables[0])}")
