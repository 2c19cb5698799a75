import os
import runpy
import subprocess
import sys

import numpy as np
import pytest
import torch

import pyragym
from pyragym.train.runs.folder import read_metrics
from support.cli import ROOT, cli_json
from support.decks import deck_with, start
from support.games import positions

EXAMPLES = ROOT / "examples"


def test_stock_maskable_ppo_and_then_eval(here, monkeypatch):
    monkeypatch.setattr("sys.argv", ["maskable_ppo.py", "512"])
    runpy.run_path(str(EXAMPLES / "maskable_ppo.py"))
    (row,) = cli_json("eval", "tripeaks", "sb3:tripeaks.zip", "--deals", 50)["agents"]
    assert row["illegal_moves"] == 0 and row["cards_left"] < 28


def test_the_pettingzoo_loop_plays_a_whole_zero_sum_game():
    payoffs = runpy.run_path(str(EXAMPLES / "pettingzoo_loop.py"))["payoffs"].values()
    assert len(payoffs) == 5 and sum(payoffs) == 0 and any(payoffs)


def test_the_heuristic_beats_greedy():
    agent = f"py:{EXAMPLES / 'heuristic.py'}:free_most"
    result = cli_json("eval", "tripeaks", agent, "--baseline", "greedy", "--deals", 600)
    assert result["agents"][0]["difference_low"] > 0


@pytest.mark.slow
def test_the_tree_search_plays_a_solitaire_and_a_table():
    agent = f"py:{EXAMPLES / 'ismcts.py'}:ismcts:worlds=15,expand_after=5"
    (alone,) = cli_json("eval", "tripeaks", agent, "--baseline", "random", "--deals", 8)["agents"]
    assert alone["illegal_moves"] == 0 and alone["cards_left"] < 8
    result = cli_json("eval", "drinking-bluff", agent, "--baseline", "random", "--deals", 4)
    assert result["agents"][0]["difference_low"] > 0


def test_the_tree_search_finds_the_one_move_that_wins():
    # On the 4, the 3 leads to the 2 or to the other 4, but only the 5 leads on to them all.
    search = runpy.run_path(str(EXAMPLES / "ismcts.py"))["ismcts"]
    view = start("o o o o\n", deck_with(dict(enumerate("32544"))), stock=0).view()
    assert search(view, np.random.default_rng(0), worlds=5).name == "play 5c"


