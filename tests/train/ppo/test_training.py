import csv
import dataclasses
import json

import numba
import numpy as np
import pytest
import torch

import pyragym
from pyragym.agents.neural.network import Architecture
from pyragym.agents.neural.weights import network_agent
from pyragym.agents.pyramid.pairing import is_hopeless
from pyragym.seeds import TRAINING
from pyragym.train import train
from pyragym.train.parts import Parts
from pyragym.train.ppo.actors import TrainingGames
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.ppo.policies import view_encoding
from pyragym.train.settings import Settings
from pyragym.train.value.learner import ValueLearner
from support.games import any_legal_each, keys, positions, step
from support.runs import tiny_settings

SMALL = Settings(envs=128, rollout_steps=8, batch_size=256, validations=3, validation_deals=500)
find_hopeless = numba.njit(lambda states: [is_hopeless(state) for state in states])


def small_run(out, game="tripeaks", **keywords):
    keywords = {"steps": 3000, "deals": 50, "settings": SMALL, "workers": 1} | keywords
    keywords.setdefault("report", False)
    return train(game, out=out, **keywords)


@pytest.mark.slow
def test_a_short_run_beats_greedy_and_leaves_a_whole_folder(tmp_path):
    run = small_run(tmp_path / "run", steps=100_000, deals=3000, report=True)
    _, greedy, _, learned = run.result["agents"]
    assert learned["low"] > greedy["high"]
    assert run.result["suite"] == "test"

    assert sorted(path.name for path in run.folder.glob("[!.]*")) == [
        *("best.json", "best.safetensors", "checkpoint.safetensors", "command.txt", "config.json"),
        *("evaluation.json", "last.json", "last.safetensors", "metrics.csv", "report.html"),
        "versions.json",
    ]
    config, best, last = (
        json.loads((run.folder / f"{name}.json").read_text()) for name in ("config", "best", "last")
    )
    assert (config["game"], config["steps"], config["settings"]["envs"]) == ("tripeaks", 10**5, 128)
    assert [best[f"{kind}_version"] for kind in ("format", "rules", "encoding")] == [1, 1, 1]
    assert last["training"]["steps"] == run.steps

    with (run.folder / "metrics.csv").open() as file:
        scores = [float(row["validation"]) for row in csv.DictReader(file) if row["validation"]]
    again = pyragym.evaluate("tripeaks", run.folder, 500, suite="validation")["agents"][0]["mean"]
    assert len(scores) == 3 + 2  # with the early ones
    assert best["training"]["validation"] == max(scores) == again


def test_the_same_seed_and_steps_give_the_same_weights(tmp_path):
    def weights(name, seed):
        folder = small_run(tmp_path / name, "pyramid", seed=seed).folder
        return (folder / "last.safetensors").read_bytes()

    assert weights("first", 1) == weights("second", 1) != weights("third", 2)


def test_a_run_is_never_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [small_run(None, steps=None, minutes=0.001).folder for _ in range(2)]
    assert [folder.name for folder in folders] == ["tripeaks-1", "tripeaks-2"]
    before = {path: path.read_bytes() for path in folders[0].iterdir()}
    with pytest.raises(pyragym.UserError, match=r"never overwritten; try --out .*tripeaks-1-2"):
        small_run(folders[0])
    assert {path: path.read_bytes() for path in folders[0].iterdir()} == before


def test_an_interrupted_run_keeps_its_weights(tmp_path):
    def interrupt(share, _status):
        if share > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match="weights so far"):
        small_run(tmp_path, steps=10**6, progress=interrupt)
    assert pyragym.evaluate("tripeaks", tmp_path, 10)["agents"][0]["illegal_moves"] == 0


@pytest.mark.parametrize("preset", ["tripeaks", "pyramid"])
def test_practice_offers_only_real_choices_on_training_deals(preset):
    game, rng = pyragym.make_game(preset), np.random.default_rng(0)
    batch = TrainingGames(game, 64, view_encoding(game.family), skips=True, gives_up=True)
    batch.reset(seed=0)
    for _ in range(40):
        observations, masks = batch.observe()
        assert observations.tobytes() == game.views(batch.states).tobytes()
        assert (masks.sum(axis=1) > 1).all()
        assert all(deal in TRAINING for deal in batch.deals.tolist())
        batch.restart(np.flatnonzero(batch.step(any_legal_each(masks, rng)).ended))
    assert batch.dealers["games"].sum() > 100


