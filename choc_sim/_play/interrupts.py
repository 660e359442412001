"""Makes sure that Ctrl-C is heard, and by the right process."""

import signal
import sys
import threading
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from .._base.errors import with_causes

_REPEAT_SECONDS = 0.25


@contextmanager
def insisting_on_interrupts(until_exit: bool = False) -> Iterator[None]:
    """Ctrl-C ends the block with KeyboardInterrupt, even if what it lands in swallows that.

    Numba's compiler does, in its callbacks from C, and a bot may. A library that is being imported
    may turn it into another error. With `until_exit`, a Ctrl-C after the block ends the process
    silently, where Python would print a traceback as it shuts down.
    """
    with ExitStack() as stack:
        if _handler() is signal.default_int_handler:
            afterwards = signal.SIG_DFL if until_exit else signal.default_int_handler
            stack.callback(signal.signal, signal.SIGINT, afterwards)
            stack.enter_context(_Insister().listening())
        try:
            yield
        except Exception:
            if not was_interrupted():
                raise
        if was_interrupted():
            raise KeyboardInterrupt


class _Insister:
    """A handler of Ctrl-C that raises again and again, except while the program is answering it."""

    def __init__(self) -> None:
        self.pressed = self._is_repeat = False

    def __call__(self, number: int, frame: object) -> None:
        is_repeat, self._is_repeat, self.pressed = self._is_repeat, False, True
        handled = with_causes(sys.exception())
        if not (is_repeat and any(isinstance(each, KeyboardInterrupt) for each in handled)):
            raise KeyboardInterrupt

    @contextmanager
    def listening(self) -> Iterator[None]:
        over, report_ignored = threading.Event(), sys.unraisablehook
        repeater = threading.Thread(target=self._repeat, args=(over,), daemon=True)
        repeater.start()
        try:
            sys.unraisablehook = lambda ignored: None if self.pressed else report_ignored(ignored)
            signal.signal(signal.SIGINT, self)
            yield
        finally:
            over.set()
            sys.unraisablehook = report_ignored
            repeater.join()

    def _repeat(self, over: threading.Event) -> None:
        while not over.wait(_REPEAT_SECONDS):
            if self.pressed:
                self._is_repeat = True
                interrupt_main()


def was_interrupted() -> bool:
    """Whether Ctrl-C has been pressed inside `insisting_on_interrupts`."""
    return isinstance(handler := _handler(), _Insister) and handler.pressed


def _handler() -> object:
    """Only the main thread hears Ctrl-C."""
    is_main = threading.current_thread() is threading.main_thread()
    return signal.getsignal(signal.SIGINT) if is_main else None


@contextmanager
def holding_interrupts() -> Iterator[None]:
    """Ctrl-C waits for the end of the block, since a half-started process would print a traceback.

    Where the system allows, processes started inside are deaf to it even as they load.
    """
    with ExitStack() as stack:
        # The mask alone would not do: any other thread takes the signal, and passes it on.
        if callable(handler := _handler()):
            pressed: list[int] = []
            stack.callback(lambda: signal.raise_signal(signal.SIGINT) if pressed else None)
            stack.callback(signal.signal, signal.SIGINT, handler)
            signal.signal(signal.SIGINT, lambda number, frame: pressed.append(number))
        if hasattr(signal, "pthread_sigmask"):
            import multiprocessing  # Too slow for `--help`.

            # Starting multiprocessing's helper process lifts the mask, so have a lock start it now.
            multiprocessing.get_context("spawn").Lock()
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield
