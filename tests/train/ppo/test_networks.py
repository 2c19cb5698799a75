"""`--network mlp`, and people's own torch modules."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch

import pyragym
from pyragym.train import sweep, train
from pyragym.train.ppo.actors import TrainingGames
from support.cli import ROOT, cli, cli_error, cli_json
from support.games import any_legal_each
from support.pages import Page
from support.runs import TINY_PPO, config_of, contents, stop_at, tiny_run

pytestmark = pytest.mark.usefixtures("here")

# It has random layers, running statistics and an unused parameter, and it notes each import.
AWKWARD = """
import torch
from torch import nn

with open("imports", "a") as file:
    file.write("+")

class Awkward(nn.Module):
    def __init__(self, inputs, actions, width=16):
        super().__init__()
        self.unused = nn.Parameter(torch.ones(1))
        layers = nn.LazyLinear(width), nn.BatchNorm1d(width), nn.Dropout(0.2)
        self.body = nn.Sequential(*layers, nn.Linear(width, actions + 1))

    def forward(self, observations):
        outputs = self.body(observations)
        return outputs[:, 1:], outputs[:, 0]
"""
OWN = "py:net.py:Awkward:width=8"


@pytest.fixture(autouse=True)
def _own_network(here):
    (here / "net.py").write_text(AWKWARD)


def result_of(row):
    return row | {"agent": "", "seconds_per_game": 0}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["tripeaks", "drinking-bluff"])
@pytest.mark.parametrize("network", ["mlp", OWN])
def test_a_resumed_run_ends_as_an_unbroken_one_and_plays_as_it_was_tested(game, network):
    with pytest.raises(KeyboardInterrupt):
        tiny_run("run", game, network=network, progress=stop_at(0.4))
    tested = tiny_run("unbroken", game, network=network, deals=50).result["agents"][-1]
    again = {} if network == "mlp" else {"network": network}
    train(game, out="run", resume=True, deals=10, report=False, **again)
    assert contents("run") == contents("unbroken")
    name = "run" if network == "mlp" else "py:run"
    (played,) = pyragym.evaluate(game, name, 50)["agents"]
    assert result_of(played) == result_of(tested) and played["illegal_moves"] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "pyramid",
        "black-hole --set observation=compact",
        "golf --set observation=moves",
        f"{ROOT / 'examples' / 'levels'}",
        "drinking-small",
        "drinking-quick --all-table-sizes",
        "drinking-memory --against odds",
    ],
)
def test_the_example_network_trains_in_every_kind_of_game(line):
    network = f"py:{ROOT / 'examples' / 'network.py'}:make_network:width=8"
    result = cli_json("train", *line.split(), "--network", network, *TINY_PPO, "--out", "run")
    assert result["agents"][-1]["illegal_moves"] == 0 and Path("run/report.html").exists()


def test_the_mlp_learns_from_the_plain_observation():
    changes = {"envs": 256, "hidden": [32], "batch_size": 256, "validations": 0}
    run = train("tripeaks", network="mlp", changes=changes, steps=60_000, deals=2000, report=False)
    random, _, _, learned = run.result["agents"]
    assert learned["low"] > 0.1 > random["high"]


def test_practice_shows_the_envs_own_observation_and_pays_for_each_card():
    game, rng = pyragym.make_game("tripeaks"), np.random.default_rng(0)
    batch = TrainingGames(game, 64, game.encoding("float"), skips=True, gives_up=False)
    batch.shaping = 0.25
    batch.reset(seed=0)
    for _ in range(40):
        observations, masks = batch.observe()
        assert np.array_equal(observations, game.observe(batch.states, game.encoding("float"))[0])
        before = batch.states["cards_left"].copy()
        transition = batch.step(any_legal_each(masks, rng))
        left = batch.states["cards_left"]
        expected = 0.25 * (before - left) / 28 + 0.75 * (left == 0)
        assert transition.rewards[:, 0] == pytest.approx(expected)
        batch.restart(np.flatnonzero(transition.ended))


def test_naming_a_run_folder_runs_none_of_its_code():
    tested = tiny_run("run", network=OWN, deals=200).result["agents"][-1]
    Path("imports").unlink()
    for name in ("run", "run/last.safetensors"):
        assert f"write py:{name}" in cli_error("eval", "tripeaks", name)
    assert "write py:run" in cli_error("train", "tripeaks", "--init", "run")
    assert "give its --network again" in cli_error("train", "tripeaks", "--out", "run", "--resume")
    assert cli("report", "run", "--deals", 20).status == 0
    page = Page(Path("report.html"))
    assert "The row of run is its final comparison, on 200 deals." in page.texts
    assert f"{tested['low']:.2%}"[:-1] in " ".join(page.texts) and OWN in page.texts
    assert "run" in page.charts[2] and not Path("imports").exists()


def test_a_run_keeps_its_own_copy_of_the_code():
    tested = tiny_run("run", network=OWN).result["agents"][-1]
    Path("net.py").write_text(AWKWARD.replace("actions + 1", "2"))
    shutil.move("run", "moved")
    assert result_of(pyragym.evaluate("tripeaks", "py:moved", 10)["agents"][0]) == result_of(tested)
    kept = "py:moved/network.py:Awkward:width=8"
    resume = ["train", "tripeaks", "--out", "moved", "--resume", "--deals", 5, "--network"]
    assert "was started with network" in cli_error(*resume, "mlp")
    assert cli(*resume, kept).status == 0


def test_weights_that_do_not_fit_their_code_are_refused():
    tiny_run("run", network=OWN)
    Path("run/network.py").write_text(AWKWARD.replace("torch.ones(1)", "torch.ones(2)"))
    assert "does not fit" in cli_error("eval", "tripeaks", "py:run")
    resume = ["--out", "run", "--resume", "--network", "py:run/network.py:Awkward:width=8"]
    assert "other shapes" in cli_error("train", "tripeaks", *resume)


@pytest.mark.parametrize("sizes", [[-1, 30], [10**9, 30], [8, 30], None])
def test_an_mlp_whose_description_is_damaged_is_refused(sizes):
    tiny_run("run", network="mlp", steps=1)
    description = json.loads(Path("run/best.json").read_text()) | {"layer_sizes": sizes}
    Path("run/best.json").write_text(json.dumps(description))
    assert "best.safetensors" in cli_error("eval", "tripeaks", "run")


def test_a_function_will_do_from_python_and_its_weights_are_the_state_dict():
    scope = {}
    exec(AWKWARD, scope)
    tiny_run("run", network=scope["Awkward"])
    module = scope["Awkward"](0, 29)
    module.load_state_dict(safetensors.torch.load_file("run/last.safetensors"))
    assert module.body[1].num_batches_tracked == 32
    assert "state_dict" in cli_error("eval", "tripeaks", "run")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("actions + 1", "actions", "(3, 29) and (3,), and it returned [(3, 28), (3,)]"),
        ("outputs[:, 1:], outputs[:, 0]", "outputs", "and it returned (3, 30)"),
        ("outputs[:, 0]", "outputs[:, :2]", "[(3, 29), (3, 2)]"),
        ("class Awkward(nn.Module)", "class Awkward", "must return a torch.nn.Module"),
    ],
)
def test_a_wrong_module_gets_one_line_before_the_run(old, new, message):
    Path("net.py").write_text(AWKWARD.replace(old, new))
    assert message in cli_error("train", "tripeaks", "--network", OWN)
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--network mpl", "did you mean 'mlp'"),
        ("--network py:net.py:Awkward:depth=2", "unknown keyword"),
        ("--network mlp --algo value", "value learning is for the network moves"),
        (f"--network {OWN} --set hidden=8", "only a built-in network"),
    ],
)
def test_a_network_that_does_not_suit_the_run(line, message):
    assert message in cli_error("train", "tripeaks", *line.split())


def test_a_loss_that_turns_nan_gets_one_line_and_the_last_good_weights_stay():
    late = "outputs[:, 0] * (1 if self.body[1].num_batches_tracked < 12 else torch.nan)"
    Path("net.py").write_text(AWKWARD.replace("outputs[:, 0]", late))
    finished = cli("train", "tripeaks", "--network", OWN, *TINY_PPO, "--out", "run")
    assert finished.status == 2 and "Traceback" not in finished.err
    assert "diverged after 1,280 steps: the network's outputs are NaN" in finished.err
    assert json.loads(Path("run/last.json").read_text())["training"]["steps"] == 1024
    assert pyragym.evaluate("tripeaks", "py:run", 5)["agents"][0]["illegal_moves"] == 0


@pytest.mark.slow
def test_a_sweep_compares_networks():
    Path("sweep.toml").write_text(
        "games = ['tripeaks']\nseeds = 1\nsteps = 500\ndeals = 10\nvalidation_deals = 10\n"
        f"[grid]\nnetwork = ['mlp', '{OWN}']\n[settings.tiny]\nenvs = 32\nvalidations = 0"
    )
    assert sweep("sweep.toml", out="out", workers=1)["trained"] == 2
    runs = sorted(Path("out").glob("*/*/seed-0"))
    assert [config_of(run)["network"] for run in runs] == ["mlp", OWN]
    assert pyragym.evaluate("tripeaks", f"py:{runs[1]}", 5)["agents"][0]["illegal_moves"] == 0
    assert sweep("sweep.toml", out="out")["trained"] == 0
