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
from .store import Piece
from .units import Unit
from .workers import crash_message

try:
    import distributed
except ImportError:
    raise InputError('A cluster needs Dask. Install it: pip install "choc-sim[cluster]"') from None

ANSWER_SECONDS = 10.0
FIRST_WORKER_SECONDS = 15.0
RETURN_SECONDS = 30.0
"""How long to wait for a worker once all have gone."""
_RECOUNT_SECONDS = 1.0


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
                raise ConnectionError(f"The cluster has no workers left. {self._how_to_start()}")
        return self._count

    def submit(self, unit: Unit) -> Future[bytes | str]:
        if self._client.status != "running":
            raise self._lost()
        future: Future[bytes | str] = self._executor.submit(self._task, pickle.dumps(unit))
        return future

    def pieces(self, unit: Unit, done: Future[bytes | str]) -> list[Piece]:
        try:
            pieces: list[Piece] = pickle.loads(_accepted(done.result()))
        except distributed.KilledWorker as error:
            raise ChildProcessError(crash_message(unit)) from error
        except CancelledError as error:
            raise self._lost() from error
        return pieces

    def close(self) -> None:
        # Closing a client whose scheduler has gone logs a traceback that tells the user nothing.
        with suppress(OSError), distributed.utils.silence_logging_cmgr(logging.CRITICAL):
            self._client.close(timeout=1)

    def _check_workers(self) -> None:
        give_up = time.monotonic() + FIRST_WORKER_SECONDS
        while not (addresses := self._addresses()):
            if time.monotonic() > give_up:
                raise InputError(f"The cluster has no workers. {self._how_to_start()}")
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
        return ConnectionError(f"The Dask scheduler at {self._address} has stopped answering.")

    def _how_to_start(self) -> str:
        return f"Start some with: dask worker {self._address}"


def _connect(address: str) -> distributed.Client:
    try:
        # A client made with a malformed address would hold up Python's exit.
        if not distributed.comm.get_address_host(address):
            raise ValueError("it names no machine")
        return distributed.Client(address, timeout=ANSWER_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address}: {error}. Check that `dask scheduler` is "
            "running, and give the address that it prints, such as tcp://192.168.1.20:8786."
        ) from error


def _accepted(answer: bytes | str) -> bytes:
    if isinstance(answer, str):
        raise InputError(f"{answer} Install the same choc-sim everywhere, and restart the workers.")
    return answer


def _task() -> Callable[[bytes], bytes | str]:
    """What Dask runs: it plays a pickled unit, or says why this worker must not.

    An inner function travels whole, and the unit as bytes. So the scheduler needs no choc-sim,
    and a worker with another release, or none, is still able to answer.
    """
    ours = f"choc-sim {_version.__version__} with engine version {_version.ENGINE_VERSION}"

    def play_choc(pickled: bytes) -> bytes | str:
        try:
            from choc_sim._version import ENGINE_VERSION, __version__

            theirs = f"choc-sim {__version__} with engine version {ENGINE_VERSION}"
        except ImportError:
            theirs = "no choc-sim"
        if theirs != ours:
            worker = distributed.get_worker().address
            return f"The worker at {worker} has {theirs}, but this machine has {ours}."
        if not pickled:
            return b""
        from .units import play_unit

        return pickle.dumps(play_unit(pickle.loads(pickled)))

    return play_choc
