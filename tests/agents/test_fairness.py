"""No decision depends on a hidden card, or on which other games share the batch."""

import numpy as np
import pytest

import pyragym
from pyragym.agents.network import NetworkAgent
from pyragym.agents.registry import named_agents
from pyragym.envs.games import PRESETS
from support.games import keys, positions
from support.networks import random_network
from support.tables import scramble_secrets


def any_move(view, rng):
    return rng.choice(view.moves)


@pytest.mark.parametrize("preset", PRESETS)
def test_redealing_the_unseen_cards_changes_no_seeded_decision(preset):
    game = pyragym.make_game(preset)
    states = positions(game, 3)
    views, streams = game.views(states), keys(len(states))
    if game.is_solitaire:
        redealt = game.resample(views, streams)
    else:
        redealt = scramble_secrets(states, states["seat"], np.random.default_rng(0))
    assert (redealt["cards"] != states["cards"]).any()

    network = NetworkAgent("network", game, random_network(game))
    for entrant in (*(set(named_agents(game)) - {"clairvoyant"}), any_move, network):
        agent = pyragym.make_agent(entrant, game)
        actions = agent.act(views, streams)
        assert game.masks(views)[np.arange(len(views)), actions].all()
        assert np.array_equal(agent.act(game.views(redealt), streams), actions)
        assert np.array_equal(agent.act(views[3:8].copy(), streams[3:8]), actions[3:8])


@pytest.mark.parametrize("preset", PRESETS)
def test_evaluation_hands_an_agent_only_views(preset):
    game = pyragym.make_game(preset)

    class Snoop:
        most_cards_at_the_start = 0

        def act(self, views, _keys):
            opening = views["cards"][views["moves"] == 0]
            self.most_cards_at_the_start = max(
                [self.most_cards_at_the_start, *np.count_nonzero(opening, axis=1)]
            )
            return game.masks(views).argmax(axis=1)

    snoop = Snoop()
    pyragym.evaluate(game, snoop, 5)
    in_sight = {"pyramid": 28 + game.options.get("open_stock", 0), "tripeaks": 11, "drinking": 0}
    assert snoop.most_cards_at_the_start == in_sight[game.family.name]
