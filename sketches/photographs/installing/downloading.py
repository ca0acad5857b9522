"""Fetching a data set's archive from its publisher."""

import logging
from pathlib import Path

import pooch
import requests

from pellucid.common.errors import UserError
from pellucid.common.progress import Progress
from pellucid.sketches.photographs.data_sets import DataSet

_CHUNK_BYTES, _SILENT_SECONDS = 2**18, 30


def download(data_set: DataSet, folder: Path, progress: Progress) -> Path:
    """The archive in this folder, checked. One that an earlier run left there whole is not fetched again."""
    pooch.get_logger().setLevel(logging.WARNING)
    progress.note(f"Downloading {data_set.title}, about {data_set.megabytes} MB, from {data_set.url}")
    bar = _Bar(progress, f"Downloading {data_set.title}", data_set.megabytes * 10**6)
    downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=_CHUNK_BYTES, timeout=_SILENT_SECONDS)
    advice = "Try again, or fetch it on another computer and run: pellucid photos FILE"
    try:
        return Path(pooch.retrieve(data_set.url, data_set.checksum, Path(data_set.url).name, folder, None, downloader))
    except requests.HTTPError as error:
        answer = f"{error.response.status_code} {error.response.reason}" if error.response is not None else error
        raise UserError(f"Cannot download {data_set.url}: the server answered {answer}. {advice}") from error
    except requests.RequestException as error:
        raise UserError(f"Cannot download {data_set.url}: there is no connection, or it broke. {advice}") from error
    except OSError as error:
        raise UserError(f"Cannot keep {data_set.megabytes} MB in {folder}: {error.strerror or error}.") from error
    except ValueError as error:
        raise UserError(f"What came from {data_set.url} has the wrong checksum, and was deleted. {advice}") from error


class _Bar:
    """The progress bar that pooch asks for. It sets `total`, in bytes, to 0 if the server does not say."""

    def __init__(self, progress: Progress, task: str, expected: int) -> None:
        self._progress, self._task, self._expected = progress, task, expected
        self.total = self._done = 0

    def update(self, more: int) -> None:
        self._done, total = self._done + more, self.total or self._expected
        self._progress.update(self._task, min(self._done, total - 1), total)

    def reset(self) -> None:
        """pooch calls this just before it fills the bar, which `close` does here."""

    def close(self) -> None:
        self._progress.update(self._task, 1, 1)
