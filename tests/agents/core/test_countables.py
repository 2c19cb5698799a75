"""Each position is counted here on paper, as a person would."""

import numpy as np
import pytest

import pyragym
from pyragym.agents.families import countables_for
from pyragym.envs.drinking import state as table
from pyragym.envs.notation.decks import parse_deck
from pyragym.envs.pyramid import rules as pyramid
from support.decks import deck_with
from support.games import positions, step


def dealt(game, ranks, first_place=0):
    deck = deck_with(dict(enumerate(ranks.replace(" ", ""), first_place)))
    return game.deal_decks(np.array([parse_deck(" ".join(deck))]), np.arange(1))


def counts(game, states, action):
    """Those that are not zero."""
    countables = countables_for(game)
    moves = countables.features.describe(game.views(states))
    (row,) = moves.features[moves.actions == action].tolist()
    return {name: count for name, count in zip(countables.names, row, strict=True) if count}


def test_a_tripeaks_run_and_draw():
    game = pyragym.make_game("tripeaks")
    states = dealt(game, "56TJKKKQQA 4", 18)
    run = {"run": 2, "turns_any": 1, "turned": 1, "beneath": 3 + 5, "extenders": 3 + 4, "plays": 1}
    # The cards left fit 2, 9, T, J, Q and K. The three kings have two queens to go on.
    left = {"ranks_left": 5, "starting_ranks": 6, "starters": 17, "long_starters": 13}
    left |= {"tight_left": 3, "end_ranks_left": 4, "neighbour_covers": 2}
    assert counts(game, states, 18) == run | left
    draw = counts(game, states, 28)
    assert (draw["is_draw"], draw["is_late_draw"], draw["ranks_left"]) == (1, 1, 7)
    assert draw.keys().isdisjoint(run)


def test_a_level_with_a_card_that_nothing_unseen_takes():
    game = pyragym.make_game("level", layout=" ?\no o o o o o", stock=3)
    found = counts(game, dealt(game, "9 2 2 A 2 2 5 4"), 6)
    assert (found["run"], found["run_bottom"], found["dead_left"]) == (1, 1, 1)


def test_a_pyramid_pair_and_draw():
    game = pyragym.make_game("pyramid")
    states = dealt(game, "7 KK KQQ QQJJ JJTTT T99998 66A558K 7")
    move = {"pairs_stock": 1, "leaves_twin": 1, "beneath": 6, "removals": 3}
    # The ace lies on all four queens, and the other 6 on the 7 at the apex.
    left = {"is_hopeless": 1, "pyramid_pairs": 1, "pile_pairs": 1, "stacked_partners": 4 + 1}
    left |= {"unsupplied": 1, "free_ranks": 4, "takers": 6}
    assert counts(game, states, pyramid.pair_action(0, pyramid.STOCK)) == move | left
    draw = counts(game, states, pyramid.DRAW)
    assert (draw["is_draw"], draw["waste_cards"], draw["waste_ready"]) == (1, 1, 1)
    pair = counts(game, states, pyramid.pair_action(4, 5))
    assert (pair["pairs_pyramid"], pair["freed"]) == (1, 1)


def test_a_call_and_a_bluff():
    game = pyragym.make_game("drinking-bluff", players=2)
    states = dealt(game, "QJT2 9876 55Q")
    for action in (table.FIRST_CLAIM, table.CALL, table.FIRST_SHOW, table.PASS, table.FIRST_CLAIM):
        step(game, states, [action])
    flip = {"stake": 1, "flips_left": 13, "flipped": 2, "placed": 2}
    mine = {"you_passed": 1, "your_answers": 1, "your_shyness": -2}
    theirs = {"they_passed": 1, "their_shown": 1, "their_ranks": 1, "their_times_caught": 1}
    theirs |= {"they_never_pass": 1}
    assert counts(game, states, table.CALL) == {"call": 1} | flip | mine | theirs
    for action in (table.DRINK, table.FIRST_CLAIM, table.DRINK):
        step(game, states, [action])
    claim = counts(game, states, table.FIRST_CLAIM)
    assert (claim["true_claim"], claim["your_shown"], claim["your_shyness"]) == (1, 1, 1)
    assert (claim["their_calls"], claim["their_drinks"], claim["their_shyness"]) == (1, 1, -1)
    assert claim.keys().isdisjoint({"bluff", "they_never_call", "they_always_call"})


@pytest.mark.parametrize("preset", ["tripeaks", "tuts-tomb", "drinking-memory"])
def test_each_is_a_small_whole_number_that_sometimes_varies(preset):
    game = pyragym.make_game(preset)
    countables = countables_for(game)
    rows = countables.features.describe(game.views(positions(game, 60))).features
    assert np.array_equal(rows, rows.round()) and abs(rows).max() < 80
    steady = {
        name for name, column in zip(countables.names, rows.T, strict=True) if not np.ptp(column)
    }
    assert steady <= ({"pairs_stock", "pairs_piles"} if preset == "tuts-tomb" else set())
