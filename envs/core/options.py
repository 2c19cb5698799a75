"""Rule options: their allowed values, checked from Python or parsed from text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyragym.envs.errors import UserError, did_you_mean, unknown

Options = dict[str, Any]

_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


def spell(value: object) -> str:
    """A value as it is typed after `--rule KEY=`."""
    if isinstance(value, list | tuple):
        return ",".join(map(spell, value))
    return value if isinstance(value, str) else json.dumps(value)


@dataclass(frozen=True)
class Option:
    name: str
    default: Any
    values: tuple[Any, ...] = (False, True)
    affects_play: bool = True  # and not only the wording

    @property
    def allowed(self) -> str:
        return ", ".join(map(spell, self.values))

    def check(self, value: object) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        # Comparing types keeps True from passing for 1.
        if any(type(value) is type(allowed) and value == allowed for allowed in self.values):
            return value
        raise UserError(
            f"{self.name} cannot be {value!r}{self._hint(value)} (choices: {self.allowed})"
        )

    def parse(self, text: str) -> Any:
        word = text.strip().lower()
        if isinstance(self.default, bool):
            return self.check(_TRUTH.get(word, text))
        try:
            return int(word)
        except ValueError:
            return word

    def _hint(self, value: object) -> str:
        numbers = [allowed for allowed in self.values if isinstance(allowed, int)]
        if numbers and isinstance(value, int | float):
            nearest = min(numbers, key=lambda allowed: abs(allowed - value))
            is_close = abs(nearest - value) <= max(nearest / 2, 1)
            return f"; did you mean {nearest!r}?" if is_close else ""
        return did_you_mean(value, self.values)


def find_option(options: Sequence[Option], name: str) -> Option:
    by_name = {option.name: option for option in options}
    if name not in by_name:
        raise unknown("option", name, by_name)
    return by_name[name]


def with_defaults(options: Sequence[Option], given: Mapping[str, Any]) -> Options:
    checked = {name: find_option(options, name).check(value) for name, value in given.items()}
    return {option.name: option.default for option in options} | checked
