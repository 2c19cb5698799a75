"""Keeping two processes from writing to one folder or file."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

import filelock

from pyragym.envs.errors import UserError

LOCK_FILE = ".lock"


class InUse(UserError):
    pass


@contextmanager
def _holding(lock_file: Path, subject: Path) -> Iterator[None]:
    """The system drops this lock when its process dies, so none is ever stale."""
    lock = filelock.FileLock(lock_file, timeout=0)
    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InUse(f"{subject} is in use by another process; wait, or name another") from None
    except OSError as error:
        raise UserError(
            f"cannot write to the folder {lock_file.parent}: {error.strerror}"
        ) from error
    try:
        yield
    finally:
        lock.release()


def locked(folder: Path) -> AbstractContextManager[None]:
    return _holding(folder / LOCK_FILE, folder)


@contextmanager
def locked_file(path: Path) -> Iterator[Path]:
    """The lock is beside the file, which may be replaced meanwhile."""
    lock_file = path.with_name(f".{path.name}{LOCK_FILE}")
    with _holding(lock_file, path):
        try:
            yield path
        finally:
            with suppress(OSError):  # Windows removes it on release instead
                lock_file.unlink()


@contextmanager
def first_free_file(paths: Iterable[Path]) -> Iterator[Path]:
    """The first that does not exist and that no other process has claimed, locked."""
    for path in paths:
        with ExitStack() as stack:
            try:
                stack.enter_context(locked_file(path))
            except InUse:
                continue
            if not path.exists():
                yield path
                return
