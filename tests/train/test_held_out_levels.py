"""Training on some levels, and validating on others."""

from pathlib import Path

import pytest

import pyragym
from pyragym.envs.level_sets import held_out
from pyragym.train import train
from pyragym.train.runs.folder import read_metrics
from support.cli import ROOT, cli, cli_error
from support.runs import contents, stop_at, tiny_run

pytestmark = pytest.mark.usefixtures("here")

TRAINING, OTHERS = pyragym.random_levels(5, seed=1), ROOT / "examples/levels"


@pytest.mark.slow
def test_it_learns_from_the_first_and_is_judged_on_the_others_even_after_a_break():
    with pytest.raises(KeyboardInterrupt):
        tiny_run("run", TRAINING, validation_levels=OTHERS, progress=stop_at(0.4))
    again = cli_error("train", "level", "--out", "run", "--resume", "--validation-levels", "golf")
    assert "cannot go on with other levels" in again
    run = train(TRAINING, out="run", resume=True, deals=10)
    tiny_run("plain", TRAINING)
    assert contents("run")[-1] == contents("plain")[-1]

    (validated,) = pyragym.evaluate(OTHERS, "run/last.json", 20, suite="validation")["agents"]
    scores = [read_metrics(Path(name))[-1]["validation"] for name in ("run", "plain")]
    assert scores[0] == validated["mean"] != scores[1]
    assert run.result["baseline"]["levels"][0]["level"] == "castle"
    assert cli("report", "run", "--deals", 10).status == 0
    for page in ("run/report.html", "report.html"):
        assert "levels castle, diamond" in Path(page).read_text("utf-8")


def test_a_training_level_is_not_held_out_under_any_name():
    renamed = pyragym.make_game(pyragym.random_levels(7, seed=1), name="other")
    with pytest.warns(UserWarning, match="5 of the validation levels are training levels"):
        left = held_out(renamed, TRAINING)
    assert [level.rules for level in left.variants] == [each.rules for each in renamed.variants[5:]]
    with pytest.raises(pyragym.UserError, match="every validation level is a training level"):
        held_out(TRAINING, TRAINING)


@pytest.mark.parametrize(("game", "levels"), [("golf", OTHERS), (OTHERS, "pyramid")])
def test_both_must_be_levels(game, levels):
    assert "must be levels" in cli_error("train", game, "--validation-levels", levels)
    assert not Path("runs").exists()
