import numpy as np
import pytest

import pyragym
from pyragym.agents import Agent, BatchPolicy
from pyragym.agents.core.agent import Decision
from pyragym.agents.drinking import cfr
from pyragym.agents.drinking.tree import public_tree
from pyragym.envs.core.cards import rank_of
from pyragym.envs.drinking import events
from pyragym.envs.drinking.state import CALL, DRINK
from pyragym.eval.analysis import nash_conv
from pyragym.eval.analysis.nash_conv import exploitability, judge, strategy_of
from pyragym.eval.matches.play import play_deals
from support.cli import cli, cli_json
from support.games import keys, positions

SMALL, MEDIUM = "drinking-small", "drinking-medium"
GAME = pyragym.make_game(SMALL)

# Compiling the tree takes seconds, so one process runs all of these.
pytestmark = pytest.mark.xdist_group("small game")


def solve(agent):
    return exploitability(GAME, pyragym.make_agent(agent, GAME))


def histories(views):
    return [row.tobytes() for row in GAME.observe(views, events.HISTORY)[0]]


def test_the_tree_has_every_information_state_once_and_as_play_shows_it():
    by_history = {}
    for _, views in public_tree(SMALL).walk():
        by_history |= zip(histories(views), views.copy(), strict=True)
    assert len(by_history) == len(public_tree(SMALL)) == 78_690
    played = GAME.views(positions(GAME, 30))
    for history, view in zip(histories(played), played, strict=True):
        for field in set(played.dtype.names) - {"reserve"}:
            has_suits = field in ("pyramid", "pictures", "received", "last_shown", "shown")
            ours, theirs = (each[field] for each in (by_history[history], view))
            assert np.array_equal(*map(rank_of if has_suits else np.asarray, (ours, theirs)))


def test_a_view_of_the_tree_holds_no_card_twice_so_worlds_can_be_drawn_from_it():
    for _, views in public_tree(SMALL).walk():
        worlds = GAME.resample(views[::50].copy(), keys(len(views[::50])))
        cards = np.hstack([worlds["hands"][:, :2, 0], worlds["pyramid"][:, :3]])
        assert (np.diff(np.sort(cards)) > 0).all()


def test_random_has_nash_conv_7_6():
    result = cli_json("exploit", SMALL, "random")
    assert result["nash_conv"] == pytest.approx(7.6) and result["gain"] == pytest.approx(3.8)
    assert result["values"] == pytest.approx([0, 0]) and result["exact"]
    assert "NashConv 7.6000 (exact)" in cli("exploit", SMALL, "random").out


def test_cfr_is_an_equilibrium_and_its_solver_finds_one_again():
    shipped, table = pyragym.make_agent("cfr", GAME), cfr.solve_to_table(SMALL, iterations=50)
    assert 0 <= solve(shipped).nash_conv < 0.005
    assert np.array_equal(table["gaps"].cumsum(), shipped._keys)
    shipped._chances = table["chances"]
    assert 0.005 < solve(shipped).nash_conv < 0.1


def assert_values_agree_with_play(preset, first, second):
    tree, game = public_tree(preset), pyragym.make_game(preset)
    agents = [pyragym.make_agent(name, game) for name in (first, second)]
    strategies = (strategy_of(agent, tree)[0] for agent in agents)
    exact = judge(tree, np.where(tree.seats[:, None] == 0, *strategies))[0][0]
    payoffs = play_deals(game, agents, range(40_000), 0).payoffs[:, 0]
    assert abs(payoffs.mean() - exact) < 3 * payoffs.std() / np.sqrt(len(payoffs))


@pytest.mark.parametrize("name", ["cfr", "mixed", "tips"])
def test_exact_values_agree_with_play(name):
    """`tips` adapts, so a secret style must be blended rightly over the whole game."""
    assert_values_agree_with_play(SMALL, name, "tips")


@pytest.mark.slow
def test_the_medium_game_has_the_size_counted_apart_and_an_equilibrium():
    """The count is from a recursion over which cards have been shown, with no tree."""
    assert len(public_tree(MEDIUM)) == 5_926_308
    assert_values_agree_with_play(MEDIUM, "random", "tips")
    assert 0 <= pyragym.nash_conv(MEDIUM, "cfr")["nash_conv"] < 0.002


class CallsOnce(Agent):
    """It calls only until it has called, by its memory or else by the view's own count."""

    def __init__(self, by_memory):
        super().__init__("calls once", GAME)
        self.by_memory = by_memory

    def initial_memory(self, games):
        return np.zeros(games, bool) if self.by_memory else None

    def decide(self, views, keys, memory):
        chances = GAME.masks(views).astype(float)
        has_called = memory if self.by_memory else views["calls"][range(len(views)), views["seat"]]
        chances[:, CALL] *= has_called == 0
        chances[:, DRINK] *= has_called != 0
        after = memory | (chances[:, CALL] > 0) if self.by_memory else None
        return Decision(chances / chances.sum(axis=1, keepdims=True), None, after)


def test_an_agent_comes_to_each_infoset_with_its_memory_of_the_way_there():
    assert solve(CallsOnce(True)).nash_conv == pytest.approx(solve(CallsOnce(False)).nash_conv)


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


def test_a_full_game_is_refused():
    with pytest.raises(pyragym.UserError, match="too large"):
        pyragym.nash_conv("drinking-bluff", "odds")


def test_progress_is_reported_as_the_agent_is_asked():
    shares = []
    pyragym.nash_conv(SMALL, "odds", progress=lambda share, _: shares.append(share))
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] > 0.9
