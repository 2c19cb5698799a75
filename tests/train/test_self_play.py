import dataclasses
import json

import pytest

import pyragym
from pyragym.agents.neural.players import MoveScorer
from pyragym.train import learn_best_response, train
from pyragym.train.learners import make_learner
from pyragym.train.parts import Parts
from pyragym.train.runs.config import Runtime
from pyragym.train.settings.choosing import default_settings
from pyragym.train.validation import Validation
from support.cli import cli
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


def test_a_response_to_fixed_opponents_has_none_of_self_plays_settings():
    settings = default_settings(pyragym.make_game("drinking-bluff"), self_play=False)
    assert (settings.pool, settings.averaging, settings.keep) == ((), 0, "best")


@pytest.mark.parametrize(("keep", "kept"), [("best", 0.9), ("last", 0.2)])
def test_which_weights_a_run_keeps(keep, kept, tmp_path, monkeypatch):
    scores = iter([0.1, 0.9, 0.2])
    monkeypatch.setattr(Validation, "score", lambda *_: next(scores))
    tiny_run(tmp_path, changes={"keep": keep})
    assert json.loads((tmp_path / "best.json").read_text())["training"]["validation"] == kept
    best, last = ((tmp_path / f"{name}.safetensors").read_bytes() for name in ("best", "last"))
    assert (best == last) == (keep == "last")


@pytest.mark.slow
def test_a_best_response_learns_to_bluff_a_table_that_never_calls(tmp_path):
    settings = small("drinking-bluff", self_play=False)
    result = learn_best_response(
        "drinking-bluff", "honest", steps=30_000, deals=100, out=tmp_path, settings=settings
    )
    assert result["lower_bound"] and result["low"] > 20
    assert min(result["evaluation"]["agents"][1]["bluff_rates"]) > 0.9
    assert json.loads((tmp_path / "config.json").read_text())["against"] == ["honest"] * 3


@pytest.mark.slow
def test_the_commands_train_against_a_fixed_opponent(tmp_path):
    budget = ["--rule", "players=2", "--rule", "rows=3", "--steps", 1, "--deals", 10]
    trained = cli("train", "drinking-bluff", "--against", "liar", *budget, "--out", tmp_path / "a")
    assert trained.status == 0 and "against liar" in trained.out
    exploited = cli("exploit", "drinking-bluff", tmp_path / "a", *budget, "--out", tmp_path / "b")
    assert exploited.status == 0 and "This is a lower bound" in exploited.out
