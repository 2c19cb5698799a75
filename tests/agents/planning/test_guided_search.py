"""A search with other guides than `best`, and the values that agents state."""

from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import pyragym
from pyragym.agents import Agent, BatchPolicy, search
from pyragym.agents.built_in import is_built_in
from pyragym.agents.planning import guides
from pyragym.agents.planning.exact import are_hopeless
from pyragym.agents.spec import parse_agent
from pyragym.envs.compiled.jit import copy_states
from support.cli import cli_error, cli_json
from support.games import keys, positions, step
from support.runs import tiny_run

GAME = pyragym.make_game("tripeaks-wrap")
GUIDE_FILE = """
import numpy as np

class FewerCards:
    observation = "compact"

    def __call__(self, observations, masks):
        return masks.cumsum(axis=1).argmax(axis=1)  # it draws whenever it can

    def values(self, observations):
        cards, stock = np.count_nonzero(observations[:, :28], axis=1), observations[:, 29]
        return 1 / (1 + np.exp((cards - 1.3 * stock) / 3))
"""


def fewer_cards():
    names = {}
    exec(GUIDE_FILE, names)
    return names["FewerCards"]()


class InPython(Agent):
    """`best`, as someone's own agent would give its values."""

    def __init__(self, game):
        super().__init__("in Python", game)
        self.best, self.batches = pyragym.make_agent("best", game), []

    def decide(self, views, keys, memory):
        self.batches.append(len(views))
        return self.best.decide(views, keys, memory)

    def action_values(self, views):
        self.batches.append(len(views))
        return self.best.critic.action_values(views)


@pytest.mark.parametrize("preset", ["tripeaks-wrap", "pyramid-microsoft"])
def test_batches_grow_the_same_trees_as_compiled_code(preset, monkeypatch):
    game = pyragym.make_game(preset)
    views, guide = game.views(positions(game, 4, "tips")), InPython(game)
    compiled = guides.search_compiled(guide.best, views, 200, True)
    assert guides.search_in_batches(guide, views, 200, True) == pytest.approx(compiled, abs=1e-6)
    assert np.mean(guide.batches) > 50 and not np.allclose(compiled, guide.action_values(views))
    monkeypatch.setattr(guides, "_BATCH", 1)
    monkeypatch.setattr(guides, "_NODES_AT_ONCE", 100_000)
    assert guides.search_in_batches(guide, views, 200, True) == pytest.approx(compiled, abs=1e-6)


def test_a_moves_value_is_the_mean_over_the_positions_that_it_leads_to():
    guide, views = fewer_cards(), GAME.views(positions(GAME, 2, "tips"))[::7].copy()
    values = BatchPolicy(guide, GAME).action_values(views)
    for row, action in np.argwhere(GAME.masks(views)):
        worlds = GAME.resample(copy_states(views[[row] * 2000]), keys(2000))
        step(GAME, worlds, [action] * 2000)
        judged = guide.values(GAME.observe(worlds, GAME.encoding("compact"))[0])
        sampled = np.where(worlds["legal"], judged, worlds["cards_left"] == 0).mean()
        assert values[row, action] == pytest.approx(sampled, abs=0.02)
    assert not values[~GAME.masks(views)].any()


def test_a_search_goes_by_the_values_of_a_policy_of_ones_own(here):
    Path("guide.py").write_text(GUIDE_FILE)
    alone = "policy:guide.py:FewerCards"
    result = cli_json(
        "eval", GAME.preset, f"search:40:guide={alone}", "--baseline", alone, "--deals", 300
    )
    assert result["agents"][0]["difference_low"] > 0.2
    as_object = pyragym.evaluate(GAME, search(fewer_cards(), GAME, 40), 300)
    assert as_object["agents"][0]["mean"] == result["agents"][0]["mean"]


@pytest.mark.slow
@pytest.mark.parametrize("run", [{"algo": "value"}, {"algo": "ppo"}, {"network": "mlp"}], ids=str)
def test_any_kind_of_run_can_guide(run, here):
    tiny_run("run", GAME.preset, **run)
    views = GAME.views(positions(GAME, 30, "tips"))
    views = views[views["unseen"][:, 1:].sum(axis=1) == 2]  # where a search reaches the end
    exact = pyragym.make_agent("search:5000", GAME).action_values(views).max(axis=1)
    guided = pyragym.make_agent("search:5000:guide=run", GAME).action_values(views).max(axis=1)
    alone = pyragym.make_agent("run", GAME).action_values(views).max(axis=1)
    assert abs(guided - exact).mean() < abs(alone - exact).mean() / 2


