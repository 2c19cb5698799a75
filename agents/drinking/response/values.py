"""What each move is worth at a table where every seat plays as one agent does."""

import numpy as np

from pyragym.agents.drinking.response.beliefs import Beliefs
from pyragym.agents.drinking.response.playouts import play_out
from pyragym.agents.drinking.response.search import STORIES
from pyragym.envs.compiled.jit import take_states
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.envs.drinking import payoffs
from pyragym.envs.drinking.state import SEATS
from pyragym.kit import Agent, Array, States

_WORLDS = 1000


def expected_gains(agent: Agent, views: States, whole_game: bool) -> Array:
    """[action], for one view. Hidden hands are weighed by how well they fit the moves so far."""
    game, styles = agent.game, agent.secret_mixture() or [agent]
    actions, keys = np.flatnonzero(game.masks(views)[0]), keys_from_seed(0, _WORLDS)

    def resampled(count: int) -> States:
        return game.resample(take_states(views, np.zeros(count, int)), keys[:count])

    if views[0].quick:  # no hand is hidden
        worlds = resampled(_WORLDS)
        seated = np.random.default_rng(0).integers(len(styles), size=(_WORLDS, SEATS))
    else:
        beliefs, stories = Beliefs(game, styles), resampled(STORIES)
        likelihoods = np.ones(beliefs.shape, np.float32)
        beliefs.update(likelihoods, stories[:1], 0)
        worlds, seated = beliefs.sample(likelihoods, stories, _WORLDS, keys[0])
    gains = np.zeros(game.action_count)
    totals = play_out(agent, styles, worlds, seated, actions, whole_game)
    gains[actions] = totals.mean(axis=0) - payoffs.payoff(views[0], views[0].seat)
    return gains
