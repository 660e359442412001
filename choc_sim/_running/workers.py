"""What the runner needs of a set of workers, and the simplest set: this process alone."""

from concurrent.futures import Future
from typing import Any, Protocol

from .store import Piece
from .units import Unit, Worker


class Workers(Protocol):
    units_each: int
    """How many units a worker is given at a time."""

    def count(self) -> int:
        """How many there are now."""

    def submit(self, unit: Unit) -> Future[Any]: ...

    def pieces(self, unit: Unit, done: Future[Any]) -> list[Piece]:
        """What the unit played: nothing if it was lost and should be tried again."""

    def close(self) -> None:
        """Stop at once, whatever is being played."""


class ThisProcess:
    units_each = 1

    def __init__(self) -> None:
        self._worker = Worker()

    def count(self) -> int:
        return 1

    def submit(self, unit: Unit) -> Future[list[Piece]]:
        done: Future[list[Piece]] = Future()
        done.set_result(self._worker.play(unit))
        return done

    def pieces(self, unit: Unit, done: Future[list[Piece]]) -> list[Piece]:
        return done.result()

    def close(self) -> None:
        pass


def crash_message(unit: Unit) -> str:
    return (
        f"Workers keep dying, last while playing {unit.stretches[0].match.lineup}. "
        "A bot may be crashing, or memory may be running out: try fewer workers."
    )
