"""TriPeaks' `is_hopeless`, on which search and both learners give up a game."""

import numba
import numpy as np
import pytest

import pyragym
from pyragym.agents.updown.counting import is_hopeless
from pyragym.envs.compiled.jit import take_states
from support.games import every_combination, keys, step

find_hopeless = numba.njit(lambda views: np.array([is_hopeless(view) for view in views]))


@pytest.mark.slow
@pytest.mark.parametrize("rules", every_combination("tripeaks"), ids=str)
@pytest.mark.parametrize(("name", "deals"), [("greedy", 20_000), ("clairvoyant", 200)])
def test_no_game_that_counting_gives_up_is_ever_won(rules, name, deals):
    game = pyragym.make_game("tripeaks", **rules)
    agent, states = pyragym.make_agent(name, game), game.deal(range(deals))
    was_hopeless = np.zeros(deals, bool)
    while len(rows := np.flatnonzero(states["legal"])):
        playing = take_states(states, rows)
        views = game.views(playing)
        was_hopeless[rows] |= find_hopeless(views)
        seen = playing if name == "clairvoyant" else views
        step(game, playing, agent.act(seen, keys(deals)[rows]))
        states[rows] = playing
    is_won = states["cards_left"] == 0
    assert not (was_hopeless & is_won).any()
    assert is_won.mean() > 0.1 and was_hopeless.any()
