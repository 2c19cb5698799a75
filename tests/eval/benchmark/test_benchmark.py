import json
import subprocess
import sys
import time

import numpy as np
import pytest

import pyragym
from pyragym.agents.entrants import Entrant, Place, observation_of
from pyragym.eval.benchmark import entries, suite
from pyragym.eval.benchmark.trials import Trial
from support.cli import ROOT, cli, cli_error, cli_json
from support.pages import Page

pytestmark = pytest.mark.usefixtures("here")

POLICY = """
import os, time

def make(seed):
    def policy(observations, masks):
        is_a_trial = len(masks) >= 500  # and not the games of a fingerprint
        time.sleep(seed * is_a_trial * float(os.environ.get("DELAY", 0)))
        return masks.argmax(axis=1) if seed else masks
    return policy
"""
QUICK = ("--track", "solitaire", "--quick")


def flat(seed):
    weights = np.random.default_rng(seed).normal(size=64)
    return lambda observations, masks: np.where(masks, weights[: masks.shape[1]], -np.inf).argmax(1)


@pytest.mark.slow
@pytest.mark.parametrize(("version", "name"), [(1, "tips"), (2, "tips"), (2, "greedy")])
def test_a_baseline_comes_out_as_it_was_shipped(version, name):
    shipped = entries.read_entry(entries.BASELINES / f"{version}/{name}.json")
    tracks = [track for track in shipped.tracks if track != "equilibrium"]
    result = pyragym.benchmark(name, tracks=tracks, version=version)
    raw = {runs.task: runs.raw for runs in shipped.tasks}
    assert all(row["raw"] == pytest.approx(raw[row["task"]]) for row in result["tasks"])
    assert result["sees_more"] and result["citable"] == (name == "tips")
    assert name != "tips" or result["score"] == pytest.approx(result["tips"], abs=1e-4)


@pytest.mark.slow
def test_a_result_of_version_1_opens_and_comes_out_again(here):
    stored = ROOT / "tests/stored/benchmark-1"
    then = json.loads((stored / "benchmark.json").read_text())
    assert cli("report", stored, "--out", "table.md").status == 0
    shown = (here / "table.md").read_text()
    assert "{score:.2f} ({low:.2f} to {high:.2f})".format_map(then) in shown
    assert "ppo-gru-table" in shown and "not citable" not in shown
    now = pyragym.benchmark(flat, 3, ["memory", "bluff"], version=1)
    for old, new in zip(then["tasks"][:-1], now["tasks"][:-1], strict=True):
        for key in ("raw", "score", "low", "high"):
            assert new[key] == pytest.approx(old[key])
    # In the small game the last seed plays as the first, and so no longer counts.
    first, second, last = then["tasks"][-1]["raw"]
    assert now["tasks"][-1]["raw"] == pytest.approx([first, second]) and last == first


def test_seeds_that_play_alike_count_as_one(caplog):
    def factory(seed, game):
        return flat(seed % 2 if game.preset == "golf" else seed)

    caplog.set_level("WARNING", "pyragym")
    result = pyragym.benchmark(factory, 3, ["solitaire"], quick=True)
    assert [row["seeds"] for row in result["tasks"]] == [3, 2, 3, 3] and result["seeds"] == 2
    assert "1 of the 12 runs are left out" in caplog.text

    def noisy(seed):
        rng = np.random.default_rng(seed)
        return lambda observations, masks: (masks * (1 + rng.random(masks.shape))).argmax(axis=1)

    assert pyragym.benchmark(noisy, 3, ["solitaire"], quick=True)["seeds"] == 1


def test_no_agent_stands_in_for_another():
    result = pyragym.benchmark("best", tracks=["reading"])
    assert "read-drinking-small" not in [row["task"] for row in result["tasks"]]
    assert not result["citable"] and "does not play every game" in str(result)
    assert "not drinking-small" in cli_error("benchmark", "best", "--track", "equilibrium")


class Remembering:
    def initial_state(self, games):
        return np.zeros(games)

    def __call__(self, observations, masks, state):
        return masks, state


class Careful:
    def __call__(self, view, rng):
        return None


def with_float(observations, masks):
    return masks


with_float.observation = "float"


@pytest.mark.parametrize(
    ("given", "sees"),
    [
        (lambda observations, masks: masks, "table"),
        (lambda: lambda x, legal: legal, "table"),
        (lambda game, seed: Remembering(), "table"),
        (lambda observation: lambda x, legal: legal, "table"),
        (Remembering, "table"),
        (with_float, "float"),
        (lambda view, rng: None, None),
        (lambda game: lambda view, rng: None, None),
        (Careful, None),
        (lambda seed: "tips", None),
        (lambda task, seed: lambda x, legal: legal, "table"),
    ],
)
def test_a_policy_is_given_the_tracks_observation_unless_it_names_another(given, sees):
    game = pyragym.make_game("tripeaks")
    agent = Entrant(given).agent_for(Place(game, 0, "memory", "tripeaks-table", "table"), game)
    assert observation_of(agent) == sees
    assert pyragym.evaluate(game, agent, 2)["agents"][0]["illegal_moves"] == 0


