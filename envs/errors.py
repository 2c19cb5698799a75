"""Errors that a user can put right, each one line long."""

import difflib
import importlib
import numbers
from collections.abc import Collection
from typing import Any


class UserError(ValueError):
    """Bad input. The message names the cause and the fix."""


class RulesNotice(UserWarning):
    """A policy is playing under options other than those it was trained with."""


def nearest(given: object, choices: Collection[str]) -> str:
    return difflib.get_close_matches(str(given).lower(), choices, n=1, cutoff=0)[0]


def unknown(kind: str, given: object, choices: Collection[str]) -> UserError:
    return UserError(
        f"unknown {kind} {given!r}; did you mean {nearest(given, choices)!r}? "
        f"(choices: {', '.join(choices)})"
    )


def one_of(kind: str, given: object, choices: Collection[str]) -> str:
    if not isinstance(given, str) or given not in choices:
        raise unknown(kind, given, choices)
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
