import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest
from scipy import stats

import pyragym
from pyragym.eval.analysis.across_seeds import FinishedRun, summarise_sweep
from pyragym.train import train, write_report
from pyragym.train.sweeps.plan import read_plan
from support.cli import CASES, ROOT, cli, cli_error, cli_json
from support.sweeps import SWEEP, weights


@pytest.mark.slow
def test_a_sweep_trains_what_is_missing_and_refuses_what_has_changed(here):
    (here / "s.toml").write_text(SWEEP)
    summary = cli_json("sweep", "s.toml", "--workers", 2)
    (game,), kept = summary["games"], weights(here / "runs/s")
    assert summary["trained"] == len(set(kept.values())) == 4 and game["picked"].startswith(
        "longer"
    )

    job = read_plan(SWEEP).jobs[-1]
    alone = train(
        "tripeaks", steps=job.steps, seed=1, settings=job.settings, deals=200, report=False
    )
    assert kept[job.folder / "best.safetensors"] == (alone.folder / "best.safetensors").read_bytes()
    assert game["settings"][1]["test_scores"][1] == alone.result["agents"][-1]["mean"]

    for folder, count in (
        ("runs/s", 4),
        ("runs/s/tripeaks", 4),
        (f"runs/s/{job.folder.parent}", 2),
    ):
        page = write_report(folder, deals=10).read_text("utf-8")
        assert len(set(re.findall(r"runs/s/tripeaks/[^<]+/seed-[01]", page))) == count

    assert cli_json("sweep", "s.toml") == summary | {"trained": 0}
    assert "rests on validation deals alone" in cli("sweep", "s.toml").out
    (here / "s.toml").write_text(SWEEP.replace("20_000", "30_000"))
    assert "trained with steps 20000, and the file now says 30000" in cli_error("sweep", "s.toml")
    (here / "s.toml").write_text(SWEEP.replace("validation_deals = 200", "validation_deals = 300"))
    assert "trained with validation_deals 200" in cli_error("sweep", "s.toml")


def results(setting, validation, tests):
    return [
        FinishedRun(pyragym.make_game("tripeaks"), setting, seed, 9, 9, validation, test, tips=0.25)
        for seed, test in enumerate(tests)
    ]


def test_the_pick_ignores_test_deals_and_the_mean_ignores_outliers():
    tests = [0.0, 0.2, 0.25, 0.3, 0.3, 0.35, 0.4, 0.9]
    summary = summarise_sweep(results("steady", 0.3, tests) + results("lucky", 0.2, [0.8]))
    (game,) = summary["games"]
    steady, lucky = game["settings"]
    assert game["picked"] == "steady" and lucky["low"] is None
    assert steady["iqm"] == pytest.approx(0.3) and steady["beats_tips"] == 5.5 / 8
    reach = stats.t.interval(0.95, 7, scale=stats.sem(tests))[1]  # wider than Yuen's here
    assert [steady["low"], steady["high"]] == pytest.approx([0.3 - reach, 0.3 + reach])


def test_the_interquartile_mean_is_the_benchmarks():
    (game,) = summarise_sweep(results("three", 0.3, [0, 0.6, 0.6]))["games"]
    assert game["settings"][0]["iqm"] == pytest.approx(0.5)


def test_the_example_is_a_valid_sweep():
    assert len(read_plan((ROOT / "examples/sweep.toml").read_text()).jobs) == 20


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("games = [", "no valid TOML"),
        ("game = 'tripeaks'", "did you mean 'games'"),
        ("games = 'tripeaks'\nseeds = [1, 1]", "same entry twice"),
        ("games = 'tripeaks'\nsteps = 5\nminutes = 1", "not both"),
        (
            "games = 'tripeaks'\n[settings.a]\nlearning_rat = 1",
            "'a': .* did you mean 'learning_rate'",
        ),
        ("games = 'tripeaks'\n[settings.a]\ngamma = 2", "less than or equal to 1"),
        ("games = 'tripeaks'\n[settings.'../a']", "names a folder"),
        ("games = 'tripeaks'\n[grid]\nenvs = 4", "must be a list"),
        ("games = 'drinking-bluff'\nagainst = 'py:evil.py:f'", "unknown opponent"),
        ("games = 'drinking-bluff'\n[grid]\nalgo = ['value']", "for a solitaire"),
        ("games = 'tripeaks'\nseeds = 100000\n[grid]\nenvs = [2, 4]", "over the limit"),
    ],
)
def test_a_mistake_is_found_before_any_run(text, message):
    with pytest.raises(pyragym.UserError, match=message):
        read_plan(text)


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_its_sweep(ending, here):
    (here / "s.toml").write_text("games = 'tripeaks'\nseeds = 2\nminutes = 10")
    command = [sys.executable, "-m", "pyragym", "sweep", "s.toml", "--workers", "2"]
    process = psutil.Popen(command, env=os.environ | {"TMPDIR": str(here)}, stderr=subprocess.PIPE)
    children = []
    try:
        deadline = time.monotonic() + 240
        while len(list(here.glob("tmp*/tripeaks/*/*/best.json"))) < 2:  # both are training
            assert time.monotonic() < deadline and process.poll() is None
            time.sleep(0.2)
        children = process.children(recursive=True)
        process.send_signal(ending)
        # Each child shares this pipe, so it ends only when they have all gone.
        complaints = process.communicate(timeout=60)[1]
    finally:
        for each in (*children, process):
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
    assert len(children) >= 2 and b"Traceback" not in complaints


@pytest.mark.slow
def test_a_run_that_diverges_is_named_and_the_others_are_summarised(here):
    status, out, err = cli("sweep", CASES / "sweep-diverges.toml", "--out", "s")
    assert status == 1 and "1 of the runs failed" in err
    assert "tripeaks/a,learning_rate=1000000.0/seed-0 failed: training diverged" in out
    summary = json.loads((here / "s/summary.json").read_text())
    assert (summary["trained"], len(summary["games"][0]["settings"])) == (3, 3)
    (failed,) = summary["failed"]
    assert failed.keys() == {"game", "setting", "seed", "cause"} and len(weights(here / "s")) == 3


def test_a_setting_that_lost_a_seed_says_so_and_is_not_picked():
    failed = [{"game": "tripeaks", "setting": "risky", "seed": 2, "cause": "it diverged"}]
    runs = results("risky", 0.4, [0.4, 0.5]) + results("steady", 0.3, [0.3, 0.3, 0.3])
    summary = summarise_sweep(runs, failed)
    (game,) = summary["games"]
    assert game["picked"] == "steady" and "2 (1 more failed)" in str(summary)
    assert game["settings"][1]["low"] is None
    assert str(summarise_sweep([], failed)) == "tripeaks/risky/seed-2 failed: it diverged"
