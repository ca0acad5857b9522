"""The room around the picture: who is in it, its show control and its sound."""

from collections.abc import Callable

from pellucid.engine.camera.feed import Report
from pellucid.engine.clocks import PlayerTime
from pellucid.engine.live.occupancy import Occupancy
from pellucid.engine.live.osc.control import ShowControl
from pellucid.engine.live.sound.speaker import Speaker
from pellucid.engine.playing.player import Player
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import names_of


class Room:
    """The loop calls `listen` before each frame and `tell` after it. A `reading` is the loop's clock, in seconds.

    `may_change` takes one change from the flash limit's allowance.
    """

    def __init__(self, may_change: Callable[[float], bool], report: Report) -> None:
        self._may_change, self._report = may_change, report
        self.occupancy = Occupancy()
        self._control: ShowControl | None = None
        self._speaker: Speaker | None = None
        self._equipped: tuple[object, ...] = ()

    @property
    def states(self) -> dict[str, str]:
        """For the kiosk's status: that of "osc" and of "sound", where they are on."""
        return {name: one.state for name, one in (("osc", self._control), ("sound", self._speaker)) if one}

    def equip(self, exhibition: Exhibition) -> None:
        """Open what this exhibition asks for, unless that is open already."""
        if (wanted := (exhibition.osc, exhibition.sound, exhibition.languages, names_of(exhibition))) != self._equipped:
            self.close()
            self._equipped, self.occupancy = wanted, Occupancy()
            if exhibition.osc.enabled:
                self._control = ShowControl(exhibition, self.occupancy, self._may_change, self._report)
            if exhibition.sound.enabled:
                self._speaker = Speaker(exhibition.sound, self._report)

    def close(self) -> None:
        """Give up the port, and let the sound fade out."""
        if self._control:
            self._control.close()
        if self._speaker:
            self._speaker.close()
        self._control, self._speaker, self._equipped = None, None, ()

    def is_empty(self, reading: float) -> bool:
        """Whether the room has been empty for as long as the exhibition waits before it rests."""
        seconds = self._control and self._control.settings.rest_after
        return bool(seconds and self.occupancy.is_empty_for(seconds, reading))

    def listen(self, player: Player, now: PlayerTime, reading: float, is_open: bool = True) -> None:
        """Pass messages on to the player, and invite whoever has approached."""
        if self._control:
            self._control.answer(player, now, reading)
        self.occupancy.update(player.visitor, is_open, reading)
        player.visitor.invite(self.occupancy.sensed, now)

    def tell(self, player: Player, state: str, level: float, reading: float) -> None:
        """Sound this frame, at a `level` from 0 to 1, and send what has changed. `state` is the loop's."""
        if self._control:
            self._control.tell(player, state, reading)
        if self._speaker:
            asked = self._control.volume if self._control else None
            volume = level * (self._speaker.settings.volume if asked is None else asked)
            self._speaker.play(player.sound() if volume else None, volume)
