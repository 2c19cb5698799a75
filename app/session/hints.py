"""What a strong player would do in a person's place."""

from typing import NamedTuple

import numpy as np

from pyragym.agents.built_in import expert_name
from pyragym.agents.core.limits import Limits
from pyragym.agents.core.valuer import Appraisal, FirstInReach, Valuer, best_actions
from pyragym.agents.planning.exact import Exact
from pyragym.agents.registry import make_agent
from pyragym.envs.compiled.jit import States
from pyragym.envs.core.table_game import Prompts
from pyragym.envs.core.wording import Names
from pyragym.envs.games import Game

_KEYS = np.zeros(1, np.uint64)


class Hint(NamedTuple):
    action: int
    text: str


def appraise(game: Game, views: States, limits: Limits) -> Appraisal:
    """In a solitaire, while somebody waits: exact chances if they are in reach, or the search's."""
    search = make_agent("search", game)
    return FirstInReach(Exact(search, limits), Valuer(search)).appraise_one(views)


def best_move(game: Game, views: States, limits: Limits) -> Hint:
    """The move and its chance are the solver's, or else both are the search's."""
    found, actions = appraise(game, views, limits), make_agent("search", game).act(views, _KEYS)
    (action,) = (best_actions(found.samples, actions) if found.is_exact else actions).tolist()
    move, chance = game.moves(views[0]).names[action], found.values[action]
    if not found.values.any():
        lost = "can no longer be won" if found.is_exact else "is all but lost"
        return Hint(action, f"this game {lost}; to go on, {move}")
    how = "exactly" if found.is_exact else "an estimate"
    return Hint(action, f"{move}, with a {chance:.1%} chance of winning ({how})")


def experts_habits(game: Game, views: States, prompts: Prompts, names: Names) -> Hint:
    """At a table: how often the strongest player would make each move."""
    expert = make_agent(expert_name(game), game)
    (probabilities,) = expert.decide_afresh(views, _KEYS).probabilities
    habits = prompts.tell_probabilities(views[0], names, probabilities)
    return Hint(int(probabilities.argmax()), f"{expert.name} would {habits}.")
