"""Keeping two processes from writing to one folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from pyragym.envs.errors import UserError

LOCK_FILE = ".lock"


class FolderInUse(UserError):
    pass


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system drops this lock when its process dies, so none is ever stale."""
    lock = filelock.FileLock(folder / LOCK_FILE, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise FolderInUse(f"{folder} is in use by another process; wait, or name another") from None
    except OSError as error:
        raise UserError(f"cannot write to the folder {folder}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()
