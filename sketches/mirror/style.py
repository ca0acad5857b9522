"""The look of the piece: sizes, opacities and durations.

Lengths are in picture units, of which the picture's shorter side has 2. Times are in seconds. A tuple of four has a
value for each stage, from colours and edges to things.
"""

from dataclasses import dataclass

ByStage = tuple[float, float, float, float]


@dataclass(frozen=True)
class Timing:
    """The script's pauses, and then the replies to a visitor."""

    title: float = 3.0
    gathering: float = 3.0
    """Beads leave the spiral for their places, or return to it."""
    named: float = 3.6
    """The first photograph rests with its name."""
    beading: float = 4.0
    """A photograph turns into beads."""
    approaching: float = 4.4
    """Into the close-up of the beads, and out of it."""
    close: float = 3.7
    sinking: float = 2.4
    """From one stage to the next."""
    resting: float = 2.2
    """At a stage, once it has been reached."""
    swapping: float = 1.1
    """From one photograph to the next, in the quick passage."""
    held: float = 2.5
    """There, each rests with its name."""
    sample: float = 0.3
    """There, from one stage's sample to the next."""
    likeness: float = 14.0
    """A visitor sees the first stage for this long."""
    opening: float = 2.6
    open: float = 4.9
    rubbing: float = 3.0
    sentence: float = 1.0
    reply: float = 1.4
    """A touch's effect eases in."""
    arriving: float = 1.8
    """From the stored readings to the camera's, or back."""
    answer: float = 0.9
    lens_following: float = 0.35
    lens_lingering: float = 2.6
    """A lens stays this long after its finger has stopped moving."""
    trail_held: float = 0.35
    trail_gone: float = 0.8
    """After a lens has passed, its trail keeps its width until the first of these, and has closed by the second."""
    turning: float = 1.4
    """The open sheets follow a finger so slowly that shaking it does not make them flash."""


@dataclass(frozen=True)
class BeadLook:
    """Radii are in cells of a bead's own stage."""

    weakest: ByStage = (0.52, 0.46, 0.38, 0.0)
    strongest: ByStage = (0.7, 0.78, 0.82, 0.0)
    weak: ByStage = (0.3, 0.2, 0.1, 0.0)
    """The strength up to which a bead has its least radius. It has the greatest at a strength of 1."""
    subject: float = 0.8
    """A first-stage bead counts as at least this strong where the next two stages find something."""
    sway: float = 0.12
    """How far it drifts, as a share of its radius."""
    tint: ByStage = (0.8, 0.68, 0.42, 0.0)
    """How far its colour is the picture's and not its concept's."""
    feather: ByStage = (0.0, 0.03, 0.05, 0.14)
    thing: float = 1.7
    """The radius of a thing, over that of a disc with the area of its cells."""
    thing_radii: tuple[float, float] = (0.22, 0.86)
    """The least and the greatest, in halves of the picture's height."""
    things_cover: float = 0.6
    """The most that all things together cover, as a share of the picture."""
    contrast: ByStage = (0.8, 0.9, 1.0, 1.0)
    """What the contrast of the concepts' pictures is multiplied by. At a bead's size, the full contrast is harsh."""
    roundness: ByStage = (0.2, 0.24, 0.2, 0.0)
    """How much a bead darkens toward its lower rim."""
    underlay: float = 0.38
    """The share of their radius that the first stage's beads keep under the later stages."""
    underlay_dimming: float = 0.25
    saturation: float = 1.12
    shadows: float = 0.8
    """The power to which colours are raised, so that dark hair and clothes still show."""
    pale_dimming: float = 0.3
    """How far a plain white wall is dimmed, so that it does not outshine what is before it."""
    most_exposure: float = 2.2
    """A dim picture's colours are brightened by up to this factor."""


@dataclass(frozen=True)
class Easing:
    """How beads follow a live picture."""

    following: float = 0.07
    """The time in which a cell's colour and size go two thirds of the way."""
    following_things: float = 0.55
    hazing: float = 0.12
    """A bead whose concept changes loses its picture within this time."""
    clearing: float = 0.55
    """The new picture then comes into focus."""
    hold: float = 0.19
    """A cell that has changed much keeps that value this long, so that it cannot flash three times a second."""
    large_change: tuple[float, float] = (0.045, 0.028)
    """In relative luminance, and in red less green and blue. WCAG counts a change from 0.1 and from 0.0625."""


@dataclass(frozen=True)
class SheetLook:
    """The sheets of glass of the open view."""

    foreshortening: float = 0.66
    shear: float = 0.13
    growth: float = 1.13
    """Each sheet's size over that of the one behind it."""
    overlap: float = 0.27
    """The share of a sheet that the next one covers."""
    smoke: float = 0.93
    """How much of what lies behind it a sheet hides."""
    sheen: float = 0.035
    rim_width: float = 0.0035
    colors: tuple[str, ...] = ("#58c8ff", "#7fb0ff", "#b49bff", "#ff9ad0", "#ffc27a")
    """Of the rims, from the camera to the answer."""
    halo: float = 0.03
    """The opacity of the soft light round a sheet."""


@dataclass(frozen=True)
class TouchLook:
    """What a finger brings up."""

    lens: float = 0.42
    lens_on_things: float = 0.6
    """How far things grow or shrink while any lens shows."""
    rubber: float = 0.2
    focus: ByStage = (0.27, 0.33, 0.4, 0.48)
    """The radius of a concept that is shown large."""
    others: float = 0.5
    """The share of their radius that other concepts' beads then keep."""
    dimming: float = 0.5
    swelling: ByStage = (1.7, 1.3, 1.12, 1.0)
    """What that concept's own beads grow by."""


@dataclass(frozen=True)
class Lettering:
    """The ems of the words that `Page` does not set."""

    answer: float = 0.17
    lesser: float = 0.058
    sheet: float = 0.068
    promise: float = 0.052


TIMING, BEADS, EASING = Timing(), BeadLook(), Easing()
SHEETS, TOUCH, LETTERING = SheetLook(), TouchLook(), Lettering()