@pytest.mark.slow
def test_a_factory_is_asked_once_a_seed_and_never_shown_a_test_level():
    asked, sizes = [], set()

    def factory(game, seed):
        asked.append((game, seed))
        return lambda observations, masks: sizes.add(observations.shape[1]) or flat(seed)(0, masks)

    result = pyragym.benchmark(factory, 2, ["levels"], quick=True)
    training = pyragym.random_levels(200, seed=1, most_cards=16)
    assert asked == [(training, 0), (training, 1)] and sizes == {training.encoding("float").size}
    assert not result["sees_more"] and not result["citable"] and "not citable" in str(result)
    assert result["low"] < result["score"] < result["high"] < 0
    chances = {row["baseline"]: row["probability"] for row in result["tracks"][0]["improvement"]}
    assert chances["tips"] == 0 and {"greedy", "best", "mlp"} <= set(chances)


@pytest.mark.slow
def test_a_killed_command_goes_on_and_a_finished_one_is_kept(here, monkeypatch):
    (here / "mine.py").write_text(POLICY)
    command = ("benchmark", "policy:mine.py:make:seed={seed}", "--seeds", "2", *QUICK)
    with monkeypatch.context() as slowly:
        slowly.setenv("DELAY", "100")
        process = subprocess.Popen([sys.executable, "-m", "pyragym", *command])
    while not (kept := [p for p in here.glob("runs/*/trials.jsonl") if "\n" in p.read_text()]):
        assert process.poll() is None
        time.sleep(0.05)
    process.kill(), process.wait()
    assert kept[0].read_text().count("\n") == 1

    played, play = [], Trial.play
    monkeypatch.setattr(Trial, "play", lambda *a: played.append(a) or play(*a))
    resumed = cli_json(*command)
    assert len(played) == 7
    assert (
        cli_json(*command) == resumed and len(played) == 15 and len(list(here.glob("runs/*"))) == 2
    )

    folder = kept[0].parent
    assert json.loads((folder / "benchmark.json").read_text()) == resumed
    assert cli_json(*command, "--out", folder) == resumed and len(played) == 15
    kept[0].write_text(kept[0].read_text()[:-20])  # the last trial is cut short
    assert cli_json(*command, "--out", folder) == resumed and len(played) == 16
    (here / "mine.py").write_text(POLICY.replace("if seed else", "if not seed else"))
    assert "the result of another benchmark" in cli_error(*command, "--out", folder)


@pytest.mark.slow
def test_a_report_compares_results_and_refuses_to_mix_versions(here):
    name = "<script>$_"
    assert cli("benchmark", "greedy", *QUICK, "--name", name, "--out", "a").status == 0
    assert cli("benchmark", "tips", *QUICK, "--out", "b").status == 0
    assert cli("report", "a", "b/benchmark.json").status == 0
    page = Page(here / "report.html")
    assert len(page.charts) == 3 and "script" not in page.tags and name in page.texts
    assert {f"{name} †", "tips †", "tips (baseline) †", "mlp"} <= set(page.charts[0])
    assert cli("report", "a", "--out", "table.tex").status == 0
    assert (here / "table.tex").read_text() == (here / "a/table.tex").read_text()

    assert cli("report", "a", "b", "--out", "table.md").status == 0
    lines = (here / "table.md").read_text().splitlines()
    rows = {line.split()[1]: line for line in lines if line.endswith(") |")}
    assert "P(beats " in rows["agent"] and rows["best"].endswith("| 1.00 (1.00 to 1.00) |")
    assert f"| greedy | {suite.load_suite().tasks['tripeaks'].zero.score:.2%} |" in "".join(lines)

    saved = json.loads((here / "b/benchmark.json").read_text())
    older_rules = saved["provenance"] | {"rules": {"tripeaks": 0}}
    for change, message in [
        ({"version": 3}, "upgrade pyragym"),
        ({"provenance": older_rules}, "version 0 of the rules of tripeaks"),
        ({"quick": False}, "is a quick run of version 2 and other.json is a validation run"),
        ({"tasks": [row | {"uses": []} for row in saved["tasks"][1:]]}, "is damaged"),
        ({"tasks": [row | {"raw": [7.0]} for row in saved["tasks"]]}, "an impossible win rate"),
    ]:
        (here / "other.json").write_text(json.dumps(saved | change))
        assert message in cli_error("report", "a", "other.json")
    assert "version 1" in cli_error("report", "a", ROOT / "tests/stored/benchmark-1")


def test_a_mistake_is_refused_before_any_play(here):
    assert "did you mean 'memory'" in cli_error("benchmark", "tips", "--track", "memroy")
    assert "runs/tripeaks/0" in cli_error("benchmark", "runs/{game}/{seed}")
    assert "sees every card" in cli_error("benchmark", "clairvoyant")
    assert "--track" in cli_error("benchmark", "greedy", "--track", "opponents")
    assert "never plays the test" in cli_error("benchmark", "tips", "--quick", "--suite", "test")
    assert "from 1 to 2" in cli_error("benchmark", "tips", "--version", 3)
    assert "did you mean 'teacher'" in cli_error("benchmark", "tips", "--uses", "techer")
    assert "nothing else" in cli_error("benchmark", "tips", "--uses", "none,teacher")
    (here / "notes.txt").write_text("mine")
    assert "holds other files" in cli_error("benchmark", "tips", *QUICK, "--out", ".")
    assert [path.name for path in here.iterdir()] == ["notes.txt"]
