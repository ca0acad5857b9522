"""A real `pellucid studio` in a child process, and Chromium to use it with."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager

PATIENCE_MS = 60_000
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Studio:
    def __init__(self, folder, *options, **environment):
        self.folder, self._errors = folder, tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "pellucid.cli", "studio", str(folder), *(options or ["--no-browser"])],
            env={**os.environ, "SDL_VIDEODRIVER": "offscreen", **environment},
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.errors

    @property
    def errors(self):
        self._errors.seek(0)
        return self._errors.read()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)
        self.process.stdout.close()
        self._errors.close()


def chromium_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=_FLAGS)
        yield browser
        browser.close()


def field(page, label):
    return page.get_by_label(label, exact=True)


def enter(page, label, text):
    field(page, label).fill(text)
    field(page, label).blur()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def problem_beside(page, label):
    return page.locator(".field", has=field(page, label)).locator(".problem")
