"""What keeps other people and other web pages out: a key in the address, and checks of Host and Origin.

The key is the first part of every path. A cookie would also be sent to any other program that listens on this computer.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_REFUSAL = "Open the whole address that 'pellucid studio' printed. It is a new one each time that the studio starts."
# Vue compiles its templates in the page, so scripts cannot be limited further. Nothing may come from elsewhere.
_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; connect-src 'self' ws://{host}; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def new_key() -> str:
    """A secret of 128 bits."""
    return secrets.token_hex(16)


class Guard:
    """Passes to `app` only the requests and sockets that come from the studio's own pages."""

    def __init__(self, app: ASGIApp, port: int, key: str) -> None:
        self._app, self._key = app, key
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in (LOOPBACK, "localhost")}
        self._base, self._ticket = f"http://{LOOPBACK}:{port}", ""

    @property
    def address(self) -> str:
        """The first page's address, with the key."""
        return f"{self._base}/{self._key}/"

    def one_time_address(self) -> str:
        """An address that leads to the first page once. Other users can read the command line that starts a browser."""
        self._ticket = new_key()
        return f"{self._base}/{self._ticket}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one connection."""
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        headers, is_socket = Headers(scope=scope), scope["type"] == "websocket"
        host, first = headers.get("host", ""), scope["path"].removeprefix("/").partition("/")[0]
        own = f"http://{host}"
        # Browsers leave Origin out when a page is only opened, but never for a socket.
        at_home = host in self._hosts and headers.get("origin", None if is_socket else own) == own
        if at_home and _same(first, self._key):
            await self._app(scope, receive, _with_headers(send, host))
        elif is_socket:
            await send({"type": "websocket.close", "code": 1008})
        elif at_home and self._ticket and _same(first, self._ticket):
            self._ticket = ""
            await RedirectResponse(self.address, 303)(scope, receive, _with_headers(send, host))
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, _with_headers(send, LOOPBACK))


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _with_headers(send: Send, host: str) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers["Content-Security-Policy"] = _POLICY.format(host=host)
            headers["Referrer-Policy"] = "same-origin"
            headers["X-Content-Type-Options"] = "nosniff"
            headers["Cross-Origin-Resource-Policy"] = "same-origin"
            # A photo that is withdrawn later must not stay in the browser's cache.
            headers.setdefault("Cache-Control", "no-store")
        await send(message)

    return sending
