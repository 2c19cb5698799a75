"""Text that comes from users, and text that goes back to them."""

import functools
import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from pyragym.envs.errors import UserError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # with more, it takes rows of cards for other languages

# An output that took the name of another kind would be opened by the wrong program.
_KINDS = ".csv .gif .htm .html .jpeg .jpg .json .jsonl .mp4 .pdf .png .py .svg .xls .xlsx .zip"


def label_of(name: str | Path) -> str:
    return "standard input" if str(name) == "-" else str(name)


def read_bytes(name: str | Path, most_bytes: int) -> bytes:
    """A file, or standard input for "-"."""
    try:
        is_stdin = str(name) == "-"
        with nullcontext(sys.stdin.buffer) if is_stdin else Path(name).open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise UserError(f"cannot read {label_of(name)}: {error.strerror}") from error
    if len(content) > most_bytes:
        raise UserError(f"{label_of(name)} is over the limit of {most_bytes // 2**20} MB")
    return content


def read_text(name: str | Path, most_bytes: int) -> str:
    """The same as text, as any usual editor saves it."""
    import charset_normalizer  # slow to import, and most programs read no file

    text = charset_normalizer.from_bytes(
        read_bytes(name, most_bytes), cp_isolation=_ENCODINGS
    ).best()
    if text is None:
        raise UserError(
            f"{label_of(name)} is not text in an encoding that we know; save it as UTF-8"
        )
    return str(text)


def hash_of_file(path: Path | None) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path and path.is_file() else None


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot steer the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


@contextmanager
def naming_the_file(path: Path | str) -> Iterator[None]:
    """A write that fails, as on a full disk, does not say where."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


@contextmanager
def replacing(path: Path) -> Iterator[Callable[[bytes], None]]:
    """Yields a function that writes. A reader, or a crash, finds the old file or the whole new."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with naming_the_file(path):
            partial.write_bytes(b"")
        yield functools.partial(append_bytes, partial, name=path)
        with naming_the_file(path):
            with partial.open("ab") as file:
                os.fsync(file.fileno())
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as write:
        write(content)


def append_bytes(path: Path, content: bytes, name: Path | None = None) -> None:
    with naming_the_file(name or path), path.open("ab") as file:
        file.write(content)


def check_output(name: str | Path, *suffixes: str) -> Path:
    """A path to write to, checked before the work. Only a file of its own kind is ever replaced."""
    if str(name) == "-":
        raise UserError("this cannot go to standard output, so name a file in place of -")
    path = Path(name).resolve() if Path(name).is_symlink() else Path(name)
    is_special = path.exists() and not path.is_file()  # such as a folder, or /dev/null
    if is_special or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise UserError(f"cannot write {name}: name a file in a folder that exists and is writable")
    if path.exists() and path.suffix.lower() not in suffixes and path.stat().st_size:
        raise UserError(f"{name} exists and is no {suffixes[0]} file; name another")
    if path.suffix.lower() in set(_KINDS.split()) - set(suffixes):
        raise UserError(
            f"this is written as a {' or a '.join(suffixes)} file, so it cannot be named {name}"
        )
    return path
