"""The drinking game's options and presets."""

import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyragym.envs.core.options import spell, with_defaults
from pyragym.envs.drinking.state import OBJECTIVES, DrinkingState
from pyragym.kit import RANKS, Option, Options, UserError

SMALL, MEDIUM = SOLVED = "drinking-small", "drinking-medium"  # small enough for exact analysis


class _Recall(Option):
    @property
    def allowed(self) -> str:
        return "0 to 1: one value, or one a seat"

    def check(self, value: object) -> Any:
        is_list = isinstance(value, list | tuple | np.ndarray)
        chances = np.array(value, object).ravel() if is_list else [value]
        for chance in chances:
            is_number = isinstance(chance, numbers.Real) and not isinstance(chance, bool)
            if not (is_number and 0 <= float(chance) <= 1):  # type: ignore[arg-type]
                raise UserError(f"recall cannot be {chance!r}; give {self.allowed}")
        checked = [float(chance) for chance in chances]  # type: ignore[arg-type]
        return checked if is_list else checked[0]

    def parse(self, text: str) -> Any:
        try:
            chances = [float(word) for word in text.strip(" []()").split(",")]
        except ValueError:
            return text
        return chances if len(chances) > 1 else chances[0]


OPTIONS = (
    Option("mode", "bluff", ("quick", "bluff")),
    Option("players", 4, tuple(range(2, 9))),
    Option("hand", 4, (3, 4)),
    Option("rows", 5, (3, 4, 5)),
    Option("cap", 6, (4, 6, 10)),
    Option("give_take", False),
    Option("unit", "sips", ("sips", "points"), affects_play=False),
    Option("objective", "net", OBJECTIVES),
    _Recall("recall", 1.0),
    Option("claims_per_card", 1, (1, 2)),
    Option("replace_shown", False),
)
BLUFF_ONLY = ("recall", "claims_per_card", "replace_shown")

PRESETS: dict[str, Options] = {
    "drinking-bluff": {},
    "drinking-quick": {"mode": "quick"},
    "drinking-memory": {"recall": 0.8},
    SMALL: {"players": 2, "hand": 1, "rows": 2, "ranks": 3, "copies": 2},
    MEDIUM: {"players": 2, "hand": 2, "rows": 2, "ranks": 4, "copies": 2},
}


def is_quick(options: Options) -> bool:
    return bool(options["mode"] == "quick")


def resolve(preset: str, changes: Mapping[str, Any]) -> Options:
    if preset in SOLVED:
        return _resolve_fixed(preset, changes)
    given = {**PRESETS[preset], **changes}
    options = with_defaults(OPTIONS, given)
    if is_quick(options):
        for name in BLUFF_ONLY:
            if name in changes:
                raise UserError(f"{name} applies only in bluff mode; drop it, or set mode=bluff")
            del options[name]
        if "objective" not in given:
            options["objective"] = "titles"
    elif isinstance(options["recall"], list) and len(options["recall"]) != options["players"]:
        raise UserError(
            f"recall has {len(options['recall'])} values for {options['players']} players; "
            "give one value, or one a seat"
        )
    return options


def _resolve_fixed(preset: str, changes: Mapping[str, Any]) -> Options:
    wording = {name: value for name, value in changes.items() if name == "unit"}
    options = with_defaults(OPTIONS, wording) | PRESETS[preset]
    for name, value in changes.items():
        if name not in options or spell(value) != spell(options[name]):
            raise UserError(
                f"{preset} has fixed rules, so {name} cannot change; use drinking-bluff"
            )
    return options


def configure(state: DrinkingState, options: Options) -> None:
    options = {"ranks": RANKS, "copies": 4} | with_defaults(OPTIONS, {}) | options
    state.quick = options.pop("mode") == "quick"
    state.points = options.pop("unit") == "points"
    state.objective = OBJECTIVES.index(options.pop("objective"))
    state.recall[: options["players"]] = options.pop("recall")
    for name, value in options.items():
        setattr(state, name, value)
