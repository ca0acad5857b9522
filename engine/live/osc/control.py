"""Show control: what each message does, and what is said back. docs/show-control.md lists the addresses."""

import logging
import math
from collections.abc import Callable, Sequence

from pellucid.common.errors import UserError
from pellucid.engine.camera.feed import Report
from pellucid.engine.clocks import PlayerTime
from pellucid.engine.events import SetParameter, Signal
from pellucid.engine.live.occupancy import Occupancy
from pellucid.engine.live.osc.inbox import ROOT, Argument, Inbox, Message
from pellucid.engine.live.osc.outbox import Outbox, packet_of
from pellucid.engine.live.osc.pacing import PRESENCE, Pacer
from pellucid.engine.live.osc.settable import value_for
from pellucid.engine.playing.commands import ChooseLanguage, ChoosePiece
from pellucid.engine.playing.player import Player
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import names_of

_COMPLAINT_SECONDS = 10.0
_LONGEST_COMPLAINT = 300
_ALIVE_SECONDS = 1.0
_NEWS_SECONDS = 0.1


class ShowControl:
    """An exhibition's OSC, on the drawing thread. A `reading` is in seconds, on any steady clock.

    `may_change` takes one change from the flash limit's allowance.
    """

    def __init__(
        self, exhibition: Exhibition, occupancy: Occupancy, may_change: Callable[[float], bool], report: Report
    ) -> None:
        self.settings, self._occupancy, self._report = exhibition.osc, occupancy, report
        self._pieces, self._languages = names_of(exhibition), [one.name for one in exhibition.languages] or [""]
        self._inbox, self._pacer = Inbox(self.settings), Pacer(may_change)
        self._outboxes = [Outbox(name) for name in self.settings.send]
        self.volume: float | None = None
        """The last that a message asked for."""
        self.state = "ok"
        """For the kiosk's status: "ok", or what is wrong."""
        self._sensed = False
        self._said: dict[str, tuple[str | int | float, ...]] = {}
        self._absent: list[str] = []
        self._due = dict.fromkeys(("complaint", "alive", "news", "numbers", "repeat"), -math.inf)

    def close(self) -> None:
        """Give up its port and sockets."""
        self._inbox.close()
        for box in self._outboxes:
            box.close()

    def answer(self, player: Player, now: PlayerTime, reading: float) -> None:
        """Take this frame's messages, and pass on to the player what is due."""
        dropped = self._inbox.dropped
        for message in self._inbox.messages(reading):
            try:
                self._take(message, player, reading)
            except (UserError, ValueError) as error:
                self._complain(f"{ROOT + '/'.join(message.path)!r} is ignored. {error}", reading)
        if self._inbox.dropped > dropped:
            self._complain("A packet was malformed or too large, and is ignored.", reading)
        if self._sensed != self._occupancy.sensed:
            self._sensed = self._occupancy.sensed
            self._pacer.add_signal(Signal(name=PRESENCE, payload=self._sensed))
        try:
            self._pacer.release(player, now, reading)
        except UserError as error:
            self._complain(str(error), reading)

    def tell(self, player: Player, state: str, reading: float) -> None:
        """Send what has changed. `state` is "playing", "resting" or "closed"."""
        if self._is_due("alive", _ALIVE_SECONDS, reading):
            self._check(reading)
            self._send(packet_of("alive"), reading)
        playing = state == "playing"
        if self._outboxes and self._is_due("news", _NEWS_SECONDS, reading):
            self._say("state", reading, state)
            if name := player.name:
                self._say("piece", reading, name, self._pieces.index(name) if name in self._pieces else 0)
            self._say("language", reading, self._languages[player.visitor.language], player.visitor.language)
            self._say("visitor", reading, int(self._occupancy.occupied))
            self._say("sentence", reading, player.sentence if playing else "")
        rate = self.settings.rate
        if self._outboxes and playing and rate and self._is_due("numbers", 1 / rate, reading):
            for name, value in player.numbers().items():
                self._say(f"number/{name}", reading, float(value))

    def _take(self, message: Message, player: Player, reading: float) -> None:
        match message:
            case ["presence"], []:
                self._occupancy.sense_movement(reading, player.visitor.idle)
            case ["presence"], [int() | float() as level, *_]:
                self._occupancy.sense(level >= 0.5, reading)
            case ["volume"], [int() | float() as volume]:
                self.volume = min(max(volume, 0.0), 1.0)
            case ["next" | "previous" | "repeat"] | ["piece" | "language", _], [0]:
                pass  # A button's release.
            case ["next" | "previous" as way], _:
                self._pacer.piece = ChoosePiece(by=1 if way == "next" else -1)
            case (["piece"], [piece]) | (["piece", piece], _):
                self._choose(self._pieces[_index(piece, self._pieces, "piece")], player)
            case (["language"], [language]) | (["language", language], _):
                self._pacer.language = ChooseLanguage(language=_index(language, self._languages, "language"))
            case (["set", name], values) | (["set"], [str() as name, *values]):
                self._set(None, name, values, player)
            case ["set", piece, name], values:
                self._set(self._pieces[_index(piece, self._pieces, "piece")], name, values, player)
            case (["signal", name], values) | (["signal"], [str() as name, *values]):
                self._pacer.add_signal(Signal(name=name, payload=[*values] if values[1:] else [*values, None][0]))
            case ["repeat"], _:
                if self._is_due("repeat", _ALIVE_SECONDS, reading):
                    self._said.clear()
            case ["now", *_], _:
                pass  # What this or another Pellucid has said.
            case _:
                raise UserError("There is no such address, or it takes other values.")

    def _choose(self, name: str, player: Player) -> None:
        if all(exhibit.name != name for exhibit in player.programme.exhibits):
            raise UserError(f"The piece {name!r} has not loaded.")
        self._pacer.piece = None if name == player.name else ChoosePiece(piece=name)

    def _set(self, piece: str | None, name: str, values: Sequence[Argument], player: Player) -> None:
        # A cue often chooses a piece, and then sets its parameters.
        piece = piece or (self._pacer.piece and self._pacer.piece.piece) or player.name
        value = value_for(type(player.piece_named(piece).params), name, values)
        self._pacer.add_parameter(SetParameter(name=name, value=value, piece=piece))

    def _check(self, reading: float) -> None:
        absent = [box.name for box in self._outboxes if box.is_absent(reading)]
        if set(self._absent) - set(absent):  # One that has come back needs to hear how things stand.
            self._said.clear()
        self._absent = absent
        state = f"no receiver at {absent[0]}" if absent else "ok"
        state = f"cannot listen on port {self.settings.port}" if self._inbox.trouble else state
        if state == "ok" != self.state:
            self._report(logging.INFO, "OSC works again.")
        elif state != self.state:
            self._report(logging.WARNING, f"{self._inbox.trouble or f'OSC has {state}.'} The show goes on.")
        self.state = state

    def _say(self, name: str, reading: float, *values: str | int | float) -> None:
        if self._said.get(name) != values:
            if name == "piece":
                self._said = {key: said for key, said in self._said.items() if not key.startswith("number/")}
            self._said[name] = values
            self._send(packet_of(name, *values), reading)

    def _send(self, packet: bytes, reading: float) -> None:
        for box in self._outboxes:
            box.send(packet, reading)

    def _complain(self, text: str, reading: float) -> None:
        if self._is_due("complaint", _COMPLAINT_SECONDS, reading):
            self._report(logging.WARNING, f"OSC: {text[:_LONGEST_COMPLAINT]}")

    def _is_due(self, what: str, seconds: float, reading: float) -> bool:
        if due := reading >= self._due[what]:
            self._due[what] = reading + seconds
        return due


def _index(choice: Argument, names: Sequence[str], kind: str) -> int:
    """Of a name in any case, or of a number from 0."""
    folded, text = [name.casefold() for name in names], str(choice).casefold()
    if text in folded:
        return names.index(choice) if isinstance(choice, str) and choice in names else folded.index(text)
    if text.isdecimal() and int(text) < len(names):
        return int(text)
    raise UserError(f"There is no {kind} {choice!r}.")
