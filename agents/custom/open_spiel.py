"""OpenSpiel as a peer: our game for its algorithms, and its policies as our agents."""

from typing import Any

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory, Pace
from pyragym.agents.core.answers import FAILURES, AgentFailure
from pyragym.agents.families import agents_for
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game, GameLike, make_game

_PROBES = 50  # deals whose first turns show whether a policy is for this game


def open_spiel_game(game: GameLike, /, **rules: Any) -> Any:
    """Make the drinking game as a `pyspiel.Game`. It needs the extra `open-spiel`.

    Args:
        game: A preset of the drinking game, or a game from `make_game`.
        rules: Options to change.

    Returns:
        A game with explicit chance nodes, and information states as strings and tensors. Any
        OpenSpiel policy for it is an agent, which `make_agent` and `evaluate` take.

    Example:
        state = pyragym.open_spiel_game("drinking-small").new_initial_state()
        print(state.chance_outcomes())
    """
    game = make_game(game, **rules)
    game.require_table("form in OpenSpiel")
    if make := agents_for(game).analysis.open_spiel_game:
        return make(game)
    raise UserError(f"{game} has no form in OpenSpiel")


def is_spiel_policy(thing: Any) -> bool:
    return hasattr(thing, "action_probabilities") and not isinstance(thing, type)


class SpielPolicy(Agent):
    """It is shown a state that fits the view, with the hidden cards dealt afresh."""

    pace = Pace.PYTHON

    def __init__(self, policy: Any, game: Game, name: str) -> None:
        super().__init__(name, game)
        self._policy, self._spiel = policy, open_spiel_game(game)
        made_for = getattr(policy, "game", self._spiel)
        if str(made_for) != str(self._spiel):
            raise UserError(f"{name} is a policy for {made_for}, not for {self._spiel}")
        self._require_a_table()

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        probabilities = self._probabilities(views, keys)
        if self._is_even(probabilities, views):  # its solver may have been freed by now
            self._require_a_table()
        return Decision(probabilities)

    def _require_a_table(self) -> None:
        """A policy in C++ does not name its game, and plays evenly in a state that it lacks."""
        if hasattr(self._policy, "game") or type(self._policy).__name__ == "UniformPolicy":
            return
        views = self.game.views(self.game.deal(np.arange(_PROBES)))
        if self._is_even(self._probabilities(views, keys_from_seed(0, _PROBES)), views):
            raise UserError(
                f"{self.name} knows no first turn of {self.game}; it is for another game, or its "
                "solver has been freed, so keep that in a variable"
            )

    def _is_even(self, probabilities: Array, views: States) -> bool:
        masks = self.game.masks(views)
        return np.allclose(probabilities, masks / masks.sum(axis=1, keepdims=True))

    def _probabilities(self, views: States, keys: Array) -> Array:
        worlds, masks = self.game.resample(views, keys), self.game.masks(views)
        probabilities = np.zeros(masks.shape)
        for row in range(len(views)):
            try:
                chances = self._policy.action_probabilities(self._spiel.state_of(worlds[row]))
                probabilities[row, list(chances)] = list(chances.values())
            except FAILURES as error:
                raise AgentFailure(f"{self.name} raised {error!r}", row) from error
        # A table in C++ has nothing for an information state that its solver never reached.
        probabilities += masks * ~probabilities.any(axis=1, keepdims=True)
        shares: Array = probabilities / probabilities.sum(axis=1, keepdims=True)
        return shares
