"""The local best response of Lisý and Bowling (2017), played out as a rollout algorithm.

It draws worlds from its beliefs, and plays out each legal move in them. It then makes the move
that clearly does best, or else follows the policy that it uses in the playouts.
"""

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory, Pace
from pyragym.agents.core.answers import AgentFailure
from pyragym.agents.drinking.response.beliefs import Beliefs
from pyragym.agents.drinking.response.playouts import play_out
from pyragym.envs.compiled.jit import Array, Key, States, take_states
from pyragym.envs.compiled.streams import random_bits

STORIES = 8  # of how the others' cards have slipped, which the worlds share out
_DOUBT = 1.0  # standard errors by which a move must beat the base policy


class LocalBestResponse(Agent):
    """Against a table of `target`, improving on `base`. Neither is given any memory here.

    Playouts that stop with the turn miss what a move gives away, but are cheaper and less noisy.
    """

    pace = Pace.SOLVER

    def __init__(self, target: Agent, base: Agent, worlds: int, whole_game: bool) -> None:
        super().__init__(f"search of the {'game' if whole_game else 'turn'}", target.game)
        self.base, self.worlds, self.whole_game = base, worlds, whole_game
        self.thread_safe = target.thread_safe and base.thread_safe
        self._styles = target.secret_mixture() or [target]
        self._beliefs = Beliefs(self.game, self._styles)

    def initial_memory(self, games: int) -> Memory:
        fields = [("moves_weighed", np.int64), ("likelihoods", np.float32, self._beliefs.shape)]
        memory = np.zeros(games, fields)
        memory["likelihoods"] = 1
        return memory

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        probabilities, memory = self.base.decide_afresh(views, keys).probabilities, memory.copy()
        for row, mask in enumerate(self.game.masks(views)):
            if mask.sum() > 1:
                view, actions = take_states(views, np.array([row])), np.flatnonzero(mask)
                try:
                    payoffs = self._play_out(view, actions, keys[row : row + 1], memory[row])
                except AgentFailure as failure:  # its row is not one of ours
                    message = f"{failure}, in a game that the search imagined"
                    raise AgentFailure(message, row) from failure.__cause__
                probabilities[row, actions] = _improve(probabilities[row, actions], payoffs)
        return Decision(probabilities, memory=memory)

    def _play_out(self, view: States, actions: Array, key: Key, memory: Memory) -> Array:
        keys = random_bits(random_bits(key, view["moves"]), np.arange(1 + STORIES))
        stories = self.game.resample(take_states(view, np.zeros(STORIES, int)), keys[1:])
        likelihoods = memory["likelihoods"]
        self._beliefs.update(likelihoods, stories[:1], int(memory["moves_weighed"]))
        memory["moves_weighed"] = view["moves"][0]
        worlds, styles = self._beliefs.sample(likelihoods, stories, self.worlds, keys[0])
        return play_out(self.base, self._styles, worlds, styles, actions, self.whole_game)


def _improve(chances: Array, payoffs: Array) -> Array:
    """From the base policy's chance of each move, and their payoffs as [world, move]."""
    gains = payoffs - (payoffs @ chances)[:, None]
    sure = gains.mean(axis=0) - _DOUBT * gains.std(axis=0) / np.sqrt(len(gains))
    return np.eye(len(chances))[sure.argmax()] if sure.max() > 1e-9 else chances
