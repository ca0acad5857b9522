"""Loading a sketch's reader in the background, and again after it has failed. Times are in seconds."""

import logging
import math
import threading
import time
import traceback
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.engine.camera.feed import Report
from pellucid.engine.camera.schedule import load_reader
from pellucid.engine.camera_use import Reader
from pellucid.engine.piece import Piece
from pellucid.engine.venue.camera import CameraSettings

RETRY_SECONDS = (5.0, 300.0)
"""The first pause after a failure, and the longest. It doubles each time."""


class BackgroundReader:
    """The reader of the piece of this `name`. It begins to load at once, so a download is over before its turn."""

    def __init__(self, name: str, piece: Piece, settings: CameraSettings, report: Report) -> None:
        self.piece, self._name, self._settings, self._report = piece, name, settings, report
        self.reader: Reader | None = None
        """None while it is loading, or has failed."""
        self.trouble = ""
        """Why it last failed, until it works again."""
        self._due, self._pause, self._failed_to_load = -math.inf, RETRY_SECONDS[0], False
        self.load_if_due()

    def load_if_due(self) -> None:
        """Begin to load it, if it has failed and its pause is over. It never waits."""
        if time.monotonic() >= self._due:
            self._due = math.inf
            threading.Thread(target=self._load, name="reader", daemon=True).start()

    def worked(self) -> None:
        """Note that it has read a picture."""
        if self.trouble:
            self._report(logging.INFO, f"{self._name} reads the camera's pictures again.")
        self.trouble, self._pause = "", RETRY_SECONDS[0]

    def failed(self, reason: str) -> None:
        """Drop it, and load it again after a pause."""
        if reason != self.trouble:
            self._report(logging.ERROR, f"{self._name} cannot read pictures: {reason} It plays on, and tries again.")
        self.reader, self.trouble = None, reason
        self._due, self._pause = time.monotonic() + self._pause, min(2 * self._pause, RETRY_SECONDS[1])

    def _load(self) -> None:
        try:
            self.reader = load_reader(self.piece, self._settings)
        except BaseException as error:
            self._failed_to_load = True
            self.failed(str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}")
        else:
            if self._failed_to_load:
                self._failed_to_load = False
                self.worked()


def private_reason(error: BaseException) -> str:
    """What went wrong in reading a picture. A library's message may quote its arrays, so only its place is told."""
    if isinstance(error, UserError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {Path(place.filename).name}, line {place.lineno}."
