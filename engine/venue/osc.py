"""The exhibition's [osc] section."""

from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, IPvAnyAddress, model_validator

from pellucid.engine.venue.sections import Section

_MOST_RECEIVERS = 8
_LOOPBACK = IPv4Address("127.0.0.1")


def parse_receiver(text: str) -> tuple[IPv4Address | IPv6Address, int]:
    """The address and port in "10.0.0.5:53000", "[::1]:9001" or "9001". Looking up a name could stall the show."""
    host, _, port = text.strip().rpartition(":")
    try:
        address = _LOOPBACK if host.lower() in ("", "localhost") else ip_address(host.strip("[]"))
        if 0 < int(port) < 2**16 and not address.is_unspecified:
            return address, int(port)
    except ValueError:
        pass
    raise ValueError('write a numeric address and a port, like "192.168.1.20:53000"')


def _receiver(text: str) -> str:
    parse_receiver(text)
    return text


def _as_list(given: object) -> object:
    items = given if isinstance(given, list | tuple) else [given]
    return [str(item) if isinstance(item, int) else item for item in items]


class OscSettings(Section):
    """Show control: where OSC messages are taken, and where they are sent."""

    enabled: bool = False
    """Whether to take and send OSC messages."""
    address: IPvAnyAddress = _LOOPBACK
    """Where to listen; 0.0.0.0 lets anyone on the network control the show."""
    port: int = Field(default=9000, ge=1, le=65_535)
    """The UDP port on which messages are taken."""
    send: Annotated[tuple[Annotated[str, AfterValidator(_receiver)], ...], BeforeValidator(_as_list)] = Field(
        default=(), max_length=_MOST_RECEIVERS
    )
    """Where to send what happens, each as an address and a port, such as 192.168.1.20:53000."""
    rate: float = Field(default=10.0, ge=0, le=60)
    """How many times a second a piece's numbers are sent, at most."""
    rest_after: float | None = Field(default=None, ge=1, le=86_400)
    """Seconds after a sensor reports an empty room until the picture and sound rest; unset, they never do."""

    @model_validator(mode="after")
    def _not_to_itself(self) -> Self:
        for address, port in map(parse_receiver, self.send):
            heard = address == self.address or (self.address.is_unspecified and address.is_loopback)
            if heard and port == self.port:
                raise ValueError(f"'send' has the port {port}, on which Pellucid itself listens, so choose another")
        return self
