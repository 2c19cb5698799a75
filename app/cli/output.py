"""Results go to stdout; progress, notices and errors to stderr."""

import json
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyragym

_SECONDS_BETWEEN_LINES = 15


def print_result(result: Any, as_json: bool) -> None:
    from pyragym.envs.files import naming_the_file

    with naming_the_file("standard output"):
        print(json.dumps(result, indent=2, allow_nan=False) if as_json else result, flush=True)


def tell(message: str) -> None:
    from pyragym.envs.files import printable

    with suppress(OSError):  # nobody is reading, which is no reason to stop the work
        print(printable(message), file=sys.stderr, flush=True)


def complain(message: str, status: int) -> int:
    tell(f"error: {message}")
    return status


def say_stopped() -> None:
    """From any thread, without waiting for a lock. A progress bar may have hidden the cursor."""
    with suppress(OSError):
        os.write(2, b"\x1b[?25h\n" * os.isatty(2) + b"stopped\n")


def show_warning(message: Warning | str, *_where: Any, **_more: Any) -> None:
    tell(f"notice: {message}")


def print_agent_failure(failure: Exception) -> None:
    """The traceback of the user's own code, without our frames above it, and then the position."""
    cause = failure.__cause__ or failure
    frames, ours = cause.__traceback__, (str(Path(pyragym.__file__).parent), "<frozen")
    while frames and frames.tb_next and frames.tb_frame.f_code.co_filename.startswith(ours):
        frames = frames.tb_next
    report = "".join(traceback.format_exception(type(cause), cause, frames))
    for line in f"{report}\nerror: {failure}".split("\n"):
        tell(line)


@dataclass(frozen=True)
class Bar:
    """The two forms of `progress` that the package's functions take."""

    share: Callable[[float, str], None]
    unit: str

    def count(self, done: int, total: int) -> None:
        self.share(done / total, f"{done:,} of {total:,} {self.unit}")


@contextmanager
def progress_bar(title: str, unit: str = "deals") -> Iterator[Bar]:
    """Off a terminal, it prints an occasional line.

    Whatever an agent prints meanwhile goes to stderr, so that stdout holds the result alone.
    """
    try:
        with _open_progress(title) as report, redirect_stdout(sys.stderr):
            yield Bar(report, unit)
    except KeyboardInterrupt as interrupt:
        tell(f"stopped; {interrupt}" if interrupt.args else "stopped")
        raise


@contextmanager
def _open_progress(title: str) -> Iterator[Callable[[float, str], None]]:
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    if not console.is_terminal:
        yield _occasional_lines(title)
        return
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[status]}", markup=False),
    )
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=4
    ) as bar:
        task = bar.add_task(title, total=1, status="starting")
        # Rich stops a full bar's clock, though work may go on.
        yield lambda share, status: bar.update(task, completed=min(share, 0.999), status=status)


def _occasional_lines(title: str) -> Callable[[float, str], None]:
    last_line = time.monotonic()

    def report(share: float, status: str) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            tell(f"{title}: {share:.0%}, {status}")

    return report
