"""How long work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[float, str], None]  # (the share done, a line of status)
CountDone = Callable[[int, int], None]  # (how many deals or trials are done, and how many in all)


def no_progress(_done: float, _detail: object) -> None:
    pass
