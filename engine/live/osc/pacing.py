"""Holding back what messages ask for, so that no stream of them can flash the picture or slow it.

Only the newest of each kind is kept. A `reading` is in seconds, on any steady clock.
"""

import math
import time
from collections import deque
from collections.abc import Callable

from pellucid.engine.clocks import PlayerTime
from pellucid.engine.events import SetParameter, Signal
from pellucid.engine.playing.commands import ChooseLanguage, ChoosePiece
from pellucid.engine.playing.playback import CHANGE_SECONDS
from pellucid.engine.playing.player import Player

PRESENCE = "presence"
"""The signal that says whether a sensor has someone."""
_GAP, _GAP_WITH_VISITOR = 0.56, 1.11
"""Between changes of the picture. They leave one, or two, of the flash limit's three to a visitor."""
_PIECE_GAP = 1.1
_MOST_NAMES, _MOST_OF_A_NAME = 16, 2
"""Of signals that wait. Two keep both the press and the release of a button."""
_SHARE_OF_TIME, _BURST_SECONDS = 0.05, 0.1
"""What changes of parameters may take of the drawing thread's time, since each prepares a performance."""


class Pacer:
    """Keeps events until the player may have them. `may_change` takes one change from the flash limit's allowance."""

    def __init__(self, may_change: Callable[[float], bool]) -> None:
        self._may_change = may_change
        self.piece: ChoosePiece | None = None
        self.language: ChooseLanguage | None = None
        self._signals: dict[str, deque[Signal]] = {}
        self._parameters: dict[tuple[str | None, str], SetParameter] = {}
        self._last_set: dict[tuple[str | None, str], float] = {}
        self._changed = self._piece_changed = self._paid_until = -math.inf

    def add_signal(self, signal: Signal) -> None:
        """Keep it, unless too many names are waiting. `PRESENCE` is not repeated, so it always has a place."""
        if signal.name in (PRESENCE, *self._signals) or len(self._signals) < _MOST_NAMES:
            self._signals.setdefault(signal.name, deque(maxlen=_MOST_OF_A_NAME)).append(signal)

    def add_parameter(self, change: SetParameter) -> None:
        """Keep it in place of any earlier one. It must name its piece, and one of that piece's parameters."""
        self._parameters[change.piece, change.name] = change

    def release(self, player: Player, now: PlayerTime, reading: float) -> None:
        """Give the player what is due. All that one frame releases is one change of the picture."""
        piece = self.piece if reading >= self._piece_changed + _PIECE_GAP else None
        waited = reading >= self._changed + (_GAP if player.visitor.leaves is None else _GAP_WITH_VISITOR)
        wanted = piece or self.language or (self._signals and not player.eases_gestures)
        if changes := bool(wanted and waited and self._may_change(reading)):
            self._changed = reading
            if piece:
                self.piece, self._piece_changed = None, reading
                player.handle(piece, now)
            if language := self.language:
                self.language = None
                player.handle(language, now)
        if changes or player.eases_gestures:
            signals, self._signals = self._signals, {}
            for signal in (signal for queue in signals.values() for signal in queue):
                player.handle(signal, now)
        self._release_parameter(player, now, reading)

    def _release_parameter(self, player: Player, now: PlayerTime, reading: float) -> None:
        due = (key for key in self._parameters if reading >= self._last_set.get(key, -math.inf) + CHANGE_SECONDS)
        if self._paid_until - reading > _BURST_SECONDS / _SHARE_OF_TIME or not (key := next(due, None)):
            return
        change, began = self._parameters.pop(key), time.thread_time()
        # Desks repeat their faders' values, and a dissolve draws the piece twice.
        if player.piece_named(change.piece).params.model_dump(mode="json", include={key[1]}) != {key[1]: change.value}:
            self._last_set[key] = reading
            try:
                player.handle(change, now)
            finally:  # One that is refused may have been prepared first.
                self._paid_until = max(self._paid_until, reading) + (time.thread_time() - began) / _SHARE_OF_TIME
