"""The local best response: its beliefs against brute force, and its play against exact answers."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import pyragym
from pyragym.agents.drinking.response import hands, playouts
from pyragym.agents.drinking.response.beliefs import Beliefs
from pyragym.agents.drinking.response.search import LocalBestResponse
from pyragym.envs.compiled.jit import take_states
from pyragym.envs.core.cards import ALL_CARDS, rank_of
from pyragym.envs.drinking import events
from pyragym.envs.drinking.state import CALL, DRINK, FIRST_CLAIM, FIRST_SHOW, PASS
from pyragym.envs.games import Game
from pyragym.eval.analysis.responses import Contest
from support.games import keys, positions, step
from support.tables import act, scramble_secrets, table


def test_there_are_1820_hands():
    assert len(set(hands.every_hand(13, 4))) == 1820


def alike_games(game, agent, actions, count):
    """By rejection: the games that look alike to seat 0, with `agent` making the others' moves."""
    rng, size = np.random.default_rng(0), 4 * game.options["ranks"]
    deck = [*(4 + rng.permutation(size)), *ALL_CARDS[size:]]
    decks, hand = np.tile(deck, (count, 1)), game.options["hand"]
    flips = game.players * hand + np.arange(3)
    secret = np.setdiff1d(np.arange(hand, size), flips)
    decks[:, secret] = rng.permuted(decks[:, secret], axis=1)
    states = game.deal_decks(decks, rng.integers(2**63, size=count))
    streams = rng.integers(2**63, size=count).astype(np.uint64)
    for action in actions:
        fits = (agent.act(game.views(states), streams) == action) | (states["seat"] == 0)
        states, streams = take_states(states, np.flatnonzero(fits)), streams[fits]
        step(game, states, np.full(len(states), action))
    seen = [row.tobytes() for row in game.observe(states, events.HISTORY)[0]]
    commonest = Counter(seen).most_common(1)[0][0]
    return take_states(states, np.flatnonzero([each == commonest for each in seen]))


def last_hand(states):
    return Counter(map(bytes, np.sort(rank_of(states["hands"][:, states["players"][0] - 1]))))


SHOWS = [FIRST_CLAIM, CALL, FIRST_SHOW]
CASES = {
    "claims and passes": ("odds", {}, [PASS, FIRST_CLAIM, DRINK, PASS, PASS]),
    "a secret style": (
        "mixed",
        {},
        [FIRST_CLAIM, DRINK, FIRST_CLAIM, DRINK, PASS, *SHOWS[:1], DRINK],
    ),
    "a show": ("odds", {}, [PASS, *SHOWS, PASS, PASS]),
    "a show with slips": ("odds", {"recall": 0.4}, [PASS, PASS, PASS, *SHOWS]),
    "a card replaced": ("odds", {"replace_shown": True}, [PASS, PASS, PASS, *SHOWS]),
    "three seats": (
        "odds",
        {"players": 3, "hand": 2},
        [PASS, PASS, FIRST_CLAIM, DRINK, *[PASS] * 3],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "changes", "actions"), CASES.values(), ids=CASES)
def test_hands_are_believed_in_as_often_as_the_policy_comes_there_with_them(name, changes, actions):
    options = pyragym.make_game("drinking-bluff", players=2, hand=3, rows=3).options
    game = Game("drinking-bluff", options | {"ranks": 6, "copies": 4} | changes)
    agent = pyragym.make_agent(name, game)
    alike = alike_games(game, agent, actions, 150_000)
    beliefs = Beliefs(game, agent.secret_mixture() or [agent])
    stories = game.resample(game.views(alike, np.zeros(8, int)), keys(8))

    def fit(likelihoods):
        counts = (
            last_hand(alike),
            last_hand(beliefs.sample(likelihoods, stories, 4000, keys(1)[0])[0]),
        )
        columns = [[each[hand] for each in counts] for hand in counts[0] | counts[1]]
        return stats.chi2_contingency([each for each in columns if sum(each) >= 20]).pvalue

    likelihoods = np.ones(beliefs.shape, np.float32)
    assert fit(likelihoods) < 1e-6, "chance alone does not explain these hands"
    beliefs.update(likelihoods, stories[:1], 0)
    assert fit(likelihoods) > 1e-3


