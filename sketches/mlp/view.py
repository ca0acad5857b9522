"""The whole picture at one moment, from back to front."""

from pellucid.engine import Batch, Frame, Motif, Scene, ease, ramp
from pellucid.sketches.mlp.drawing.ground import FINE_SPACING, LIVE_SPACING, draw_ground, draw_outline
from pellucid.sketches.mlp.drawing.marks import draw_examples, draw_perceptrons, draw_pointers
from pellucid.sketches.mlp.drawing.sheets import draw_sheets
from pellucid.sketches.mlp.drawing.text import draw_text
from pellucid.sketches.mlp.drawing.trail import draw_trail
from pellucid.sketches.mlp.layout.plane import plane_of
from pellucid.sketches.mlp.layout.sheets import lay_out_sheets
from pellucid.sketches.mlp.layout.title import title_boundary
from pellucid.sketches.mlp.model import Model
from pellucid.sketches.mlp.sentences import sentences_at
from pellucid.sketches.mlp.state import State
from pellucid.sketches.sides import RING_WIDTH, draw_title

_FAINTEST = 0.002
_MOTIF_POINTS = 480


def view(model: Model, state: State, frame: Frame) -> Scene:
    """The ground is the network's answer. On it lie the earlier boundaries, then the examples, then the words."""
    script, sides, playhead = model.script, model.sides, frame.playhead
    pose, camera, network = state.pose(model, frame), state.camera(model, frame), state.network(model, frame)
    plane = plane_of(model, frame.aspect)
    layout, gains = lay_out_sheets(plane, network.hidden), state.neuron_gains(model, frame)
    staged, alone = max(script.staged(playhead), pose.presence), 1 - pose.presence
    spacing = LIVE_SPACING if frame.thrifty else FINE_SPACING

    # The script and a visitors' lesson each have their own clock, examples and trail.
    taught = state.taught(frame.time)
    runs = [(script.learning, script.examples, playhead, 1 - taught)]
    runs += [(state.lesson.learning, state.lesson.examples, frame.time, taught)] if state.lesson else []
    washes: tuple[list[Batch], list[Batch]] = ([], [])
    grains: list[Batch] = []
    for learning, examples, time, share in (run for run in runs if run[-1] > _FAINTEST):
        trails = draw_trail(model, plane, layout, learning.at(time), pose.open, share * staged**3, frame.thrifty)
        marks = draw_examples(sides, plane, examples.visible(time), network, gains, time, share)
        for wash, trail, halos in zip(washes, trails, marks.halos, strict=True):
            wash += [*trail, halos]
        grains += marks.grains
    _, examples, time, _ = max(runs, key=lambda run: run[-1])

    silenced = tuple(gains.tolist()) if gains.min() < 1 else None
    behind, rim = (
        draw_sheets(sides, plane, layout, camera, network, silenced, pose.open, frame.thrifty)
        if pose.open
        else ([], [])
    )
    pointing = alone * ease(pose.open, 0.3, 0)
    # At the start the title's spiral unwinds into the single perceptron's straight cut.
    wound = 1 - staged if playhead < script.duration / 2 else 1.0
    ground = draw_ground(sides, plane, layout, camera, network, silenced, staged, wound, pose.open, spacing)
    sentences = sentences_at(model, state, network, gains, examples.present(time), frame)
    return Scene(
        behind,
        washes,
        draw_outline(sides, ground, spacing),
        rim,
        grains,
        draw_pointers(model, plane, playhead, pointing),
        draw_perceptrons(model, plane, network, staged, pointing, frame),
        draw_title(model.params, frame, script.title(playhead) * ease(pose.presence, 0.4, 0))
        if model.params.captions
        else None,
        draw_text(model, sentences, pose, staged, frame) if model.params.captions else None,
        background=ground,
        camera=camera,
    )


def motif(model: Model, state: State, frame: Frame) -> Motif:
    """The spiral boundary behind the title, as far as it stays in the picture without a break."""
    line = title_boundary(abs(complex(frame.half_width, frame.half_height)), _MOTIF_POINTS)
    outside = (abs(line.real) > frame.half_width) | (abs(line.imag) > frame.half_height)
    radii = abs(line - line.mean())
    line = title_boundary(float(radii[outside].min(initial=radii.max())), _MOTIF_POINTS)
    return Motif(line[None], ramp(model.sides.positive.palette, 0.15), RING_WIDTH / 2)
