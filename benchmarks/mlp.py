"""The mlp piece and its trainer: frame rates while it learns, the delay after a touch, and scikit-learn beside it."""

import os
import statistics
import time
from collections import defaultdict

os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")

import numpy as np
from sklearn.neural_network import MLPClassifier

from pellucid.engine import Tap, Toggle
from pellucid.engine.live.screen import Screen
from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.explainers.mlp import explain_mlp
from pellucid.explainers.mlp.schema import read
from pellucid.explainers.mlp.training import DEFAULT_RATE
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.mlp.layout.plane import plane_of

EXAMPLES, SEEDS, FRAME_SECONDS = 300, (11, 12, 13), 1 / 30
SIZES = ((1280, 720), (1920, 1080))
FRAMES_EACH, FRAMES_BETWEEN_TOUCHES, TOUCHES = 60, 15, 4


def player_of(seed: int, screen: Screen) -> Player:
    piece = load_piece(Description("mlp", seed=seed, settings={"examples": EXAMPLES}))
    return Player([piece], screen.aspect, live=True, thrifty=screen.renderer.in_software)


def timed_frame(screen: Screen, player: Player, now: float, touch: Tap | Toggle | None = None) -> float:
    """Milliseconds, from a touch if there is one until the picture is finished."""
    start = time.perf_counter()
    if touch:
        player.handle(touch, now)
    screen.draw(player.scenes(now))
    screen.renderer.finish()
    return 1000 * (time.perf_counter() - start)


def frame_times(size: tuple[int, int]) -> dict[str, list[list[float]]]:
    """Runs of consecutive frames: as the others join, late in the first task and the last, opening, open and taught."""
    times: dict[str, list[list[float]]] = defaultdict(list)
    with Screen("mlp", size) as screen:
        for seed in SEEDS:
            player, rng = player_of(seed, screen), np.random.default_rng(seed)
            script = player.performance.model.script
            starts = {
                "joining": script.joining.start + 5,
                "learning": script.best_moment - 3,
                "last task": script.keyframes[-1].time - 3,
                "taught": script.best_moment,
                "opening": script.best_moment + 2.1,
                "open": script.best_moment + 6,
            }
            for label, start in starts.items():
                timed_frame(screen, player, start, Toggle() if label == "opening" else None)
                times[label].append(run := [])
                for frame in range(1, FRAMES_EACH + 1):
                    touches = label == "taught" and frame % FRAMES_BETWEEN_TOUCHES == 1
                    touch = Tap(x=rng.uniform(-1.4, 1.4), y=rng.uniform(-0.5, 0.9)) if touches else None
                    run.append(timed_frame(screen, player, start + frame * FRAME_SECONDS, touch))
    return times


def preparing_times() -> list[float]:
    """Milliseconds of the processor for each of eight performances."""
    piece, clocks = load_piece(Description("mlp", seed=SEEDS[0])), [time.thread_time()]
    for number in range(1, 9):
        piece.perform(number)
        clocks.append(time.thread_time())
    return (1000 * np.diff(clocks)).tolist()


def delays(size: tuple[int, int]) -> list[float]:
    """Real milliseconds from dropping an example on a resting picture until a frame with a moved boundary is finished.

    It has moved when the pixels that have changed sides would fill a row of the picture.
    """
    x, y = np.meshgrid(np.linspace(-1.77, 1.77, size[0] // 4), np.linspace(-1, 1, size[1] // 4))
    found = []
    with Screen("mlp", size) as screen:
        for seed in SEEDS:
            rng, player = np.random.default_rng(seed), player_of(seed, screen)
            model, now = player.performance.model, player.performance.best_moment
            examples = plane_of(model, screen.aspect).to_world(model.script.examples.present(now).inputs)
            places = rng.uniform(-1.4, 1.4, 100) + 1j * rng.uniform(-0.5, 0.9, 100)
            for place in [place for place in places if abs(examples - place).min() > 0.05][:TOUCHES]:
                timed_frame(screen, player, now)
                before, shown = player.scenes(now)[0][0].background.field.at(x, y) > 0, now
                delay = timed_frame(screen, player, now, Tap(x=place.real, y=place.imag))
                while ((player.scenes(shown)[0][0].background.field.at(x, y) > 0) != before).mean() < 1 / size[1]:
                    delay += timed_frame(screen, player, shown := now + delay / 1000)
                found.append(delay)
                now += 20
    return found


def training_times(points: int, hidden: tuple[int, ...], steps: int) -> tuple[float, float, int, int]:
    """Our seconds and scikit-learn's, for the same steps on the same examples, and how many each gets right."""
    start = time.perf_counter()
    training, _ = read(explain_mlp(task="tangle", points=points, hidden=hidden, steps=steps))
    ours = time.perf_counter() - start
    peer = MLPClassifier(hidden, "tanh", batch_size=points, learning_rate_init=DEFAULT_RATE, random_state=0)
    inputs, recorded, start = training.inputs.T.copy(), [], time.perf_counter()
    for step in range(len(training)):
        peer.partial_fit(inputs, training.goals, classes=None if step else [-1, 1])
        recorded.append([part.copy() for part in (*peer.coefs_, *peer.intercepts_)])
    theirs = time.perf_counter() - start
    return ours, theirs, int(training.right[-1]), int((peer.predict(inputs) == training.goals).sum())


def main() -> None:
    for size in SIZES:
        for label, runs in frame_times(size).items():
            rate, slowest = 1000 / np.mean(runs), 1000 / np.mean(runs, axis=1).max()
            print(f"{size[0]}x{size[1]} {label:10}{rate:5.1f} frames a second, slowest seed {slowest:5.1f}", flush=True)
        times = delays(size)
        print(f"Touch to moved boundary: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    times = preparing_times()
    print(f"Preparing a performance: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    training_times(100, (12, 8), 20)
    for case in ((300, (12, 8), 600), (160, (14, 10), 600), (3000, (12, 8), 300), (30_000, (64, 64), 30)):
        ours, theirs, right, peer_right = min(training_times(*case) for _ in range(3))
        print(
            f"{case[0]:,} examples, hidden {case[1]}, {case[2]} steps: {ours:.3f} s beside {theirs:.3f} s, "
            f"{theirs / ours:.1f} times sooner; {right:,} right beside {peer_right:,}"
        )


if __name__ == "__main__":
    main()
