"""All that is drawn over a piece for visitors: the wall text, a logo, the row of controls and the ripple."""

from collections.abc import Callable

from pellucid.engine.clocks import PlayerTime
from pellucid.engine.events import Gesture
from pellucid.engine.frame import Frame
from pellucid.engine.params import style_of
from pellucid.engine.playing.commands import Press
from pellucid.engine.playing.controls.controls import Controls
from pellucid.engine.playing.controls.logo import logo_over
from pellucid.engine.playing.controls.ripple import Ripple
from pellucid.engine.playing.controls.wall import with_wall_text
from pellucid.engine.playing.playback import Playback
from pellucid.engine.playing.playlist import Playlist
from pellucid.engine.playing.visitor import Visitor
from pellucid.engine.shapes.scene import Mix
from pellucid.engine.venue.programme import Programme


class Overlays:
    """Takes the gestures that are meant for the overlays, and draws them. Unless `live`, no row or ripple shows."""

    def __init__(
        self,
        programme: Programme,
        playlist: Playlist,
        visitor: Visitor,
        live: bool,
        context_of: Callable[[Playback], Frame],
    ) -> None:
        self._programme, self._visitor, self._live, self._ripple = programme, visitor, live, Ripple()
        has_row = live and programme.exhibition.controls
        self._controls = Controls(programme, playlist, visitor, context_of) if has_row else None

    def interpret(self, gesture: Gesture, playback: Playback, time: PlayerTime) -> Gesture:
        """The gesture itself, or for a tap on a button the gesture that it stands for."""
        if isinstance(gesture, Press) and self._live and playback.performance.piece.sketch.react:
            self._ripple.start(gesture, time)
        return self._controls.interpret(gesture, time) if self._controls else gesture

    def is_on_button(self, gesture: Gesture, time: PlayerTime) -> bool:
        """Whether this is a tap or a hold on the row of controls."""
        return bool(self._controls and self._controls.button_under(gesture, time))

    def over(self, playback: Playback, scenes: Mix, context: Frame, time: PlayerTime) -> Mix:
        """The playback's scenes, with the overlays."""
        # A piece that came on after the wall text was put away has none to fade.
        wall = self._visitor.wall(time) if playback.paused_at is not None else 0.0
        params, mix = playback.performance.piece.params, []
        style, note = style_of(params), self._programme.control_words[self._visitor.language]("translation_note")
        logo_shown = 1 - self._controls.presence(time) if self._controls and style.taken_at_foot else 1.0
        for artwork, weight in scenes:
            for scene, share in with_wall_text(artwork, wall, context, params, note):
                row = self._controls.overlay(playback, time, scene.background) if self._controls else ()
                logo = (batch.faded(logo_shown) for batch in logo_over(scene.background, style, context, time))
                ripple = self._ripple.over(scene.background, style, time)
                mix.append((scene.overlaid([*logo, *row, *ripple]), weight * share))
        return mix
