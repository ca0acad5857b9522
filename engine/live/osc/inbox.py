"""Taking messages from a port, never so many that a flood could hold up the picture."""

import math
import socket
import struct
from contextlib import suppress
from typing import NamedTuple

from pythonosc.osc_message import OscMessage

from pellucid.common.errors import UserError
from pellucid.engine.live.osc.packets import LARGEST_PACKET, listen, messages_in
from pellucid.engine.venue.osc import OscSettings

ROOT = "/pellucid/"
Argument = bool | int | float | str | None
_MESSAGES_A_SECOND, _MOST_AT_ONCE = 500, 64
_MOST_VALUES = 32
_BYTES_IN_A_MESSAGE = 64
"""A longer one counts as several, since it takes longer to parse."""
_BACKLOG_BYTES = 65_536
"""The system drops what does not fit, so a flood is over soon after it ends."""
_RETRY_SECONDS = 2.0
_LARGEST_FLOAT = 3e38


class Message(NamedTuple):
    """One whose address begins with `ROOT`. `path` is the rest of the address, split at its slashes."""

    path: list[str]
    arguments: list[Argument]


class Inbox:
    """The port on which show control listens. While it cannot be had, it is asked for again."""

    def __init__(self, settings: OscSettings) -> None:
        self._settings, self._tried = settings, -math.inf
        self._socket: socket.socket | None = None
        self._spent_until = -math.inf
        """When the messages taken so far will have been paid for."""
        self.trouble = ""
        """Why the port cannot be had."""
        self.dropped = 0
        """How many packets were malformed or too large."""

    def close(self) -> None:
        """Give the port up."""
        if self._socket:
            self._socket.close()

    def messages(self, time: float) -> list[Message]:
        """One frame's share of what has arrived. `time` is in seconds, on any steady clock."""
        if not self._socket and time >= self._tried + _RETRY_SECONDS:
            self._open(time)
        messages: list[Message] = []
        self._spent_until = max(self._spent_until, time - _MOST_AT_ONCE / _MESSAGES_A_SECOND)
        while self._socket and self._spent_until < time:
            try:
                packet = self._socket.recv(LARGEST_PACKET)
            except OSError:
                break
            cost = max(math.ceil(len(packet) / _BYTES_IN_A_MESSAGE), 1)
            try:
                if cost > _MOST_AT_ONCE:
                    cost = 1
                    raise ValueError("too large")
                parts = list(messages_in(packet))
                cost = max(cost, len(parts))
                messages += [_parsed(part) for part in parts if part.startswith(ROOT.encode())]
            except Exception:  # python-osc lets errors of many kinds through.
                self.dropped += 1
            self._spent_until += cost / _MESSAGES_A_SECOND
        return messages

    def _open(self, time: float) -> None:
        self._tried = time
        try:
            self._socket, self.trouble = listen(self._settings.address, self._settings.port, "osc"), ""
        except UserError as error:
            self.trouble = str(error)
        else:
            with suppress(OSError):
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BACKLOG_BYTES)


def _parsed(part: bytes) -> Message:
    tags = part.partition(b"\0")[2].lstrip(b"\0").partition(b"\0")[0]
    if len(tags) > len(",") + _MOST_VALUES:
        raise ValueError("too many values")
    message = OscMessage(part)
    return Message(message.address.removeprefix(ROOT).rstrip("/").split("/"), list(map(_plain, message.params)))


def _plain(value: object) -> Argument:
    """A whole float becomes an int, and one of 32 bits the decimal that was meant: 0.1, not 0.10000000149."""
    if isinstance(value, float) and abs(value) <= _LARGEST_FLOAT:
        is_single = struct.unpack("f", struct.pack("f", value)) == (value,)
        return int(value) if value.is_integer() else float(f"{value:.7g}") if is_single else value
    if value is None or isinstance(value, int | str):
        return value
    raise ValueError("only finite numbers, texts, true, false and nil are taken")
