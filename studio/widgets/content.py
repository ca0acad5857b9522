"""Pictures, files and frames for the browser. Each has an address of its own, which lasts as long as its element.

No address names a file, so none can be changed into another file's.
"""

import asyncio
import json
import secrets
from collections.abc import Callable
from pathlib import Path
from weakref import WeakValueDictionary

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse, PlainTextResponse
from nicegui import ui

from pellucid.common.errors import UserError
from pellucid.common.typesetting.fonts import ITALIC, SANS, SERIF, main_face
from pellucid.studio.preview.messages import FrameRequest
from pellucid.studio.widgets.stage import STAGES

_HERE = Path(__file__).parent
_IMAGE_TYPES = {b"RIFF": "image/webp", b"\x89PNG": "image/png", b"GIF8": "image/gif"}


class Served(ui.element):
    """An element that shows or offers what `fetch` gives: a picture's bytes, or a file."""

    def __init__(self, tag: str, attribute: str, fetch: Callable[[], bytes | Path] | None) -> None:
        super().__init__(tag)
        self._attribute, self._token = attribute, ""
        if fetch:
            self.serve(fetch)

    def serve(self, fetch: Callable[[], bytes | Path]) -> None:
        """Show or offer something else."""
        _SERVED.pop(self._token, None)
        self.fetch, self._token = fetch, secrets.token_hex(12)
        _SERVED[self._token] = self
        self.props[self._attribute] = f"./content/{self._token}"


_SERVED: WeakValueDictionary[str, Served] = WeakValueDictionary()


def image(fetch: Callable[[], bytes | Path] | None, description: str = "", classes: str = "") -> Served:
    """A picture that is fetched when it comes into view."""
    element = Served("img", "src", None).classes(classes)
    element.props.update({"alt": description, "loading": "lazy", "decoding": "async"})
    if fetch:
        element.serve(fetch)
    return element


def download(label: str, name: str, fetch: Callable[[], Path]) -> None:
    """A link that saves a copy of a file."""
    with Served("a", "href", fetch).classes("button quiet") as element:
        element.props.update({"download": name, "aria-label": f"{label} {name}"})
        ui.label(label)


def add_content_routes(app: FastAPI, prefix: str) -> None:
    """Answer for served elements, for stages, and for the studio's own style, script and fonts."""
    own = {name: _HERE / name for name in ("studio.css", "studio.js")}
    own |= {
        f"{name}.ttf": main_face(font).file for name, font in {"serif": SERIF, "italic": ITALIC, "sans": SANS}.items()
    }

    @app.get(prefix + "/own/{name}")
    def own_file(name: str) -> Response:
        if name not in own:
            return Response(status_code=404)
        return FileResponse(own[name], headers={"Cache-Control": "private, max-age=86400"})

    @app.get(prefix + "/content/{token}")
    async def content(token: str) -> Response:
        element = _SERVED.get(token)
        if element is None or element.is_deleted:
            return Response(status_code=404)
        try:
            found = await asyncio.to_thread(element.fetch)
        except (UserError, OSError, KeyError):
            return Response(status_code=404)
        if isinstance(found, Path):
            plain = FileResponse(found, media_type="application/octet-stream", filename=found.name)
            return plain if found.is_file() else Response(status_code=404)
        # Whatever a study holds, a browser must take it for a picture and never for a page.
        return Response(found, media_type=_IMAGE_TYPES.get(found[:4], "image/jpeg"))

    @app.post(prefix + "/stage/{number}")
    async def frame(number: int, request: FrameRequest) -> Response:
        if (stage := STAGES.get(number)) is None:
            return PlainTextResponse("This preview has ended. Reload the page.", 404)
        try:
            picture = await stage.draw(request)
        except UserError as error:
            return PlainTextResponse(str(error), headers={"Timeline": "null"})
        timeline = json.dumps({"time": picture.time, "seconds": picture.seconds, "best": picture.best_moment})
        return Response(picture.jpeg, media_type="image/jpeg", headers={"Timeline": timeline})