@pytest.mark.parametrize("name", ["best", "search:300"])
def test_values_are_by_name_and_agree_with_the_choice(name):
    env, agent = pyragym.make_env(GAME).unwrapped, pyragym.make_agent(name, GAME)
    env.reset(options={"deal": 3})
    values = agent.values(env.view())
    assert set(values) == set(env.legal_moves().values()) and len(values) > 1
    assert all(0 < value < 1 for value in values.values())
    assert agent.chances(env.view())[max(values, key=values.get)] == 1


def test_a_list_of_views_is_valued_in_one_batch():
    envs, guide = gym.make_vec("pyragym/TriPeaks-v0", 8, preset=GAME.preset), InPython(GAME)
    _, info = envs.reset(seed=0)
    while info["action_mask"].any(axis=1).all():  # until one game is over
        *_, info = envs.step(info["action_mask"].argmax(axis=1))
    views = envs.views()
    values = guide.values(views)
    assert guide.batches == [sum(bool(view.moves) for view in views)]
    assert np.array_equal(values > 0, info["action_mask"] == 1)
    for view, row in zip(views, values, strict=True):
        assert guide.values(view) == {move.name: row[move.action] for move in view.moves}
    assert guide.values([]).shape == (0, GAME.action_count)
    with pytest.raises(pyragym.UserError, match="needs a view"):
        guide.values([views[0], values[0]])


def test_where_nothing_is_hidden_the_values_of_search_are_exact():
    env = pyragym.make_env("black-hole").unwrapped
    env.reset(options={"deal": 1})
    values = pyragym.make_agent("search", "black-hole").values(env.view())
    assert values == pyragym.solve(env, fair=True).chances


def test_search_plays_the_endgames_of_golf_exactly():
    game = pyragym.make_game("golf-wrap")
    views = game.views(positions(game, 4, "tips"))
    views = views[views["moves"] >= 26]
    searched, exact = (
        pyragym.make_agent(n, game).action_values(views) for n in ("search", "optimal")
    )
    assert searched == pytest.approx(exact, abs=1e-6) and ((exact > 0) & (exact < 1)).any()


def test_a_position_that_counting_shows_lost_costs_no_solve_and_no_guide(monkeypatch):
    game = pyragym.make_game("golf")
    views, guide = game.views(positions(game, 10)), InPython(game)
    lost = views.take(np.flatnonzero(are_hopeless(game, views) & (views["legal"] != 0)))
    assert (
        len(lost) > 50 and not pyragym.make_agent("optimal", game).action_values(lost[-50:]).any()
    )
    monkeypatch.setattr("pyragym.agents.updown.optimum._solve", None)
    monkeypatch.setattr("pyragym.agents.planning.search.known_optimum", None)
    assert not search(guide, game).action_values(lost).any() and guide.batches == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tripeaks search:guide=clairvoyant", "cannot guide a search"),
        ("tripeaks search:guide=", "write search:NODES:guide=AGENT"),
        ("tripeaks search:guide=search:5", "an agent that is no search"),
        ("tripeaks search:0:guide=best", "search:NODES must be a whole number"),
        ("tripeaks search:guide=bset", "did you mean 'best'"),
        ("drinking-bluff search:guide=best", "a search is for a solitaire"),
    ],
)
def test_a_bad_guide_gets_one_line(arguments, message):
    assert message in cli_error("eval", *arguments.split(), "--deals", 3)


@pytest.mark.parametrize("values", [[0.5], np.nan, 1.5, -1, "high"], ids=str)
def test_values_that_are_no_chances_are_refused(values):
    guide = fewer_cards()
    guide.values = lambda rows: values if values == [0.5] else np.full(len(rows), values)
    with pytest.raises(pyragym.UserError, match="must be a chance of winning"):
        pyragym.evaluate(GAME, search(guide, GAME), 3)


def test_a_stored_name_cannot_run_code_as_a_guide():
    name = "search:9:guide=policy:evil.py:make"
    assert parse_agent(name).runs_code and not is_built_in(name, GAME)
    assert is_built_in("search:9:guide=best", GAME) and not is_built_in("search:guide=run", GAME)
