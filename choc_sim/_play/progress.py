"""Shows how a run is going: a bar on a terminal or in a notebook, a few plain lines elsewhere."""

import sys
import time
from typing import Any, Protocol

from .._base.names import counted, printable


class _Display(Protocol):
    seconds_between: float

    def show(self, fraction: float, text: str) -> None: ...

    def end(self, text: str) -> None:
        """Put a line that stays in place of the bar."""


class Progress:
    def __init__(self, quiet: bool = False) -> None:
        self.title = "Playing"
        """What the games are for."""
        self.games = 0
        """Played since the display began."""
        self._display = None if quiet else _display()
        self._started = self._shown = time.monotonic()

    def update(self, fraction: float, seconds_left: float) -> None:
        left = f", about {duration(seconds_left)} left" if seconds_left else ""
        self.show(fraction, f"{self.title}: {fraction:.0%}, {counted(self.games, 'game')}{left}")

    def show(self, fraction: float, text: str) -> None:
        """Unless something was shown too short a time ago."""
        now = time.monotonic()
        if self._display and now - self._shown >= self._display.seconds_between:
            self._shown = now
            self._display.show(fraction, printable(text))

    def wait(self, reason: str) -> None:
        """Say why nothing moves, where the line can be taken back."""
        if self._display and not isinstance(self._display, _Lines):
            self._display.show(0, reason)

    def say(self, text: str) -> None:
        if self._display:
            self._display.end(printable(text))

    def end(self, finished: bool) -> None:
        """Sum up, and show nothing more."""
        games, seconds = counted(self.games, "game"), duration(time.monotonic() - self._started)
        if self.games:
            self.say(f"Played {games} in {seconds}." if finished else f"Stopped after {games}.")
        else:
            self.say("Nothing to play: every game was already stored." if finished else "")
        self._display = None


def duration(seconds: float) -> str:
    if seconds < 10:
        return f"{seconds:.1f} s"
    if seconds < 100:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes} min" if hours else f"{minutes} min"


def _display() -> _Display | None:
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if hasattr(shell, "kernel"):
        return _Notebook()
    if sys.stderr is None:
        return None
    return _Terminal() if sys.stderr.isatty() else _Lines()


class _Lines:
    seconds_between = 10.0

    def show(self, fraction: float, text: str) -> None:
        self.seconds_between = min(2 * self.seconds_between, 300)
        self.end(text)

    def end(self, text: str) -> None:
        if text:
            print(text, file=sys.stderr, flush=True)


class _Terminal:
    seconds_between = 0.1

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        self._bar = Progress(
            BarColumn(bar_width=24),
            TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task("", total=1)

    def show(self, fraction: float, text: str) -> None:
        self._bar.start()
        self._bar.update(self._task, completed=fraction, description=text, refresh=True)

    def end(self, text: str) -> None:
        if self._bar.live.is_started:
            self._bar.stop()
        _Lines().end(text)


class _Notebook:
    seconds_between = 0.25

    def __init__(self) -> None:
        self._handle: Any = None

    def show(self, fraction: float, text: str) -> None:
        self._put(f"{'█' * round(24 * fraction):░<24} {text}")

    def end(self, text: str) -> None:
        self._put(text)
        self._handle = None

    def _put(self, text: str) -> None:
        if self._handle:
            self._handle.update({"text/plain": text}, raw=True)
        elif text:
            display = sys.modules["IPython.display"].display
            self._handle = display({"text/plain": text}, raw=True, display_id=True)
