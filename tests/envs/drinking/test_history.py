"""The history observation has perfect recall, and tells a seat nothing that it has not seen."""

import itertools

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st

import pyragym
from pyragym.envs.compiled.jit import take_states
from pyragym.envs.drinking import events
from pyragym.envs.drinking.retracing import retrace
from pyragym.envs.drinking.state import CALL, CLAIMING, DRINK, EVENTS, FIRST_CLAIM, SHOWING
from support.games import keys, positions, same, step
from support.tables import act, scramble_secrets, table, table_options


def histories(game, states, seats=None):
    return game.observe(states, events.HISTORY, seats=seats)[0]


def words(env, seat):
    return events.in_words(env.observe(f"player_{seat}")["observation"])


def test_it_is_one_to_one_with_the_information_states_of_the_small_game():
    """Those are told apart here by what has happened, and by no field of the state's own making."""
    game = pyragym.make_game("drinking-small")
    orders = set(itertools.permutations([1, 1, 2, 2, 3, 3]))
    decks = [
        [4 * rank + ranks[:at].count(rank) for at, rank in enumerate(ranks)] for ranks in orders
    ]
    states = game.deal_decks(np.pad(decks, ((0, 0), (0, 46))), keys(len(decks)))
    pasts, pairs, compact = [(ranks, ()) for ranks in orders], set(), set()
    while len(states):
        for (ranks, moves), state, history in zip(
            pasts, states, histories(game, states), strict=True
        ):
            known = state.seat, ranks[state.seat], ranks[2 : 3 + state.flip], moves
            pairs.add((known, history.tobytes().rstrip(b"\0")))
        compact |= {row.tobytes() for row in game.observe(states, game.encoding("compact"))[0]}
        rows, actions = np.nonzero(game.masks(states))
        shown = np.where(states["phase"] == SHOWING, states["seat"], -1)
        pasts = [
            (ranks, (*moves, (action, ranks[shown[row]] if shown[row] >= 0 else 0)))
            for row, action in zip(rows.tolist(), actions.tolist(), strict=True)
            for ranks, moves in [pasts[row]]
        ]
        states = take_states(states, rows.copy())
        step(game, states, actions.copy())
        live = np.flatnonzero(states["legal"])
        states, pasts = take_states(states, live), [pasts[row] for row in live]
    information_states, observations = map(set, zip(*pairs, strict=True))
    assert len(pairs) == len(information_states) == len(observations) == 78_690
    assert len(compact) == 40_206


def test_only_its_owner_sees_a_card_that_is_drawn():
    env = table(["259K", "AA33"], "96688Q" + "J", replace_shown=True, observation="history")
    for move in ("claim 1", "call", "show 2", "pass"):
        act(env, move)
    public = "flip 9, 0 claims at 1, calls, slot 2 shows 9"
    own, other = "card 2, card 5, card 9, card K", "card A, card A, card 3, card 3"
    assert words(env, 0) == f"I am seat 0, {own}, {public}, card J, 1 passes, flip 6"
    assert words(env, 1) == f"I am seat 1, {other}, {public}, 0 draws, 1 passes, flip 6"


def test_quick_mode_has_every_hand_and_each_sip():
    env = table(["259K", "AA33"], "A6688Q", mode="quick", observation="history")
    act(env, "give 0")
    hands = "card 2, card 5, card 9, card K, card A, card A, card 3, card 3"
    assert words(env, 1).endswith(f"card 3, {hands}, flip A, 1 gives to 0")


@settings(max_examples=30)
@given(table_options(), st.integers(0, 7))
def test_it_only_grows_and_depends_on_no_secret(options, seat):
    game = pyragym.make_game("drinking-bluff", **options)
    states = positions(game, 1)
    seats = np.full(len(states), seat % game.players)
    seen = histories(game, states, seats)
    texts = [history.tobytes().rstrip(b"\0") for history in seen]
    assert all(b.startswith(a) and b != a for a, b in itertools.pairwise(texts))
    assert b"\0" not in texts[-1]
    twins = scramble_secrets(states, seats, np.random.default_rng(0))
    assert np.array_equal(histories(game, twins, seats), seen)
    assert np.array_equal(histories(game, game.views(states, seats=seats), seats), seen)


@settings(max_examples=30)
@given(table_options(), st.integers(0, 7))
def test_a_world_can_be_retraced_through_the_views_that_its_viewer_had(options, seat):
    game = pyragym.make_game("drinking-bluff", **options)
    states = positions(game, 1)
    seats = np.full(len(states), seat % game.players)
    views = game.views(states, seats=seats)
    retraced, actions = retrace(game.resample(views[-1:], keys(1)))
    assert same(game.views(retraced, seats=seats[1:]), views[:-1])
    assert game.masks(states[:-1])[np.arange(len(actions)), actions].all()


def test_the_longest_games_fit():
    game = pyragym.make_game("drinking-bluff", players=8, claims_per_card=2, replace_shown=True)
    states = game.deal(range(100))
    while len(live := np.flatnonzero(states["legal"])):
        playing = take_states(states, live)
        answers = np.where(playing["claim"], CALL, DRINK)
        actions = np.where(playing["phase"] == SHOWING, game.masks(playing).argmax(axis=1), answers)
        step(game, playing, np.where(playing["phase"] == CLAIMING, FIRST_CLAIM, actions))
        states[live] = playing
    assert 615 < states["event_count"].min() <= states["event_count"].max() <= EVENTS


@pytest.mark.filterwarnings("ignore:.*A Box observation space")
def test_every_interface_offers_it():
    env = gym.make("pyragym/PyramidDrinking-v0", observation="history")
    check_env(env.unwrapped, skip_render_check=True)
    batches = (
        pyragym.make_tables("drinking-bluff", 3, observation="history").reset(seed=0)[0],
        gym.make_vec("pyragym/PyramidDrinking-v0", 3, observation="history").reset(seed=0)[0],
        pyragym.make_sb3_vec("drinking-bluff", 3, observation="history").reset(),
    )
    for observations in batches:
        assert observations.shape == (3, 709)
        assert all(events.in_words(row.astype(int)).startswith("I am seat") for row in observations)
