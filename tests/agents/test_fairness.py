"""No decision depends on a hidden card, or on which other games share the batch."""

import numpy as np
import pytest

import pyragym
from pyragym.agents.built_in import named_agents
from pyragym.agents.neural.players import MoveScorer
from pyragym.envs.compiled.jit import copy_states
from pyragym.envs.games import Game
from pyragym.envs.plug_ins import PRESETS
from support.games import keys, positions, same
from support.networks import random_network
from support.tables import scramble_secrets


def any_move(view, rng):
    return rng.choice(view.moves)


def hidden_places(game, state):
    """Worked out from the rules as written, and not by the code that makes a view."""
    if game.family.name == "pyramid":
        return list(range(state.seen, 52))
    if game.family.name == "klondike":
        piles = (range(n * (n + 1) // 2, (n + 1) * (n + 2) // 2) for n in range(7))
        unmoved = ([place for place in pile if state.remaining >> place & 1] for pile in piles)
        return [*(place for pile in unmoved for place in pile[:-1]), *range(state.seen, 52)]
    layout = game.notation.layout
    marks = "".join(layout.drawing.split())
    covered = [
        slot
        for slot, mark in enumerate(marks)
        if mark == "?" and layout.covers[slot] & state.remaining
    ]
    return [*covered, *range(state.cursor, 52)]


def with_other_secrets(game, states):
    """The true states, with all that the acting seat cannot know changed."""
    rng = np.random.default_rng(0)
    if not game.is_solitaire:
        return scramble_secrets(states, states["seat"], rng)
    shuffled = copy_states(states)
    for state in shuffled:
        places = hidden_places(game, state)
        state.cards[places] = rng.permutation(state.cards[places])
    return shuffled


def decides_alike(game, agent, states, others):
    streams = keys(len(states))
    return np.array_equal(*(agent.act(game.views(each), streams) for each in (states, others)))


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.filterwarnings("ignore:learned-tips was trained with")
def test_shuffling_the_hidden_cards_changes_no_view_and_no_seeded_decision(preset):
    game = pyragym.make_game(preset)
    states = positions(game, 3)
    shuffled = with_other_secrets(game, states)
    assert same(shuffled, states) == (preset == "black-hole")
    views, streams = game.views(states), keys(len(states))
    assert same(game.views(shuffled), views)

    network = MoveScorer("network", game, random_network(game))
    for entrant in (*(set(named_agents(game)) - {"clairvoyant", "optimal"}), any_move, network):
        agent = pyragym.make_agent(entrant, game)
        assert decides_alike(game, agent, states, shuffled)
        actions = agent.act(views, streams)
        assert game.masks(views)[np.arange(len(views)), actions].all()
        assert np.array_equal(agent.act(views[3:8].copy(), streams[3:8]), actions[3:8])


@pytest.mark.parametrize("preset", ["tripeaks", "pyramid", "golf"])
def test_a_guide_is_shown_no_hidden_card(preset):
    game, shown = pyragym.make_game(preset), []

    class Recording(pyragym.agents.Agent):
        def decide(self, views, keys, memory):
            shown[-1].append(views["cards"].tobytes())
            return pyragym.make_agent("best", game).decide(views, keys, memory)

    states = positions(game, 2 if preset == "golf" else 8, "tips")
    agent = pyragym.agents.search(Recording("recording", game), game, nodes=40)
    for each in (states, with_other_secrets(game, states)):
        shown.append([])
        agent.act(game.views(each), keys(len(states)))
    assert shown[0] == shown[1] and len(shown[0]) > 2


def test_shuffling_the_stock_changes_no_exact_value():
    game = pyragym.make_game("golf-wrap")
    states = positions(game, 6, "tips")
    states = states.take(np.flatnonzero(states["moves"] >= 24))  # where solving is quick
    agent, shuffled = pyragym.make_agent("optimal", game), with_other_secrets(game, states)
    values, others = (agent.action_values(game.views(each)) for each in (states, shuffled))
    assert np.array_equal(values, others) and ((values > 0) & (values < 1)).any()
    assert decides_alike(game, agent, states, shuffled)


@pytest.mark.parametrize(
    ("preset", "field", "place"),
    [
        ("tripeaks", "cards", 0),
        ("tripeaks", "cards", 51),
        ("pyramid", "cards", 51),
        ("klondike", "cards", 21),
        ("drinking-bluff", "pyramid", 14),
    ],
)
def test_a_leak_of_one_card_would_be_caught(preset, field, place, monkeypatch):
    game, honest_views = pyragym.make_game(preset), Game.views
    states = positions(game, 3)

    class Peeker:
        def act(self, views, _keys):
            masks, is_high = game.masks(views), views[field][:, place] > 28
            return np.where(is_high, masks.argmax(axis=1), masks.cumsum(axis=1).argmax(axis=1))

    def leaky_views(game, states):
        views = honest_views(game, states)
        views[field][:, place] = states[field][:, place]
        return views

    shuffled = with_other_secrets(game, states)
    assert decides_alike(game, Peeker(), states, shuffled)
    monkeypatch.setattr(Game, "views", leaky_views)
    assert not decides_alike(game, Peeker(), states, shuffled)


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
    in_sight |= {"golf": 36, "black-hole": 52, "level": 11}
    in_sight["klondike"] = 7 + 24 * game.options.get("spread_stock", 0)
    assert snoop.most_cards_at_the_start == in_sight[game.family.name]
