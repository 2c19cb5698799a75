"""The local best response of Lisý and Bowling (2017), played out as a rollout algorithm.

It draws worlds from its beliefs, and plays out each legal move in them. It then makes the move
that clearly does best, or else follows the policy that it uses in the playouts.

What it gains over that policy is the expected sum of the advantages of its moves (Kakade and
Langford, 2002). Playouts estimate that sum with far less noise than the payoffs of its games have.
"""

from collections.abc import Sequence

import numpy as np

from pyragym.agents.core.agent import Pace
from pyragym.agents.core.answers import AgentFailure
from pyragym.agents.core.valuer import Appraisal, Valuer
from pyragym.agents.drinking.response.beliefs import Beliefs
from pyragym.agents.drinking.response.playouts import play_out
from pyragym.envs.compiled.jit import take_states
from pyragym.envs.core.family import Counts
from pyragym.envs.drinking.payoffs import payoff
from pyragym.envs.drinking.state import SEATS
from pyragym.kit import Agent, Array, Decision, Key, Memory, States, random_bits

_VALUED_WORLDS = 1000
STORIES = 8  # of how the others' cards have slipped, which the worlds share out
_DOUBT = 1.0  # standard errors by which a move must beat the base policy
_FRESH_WORLDS = 16  # in which the chosen move's advantage is measured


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
        # Our compiled agents go by ranks, as the beliefs do. Others may go by suits or memory.
        self._knows_advantages = all(agent.chooser() for agent in (base, *self._styles))

    def initial_memory(self, games: int) -> Memory:
        sums = [("moves_weighed", np.int64), ("advantages", float)]
        memory = np.zeros(games, [*sums, ("likelihoods", np.float32, self._beliefs.shape)])
        memory["likelihoods"] = 1
        return memory

    def count_conduct(self, memory: Memory) -> Counts:
        return {"improvement": memory["advantages"].sum()} if self._knows_advantages else {}

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        probabilities, memory = self.base.decide_afresh(views, keys).probabilities, memory.copy()
        for row in np.flatnonzero(np.bitwise_count(views["legal"]) > 1).tolist():
            view, key = take_states(views, np.array([row])), keys[row : row + 1]
            try:
                probabilities[row] = self._choose(view, probabilities[row], key, memory[row])
            except AgentFailure as failure:  # its row is not one of ours
                message = f"{failure}, in a game that the search imagined"
                raise AgentFailure(message, row) from failure.__cause__
        return Decision(probabilities, memory=memory)

    def _choose(self, view: States, of_base: Array, key: Key, memory: Memory) -> Array:
        """The chance of each action, given the base policy's."""
        keys = random_bits(random_bits(key, view["moves"]), np.arange(2 + 2 * STORIES))
        stories = self.game.resample(take_states(view, np.zeros(2 * STORIES, int)), keys[2:])
        likelihoods = memory["likelihoods"]
        self._beliefs.update(likelihoods, stories[:1], int(memory["moves_weighed"]))
        memory["moves_weighed"] = view["moves"][0]

        actions, chances = np.flatnonzero(self.game.masks(view)[0]), of_base.copy()
        worlds = self._beliefs.sample(likelihoods, stories[:STORIES], self.worlds, keys[0])
        payoffs = play_out(self.base, self._styles, *worlds, actions, self.whole_game)
        chances[actions] = _improve(of_base[actions], payoffs)

        changed = np.flatnonzero(chances != of_base)
        if len(changed) and self._knows_advantages:
            # The worlds that chose a move would flatter it, and so would stopping with the turn.
            worlds = self._beliefs.sample(likelihoods, stories[STORIES:], _FRESH_WORLDS, keys[1])
            payoffs = play_out(self.base, self._styles, *worlds, changed, whole_game=True)
            memory["advantages"] += payoffs.mean(axis=0) @ (chances - of_base)[changed]
        return chances


def _improve(chances: Array, payoffs: Array) -> Array:
    """From the base policy's chance of each move, and their payoffs as [world, move]."""
    gains = payoffs - (payoffs @ chances)[:, None]
    sure = gains.mean(axis=0) - _DOUBT * gains.std(axis=0) / np.sqrt(len(gains))
    return np.eye(len(chances))[sure.argmax()] if sure.max() > 1e-9 else chances


class TablePlayouts(Valuer):
    """What each move is worth at a table where every seat plays as `player` does.

    Hidden hands are weighed by how well they fit the moves so far.
    """

    def __init__(self, player: Agent) -> None:
        super().__init__(player)
        # Sips are paid as they happen, so a playout can stop early, with less noise.
        self._whole_game = self.game.options["objective"] == "titles"
        gain = "the score at the end" if self._whole_game else "the gain by the end of this turn"
        self.meaning = f"{gain}, if all play alike"

    def appraise(self, views: States, keys: Array, wanted: Array) -> Sequence[Appraisal]:
        return [self._gains(views, row, keys[row], wanted[row]) for row in range(len(views))]

    def _gains(self, views: States, row: int, key: Key, wanted: Array) -> Appraisal:
        game, view, styles = self.game, views[row], self.player.secret_mixture() or [self.player]
        keys = random_bits(np.array([key]), np.arange(_VALUED_WORLDS if view.quick else STORIES))
        worlds = game.resample(take_states(views, np.full(len(keys), row)), keys)
        if view.quick:  # no hand is hidden
            seated = np.random.default_rng(0).integers(len(styles), size=(len(worlds), SEATS))
        else:
            beliefs = Beliefs(game, styles)
            likelihoods = np.ones(beliefs.shape, np.float32)
            beliefs.update(likelihoods, worlds[:1], 0)
            worlds, seated = beliefs.sample(likelihoods, worlds, _VALUED_WORLDS, keys[0])
        gains, actions = np.zeros((len(worlds), game.action_count)), np.flatnonzero(wanted)
        totals = play_out(self.player, styles, worlds, seated, actions, self._whole_game)
        gains[:, actions] = totals - payoff(view, view.seat)
        return Appraisal(gains, self.name)
