"""Reading a visitor's picture with the study's network, and what the piece does when the camera brings one."""

from dataclasses import dataclass, replace
from functools import partial

from pellucid.engine import CameraUse, Picture, Pixels, Reader, ReaderOptions, Sight, Signal
from pellucid.explainers.inference import load_classifier, network_input
from pellucid.explainers.inference.recognition import Recogniser
from pellucid.explainers.lens import read_lens
from pellucid.explainers.lens.new_photo import NewPhoto
from pellucid.explainers.study import Study
from pellucid.sketches.highlights import highlighted
from pellucid.sketches.lens.model import Model
from pellucid.sketches.lens.script import visitor_shots
from pellucid.sketches.lens.state import LONGEST_LAG, State, current_shot
from pellucid.sketches.lens.style import Timing
from pellucid.sketches.lens.visitor_spark import Verdict, VisitorSpark
from pellucid.sketches.visitor_picture import UNLIT, seen_picture


@dataclass(frozen=True, eq=False)
class LensReading:
    """What the network made of a picture."""

    photo: NewPhoto
    verdict: Verdict


def load_reader(study: Study, options: ReaderOptions) -> Reader:
    """The function that gives a `LensReading` for a picture."""
    lens, classifier = read_lens(study), load_classifier(study, options.weights)
    recogniser = Recogniser(study, classifier.output_names, options.answers)

    def read(picture: Pixels, _request: object) -> LensReading:
        photo = NewPhoto(lens, classifier, network_input(picture, classifier.size))
        if recogniser.named(photo.logits) is not None:
            return LensReading(photo, "named")
        return LensReading(photo, "unlike" if recogniser.first_choice(photo.logits) is None else "unnamed")

    return read


def receive(model: Model, state: State, sight: Signal) -> State:
    """Follow the count, and show a picture that has been read.

    A picture that is not named is shown in the class that was on already. The class nearest to it would be a guess
    at what it shows, and it may show a person.
    """
    if not isinstance(sight, Sight):
        return state
    state, reading = replace(state, camera=state.camera.after(sight)), sight.reading
    if not isinstance(reading, LensReading) or sight.picture is None:
        return state
    on_show = current_shot(model, state, sight.frame.playhead).class_index
    group = model.assets[reading.photo.likeliest if reading.verdict == "named" else on_show]
    mix = reading.photo.mix(group.index)
    spark, heat = VisitorSpark.of(group.found, mix, reading.verdict), mix.heat[group.found.shown]
    heat = heat - heat.min(axis=(1, 2), keepdims=True)  # Or a faint trace of a concept would light the whole picture.
    pictures: dict[int | None, Picture] = {None: seen_picture(sight)}
    for rank in spark.lit:
        color = group.concepts[rank].decoration_color
        pictures[rank] = seen_picture(sight, partial(highlighted, heat=heat[rank], color=color, unlit=UNLIT))
    return state.showing(
        spark, pictures, visitor_shots(spark, sight.frame.time, model.assets.style.timing), LONGEST_LAG
    )


CAMERA = CameraUse(
    load_reader,
    best_moment=Timing.visitor_verdict.until_next + Timing.visitor_heat.until_next - 0.1,
    busy=lambda state, time: state.camera.is_showing(time),
)
