"""The look of the piece in each theme: sizes, opacities, blurs, colours and durations.

Sizes, widths and blurs are in picture units, of which the picture's shorter side has 2, unless a field says otherwise.
Opacities run from 0 to 1. The defaults are the dark theme's, and `STYLES` says how paper differs.
"""

from dataclasses import dataclass

from pellucid.sketches.shots import Pace


@dataclass(frozen=True)
class Timing:
    """The pace of each shot of the script, in the order of play, and then the seconds of other movements."""

    title: Pace = Pace(0.6, 4.2)
    beads: Pace = Pace(2.6, 2.0)
    photograph: Pace = Pace(1.6, 4.2)
    long_photograph: Pace = Pace(1.6, 6.0)
    """Instead of that, where the sentence adds that it is redrawn in beads."""
    named: Pace = Pace(1.6, 5.8)
    again: Pace = Pace(1.2, 4.6)
    named_again: Pace = Pace(1.4, 5.4)
    """Instead of those, where the piece before has shown the same photograph."""
    asking: Pace = Pace(1.6, 6.0)
    """Instead of `named`, in a study without photographs. `noise` then stands for the next two."""
    noise: Pace = Pace(2.0, 1.4)
    torn: Pace = Pace(4.6, 5.5)
    patches: Pace = Pace(4.6, 5.4)
    melting: Pace = Pace(5.0, 8.8)
    wall: Pace = Pace(5.6, 9.7)
    gathering: Pace = Pace(3.0, 7.0)
    first_spark: Pace = Pace(1.8, 5.4)
    other_sparks: Pace = Pace(3.4, 6.2)
    sparks: Pace = Pace(4.4, 7.2)
    """Instead of those two, where no photograph leaves the first spark."""
    our_name: Pace = Pace(2.6, 5.3)
    reminder: Pace = Pace(1.2, 5.2)
    unexplained: Pace = Pace(2.2, 7.6)
    brief_named: Pace = Pace(1.4, 5.6)
    brief_torn: Pace = Pace(2.0, 1.4)
    brief_patches: Pace = Pace(2.2, 1.6)
    brief_melting: Pace = Pace(2.6, 1.6)
    brief_wall: Pace = Pace(3.4, 5.4)
    last_constellation: Pace = Pace(2.2, 4.0)
    closing_dust: Pace = Pace(1.8, 3.1)
    """It ends only when the last spark has caught up."""
    before_fixed_layout: Pace = Pace(2.5, 2.0)
    fixed_layout: Pace = Pace(6.0, 15.0)
    """Of the one shot that each class has when the parameter `layout` or `open` is set."""

    visitor_verdict: Pace = Pace(2.4, 6.0)
    visitor_heat: Pace = Pace(1.4, 5.5)
    """For each concept that is lit in a visitor's picture."""
    visitor_map: Pace = Pace(3.2, 5.0)
    visitor_spark: Pace = Pace(2.4, 4.5)

    reply_seconds: float = 1.5
    sentence_seconds: float = 1.3
    """In which one sentence gives way to the next, however slowly the pictures move."""
    sway_seconds: float = 26.0
    pulse_seconds: float = 3.25


@dataclass(frozen=True)
class ConceptColors:
    """The colours of the concepts, where the user gives no palette."""

    palette: str = "#ffc04d #58c8ff #ff6f91 #5fe3b0 #b99bff #ff9559 #c6e56a #f58be8"
    most_distinct: int = 5
    """So many of the palette's first colours are used up before any other."""
    uncoloured: str = "#9aa3ba"
    """For concepts that lead in too few photos."""
    tint_tone: tuple[float, float] = (0.55, 0.95)
    """The saturation and value that decoration gives to the hue of such a concept's picture."""


