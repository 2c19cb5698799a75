import dataclasses
import json

import numpy as np
import pytest

import pyragym
from pyragym.agents.neural.players import MoveScorer
from pyragym.eval.analysis import responses
from pyragym.train import learn_best_response, train
from pyragym.train.learners import make_learner
from pyragym.train.parts import Parts
from pyragym.train.ppo.rollouts import estimate_advantages
from pyragym.train.runs.config import Runtime
from pyragym.train.settings import Settings
from pyragym.train.settings.choosing import default_settings
from pyragym.train.validation import Validation
from support.cli import cli
from support.games import positions
from support.runs import tiny_run


def small(game, self_play=True):
    settings = default_settings(pyragym.make_game(game), self_play)
    return dataclasses.replace(
        settings, envs=256, batch_size=256, validations=1, validation_deals=20
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        "drinking-bluff",
        "drinking-quick",
        pytest.param("drinking-small", marks=pytest.mark.xdist_group("small game")),
    ],
)
def test_self_play_ends_with_the_comparison_against_tips(game, tmp_path):
    run = train(game, steps=4000, deals=20, out=tmp_path, settings=small(game), workers=1)
    tips, learned = run.result["agents"]
    assert (tips["agent"], learned["agent"], learned["illegal_moves"]) == ("tips", str(tmp_path), 0)
    assert set(run.result["against"]) == {"tips"}
    assert ("has NashConv" in str(run.result)) == (game == "drinking-small")


def test_the_pool_holds_the_latest_policy_an_older_one_and_the_scripted_players():
    game = pyragym.make_game("drinking-bluff")
    pool = ("latest", "latest", "snapshot", "tips", "mixed", "odds")
    learner = make_learner(game, dataclasses.replace(small(game), pool=pool), 0, Parts(), Runtime())
    opponents = learner.actor.tables.seating.agents
    latest, snapshots = [], set()
    for tenth in range(10):
        learner.actor.prepare(learner.network(), tenth / 10)
        latest.append(opponents[0])
        snapshots.add(opponents[2])
    assert len(snapshots) > 2 and snapshots < set(latest)
    assert all(isinstance(agent, MoveScorer) for agent in opponents[:3])
    assert [agent.name for agent in opponents[3:]] == ["tips", "mixed", "odds"]


def test_an_advantage_runs_from_a_decision_to_the_same_seats_next_one():
    seats, values = np.array([[0, 1, 0, 1, 0, 0]]).T, np.array([[1.0, 2, 3, 4, 5, 6]]).T
    rewards = np.array([[[0, 0]], [[10, -10]], [[-20, 20]], [[0, 0]], [[7, -7]]])
    settings = Settings(gamma=1, gae_lambda=0.5)
    ended = np.array([[False, False, True, False, False]]).T
    first, second, last = 10 + 3 - 1, -10 + 20 - 2, -20 - 3
    expected = [first + last / 2, second, last, 0, 7 + 6 - 5]  # seat 1 does not move again in time
    assert estimate_advantages(rewards, values, seats, ended, settings)[:, 0].tolist() == expected


@pytest.mark.slow
@pytest.mark.xdist_group("small game")
def test_with_no_pool_every_seat_learns(tmp_path):
    changes = {"pool": (), "envs": 128, "rollout_steps": 32, "validations": 0}
    run = train(
        "drinking-small", steps=300_000, deals=2, out=tmp_path, changes=changes, report=False
    )
    assert run.result["agents"][-1]["nash_conv"] < 0.76  # a tenth of where it starts


def test_a_response_to_fixed_opponents_has_none_of_self_plays_settings():
    settings = default_settings(pyragym.make_game("drinking-bluff"), self_play=False)
    assert (settings.pool, settings.averaging, settings.keep) == ((), 0, "best")


