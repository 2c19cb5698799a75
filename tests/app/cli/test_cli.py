import subprocess
import sys

import pytest

from pyragym.envs.plug_ins import PRESETS
from support.cli import cli, cli_error, cli_json


def test_help_imports_neither_numba_nor_torch():
    command = [sys.executable, "-X", "importtime", "-m", "pyragym", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "train" in finished.stdout
    assert "typer" in finished.stderr
    assert "numba" not in finished.stderr and "torch" not in finished.stderr


def test_games_lists_every_preset():
    assert [entry["game"] for entry in cli_json("games")["games"]] == list(PRESETS)
    text = cli("games").out
    assert all(preset in text for preset in PRESETS) and "unlimited" in text


def test_eval_json_keeps_the_order_given():
    result = cli_json("eval", "tripeaks", "tips", "random", "--deals", 300, "--baseline", "greedy")
    assert [row["agent"] for row in result["agents"]] == ["tips", "random"]
    assert result["baseline"]["agent"] == "greedy"
    for row in result["agents"]:
        assert 0 <= row["low"] <= row["mean"] <= row["high"] <= 1
        assert row["difference"] == pytest.approx(row["mean"] - result["baseline"]["mean"])


def test_rules_change_a_preset():
    rules = ["--rule", "Relaxed=True", "--rule", "redeals = 2", "--rule", "open-stock=yes"]
    changed = cli_json("eval", "pyramid", "tips", "--deals", 200, *rules)
    preset = cli_json("eval", "pyramid-microsoft", "tips", "--deals", 200)
    assert changed["options"] == preset["options"]
    assert changed["agents"][0]["wins"] == preset["agents"][0]["wins"] > 0


@pytest.mark.slow
def test_train_ends_with_the_comparison(tmp_path):
    run = tmp_path / "run"
    status, out, err = cli("train", "tripeaks", "--steps", 1, "--deals", 100, "--out", run)
    assert status == 0 and str(run) in err
    assert [line.split()[0] for line in out.splitlines()[3:7]] == [
        "random",
        "greedy",
        "tips",
        str(run),
    ]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("eval tripeak tips", "did you mean 'tripeaks'"),
        ("eval tripeaks gredy", "did you mean 'greedy'"),
        ("eval tripeaks tips --baseline randm", "did you mean 'random'"),
        ("eval tripeaks tips --rule warp=true", "did you mean 'wrap'"),
        ("eval tripeaks tips --rule wrap=ture", "did you mean True"),
        ("eval tripeaks tips --rule wrap", "wrap=VALUE"),
        ("eval pyramid tips --rule draw=2", "choices: 1, 3"),
        ("eval pyramid tips --suite tset", "did you mean 'test'"),
        ("eval pyramid tips --deals 0", "deals must be a whole number from 1"),
        ("eval pyramid tips --deals many", "--deals"),
        ("eval pyramid tips --seed -1", "seed must be"),
        ("eval pyramid tips --workers 0", "workers must be"),
        ("eval pyramid tips --dels 5", "--deals"),
        ("eval pyramid", "AGENT"),
        ("eval pyramid .", "best.safetensors is missing"),
        ("evl pyramid", "eval"),
        ("train pyramid --algo pop", "did you mean 'ppo'"),
        ("train pyramid --minutes 1 --steps 5", "not both"),
        ("train pyramid --minutes 0", "above 0"),
        ("train pyramid --minutes nan", "above 0"),
        ("train pyramid --deals 0", "deals must be"),
        ("train pyramid --seed -1", "seed must be"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(command, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in cli_error(*command.split())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "command",
    [
        "eval freecell tips",
        "eval tripeaks alphazero",
        "eval tripeaks py:some/folder/agent.py:f",
        "eval tripeaks tips --rule jokers=2",
        "eval tripeaks tips --rule wrap=perhaps",
        "eval drinking-bluff tips --rule players=100",
        "solve tripeaks deck",
        "solve tripeaks --deal 1 --after xyzzy",
    ],
)
def test_nothing_is_suggested_where_nothing_is_close(command, here):
    (here / "deck").write_text("As 2s ?? 4s")
    (here / "some/folder").mkdir(parents=True)
    (here / "some/folder/other.py").touch()
    assert "did you mean" not in cli_error(*command.split())


def test_with_the_compiler_switched_off_there_is_one_line(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    command = [sys.executable, "-m", "pyragym", "eval", "tripeaks", "tips"]
    finished = subprocess.run(command, capture_output=True, text=True)
    (line,) = finished.stderr.splitlines()
    assert finished.returncode == 2 and "unset NUMBA_DISABLE_JIT" in line
