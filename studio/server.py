"""Serving the studio on this computer alone."""

import asyncio
import os
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from contextvars import Context
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import app as pages_app
from nicegui import ui

from pellucid.common.errors import UserError
from pellucid.common.signals import stop_requested
from pellucid.studio.guard import LOOPBACK, Guard, new_key
from pellucid.studio.pages.routes import add_pages
from pellucid.studio.preview.drawing import Drawer
from pellucid.studio.session import Commands, Session
from pellucid.studio.widgets.content import add_content_routes

_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="6" fill="#f2eee6"/>'
    '<circle cx="16" cy="16" r="9" fill="none" stroke="#1f0d17" stroke-width="3"/></svg>'
)
_RECONNECT_SECONDS = 30.0


def serve(root: Path, port: int, commands: Commands, announce: Callable[[str], None], *, browser: bool) -> None:
    """Run the studio in a folder until Ctrl-C. Port 0 is any free one. `announce` gets the address once it works."""
    # uvicorn raises a signal again after it has stopped, which would otherwise end the process before it has tidied up.
    with stop_requested(), closing(_listening(port)) as listener, closing(Session(root, commands)) as session:
        key, app = new_key(), FastAPI(openapi_url=None)
        guard = Guard(app, listener.getsockname()[1], key)
        add_content_routes(app, f"/{key}")
        add_pages(session)

        async def started() -> None:
            announce(guard.address)
            if browser:
                threading.Thread(target=webbrowser.open, args=(guard.one_time_address(),), daemon=True).start()
            with suppress(UserError):  # The first preview will say what is wrong.
                await session.stage_worker.ask(Drawer.warm_up)

        pages_app.on_startup(started)
        # A page may be waiting for a piece that hangs.
        pages_app.on_shutdown(session.end_previews)
        ui.run_with(
            app,
            mount_path=f"/{key}",
            title="Pellucid",
            favicon=_ICON,
            language="en-US",
            tailwind=False,
            binding_refresh_interval=None,
            reconnect_timeout=_RECONNECT_SECONDS,
            gzip_middleware_factory=None,
            show_welcome_message=False,
        )
        config = uvicorn.Config(
            guard, log_level="error", access_log=False, proxy_headers=False, workers=1, timeout_graceful_shutdown=1
        )
        # A command refuses to replace a file that it has read, which is the studio's very purpose.
        Context().run(asyncio.run, uvicorn.Server(config).serve([listener]))


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise UserError(f"Cannot listen on port {port}: {reason}. Give another --port, or leave it out.") from error
    # Or each small message would wait 40 ms for an answer to the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
