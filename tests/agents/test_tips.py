import math

import numpy as np
import pytest

import pyragym
from pyragym.agents.families import agents_for
from pyragym.envs.pyramid.rules import pair_action
from support.decks import deck_with, play, start, without_suits
from support.games import every_combination, keys, positions

PYRAMID_ROW = dict(zip(range(21, 28), "2222333", strict=True))


def choices(env, agent):
    """Every move that an agent makes here, over many random streams."""
    views = env.game.views(env.batch.states, np.zeros(64, int))
    actions = pyragym.make_agent(agent, env.game).act(views, keys(64))
    return {int(action): without_suits(env.legal_moves()[action]) for action in actions}


def names(env, agent):
    return set(choices(env, agent).values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "greedy", "floor", "deals"),
    [
        ("tripeaks", 0.138, 0.197, 20_000),
        ("tripeaks-wrap", 0.389, 0.511, 20_000),
        ("pyramid", 0.0035, 0.0040, 100_000),
        ("pyramid-forced", 0.0035, 0.0035, 100_000),
        ("pyramid-relaxed", 0.0069, 0.0120, 100_000),
    ],
)
def test_greedy_agrees_with_an_independent_prototype_and_tips_beats_its_floor(
    game, greedy, floor, deals
):
    measured, tips = pyragym.evaluate(game, ["greedy", "tips"], deals, workers=1)["agents"]
    standard_error = math.sqrt(greedy * (1 - greedy) * (1 / deals + 1 / 300_000))
    assert abs(measured["mean"] - greedy) < 3 * standard_error
    assert tips["mean"] >= floor


@pytest.mark.parametrize(
    ("game", "without_tips", "plain"),
    [
        ("pyramid", "tips:none", "greedy"),
        ("tripeaks", "tips:none", "random"),
        ("tripeaks", "tips:no-rush", "greedy"),
    ],
)
def test_without_tips_the_plain_baseline_is_left(game, without_tips, plain):
    game = pyragym.make_game(game)
    views = game.views(positions(game))
    first, second = (pyragym.make_agent(name, game) for name in (without_tips, plain))
    assert np.array_equal(first.act(views, keys(len(views))), second.act(views, keys(len(views))))


@pytest.mark.parametrize("game", ["pyramid", "tripeaks", "pyramid-microsoft"])
def test_switching_off_any_tip_changes_some_decision(game):
    game = pyragym.make_game(game)
    views = game.views(positions(game, 200, "greedy"))

    def decisions(name):
        return pyragym.make_agent(name, game).act(views, keys(len(views)))

    for tip in agents_for(game).tips.advice:
        assert (decisions(f"tips:-{tip}") != decisions("tips")).any(), tip
        assert (decisions(f"tips:{tip}") != decisions("tips:none")).any(), tip


@pytest.mark.slow
@pytest.mark.parametrize("family", ["pyramid", "tripeaks"])
def test_no_agent_makes_an_illegal_move_under_any_options(family):
    for rules in every_combination(family):
        result = pyragym.evaluate(family, ["random", "greedy", "tips"], 8, rules=rules, workers=1)
        assert [row["illegal_moves"] for row in result["agents"]] == [0, 0, 0]


def test_pyramid_uncover_takes_the_card_that_frees_another():
    env = start("pyramid", deck_with(PYRAMID_ROW | {21: "K", 22: "6", 25: "6", 28: "7"}))
    play(env, "king K")
    frees_slot_15 = pair_action(1, 7)
    assert len(choices(env, "tips:none")) == 2
    assert list(choices(env, "tips:uncover")) == [frees_slot_15]


def test_pyramid_even_takes_the_card_that_blocks_most():
    env = start("pyramid", deck_with(PYRAMID_ROW | {21: "6", 24: "6", 28: "7"}))
    assert list(choices(env, "tips:even")) == [pair_action(3, 7)]


def test_pyramid_stock_first_spends_the_stock_card_on_the_pyramid():
    env = start("pyramid", deck_with(PYRAMID_ROW | {21: "6", 28: "6", 29: "7"}))
    play(env, "draw")
    assert len(choices(env, "tips:none")) == 2
    assert list(choices(env, "tips:stock-first")) == [pair_action(0, 7)]


def test_pyramid_count_keeps_the_last_partner_of_a_buried_card():
    # Three aces lie on the queen at the apex, so only the ace in the stock can ever take it.
    aces_and_queens = {0: "Q", 1: "A", 2: "A", 3: "A", 28: "A", 21: "Q", 50: "Q", 51: "Q"}
    env = start("pyramid", deck_with(PYRAMID_ROW | aces_and_queens))
    assert names(env, "tips:none") == {"pair Q A"}
    assert names(env, "tips:count") == names(env, "tips") == {"draw"}


def tripeaks(bottom_row, waste, **others):
    ranks = dict(zip(range(18, 29), bottom_row + waste, strict=True))
    return start("tripeaks", deck_with(ranks), **others)


def test_tripeaks_uncover_plays_the_card_that_reveals_one():
    env = tripeaks("2399399JJJ", "A")
    play(env, "play 2")
    assert set(choices(env, "tips:no-rush")) == {19, 22}
    assert set(choices(env, "tips:uncover")) == {19}


def test_tripeaks_long_run_starts_the_longer_chain():
    env = tripeaks("4Q6Q7Q8QKK", "5")
    assert names(env, "tips:no-rush") == {"play 4", "play 6"}
    assert names(env, "tips:long-run") == {"play 6"}


def test_tripeaks_spare_draws_past_a_card_only_when_it_comes_first():
    game = pyragym.make_game("tripeaks")
    views = game.views(positions(game, 200, "greedy"))
    could_play = np.bitwise_count(views["legal"]) > 1

    def early_draws(name):
        actions = pyragym.make_agent(name, game).act(views, keys(len(views)))
        return np.count_nonzero(could_play & (actions == game.notation.first_draw))

    assert early_draws("tips:spare=first") > 0
    assert early_draws("tips:spare=second") == early_draws("tips:-spare") == 0


def test_tripeaks_a_played_card_is_worth_something_without_long_run():
    result = pyragym.evaluate("tripeaks", "tips:-long-run", 2000, baseline="greedy")
    assert result["agents"][0]["difference_low"] > 0


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("tips:uncovr", "did you mean 'uncover'"),
        ("tips:count", "unknown tip 'count'"),
        ("tips:", "unknown tip ''"),
        ("tips:uncover,-spare", "not both"),
        ("tips:spare=frist", "did you mean 'first'"),
        ("tips:uncover=first", "only one reading"),
    ],
)
def test_a_bad_choice_of_tips(name, message):
    with pytest.raises(pyragym.UserError, match=message):
        pyragym.make_agent(name, "tripeaks")
