"""Workers on other machines, reached through a Dask scheduler."""

import logging
import time
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from typing import Any

from .. import _version
from .._base.errors import InputError
from .._base.messages import all_of, say, to_say
from .packing import PackedTally
from .units import Unit
from .workers import keep_dying, pickled_unit, unpickled_tallies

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
_OTHER_SCHEDULER = to_say(
    "The scheduler at {address} has {theirs}, but this machine has {ours}. "
    "Install the same versions everywhere, and restart the scheduler."
)
_OTHER_WORKER = to_say(
    "The worker at {address} has {theirs}, but this machine has {ours}. "
    "Install the same versions everywhere, and restart the workers."
)

_Release = tuple[str, int]
"""The versions of choc-sim and of its engine."""
_Answer = memoryview | tuple[str, _Release | None]
"""Pickled tallies, or the address and the release of a worker that must not play.

Dask would copy bytes into its message and out again, but sends a memoryview as it is.
"""


class Cluster:
    units_each = 2  # One plays while the other is on the network.

    def __init__(self, address: str) -> None:
        self._address = address
        self._client: Any = _connect(address)
        self._executor = self._client.get_executor(pure=False)
        self._task = _task()
        self._count, self._counted_at, self._seen_at = 0, 0.0, 0.0
        self._compared: set[str] = set()
        try:
            self._compare_versions()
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
        future: Future[_Answer] = self._executor.submit(self._task, pickled_unit(unit))
        return future

    def tallies(self, unit: Unit, done: Future[_Answer]) -> list[PackedTally]:
        try:
            return unpickled_tallies(_accepted(done.result()))
        except distributed.KilledWorker as error:
            self._compare_versions()
            raise keep_dying(unit) from error
        except CancelledError as error:
            raise self._lost() from error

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
        """Those of the workers. A newcomer's versions are compared as soon as it is seen."""
        addresses = list(self._ask(self._client.nthreads))
        if not self._compared.issuperset(addresses):
            self._compare_versions()
        return addresses

    def _compare_versions(self) -> None:
        """Dask sends code in a form that crashes another Python, and that its releases change."""
        versions = self._ask(self._client.get_versions)
        ours = _software(versions["client"])
        machines: list[tuple[Any, ...]] = [
            (_OTHER_SCHEDULER, self._address, versions["scheduler"]),
            *((_OTHER_WORKER, *worker) for worker in versions["workers"].items()),
        ]
        for refusal, address, told in machines:
            theirs = _software(told)
            if differing := [name for name in ours if theirs[name] != ours[name]]:
                raise InputError(
                    say(
                        refusal,
                        address=address,
                        theirs=all_of(f"{name} {theirs[name]}" for name in differing),
                        ours=all_of(f"{name} {ours[name]}" for name in differing),
                    )
                )
        self._compared.update(versions["workers"])

    def _ask(self, question: Callable[[], Any]) -> Any:
        if self._client.status != "running":
            raise self._lost()
        try:
            return self._client.sync(question, callback_timeout=RETURN_SECONDS)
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
        # Those of its differences that matter are refused in `_compare_versions`.
        mismatch = distributed.versions.VersionMismatchWarning
        with warnings.catch_warnings(action="ignore", category=mismatch):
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


def _software(versions: Mapping[str, Any]) -> dict[str, str]:
    """What must be the same on every machine. Of Python's version, that is two numbers."""
    packages = versions["packages"]
    python = ".".join(packages["python"].split(".")[:2])
    return {"Python": python, "Dask": packages["dask"], "distributed": packages["distributed"]}


def _accepted(answer: _Answer) -> memoryview:
    if not isinstance(answer, tuple):
        return answer
    address, theirs = answer
    raise InputError(
        say(_OTHER_WORKER, address=address, theirs=_named(theirs), ours=_named(_our_release()))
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
            from distributed import get_worker  # A global module is slow to pickle.

            return get_worker().address, theirs
        if not pickled:
            return memoryview(pickled)
        from .workers import play_pickled

        return memoryview(play_pickled(pickled))

    return play_choc
