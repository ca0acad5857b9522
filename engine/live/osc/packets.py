"""OSC's packets, and the sockets that take them."""

import logging
import socket
from collections.abc import Iterator
from ipaddress import IPv4Address, IPv6Address

from pellucid.common.errors import UserError

LARGEST_PACKET = 65_535
_BUNDLE, _BUNDLE_HEAD = b"#bundle\0", 16
_DEEPEST_BUNDLE = 8
# python-osc tells the root logger of each unknown type, which would let a sender fill the log.
logging.getLogger().addFilter(lambda record: record.module != "osc_message")


def udp_socket(address: IPv4Address | IPv6Address) -> socket.socket:
    """One for this kind of address, which never waits."""
    opened = socket.socket(socket.AF_INET6 if address.version == 6 else socket.AF_INET, socket.SOCK_DGRAM)
    opened.setblocking(False)
    return opened


def listen(address: IPv4Address | IPv6Address, port: int, section: str) -> socket.socket:
    """A socket that takes packets here. `section` is the exhibition's that asked for it."""
    opened = None
    try:
        opened = udp_socket(address)
        opened.bind((str(address), port))
    except OSError as error:
        if opened:
            opened.close()
        raise UserError(
            f"Cannot listen for {section.upper()} at {address}, port {port}: {error.strerror}. "
            f"End the program that has the port, or change [{section}] in the exhibition."
        ) from error
    return opened


def messages_in(packet: bytes, depth: int = 0) -> Iterator[bytes]:
    """Each message, unparsed. Raises `ValueError` for a packet that is malformed or nested too deeply.

    python-osc's own reader of bundles never returns from an element whose length is -4.
    """
    if packet.startswith(b"/"):
        yield packet
        return
    if not packet.startswith(_BUNDLE) or len(packet) < _BUNDLE_HEAD:
        raise ValueError("neither a message nor a bundle")
    if depth >= _DEEPEST_BUNDLE:
        raise ValueError("bundles are nested too deeply")
    start = _BUNDLE_HEAD
    while start < len(packet):
        end = start + 4 + int.from_bytes(packet[start : start + 4])
        if end > len(packet):
            raise ValueError("an element runs past its bundle's end")
        yield from messages_in(packet[start + 4 : end], depth + 1)
        start = end
