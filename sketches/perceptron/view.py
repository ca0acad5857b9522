"""The whole picture at one moment: the runs that show are laid out under one camera, and drawn from back to front."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pellucid.engine import TITLE_HEIGHT, Batch, Camera, Frame, Motif, Pose, Scene, Text, ease, mix
from pellucid.sketches.perceptron.drawing.arithmetic import draw_arithmetic
from pellucid.sketches.perceptron.drawing.goals import draw_goals
from pellucid.sketches.perceptron.drawing.rings import draw_marks, draw_rings
from pellucid.sketches.perceptron.drawing.text import draw_text
from pellucid.sketches.perceptron.drawing.weights import draw_weights
from pellucid.sketches.perceptron.layout.framing import Framing, Layout, layout_of
from pellucid.sketches.perceptron.layout.stack import Stack, StackPose
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.run import Run
from pellucid.sketches.perceptron.state import Lesson, State
from pellucid.sketches.perceptron.style import STACK
from pellucid.sketches.sides import RING_RADIUS, RING_WIDTH, draw_ring

_FAINTEST = 0.003
_MOTIF_POINTS = 160

# While nothing moves, the same batches come back, and the renderer need not draw them again.
_stack = lru_cache(maxsize=8)(Stack)


class _Shown(NamedTuple):
    """A run that shows, `clock` seconds into its learning, with its `share` of the picture's opacity."""

    run: Run
    layout: Layout
    clock: float
    share: float
    lesson: Lesson | None = None


def view(model: Model, state: State, frame: Frame) -> Scene:
    """The scene for this frame: the performance's own runs, and any lessons that lie over it."""
    script, time, playhead = model.script, frame.time, frame.playhead
    pose = state.handling.pose(time, script.open(playhead))
    dissolved = script.dissolved(playhead) * (1 - pose.presence)
    gain = max(script.entered(playhead), pose.presence) * (1 - dissolved)
    arithmetic = max(script.held_layer is not None, state.sums(time)) * model.params.captions
    replaying = script.replays * ease(arithmetic, 0.3, 0)

    # The playhead stands still while a visitor is there, so a change of run is finished or undone for them.
    sequel = mix(script.sequel(playhead), round(script.sequel(playhead)), pose.presence)
    runs = _shown(model, state, frame, sequel)
    leading = max(range(len(runs)), key=lambda number: runs[number].share)
    framing = _blended(runs, pose.open, arithmetic)
    camera, depth = _camera(model, runs[leading].layout, framing, pose, frame)
    focus = state.layer(model, runs[leading].run, frame)
    # The script's replay leaves the stack as it is, so that only the weights are drawn again.
    shared = StackPose(pose.open, arithmetic, focus if arithmetic else 0.0, depth)
    stacks = [
        _stack(run, layout, shared, min(clock, run.seconds), share * gain, dissolved)
        for run, layout, clock, share, _ in runs
    ]
    # While a goal is dragged, the goals of the runs that fade go with it, so that there is only one.
    lessons = (state.lesson if state.lesson and state.lesson.goal else each.lesson for each in runs)
    moved = [lesson.goal(time) if lesson and lesson.goal else None for lesson in lessons]
    if 0 < sequel < 1 and len(runs) == 2 and not state.lessons:
        first, second = (place * stack.framing.scale for stack in stacks for place in stack.run.goals.values())
        moved = [mix(first, second, sequel) / stack.framing.scale for stack in stacks]
    pulling = (ease(pose.open, 0.3, 0) + replaying * ease(pose.open, 0.8, 1)) * ease(dissolved, 0.3, 0)
    replayed, current = focus if pose.open > 0.5 else None, stacks[leading]
    weights = [
        (stack, draw_weights(model, stack, camera, frame.aspect, frame.words, replayed))
        for stack in stacks
        if pulling > 0
    ]
    pulls = [batch.faded(pulling * stack.gain) for stack, batches in weights for batch in batches]
    return Scene(
        [[draw_rings(stack, look) for stack in stacks] for look in model.sides],
        [batch for batch in pulls if not isinstance(batch, Text)],
        [[draw_marks(stack, look) for stack in stacks] for look in model.sides],
        [batch for batch in pulls if isinstance(batch, Text)],
        [draw_goals(model, stack, goal, camera, frame) for stack, goal in zip(stacks, moved, strict=True)],
        _title_ring(model, current, camera, playhead, 1 - pose.presence),
        draw_text(model, state, current, pose, camera, frame) if model.params.captions else None,
        draw_arithmetic(model, current, runs[leading].layout, pose, frame),
        background=model.sides.split(camera.shift_x),
        camera=camera,
    )


