"""The look of the piece: sizes, opacities, blurs and durations. Its colours are in `pellucid.sketches.sides`.

Sizes, widths and blurs are in picture units, of which the picture's shorter side has 2. Opacities run from 0 to 1.
A `Pair` has one value for the closed stack and one for the open stack.
"""

from dataclasses import dataclass, replace

Pair = tuple[float, float]


@dataclass(frozen=True)
class Timing:
    """The seconds that each part of a performance takes, in the order of play, and the pace of a visitor's lessons."""

    title: float = 3.6
    first_guess: float = 1.4
    late_guess: float = 0.3
    """Guesses quicken from the first one's time toward this, which is also their pace in a chase."""
    leap: float = 0.75
    """The least time for a guess that lies far from the one before. It keeps swings within the flash limit."""
    leap_lengths: tuple[float, float] = (0.08, 0.5)
    """From the first of these distances to the second, on the scale of the guesses, a step becomes such a leap."""
    short_run_guess: float = 3.6
    """The longest that guesses take on average, when a short run is slowed so that its sentences can be read."""
    first_run: float = 17.5
    second_run: float = 18.5
    """What a short first run, and a short second one, are slowed toward."""
    both_runs: float = 44.0
    """After a long first run, the second is slowed only toward what is left of this."""
    longest_run: float = 20.0
    """What a long one is hurried to, unless it leaps."""
    overrun: float = 2.0
    """How far a sentence about the learning may outlast it."""
    rest: float = 1.0
    """For a look at the finished stack, without words."""
    opening: float = 2.8
    shortest_open: float = 11.0
    """It includes the opening and the closing."""
    visitors_replay: float = 12.0
    """For the weights to go through a stack that a visitor has opened."""
    silence: float = 8.0
    """The least that the second run goes on without words."""
    dissolve: float = 4.0
    shortest_sentence: float = 3.3
    """Of a lesson that ends at once."""
    lesson_pace: float = 2.0
    """How many times as fast it learns a goal that was set by a hold."""
    goal_follows: float = 0.25
    """How soon the goal's ring is under the finger that drags it."""


@dataclass(frozen=True)
class RingStyle:
    """A layer's ring, fill and centre. The defaults are for light on a dark ground, and `RINGS` has those for ink."""

    width: float = 0.003
    width_in_blurs: float = 1.5
    """How much wider a ring is for each unit of its blur."""
    shade: Pair = (0.86, 0.95)
    """How much of its opacity a ring loses from its lit edge to the other."""
    fill: tuple[float, float] = (0.1, 1.5)
    """A closed layer's fill for the widest miss, and the power by which it fades toward a hit."""
    open_fill: tuple[float, float] = (0.09, 0.16)
    """An open layer's fill for a hit, and what the widest miss adds."""
    fill_tone: float = 0.6
    """How far along the palette the fills go."""
    answer_width: Pair = (0.011, 0.007)
    """Of the bold ring of the newest guess, once that is near the goal."""
    clearing: tuple[float, float] = (0.99, 2.5)
    """The opacity of the ground within that ring, and the power by which it sets in."""
    centre_radii: tuple[float, float, float] = (0.0062, 0.005, 0.006)
    """Of a centre point, and what is added for the newest guess and for the selected one."""


@dataclass(frozen=True)
class StackStyle:
    """How the layers lie behind one another."""

    tilt: Pair = (0.3, 1.43)
    """Of the camera, in radians."""
    steepest_tilt: float = 1.47
    distance: float = 40.0
    """Of the camera, in halves of the picture's height."""
    first_growth: Pair = (0.42, 0.75)
    """How much larger the first layer is than the last."""
    widest_blur: float = 0.046
    margin: float = 0.12
    column_width: float = 1.2
    """Of the arithmetic, where it stands beside the stack."""
    sentence_room: float = 0.34
    """What the open stack gives up of its height while the script speaks under it."""
    short_run: tuple[int, int] = (14, 5)
    """From the first to the second number of layers, the rings grow wider by up to `short_run_width`."""
    short_run_width: float = 1.45
    long_run: tuple[int, int] = (24, 38)
    """From the first to the second number of layers, the rings shrink to `long_run_size`, and fall down the picture."""
    long_run_size: float = 0.52
    long_run_margin: float = 0.1
    """The share of the picture's width that such a run leaves to its weights."""
    trail: int = 18
    """The layers that stay in view behind a ring that chases a dragged goal."""


@dataclass(frozen=True)
class WeightStyle:
    """The two discs that pull the ring, and their threads. A pull is a weight times its input."""

    radius: float = 0.062
    """For a pull of 1. The area is in proportion to the pull."""
    pull_per_thread: float = 0.0625
    strongest_pull: float = 3.0
    """A run with a stronger one has all its pulls scaled down to fit."""
    thread_widths: tuple[float, float] = (0.0026, 0.004)
    """In light, and in ink, of which a thin line is much paler."""
    thread_tones: tuple[float, float] = (0.4, 0.74)
    """Their places along the palette, in light and in ink."""
    thread_opacities: tuple[float, float] = (0.4, 0.85)
    """At the ring, in light and in ink. At the disc they are opaque."""
    inset: float = 0.15
    """Of a disc's centre from the picture's edges."""
    spread: float = 0.62
    """How far above and below the ring's centre the discs stand."""
    most_layers: int = 64
    """With more, guesses follow one another so fast that the discs would flicker, and they are left out."""


@dataclass(frozen=True)
class GoalStyle:
    """The dotted ring that waits for the last guess."""

    gap: float = 0.034
    """Between it and a ring that has reached it."""
    dots: int = 60
    dot_radius: float = 0.0066
    reach: float = 0.16
    """How far outside it a finger can still take hold of it."""
    arrow_size: float = 0.02
    arrow_sway: tuple[float, float] = (0.014, 2.4)
    """How far the arrows that invite a drag move out and back, and in how many seconds."""
    furthest: float = 0.97
    """The largest goal that a visitor can set. `tanh` never reaches 1."""


_INK = RingStyle(width_in_blurs=1.9, shade=(0.72, 0.8), answer_width=(0.014, 0.007), clearing=(0.95, 1))
RINGS = {"glow": RingStyle(), "dye": replace(_INK, fill=(0.5, 1.2), open_fill=(0.4, 0.45), fill_tone=1)}
TIMING, STACK, WEIGHTS, GOAL = Timing(), StackStyle(), WeightStyle(), GoalStyle()
NAME_SIZE, GUESS_SIZE = 0.064, 0.12
"""Of the names of goals, sides and weights, and of the number in the newest ring."""
