"""The JSON files that we write and read back. Each says which version of its format it has."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.files import read_bytes, write_atomically

MOST_BYTES = 16 * 2**20

_Content = TypeVar("_Content")


def write_json(path: Path, content: Mapping[str, object]) -> None:
    write_atomically(path, (json.dumps(content, indent=2) + "\n").encode())


def read_json(
    path: Path,
    kind: type[_Content],
    newest_format: int,
    migrate: Callable[[dict[str, Any]], dict[str, Any]] = dict,
) -> _Content:
    """The file in today's format, as the dataclass `kind`, each field checked against its type."""
    from pydantic import TypeAdapter, ValidationError  # slow to import, and envs need none of it

    raw = read_bytes(path, MOST_BYTES)
    try:
        content = json.loads(raw)
        version = whole_number("format_version", content["format_version"], 1)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise UserError(f"{path} is damaged or cut short: {error!r:.200}") from error
    check_version(f"{path} has format version", version, newest_format)
    try:
        return TypeAdapter(kind).validate_python(migrate(content))
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        raise UserError(f"{path} is damaged: {key}: {fault['msg']}") from error
    except (UserError, KeyError, TypeError) as error:  # a migration has tripped over it
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise UserError(f"{path} is damaged: {cause}") from error


def check_version(subject: str, version: int, newest: int) -> None:
    """`subject` leads up to the number, as in "FILE has format version"."""
    if not 1 <= version <= newest:
        raise UserError(
            f"{subject} {version}, and this pyragym reads up to {newest}; upgrade pyragym"
        )
