"""The range in which each of an agent's numbers is searched."""

import math
import numbers
from collections.abc import Mapping
from typing import Any, NamedTuple

from pyragym.agents.core.keywords import REQUIRED, Keywords
from pyragym.envs.errors import UserError, unknown

_FORM = "LOW:HIGH, or LOW:HIGH:log"
_DIGITS = 4  # of a float that is tried, so that the winner can be read and typed


class Range(NamedTuple):
    low: float
    high: float
    is_whole: bool
    is_log: bool = False

    def holds(self, value: object) -> bool:
        is_of_its_kind = _is_number(value) and (isinstance(value, int) or not self.is_whole)
        return is_of_its_kind and self.low <= value <= self.high  # type: ignore[operator]

    def tidy(self, value: float) -> float:
        if self.is_whole:
            return int(value)
        return min(max(float(f"{value:.{_DIGITS}g}"), self.low), self.high)


def choose_ranges(given: Mapping[str, Any] | None, defaults: Keywords) -> dict[str, Range]:
    """By default every number is searched, from 0 to about three times its own value."""
    if given:
        ranges = {name: _read_range(name, span, defaults) for name, span in given.items()}
    else:
        ranges = {name: _around(value) for name, value in defaults.items() if _is_number(value)}
    if not ranges:
        raise UserError("the agent has no keyword with a number for its default; add one")
    return ranges


def _is_number(value: object) -> bool:
    is_real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_real and abs(value) < math.inf  # type: ignore[arg-type]


def _around(default: float) -> Range:
    if isinstance(default, int) and default > 0:  # such as a depth, for which 0 may mean nothing
        return Range(1, 3 * default, is_whole=True)
    far = 3 * default if abs(default) > 1 / 3 else math.copysign(1, default)
    return Range(min(far, 0), max(far, 0), is_whole=isinstance(default, int))


def _read_range(name: str, span: Any, defaults: Keywords) -> Range:
    """Whole numbers are tried if both ends are written so, unless the default is a float."""
    if name not in defaults:
        raise unknown("keyword", name, defaults)
    parts: Any = [_as_number(part) for part in span.split(":")] if isinstance(span, str) else span
    is_well_formed = isinstance(parts, list | tuple) and list(parts[2:]) in ([], ["log"])
    if not (is_well_formed and len(parts) >= 2 and all(map(_is_number, parts[:2]))):
        raise UserError(f"the range of {name} must be two numbers, as {_FORM}, not {span!r:.60}")
    low, high, is_log = parts[0], parts[1], len(parts) == 3
    if not low < high:
        raise UserError(f"the range of {name} must run from low to high, not from {low} to {high}")
    if is_log and low <= 0:
        raise UserError(f"the range of {name} must be above 0 to be searched on a log scale")
    if not (_is_number(defaults[name]) or defaults[name] in (None, REQUIRED)):
        raise UserError(f"{name} is {defaults[name]!r:.60}, and only a number can be tuned")
    are_whole = isinstance(low, numbers.Integral) and isinstance(high, numbers.Integral)
    if are_whole and not isinstance(defaults[name], float):
        return Range(int(low), int(high), True, is_log)
    return Range(float(low), float(high), False, is_log)


def _as_number(text: str) -> float | str:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text.strip()
