"""A real two-node Ray cluster on loopback: make test-ray."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import pyragym
from pyragym.eval.matches import play
from pyragym.train import sweep
from support import remembering
from support.cli import ROOT, cli_json
from support.clusters import cluster_on_loopback
from support.plug_ins import install
from support.runs import tiny_run
from support.sweeps import SWEEP, weights

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def with_climb(tmp_path_factory):
    """The variables under which a process finds the example game."""
    return install(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="module")
def cluster(with_climb):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", with_climb["PYTHONPATH"])
        with cluster_on_loopback(nodes=2) as started:
            yield started


def busy_workers(cluster):
    """The pids of this cluster's workers that are in mid-task, by their node's raylet."""
    import psutil  # Ray brings its own copy

    raylets = [node.all_processes["raylet"][0].process.pid for node in cluster.list_all_nodes()]
    found = {}
    for raylet in raylets:
        for worker in psutil.Process(raylet).children(recursive=True):
            try:
                if worker.cmdline()[0].startswith("ray::_run"):
                    found[raylet] = worker.pid
            except (psutil.Error, IndexError):
                continue
    return found


@pytest.fixture
def killed(cluster):
    """Kills one worker, as soon as both nodes are at work."""
    victims, stop = [], threading.Event()

    def hunt():
        while not stop.is_set() and not victims:
            if len(busy := busy_workers(cluster)) == 2:
                victims.append(max(busy.values()))
                os.kill(victims[0], signal.SIGKILL)
            time.sleep(0.05)

    hunter = threading.Thread(target=hunt)
    hunter.start()
    yield victims
    stop.set()
    hunter.join()


def untimed(result):
    return [row | {"seconds_per_game": 0} for row in result["agents"]]


def test_a_sweep_survives_a_killed_worker_and_matches_local_processes(cluster, killed, here):
    Path("s.toml").write_text(SWEEP)
    on_ray = cli_json("sweep", "s.toml", "--out", "ray", "--ray", cluster.address)
    assert len(killed) == 1
    assert on_ray | {"out": "local"} == sweep("s.toml", out="local", workers=2)
    assert weights(here / "ray") == weights(here / "local") != {}


def test_an_evaluation_does_too_with_files_that_no_worker_can_read(
    cluster, killed, here, monkeypatch
):
    monkeypatch.setattr(play, "CHUNK", 500)
    # The cluster started in another folder, so these relative names mean nothing there.
    Path("mine.py").write_text((ROOT / "examples/heuristic.py").read_text())
    agents = ["py:mine.py:free_most", "best"]
    on_ray = pyragym.evaluate("tripeaks", agents, 2000, ray=cluster.address, record="ray")
    assert len(killed) == 1
    assert untimed(on_ray) == untimed(pyragym.evaluate("tripeaks", agents, 2000, record="local"))
    assert Path("ray").read_bytes() == Path("local").read_bytes()


def test_policies_that_remember_play_there_as_they_do_here(cluster, here, monkeypatch):
    monkeypatch.setattr(play, "CHUNK", 7)
    Path("mine.py").write_text(Path(remembering.__file__).read_text())
    agents = ["policy:mine.py:TakesTurnsInTorch", tiny_run("run", network="gru", steps=1).folder]
    on_ray = pyragym.evaluate("tripeaks", agents, 30, ray=cluster.address)
    monkeypatch.setattr(play, "CHUNK", 30)
    assert untimed(on_ray) == untimed(pyragym.evaluate("tripeaks", agents, 30))


def test_the_benchmark_scores_there_as_it_does_here(cluster, here):
    Path("mine.py").write_text(Path(remembering.__file__).read_text())
    entry = "policy:mine.py:TakesTurnsInTorch", 2, ["memory"]
    on_ray = pyragym.benchmark(*entry, quick=True, ray=cluster.address, out="ray")
    assert on_ray == pyragym.benchmark(*entry, quick=True)
    assert len((here / "ray/trials.jsonl").read_text().splitlines()) == 5  # the seeds are alike


def test_an_installed_game_is_played_there_too(cluster):
    def evaluate(*flags):
        command = [sys.executable, "-m", "pyragym", "eval", "climb", "greedy", "--json", *flags]
        return untimed(json.loads(subprocess.check_output(command)))

    assert evaluate("--ray", cluster.address) == evaluate()
