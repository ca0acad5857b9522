"""Reading a visitor's picture with the study's network, and what the piece does when the camera brings one."""

from dataclasses import dataclass, replace

from pellucid.common.errors import UserError
from pellucid.engine import CameraUse, Picture, Pixels, Reader, ReaderOptions, Sight, Signal
from pellucid.explainers.acdte import read_explanation
from pellucid.explainers.acdte.new_photo import Detections, detect_in
from pellucid.explainers.inference import load_classifier, network_input, require_camera_extra
from pellucid.explainers.inference.recognition import Recogniser
from pellucid.explainers.study import Study
from pellucid.sketches.acdte.model import Model
from pellucid.sketches.acdte.photo_tree import VisitorThread
from pellucid.sketches.acdte.replies import visitor_shots
from pellucid.sketches.acdte.state import State
from pellucid.sketches.acdte.style import Timing
from pellucid.sketches.visitor_picture import seen_picture

MOST_THREADS = 300
"""Of one day's visitors. After that the oldest make way."""


@dataclass(frozen=True, eq=False)
class TreeReading:
    """What the network and the detectors made of a picture."""

    found: Detections
    named: int | None
    """The class that may be said of it, if any."""
    among_classes: bool
    """Whether the network's first choice, among all its outputs, is one of the study's classes."""


def load_reader(study: Study, options: ReaderOptions) -> Reader:
    """The function that gives a `TreeReading` for a picture."""
    explanation = read_explanation(study)
    if not explanation.facts.superpixels:
        raise UserError(
            f"This study's segments came from {explanation.facts.segmenter}, and a camera's pictures can be cut only "
            "into superpixels. Compute it again without --segmenter."
        )
    require_camera_extra("skimage")
    classifier = load_classifier(study, options.weights)
    recogniser = Recogniser(study, classifier.output_names, options.answers)

    def read(picture: Pixels, _request: object) -> TreeReading:
        found = detect_in(explanation, classifier, network_input(picture, classifier.size))
        return TreeReading(found, recogniser.named(found.logits), recogniser.first_choice(found.logits) is not None)

    return read


def receive(model: Model, state: State, sight: Signal) -> State:
    """Follow the count, and send a picture that has been read up the tree."""
    if not isinstance(sight, Sight):
        return state
    state, reading = replace(state, camera=state.camera.after(sight)), sight.reading
    if not isinstance(reading, TreeReading) or sight.picture is None:
        return state
    assets, found = model.assets, reading.found
    rule = assets.tree.explanation.tree.rule(found.bits)
    if not len(
        assets.tree.photos_at[rule.leaf]
    ):  # No thread shows the way there. Only a damaged study has such a leaf.
        return state
    number = state.threads[-1].number + 1 if state.threads else 0
    thread = VisitorThread(number, rule.leaf, reading.named, reading.among_classes)
    pictures: dict[int | None, Picture] = {None: seen_picture(sight)}
    for test in rule.tests:
        segment = found.segment_map == int(found.winners[test.concept]) + 1
        pictures[test.concept] = seen_picture(sight, assets.pictures.lighting(segment, test.present))
    shots = visitor_shots(assets.tree, assets.tree.visitor_journey(thread), sight.frame.time, assets.style.timing)
    return replace(state.showing(thread, pictures, shots), threads=(*state.threads, thread)[-MOST_THREADS:])


CAMERA = CameraUse(
    load_reader,
    best_moment=Timing.visitor.until_next + Timing.visitor_arrives_seconds + Timing.visitor_verdict.until_next - 0.1,
    busy=lambda state, time: state.camera.is_showing(time),
)