@dataclass(frozen=True)
class ConceptStyle:
    """The concepts' pictures, and the sheets of glass that hold their steps."""

    scale: float = 1.0
    """On paper more of a picture's fringe shows, so it is drawn smaller."""
    sway: float = 0.008
    close_up_sway: float = 0.014
    wall_sizes: tuple[float, float] = (4.8, 5.5)
    """The side of a concept's canvas when it fills a picture of 16:9, if it was drawn small, and if large."""
    fog_opacity: float = 0.3
    hidden_blur: float = 0.02
    lesser_opacities: tuple[float, float] = (0.75, 0.25)
    """The least opacity in the constellation, and the most that a concept's share adds to it."""
    sheet_opacity: float = 0.012
    sheet_blur: float = 0.02
    sheet_rim_opacity: float = 0.6
    sheet_rim_width: float = 0.0024


@dataclass(frozen=True)
class PhotoStyle:
    """The featured photograph, its patches, and the dust from which it forms."""

    dark_opacity: float = 0.2
    """Of the patches that do not count."""
    dust_radii: tuple[float, float] = (0.002, 0.011)


@dataclass(frozen=True)
class SparkStyle:
    """The photos' sparks, with their haze, haloes, filaments and trails."""

    least_radius: float = 0.0028
    radius_range: float = 0.0056
    swelling: float = -0.2
    """The share by which a spark grows in its haze."""
    sway: float = 0.016
    haze_radius: float = 0.1
    haze_blur: float = 0.065
    haze_opacity: float = 0.0045
    haze_color_power: float = 2.0
    """Faint light turns muddy unless its colour is purer."""
    halo_opacity: float = 0.4
    filament_width: float = 0.0014
    filament_opacity: float = 0.2
    trail_width: float = 0.0024
    visitor_radius: float = 0.02
    visitor_ring_radius: float = 0.07
    visitor_picture_side: float = 0.4
    """Of a visitor's picture in the cluster map, before it shrinks to its spark."""


@dataclass(frozen=True)
class LineStyle:
    """The streams of hairlines that join one photo to the concepts which count in it."""

    most_strands: int = 70
    strand_width: float = 0.0016
    stream_opacity: float = 0.5
    pulse_opacity: float = 0.6


@dataclass(frozen=True)
class TextStyle:
    """The sizes of letters, before any shrinking to fit. Each pair is a heading and what stands under it."""

    class_heading: tuple[float, float] = (0.19, 0.066)
    lead_name: float = 0.1
    lesser_name: float = 0.078
    map_name: float = 0.06
    photo_name: float = 0.07
    close_up_heading: tuple[float, float] = (0.17, 0.062)
    aligned_heading: tuple[float, float] = (0.058, 0.092)
    step_number: float = 0.05
    verdict: tuple[float, float] = (0.085, 0.3)
    """Of the words that introduce a photograph's name, and of the name."""
    doubt: tuple[float, float] = (0.08, 0.19)
    """The same for each of a concept's two names."""
    rest: tuple[float, float] = (0.12, 0.085)
    note: float = 0.044
    caption: tuple[float, float] = (0.056, 0.042)
    plate_heading: tuple[float, float] = (0.13, 0.046)
    plate_name: float = 0.05
    plate_note: float = 0.034
    plate_steps_caption: float = 0.036


@dataclass(frozen=True)
class Style:
    """The whole look in one theme."""

    timing: Timing = Timing()
    colors: ConceptColors = ConceptColors()
    concepts: ConceptStyle = ConceptStyle()
    photos: PhotoStyle = PhotoStyle()
    sparks: SparkStyle = SparkStyle()
    lines: LineStyle = LineStyle()
    text: TextStyle = TextStyle()


STYLES = {
    "dark": Style(),
    "paper": Style(
        colors=ConceptColors(
            palette="#d48a00 #1f5fd6 #c2185b #0b8a66 #6a3fc8 #8a4a1c #55801a #a02aa8",
            uncoloured="#6f6668",
            tint_tone=(0.9, 0.6),
        ),
        concepts=ConceptStyle(scale=0.93, sheet_opacity=0.12, sheet_rim_opacity=1.0, fog_opacity=0.9),
        photos=PhotoStyle(dark_opacity=0.09, dust_radii=(0.005, 0.018)),
        sparks=SparkStyle(swelling=0.2, haze_opacity=0.075, haze_color_power=0.8, halo_opacity=0, filament_opacity=0.8),
        lines=LineStyle(strand_width=0.0032, stream_opacity=1.0),
    ),
}
