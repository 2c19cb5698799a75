import errno
import json
import math
from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

import pyragym
from pyragym.agents import BatchPolicy
from pyragym.train.runs.folder import read_metrics
from support.cli import cli, cli_error
from support.pages import Page
from support.runs import tiny_run

pytestmark = pytest.mark.usefixtures("here")

QUICK = {"out": "own", "deals": 300, "validation_deals": 200, "report": False}


def first_legal(_observations, masks):
    return masks.argmax(axis=1)


def any_legal(_observations, masks):
    return masks


def mean_of(function, game, deals, **keywords):
    agent = BatchPolicy(function, game)
    return pyragym.evaluate(game, agent, deals, **keywords)["agents"][0]["mean"]


def test_each_policy_is_validated_and_the_last_is_tested():
    with pyragym.track("tripeaks", **QUICK) as run:
        assert run.log(0, epsilon=1, idle=None, mean=math.nan) is None
        run.log(np.int64(10), any_legal, loss=torch.tensor(0.5, requires_grad=True))
        score = run.log(20, first_legal, loss=np.float32(0.25))
    assert score == mean_of(first_legal, "tripeaks", 200, suite="validation") > 0
    rows = [{k: v for k, v in row.items() if k != "seconds"} for row in read_metrics(run.folder)]
    assert rows[0] == {"steps": 0, "epsilon": 1} and rows[1]["loss"] == 0.5
    assert rows[2] == {"steps": 20, "loss": 0.25, "validation": score}
    assert (run.result["suite"], run.result["baseline"]["agent"]) == ("test", "tips")
    assert run.result["agents"][-1]["mean"] == mean_of(first_legal, "tripeaks", 300) != score
    assert json.loads(Path("own/evaluation.json").read_text()) == run.result


@pytest.mark.parametrize("against", [None, "honest"])
def test_at_a_table_the_score_is_that_of_our_own_runs(against):
    game = "drinking-bluff"
    with pyragym.track(game, against=against, **QUICK | {"validation_deals": 10}) as run:
        score = run.log(1, any_legal)
    tables = [against] if against else ["tips", "mixed", "odds"]
    assert score == min(mean_of(any_legal, game, 10, suite="validation", against=t) for t in tables)
    assert set(run.result["against"]) == {against or "tips"}


def test_a_factory_or_a_model_will_do():
    model = MaskablePPO("MlpPolicy", pyragym.make_env("tripeaks"), seed=0)
    with pyragym.track("tripeaks", **QUICK) as run:
        assert run.log(0, lambda _game: first_legal) == run.log(0, first_legal)
        run.log(1, model)
    expected = pyragym.evaluate("tripeaks", model, 300)["agents"][0]["cards_left"]
    assert [run.result["agents"][-1][key] for key in ("agent", "cards_left")] == ["own", expected]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["tripeaks", "drinking-bluff"])
def test_a_report_sets_it_beside_our_runs(game):
    keywords = QUICK | {"report": True, "deals": 30, "validation_deals": 10}
    with pyragym.track(game, algo="<b>dqn", **keywords) as run:
        run.log(10, first_legal, td_loss=1.0)
    assert "td loss" in Page(Path("own/report.html")).charts[1]
    tiny_run("ours", game)
    assert cli("report", "own", "ours", "--deals", 20).status == 0
    page = Page(Path("report.html"))
    assert page.texts.count("Learning curves") == 1 and "<b>dqn" in page.texts
    curves, training, comparison = map(set, page.charts[:3])
    assert {"own", "ours"} <= curves & comparison and {"td loss", "entropy"} <= training


def test_a_loop_that_fails_keeps_its_curves_and_is_not_tested():
    with (
        pytest.raises(pyragym.UserError, match="diverged after 20 steps: td_loss is nan"),
        pyragym.track("tripeaks", **QUICK) as run,
    ):
        run.log(10, td_loss=1.0)
        run.log(20, first_legal, td_loss=math.nan)
    assert [row["td_loss"] for row in read_metrics(run.folder)] == [1.0] and run.result is None
    assert cli("report", "own", "--deals", 5).status == 0
    assert "from track has none" in cli_error("eval", "tripeaks", "own")
    assert "loop of your own" in cli_error("train", "tripeaks", "--out", "own", "--resume")
    with pytest.raises(pyragym.UserError, match="has ended"):
        run.log(30)
    with pytest.raises(pyragym.UserError, match="never overwritten"):
        pyragym.track("tripeaks", **QUICK).__enter__()


@pytest.mark.parametrize(
    ("steps", "keywords", "message"),
    [
        (4, {}, "steps must be a whole number of at least 5"),
        (6, {"=cmd()": 1}, "cannot name a metric"),
        (6, {"validation": 1}, "cannot name a metric"),
        (6, {"loss": [1, 2]}, "must be one number"),
        (6, {"loss": "low"}, "must be one number"),
        (6, {"policy": 3}, "3 is no agent"),
    ],
)
def test_what_cannot_be_logged(steps, keywords, message):
    with pytest.raises(pyragym.UserError, match=message), pyragym.track("tripeaks") as run:
        run.log(5)
        run.log(steps, **keywords)


def test_a_metrics_file_that_is_held_open_costs_no_row(monkeypatch):
    def as_on_windows(partial, target, replace=Path.replace):
        if target.name == "metrics.csv" and target.exists():
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(partial, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    tracking = pyragym.track("tripeaks", out="run", deals=5, validation_deals=5, report=False)
    with pytest.warns(match="metrics.csv is out of date"), tracking as run:
        for steps in (1, 2, 3):
            run.log(steps, "greedy")
    assert len(Path("run/metrics-final.csv").read_text().splitlines()) == 4 and run.result
