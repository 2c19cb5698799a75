import dataclasses
import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import pyragym
from pyragym.train import learn_best_response, loop, train
from pyragym.train.runs.checkpoint import NAME, load_checkpoint
from support.cli import ROOT, cli, cli_error, cli_json
from support.runs import contents, stop_at, tiny_run, tiny_settings

pytestmark = pytest.mark.usefixtures("here")


def stopped_run(out="run", share=0.4, **keywords):
    with pytest.raises(KeyboardInterrupt, match="--resume"):
        tiny_run(out, progress=stop_at(share), **keywords)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "algo"), [("tripeaks", "ppo"), ("tripeaks", "value"), ("drinking-bluff", "ppo")]
)
def test_a_resumed_run_ends_exactly_as_an_unbroken_one(game, algo):
    stopped_run(game=game, algo=algo, seed=3)
    tiny_run("unbroken", game, algo, seed=3)
    assert contents("run") != contents("unbroken")
    with pytest.raises(KeyboardInterrupt):
        train(game, out="run", resume=True, progress=stop_at(0.7), workers=1)
    train(game, out="run", resume=True, deals=10, report=False)
    assert contents("run") == contents("unbroken")


@pytest.mark.slow
def test_twenty_kills_lose_nothing(here):
    script, environment = ROOT / "tests/support/kill_run.py", dict(os.environ)
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT / "tests"), *sys.path])
    output = subprocess.check_output(
        [sys.executable, script, here / "run", "30000"], env=environment
    )
    reached = [int(steps) for steps in output.split()]
    assert reached == sorted(reached) and len(set(reached)) >= 3
    assert contents("run") == contents("unbroken")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.usefixtures("not_under_nohup")
def test_a_signal_waits_for_the_update_and_saves(number):
    steps, before = [], signal.getsignal(number)

    def progress(share, status):
        if share > 0.4:
            signal.raise_signal(number)
            steps.append(int(status.split()[0].replace(",", "")))

    with pytest.raises(KeyboardInterrupt, match="weights so far"):
        tiny_run("run", progress=progress)
    assert [load_checkpoint(Path("run"))["learner"]["steps"]] == steps
    assert signal.getsignal(number) is before


@pytest.mark.usefixtures("not_under_nohup")
def test_under_nohup_a_closed_terminal_stops_nothing():
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    run = tiny_run("run", progress=lambda _share, _status: signal.raise_signal(signal.SIGHUP))
    assert run.steps == 4096


def test_checkpoints_come_by_the_clock(monkeypatch):
    saved = set()
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    tiny_run("run", progress=lambda share, _: share and saved.add(Path("run", NAME).read_bytes()))
    assert len(saved) == 16  # one for each update


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_keeps_the_last_checkpoint():
    def fill_the_disk(share, _status):
        if 0.5 < share < 0.55:
            Path("run", f".{NAME}.partial").symlink_to("/dev/full")

    with pytest.raises(OSError, match=r"No space left.*last checkpoint is intact"):
        tiny_run("run", progress=fill_the_disk)
    assert 0 < load_checkpoint(Path("run"))["learner"]["steps"] < 2000
    tiny_run("run", resume=True), tiny_run("unbroken")
    assert contents("run") == contents("unbroken")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["metrics.csv", "best.safetensors"])
def test_a_file_that_another_program_has_open_stops_nothing(name, monkeypatch):
    replace = Path.replace

    def as_on_windows(partial, target):
        if target.name == name and target.exists():
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(partial, target)

    with monkeypatch.context() as patch, pytest.warns(match=f"{name} is out of date"):
        patch.setattr(Path, "replace", as_on_windows)
        assert tiny_run("run", report=True).steps == 4096
    while_held = contents("run")
    assert "4,096" in Path("run/report.html").read_text("utf-8")
    tiny_run("run", resume=True), tiny_run("unbroken")
    assert contents("run") == contents("unbroken") != while_held


@pytest.mark.slow
def test_a_second_process_is_turned_away_from_a_folder_in_use():
    code = (
        "from pyragym.train.runs.folder import *\nwith claim_folder('run', 'tripeaks', True): pass"
    )
    attempts = []

    def intrude(share, _status):
        if share > 0.5 and not attempts:
            attempts.append(
                subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
            )

    tiny_run("run", progress=intrude), tiny_run("unbroken")
    assert "in use by another process" in attempts[0].stderr
    assert contents("run") == contents("unbroken")


