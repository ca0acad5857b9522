"""Sending messages without ever waiting, and noticing when nobody takes them."""

import math
import socket
from contextlib import suppress

from pythonosc.osc_message_builder import OscMessageBuilder

from pellucid.engine.live.osc.inbox import ROOT
from pellucid.engine.live.osc.packets import LARGEST_PACKET, udp_socket
from pellucid.engine.venue.osc import parse_receiver

_LONGEST_TEXT = 1200
"""Bytes. A longer message would not fit in one packet on a usual network."""
_LARGEST_NUMBER = 3e38
_ABSENT_SECONDS = 3.5
"""A computer does not refuse every packet to a closed port, so one refusal counts for so long."""


def packet_of(name: str, *values: str | int | float) -> bytes:
    """The message /pellucid/now/NAME."""
    builder = OscMessageBuilder(f"{ROOT}now/{name}")
    for value in values:
        if isinstance(value, str):
            builder.add_arg(value.replace("\0", "").encode(errors="replace")[:_LONGEST_TEXT].decode(errors="ignore"))
        else:
            builder.add_arg(min(max(value, -_LARGEST_NUMBER), _LARGEST_NUMBER))
    return builder.build().dgram


class Outbox:
    """The way to one receiver, named as in the exhibition. Times are in seconds, on any steady clock.

    UDP has no receipts. A receiver is known to be absent only if its computer says so, or there is no route to it.
    """

    def __init__(self, name: str) -> None:
        self.name, (self._address, self._port) = name, parse_receiver(name)
        self._socket: socket.socket | None = None
        self._refused = -math.inf

    def close(self) -> None:
        """Close its socket."""
        if self._socket:
            self._socket.close()
        self._socket = None

    def send(self, packet: bytes, time: float) -> None:
        """Send this packet, or drop it."""
        self.is_absent(time)  # A refusal that has not been collected would fail this packet instead.
        try:
            if not self._socket:
                self._socket = udp_socket(self._address)
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
                self._socket.connect((str(self._address), self._port))
            with suppress(BlockingIOError):
                self._socket.send(packet)
        except OSError:
            self._refused = time
            self.close()

    def is_absent(self, time: float) -> bool:
        """Whether a packet has been refused lately."""
        try:
            with suppress(BlockingIOError):
                if self._socket:
                    self._socket.recv(LARGEST_PACKET)
        except OSError:
            self._refused = time
        return time < self._refused + _ABSENT_SECONDS
