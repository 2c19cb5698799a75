"""Errors that a user can put right, each one line long."""

import difflib
import importlib
import numbers
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any


class UserError(ValueError):
    """Bad input. The message names the cause and the fix."""


class RulesNotice(UserWarning):
    """A policy is playing under options other than those it was trained with."""


def did_you_mean(given: object, choices: Iterable[object]) -> str:
    """The end of a message, which names the nearest choice. It is empty if none is close."""
    return _suggest(str(given), {str(choice): choice for choice in choices})


def did_you_mean_path(given: Path, paths: Iterable[Path]) -> str:
    """The same among neighbours, whose shared folder and suffix must not make them seem close."""
    return _suggest(given.stem, {path.stem: str(path) for path in paths})


def _suggest(typed: str, choices: Mapping[str, object]) -> str:
    by_spelling = {spelling.lower(): choice for spelling, choice in choices.items()}
    close = difflib.get_close_matches(typed[:100].lower(), by_spelling, n=1)
    return f"; did you mean {by_spelling[close[0]]!r}?" if close else ""


def unknown(kind: str, given: object, choices: Collection[str]) -> UserError:
    return UserError(
        f"unknown {kind} {given!r}{did_you_mean(given, choices)} (choices: {', '.join(choices)})"
    )


def one_of(kind: str, given: object, choices: Collection[str]) -> str:
    if not isinstance(given, str) or given not in choices:
        raise unknown(kind, given, choices)
    return given


def true_or_false(name: str, given: object) -> bool:
    if not isinstance(given, bool):
        raise UserError(f"{name} must be True or False, not {given!r}")
    return given


def import_extra(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise UserError(
            f'this needs the {extra} extra: in a clone of pyragym, run pip install ".[{extra}]"'
        ) from error


def whole_number(name: str, given: object, low: int, high: int | None = None) -> int:
    """Return `given` as an int, if it is a whole number from `low` to `high`."""
    if isinstance(given, numbers.Integral) and not isinstance(given, bool):
        value = int(given)
        if low <= value and (high is None or value <= high):
            return value
    span = f"of at least {low}" if high is None else f"from {low} to {high}"
    raise UserError(f"{name} must be a whole number {span}, not {given!r}")
