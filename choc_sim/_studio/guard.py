"""Lets only the studio's own page in.

Any site that the designer visits can send requests to 127.0.0.1, or point a name of its own at it.
The secret starts every path. In a cookie, it would also go to every other port of this machine.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .._base.languages import in_language
from .._base.messages import language, say

HOST = "127.0.0.1"
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app, self._language = app, language()
        self._host = f"{HOST}:{port}".removesuffix(":80")
        self._root = f"/{secrets.token_urlsafe(24)}"
        self.address = f"http://{self._host}{self._root}/"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        with in_language(self._language):
            refusal = say("Open the address that choc-sim studio printed, exactly as it is.")
            app = self._app if self._admits(scope) else PlainTextResponse(refusal, 403)
            await app({**scope, "root_path": self._root}, receive, send_with_headers)

    def _admits(self, scope: Scope) -> bool:
        headers, root = Headers(scope=scope), "/".join(scope["path"].split("/")[:2])
        return (
            secrets.compare_digest(root.encode(errors="replace"), self._root.encode())
            and headers.getlist("host") == [self._host]
            and headers.getlist("origin") in ([], [f"http://{self._host}"])
        )
