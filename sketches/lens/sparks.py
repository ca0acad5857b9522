"""Drawing the photos: a spark each, with its haze, its filament and, while it travels, its trail."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pellucid.engine import Batch, Ellipses, Floats, Strokes, Targets, ease, mix
from pellucid.sketches.lens.cast import Family
from pellucid.sketches.lens.clouds import ALONG, filaments
from pellucid.sketches.lens.moment import AGO, FAINTEST, Moment
from pellucid.sketches.lens.room import Places
from pellucid.sketches.lens.tableau import Of, places_in

_MOST_ADORNED = 160
"""Only so many sparks have haze, filaments and trails."""
_LAGS = 8
_TRAIL = len(AGO) - _LAGS
_FINGER = 0.03


@dataclass(frozen=True)
class Swarm:
    moment: Moment
    family: Family
    values: Floats
    places: Places
    trails: Places | None

    @classmethod
    def of(cls, moment: Moment, index: int) -> "Swarm | None":
        family = moment.setting.cast.family(index)
        parts = [(tableau.sparks[index], share) for _, tableau, share in moment.parts if index in tableau.sparks]
        if not any(values[Of.OPACITY].any() for values, _ in parts):
            return None
        # Each spark sets out a little after the last, so that they flow rather than slide.
        lags, trails = np.arange(len(family)) * 0.618034 % 1 * _LAGS, None
        if len(parts) == 1 and parts[0][1].min() > 1 - 1e-9:
            values, places = parts[0][0], places_in(parts[0][0])
        else:
            shares = np.array([np.interp(lags, np.arange(len(AGO)), share) for _, share in parts])
            total = shares.sum(axis=0) + 1e-12
            values = np.einsum("srn,sn->rn", [table for table, _ in parts], shares / total)
            values[Of.OPACITY] *= total**2
            homes = np.array([places_in(table) for table, _ in parts])
            places = _swirled(homes, shares)
            earlier = lags[:_MOST_ADORNED, None] + np.arange(_TRAIL) * 0.7
            before = np.array([np.interp(earlier, np.arange(len(AGO)), share) for _, share in parts])
            trails = _swirled(homes[:, :_MOST_ADORNED, None], before)
        wind = np.exp(1j * (moment.phase * 2 + 7 * places.real)) + 0.6 * np.exp(
            1j * (11 * places.imag - moment.phase * 3)
        )
        wind *= values[Of.SWAY]
        return cls(
            moment, family, values, places + wind, None if trails is None else trails + wind[:_MOST_ADORNED, None]
        )

    def behind(self) -> Iterator[Batch]:
        """What the pictures may cover."""
        moment, blend, few = self.moment, self.moment.setting.theme.blend, slice(_MOST_ADORNED)
        values, places, colors = self.values[:, few], self.places[few], self.family.spark_colors[few]
        x, y, z, _ = moment.in_world(places, values[Of.DEPTH])
        haze = (
            values[Of.OPACITY]
            * values[Of.HAZE]
            * (0.009 if blend == "glow" else 0.06)
            * (80 / max(len(places), 40)) ** 0.7
        )
        yield Ellipses(
            x,
            y,
            z,
            rx=0.1,
            blur=0.065,
            color=colors ** (2 if blend == "glow" else 0.8),
            opacity=haze,
            blend=blend,
            space="facing",
        )
        ties = values[Of.TIE] * values[Of.OPACITY]
        if ties.max() > FAINTEST and (figures := moment.figures.get(self.family.index)) is not None:
            anchors = figures[:, self.family.dominant[few]]
            depths = mix(anchors[Of.DEPTH, :, None], values[Of.DEPTH, :, None], ALONG)
            x, y, z, _ = moment.in_world(filaments(places_in(anchors), places), depths)
            opacity = (ties * anchors[Of.OPACITY])[:, None] * ease(ALONG, 0.35, 1) * (0.16 if blend == "glow" else 0.65)
            yield Strokes(x, y, z, width=0.0014, color=colors, opacity=opacity, blend=blend)

    def before(self) -> Iterator[Batch]:
        moment, values, blend = self.moment, self.values, self.moment.setting.theme.blend
        colors, opacity = self.family.spark_colors, values[Of.OPACITY]
        if self.trails is not None:
            few = slice(_MOST_ADORNED)
            x, y, z, _ = moment.in_world(self.trails, values[Of.DEPTH, few, None])
            fading = (opacity[few] * ease(abs(self.trails[:, -1] - self.trails[:, 0]), 0, 0.1))[:, None]
            opacities = fading * np.linspace(0.7, 0, _TRAIL) ** 2
            yield Strokes(x, y, z, width=0.0024, color=colors[few], opacity=opacities, blend=blend)
        x, y, z, far = moment.in_world(self.places, values[Of.DEPTH])
        radius = values[Of.SIZE] * far * (1 if blend == "glow" else 1 + 0.35 * values[Of.HAZE])
        if blend == "glow":
            lit = slice(4 * _MOST_ADORNED)
            halo, glow = radius[lit], 0.3 * opacity[lit] * (0.3 + 0.7 * values[Of.HAZE, lit])
            yield Ellipses(
                x[lit],
                y[lit],
                z[lit],
                rx=2 * halo,
                blur=1.5 * halo,
                color=colors[lit],
                opacity=glow,
                blend=blend,
                space="facing",
            )
            colors = mix(colors, 1.0, 0.35 * self.family.strengths[:, None])
        yield Ellipses(x, y, z, rx=radius, color=colors, opacity=opacity, blend=blend, space="facing")
        reach = np.maximum(_FINGER, 4 * radius)
        yield Targets(x, y, z, rx=reach, opacity=opacity > 0.5, space="facing", name=f"sparks {self.family.index}")


def _swirled(homes: Places, shares: Floats) -> Places:
    """Places between several homes, along arcs instead of straight lines."""
    shares = shares / (shares.sum(axis=0) + 1e-12)
    straight = (homes * shares).sum(axis=0)
    unsettled = (shares * abs(homes - straight) ** 2).sum(axis=0)
    bend = unsettled / (0.6 + unsettled) * 0.5
    return np.asarray(
        straight + bend * (np.exp(1.7j * straight.real + 0.8j) + 0.5 * np.exp(2.9j * straight.imag)) * 0.6
    )
