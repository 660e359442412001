"""Shows how a run is going: a bar on a terminal or in a notebook, a few plain lines elsewhere."""

import sys
import time
from typing import TYPE_CHECKING, Any, Protocol

from .._base.messages import say, say_count
from .._base.names import printable

if TYPE_CHECKING:
    from rich.console import Console


class _Display(Protocol):
    seconds_between: float

    def show(self, fraction: float, text: str) -> None: ...

    def end(self, text: str) -> None:
        """Put a line that stays in place of the bar."""


class Progress:
    def __init__(self, quiet: bool = False) -> None:
        self.title = say("Playing")
        """What the games are for."""
        self.games = 0
        """Played since the display began."""
        self._display = None if quiet else _display()
        self._started = self._shown = time.monotonic()

    def update(self, fraction: float, seconds_left: float) -> None:
        fields = {"title": self.title, "done": fraction, "time": duration(seconds_left)}
        if seconds_left:
            text = say_count(
                "{title}: {done:.0%}, {count:,} game, about {time} left",
                "{title}: {done:.0%}, {count:,} games, about {time} left",
                self.games,
                **fields,
            )
        else:
            text = say_count(
                "{title}: {done:.0%}, {count:,} game",
                "{title}: {done:.0%}, {count:,} games",
                self.games,
                **fields,
            )
        self.show(fraction, text)

    def show(self, fraction: float, text: str) -> None:
        """Unless something was shown too short a time ago."""
        now = time.monotonic()
        if self._display and now - self._shown >= self._display.seconds_between:
            self._shown = now
            self._display.show(fraction, printable(text))

    def wait(self, reason: str, fraction: float = 0) -> None:
        """Say why nothing moves, where the line can be taken back."""
        if self._display and not isinstance(self._display, _Lines):
            self._display.show(fraction, reason)

    def announce(self, text: str) -> None:
        """Put a line that stays, wherever progress is shown."""
        if self._display:
            self._display.end(printable(text))

    def end(self, finished: bool) -> None:
        """Sum up, and show nothing more."""
        self.announce(self._summary(finished))
        self._display = None

    def _summary(self, finished: bool) -> str:
        if not self.games:
            return say("Nothing to play: every game was already stored.") if finished else ""
        if not finished:
            return say_count(
                "Stopped after {count:,} game.", "Stopped after {count:,} games.", self.games
            )
        return say_count(
            "Played {count:,} game in {time}.",
            "Played {count:,} games in {time}.",
            self.games,
            time=duration(time.monotonic() - self._started),
        )


def duration(seconds: float) -> str:
    if seconds < 10:
        return say("{seconds:.1f} s", seconds=seconds)
    if seconds < 100:
        return say("{seconds:.0f} s", seconds=seconds)
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours:
        return say("{hours:,} h {minutes} min", hours=hours, minutes=minutes)
    return say("{minutes} min", minutes=minutes)


def _display() -> _Display | None:
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if hasattr(shell, "kernel"):
        return _Notebook()
    if sys.stderr is None:
        return None
    if not sys.stderr.isatty():
        return _Lines()
    from rich.console import Console

    console = Console(stderr=True)
    return _PlainTerminal(console.width) if console.legacy_windows else _Terminal(console)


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

    def __init__(self, console: "Console") -> None:
        from rich.progress import BarColumn, Progress, TextColumn

        self._bar = Progress(
            BarColumn(bar_width=24),
            TextColumn("{task.description}", markup=False),
            console=console,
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


class _PlainTerminal:
    """A classic Windows console, which would print escape codes as they are."""

    seconds_between = 0.25

    def __init__(self, width: int) -> None:
        self._width = width - 1  # A full line would wrap.

    def show(self, fraction: float, text: str) -> None:
        print(text[: self._width].ljust(self._width), end="\r", file=sys.stderr, flush=True)

    def end(self, text: str) -> None:
        self.show(0, "")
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
