"""The whole picture at one moment."""

import math
from dataclasses import replace
from functools import lru_cache

from pellucid.engine import Camera, Frame, Scene, Split, ease, mix
from pellucid.sketches.perceptron import captions
from pellucid.sketches.perceptron.layout import OPEN_TILT, Framing, Layout, layout_of
from pellucid.sketches.perceptron.model import Model
from pellucid.sketches.perceptron.reading import reading_of
from pellucid.sketches.perceptron.script import LEARNING_BEGINS
from pellucid.sketches.perceptron.stack import Bearing, Stack
from pellucid.sketches.perceptron.visit import Visit

_CLOSED_TILT = 0.3
_STEEPEST_TILT = 1.47
_DISTANCE = 40.0
_FAINTEST = 0.003

# While nothing moves, the same batches come back, and the renderer need not draw them again.
_stack = lru_cache(maxsize=8)(Stack)


def view(model: Model, visit: Visit, frame: Frame) -> Scene:
    script, time, playhead = model.script, frame.time, frame.playhead
    pose = visit.handling.pose(time, script.open(playhead))
    staged = max(script.staged(playhead), pose.presence)
    dissolved = script.dissolved(playhead) * (1 - pose.presence)
    reading = max(script.reading(playhead), pose.presence) * model.params.captions

    own = layout_of(model.run, frame.aspect)
    entered = max(ease(playhead, LEARNING_BEGINS - 0.8, LEARNING_BEGINS + 0.4), pose.presence)
    runs = [(model.run, own, playhead - LEARNING_BEGINS, visit.own_run(time))]
    for lesson in visit.lessons:
        # A lesson keeps the closed framing, so that its goal stays under the finger.
        layout = layout_of(lesson.run, frame.aspect)._replace(closed=own.closed)
        runs.append((lesson.run, layout, time - lesson.began, lesson.shown(time)))
    runs = [run for run in runs if run[-1] > _FAINTEST]
    framing = _blended([(layout, share) for _, layout, _, share in runs], pose.open, reading)
    leading = max(range(len(runs)), key=lambda number: runs[number][-1])
    run, layout, _, _ = runs[leading]

    # In a wide picture the closed stack lies level until it is complete. A tall one falls from the start.
    risen = max(
        ease(playhead, script.learnt - 1, script.learnt + 3), pose.presence, pose.open, ease(frame.aspect, 1, 0.8)
    )
    tilt = mix(_CLOSED_TILT, OPEN_TILT, pose.open)
    depth = framing.height / math.sin(tilt) * mix(0.1, 1.0, risen) * mix(1.0, 0.5, pose.open * (1 - pose.open))
    depth = mix(depth, max(depth, 1.3), min(abs(pose.tilt) * 3, 1) * (1 - pose.open))
    focus = min(max(script.focus(playhead) + visit.focus(time), 0), len(run) - 1)
    bearing = Bearing(pose.open, reading, focus, depth)
    # No turning: the plane of zero stays edge-on, so the split tells each layer's sign from every angle.
    camera = pose._replace(turn=0).applied_to(
        Camera(
            z=-depth / 2,
            tilt=tilt,
            distance=_DISTANCE * frame.half_height,
            shift_x=framing.zero * staged,
            shift_y=framing.middle,
        )
    )
    camera = replace(camera, tilt=min(camera.tilt, _STEEPEST_TILT))

    stacks = [
        _stack(
            each, fitted, model.media, bearing, min(clock, each.seconds), share * entered * (1 - dissolved), dissolved
        )
        for each, fitted, clock, share in runs
    ]
    current = stacks[leading]
    return Scene(
        [[stack.glass[side] for stack in stacks] for side in (0, 1)],
        [[stack.marks[side] for stack in stacks] for side in (0, 1)],
        [captions.goals(model, stack, camera, frame) for stack in stacks],
        captions.sentences(model, visit, current, pose, camera, frame) if model.params.captions else None,
        reading_of(model, current, layout, camera, pose, frame),
        background=Split(model.media[0].theme.ground, model.media[1].theme.ground, camera.shift_x),
        camera=camera,
    )


def _blended(layouts: list[tuple[Layout, float]], opened: float, reading: float) -> Framing:
    """The framing between those of runs that are fading into one another."""
    framing, total = layouts[0][0].at(opened, reading), layouts[0][1]
    for layout, share in layouts[1:]:
        total += share
        framing = framing.toward(layout.at(opened, reading), share / total)
    return framing