@pytest.mark.parametrize(("keep", "kept"), [("best", 0.9), ("last", 0.2)])
def test_which_weights_a_run_keeps(keep, kept, tmp_path, monkeypatch):
    scores = iter([0.0, 0.1, 0.3, 0.9, 0.2])  # the first two are early ones
    monkeypatch.setattr(Validation, "score", lambda *_: next(scores))
    tiny_run(tmp_path, changes={"keep": keep})
    assert json.loads((tmp_path / "best.json").read_text())["training"]["validation"] == kept
    best, last = ((tmp_path / f"{name}.safetensors").read_bytes() for name in ("best", "last"))
    assert (best == last) == (keep == "last")


@pytest.mark.slow
def test_a_best_response_learns_to_bluff_a_table_that_never_calls(tmp_path):
    settings = small("drinking-bluff", self_play=False)
    result = learn_best_response(
        "drinking-bluff",
        "honest",
        steps=30_000,
        deals=100,
        search_deals=0,
        out=tmp_path,
        settings=settings,
    )
    assert result["lower_bound"] and result["evaluation"]["agents"][1]["difference_low"] > 20
    assert min(result["evaluation"]["agents"][1]["bluff_rates"]) > 0.9
    assert json.loads((tmp_path / "config.json").read_text())["against"] == ["honest"] * 3


def gains_against(target, folder, **keywords):
    """With a trained response that has learned nothing."""
    setup = {"steps": 1, "deals": 30, "out": folder, "changes": {"envs": 8, "validations": 0}}
    result = learn_best_response("drinking-bluff", target, **setup, **keywords)
    return result, {each["name"]: each["gain"] for each in result["responses"]}


@pytest.mark.slow
def test_the_strongest_response_may_be_a_script_or_a_search(tmp_path):
    result, gains = gains_against("honest", tmp_path / "a", search_deals=0)
    assert result["response"] == "liar" and result["gain"] == gains["liar"] > 20
    result, gains = gains_against("tips", tmp_path / "b", search_deals=24)
    assert result["response"] == "search of the game" and result["low"] > 10
    assert gains["trained"] < gains["itself"] == 0 and "search of the game  " in str(result)


@pytest.mark.slow
def test_finding_nothing_reads_neither_as_a_loss_nor_as_an_exact_zero(tmp_path, monkeypatch):
    monkeypatch.setattr(responses, "_strongest", lambda *_: "trained")  # bad luck
    result, gains = gains_against("tips", tmp_path, search_deals=0)
    assert result["responses"][0]["name"] == "trained" and gains["trained"] < 0
    assert result["response"] == "itself" and result["low"] == result["gain"] == 0
    assert result["high"] > 0.5 and "no response was shown to gain" in str(result)


@pytest.mark.slow
def test_a_magnet_keeps_the_policy_near_its_average():
    game, drifts = pyragym.make_game("drinking-bluff", players=2), []
    views = game.views(positions(game, 5))
    for magnet in (0.0, 30.0):
        settings = dataclasses.replace(small(game), magnet=magnet, averaging=0.99)
        learner = make_learner(game, settings, 0, Parts(), Runtime())
        for _ in range(3):
            learner.update(0)
        chances = MoveScorer("learned", game, learner.policy.export()).decide(views, None, None)[0]
        even = game.masks(views) / game.masks(views).sum(axis=1, keepdims=True)
        drifts.append(abs(chances - even).mean())
    assert drifts[1] < drifts[0] / 3


@pytest.mark.slow
def test_the_commands_train_against_a_fixed_opponent(tmp_path):
    budget = ["--rule", "players=2", "--rule", "rows=3", "--steps", 1, "--deals", 10]
    trained = cli("train", "drinking-bluff", "--against", "liar", *budget, "--out", tmp_path / "a")
    assert trained.status == 0 and "against liar" in trained.out
    exploited = cli(
        "exploit",
        "drinking-bluff",
        tmp_path / "a",
        *budget,
        "--out",
        tmp_path / "b",
        "--network",
        "gru",
        "--search-deals",
        2,
    )
    assert exploited.status == 0 and "This is a lower bound" in exploited.out
