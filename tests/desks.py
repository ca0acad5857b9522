"""A show-control desk on loopback. It writes OSC by hand, and reads it with python-osc."""

import socket
import struct
from contextlib import suppress

from pythonosc.osc_message import OscMessage


def free_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _text(text):
    return (encoded := text.encode()) + b"\0" * (4 - len(encoded) % 4)


def message(address, *values):
    tags = "".join({int: "i", float: "f", str: "s"}[type(value)] for value in values)
    body = (_text(one) if tag == "s" else struct.pack(f">{tag}", one) for tag, one in zip(tags, values, strict=True))
    return _text(f"/pellucid/{address}") + _text(f",{tags}") + b"".join(body)


def bundle(*parts):
    return b"#bundle\0" + bytes(8) + b"".join(struct.pack(">i", len(part)) + part for part in parts)


class Desk(socket.socket):
    def __init__(self, own_port=0):
        super().__init__(type=socket.SOCK_DGRAM)
        self.bind(("127.0.0.1", own_port))
        self.setblocking(False)
        self.port, self._heard = free_port(), []
        self.settings = {"enabled": True, "port": self.port, "send": f"127.0.0.1:{self.getsockname()[1]}"}

    def raw(self, packet):
        self.sendto(packet, ("127.0.0.1", self.port))

    def say(self, address, *values):
        self.raw(message(address, *values))

    def heard(self, name):
        with suppress(BlockingIOError):
            while True:
                self._heard.append(OscMessage(self.recv(2000)))
        return [tuple(one.params) for one in self._heard if one.address == f"/pellucid/now/{name}"]
