from pathlib import Path

import pytest
import torch

import pyragym
from pyragym.train import learners, train
from pyragym.train.learners import choose_device
from pyragym.train.parts import Parts
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.ppo.policies import Policy
from pyragym.train.runs.config import Runtime
from support.cli import cli_error
from support.runs import stop_at, tiny_run, tiny_settings

pytestmark = pytest.mark.usefixtures("here")

ACCELERATOR = choose_device("auto", "ppo")


@pytest.mark.parametrize(
    ("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_auto_takes_the_fastest_device_at_hand(cuda, mps, chosen, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert (choose_device("auto", "ppo"), choose_device("auto", "value")) == (chosen, "cpu")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--device cuda", "finds no cuda device here"),
        ("--device mps", "finds no mps device here"),
        ("--device gpu", "unknown device 'gpu'"),
        ("--device cuda --algo value", "value learning is compiled for the CPU"),
    ],
)
def test_a_device_that_is_absent_is_refused_before_the_run(line, message, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    assert message in cli_error("train", "tripeaks", *line.split())
    assert not Path("runs").exists()


@pytest.mark.parametrize(("device", "threads"), [("mps", 1), ("cuda", 2)])
def test_only_one_thread_uses_mps(device, threads, monkeypatch):
    monkeypatch.setattr(learners, "choose_device", lambda name, _algo: name)
    monkeypatch.setattr(learners, "PpoLearner", lambda *arguments: arguments[-2:])
    game, runtime = pyragym.make_game("tripeaks"), Runtime(workers=2, device=device)
    found = learners.make_learner(game, tiny_settings("tripeaks"), 0, Parts(), runtime)
    assert found == (device, threads)


@pytest.mark.parametrize("device", ["cuda", "mps"])
def test_a_gpus_generator_is_seeded_and_put_back(device, monkeypatch):
    stand_in = torch.Generator().manual_seed(99)
    monkeypatch.setattr(getattr(torch, device), "get_rng_state", stand_in.get_state)
    monkeypatch.setattr(getattr(torch, device), "set_rng_state", stand_in.set_state)
    monkeypatch.setattr(getattr(torch, device), "manual_seed", stand_in.manual_seed)
    monkeypatch.setattr(Policy, "to", lambda policy, _device: policy)
    settings, seeds = tiny_settings("tripeaks"), []
    learner = PpoLearner(pyragym.make_game("tripeaks"), settings, 7, Parts(), device)
    monkeypatch.setattr(learner, "_learn", lambda *_: seeds.append(stand_in.initial_seed()))
    learner.update(0), learner.update(0.5)
    assert len({*seeds, 99}) == 3 and stand_in.initial_seed() == 99


def test_ppo_takes_its_threads_and_gives_them_back():
    before, seen = torch.get_num_threads(), set()
    tiny_run("run", threads=3, progress=lambda *_: seen.add(torch.get_num_threads()))
    assert (seen, torch.get_num_threads()) == ({3}, before)


@pytest.mark.skipif(ACCELERATOR == "cpu", reason="there is no GPU here")
@pytest.mark.parametrize("network", ["moves", "mlp", "gru"])
@pytest.mark.parametrize("game", ["tripeaks", "drinking-bluff"])
def test_a_run_moves_between_devices(game, network):
    with pytest.raises(KeyboardInterrupt):
        tiny_run("run", game, network=network, device=ACCELERATOR, progress=stop_at(0.3))
    with pytest.raises(KeyboardInterrupt):
        train(game, out="run", resume=True, device="cpu", progress=stop_at(0.6))
    train(game, out="run", resume=True, device=ACCELERATOR, deals=10, report=False)
    assert pyragym.evaluate(game, "run", 10)["agents"][0]["illegal_moves"] == 0
