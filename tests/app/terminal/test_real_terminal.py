"""`play` in a pseudo-terminal of its own."""

import contextlib
import fcntl
import os
import pty
import re
import select
import signal
import subprocess
import sys
import termios
import time

import pytest

from pyragym.envs.notation.replays import read_replays
from pyragym.envs.signals import interruptible
from support.cli import cli

pytestmark = pytest.mark.usefixtures("here", "not_under_nohup")


class Terminal:
    def __init__(self, *arguments):
        self.ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, 80))
        self.process = subprocess.Popen(
            [sys.executable, "-m", "pyragym", *arguments],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env={name: value for name, value in os.environ.items() if name != "COLUMNS"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),  # so that closing it hangs up
        )
        os.close(theirs)

    def read_until(self, text):
        seen = b""
        while text not in seen:
            assert select.select([self.ours], [], [], 120)[0], seen
            seen += os.read(self.ours, 65536)
        return seen

    def type(self, line):
        os.write(self.ours, line + b"\n")

    def hang_up(self):
        os.close(self.ours)
        self.ours = None

    def close(self):
        self.process.kill()
        self.process.wait()
        if self.ours is not None:
            self.hang_up()


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP])
def test_the_screen_clears_and_a_signal_saves(ending):
    with contextlib.closing(Terminal("play", "drinking-bluff", "--deal", "1")) as terminal:
        terminal.read_until(b"Memorise")
        terminal.type(b"")
        assert b"\x1b[2J\x1b[3J" in terminal.read_until(b"against whom?")
        terminal.type(b"pass")
        terminal.read_until(b"?")
        time.sleep(0.5)  # a signal between a prompt and its read would wait for the next line
        terminal.process.send_signal(ending)
        terminal.read_until(b"Saved in")
        assert terminal.process.wait(60) == 0
    assert next(read_replays("replays/drinking-bluff-1.jsonl")).moves[0] == 0


@pytest.mark.slow
def test_the_final_reveal_breaks_its_lines_between_words():
    agents = [part for name in ("liar", "caller") * 2 for part in ("--player", f"agent:{name}")]
    command = ("play", "drinking-bluff", "--deal", "1", "--seed", "0", "--rule", "unit=points")
    with contextlib.closing(Terminal(*command, *agents)) as terminal:
        shown = terminal.read_until(b"Play again?").decode()
    lines = re.sub(r"\x1b\[[0-9;]*m", "", shown).splitlines()
    piped = cli(*command, *agents).out
    too_long = [line for line in piped.splitlines() if len(line) > 80]
    assert too_long and max(map(len, lines)) <= 80
    assert all(" ".join(line.split()) in " ".join(shown.split()) for line in too_long)


@pytest.mark.slow
@pytest.mark.parametrize("attempt", range(4))  # the end of input and the signal race each other
def test_closing_the_terminal_saves(attempt):
    with contextlib.closing(Terminal("play", "tripeaks", "--deal", str(attempt))) as terminal:
        terminal.read_until(b"move 1>")
        terminal.type(b"draw")
        terminal.read_until(b"move 2>")
        time.sleep(0.1 * attempt)
        terminal.hang_up()
        terminal.process.wait(60)
    (saved,) = read_replays("replays/tripeaks-1.jsonl")
    assert (saved.deal, saved.moves) == (attempt, (28,))


@pytest.mark.parametrize("leave", [lambda: signal.raise_signal(signal.SIGHUP), lambda: 1 / 0])
def test_no_signal_cuts_a_save_short(leave):
    saved = []

    def save():
        signal.raise_signal(signal.SIGHUP)
        saved.append(True)

    with pytest.raises((KeyboardInterrupt, ZeroDivisionError)):
        interruptible(leave, save)
    assert saved


def test_a_ctrl_c_that_was_swallowed_can_be_repeated():
    def work():
        with contextlib.suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        interruptible(work)
