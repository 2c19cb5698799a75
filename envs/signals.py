"""The signals that ask a program to stop: Ctrl-C, SIGTERM, and a closed terminal."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

HANGUP = getattr(signal, "SIGHUP", None)  # Windows has none

_Result = TypeVar("_Result")


@contextmanager
def on_stop_signal(handler: Callable[[int], None]) -> Iterator[None]:
    """Call `handler` with the signal's number. Only the main thread can take signals."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if HANGUP and signal.getsignal(HANGUP) != signal.SIG_IGN:  # as it is under nohup
        numbers.append(HANGUP)
    before = {}
    if threading.current_thread() is threading.main_thread():
        before = {n: signal.signal(n, lambda number, _frame: handler(number)) for n in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def interruptible(
    work: Callable[[], _Result], clean_up: Callable[[], None] = lambda: None
) -> _Result:
    """A signal raises KeyboardInterrupt in `work`. Then `clean_up` runs, and no signal stops it.

    A closed terminal both ends the input and sends a signal or two, in any order.
    """
    is_stopping = False

    def interrupt(number: int) -> None:
        nonlocal is_stopping
        if not is_stopping:
            # Python drops an exception that lands in a finaliser, so Ctrl-C must work again.
            is_stopping = number != signal.SIGINT
            raise KeyboardInterrupt

    with on_stop_signal(interrupt):
        try:
            try:
                return work()
            finally:
                is_stopping = True  # a signal may still come just before this
        finally:
            clean_up()
