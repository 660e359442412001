"""A process that calls functions for the server. It can be killed at any time, and starts again.

Requests go down its standard input, and it ends when that does. So it cannot outlive the server.
"""

import asyncio
import os
import pickle
import signal
import struct
import sys
import threading
import time
import traceback
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Any, BinaryIO, TypeVar

from .._base.errors import InputError
from .._base.languages import in_language
from .._base.messages import language, say

Result = TypeVar("Result")

_ATTEMPTS = 3
_LENGTH = struct.Struct("<Q")
_NICENESS = 5
_PROGRESS, _RETURNED, _RAISED = range(3)


class _DiedError(Exception):
    pass


class Worker:
    """`modules` are imported as it starts. A `patient` one gets less of a busy CPU."""

    def __init__(self, modules: Sequence[str] = (), *, patient: bool = False) -> None:
        self._greeting = pickle.dumps((language(), modules, patient))
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._work: asyncio.Task[Any] | None = None
        self._is_closed = False
        self._grace = 0.0
        """How long unwanted work may run on: about what it would cost to replace the process."""

    @property
    def is_free(self) -> bool:
        """Whether it has started, and would begin a call at once."""
        return bool(self._process and self._work and self._work.done()) and not self._turn.locked()

    async def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        watch: Callable[..., object] | None = None,
    ) -> Result:
        """If the process dies, another is asked. `watch` gets what the function gives to `tell`."""
        request = pickle.dumps((function, arguments))
        async with self._turn:
            for _ in range(_ATTEMPTS):
                with suppress(_DiedError):
                    await self._ready()
                    result: Result = await self._apart(self._ask(request, watch), self._grace)
                    return result
        raise ChildProcessError(
            say("A worker process keeps dying. Memory may be running out: close other programs.")
        )

    async def close(self) -> None:
        self._is_closed = True
        if self._work:
            self._work.cancel()
            await asyncio.wait([self._work])
        await self._kill()

    async def _ready(self) -> None:
        if self._work:
            await asyncio.wait([self._work])
        if self._is_closed:
            raise InputError(say("The studio is stopping."))
        if not self._process:
            await self._apart(self._start(), None)

    async def _apart(self, work: Coroutine[Any, Any, Any], grace: float | None) -> Any:
        """The work outlasts a caller who is cancelled, so that its answer is not left unread."""
        task = self._work = asyncio.create_task(work)
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        try:
            await asyncio.wait([task])
        finally:
            if grace and not task.done():
                asyncio.get_running_loop().call_later(grace, task.cancel)
        if task.cancelled():
            raise _DiedError
        return task.result()

    async def _start(self) -> None:
        began = time.monotonic()
        self._process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-P",  # A designer's own random.py must not be imported.
            "-c",
            f"import {__name__} as worker; worker.serve()",
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            process_group=0,  # A terminal's Ctrl-C is for the server alone.
        )
        await self._ask(self._greeting)
        self._grace = 2 * (time.monotonic() - began)  # A new one must load compiled code too.

    async def _ask(self, request: bytes, watch: Callable[..., object] | None = None) -> Any:
        assert self._process
        requests, answers = self._process.stdin, self._process.stdout
        assert requests
        assert answers
        try:
            requests.write(_framed(request))
            await requests.drain()
            while True:
                [length] = _LENGTH.unpack(await answers.readexactly(_LENGTH.size))
                kind, content = pickle.loads(await answers.readexactly(length))
                if kind != _PROGRESS:
                    break
                if watch:
                    watch(*content)
        except (OSError, EOFError, asyncio.CancelledError):
            await self._kill()
            raise _DiedError from None
        if kind == _RAISED:
            raise content
        return content

    async def _kill(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            # Processes that it started end by themselves, now that their parent is gone.
            await process.communicate()


def reason_of(error: BaseException) -> str:
    """Why some work failed, for the page. A fault of the program goes to the terminal."""
    if isinstance(error, InputError | OSError):
        return str(error)
    traceback.print_exception(error)
    return say("The studio met a fault of its own. The terminal has the details.")


def _framed(message: bytes) -> bytes:
    return _LENGTH.pack(len(message)) + message


# The rest runs in the worker.

_answers: BinaryIO


def tell(*progress: object) -> None:
    """For a function that a worker runs: pass these to its caller's `watch`."""
    _send(_PROGRESS, progress)


def serve() -> None:
    global _answers
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    incoming, _answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever is printed must not pass for an answer.
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    spoken, modules, patient = pickle.loads(requests.get())
    for module in modules:
        import_module(module)
    if patient and hasattr(os, "nice"):
        os.nice(_NICENESS)
    _send(_RETURNED, None)
    with in_language(spoken):
        while True:
            _send(*_outcome(requests.get()))


def _listen(incoming: BinaryIO, requests: SimpleQueue[bytes]) -> None:
    with suppress(OSError, struct.error):
        while True:
            [length] = _LENGTH.unpack(incoming.read(_LENGTH.size))
            requests.put(incoming.read(length))
    os._exit(0)


def _outcome(request: bytes) -> tuple[int, Any]:
    try:
        function, arguments = pickle.loads(request)
        return _RETURNED, function(*arguments)
    except (InputError, OSError) as error:
        return _RAISED, error
    except Exception:
        return _RAISED, RuntimeError(traceback.format_exc())


def _send(kind: int, content: object) -> None:
    try:
        _answers.write(_framed(pickle.dumps((kind, content))))
        _answers.flush()
    except OSError:
        os._exit(0)
