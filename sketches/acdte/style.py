"""The look of the piece in each theme: sizes, opacities, blurs, colours and durations.

Sizes, widths and blurs are in picture units, of which the picture's shorter side has 2, unless a field says otherwise.
Opacities run from 0 to 1. The defaults are the dark theme's, and `STYLES` says how paper differs.
"""

from dataclasses import dataclass

from pellucid.sketches.shots import Pace


@dataclass(frozen=True)
class Timing:
    """The pace of each shot of the script, in the order of play, and then of the replies to a visitor."""

    title: Pace = Pace(0.8, 3.4)
    photo: Pace = Pace(2.2, 3.9)
    big_machine: Pace = Pace(1.7, 3.6)
    both_machines: Pace = Pace(1.9, 6.8)
    whole: Pace = Pace(1.4, 1.3)
    torn: Pace = Pace(3.8, 4.3)
    concepts: Pace = Pace(2.2, 4.6)
    names_leave: Pace = Pace(0.8, 0.1)
    thread: Pace = Pace(2.8, 2.3)
    threads: Pace = Pace(1.4, 6.0)
    comb_leads_seconds: float = 2.6
    """The roots gather for this long while the threads are still being explained."""
    sorting: Pace = Pace(1.0, 4.4)
    combing: Pace = Pace(1.0, 5.0)
    setting_out: Pace = Pace(1.0, 0.5)
    gliding: Pace = Pace(3.2, 2.8)
    fidelity: Pace = Pace(1.0, 7.0)
    clearing: Pace = Pace(0.8, 0.6)
    guess: Pace = Pace(1.4, 7.0)
    leaving_guess: Pace = Pace(1.2, 0.7)
    question: Pace = Pace(1.2, 2.1)
    wrong_turn: Pace = Pace(0.5, 4.9)
    answer: Pace = Pace(0.5, 1.6)
    most_unhurried_questions: int = 5
    """A longer rule is told faster."""
    verdict: Pace = Pace(1.4, 6.1)
    outcome: Pace = Pace(1.4, 6.4)
    strays: Pace = Pace(2.4, 6.6)
    moral: Pace = Pace(1.0, 6.0)
    closing: Pace = Pace(2.6, 2.7)

    picked: Pace = Pace(0.35, 0.1)
    picked_seconds_per_fork: float = 0.5
    picked_verdict: Pace = Pace(0.9, 0.0)
    flipped: Pace = Pace(0.4, 0.15)
    flipped_outcome: Pace = Pace(1.3, 0.0)
    flipped_back: Pace = Pace(0.7, 0.0)
    whole_tree_seconds: float = 1.0
    action_seconds: float = 1.4

    visitor: Pace = Pace(2.2, 3.0)
    visitor_climb_seconds: float = 17.0
    """For all of a visitor's questions together, so that a queue moves at one pace."""
    visitor_question_seconds: float = 5.0
    """The most for one question and its answer."""
    visitor_arrives_seconds: float = 22.0
    """From the first question to the verdict. What the climb leaves of it is spent at the leaf."""
    visitor_arrival_ease_seconds: float = 2.0
    visitor_verdict: Pace = Pace(2.6, 6.0)
    visitor_stays: Pace = Pace(1.2, 3.5)


@dataclass(frozen=True)
class ClassColors:
    """The colours of the classes, where the user gives no palette."""

    palette: str = "#ebc042 #faefe8 #9181eb #fa87c3 #4fc5ff #32b186 #ce5f36 #c0f08f #5b6bce #ae619b"
    """The exhibition's hues, at lightnesses that keep them apart for colour-blind eyes too."""
    further_tones: tuple[tuple[float, float], ...] = ((0.3, 0.95), (0.6, 0.72))
    """The saturation and value that classes beyond the palette take in turn."""


