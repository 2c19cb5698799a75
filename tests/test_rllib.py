"""The example of the real RLlib, which `make test-libraries` installs.

It needs a process of its own. TorchRL imports Ray, which reads its variables only once.
"""

import runpy
import sys

import pytest

import pyragym
from support.cli import ROOT
from support.clusters import cluster_on_loopback

pytestmark = pytest.mark.libraries


@pytest.fixture(scope="module")
def rllib_example(tmp_path_factory):
    assert "ray" not in sys.modules, "Ray would hang; run this file by itself"
    with cluster_on_loopback(nodes=1) as cluster, pytest.MonkeyPatch.context() as patch:
        import ray  # only now, as it reads the variables that keep it on loopback

        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))  # RLlib keeps its logs there
        cluster.connect()
        yield runpy.run_path(str(ROOT / "examples/rllib_ppo.py"))["train"]
        ray.shutdown()


def test_rllibs_ppo_learns_and_heeds_the_mask(rllib_example):
    agent = rllib_example(20, reward="shaped", illegal_action="raise")
    (row,) = pyragym.evaluate("tripeaks", agent, 2000, baseline="random")["agents"]
    assert row["difference_low"] > 0.02


def test_rllibs_ppo_plays_a_table(rllib_example):
    agent = rllib_example(1, "drinking-bluff", illegal_action="raise")
    assert pyragym.evaluate("drinking-bluff", agent, 10)["agents"][0]["illegal_moves"] == 0
