"""PPO through whole sequences: `--network gru`, and a recurrent module of someone's own."""

from pathlib import Path

import numpy as np
import pytest
import torch

import pyragym
from pyragym.agents.core.random_state import globals_seeded
from pyragym.agents.neural.built_in import Gru
from pyragym.agents.neural.weights import network_agent
from pyragym.eval.matches import play
from pyragym.train import sweep, train
from pyragym.train.parts import make_parts
from pyragym.train.ppo.learner import PpoLearner
from pyragym.train.ppo.rollouts import Actor
from pyragym.train.settings import Settings
from pyragym.train.settings.choosing import settings_for
from support.cli import ROOT, cli, cli_error, cli_json
from support.games import keys
from support.remembering import TakesTurns
from support.runs import TINY_PPO, config_of, contents, stop_at, tiny_run

pytestmark = pytest.mark.usefixtures("here")

LSTM = f"py:{ROOT / 'examples' / 'network.py'}:Lstm:width=16"
TRIPEAKS = pyragym.make_game("tripeaks")


def learner_of(network, game=TRIPEAKS, **settings):
    return PpoLearner(game, Settings(hidden=(16,), **settings), 0, make_parts(game, network))


class Recall:
    """Five steps, with TriPeaks' spaces. The last pays for the cue that the first showed."""

    def __init__(self, size):
        self.size = size

    def reward_columns(self):
        return np.zeros(self.size, int)

    def reset(self, seed):
        self.rng = np.random.default_rng(seed)
        self.times, self.cues = np.arange(self.size) % 5, self.rng.integers(2, size=self.size)

    def observe(self):
        observations = np.zeros((self.size, TRIPEAKS.encoding("float").size), np.float32)
        observations[:, 0] = (self.times == 0) * (2 * self.cues - 1)
        observations[:, 1] = self.times == 4
        return observations, np.tile(np.arange(29) < 2, (self.size, 1))

    def step_and_restart(self, actions):
        ended, self.times = self.times == 4, (self.times + 1) % 5
        rewards = ended & (actions == self.cues)
        self.cues = np.where(ended, self.rng.integers(2, size=self.size), self.cues)
        return (*self.observe(), rewards[:, None].astype(float), ended), None


@pytest.mark.slow
@pytest.mark.parametrize(("network", "expected"), [("mlp", 0.5), ("gru", 1), (LSTM, 1)])
def test_only_a_recurrent_network_learns_to_recall_a_cue(network, expected):
    sizes = {"envs": 128, "rollout_steps": 16, "batch_size": 256}
    learner = learner_of(network, learning_rate=0.01, value_weight=0.5, **sizes)
    with globals_seeded(0):  # the actor takes its noise from torch's own generator
        learner.actor = Actor(Recall(128), learner.actor.policy, learner.settings, 0)
    for _ in range(20):  # at this constant rate, a policy that has learned can later collapse
        learner.update(0.0)
    assert learner.metrics()["practice_return"] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("network", ["gru", LSTM])
def test_a_minibatch_of_sequences_gives_again_what_was_played_step_by_step(network):
    """The rollouts begin in mid-game, and games end within them."""
    learner = learner_of(network, envs=10, rollout_steps=40, batch_size=150, learning_rate=0.03)
    learner.update(0.0)
    rollout = learner.actor.collect(learner.network(), 0.0)
    minibatches = list(rollout.minibatches)
    assert [steps.inputs.starts.shape for steps in minibatches] == [(40, 4), (40, 4), (40, 2)]
    assert all(steps.inputs.starts[1:].any() for steps in minibatches[:2])
    for steps in minibatches:
        with torch.no_grad():
            choice = learner.policy(steps.inputs, steps.masks)
        chances = choice.log_probability_of(torch.from_numpy(steps.actions))
        assert chances.numpy() == pytest.approx(steps.log_probabilities, abs=1e-5)
        assert choice.values.numpy() == pytest.approx(steps.returns - steps.advantages, abs=1e-5)
    choices = sum((steps.masks.sum(axis=1) > 1).sum() for steps in minibatches)
    assert rollout.decisions == choices < 400  # it sees the forced moves, which do not count


