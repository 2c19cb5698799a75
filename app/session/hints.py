"""What a strong player would do in a person's place."""

from typing import NamedTuple

import numpy as np

from pyragym.agents.built_in import expert_name
from pyragym.agents.core.limits import Limits
from pyragym.agents.families import planning_for
from pyragym.agents.registry import make_agent
from pyragym.envs.compiled.jit import States
from pyragym.envs.core.prompts import Prompts
from pyragym.envs.core.wording import Names
from pyragym.envs.games import Game
from pyragym.eval.analysis.advice import SLOW_SAMPLES, Advice, rank_moves

_SAMPLES = 2000
_KEYS = np.zeros(1, np.uint64)


class Hint(NamedTuple):
    action: int
    text: str


def chances_of(game: Game, views: States, limits: Limits) -> Advice:
    """In a solitaire: each move's chance of winning, while somebody waits."""
    samples = SLOW_SAMPLES // 2 if planning_for(game.family).comes_to_show_all(game) else _SAMPLES
    return rank_moves(game, game.notation.position.of_view(game, views[0]), samples, limits)


def best_move(game: Game, views: States, limits: Limits) -> Hint:
    """The move of `search`, or the best where that is known, with its chance."""
    action = make_agent("search", game).act(views, _KEYS)[0]
    advice = chances_of(game, views, limits)
    move = next(move for move in advice["moves"] if advice["exact"] or move["action"] == action)
    if not any(each["chance"] for each in advice["moves"]):
        lost = "can no longer be won" if advice["exact"] else "is all but lost"
        return Hint(move["action"], f"this game {lost}; to go on, {move['move']}")
    interval = "exactly" if advice["exact"] else f"{move['low']:.1%} to {move['high']:.1%}"
    text = f"{move['move']}, with a {move['chance']:.1%} chance of winning ({interval})"
    return Hint(move["action"], text)


def experts_habits(game: Game, views: States, prompts: Prompts, names: Names) -> Hint:
    """At a table: how often the strongest player would make each move."""
    expert = make_agent(expert_name(game), game)
    (probabilities,) = expert.decide_afresh(views, _KEYS).probabilities
    habits = prompts.tell_probabilities(views[0], names, probabilities)
    return Hint(int(probabilities.argmax()), f"{expert.name} would {habits}.")
