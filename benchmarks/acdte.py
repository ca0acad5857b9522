"""ACDTE's fidelity and speed on folders of photos: python benchmarks/acdte.py fidelity|local|features|whole PHOTOS"""

import os
import resource
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import numpy as np
from cyclopts import App

from pellucid.common.progress import SILENT
from pellucid.explainers.acdte.features import Embedder
from pellucid.explainers.acdte.fitting import Method, Seen, fit, neighbourhood
from pellucid.explainers.acdte.segments import Slic
from pellucid.explainers.acdte.stages import Cart
from pellucid.explainers.vision import PhotoOptions
from pellucid.explainers.vision.cache import Cache
from pellucid.explainers.vision.ground import Ground, prepare

app = App()
OURS = Embedder(Slic())


def read(photos: Path, options: PhotoOptions) -> tuple[Ground, list[Seen], np.ndarray]:
    ground = prepare(photos, options, look=OURS.look)
    seen = [
        Seen(arrays["vectors"], arrays["pooled"], int(ground.answers(arrays["logits"][None])[0]))
        for arrays in OURS.look(ground, ground.photos, SILENT, "")
    ]
    return ground, seen, np.array([photo.answer for photo in seen])


@app.command
def fidelity(photos: Path, splits: int = 5, model: str = PhotoOptions().model, classes: str = "") -> None:
    """Held-out fidelity by depth, and how much of a photo the tree's concepts cover."""
    depths, scores, cover = (4, 6, 8), [], []
    for seed in range(splits):
        options = PhotoOptions(model=model, classes=classes.split(",") if classes else (), seed=seed)
        ground, seen, answers = read(photos, options)
        held_out, count = ground.held_out, len(ground.classes)
        fitted = fit(seen, np.flatnonzero(~held_out), count, Method(), seed)
        trees = [Cart(depth)(fitted.bits[~held_out], answers[~held_out], count, seed) for depth in depths]
        scores.append([np.mean(tree.predict(fitted.bits[held_out]) == answers[held_out]) for tree in trees])
        for concept in fitted.tree.concepts:
            probe, odds = fitted.clusters[concept].probe, Method.threshold / (1 - Method.threshold)
            shown = [seen[row].vectors for row in np.flatnonzero(fitted.bits[:, concept])]
            cover.append(np.mean([np.mean(vectors @ probe.weights + probe.bias > np.log(odds)) for vectors in shown]))
        print(f"seed {seed}: {np.round(scores[-1], 3)} on {held_out.sum()} photos, {len(fitted.clusters)} concepts")
    for depth, column in zip(depths, np.transpose(scores), strict=True):
        print(f"depth {depth}: {column.mean():.3f} ({column.min():.3f} to {column.max():.3f})")
    print(f"Where it is found, a tree's concept covers {np.mean(cover):.0%} of the segments; at most {max(cover):.0%}.")


@app.command
def local(photos: Path, queries: int = 20, depth: int = 4, sizes: tuple[int, ...] = (100, 200, 400)) -> None:
    """Trees fitted near a held-out query, against the global tree, on the same held-out neighbours."""
    ground, seen, answers = read(photos, PhotoOptions())
    held_out, count, method = ground.held_out, len(ground.classes), Method(grower=Cart(depth))
    everywhere = fit(seen, np.flatnonzero(~held_out), count, method, 0)
    global_agrees = everywhere.tree.predict(everywhere.bits) == answers
    for size in sizes:
        rows, hits = [], []
        for query in np.random.default_rng(0).choice(np.flatnonzero(held_out), queries, replace=False):
            near = neighbourhood(seen, held_out, seen[query], size)
            fitted = fit(seen, np.flatnonzero(near & ~held_out), count, method, 0)
            agrees, scored = fitted.tree.predict(fitted.bits) == answers, near & held_out
            scored[query] = False
            commonest = answers == fitted.tree.nodes[0].answer
            rows.append([right[scored].mean() for right in (agrees, global_agrees, commonest)] + [scored.sum()])
            hits.append([agrees[query], global_agrees[query]])
        ours, whole, baseline, photos_near = np.mean(rows, axis=0)
        print(
            f"{size} neighbours: local {ours:.3f}, global {whole:.3f}, baseline {baseline:.3f}, on {photos_near:.0f} "
            f"held-out photos; the query itself: {np.sum(hits, axis=0)} of {queries}"
        )


@app.command
def features(photos: Path, count: int = 16, rounds: int = 2) -> None:
    """One pass for each photo against one for each cropped segment: from files to vectors, without the cache."""
    ground = replace(prepare(photos, PhotoOptions(), look=OURS.look), cache=Cache(None))
    sample = ground.photos[:: len(ground.photos) // count][:count]
    seconds = {OURS: np.inf, Embedder(Slic(), crops=True): np.inf}
    for _ in range(rounds):
        for embedder in seconds:
            start = perf_counter()
            list(embedder.look(ground, sample, SILENT, ""))
            seconds[embedder] = min(seconds[embedder], (perf_counter() - start) / count)
    ours, reference = seconds.values()
    print(f"ours {1000 * ours:.0f} ms a photo, reference {1000 * reference:.0f} ms: {reference / ours:.1f} times")


@app.command
def whole(photos: Path) -> None:
    """The command's time and memory before the pictures: with an empty cache, then again."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, Path(__file__).parents[1] / "run.py", "explain", "acdte", photos]
        for run in ("first", "second"):
            start = perf_counter()
            output = ["--picture-steps", "0", "-o", f"{folder}/{run}.study"]
            subprocess.run([*command, *output], check=True, env=os.environ | {"PELLUCID_CACHE": folder})
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20  # Linux counts in kB.
            print(f"{run} run: {perf_counter() - start:.0f} s, at most {peak:.2f} GB")


if __name__ == "__main__":
    app()
