"""An agent is known by what it does, and no stored work is taken for another's."""

import functools
import hashlib
import itertools
import json
import random

import numpy as np
import pytest

import pyragym
from pyragym.agents import TextAgent
from pyragym.agents.provenance import fingerprint
from pyragym.eval.benchmark.trials import Trial
from support.cli import ROOT, cli_error, cli_json
from support.runs import config_of, tiny_settings

pytestmark = pytest.mark.usefixtures("here")

WEIGHTS = {"last": 1}  # a global, which pickling an importable function never visits
MEMORY = {"tracks": ["memory"], "quick": True, "version": 1}


def weighted(observations, masks):
    return masks * np.where(np.arange(masks.shape[1]) % 2, 1, WEIGHTS["last"])


def drawing(rng):
    return lambda observations, masks: (masks * (1 + rng.random(masks.shape))).argmax(axis=1)


def first_move(prompt):
    return prompt.split("Legal moves:\n")[1].splitlines()[0]


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def record(agent):
    return pyragym.evaluate("tripeaks", agent, 2)["provenance"]["agents"][0]


def fingerprint_of(agent, game="tripeaks"):
    return fingerprint(pyragym.make_agent(agent, game))


def test_an_evaluation_names_its_versions_and_the_hashes_that_sha256sum_gives():
    run, file = ROOT / "tests/stored/run-1", ROOT / "examples/heuristic.py"
    agents = {"run": run, "mine": f"py:{file}:free_most"}
    nothing = {"weights": None, "file": None, "fingerprint": None}
    assert pyragym.evaluate("tripeaks", agents, 2)["provenance"] == {
        "pyragym": pyragym.__version__,
        "rules": {"tripeaks": 1},
        "agents": [
            nothing | {"agent": "run", "weights": sha256(run / "best.safetensors")},
            nothing | {"agent": "mine", "file": sha256(file)},
            nothing | {"agent": "tips"},
        ],
    }


def test_a_search_has_the_hash_of_its_guide():
    shipped = ROOT / "agents/updown/networks/tripeaks.safetensors"
    assert record("search:5")["weights"] == sha256(shipped)


def test_provenance_says_how_an_agent_is_known():
    assert record(weighted)["fingerprint"].startswith("decisions ")
    assert record(TextAgent(first_move, "tripeaks", "m"))["fingerprint"].startswith("model 'm'")
    assert record(TextAgent(first_move, "tripeaks"))["fingerprint"] is None
    assert record(drawing(np.random.default_rng()))["fingerprint"] is None


@pytest.mark.slow
def test_provenance_never_names_a_librarys_file():
    import torch

    own = sha256(ROOT / "tests/agents/test_provenance.py")
    assert record(torch.no_grad()(weighted))["file"] == own
    assert record(functools.partial(weighted))["file"] == own
    layer = torch.nn.Bilinear(1, 1, 1)
    layer.forward = weighted
    assert record(layer)["file"] is None


def test_stored_fingerprints_still_hold():
    assert fingerprint_of("greedy").startswith("decisions 996049e8a959c6d1")
    assert fingerprint_of("odds", "drinking-bluff").startswith("decisions cf97e2aa0e9faa71")


def test_a_change_to_one_kind_of_turn_changes_the_fingerprint():
    def shy(view, rng, row=None):
        return "drink" if view.phase == "respond" and view.row == row else None

    found = [fingerprint_of(functools.partial(shy, row=r), "drinking-bluff") for r in (0, 6, 4)]
    assert found[0] == found[1] != found[2]


def test_the_global_generators_are_seeded_and_put_back():
    before = random.getstate(), np.random.get_state()[1].tolist()
    assert fingerprint_of(drawing(np.random)) == fingerprint_of(drawing(np.random)) is not None
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_a_text_agent_is_known_by_its_model_and_settings():
    settings = [{"name": "a"}, {"name": "b"}, {"name": "a", "tips": True}]
    settings.append({"name": "a", "retries": 0})
    assert len({fingerprint(TextAgent(first_move, "golf", **each)) for each in settings}) == 4


@pytest.mark.slow
def test_a_benchmark_plays_again_after_the_weights_change_and_keeps_what_is_finished(
    here, monkeypatch
):
    first = pyragym.benchmark(weighted, out="first", **MEMORY)
    monkeypatch.setitem(WEIGHTS, "last", 1000)
    with pytest.raises(pyragym.UserError, match="an agent that has changed"):
        pyragym.benchmark(weighted, out="first", **MEMORY)
    assert json.loads((here / "first/benchmark.json").read_text()) == first

    (here / "first/benchmark.json").unlink()  # as after a kill
    resumed = pyragym.benchmark(weighted, out="first", **MEMORY)
    assert resumed == pyragym.benchmark(weighted, **MEMORY) and resumed["score"] != first["score"]


