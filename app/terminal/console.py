"""Asking and showing. Every way of leaving becomes one exception, so that callers can save."""

import contextlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pyragym.envs.core.scene import Scene
from pyragym.envs.drawing.boxes import for_stream, wrapped
from pyragym.envs.errors import UserError
from pyragym.envs.files import printable
from pyragym.envs.signals import interruptible

LONGEST_ANSWER = 1000
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the last part empties the scrollback, where a hand would stay

_Answer = TypeVar("_Answer")


class Quit(Exception):
    """The person has left: by "quit", or by ending the input."""


def say(text: str = "") -> None:
    for line in text.split("\n"):
        print(wrapped(printable(line), sys.stdout), flush=True)


def show(scene: Scene) -> None:
    print(f"\n{for_stream(scene, sys.stdout)}", flush=True)


def clear() -> None:
    print(_CLEAR if sys.stdout.isatty() else "\f", end="", flush=True)


def reopen_keyboard() -> None:
    """After a file has been read from standard input."""
    try:
        sys.stdin = Path("CON" if sys.platform == "win32" else "/dev/tty").open()  # noqa: SIM115
    except OSError:
        raise UserError(
            "with - the answers need a terminal, and there is none; name a file"
        ) from None


def ask(prompt: str) -> str:
    try:
        answer = input(f"{printable(prompt)} ").strip()
    except EOFError:
        raise Quit from None
    except UnicodeError:
        say(f"that is not text in {sys.stdin.encoding}; type it again")
        return ask(prompt)
    answer = answer[:LONGEST_ANSWER]
    if not sys.stdin.isatty():
        say(answer)
    if answer.lower() in ("quit", "exit"):
        raise Quit
    return answer


def ask_until(prompt: str, read: Callable[[str], _Answer]) -> _Answer:
    """A slip is explained, and costs nothing."""
    while True:
        try:
            return read(ask(prompt))
        except UserError as error:
            say(str(error))


def choose(prompt: str, *choices: str) -> str:
    """One of some words, or its beginning."""

    def read(answer: str) -> str:
        for choice in (*choices, "quit"):
            if answer and choice.startswith(answer.lower()):
                return choice
        raise UserError(f"type {', '.join(choices)} or quit")

    choice = ask_until(prompt, read)
    if choice == "quit":
        raise Quit
    return choice


def until_they_leave(talk: Callable[[], None], save: Callable[[], None] = lambda: None) -> None:
    """Talk until "quit", the end of input, Ctrl-C, SIGTERM or a closed terminal. Then save."""
    try:
        interruptible(talk, save)
    except (Quit, KeyboardInterrupt):
        with contextlib.suppress(OSError):
            say()