@pytest.mark.slow
def test_a_style_is_drawn_for_a_seat_that_has_shown_every_card():
    game = pyragym.make_game("drinking-small")
    mixed = pyragym.make_agent("mixed", game)
    states = game.deal(np.arange(1))
    for action in [PASS, *SHOWS]:
        step(game, states, np.array([action]))
    stories = game.resample(game.views(states, np.zeros(8, int), seats=np.zeros(8, int)), keys(8))
    beliefs = Beliefs(game, mixed.secret_mixture())
    _, styles = beliefs.sample(np.ones(beliefs.shape, np.float32), stories, 4000, keys(1)[0])
    assert np.bincount(styles[:, 1], minlength=4) == pytest.approx([1000] * 4, abs=120)


def test_a_seat_tracks_its_own_slots_by_bayes_rule():
    env = table(["259", "AA3"], "96688Q", recall=0.7)
    act(env, "pass", "pass")
    game = pyragym.make_game("drinking-bluff", players=2, hand=3, rows=3, recall=0.7)
    worlds = game.resample(env.view("player_0").repeated(4000), keys(4000))
    by_slot = (rank_of(worlds["hands"][:, 0, :3]) == 9).mean(axis=0)
    assert by_slot == pytest.approx([0.17, 0.17, 0.8 * 0.8 + 2 * 0.1 * 0.1], abs=0.02)


@pytest.mark.parametrize("whole_game", [False, True])
def test_compiled_playouts_are_those_of_agents_that_are_shown_views(whole_game):
    game = pyragym.make_game("drinking-memory", claims_per_card=2, replace_shown=True)
    own, other = (pyragym.make_agent(name, game) for name in ("solid", "tips"))
    view = game.views(positions(game, 1, "odds"), np.full(20, 30))
    worlds, actions = game.resample(view, keys(20)), np.flatnonzero(game.masks(view)[0])
    arguments = [other], worlds, np.zeros((20, 8), int), actions, whole_game
    compiled = playouts.play_out(own, *arguments)
    own.chooser = lambda: None
    assert np.array_equal(playouts.play_out(own, *arguments), compiled) and compiled.std() > 0


def test_no_choice_depends_on_a_hidden_card():
    game = pyragym.make_game("drinking-memory", players=3, give_take=True, replace_shown=True)
    odds, states = pyragym.make_agent("odds", game), positions(game, 1, "odds")
    agent, twins = (
        LocalBestResponse(odds, odds, 16, True),
        scramble_secrets(states, states["seat"], np.random.default_rng(0)),
    )
    mine, others = (
        agent.decide_afresh(game.views(each), keys(len(states)))[0] for each in (states, twins)
    )
    assert np.array_equal(mine, others)
    assert not np.allclose(mine, odds.decide_afresh(game.views(states), keys(len(states)))[0])


@pytest.mark.slow
def test_it_finds_the_exact_gain_against_odds_in_the_small_game():
    odds = pyragym.make_agent("odds", "drinking-small")
    search = LocalBestResponse(odds, odds, 256, True)
    (row,) = pyragym.evaluate("drinking-small", search, 2000, against=odds, baseline=odds)["agents"]
    assert 0.4 < row["low"] < pyragym.nash_conv("drinking-small", odds)["gain"] < row["high"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "name", "worlds", "whole_game"),
    [
        ("drinking-small", "odds", 256, True),
        ("drinking-medium", "odds", 2, True),  # so few worlds flatter the moves that they choose
        ("drinking-medium", "tips", 16, False),  # and the turn alone misses a reputation
    ],
)
def test_its_own_account_of_its_gain_agrees_with_its_payoffs(preset, name, worlds, whole_game):
    target = pyragym.make_agent(name, preset)
    search = LocalBestResponse(target, target, worlds, whole_game)
    contest = Contest(target, 1, lambda _status: None)
    own = contest._improvement(search, target, "test", 600)
    search._knows_advantages = False
    played = contest._improvement(search, target, "validation", 2000)
    assert abs(own.mean - played.mean) < math.hypot(own.high - own.mean, played.high - played.mean)
    assert 600 * (own.high - own.low) ** 2 < 2000 * (played.high - played.low) ** 2 / 2


def test_it_keeps_no_account_against_an_agent_that_it_models_only_roughly():
    own, odds = (pyragym.make_agent(a, "drinking-small") for a in (lambda view, rng: None, "odds"))
    searches = [LocalBestResponse(target, odds, 4, True) for target in (own, odds)]
    assert [len(each.count_conduct(each.initial_memory(1))) for each in searches] == [0, 1]


@pytest.mark.slow
def test_tracking_the_slots_gains_against_solid():
    setup = {"against": "solid", "baseline": "solid"}
    assert pyragym.evaluate("drinking-memory", "tracker", 4000, **setup)["agents"][0]["low"] > 0.1
