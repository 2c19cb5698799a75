"""The signals that ask a program to stop: Ctrl-C, SIGTERM, and a closed terminal."""

import ctypes
import gc
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

HANGUP = getattr(signal, "SIGHUP", None)  # Windows has none
_GRACE_SECONDS = 1.7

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


class Interrupter:
    """Ctrl-C reaches only the main thread. This passes it on to work on other threads."""

    def __init__(self) -> None:
        self._busy, self._is_stopped, self._lock = set[int](), False, threading.Lock()

    def run(self, work: Callable[..., _Result], *arguments: Any) -> _Result:
        with self._lock:
            if self._is_stopped:
                raise KeyboardInterrupt
            self._busy.add(threading.get_ident())
        try:
            return work(*arguments)
        finally:
            with self._lock:
                self._busy.discard(threading.get_ident())

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            for thread in map(ctypes.c_ulong, self._busy):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    thread, ctypes.py_object(KeyboardInterrupt)
                )


def exit_soon_after_ctrl_c(last_words: Callable[[], None]) -> None:
    """Python handles no signal during compiled code or a compilation, so a thread listens too.

    If the program has not stopped in good order by then, it is ended. Every file survives that.
    """
    listening, waking = socket.socketpair()
    waking.setblocking(False)
    signal.set_wakeup_fd(waking.detach())

    def listen() -> None:
        while signal.SIGINT not in listening.recv(16):
            pass
        gc.freeze()  # or Python would spend a second on garbage as it exits, with this thread gone
        time.sleep(_GRACE_SECONDS)
        last_words()
        os._exit(128 + signal.SIGINT)

    threading.Thread(target=listen, daemon=True).start()
