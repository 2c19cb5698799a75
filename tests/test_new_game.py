"""A game from outside the package runs on everything that is shared."""

import contextlib
import runpy
import warnings
from unittest import mock

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import pyragym
from pyragym.agents.families import AGENTS
from pyragym.envs.games import FAMILIES, PRESETS
from support.cli import ROOT, cli, cli_error

pytestmark = pytest.mark.xdist_group("climb")  # so that only one process compiles it


@pytest.fixture(scope="module", autouse=True)
def climb():
    """Registered for these tests alone."""
    with contextlib.ExitStack() as stack:
        for registry in (FAMILIES, PRESETS, AGENTS, pyragym.ENV_IDS, gym.registry):
            stack.enter_context(mock.patch.dict(registry))
        yield runpy.run_path(str(ROOT / "tests/support/climb.py"))


def greedy_wins(deal, ties):
    """The rules again, in plain Python."""
    kept = [0]
    for rank in pyragym.make_game("pyramid").deal([deal])["cards"][0, :12] >> 2:
        if rank + ties > kept[-1]:
            kept.append(rank)
    return len(kept) > 4


def test_it_is_a_gymnasium_env():
    env = gym.make("pyragym/Climb-v0", ties=True, reward="shaped").unwrapped
    with warnings.catch_warnings(action="error"):
        check_env(env, skip_render_check=True)
    env.reset(options={"deal": 1})
    assert env.legal_moves() == {0: "keep", 1: "draw"} and env.describe() == "5d, 4 to keep"


def test_it_is_a_batch():
    envs = gym.make_vec("pyragym/Climb-v0", 200)
    _, info = envs.reset(options={"deal": list(range(200))})
    won, is_over = np.zeros((2, 200), bool)
    while not is_over.all():
        _, rewards, ended, _, info = envs.step(info["action_mask"].argmax(axis=1))
        won |= (rewards == 1) & ~is_over
        is_over |= ended
    assert won.tolist() == [greedy_wins(deal, ties=False) for deal in range(200)]


def test_it_runs_beside_a_game_that_has_the_same_defaults():
    for game in ("climb", "pyramid", "climb"):
        assert pyragym.evaluate(game, "random", 5)["agents"][0]["cards_left"] > 0


def test_it_is_evaluated():
    result = pyragym.evaluate("climb-easy", ["random", "greedy", "tips:none"], 500)
    _, greedy, no_tips = result["agents"]
    assert greedy["wins"] == no_tips["wins"] == sum(greedy_wins(d, ties=True) for d in range(500))
    assert greedy["difference_high"] < 0 and "greedy is worse than tips" in str(result)
    assert "climb-easy  ties=true" in cli("games").out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("eval climb best", "best plays pyramid, not climb"),
        ("eval climb py:{examples}/heuristic.py:free_most", "no readable view"),
        ("solve climb --deal 1", "no solver"),
        ("train climb", "no move features"),
        ("advise climb {examples}/pyramid-position.txt", "no way to type"),
    ],
)
def test_what_it_leaves_out_is_refused_in_one_line(command, message, here):
    assert message in cli_error(*command.format(examples=ROOT / "examples").split())
