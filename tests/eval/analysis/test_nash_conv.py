import numpy as np
import pytest

import pyragym
from pyragym.agents import BatchPolicy
from pyragym.agents.drinking import cfr
from pyragym.agents.drinking.open_spiel import SpielGame
from pyragym.agents.drinking.tree import _deals, _without_suits, small_game_tree
from pyragym.eval.analysis import nash_conv
from pyragym.eval.analysis.nash_conv import exploitability, strategy_of
from pyragym.eval.matches.play import play_deals
from support.cli import cli, cli_json
from support.games import same, step

GAME = pyragym.make_game("drinking-small")

# Building the tree takes seconds, so one process runs all of these.
pytestmark = pytest.mark.xdist_group("small game")


def solve(agent):
    return exploitability(GAME, pyragym.make_agent(agent, GAME))


def test_the_tree_has_the_size_counted_by_hand():
    # 6! / 2!^3 orders of the ranks. Each of six turns is a pass, a drunk claim or a called one.
    levels = small_game_tree().levels
    assert len(levels[0].seats) == 90
    assert sum(np.count_nonzero(level.infosets < 0) for level in levels) == 90 * 3**6


def test_two_nodes_share_a_infoset_only_if_the_acting_seat_sees_the_same():
    tree = small_game_tree()
    states, shared = _deals(GAME), 0
    for depth, level in enumerate(tree.levels):
        if depth:
            states = states.take(level.parents)
            step(GAME, states, level.actions)
        live = np.flatnonzero(states["legal"])
        assert same(_without_suits(GAME.views(states, live)), tree.views[level.infosets[live]])
        shared += len(live) - len(set(level.infosets[live]))
    assert shared, "some nodes do share one"


def test_random_has_nash_conv_7_6():
    result = cli_json("exploit", "drinking-small", "random")
    assert result["nash_conv"] == pytest.approx(7.6)
    assert result["values"] == pytest.approx([0, 0]) and result["exact"]
    assert "NashConv 7.6000 (exact)" in cli("exploit", "drinking-small", "random").out


@pytest.mark.slow
def test_open_spiel_agrees_that_cfr_is_an_equilibrium():
    tree = small_game_tree()
    judged = SpielGame(tree).nash_conv(strategy_of(pyragym.make_agent("cfr", GAME), tree)[0])
    assert solve("cfr").nash_conv == pytest.approx(judged)
    assert 0 <= judged < 0.01


@pytest.mark.slow
def test_the_shipped_table_has_the_form_that_the_solver_writes():
    table, shipped = cfr.solve_to_table(iterations=2), pyragym.make_agent("cfr", GAME)
    assert np.array_equal(table["keys"], shipped._keys)
    shipped._chances = table["chances"]
    assert 0.01 < solve(shipped).nash_conv < 7.5, "two iterations improve on even play"


@pytest.mark.parametrize("name", ["cfr", "mixed", "tips"])
def test_exact_values_agree_with_play(name):
    """`tips` adapts, so a secret style must be blended rightly over the whole game."""
    tree, agents = small_game_tree(), [pyragym.make_agent(n, GAME) for n in (name, "tips")]
    first, second = (strategy_of(agent, tree)[0] for agent in agents)
    strategy = np.where(tree.views["seat"][:, None] == 0, first, second)
    payoffs = play_deals(GAME, agents, range(20_000), 0).payoffs[:, 0]
    exact = nash_conv._value(tree, strategy, 0, responds=False)
    assert abs(payoffs.mean() - exact) < 3 * payoffs.std() / np.sqrt(len(payoffs))


@pytest.mark.slow
def test_own_agents_that_state_their_probabilities_are_solved_exactly():
    even = BatchPolicy(lambda observations, masks: masks, GAME)
    for agent in (even, lambda view, rng: dict.fromkeys(view.moves, 1)):
        found = solve(agent)
        assert found.exact and found.nash_conv == pytest.approx(7.6)


def test_an_agent_that_only_draws_is_sampled_and_labelled_so(monkeypatch):
    class Dice:
        act = pyragym.make_agent("random", GAME).act

    monkeypatch.setattr(nash_conv, "SAMPLES", 10)
    found = solve(Dice())
    assert not found.exact and found.nash_conv == pytest.approx(7.6, abs=0.6)


def test_an_illegal_move_is_named():
    with pytest.raises(pyragym.UserError, match="chose action 21"):
        solve(BatchPolicy(lambda observations, masks: np.full(len(masks), 21), GAME))


def test_progress_is_reported_as_the_agent_is_asked():
    shares, game = [], pyragym.make_game("drinking-small")
    exploitability(game, pyragym.make_agent("odds", game), progress=lambda s, _: shares.append(s))
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] > 0.9