def example(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


@pytest.mark.slow
def test_the_dqn_learns_and_is_tracked(here):
    run = example("dqn")["train"](300_000, deals=2000, validation_deals=50, report=False)
    random, _, _, learned = run.result["agents"]
    assert learned["low"] > random["high"] and learned["illegal_moves"] == 0
    assert sum("validation" in row for row in read_metrics(run.folder)) == 5


@pytest.mark.slow
def test_self_play_learns_and_is_tracked(here):
    tracking = {"against": "random", "deals": 100, "validation_deals": 5, "report": False}
    run = example("self_play")["train"](200_000, **tracking)
    assert run.result["agents"][-1]["low"] > 0


def test_each_seat_is_paid_what_falls_until_its_next_decision():
    # Seat 0 acts, seat 1 acts twice and ends the game, and in the next game seats 0, 1 and 0 act.
    seats = torch.tensor([0, 1, 1, 0, 1, 0])[:, None]
    values = torch.tensor([1.0, 2, 3, 4, 5, 6])[:, None]
    rewards = torch.tensor([[0.0, 0], [-1, 1], [-2, 2], [0, 0], [7, -7], [100, -100]])[:, None]
    ended = torch.tensor([False, False, True, False, False, False])[:, None]
    scope = example("self_play")
    advantages, is_known = scope["advantages_by_seat"](seats, values, rewards, ended)
    gamma, last = scope["GAMMA"], 2 - 3
    second = 1 + gamma * 3 - 2 + gamma * scope["LAMBDA"] * last
    assert advantages[:4, 0].tolist() == pytest.approx([-3 - 1, second, last, 7 + gamma * 6 - 4])
    assert is_known[:, 0].tolist() == [True] * 4 + [False] * 2


@pytest.mark.slow
def test_the_recurrent_loop_learns_and_is_tracked(here):
    run = example("recurrent")["train"](10, deals=2000, validation_deals=50, report=False)
    random, _, _, learned = run.result["agents"]
    assert learned["low"] > 0.1 > random["high"] and learned["illegal_moves"] == 0
    assert sum("validation" in row for row in read_metrics(run.folder)) == 5


@pytest.mark.slow
def test_the_network_of_expert_iteration_fits_values_and_choices():
    scope, game = example("expert_iteration"), pyragym.make_game("golf")
    views = game.views(positions(game, 10, "best"))
    observations, masks = game.observe(views, game.encoding("compact"))
    chances = pyragym.make_agent("best", game).action_values(views).astype(np.float32)
    examples = [*map(torch.as_tensor, (observations, masks == 1, chances))]
    torch.manual_seed(0)
    guide = scope["Guide"](scope["Network"]())

    def error_and_regret():
        chosen = chances[np.arange(len(views)), guide(observations, masks == 1)]
        errors = guide.values(observations).numpy() - chances.max(axis=1)
        return np.array([abs(errors).mean(), (chances.max(axis=1) - chosen).mean()])

    before, optimizer = error_and_regret(), torch.optim.Adam(guide.network.parameters())
    for rate in np.linspace(6e-3, 0, 500):
        optimizer.param_groups[0]["lr"] = rate
        optimizer.zero_grad()
        scope["loss_of"](guide.network, *examples).backward()
        optimizer.step()
    assert (error_and_regret() < before / 4).all()


@pytest.mark.slow
def test_expert_iteration_is_tracked_and_guides_a_search(here):
    scope = example("expert_iteration")
    run, guide = scope["train"](10, deals=50, validation_deals=10, report=False)
    assert sum("validation" in row for row in read_metrics(run.folder)) == 5
    alone, in_search = run.result["agents"][-1], scope["try_in_search"](guide, 20)["agents"][0]
    assert alone["illegal_moves"] == in_search["illegal_moves"] == 0


@pytest.mark.slow
def test_ppo_in_jax_learns_on_four_devices_that_stay_in_step(here):
    code = f"""
import runpy, jax, numpy as np
example = runpy.run_path({str(EXAMPLES / "jax_ppo.py")!r})
key = jax.random.key(0)
schedule = jax.random.split(key, 2), np.ones(2, "float32")
(weights, _), states = example["run_updates"](*example["begin"](key, 8), schedule)
assert [len(shard.data) for shard in states.observation.addressable_shards] == [8] * 4
for leaf in jax.tree.leaves(weights):
    assert len({{np.asarray(shard.data).tobytes() for shard in leaf.addressable_shards}}) == 1

run = example["train"](1_000_000, 256, deals=2000, validation_deals=50, report=False)
random, _, _, learned = run.result["agents"]
assert learned["low"] > 0.1 > random["high"] and learned["illegal_moves"] == 0
"""
    devices = {"JAX_NUM_CPU_DEVICES": "4", "JAX_PLATFORMS": "cpu"}
    subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | devices)


@pytest.mark.slow
def test_the_search_with_mctx_clears_more_cards_than_its_prior():
    import jax

    scope = example("mctx_search")

    @jax.vmap
    def gain(key):
        state, key = scope["ENV"].init(key), jax.random.fold_in(key, 1)
        searched, plain = (scope["play_out"](state, key, scope[way]) for way in ways)
        return searched - plain

    ways = "by_search", "by_prior"
    gains = np.asarray(jax.jit(gain)(jax.random.split(jax.random.key(0), 40)))
    assert gains.mean() > 2 * gains.std() / np.sqrt(len(gains))


def test_the_language_model_is_asked_once_however_often_the_script_runs(here, capsys):
    main, prompts = example("language_model")["main"], []
    main.__globals__["local_model"] = lambda _name: lambda p: prompts.append(p) or "My move: draw"
    main("a model", 2)
    asked = len(prompts)
    main("a model", 2)
    assert len(prompts) == asked and 0 < sum("Tips:" in p for p in prompts) == asked / 2
    assert "a model with tips" in capsys.readouterr().out


@pytest.mark.slow
def test_the_tutorial_notebook_shows_pictures_and_tables(here):
    import nbclient
    import nbformat

    notebook = nbformat.read(EXAMPLES / "tutorial.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=here, timeout=None)
    shown = [cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"]
    assert ["image/png" in each for each in shown] == [True] * 2 + [False] * 5
    assert all("<table>" in each["text/html"] for each in shown[2:])
    assert all("{'" not in each["text/plain"] for each in shown)
