"""The process that makes the sound: it keeps a device's queue filled, and looks for the device when it has gone."""

import math
import os
import time
from typing import NamedTuple

from pellucid.engine.live.child import ParentLink
from pellucid.engine.live.sound.device import Device, DeviceError, find_devices
from pellucid.engine.sound.mix import SoundMix
from pellucid.engine.sound.synthesiser import Synthesiser

_BLOCK = 1024
_TICK_SECONDS = 0.008
_LEAD_SECONDS, _LONGEST_LEAD = 0.1, 0.4
"""How much is kept queued. It grows whenever a busy computer has let the queue run low."""
_RETRY_SECONDS = 2.0
_STALLED_SECONDS = 3.0
_FADE_SECONDS = 0.6


class Order(NamedTuple):
    """What to play. Without a `sound` for a second, the last one fades out."""

    sound: SoundMix | None = None
    volume: float = 0.0
    last: bool = False
    """Whether to fade out and end."""


class Answer(NamedTuple):
    """The reply to each order."""

    trouble: str = ""
    devices: tuple[str, ...] = ()


def play(wanted: str | None, link: ParentLink) -> None:
    """The whole work of the process. `wanted` is the setting `device`."""
    # ALSA prints a page of errors at each try of a device that is not there.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    stream, ends = _Stream(wanted), math.inf
    while (now := time.monotonic()) < ends:
        stream.keep_playing(now)
        if ends == math.inf:
            order: Order | None = link.receive()
            if link.stop() or (order and order.last):
                stream.synthesiser.volume, ends = 0.0, now + (_FADE_SECONDS + stream.lead) * stream.sounds
            elif order:
                stream.synthesiser.volume = order.volume
                if order.sound:
                    stream.synthesiser.feed(order.sound)
                link.send(stream.answer)
        time.sleep(_TICK_SECONDS)
    stream.close()


class _Stream:
    def __init__(self, wanted: str | None) -> None:
        self.synthesiser, self.answer, self.lead = Synthesiser(), Answer(), _LEAD_SECONDS
        self._wanted, self._tried, self._filled = wanted, -math.inf, 0.0
        self._device: Device | None = None

    @property
    def sounds(self) -> bool:
        return self._device is not None and not self.synthesiser.silent

    def close(self) -> None:
        if self._device:
            self._device.close()
        self._device = None

    def keep_playing(self, now: float) -> None:
        if not self._device and now >= self._tried + _RETRY_SECONDS:
            self._open(now)
        if not (device := self._device):
            return
        if self.sounds and device.queued_seconds < self.lead / 4:
            self.lead = min(self.lead * 1.5, _LONGEST_LEAD)
        while device.connected and device.queued_seconds < self.lead and time.monotonic() < now + self.lead:
            device.queue(self.synthesiser.pull(_BLOCK))
            self._filled = now
        if not device.connected or now > self._filled + _STALLED_SECONDS:
            self.close()
            self._tried, self.answer = now, self.answer._replace(trouble="The sound device has gone.")

    def _open(self, now: float) -> None:
        self._tried, names = now, find_devices()
        try:
            self._device = Device(self._wanted, names)
        except DeviceError as error:
            self.answer = Answer(str(error), names)
        else:
            # A new synthesiser fades in.
            self.synthesiser, self.answer, self._filled = Synthesiser(), Answer("", names), time.monotonic()
