"""Each thing that the solver skips, against a search that skips nothing, on small decks."""

import collections
import functools
import os
import random
from pathlib import Path

import numba
import numpy as np
import pytest

import pyragym
from pyragym.agents.klondike import planning, shorthand
from pyragym.agents.planning.solver import solve_state
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.klondike import rules
from support.klondike_model import KlondikeModel

MOST_POSITIONS = 30_000


@numba.njit
def exhaust(states, stack):
    """1 for a win by any moves at all, 0 for none, and -1 if there are too many positions."""
    stack[0], size = states[0], 1
    met = {(0, 0, 0, 0, 0, 0, 0, 0, 0, 0)}
    while size:
        size -= 1
        stack[-1] = stack[size]
        for action in range(rules.ACTIONS - 1, -1, -1):
            if stack[-1].legal >> action & 1:
                stack[size] = stack[-1]
                new, runs = stack[size], stack[size].runs
                new.idle = 0
                rules.step(new, action)
                if new.cards_left == 0:
                    return 1
                piles = runs[0], runs[1], runs[2], runs[3], runs[4], runs[5], runs[6]
                whole = (*piles, new.home, new.remaining, new.cursor * 16 + new.redeals_left)
                if whole not in met:
                    met.add(whole)
                    size += 1
        if len(met) > MOST_POSITIONS:
            return -1
    return 0


@numba.njit
def ask_the_rules(states):
    state = states[0]
    state.idle, state.legal = 0, 1
    state.legal = rules.legal_actions(state)
    return shorthand.aims(state), planning.is_deadlocked(state)


def small_position(game, rng):
    """The lower cards are home, and the rest are dealt to every pile and to the stock."""
    heights = [rng.randrange(3, 10) for _ in range(4)]
    codes = [[4 * rank + suit for rank in range(1, 14)] for suit in range(4)]
    home = [card for suit, height in zip(codes, heights, strict=True) for card in suit[:height]]
    cards = [card for suit in codes for card in suit if card not in home]
    cards.sort(key=lambda card: card + rng.gauss(0, 10))  # low cards tend to lie deep
    piles = [bit_indices(places) for places in rules.PILE_PLACES]
    places, stock = [pile.pop(0) for pile in piles], rng.randrange(len(cards) - 6) * 2 // 3
    while len(places) < len(cards) - stock:
        pile = rng.choice([pile for pile in piles if pile] or [None])
        if pile is None:
            stock = len(cards) - len(places)
        else:
            places.append(pile.pop(0))
    places = places[1:] + list(range(52 - stock, 52))
    places.insert(rng.randrange(len(places)), 0)

    states = game.deal([0])
    state = states[0]
    state["cards"][places + [place for place in range(52) if place not in places]] = cards + home
    state["remaining"], state["home"] = sum(1 << p for p in places), sum(1 << c for c in home)
    state["cursor"], state["seen"] = 52 - rng.randrange(stock + 1), 52
    state["cards_left"] = len(cards)
    for pile, own in enumerate(rules.PILE_PLACES):
        state["runs"][pile] = 1 << int(state["cards"][bit_indices(own & state["remaining"])[-1]])
    return states


@functools.cache
def room(dtype):
    return np.empty(MOST_POSITIONS + 2 * rules.ACTIONS, dtype)


VARIANTS = [
    {},
    {"draw": 1},
    {"spread_stock": False},
    {"spread_stock": False, "draw": 1},
    {"spread_stock": False, "redeals": 1},
    {"spread_stock": False, "redeals": 0, "draw": 1},
]


@pytest.mark.slow
@pytest.mark.parametrize("changes", VARIANTS, ids=str)
def test_no_rule_of_pruning_loses_a_win(changes):
    """A faulty rule shows as a position that is called lost, and most often just as one is lost."""
    game, rng = pyragym.make_game("klondike", **changes), random.Random(0)
    proofs = collections.Counter()
    for _ in range(3000):
        states = small_position(game, rng)
        for _ in range(10):  # a random walk, which also goes where no aim would
            aims, is_deadlocked = ask_the_rules(states)
            if not states[0]["legal"]:
                break
            if not (is_won := solve_state(game, states).solvable):
                assert is_won is False
                verdict = exhaust(states, room(states.dtype))
                assert verdict != 1, game.family.describe(states[0])
                proofs["deadlock" if is_deadlocked else "search" if aims else "stuck"] += (
                    verdict == 0
                )
                break
            states = game.after(states, rng.choice(bit_indices(states[0]["legal"])))
    assert min(proofs["deadlock"], proofs["search"]) > 50


def reference_decks():
    if "PYRAGYM_REFERENCE_DECKS" not in os.environ:
        pytest.skip("PYRAGYM_REFERENCE_DECKS names no folder")
    lines = Path(os.environ["PYRAGYM_REFERENCE_DECKS"], "klondike.txt").read_text().splitlines()
    return [(deck, verdict == "1") for deck, verdict in (line.split("\t") for line in lines)]


@pytest.mark.slow
def test_verdicts_agree_with_another_solver_and_the_model_replays_each_win():
    """`benchmarks/reference_decks.py` goes on until every deck is decided."""
    game, decided = pyragym.make_game("klondike"), 0
    for deck, is_winnable in reference_decks():
        solution = pyragym.solve(game, deck=deck, nodes=200_000)
        assert solution.solvable in (is_winnable, None)
        decided += solution.solvable is not None
        model = KlondikeModel(deck.split(), **game.options)
        for move in solution.moves:
            model.play(move)
        assert model.won() == bool(solution.solvable)
    assert decided > 460


def test_a_solve_says_so_where_it_cannot_decide_or_find_the_shortest():
    assert "unknown" in str(pyragym.solve("klondike", deal=1, nodes=10))
    with pytest.raises(pyragym.UserError, match="shortest"):
        pyragym.solve("klondike", deal=1, shortest=True)


def test_a_stock_that_lies_face_down_has_the_same_winnable_deals():
    spread, classic = (
        [pyragym.solve(preset, deal, nodes=50_000).solvable for deal in range(30)]
        for preset in ("klondike", "klondike-classic")
    )
    assert spread == classic
    assert {True, False} <= set(spread)
