"""The `studio` command: serves the page on this machine alone, until Ctrl-C."""

import asyncio
import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

import uvicorn
from platformdirs import user_state_path

from .._base.messages import say
from .._commands.run import checked_workers
from .editing.document import Document
from .guard import HOST, Guard
from .routes import application
from .session import Studio

MOST_CONNECTIONS = 100


class Server(uvicorn.Server):
    """`ready` is called once requests are answered."""

    def __init__(
        self, studio: Studio, listener: socket.socket, ready: Callable[[str], object]
    ) -> None:
        self._studio, self._ready = studio, ready
        self._guard = Guard(application(studio), listener.getsockname()[1])
        super().__init__(
            uvicorn.Config(
                self._guard,
                lifespan="off",
                ws="none",
                proxy_headers=False,
                server_header=False,
                log_config=None,
                access_log=False,
                limit_concurrency=MOST_CONNECTIONS,
                timeout_graceful_shutdown=2,
            )
        )

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._studio.open()
        await super().startup(sockets)
        self._ready(self._guard.address)

    def handle_exit(self, sig: int, frame: object) -> None:
        """Ctrl-C is the usual way to stop, so it is not raised again afterwards."""
        self.force_exit, self.should_exit = self.should_exit, True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """The studio goes first, so that no request is left waiting for it."""
        await self._studio.close()
        await super().shutdown(sockets)


def serve(
    rules: Path | None,
    *,
    port: int,
    browser: bool,
    jobs: int | None,
    echo: Callable[[str], object],
) -> None:
    """With `port` 0, or one that is busy, it takes any that is free."""
    jobs, _ = checked_workers(jobs, None)
    document = Document(rules, user_state_path("choc-sim", appauthor=False))

    def ready(address: str) -> None:
        echo(say("The studio is open at this address, which is secret. Ctrl-C stops it."))
        echo(address)
        if browser:  # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    with _listener(port, echo) as listener:
        server = Server(Studio(document, jobs), listener, ready)
        asyncio.run(server.serve([listener]))
    if document.is_edited:
        echo(say("Your unsaved edits are kept for the next time that you open these rules."))


def _listener(port: int, echo: Callable[[str], object]) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError:
        listener = socket.create_server((HOST, 0))
        echo(say("Port {port} cannot be used, so the studio takes another.", port=str(port)))
        return listener
