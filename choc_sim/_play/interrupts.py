"""Makes sure that Ctrl-C is heard, and by the right process."""

import multiprocessing
import signal
import sys
import threading
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager

_REPEAT_SECONDS = 0.25


@contextmanager
def insisting_on_interrupts() -> Iterator[None]:
    """Ctrl-C ends the block with KeyboardInterrupt, even if what it lands in swallows that.

    Numba's compiler does, in its callbacks from C, and a bot may.
    """
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed, over = threading.Event(), threading.Event()
    report_ignored = sys.unraisablehook

    def repeat() -> None:
        while not over.wait(_REPEAT_SECONDS):
            if pressed.is_set():
                interrupt_main()

    def interrupt(number: int, frame: object) -> None:
        pressed.set()
        if not over.is_set():
            raise KeyboardInterrupt

    repeater = threading.Thread(target=repeat, daemon=True)
    repeater.start()
    sys.unraisablehook = lambda ignored: None if pressed.is_set() else report_ignored(ignored)
    try:
        signal.signal(signal.SIGINT, interrupt)
        yield
    finally:
        over.set()
        repeater.join()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = report_ignored
        if pressed.is_set():
            raise KeyboardInterrupt from None


@contextmanager
def holding_interrupts() -> Iterator[None]:
    """Where the system allows, processes started inside are deaf to Ctrl-C even as they load."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # Starting multiprocessing's helper process lifts the mask, so have a lock start it beforehand.
    multiprocessing.get_context("spawn").Lock()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
