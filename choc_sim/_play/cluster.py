"""Workers on other machines, reached through a Dask scheduler."""

import logging
import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from typing import Any

from .. import _version
from .._base.errors import InputError
from .._base.messages import say
from .packing import PackedTally
from .units import Unit
from .workers import keep_dying

try:
    import distributed
except ImportError:
    raise InputError(
        say('A cluster needs Dask. Install it: pip install "choc-sim[cluster]"')
    ) from None

ANSWER_SECONDS = 10.0
FIRST_WORKER_SECONDS = 15.0
RETURN_SECONDS = 30.0
"""How long to wait for a worker once all have gone."""
_RECOUNT_SECONDS = 1.0

_Release = tuple[str, int]
"""The versions of choc-sim and of its engine."""
_Answer = bytes | tuple[str, _Release | None]
"""Pickled tallies, or the address and the release of a worker that must not play."""


class Cluster:
    units_each = 2  # One plays while the other is on the network.

    def __init__(self, address: str) -> None:
        self._address = address
        self._client: Any = _connect(address)
        self._executor = self._client.get_executor(pure=False)
        self._task = _task()
        self._count, self._counted_at, self._seen_at = 0, 0.0, 0.0
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def count(self) -> int:
        now = time.monotonic()
        if now - self._counted_at > _RECOUNT_SECONDS:
            self._count, self._counted_at = len(self._addresses()), now
            if self._count:
                self._seen_at = now
            elif now - self._seen_at > RETURN_SECONDS:
                raise ConnectionError(
                    say(
                        "The cluster has no workers left. Start some with: dask worker {address}",
                        address=self._address,
                    )
                )
        return self._count

    def submit(self, unit: Unit) -> Future[_Answer]:
        if self._client.status != "running":
            raise self._lost()
        future: Future[_Answer] = self._executor.submit(self._task, pickle.dumps(unit))
        return future

    def tallies(self, unit: Unit, done: Future[_Answer]) -> list[PackedTally]:
        try:
            tallies: list[PackedTally] = pickle.loads(_accepted(done.result()))
        except distributed.KilledWorker as error:
            raise keep_dying(unit) from error
        except CancelledError as error:
            raise self._lost() from error
        return tallies

    def close(self) -> None:
        # Closing a client whose scheduler has gone logs a traceback that tells the user nothing.
        with suppress(OSError), distributed.utils.silence_logging_cmgr(logging.CRITICAL):
            self._client.close(timeout=1)

    def _check_workers(self) -> None:
        give_up = time.monotonic() + FIRST_WORKER_SECONDS
        while not (addresses := self._addresses()):
            if time.monotonic() > give_up:
                raise InputError(
                    say(
                        "The cluster has no workers. Start some with: dask worker {address}",
                        address=self._address,
                    )
                )
            time.sleep(0.2)
        self._seen_at = time.monotonic()
        checks = [
            self._client.get_executor(pure=False, workers=[one], allow_other_workers=True).submit(
                self._task, b""
            )
            for one in addresses
        ]
        # A worker that is too busy to answer is checked with its first unit, as newcomers are.
        for done in wait(checks, timeout=ANSWER_SECONDS).done:
            _accepted(done.result())

    def _addresses(self) -> list[str]:
        if self._client.status != "running":
            raise self._lost()
        try:
            return list(self._client.nthreads(callback_timeout=RETURN_SECONDS))
        except OSError as error:
            raise self._lost() from error

    def _lost(self) -> ConnectionError:
        return ConnectionError(
            say("The Dask scheduler at {address} has stopped answering.", address=self._address)
        )


def _connect(address: str) -> distributed.Client:
    try:
        # A client made with a malformed address would hold up Python's exit.
        if not distributed.comm.get_address_host(address):
            raise ValueError(say("it names no machine"))
        return distributed.Client(address, timeout=ANSWER_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            say(
                "Cannot reach a Dask scheduler at {address}: {reason}. Check that `dask scheduler` "
                "is running, and give the address that it prints, such as tcp://192.168.1.20:8786.",
                address=address,
                reason=error,
            )
        ) from error


def _accepted(answer: _Answer) -> bytes:
    if isinstance(answer, bytes):
        return answer
    address, theirs = answer
    raise InputError(
        say(
            "The worker at {address} has {theirs}, but this machine has {ours}. "
            "Install the same choc-sim everywhere, and restart the workers.",
            address=address,
            theirs=_named(theirs),
            ours=_named(_our_release()),
        )
    )


def _our_release() -> _Release:
    return _version.__version__, _version.ENGINE_VERSION


def _named(release: _Release | None) -> str:
    if release is None:
        return say("no choc-sim")
    version, engine = release
    return say("choc-sim {version} with engine version {engine}", version=version, engine=engine)


def _task() -> Callable[[bytes], _Answer]:
    """What Dask runs: it plays a pickled unit, unless this worker has another release.

    An inner function travels whole, and the unit as bytes. So the scheduler needs no choc-sim,
    and a worker with another release, or none, is still able to answer.
    """
    ours = _our_release()

    def play_choc(pickled: bytes) -> _Answer:
        try:
            from choc_sim._version import ENGINE_VERSION, __version__

            theirs = __version__, ENGINE_VERSION
        except ImportError:
            theirs = None
        if theirs != ours:
            return distributed.get_worker().address, theirs
        if not pickled:
            return b""
        from .units import play_unit

        return pickle.dumps(play_unit(pickle.loads(pickled)))

    return play_choc
