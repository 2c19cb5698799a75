"""The agent that plays by exact values."""

import pytest

import pyragym
from pyragym.agents import built_in
from pyragym.agents.core.limits import Limits
from support.games import keys, wins
from support.levels import SMALL_GOLF


def test_it_wins_as_often_as_the_solver_says():
    deal = next(n for n in range(99) if 0.3 < pyragym.solve(SMALL_GOLF, n, fair=True).chance < 0.7)
    stocks = SMALL_GOLF.resample(SMALL_GOLF.views(SMALL_GOLF.deal([deal] * 300)), keys(300))
    chance = pyragym.solve(SMALL_GOLF, deal, fair=True).chance
    assert wins(SMALL_GOLF, "optimal", stocks).mean() == pytest.approx(chance, abs=0.08)


def test_its_values_are_those_of_the_solver():
    env = pyragym.make_env("golf-wrap").unwrapped
    env.reset(options={"deal": 1})
    for _ in range(20):
        env.step(min(env.legal_moves()))
    values = pyragym.make_agent("optimal", "golf-wrap").values(env.view())
    assert values == pyragym.solve(env, fair=True).chances and 0 < max(values.values()) < 1


def test_in_a_lost_game_it_goes_on_clearing_cards():
    game = pyragym.make_game("golf", stock=1)
    result = pyragym.evaluate(game, "optimal", 30, baseline="best")
    assert result["agents"][0]["cards_left"] == result["baseline"]["cards_left"] < 34


def test_it_never_guesses(monkeypatch):
    monkeypatch.setattr(built_in, "FAIR_LIMITS", Limits(memory_mb=1))
    game = pyragym.make_game("golf")
    with pytest.raises(pyragym.UserError, match="undecided"):
        pyragym.make_agent("optimal", game).act(game.views(game.deal(range(5))), keys(5))


def test_it_plays_no_game_with_face_down_cards():
    with pytest.raises(pyragym.UserError, match="optimal plays golf"):
        pyragym.make_agent("optimal", "tripeaks")
