"""A game's tips, and which of them an agent follows, from text such as "uncover,-count"."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.kernel_agent import KernelAgent, Shortlist
from pyragym.agents.core.keywords import Keywords
from pyragym.envs.compiled.jit import Array
from pyragym.envs.errors import UserError, one_of
from pyragym.envs.games import Game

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


# (its name, the game, the tips to follow, their weights)
TipsPlayer = Callable[[str, Game, TipSelection, Mapping[str, float]], Agent]


def by_shortlist(
    shortlist: Shortlist,
    settings: Callable[[TipSelection, Mapping[str, float]], Array] = TipSelection.switch,
) -> TipsPlayer:
    """Play by a kernel of (view, weights) that narrows down two or more legal actions."""
    return lambda name, game, tips, weights: KernelAgent(
        name, game, shortlist, settings(tips, weights)
    )


class Tips(NamedTuple):
    """The rules of thumb that players of a game give each other."""

    advice: Mapping[str, str]  # each tip by its name, as a person would be told it
    player: TipsPlayer
    weights: Callable[[Game], Mapping[str, float]] = lambda _game: {}  # each named TIP.PART
    readings: Mapping[str, tuple[str, ...]] = {}  # of a tip that has several, the default first
    plain: tuple[str, ...] = ()  # a tip is measured alone on top of these
    idle_weights: Callable[[Game], tuple[str, ...]] = lambda _game: ()  # that change no move
    why_useless: Callable[[Game], str | None] = lambda _game: None  # under some options
    opponent: str | None = None  # against whom they are studied


def select_tips(tips: Tips, text: str | None) -> TipSelection:
    readings = {tip: choices[0] for tip, choices in tips.readings.items()}
    if text == "none":
        return TipSelection(frozenset(), readings)
    only, without = set(), set()
    for item in [] if text is None else text.split(","):
        name, equals, reading = (part.strip() for part in item.partition("="))
        tip = one_of("tip", name.removeprefix("-"), tips.advice)
        if equals and tip not in tips.readings:
            raise UserError(f"the tip {tip!r} has only one reading; write it without '='")
        if equals:
            readings[tip] = one_of(f"reading of {tip}", reading, tips.readings[tip])
        elif name.startswith("-"):
            without.add(tip)
        else:
            only.add(tip)
    if only and without:
        raise UserError("list the tips to keep (tips:a,b) or to drop (tips:-a,-b), not both")
    return TipSelection(frozenset(only or set(tips.advice) - without), readings)


def change_weights(weights: Mapping[str, float], changes: Keywords) -> Mapping[str, float]:
    for name, value in changes.items():
        one_of("weight", name, weights)
        # A negative one would turn a tip into its opposite.
        if type(value) not in (int, float) or not 0 <= value <= _HEAVIEST:
            raise UserError(f"{name} must be a number from 0 to {_HEAVIEST}, not {value!r}")
    return {**weights, **changes}
