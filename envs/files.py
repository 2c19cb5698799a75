"""Text that comes from users, and text that goes back to them."""

import codecs
import os
import sys
from contextlib import nullcontext
from pathlib import Path

from pyragym.envs.errors import UserError


def label_of(name: str | Path) -> str:
    return "standard input" if str(name) == "-" else str(name)


def read_text(name: str | Path, most_bytes: int) -> str:
    """A UTF-8 or UTF-16 file, or standard input for "-"."""
    try:
        is_stdin = str(name) == "-"
        with nullcontext(sys.stdin.buffer) if is_stdin else Path(name).open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise UserError(f"cannot read {label_of(name)}: {error.strerror}") from error
    if len(content) > most_bytes:
        raise UserError(f"{label_of(name)} is over the limit of {most_bytes // 2**20} MB")
    return content.decode(encoding_of(content), errors="replace")


def encoding_of(head: bytes) -> str:
    return "utf-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot steer the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def write_atomically(path: Path, content: bytes) -> None:
    """A reader, or a crash, finds either the old file whole or the new one."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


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
    return path
