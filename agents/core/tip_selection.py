"""Which tips an agent follows, from text such as "uncover,even", "-count" or "spare=second"."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pyragym.agents.core.keywords import Keywords
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError, one_of

# A game's tips, each with its possible readings. The first reading is the default.
Tips = Mapping[str, tuple[str, ...]]

_HEAVIEST = 1000


@dataclass(frozen=True)
class TipSelection:
    followed: frozenset[str]
    readings: Mapping[str, str]

    def switch(self, weights: Mapping[str, float]) -> Array:
        """Weights named TIP.PART as an array, with those of the other tips set to zero."""
        return np.array(
            [value * (name.split(".")[0] in self.followed) for name, value in weights.items()],
            float,
        )


def select_tips(tips: Tips, text: str | None) -> TipSelection:
    readings = {tip: choices[0] for tip, choices in tips.items() if choices}
    if text == "none":
        return TipSelection(frozenset(), readings)
    only, without = set(), set()
    for item in [] if text is None else text.split(","):
        name, equals, reading = (part.strip() for part in item.partition("="))
        tip = one_of("tip", name.removeprefix("-"), tips)
        if equals and not tips[tip]:
            raise UserError(f"the tip {tip!r} has only one reading; write it without '='")
        if equals:
            readings[tip] = one_of(f"reading of {tip}", reading, tips[tip])
        elif name.startswith("-"):
            without.add(tip)
        else:
            only.add(tip)
    if only and without:
        raise UserError("list the tips to keep (tips:a,b) or to drop (tips:-a,-b), not both")
    return TipSelection(frozenset(only or set(tips) - without), readings)


def change_weights(weights: Mapping[str, float], changes: Keywords) -> Mapping[str, float]:
    for name, value in changes.items():
        one_of("weight", name, weights)
        # A negative one would turn a tip into its opposite.
        if type(value) not in (int, float) or not 0 <= value <= _HEAVIEST:
            raise UserError(f"{name} must be a number from 0 to {_HEAVIEST}, not {value!r}")
    return {**weights, **changes}