@dataclass(frozen=True)
class ThreadStyle:
    """The photos' threads, the beads at their tips, and the sparks that run along them."""

    width: float = 0.0017
    strength: float = 1.0
    """A factor on every thread's opacity. Dye on paper needs more than light on a dark ground."""
    brightness_spread: float = 0.55
    """The standard deviation of the logarithm of a thread's brightness."""
    opacity: float = 0.78
    gain_when_open: float = 0.55
    blurred_opacity: float = 0.11
    blur: float = 0.0075
    thrifty_blur: float = 0.0115
    halo_opacity: float = 0.1
    halo_blur: float = 0.028
    sway: float = 0.06
    """How far the loose threads wave."""
    sways_per_performance: int = 9
    dark_gain: float = 0.035
    """What is left of the agreeing threads at the end."""
    stray_width: float = 0.0036
    stray_opacity: float = 0.85
    stem_width: float = 0.005
    bead_radius: float = 0.0034
    ring_radius: float = 0.0075
    ring_width: float = 0.0024
    bead_opacity: float = 0.95
    blurred_bead_opacity: float = 0.3
    bead_blur: float = 0.008
    spark_count: int = 90
    spark_radius: float = 0.003
    spark_blur: float = 0.0008
    spark_speeds: tuple[float, float] = (0.045, 0.075)
    """The slowest and fastest, in lengths of a thread for each second."""
    spark_tint: tuple[float, float] = (1.0, 0.45)
    """A grey level, and the share of it that is mixed into the thread's colour."""


@dataclass(frozen=True)
class ForkStyle:
    """The concepts' pictures at the forks, and the sheets of glass that hold each level when the tree is open."""

    picture_side_in_radii: float = 2.7
    """More than 2, because a picture has a margin round its subject."""
    active_radius: float = 0.1
    close_up_radius: float = 0.16
    on_route_radius: float = 0.06
    scale_when_open: float = 1.3
    leaf_scale_when_open: float = 0.8
    blurred_opacity: float = 0.2
    blur_in_radii: float = 0.1
    appearing_blur_in_radii: float = 0.25
    appearing_scale: float = 0.6
    disc_scale: float = 0.62
    """Of the disc that stands for a concept without a picture, in radii of the fork."""
    disc_opacities: tuple[float, float, float] = (0.9, 0.4, 1.0)
    """Of its backing, its fill and its rim."""
    rim_width: float = 0.003
    sheet_color: str = "#7d9cf0"
    sheet_opacity: float = 0.03
    sheet_rim_opacity: float = 0.9
    sheet_blur: float = 0.012


@dataclass(frozen=True)
class FollowedStyle:
    """The followed photo, its thread and its counterfactual. Each triple lists layers, from the bottom up."""

    thread_widths: tuple[float, float, float] = (0.026, 0.011, 0.0052)
    """The layers are a backing in the ground's colour, the class's colour, and a core in the theme's ink."""
    thread_blurs: tuple[float, float, float] = (0.004, 0.002, 0.0)
    thread_opacities: tuple[float, float, float] = (0.92, 1.0, 1.0)
    marker_radii: tuple[float, float, float] = (0.03, 0.026, 0.015)
    """The layers of the marker at the front are a halo, a disc and a centre."""
    marker_blurs: tuple[float, float, float] = (0.016, 0.004, 0.0)
    marker_opacities: tuple[float, float, float] = (0.5, 0.9, 1.0)
    marker_ring_width: float = 0.004
    bead_radius: float = 0.005
    bead_spacing: float = 0.02
    bead_backing_width: float = 0.016
    bead_backing_blur: float = 0.004
    bead_backing_opacity: float = 0.85
    photo_feather: float = 0.035
    """The share of its side over which a photo's edge fades."""
    segment_rounding: float = 0.008
    """The blur of a segment's outline as a share of the photo's side."""
    segment_line_colors: tuple[str, str] = ("#9a9a9a", "#ffffff")
    """For a no and for a yes. They lie on the dimmed picture, so they are pale on any ground."""