def motif(model: Model, state: State, frame: Frame) -> Motif:
    """The ring round the title, as a half on each side of the split."""
    angles = np.linspace(0, np.pi, _MOTIF_POINTS) + np.array([[np.pi / 2], [-np.pi / 2]])
    colors = [look.palette[-1] for look in model.sides]
    return Motif(TITLE_HEIGHT * 1j + RING_RADIUS * np.exp(1j * angles), colors, RING_WIDTH / 2)


def _shown(model: Model, state: State, frame: Frame, sequel: float) -> list[_Shown]:
    script = model.script
    runs = [
        _Shown(run, layout_of(run, frame.aspect, script.replays), clock, share * state.own_run(frame.time))
        for (run, clock), share in zip(script.clocks(frame.playhead), (1 - sequel, sequel), strict=False)
    ]
    own = runs[round(sequel)].layout
    for lesson in state.lessons:
        # A lesson keeps the closed framing, so that its goal stays under the finger.
        layout = layout_of(lesson.run, frame.aspect, script.replays)._replace(closed=own.closed, falls=own.falls)
        runs.append(_Shown(lesson.run, layout, frame.time - lesson.began, lesson.shown(frame.time), lesson))
    return [run for run in runs if run.share > _FAINTEST]


def _blended(runs: list[_Shown], opened: float, arithmetic: float) -> Framing:
    """The framing between those of runs that are fading into one another."""
    framing, total = runs[0].layout.at(opened, arithmetic), runs[0].share
    for run in runs[1:]:
        total += run.share
        framing = framing.toward(run.layout.at(opened, arithmetic), run.share / total)
    return framing


def _camera(model: Model, layout: Layout, framing: Framing, pose: Pose, frame: Frame) -> tuple[Camera, float]:
    """The camera, and the depth from the first layer to the last."""
    script, tilt = model.script, mix(*STACK.tilt, pose.open)
    risen = max(ease(frame.playhead, script.learnt - 1, script.learnt + 3), layout.falls, pose.presence, pose.open)
    depth = framing.height / math.sin(tilt) * mix(0.1, 1.0, risen) * mix(1.0, 0.5, pose.open * (1 - pose.open))
    depth = mix(depth, max(depth, 1.3), min(abs(pose.tilt) * 3, 1) * (1 - pose.open))
    zero = framing.zero * max(script.staged(frame.playhead), pose.presence)
    camera = Camera(
        z=-depth / 2, tilt=tilt, distance=STACK.distance * frame.half_height, shift_x=zero, shift_y=framing.middle
    )
    # No turning: the plane of zero stays edge-on, so the split tells each layer's sign from every angle.
    camera = pose._replace(turn=0).applied_to(camera)
    return replace(camera, tilt=min(camera.tilt, STACK.steepest_tilt)), depth


def _title_ring(model: Model, stack: Stack, camera: Camera, playhead: float, alone: float) -> list[Batch]:
    """The ring round the title, on its way to being the first guess, or back from being the last."""
    is_last, share, shown = model.script.title_ring(playhead)
    layer = len(stack.run) - 1 if is_last else 0
    if not shown * alone:
        return []
    centre, (rx, ry) = stack.outline(camera, layer)
    centre = TITLE_HEIGHT * 1j + (centre - TITLE_HEIGHT * 1j) * share
    radii, blur = (mix(RING_RADIUS, rx, share), mix(RING_RADIUS, ry, share)), float(stack.miss_blur[layer]) * share**2
    rings = draw_ring(
        model.sides,
        centre,
        radii,
        RING_WIDTH * (1 + 0.5 * share) + blur,
        blur,
        mix(1.0, float(stack.nearness[layer]), share),
    )
    return [ring.faded(shown * alone) for ring in rings]