@pytest.mark.slow
def test_the_command_resumes_the_latest_run_and_can_extend_it():
    stopped_run(None)
    result = cli_json("train", "tripeaks", "--resume", "--deals", 10, "--tensorboard")
    assert (result["run"], result["steps"]) == (str(Path("runs/tripeaks-1")), 4096)
    assert (
        cli_json("train", "tripeaks", "--resume", "--deals", 10, "--steps", 5000)["steps"] == 5120
    )
    logged = EventAccumulator("runs/tripeaks-1/tensorboard").Reload().Scalars("validation")
    assert [event.step for event in logged] == [2816, 4096]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pyramid --out run", "is a run of tripeaks, not pyramid"),
        ("tripeaks --out run --rule wrap=true", "not tripeaks (wrap=true)"),
        ("tripeaks --out run --seed 5", "started with seed 0"),
        ("tripeaks --out run --algo value", "settings of a ppo run"),
        ("tripeaks", "no runs/tripeaks-N to resume"),
        ("tripeaks --out .", "no config.json"),
    ],
)
def test_a_resume_that_does_not_fit(arguments, message):
    stopped_run()
    before = contents("run")
    assert message in cli_error("train", *arguments.split(), "--resume")
    assert contents("run") == before


def test_a_damaged_newer_or_foreign_checkpoint_is_refused_with_the_cause():
    stopped_run(), stopped_run("other", seed=1)
    good = Path("run", NAME).read_bytes()
    for content, message in [
        (good[:-100], "cut short"),
        (good[:-1] + bytes([good[-1] ^ 1]), "checksum"),
        (good.replace(b'"format_version":"2"', b'"format_version":"3"'), "format version 3"),
        (Path("other", NAME).read_bytes(), "does not match the config"),
    ]:
        Path("run", NAME).write_bytes(content)
        assert message in cli_error("train", "tripeaks", "--out", "run", "--resume")
        assert Path("run", NAME).read_bytes() == content
    assert cli("eval", "tripeaks", "run", "--deals", 5).status == 0


def test_a_config_cannot_choose_code_to_run():
    stopped_run(game="drinking-bluff", against="odds")
    config = json.loads(Path("run/config.json").read_text())
    Path("run/config.json").write_text(json.dumps(config | {"against": ["py:evil.py:f"] * 3}))
    with pytest.raises(pyragym.UserError, match="give its --against again"):
        train("drinking-bluff", out="run", resume=True)


def exploit(**keywords):
    settings = dataclasses.replace(tiny_settings("drinking-bluff"), pool=())
    keywords = {"steps": 2000, "deals": 4, "workers": 1, "settings": settings} | keywords
    return learn_best_response("drinking-bluff", "odds", search_deals=0, **keywords)


def as_in_the_first_release(folder, command):
    config = json.loads((folder / "config.json").read_text())
    del config["purpose"]
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "command.txt").write_text(command)


@pytest.mark.slow
@pytest.mark.parametrize("age", ["new", "old, from Python", "old and unfinished"])
def test_train_leaves_the_run_of_an_exploit_alone(age):
    stopped_run(None, game="drinking-bluff")
    folder = Path(exploit()["run"])
    if age == "old, from Python":
        as_in_the_first_release(folder, "script.py\n")
    elif age == "old and unfinished":
        as_in_the_first_release(folder, "pyragym exploit drinking-bluff odds\n")
        (folder / "evaluation.json").unlink()
    before = {path: path.read_bytes() for path in folder.iterdir()}

    resumed = train("drinking-bluff", resume=True, deals=2, report=False)
    assert (resumed.folder.name, folder.name) == ("drinking-bluff-1", "drinking-bluff-2")
    assert "'exploit --resume'" in cli_error("train", "drinking-bluff", "--resume", "--out", folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.slow
def test_an_exploit_resumes_its_own_run():
    unbroken = exploit(out="unbroken", seed=3)
    with pytest.raises(KeyboardInterrupt, match="--resume"):
        exploit(seed=3, progress=stop_at(0.4))
    stopped_run(None, game="drinking-bluff")
    resume = ("exploit", "drinking-bluff", "--resume", "--deals", 4, "--search-deals", 0)
    assert "started with against ['odds'" in cli_error(*resume, "liar")
    assert "'train --resume'" in cli_error(*resume, "odds", "--out", "runs/drinking-bluff-2")
    resumed = cli_json(*resume, "odds")
    assert resumed["gain"] == unbroken["gain"] and contents(resumed["run"]) == contents("unbroken")


def test_a_run_that_never_validates_still_saves_its_last_weights():
    run = tiny_run("run", changes={"validations": 0}, steps=600)
    assert json.loads(Path("run/best.json").read_text())["training"]["steps"] == run.steps