@pytest.mark.slow
def test_a_benchmark_reuses_nothing_of_an_agent_that_cannot_be_identified(here, monkeypatch):
    policy, played, play = drawing(np.random.default_rng(0)), [], Trial.play
    monkeypatch.setattr(Trial, "play", lambda *a: played.append(a) or play(*a))
    for _ in range(2):
        pyragym.benchmark(policy, out="out", **MEMORY)
        (here / "out/benchmark.json").unlink()
    assert len(played) == 6


def test_a_factory_that_changes_an_earlier_agent_is_refused(monkeypatch):
    def load(seed):
        monkeypatch.setitem(WEIGHTS, "last", 10**seed)
        return weighted

    with pytest.raises(pyragym.UserError, match="changed an agent that it had made"):
        pyragym.benchmark(load, 2, **MEMORY)


def respond_to(target, steps, **keywords):
    setup = {
        "deals": 2,
        "search_deals": 0,
        "out": "run",
        "settings": tiny_settings("drinking-bluff"),
    }
    return pyragym.train.learn_best_response(
        "drinking-bluff", target, steps=steps, **setup, **keywords
    )


@pytest.mark.slow
def test_a_response_resumes_only_against_the_same_target(monkeypatch):
    first = respond_to(weighted, 100)
    assert respond_to(weighted, 600, resume=True)["steps"] > first["steps"]
    assert config_of("run")["fingerprints"][0] == first["provenance"]["agents"][0]["fingerprint"]
    monkeypatch.setitem(WEIGHTS, "last", 1000)
    with pytest.raises(pyragym.UserError, match="weighted has changed"):
        respond_to(weighted, 1000, resume=True)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["honest", weighted])
def test_a_response_from_before_fingerprints_resumes_against_a_built_in_agent(target, here):
    respond_to(target, 100)
    older = {key: value for key, value in config_of("run").items() if key != "fingerprints"}
    (here / "run/config.json").write_text(json.dumps(older))
    if target == "honest":
        assert respond_to(target, 600, resume=True)["steps"] >= 600
    else:
        with pytest.raises(pyragym.UserError, match="nothing shows that weighted is unchanged"):
            respond_to(target, 600, resume=True)


NETWORK = """
import torch, swept_layers

class Net(torch.nn.Linear):
    def forward(self, observations):
        out = swept_layers.SIGN * super().forward(observations)
        return out[:, 1:], out[:, 0]

def make(size, actions):
    return Net(size, actions + 1)
"""


@pytest.mark.slow
def test_a_sweep_refuses_runs_of_a_network_that_has_changed(here, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(here))
    (here / "net.py").write_text(NETWORK)
    (here / "swept_layers.py").write_text("SIGN = 1")
    (here / "s.toml").write_text(
        "games = 'tripeaks'\nseeds = 1\nsteps = 1\ndeals = 10\nvalidation_deals = 10\n"
        "[settings.own]\nnetwork = 'py:net.py:make'\nenvs = 8\nvalidations = 0"
    )
    assert [cli_json("sweep", "s.toml")["trained"] for _ in range(2)] == [1, 0]
    with monkeypatch.context() as edit:
        edit.setattr("swept_layers.SIGN", -1)
        assert "py:net.py:make has changed" in cli_error("sweep", "s.toml")
    (here / "net.py").write_text(NETWORK.replace("actions + 1", "actions + 1, dtype=None"))
    assert "py:net.py:make has changed" in cli_error("sweep", "s.toml")


def test_two_agents_never_share_a_file_that_lies_beside_them(here):
    for folder, place in ("a", 0), ("b", -1):
        (here / folder).mkdir()
        (here / folder / "twin_helper.py").write_text(f"PLACE = {place}")
        (here / folder / "agent.py").write_text(
            "from twin_helper import PLACE\ndef play(view, rng): return view.moves[PLACE]"
        )
    message = cli_error("eval", "tripeaks", "py:a/agent.py:play", "py:b/agent.py:play")
    assert "twin_helper.py; rename one of them" in message


class Even:
    def __call__(self, observations, masks):
        return masks


@pytest.mark.parametrize(
    ("agent", "game"),
    list(
        itertools.product(
            [
                lambda observations, masks: masks,
                lambda obs, _: obs[:, :1] * 0 + _,
                Even,
                lambda: Even(),
            ],
            ["tripeaks", "drinking-small"],
        )
    ),
)
def test_every_function_takes_a_policy(agent, game):
    explicit = pyragym.agents.BatchPolicy(Even(), game)
    (row,) = pyragym.evaluate(game, agent, 50, baseline=explicit)["agents"]
    assert row["difference"] == row["illegal_moves"] == 0