@pytest.mark.parametrize("preset", ["pyramid-redeal", "pyramid-microsoft", "tuts-tomb"])
@pytest.mark.parametrize("covering_pairs", [False, True])
def test_no_game_given_up_as_hopeless_is_ever_won(preset, covering_pairs):
    game = pyragym.make_game(preset, covering_pairs=covering_pairs)
    states = positions(game, 60, "greedy")
    hopeless = find_hopeless(states)
    states, tips = states[hopeless], pyragym.make_agent("tips", game)
    assert len(states) > 100
    while len(states):
        assert not step(game, states, tips.act(game.views(states), keys(len(states)))).any()
        states = states[states["legal"] != 0]


@pytest.mark.parametrize("network", ["moves", "mlp"])
def test_the_exported_network_is_the_policy_that_was_trained(network):
    game, settings = pyragym.make_game("tripeaks"), dataclasses.replace(SMALL, learning_rate=0.03)
    learner = PpoLearner(game, settings, 0, Parts(Architecture(network)))
    learner.update(0.0)
    batch, policy = learner.actor.batch, learner.policy
    observations, masks = batch.observe()
    with torch.no_grad():
        choice = policy(policy.read(observations, None, None), masks)
    actions = choice.sample(torch.Generator().manual_seed(0))
    agent = network_agent("net", game, learner.network())
    agent.samples = True
    chances = agent.decide_afresh(game.views(batch.states), keys(128)).probabilities
    expected = torch.from_numpy(chances[range(128), actions]).float().log()
    assert torch.allclose(choice.log_probability_of(actions), expected, atol=1e-4)
    assert expected.min() < -0.5


@pytest.mark.parametrize("network", ["moves", "mlp"])
def test_each_step_of_a_minibatch_comes_with_what_the_policy_saw_there(network):
    settings = dataclasses.replace(SMALL, envs=64, rollout_steps=40, batch_size=100)
    learner = PpoLearner(pyragym.make_game("tripeaks"), settings, 0, Parts(Architecture(network)))
    learner.update(0.0)
    rollout = learner.actor.collect(learner.network(), 0.0)
    minibatches = list(rollout.minibatches)
    assert [len(steps.actions) for steps in minibatches] == [100] * 25 + [60]
    assert len(rollout.finished) > 64
    for steps in minibatches:
        with torch.no_grad():
            choice = learner.policy(steps.inputs, steps.masks)
        chances = choice.log_probability_of(torch.from_numpy(steps.actions))
        assert chances.numpy() == pytest.approx(steps.log_probabilities, abs=1e-5)
        assert choice.values.numpy() == pytest.approx(steps.returns - steps.advantages, abs=1e-5)


def test_a_last_minibatch_of_one_spoils_nothing(tmp_path):
    settings = dataclasses.replace(SMALL, batch_size=341)
    assert settings.envs * settings.rollout_steps % settings.batch_size == 1
    run = small_run(tmp_path, steps=30_000, deals=1000, settings=settings)
    random, _, _, learned = run.result["agents"]
    assert learned["low"] > random["high"]


@pytest.mark.parametrize("game", ["tripeaks", "drinking-bluff"])
def test_a_run_that_diverges_says_so_and_keeps_its_last_good_weights(game, tmp_path):
    settings = dataclasses.replace(tiny_settings(game), learning_rate=1e6)
    with pytest.raises(pyragym.UserError, match=r"diverged after .* learning_rate below 1e\+06"):
        small_run(tmp_path, game, settings=settings)
    assert pyragym.evaluate(game, tmp_path, 5)["agents"][0]["illegal_moves"] == 0


def test_weights_that_are_not_finite_are_never_saved(tmp_path, monkeypatch):
    def spoil(learner, _used):
        learner._packed.parameters[:] = np.nan

    monkeypatch.setattr(ValueLearner, "update", spoil)
    with pytest.raises(pyragym.UserError, match="the weights are no longer finite"):
        small_run(tmp_path, settings=tiny_settings("tripeaks", "value"))
    pyragym.make_agent(tmp_path / "last.json", "tripeaks")