@dataclass(frozen=True)
class OpeningStyle:
    """The photo with which a performance opens, and the two machines."""

    backdrop_opacity: float = 0.12
    spark_count: int = 520
    spark_radii: tuple[float, float] = (0.0035, 0.016)
    """Among the threads, and as they become the photo."""
    tear_gap: float = 0.22
    """The share of their size that the patches lose as they come apart."""
    dropped_blur: float = 0.02
    dropped_opacity: float = 0.05
    melting_blur: float = 0.03
    thread_width: float = 0.008
    unit_counts: tuple[int, int] = (1500, 130)
    """The points that make the big machine, at full size and as an emblem."""
    unit_size: float = 0.17
    """A point's radius, as a share of the room that each has."""
    link_count: int = 420
    link_opacity: float = 0.3
    turns_per_second: float = 0.012
    trunk_width: float = 0.022
    """The small machine's, as a share of its height."""


@dataclass(frozen=True)
class VisitorStyle:
    """The threads that visitors' pictures leave for the day."""

    width: float = 0.003
    opacity: float = 0.6
    trunk_gain: float = 0.04
    blurred_opacity: float = 0.04
    crowd: int = 3
    """With more threads than this in a leaf, each is fainter."""
    tint: float = 0.3
    """The share of the theme's ink in a thread's colour."""
    bead_radius: float = 0.008
    ring_radius: float = 0.0095
    ring_width: float = 0.003


@dataclass(frozen=True)
class TextStyle:
    """The machines' answers, and the labels of forks and leaves."""

    name_size: float = 0.26
    """Of the answer over the photo that fills the screen."""
    machine_sizes: tuple[float, float] = (0.082, 0.12)
    """Of a machine's name and of its answer, where it is introduced."""
    answer_sizes: tuple[float, float] = (0.056, 0.088)
    """The same beside the tree."""
    stray_size: float = 0.09
    rule_size: float = 0.076
    most_rule_rows: int = 6
    choice_size: float = 0.16
    concept_size: float = 0.11
    question_sizes: tuple[float, float] = (0.05, 0.068)
    """For the fewest photos, and for the most."""
    leaf_sizes: tuple[float, float] = (0.048, 0.078)
    caption_sizes: tuple[float, float] = (0.05, 0.044)
    """Of a photo's title, and of its credit."""
    prominent_size: float = 0.105
    label_wrap: float = 0.8
    widest_one_row_question: float = 0.25
    label_clearing_opacity: float = 0.92
    """Below 1, so that a branch shows through the clearing under a label, and never seems cut."""


@dataclass(frozen=True)
class Style:
    """The whole look in one theme."""

    timing: Timing = Timing()
    classes: ClassColors = ClassColors()
    threads: ThreadStyle = ThreadStyle()
    forks: ForkStyle = ForkStyle()
    followed: FollowedStyle = FollowedStyle()
    opening: OpeningStyle = OpeningStyle()
    visitors: VisitorStyle = VisitorStyle()
    text: TextStyle = TextStyle()


STYLES = {
    "dark": Style(),
    "paper": Style(
        classes=ClassColors(
            palette="#e08d0e #37434e #6a4fb5 #c45ca0 #1c90d6 #13835e #91360c #87ad62 #293f9d #7d2972",
            further_tones=((0.9, 0.5), (0.55, 0.78)),
        ),
        threads=ThreadStyle(
            strength=3.0, dark_gain=0.1, stray_width=0.007, stem_width=0.008, stray_opacity=1.0, spark_tint=(0.0, 0.3)
        ),
        forks=ForkStyle(
            picture_side_in_radii=2.45,
            blurred_opacity=0.5,
            sheet_color="#4f6fa8",
            sheet_opacity=0.16,
            sheet_rim_opacity=1.0,
        ),
        followed=FollowedStyle(thread_widths=(0.042, 0.017, 0.0085), bead_radius=0.0068),
        opening=OpeningStyle(backdrop_opacity=0.5, dropped_opacity=0.25, unit_size=0.27, link_opacity=0.9),
        visitors=VisitorStyle(width=0.0045, opacity=1.0, trunk_gain=0.2, blurred_opacity=0.2, ring_width=0.0045),
        text=TextStyle(label_clearing_opacity=0.72),
    ),
}