@pytest.mark.parametrize("network", ["gru", LSTM])
def test_as_an_agent_it_remembers_each_game_as_it_did_in_training(network):
    learner = learner_of(network, envs=1, rollout_steps=150, batch_size=150, learning_rate=0.03)
    learner.update(0.0)
    agent, turns = network_agent("net", TRIPEAKS, learner.network()), []
    agent.samples, batch = True, learner.actor.batch
    step = batch.step_and_restart
    batch.step_and_restart = lambda a: (turns.append(TRIPEAKS.views(batch.states)), step(a))[1]
    (steps,) = learner.actor.collect(learner.network(), 0.0).minibatches
    starts = steps.inputs.starts[:, 0]
    assert starts.sum() >= 2
    for index in range(starts.argmax(), 150):
        if starts[index]:
            memory = agent.initial_memory(1)
        (chances,), _, memory = agent.decide(turns[index], keys(1), memory)
        expected = np.exp(steps.log_probabilities[index])
        assert chances[steps.actions[index]] == pytest.approx(expected, abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "against"),
    [("tripeaks", None), ("drinking-bluff", None), ("drinking-bluff", TakesTurns())],
)
@pytest.mark.parametrize("network", ["gru", LSTM])
def test_a_resumed_run_ends_as_an_unbroken_one(game, against, network, monkeypatch):
    setup = {"network": network, "against": against, "steps": 1500}
    with pytest.raises(KeyboardInterrupt):
        tiny_run("run", game, progress=stop_at(0.4), **setup)
    tested = tiny_run("unbroken", game, **setup).result["agents"][-1]
    train(game, out="run", resume=True, deals=10, report=False, **setup)
    assert contents("run") == contents("unbroken")

    monkeypatch.setattr(play, "CHUNK", 3)
    (played,) = pyragym.evaluate(game, "py:run", 10, against=against, workers=2)["agents"]
    assert played | {"agent": "", "seconds_per_game": 0} == tested | {
        "agent": "",
        "seconds_per_game": 0,
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "pyramid-microsoft --set observation=table",
        "drinking-small",
        "drinking-quick --all-table-sizes",
    ],
)
def test_a_gru_trains_with_a_report_and_can_be_started_from(line):
    result = cli_json("train", *line.split(), "--network", "gru", *TINY_PPO, "--out", "run")
    assert result["agents"][-1]["illegal_moves"] == 0
    assert "gru" in Path("run/report.html").read_text("utf-8")
    assert cli("train", line.split()[0], "--init", "run", *TINY_PPO, "--out", "more").status == 0
    assert config_of("more")["network"] == "gru"


@pytest.mark.slow
def test_a_sweep_sets_it_beside_the_mlp():
    Path("sweep.toml").write_text(
        "games = ['golf']\nseeds = 1\nsteps = 500\ndeals = 10\nvalidation_deals = 10\n[grid]\n"
        "network = ['mlp', 'gru']\n[settings.table]\nobservation = 'table'\n"
        "envs = 16\nvalidations = 0"
    )
    assert sweep("sweep.toml", out="out", workers=1)["trained"] == 2
    configs = [config_of(run) for run in sorted(Path("out").glob("*/*/seed-0"))]
    assert [(c["network"], c["settings"]["rollout_steps"]) for c in configs] == [
        ("gru", 64),
        ("mlp", 16),
    ]


def test_a_recurrent_module_of_ones_own_gets_the_settings_of_the_gru():
    own, gru = (
        settings_for(TRIPEAKS, make_parts(TRIPEAKS, network), changes={"envs": 8})
        for network in (LSTM, "gru")
    )
    assert own == gru and (own.envs, own.rollout_steps) == (8, 64)
    assert "at least one width" in cli_error(
        "train", "golf", "--network", "gru", "--set", "hidden="
    )


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ("logits, values", "must return (logits, values, state)"),
        ("logits, values, state[:, :1]", "returned a state of float32 of shape (3, 1)"),
        ("logits, values, state / 0", "returned a state with NaN"),
    ],
)
def test_a_bad_state_is_refused_before_the_run(outputs, message):
    Path("net.py").write_text(
        "import torch\n"
        "class Net(torch.nn.Linear):\n"
        "    def initial_state(self, games): return torch.zeros(games, 2)\n"
        "    def forward(self, observations, state):\n"
        "        logits, values = super().forward(observations), observations[:, 0]\n"
        f"        return {outputs}\n"
    )
    line = cli_error("train", "tripeaks", "--network", "py:net.py:Net")
    assert f"py:net.py:Net {message}" in line and not Path("runs").exists()


def test_an_unroll_that_forgets_to_begin_new_games_is_refused():
    class Careless(Gru):
        def unroll(self, observations, starts, state):
            return super().unroll(observations, starts & False, state)

    with pytest.raises(pyragym.UserError, match="unroll of the function"):
        learner_of(lambda inputs, actions: Careless(inputs, actions, (16,)), envs=4)
