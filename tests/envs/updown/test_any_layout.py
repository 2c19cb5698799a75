"""Random layouts and the worst ones. `test_bounds.py` runs these with every index checked."""

import copy
import functools
import math
import random

import numpy as np
import pytest

import pyragym
from pyragym.agents.core.limits import Limits
from pyragym.agents.families import move_features
from pyragym.agents.planning.solver import solve_state
from pyragym.agents.updown.counting import is_level_hopeless
from pyragym.envs.compiled.jit import entry
from pyragym.envs.core.cards import format_deck
from support.decks import ALL_CARDS, deck_with
from support.games import positions, step
from support.levels import WORST_LAYOUTS, level_of, random_layout
from support.lockstep import play_in_lockstep
from support.solitaire_models import LevelModel


def levels(count):
    rng = random.Random(0)
    layouts = [*WORST_LAYOUTS * 2, *(random_layout(rng) for _ in range(count))]
    return [level_of(layout, rng) for layout in layouts]


@pytest.mark.slow
def test_the_rules_agree_with_the_plain_model():
    rng = random.Random(1)

    def mostly_play(_env, legal):
        return rng.choice(legal[:-1] if len(legal) > 1 and rng.random() < 0.9 else legal)

    wins = [play_in_lockstep(game, rng.sample(ALL_CARDS, 52), mostly_play) for game in levels(150)]
    assert 10 <= sum(wins) < len(wins) / 2


def test_observations_stay_in_their_space_and_features_are_finite():
    most_free = most_turning = 0
    for game in levels(20):
        states = positions(game, 10, "greedy")
        for encoding in game.family.encodings:
            observations, space = game.observe(states, encoding)[0], encoding.space()
            assert ((space.low <= observations) & (observations <= space.high)).all()
        features = move_features(game, 2)
        rows = features.describe(game.views(states)).features
        assert np.isfinite(rows).all()
        free = encoding.split(observations)["free"].sum(axis=1)
        turning = rows[:, features.phrases().index("cards that the move turns up")]
        most_free, most_turning = max(most_free, *free, 0), max(most_turning, *turning, 0)
    assert (most_free, most_turning) == (51, 3)


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["tips", "best", "search:3000"])
def test_the_players_finish_every_game_legally(agent):
    for game in levels(5):
        player = pyragym.make_agent(agent, game)
        if agent.startswith("search"):
            player.limits = Limits(nodes=10_000)
        (row,) = pyragym.evaluate(game, player, 2, baseline=player)["agents"]
        assert row["illegal_moves"] == 0


def fewest_moves(model):
    """Every move of the plain model, merging only positions that are just the same."""
    known = {}

    def fewest_from(model):
        key = frozenset(model.layout), model.waste[-1][0], len(model.stock)
        if key not in known:
            known[key] = 0 if model.won() else math.inf
            for move in model.moves():
                after = copy.copy(model)
                after.waste, after.stock = model.waste[-1:], list(model.stock)
                after.play(move)
                known[key] = min(known[key], 1 + fewest_from(after))
        return known[key]

    return fewest_from(model)


@functools.cache
def small_games():
    """Dealt from few ranks, so that they are full of choices. Each with its shortest win."""
    rng, found = random.Random(2), []
    for _ in range(1500):
        game = level_of(random_layout(rng, 3, 10), rng)
        game.options["stock"] = rng.randint(0, 8)
        ranks = rng.choice(["A23", "A234", "KA2", "QKA2", "A2345", "A24KQ", "JQK", "TJQK"])
        deck = sorted(rng.sample(ALL_CARDS, 52), key=lambda card: card[0] not in ranks)
        states = game.deal_decks(np.array([[ALL_CARDS.index(card) + 4 for card in deck]]), [0])
        found.append((game, states, fewest_moves(LevelModel(deck, **game.options))))
    return found


@pytest.mark.slow
def test_the_solver_agrees_with_brute_force():
    for game, states, fewest in small_games():
        where = game.options, format_deck(states["cards"][0])
        verdict, shortest = solve_state(game, states), solve_state(game, states, shortest=True)
        assert verdict.solvable == (fewest < math.inf), where
        assert (len(shortest.actions) or math.inf) == fewest, where
    assert 0.25 < np.mean([fewest < math.inf for _, _, fewest in small_games()]) < 0.75


def test_where_plays_are_forced_a_loose_card_may_have_to_go_first():
    # The other 5 would uncover the 4 and force it out, long before the 3 is free to follow it.
    deck = deck_with(dict(enumerate("435K56Q6")))
    solution = pyragym.solve("o o\no o o", deck=deck, rules={"stock": 2, "must_remove": True})
    assert solution.actions == [4, 51, 3, 51, 2, 0, 1]


@entry
def hopeless(views):
    return is_level_hopeless(views[0])


def test_counting_gives_up_no_game_that_can_be_won_and_many_that_cannot():
    given_up = 0
    for game, first, fewest in small_games():
        given_up += hopeless(game.views(first))
        states = first.copy()
        for action in solve_state(game, first).actions:
            assert not hopeless(game.views(states)), (game.options, fewest)
            step(game, states, [action])
    assert given_up > 50
