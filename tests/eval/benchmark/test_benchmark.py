import json
import subprocess
import sys
import time

import numpy as np
import pytest

import pyragym
from pyragym.agents.entrants import Entrant, Place, observation_of
from pyragym.eval.benchmark import entries, suite
from pyragym.eval.benchmark.run import Trial
from support.cli import cli, cli_error, cli_json
from support.pages import Page

pytestmark = pytest.mark.usefixtures("here")

POLICY = """
import os, time

def make(seed):
    def policy(observations, masks):
        is_a_trial = len(masks) == 1000  # and not the games of a fingerprint
        time.sleep(seed * is_a_trial * float(os.environ.get("DELAY", 0)))
        return masks.argmax(axis=1)
    return policy
"""
MEMORY = ("--track", "memory", "--quick")


def test_the_scale_is_that_of_the_shipped_baselines():
    for task in suite.every_task().values():
        raw = {entry.agent: entry.runs_on(task).raw for entry in entries.baselines_on(task.track)}
        assert raw[task.zero.name] == [task.zero.score] and raw["tips"] == [task.tips]
        assert task.one.name != "search" or raw["search"] == pytest.approx([task.one.score])
        assert {len(seeds) for name, seeds in raw.items() if "-" in name} == {3}


def test_no_test_level_was_trained_on():
    tasks = suite.every_task()
    trained = [tasks["unseen-levels"].training_game, pyragym.random_levels(600)]  # as `best` did
    seen = {str(level.rules) for game in trained for level in game.variants}
    for name in ("unseen-levels", "drawn-levels"):
        assert not seen & {str(level.rules) for level in tasks[name].game.variants}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["greedy", "tips"])
def test_a_baseline_comes_out_as_it_was_shipped(name):
    result, shipped = (
        pyragym.benchmark(name),
        entries.read_entry(entries.BASELINES / f"{name}.json"),
    )
    assert [row["raw"] for row in result["tasks"]] == [
        pytest.approx(runs.raw) for runs in shipped.tasks
    ]
    assert result["citable"] and result["sees_more"]
    assert result["score"] == pytest.approx(0 if name == "greedy" else result["tips"])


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
    ],
)
def test_a_policy_is_given_the_tracks_observation_unless_it_names_another(given, sees):
    game = pyragym.make_game("tripeaks")
    agent = Entrant(given).agent_for(Place(game, 0, "memory", "table"), game)
    assert observation_of(agent) == sees
    assert pyragym.evaluate(game, agent, 2)["agents"][0]["illegal_moves"] == 0


@pytest.mark.slow
def test_a_factory_is_asked_once_a_seed_and_never_shown_a_test_level():
    asked, sizes = [], set()

    def factory(game, seed):
        asked.append((game, seed))
        return lambda observations, masks: sizes.add(observations.shape[1]) or masks

    result = pyragym.benchmark(factory, 2, ["levels"], quick=True)
    training = pyragym.random_levels(200, seed=1)
    assert asked == [(training, 0), (training, 1)] and sizes == {training.encoding("float").size}
    assert not result["sees_more"] and not result["citable"] and "not citable" in str(result)
    assert result["low"] < result["score"] < result["high"] < 0
    chances = {row["baseline"]: row["probability"] for row in result["tracks"][0]["improvement"]}
    assert chances["tips"] == 0 and {"random", "search", "ppo-mlp"} <= set(chances)


@pytest.mark.slow
def test_a_killed_command_goes_on_and_a_finished_one_is_kept(here, monkeypatch):
    (here / "mine.py").write_text(POLICY)
    command = ("benchmark", "policy:mine.py:make:seed={seed}", "--seeds", "2", *MEMORY)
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
    assert len(played) == 5
    assert (
        cli_json(*command) == resumed and len(played) == 11 and len(list(here.glob("runs/*"))) == 2
    )

    folder = kept[0].parent
    assert json.loads((folder / "benchmark.json").read_text()) == resumed
    assert cli_json(*command, "--out", folder) == resumed and len(played) == 11
    kept[0].write_text(kept[0].read_text()[:-20])  # the last trial is cut short
    assert cli_json(*command, "--out", folder) == resumed and len(played) == 12
    (here / "mine.py").write_text(POLICY.replace("masks.argmax(axis=1)", "masks"))
    assert "the result of another benchmark" in cli_error(*command, "--out", folder)


@pytest.mark.slow
def test_a_report_compares_results_and_refuses_to_mix_versions(here):
    name = "<script>$_"
    assert cli("benchmark", "greedy", *MEMORY, "--name", name, "--out", "a").status == 0
    assert cli("benchmark", "tips", *MEMORY, "--out", "b").status == 0
    assert cli("report", "a", "b/benchmark.json").status == 0
    page = Page(here / "report.html")
    assert len(page.charts) == 3 and "script" not in page.tags and name in page.texts
    assert {f"{name} †", "tips †", "tips (baseline) †", "ppo-gru-table"} <= set(page.charts[0])
    assert cli("report", "a", "--out", "table.tex").status == 0
    assert (here / "table.tex").read_text() == (here / "a/table.tex").read_text()

    assert cli("report", "a", "b", "--out", "table.md").status == 0
    rows = {line.split()[1]: line for line in (here / "table.md").read_text().splitlines() if line}
    assert "P(beats " in rows["agent"] and rows["search"].endswith("| 1.00 (1.00 to 1.00) |")
    assert rows["random"].endswith("| 0.00 (0.00 to 0.00) |")

    saved = json.loads((here / "b/benchmark.json").read_text())
    older_rules = saved["provenance"] | {"rules": {"tripeaks": 0}}
    for change, message in [
        ({"version": 2}, "version 2 of the benchmark"),
        ({"provenance": older_rules}, "version 0 of the rules of tripeaks"),
        ({"quick": False}, "is a quick run"),
        ({"tasks": saved["tasks"][1:]}, "is damaged"),
        ({"tasks": [row | {"raw": [7.0]} for row in saved["tasks"]]}, "an impossible win rate"),
    ]:
        (here / "other.json").write_text(json.dumps(saved | change))
        assert message in cli_error("report", "a", "other.json")


def test_a_mistake_is_refused_before_any_play(here):
    assert "did you mean 'memory'" in cli_error("benchmark", "tips", "--track", "memroy")
    assert "runs/tripeaks/0" in cli_error("benchmark", "runs/{game}/{seed}")
    assert "sees every card" in cli_error("benchmark", "clairvoyant")
    assert "--track" in cli_error("benchmark", "greedy", "--track", "bluff")
    assert "not drinking-small" in cli_error("benchmark", "solid")
    (here / "notes.txt").write_text("mine")
    assert "holds other files" in cli_error("benchmark", "tips", *MEMORY, "--out", ".")
    assert [path.name for path in here.iterdir()] == ["notes.txt"]
