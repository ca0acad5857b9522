"""ACDTE's fidelity and speed on folders of photos: python benchmarks/acdte.py [fidelity|local] PHOTOS"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import numpy as np
import torch
from cyclopts import App
from scipy.optimize import linear_sum_assignment

from pellucid.common.progress import SILENT
from pellucid.explainers.acdte.features import Embedder
from pellucid.explainers.acdte.method import Method, PhotoFeatures, fit_tree, neighbourhood, reference_method
from pellucid.explainers.acdte.segmented_photos import photo_features
from pellucid.explainers.acdte.segments import Slic
from pellucid.explainers.vision import PhotoOptions
from pellucid.explainers.vision.context import PhotoContext
from pellucid.explainers.vision.ground import prepare
from pellucid.explainers.vision.photos.photo import Photo
from pellucid.explainers.vision.photos.splitting import split
from pellucid.explainers.vision.running.cache import Cache

app = App()
OURS = Embedder(Slic())


def embed(context: PhotoContext, embedder: Embedder, photos: Sequence[Photo]) -> list[PhotoFeatures]:
    return photo_features(context, embedder, photos, embedder.embed(context, photos, SILENT, ""))


def read(photos: Path, options: PhotoOptions) -> tuple[PhotoContext, list[PhotoFeatures], np.ndarray]:
    context = prepare(photos, options, photo_pass=OURS.embed)
    features = embed(context, OURS, context.photos)
    return context, features, np.array([photo.answer for photo in features])


@app.command
def fidelity(photos: Path, splits: int = 5, model: str = PhotoOptions().model, classes: str = "") -> None:
    """Held-out fidelity by depth, and how much of a photo the tree's concepts cover."""
    depths, scores, cover = (4, 6, 8), [], []
    for seed in range(splits):
        options = PhotoOptions(model=model, classes=classes.split(",") if classes else (), seed=seed)
        context, features, answers = read(photos, options)
        held_out = context.held_out
        fits = {depth: fit_tree(features, np.flatnonzero(~held_out), Method(depth), seed) for depth in depths}
        scores.append([np.mean((fit.tree.predict(fit.bits) == answers)[held_out]) for fit in fits.values()])
        fitted = fits[Method.depth]
        for concept in fitted.tree.concepts:
            cluster, odds = fitted.clusters[concept], Method.threshold / (1 - Method.threshold)
            probe = cluster.probe
            shown = [features[row].vectors[cluster.stage] for row in np.flatnonzero(fitted.bits[:, concept])]
            cover.append(np.mean([np.mean(vectors @ probe.weights + probe.bias > np.log(odds)) for vectors in shown]))
        print(f"seed {seed}: {np.round(scores[-1], 3)} on {held_out.sum()} photos, {len(fitted.clusters)} concepts")
    for depth, column in zip(depths, np.transpose(scores), strict=True):
        print(f"depth {depth}: {column.mean():.3f} ({column.min():.3f} to {column.max():.3f})")
    print(f"Where it is found, a tree's concept covers {np.mean(cover):.0%} of the segments; at most {max(cover):.0%}.")


@app.command
def stability(photos: Path, trials: int = 8, model: str = PhotoOptions().model, classes: str = "") -> None:
    """How many concepts come back, one to one by the cosine of their directions, when one photo is withdrawn."""
    context, features, _ = read(photos, PhotoOptions(model=model, classes=classes.split(",") if classes else ()))

    def directions(rows: np.ndarray, seed: int) -> np.ndarray:
        training = rows[~split([context.photos[row] for row in rows], seed)]
        found = np.array(
            [
                cluster.direction
                for cluster in fit_tree(features, training, Method(), seed).clusters
                if cluster.stage == -2
            ]
        )
        found -= found.mean(axis=1, keepdims=True)
        return np.asarray(found / np.linalg.norm(found, axis=1, keepdims=True))

    rows, matched = np.arange(len(features)), []
    for seed in range(trials):
        fewer = np.delete(rows, np.random.default_rng(seed).integers(len(rows)))
        cosines = directions(rows, seed) @ directions(fewer, seed).T
        pairs = cosines[linear_sum_assignment(cosines, maximize=True)]
        matched.append([(pairs > least).sum() / len(cosines) for least in (0.75, 0.95)])
    print("Concepts that come back: {:.0%} at a cosine above 0.75, {:.0%} above 0.95".format(*np.mean(matched, axis=0)))


@app.command
def local(photos: Path, queries: int = 20, depth: int = 6, sizes: tuple[int, ...] = (100, 200, 400)) -> None:
    """Trees fitted near a held-out query, against the global tree, on the same held-out neighbours."""
    context, features, answers = read(photos, PhotoOptions())
    held_out, method = context.held_out, Method(depth)
    everywhere = fit_tree(features, np.flatnonzero(~held_out), method, 0)
    global_agrees = everywhere.tree.predict(everywhere.bits) == answers
    for size in sizes:
        rows, hits = [], []
        for query in np.random.default_rng(0).choice(np.flatnonzero(held_out), queries, replace=False):
            near = neighbourhood(features, held_out, features[query], size)
            fitted = fit_tree(features, np.flatnonzero(near & ~held_out), method, 0)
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


@app.default
def speed(photos: Path, each: int = 14, classes: int = 3) -> None:
    """From photo files to a tree without the cache: our way and the reference way, on one loaded network."""
    chosen = sorted(path.name for path in photos.iterdir() if path.is_dir())[:classes]
    context = replace(prepare(photos, PhotoOptions(classes=chosen), photo_pass=OURS.embed), cache=Cache(None))
    sample = [photo for label in range(classes) for photo in context.of_class(label)[:each]]
    training = np.flatnonzero(~split(sample, 0))
    embed(context, OURS, sample[:4])  # Else the first side would pay for starting the libraries.
    seconds = []
    for embedder, method in ((OURS, Method()), (Embedder(Slic(), crops=True), reference_method(6, local=False))):
        start = perf_counter()
        features = embed(context, embedder, sample)
        looked = perf_counter()
        fit_tree(features, training, method, 0)
        seconds.append((looked - start, perf_counter() - start))
    print(f"ACDTE on {len(sample)} photos, {torch.get_num_threads()} threads")
    for what, ours, reference in zip(("features", "photos to tree"), *seconds, strict=True):
        print(f"{what}: {ours:.2f} s, the reference way {reference:.1f} s: {reference / ours:.1f} times")


if __name__ == "__main__":
    app()
