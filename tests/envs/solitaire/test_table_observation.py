"""`observation="table"`: what a person sees at this moment, and nothing that they remember."""

import numpy as np
import pytest

import pyragym
from pyragym.envs.compiled.jit import copy_states
from support.games import SOLITAIRES, positions

LAYOUTS = [preset for preset in SOLITAIRES if pyragym.make_game(preset).has_notation]
GAMES = [*LAYOUTS, "examples/levels/gates.txt"]


def places_in_sight(game, state):
    """By the rules as they are written, and not by the encoding's own code."""
    if game.family.name != "pyramid":
        return {place for place in range(52) if state["face_up"] >> place & 1}
    held = [place for place in range(52) if state["remaining"] >> place & 1]
    waste = [place for place in held if 28 <= place < state["cursor"]]
    stock = [place for place in held if place >= state["cursor"]]
    shown = [*waste[-1:], *(stock[:1] if game.options["open_stock"] else [])]
    return {place for place in held if place < 28} | set(shown)


def with_another_past(game, states):
    """The cards that are out of sight change places, and so does the count."""
    others, rng = copy_states(states), np.random.default_rng(0)
    for state in others:
        out_of_sight = sorted(set(range(52)) - places_in_sight(game, state))
        state["cards"][out_of_sight] = rng.permutation(state["cards"][out_of_sight])
        state["unseen"][1:14] = rng.integers(5, size=13)
        if game.family.name == "pyramid":
            state["idle_passes"], state["seen"] = rng.integers(2), 52
        else:
            state["waste"][: state["waste_size"] - 1] = state["cards"][0]
    return others


@pytest.mark.parametrize("name", GAMES)
def test_another_past_that_leaves_the_same_table_gives_the_same_observation(name):
    game = pyragym.make_game(name)
    states = positions(game)
    others = with_another_past(game, states)

    def is_the_same(observation):
        seen, other = (game.observe(s, game.encoding(observation))[0] for s in (states, others))
        return (seen == other).all(axis=1)

    assert is_the_same("table").all() and not is_the_same("float").any()


def test_two_real_games_that_differ_only_in_a_buried_card_look_alike():
    env = pyragym.make_env("tripeaks", observation="table").unwrapped
    env.reset(options={"deal": 2})
    deck, seen = env.deck.split(), []
    assert deck[28][0] != deck[51][0]
    for cards in (deck, [*deck[:28], deck[51], *deck[29:51], deck[28]]):
        seen += [env.reset(options={"deck": " ".join(cards)})[0], env.step(28)[0]]
    assert not np.array_equal(seen[0], seen[2]) and np.array_equal(seen[1], seen[3])


@pytest.mark.parametrize("name", GAMES)
def test_the_table_has_each_field_of_the_float_observation_that_it_names(name):
    game = pyragym.make_game(name)
    states = positions(game)
    table, whole = (
        encoding.split(game.observe(states, encoding)[0])
        for encoding in map(game.encoding, ("table", "float"))
    )
    assert set(whole) - set(table) <= {"unseen", "stock", "waste", "idle_passes"}
    for field, values in table.items():
        if field in whole:
            assert np.array_equal(values, whole[field])
        else:
            cards = np.count_nonzero(whole[field.removesuffix("_size")], axis=1)
            assert values[:, 0] * 24 == pytest.approx(cards)


def test_klondikes_table_forgets_the_cards_of_a_face_down_stock_and_of_the_waste():
    game = pyragym.make_game("klondike-classic")
    states = positions(game, 3)
    others = copy_states(states)
    for state in others:
        held = [place for place in range(28, 52) if state["remaining"] >> place & 1]
        top = [place for place in held if place < state["cursor"]][-1:]
        out_of_sight = [place for place in held if [place] != top]
        state["cards"][out_of_sight] = np.roll(state["cards"][out_of_sight], 1)
    table, whole = (
        np.equal(*(game.observe(each, game.encoding(name))[0] for each in (states, others)))
        for name in ("table", "float")
    )
    assert table.all() and whole.all(axis=1).mean() < 0.1


def test_a_spread_stock_is_all_in_sight():
    game = pyragym.make_game("klondike")
    seen = (game.observe(positions(game), game.encoding(name))[0] for name in ("table", "float"))
    assert np.array_equal(*seen)
