"""The drawing side of the sound: it hands each frame's notes over, and never waits."""

import logging
import threading
import time
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count

from pellucid.engine.camera.feed import Report
from pellucid.engine.live.child import Child
from pellucid.engine.live.sound.process import Answer, Order, play
from pellucid.engine.sound.mix import SoundMix
from pellucid.engine.sound.notes import Tone
from pellucid.engine.venue.sound import SoundSettings

STARTING_SECONDS = 60.0
_ANSWER_SECONDS = 15.0
_ASK_SECONDS = 0.25
_RESTART_SECONDS = 3.0
_CLOSING_SECONDS = 1.5
_FAILED = Answer("The process that makes the sound has ended or hung.")


class Speaker:
    """Keeps a process playing on the settings' device, and replaces one that ends or hangs.

    `report` is called only from within `play`.
    """

    def __init__(self, settings: SoundSettings, report: Report) -> None:
        self.settings, self._report = settings, report
        self.answer: Answer | None = None
        """The process's latest, or None while it starts."""
        self._order, self._reported = Order(), ""
        self._news, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep_running, name="sound", daemon=True)
        self._thread.start()

    @property
    def state(self) -> str:
        """For the kiosk's status: "starting", "ok", "no device" or "failed"."""
        if not (answer := self.answer):
            return "starting"
        return "failed" if answer is _FAILED else "no device" if answer.trouble else "ok"

    def play(self, sound: SoundMix | None, volume: float) -> None:
        """Say what this frame sounds like, or with None that there is nothing to hear."""
        self._order = Order(sound, volume)
        self._news.set()
        if self.answer and (trouble := self.answer.trouble) != self._reported:
            self._reported = trouble
            level = logging.WARNING if trouble else logging.INFO
            self._report(level, f"{trouble} The pieces play without sound." if trouble else "The sound is back.")

    def close(self) -> None:
        """Fade out, and end the process."""
        self._closed.set()
        self._news.set()
        self._thread.join(2 * _CLOSING_SECONDS)

    def _keep_running(self) -> None:
        while not self._closed.is_set():
            with suppress(OSError):  # There may be no memory for another process.
                child = Child(partial(play, self.settings.device), None)
                try:
                    self._converse(child)
                finally:
                    if self._closed.is_set() and self.answer:
                        child.send(Order(last=True))
                        child.process.join(_CLOSING_SECONDS)
                    child.end()
            self.answer = _FAILED
            self._closed.wait(_RESTART_SECONDS)

    def _converse(self, child: Child) -> None:
        """One order at a time, so that none can pile up."""
        order, patience, numbers = Order(), STARTING_SECONDS, NoteNumbers()
        while not self._closed.is_set():
            child.send(order)
            deadline = time.monotonic() + patience
            while (answer := child.receive(_ASK_SECONDS)) is None:
                if child.gone or self._closed.is_set() or time.monotonic() > deadline:
                    return
            self.answer, patience = answer, _ANSWER_SECONDS
            fresh = self._news.wait(_ASK_SECONDS)
            self._news.clear()
            sound, volume, _ = self._order
            order = Order(numbers.numbered(sound) if sound and fresh else None, volume)


class NoteNumbers:
    """Numbers for notes' keys, which may be objects that another process could neither unpickle nor recognise.

    Their hashes would not do: those of -1 and -2 are the same.
    """

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._unused = count(1)

    def numbered(self, sound: SoundMix) -> SoundMix:
        """The sound without keys or names of the sketch's own. A note keeps its number for as long as it stays."""
        keys = (*sound.tones, *sound.plucks)
        numbers = self._numbers = {key: self._numbers.get(key) or next(self._unused) for key in keys}
        tones: dict[Hashable, Tone] = {numbers[key]: replace(tone, name=None) for key, tone in sound.tones.items()}
        return SoundMix(tones, {numbers[key]: struck for key, struck in sound.plucks.items()})
