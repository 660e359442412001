"""One display for a whole search, which plays many small runs and cannot know how many."""

from collections.abc import Callable
from threading import Event

from ..._play.progress import Progress


class StoppedError(Exception):
    """The search was asked to stop. Its games are stored, so it can carry on later."""


class SearchProgress(Progress):
    """A search has parts, each with its stretch of the bar. A part has steps, each of which takes
    a share of what is left of that stretch. So the bar never goes back, and never fills early.

    `watch` gets the share that is done and the step's title, at every step and whenever games come
    in. Whatever it raises ends the search.
    """

    def __init__(
        self, quiet: bool = False, watch: Callable[[float, str], object] | None = None
    ) -> None:
        super().__init__(quiet)
        self._watch, self._stopping = watch, Event()
        self._done = self._step_start = self._step_end = self._part_end = 0.0

    def stop(self) -> None:
        """From any thread: make the search raise `StoppedError` soon."""
        self._stopping.set()

    def part(self, start: float, end: float) -> None:
        self._step_end, self._part_end = max(start, self._step_end), end

    def step(self, title: str, share: float) -> None:
        self.title, self._step_start = title, self._step_end
        self._step_end += share * (self._part_end - self._step_end)
        self.update(0, 0)

    def complete(self) -> None:
        self._step_start = self._step_end = 1.0
        self._advance(1)

    def update(self, fraction: float, seconds_left: float) -> None:
        """The runner knows only of the games at hand, so its time left is not shown."""
        self._advance(fraction)
        super().update(self._done, 0)

    def show(self, fraction: float, text: str) -> None:
        self._advance(0)
        super().show(self._done, text)

    def wait(self, reason: str, fraction: float = 0) -> None:
        super().wait(reason, self._done)

    def _advance(self, fraction: float) -> None:
        reached = self._step_start + fraction * (self._step_end - self._step_start)
        self._done = max(self._done, reached)
        if self._stopping.is_set():
            raise StoppedError
        if self._watch:
            self._watch(self._done, self.title)
