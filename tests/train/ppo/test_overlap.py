"""Collecting the next rollout while learning from this one."""

import shutil
import threading

import pytest

import pyragym
from pyragym.train import train
from pyragym.train.parts import Parts
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.settings import Settings
from support.cli import ROOT
from support.runs import config_of, contents, stop_at, tiny_run

pytestmark = pytest.mark.usefixtures("here")

OVERLAP = {"changes": {"overlap": True}, "steps": 2000}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["tripeaks", "drinking-bluff"])
@pytest.mark.parametrize("network", ["moves", "gru"])
def test_the_weights_depend_neither_on_the_cores_nor_on_a_break(game, network):
    tiny_run("one", game, network=network, workers=1, **OVERLAP)
    with pytest.raises(KeyboardInterrupt):
        tiny_run("two", game, network=network, workers=2, progress=stop_at(0.4), **OVERLAP)
    train(game, out="two", resume=True, workers=2, deals=10, report=False)
    tiny_run("in turn", game, network=network, changes={"overlap": False}, steps=2000)
    assert contents("one") == contents("two") != contents("in turn")


def test_learning_and_collecting_happen_at_once_and_the_actor_is_one_update_behind(monkeypatch):
    settings = Settings(envs=8, batch_size=64, overlap=True)
    learner = PpoLearner(pyragym.make_game("tripeaks"), settings, 0, Parts(), workers=2)
    learner.update(0.0)
    before, meeting = learner.network().tensors, threading.Barrier(2, timeout=60)
    for owner, name in ((learner, "_learn"), (learner.actor, "collect")):
        method = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, method=method: (meeting.wait(), method(*a))[1])
    learner.update(0.0)
    acting, learned = learner.actor.policy.export().tensors, learner.network().tensors
    assert (acting["layers.0.bias"] == before["layers.0.bias"]).all()
    assert (acting["layers.0.bias"] != learned["layers.0.bias"]).any()


def test_a_run_from_before_the_setting_goes_on_without_it_unless_it_is_asked_for():
    for name, changes in (("plain", None), ("asked", {"overlap": True})):
        shutil.copytree(ROOT / "tests/stored/run-1-with-checkpoint", name)
        assert "overlap" not in config_of(name)["settings"]
        train(
            "tripeaks", out=name, resume=True, steps=4000, deals=10, report=False, changes=changes
        )
        assert config_of(name)["settings"]["overlap"] == bool(changes)
    with pytest.raises(pyragym.UserError, match="started with overlap True"):
        train("tripeaks", out="asked", resume=True, changes={"overlap": False})
