"""Klondike's players: their order of strength, their fairness, and their training."""

import numpy as np
import pytest

import pyragym
from pyragym.agents.klondike.features import POSITIONS
from pyragym.envs.notation.replays import read_replays
from support.games import keys, positions
from support.klondike_model import dealt, is_won_in_the_model, with_hidden_cards_shuffled


def choices(agent, env):
    chances = pyragym.make_agent(agent, env.game).chances(env.view())
    return {name for name, chance in chances.items() if chance}


@pytest.mark.parametrize(
    ("agent", "tops", "names"),
    [
        ("greedy", "Ac Ad 7h 8c 9s 5h 5d", {"home Ad"}),
        ("greedy", "Ac 5s 7h 8c 9s 5h 5d", {"home Ac"}),
        ("greedy", "Qs 6s 7h 8c 9s 3h Td", {"move 6s to 7h", "move 7h to 8c", "move 9s to Td"}),
        ("tips:uncover", "Qs 6s 7h 8c 9s 3h Td", {"move 9s to Td"}),
        ("tips:uncover", "Ac 5s 7h 8c 9s 5h 5d", {"move 7h to 8c"}),
        ("tips:uncover,low-first", "Ac 5s 7h 8c 9s 5h 5d", {"home Ac"}),
        ("tips:king-ready", "7h 5s Kh 8c 9s 5h 5d", {"move 7h to 8c"}),
        ("tips:king-ready", "7h 5s Qh 8c 9s 5h 5d", {"draw"}),
    ],
)
def test_each_tip_changes_the_order_of_moves(agent, tops, names):
    assert choices(agent, dealt(tops)) == names


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["klondike", "klondike-draw1", "klondike-classic"])
def test_each_player_beats_the_one_before(preset):
    for weaker, stronger, deals in [
        ("greedy", "tips", 20_000),
        ("tips", "best", 1000),
        ("best", "search:100", 3000 if preset == "klondike-draw1" else 600),  # it gains less there
    ]:
        (row,) = pyragym.evaluate(preset, stronger, deals, baseline=weaker)["agents"]
        assert row["difference_low"] > 0, stronger


def test_best_and_search_do_as_well_with_a_face_down_stock():
    """Only a tie between two aims, or a card that might come back, is decided otherwise."""
    for agent, deals in (("best", 300), ("search:30", 40)):
        spread, classic = (
            pyragym.evaluate(preset, agent, deals)["agents"][0]["wins"]
            for preset in ("klondike", "klondike-classic")
        )
        assert abs(spread - classic) <= deals / 40 and classic > deals / 3


@pytest.mark.parametrize("preset", ["klondike", "klondike-classic"])
def test_search_repeats_its_moves_when_the_cards_that_were_hidden_are_shuffled(preset, here):
    pyragym.evaluate(preset, "search:100", 6, baseline="search:100", record="games.jsonl")
    games, rng = list(read_replays("games.jsonl")), np.random.default_rng(0)
    turns = [rng.integers(5, 20) for _ in games]
    decks = [with_hidden_cards_shuffled(*each, rng) for each in zip(games, turns, strict=True)]
    pyragym.evaluate(preset, "search:100", decks=decks, baseline="search:100", record="again.jsonl")
    again = list(read_replays("again.jsonl"))
    for game, other, turn in zip(games, again, turns, strict=True):
        assert game.moves[: turn + 1] == other.moves[: turn + 1] and game.moves != other.moves
        assert is_won_in_the_model(game) == any(game.payoffs)
    assert any(any(game.payoffs) for game in games)


@pytest.mark.parametrize("agent", ["best", "search:20"])
def test_values_are_chances_and_best_makes_its_highest_move(agent):
    game = pyragym.make_game("klondike-classic")
    views, player = game.views(positions(game, 2)), pyragym.make_agent(agent, game)
    values, masks = player.action_values(views), game.masks(views)
    assert ((values >= 0) & (values <= 1)).all() and 0.05 < values[masks].mean() < 0.95
    assert values[views["moves"] == 0].max(axis=1).min() > 0.1  # before any look at the stock
    if agent == "best":
        assert np.array_equal(player.act(views, keys(len(views))), player.scores(views).argmax(1))


def test_the_features_are_the_same_when_suits_or_colours_are_swapped():
    game, swap = pyragym.make_game("klondike"), np.array([1, 0, 3, 2])
    decks = game.deal(range(30))["cards"]
    plain, swapped = (
        POSITIONS.describe(game.views(game.deal_decks(cards, keys(30)))).features
        for cards in (decks, decks & ~3 | swap[decks & 3])
    )
    assert not np.array_equal(plain, swapped)
    assert sorted(map(bytes, plain)) == sorted(map(bytes, swapped))


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["klondike", "klondike-classic"])
def test_a_short_default_run_learns_values_and_beats_the_tips(preset, here):
    changes = {"validation_deals": 200, "comparing_from": 1.0}
    pyragym.train.train(preset, steps=400_000, out="run", deals=100, changes=changes, report=False)
    assert pyragym.make_agent("run", preset).network.gives_only_a_value
    assert pyragym.evaluate(preset, "run", 2000)["agents"][0]["difference_low"] > 0.05


def test_ppo_is_refused_the_features_of_the_shorthand(here):
    with pytest.raises(pyragym.UserError, match="for value learning alone"):
        pyragym.train.train("klondike", algo="ppo", init="best", steps=1)
