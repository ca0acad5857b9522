"""The look of the piece: sizes, opacities, blurs and durations.

Sizes, widths and blurs are in picture units, of which the picture's shorter side has 2. Opacities run from 0 to 1.
A tone is a place along a side's palette, from 0 for a wide miss to 1 for a hit. Times are in seconds.
"""

from dataclasses import dataclass
from typing import NamedTuple


class ByBlend(NamedTuple):
    """One number for light, and one for ink."""

    glow: float
    dye: float

    def of(self, blend: str) -> float:
        """The number for a theme's blend."""
        return self.glow if blend == "glow" else self.dye


@dataclass(frozen=True)
class Timing:
    """The script's pauses, in the order of play, and then the replies to a visitor."""

    title: float = 5.4
    arriving: float = 1.8
    """A task's examples appear one after another within this time."""
    shortest_silence: float = 1.5
    looking: float = 2.6
    """At the first examples, before the single perceptron tries them."""
    swing: float = 1.5
    swings: int = 6
    joining: float = 3.4
    result_early: float = 1.6
    """The result is told this long before the picture has come wholly to rest."""
    opening: float = 2.8
    silence: float = 8.0
    """The least that a story's long silence lasts."""
    rest: float = 1.8
    """For a look at what it has learnt, without words."""
    ending: float = 2.6
    sentence_fade: float = 0.4
    example_fade: float = 0.45
    head_start: float = 0.04
    silencing: float = 1.1
    between_changes: float = 0.4
    """Between two silencings, or two openings and closings, which keeps them within the flash limit."""
    turning: float = 1.6


@dataclass(frozen=True)
class Pacing:
    """How fast training is shown."""

    area_per_second: float = 0.38
    """The most of the picture that training may turn from one side to the other."""
    smoothing: float = 0.3
    """The time constant with which the shown weights follow the trained ones, so that the boundary never trembles."""
    script_steps: int = 500
    script_seconds: float = 6.2
    """For all the steps of a task, unless the limit on area needs longer."""
    even_share: float = 0.3
    """Of those seconds, the share that all steps have alike. The rest goes by how much each lowers the error."""
    shown_per_second: float = 4.0
    """The script passes through so many of the real steps, and glides between them."""
    visitor_steps: int = 600
    visitor_steps_per_second: float = 110.0
    boundaries_per_second: float = 4.2
    least_area_per_second: float = 0.004
    """A boundary that moves more slowly than this leaves fewer behind."""


@dataclass(frozen=True)
class TrailStyle:
    """The earlier boundaries."""

    blur_per_error: float = 0.1
    width: float = 0.003
    width_per_blur: float = 0.8
    sharp_opacity: ByBlend = ByBlend(0.62, 0.7)
    blurred_opacity: ByBlend = ByBlend(0.16, 0.4)
    blurred_error: float = 0.22
    """The error at which a boundary has the palette's first colour, and its `blurred_opacity`."""
    last_tone: ByBlend = ByBlend(0.55, 0.78)
    fading_share: float = 0.6
    """The oldest part of the trail, over which it fades out."""
    outline_width: float = 0.0045
    """Of the present boundary, which is drawn as a line only where both grounds are paper."""
    straying: tuple[float, float] = (0.0004, 0.0012)
    """How far a sharp line's straight steps may stray from its curve: as a rule, and live without a GPU."""
    under_words: float = 0.12
    """What is left of their opacity behind the sentence."""


@dataclass(frozen=True)
class ExampleStyle:
    """The examples: grains of light and rings of ink, which lie along the boundary."""

    radius: float = 0.0145
    near_growth: float = 0.3
    """How much larger one is on the boundary than far from it."""
    elongation: float = 1.3
    ink_width: float = 0.0072
    halo_radius: float = 0.02
    halo_blur: float = 0.017
    halo_opacity: ByBlend = ByBlend(0.3, 0.3)
    wrong_radius: float = 0.036
    wrong_blur: float = 0.02
    wrong_opacity: ByBlend = ByBlend(0.75, 0.85)
    taught_growth: float = 0.55
    """How much larger an example is if it counts more than the others."""
    arrival_radius: float = 0.07
    usual_count: int = 160
    most_growth: float = 1.5
    """More examples than the usual count are drawn smaller, and fewer larger, by up to this much."""
    reach: float = 0.04
    """A touch this near to an example takes it away."""
    sowing_gap: float = 0.1


@dataclass(frozen=True)
class PerceptronStyle:
    """The first layer's straight lines and their rings, while the story is about them."""

    ring_radius: float = 0.06
    ring_width: float = 0.005
    name_size: float = 0.07
    """Of the names of the single perceptron's two sides."""
    line_width: float = 0.003
    line_opacity: float = 0.5


@dataclass(frozen=True)
class OpenStyle:
    """The open network: its camera, its sheets and its threads."""

    angle: float = 1.02
    """Radians by which the camera looks from the side."""
    sway: float = 0.035
    sway_seconds: float = 17.0
    most_swing: float = 0.08
    distance: float = 24.0
    depth: float = 4.2
    """From the answer back to the first layer, in the answer's own units."""
    answer_share: float = 0.47
    """Of the stage's length."""
    answer_margin: float = 1.22
    """The answer's sheet, over the box that the examples fill."""
    gap_share: float = 0.07
    """Of the stage's length, between two layers."""
    bow: float = 0.1
    """How far a layer's ends bend toward the answer."""
    left_opacity: ByBlend = ByBlend(0.035, 0.45)
    right_opacity: float = 0.93
    wash_softness: float = 0.7
    """In the units of a neuron's sum."""
    least_size: float = 0.55
    """Of the neuron whose outgoing weights are weakest, over the strongest one's of its layer."""
    rim_width: float = 0.003
    thread_width: float = 0.0075
    thread_opacity: ByBlend = ByBlend(0.7, 0.75)
    most_threads: int = 400


TIMING, PACING, TRAIL, EXAMPLES = Timing(), Pacing(), TrailStyle(), ExampleStyle()
PERCEPTRONS, OPEN = PerceptronStyle(), OpenStyle()
TITLE_TWIST, TITLE_TWIST_RADII = 4.2, (0.16, 2.0)
"""The radians through which the boundary behind the title winds, between these distances from the title's centre."""
