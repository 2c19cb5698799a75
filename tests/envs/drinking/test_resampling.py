"""Whole tables from a view: none that does not fit, and each as often as chance would deal it."""

import itertools
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import pyragym
from pyragym.envs.compiled.jit import take_states
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.core.cards import ALL_CARDS
from pyragym.envs.drinking.state import CALL, DRINK, FIRST_CLAIM, FIRST_SHOW, PASS
from pyragym.envs.games import Game
from support.games import keys, positions, same, step
from support.tables import scramble_secrets, table_options


@settings(max_examples=40)
@given(table_options(), st.integers(0, 7))
def test_a_world_gives_the_same_view_and_holds_each_card_once(options, seat):
    game = pyragym.make_game("drinking-bluff", **options)
    states = take_states(all_states := positions(game, 1), np.arange(len(all_states))[::-9].copy())
    seats = np.full(len(states), seat % game.players)
    views = game.views(states, seats=seats)
    worlds = game.resample(views, keys(len(views)))
    assert same(game.views(worlds, seats=seats), views)
    assert np.array_equal(worlds["legal"], states["legal"])
    twins = game.views(scramble_secrets(states, seats, np.random.default_rng(0)), seats=seats)
    assert same(game.resample(twins, keys(len(views))), worlds)
    for world in worlds:
        cards = [*world.hands.ravel(), *world.pyramid, *world.cards[world.reserve :]]
        discards = set(world.shown.ravel()) - set(cards)
        assert sorted([*filter(None, cards), *discards - {0}]) == ALL_CARDS.tolist()
        assert len(discards - {0}) == world.discarded.sum()
        assert np.array_equal(np.sort(world.hands), np.sort(world.pictures))


def small_table(**changes):
    """With a deck so small that every deal can be counted."""
    options = pyragym.make_game("drinking-bluff").options | {"players": 2, "hand": 2, "rows": 3}
    return Game("drinking-bluff", options | {"ranks": 3, "copies": 4} | changes)


def as_keys(*parts):
    return [row.tobytes() for row in np.hstack([part.reshape(len(part), -1) for part in parts])]


def secrets(states):
    return as_keys(*(states[field] for field in ("hands", "pictures", "lacked", "pyramid")))


def sides(states):
    """Secrets are too many to count whole, so: all hands' ranks, and each seat's own story."""
    hands, pictures = states["hands"] >> 2, states["pictures"] >> 2
    seats = range(states["players"][0])
    stories = [as_keys(hands[:, s], pictures[:, s], states["lacked"][:, :, s]) for s in seats]
    return [as_keys(np.sort(hands)), *stories]


def play_all(game, decks, actions):
    luck = random_bits(np.ones(1, np.uint64), np.arange(len(decks)))
    states = game.deal_decks(decks, luck)
    for action in actions:
        step(game, states, np.full(len(states), action))
    return take_states(states, np.flatnonzero(~states["forfeited"]))


def by_view(game, states):
    """By brute force: the states that look alike to seat 0, the largest group first."""
    views, rows = game.views(states, seats=np.zeros(len(states), int)), defaultdict(list)
    for row, view in enumerate(views.view(f"V{views.itemsize}").tolist()):
        rows[view].append(row)
    groups = sorted(rows.values(), key=len, reverse=True)
    return [take_states(states, np.array(group)) for group in groups[:4]]


def worlds_like(game, states, count):
    views = game.views(states, np.zeros(count, int), np.zeros(count, int))
    return game.resample(views, keys(count))


def whole(deck):
    return [*deck, *(card for card in ALL_CARDS.tolist() if card not in deck)]


# One seat's turn. A claim is against the next seat.
PASSES, DRUNK = [PASS], [FIRST_CLAIM, DRINK]


def shows(slot):
    return [FIRST_CLAIM, CALL, FIRST_SHOW + slot]


@pytest.mark.parametrize("actions", [[], DRUNK + PASSES, PASSES + shows(0), shows(0) + DRUNK * 3])
def test_on_the_small_game_every_possible_deal_is_equally_likely(actions):
    game = pyragym.make_game("drinking-small")
    decks = np.array([whole(deck) for deck in itertools.permutations([4, 5, 8, 9, 12, 13])])
    for alike in by_view(game, play_all(game, decks, actions)):
        exact, drawn = Counter(secrets(alike)), Counter(secrets(worlds_like(game, alike, 3000)))
        assert drawn.keys() == exact.keys() and len(set(exact.values())) == 1
        assert stats.chisquare(list(drawn.values())).pvalue > 0.0001


TAKE = {"players": 3, "give_take": True}
REPLACE = {"replace_shown": True, "ranks": 4}
# The changes to the table, the turns played, and the places in the deck of seat 0's own cards.
CASES = {
    "slips": ({"hand": 3, "recall": 0.6}, [shows(0), shows(1), shows(1), shows(0)], [0, 1, 2]),
    "second claims": (
        {"hand": 3, "recall": [0.3, 0.8], "claims_per_card": 2},
        [DRUNK, shows(2), DRUNK, shows(0), PASSES, shows(1)],
        [0, 1, 2],
    ),
    "take rows": (TAKE | {"ranks": 4, "recall": 0.7}, [PASSES, shows(0), *[PASSES] * 7], [0, 1]),
    "own cards replaced": (
        REPLACE | {"hand": 3, "recall": 0.5},
        [shows(0), PASSES, shows(1), PASSES, PASSES],
        [0, 1, 2, 12, 13],
    ),
    "replaced around take rows": (
        TAKE | REPLACE | {"recall": 0.7},
        [PASSES, shows(0), *[PASSES] * 8, shows(1)],
        [0, 1],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("changes", "turns", "own"), CASES.values(), ids=CASES)
def test_worlds_are_as_frequent_as_the_games_that_look_the_same(changes, turns, own):
    game, rng = small_table(**changes), np.random.default_rng(0)
    actions, size = [action for turn in turns for action in turn], 4 * game.options["ranks"]
    deck = whole((4 + rng.permutation(size)).tolist())
    # So that many games look alike, all have the same flips and the same cards for seat 0.
    decks = np.tile(deck, (60_000, 1))
    shuffles = [whole((4 + rng.permutation(size)).tolist()) for _ in range(200)]
    last_flip = play_all(game, np.array(shuffles), actions)["flip"].min()
    flips = game.players * game.options["hand"] + np.arange(last_flip + 1)
    for places in (own, np.setdiff1d(np.arange(size), [*flips, *own])):
        decks[:, places] = rng.permuted(decks[:, places], axis=1)
    for alike in by_view(game, play_all(game, decks, actions)):
        pairs = zip(sides(alike), sides(worlds_like(game, alike, 8000)), strict=True)
        tables = [side_by_side(Counter(found), Counter(drawn)) for found, drawn in pairs]
        assert max(table.shape[1] for table in tables) > 3
        assert min(stats.chi2_contingency(table).pvalue for table in tables) > 0.0001


def side_by_side(one, other):
    """With all that is rare in one column."""
    both = one + other
    common = [key for key in both if both[key] * one.total() >= 5 * both.total()]
    rare = both.keys() - common
    table = [
        [*(counts[key] for key in common), sum(counts[key] for key in rare)]
        for counts in (one, other)
    ]
    return np.array(table)[:, : len(common) + bool(rare)]
