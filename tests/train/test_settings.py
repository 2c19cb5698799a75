import dataclasses
import json
import math
from pathlib import Path

import numpy as np
import pytest

import pyragym
from pyragym.train import learn_best_response, train
from pyragym.train.settings import Settings, ValueSettings
from pyragym.train.settings.kinds import describe_settings, read_changes
from support.cli import cli, cli_error
from support.runs import TINY_PPO, config_of, contents, tiny_run

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        (ValueSettings, {"hidden": (4096,)}, "hidden must be less than or equal to 2048"),
        (Settings, {"hidden": (64, 0)}, "hidden must be"),
        (Settings, {"hidden": 64}, "hidden must be"),
        (Settings, {"encoding": 0}, "encoding must be greater than or equal to 1, not 0"),
        (Settings, {"envs": True}, "envs must be a valid integer"),
        (Settings, {"envs": 2.5}, "envs must be a valid integer"),
        (Settings, {"batch_size": 1}, "batch_size must be greater than or equal to 2"),
        (Settings, {"envs": 1, "rollout_steps": 1}, "envs times rollout_steps"),
        (Settings, {"gamma": "0.9"}, "gamma must be a valid number"),
        (Settings, {"pool": "tips"}, "pool must be a valid tuple"),
        (Settings, {"minutes": 0}, "minutes must be greater than 0"),
        (ValueSettings, {"learning_rate": math.nan}, "learning_rate must be"),
        (ValueSettings, {"batch_size": 0}, "batch_size must be"),
    ],
)
def test_a_bad_setting_is_refused_as_it_is_made(kind, change, message):
    with pytest.raises(pyragym.UserError, match=message):
        kind(**change)
    with pytest.raises(pyragym.UserError, match=message):
        dataclasses.replace(kind(), **change)


@pytest.mark.parametrize("kind", [Settings, ValueSettings])
def test_every_setting_is_checked(kind):
    for field in dataclasses.fields(kind):
        with pytest.raises(pyragym.UserError, match=f"^{field.name} must be"):
            kind(**{field.name: None})


def test_lists_and_numpys_numbers_become_plain_values():
    given = Settings(hidden=[np.int64(8)], envs=np.int32(4), gamma=np.float32(0.5), entropy=0)
    plain = Settings(hidden=(8,), envs=4, gamma=0.5, entropy=0.0)
    assert json.dumps(dataclasses.asdict(given)) == json.dumps(dataclasses.asdict(plain))
    assert given == plain


@pytest.mark.parametrize(
    ("game", "keywords", "message"),
    [
        ("tripeaks", {"algo": "ppo", "settings": ValueSettings()}, "cannot be ppo"),
        ("tripeaks", {"algo": "value", "settings": Settings()}, "cannot be value"),
        ("tripeaks", {"settings": {"envs": 2}}, "must be a Settings"),
        ("drinking-bluff", {"settings": ValueSettings()}, "for a solitaire"),
        ("drinking-bluff", {"network": "gru", "changes": {"pool": ()}}, "so give a pool"),
        ("drinking-bluff", {"against": "odds", "settings": Settings(encoding=4)}, "from 1 to 3"),
        ("drinking-bluff", {"against": "odds", "settings": Settings(validation_deals=1)}, "deals"),
    ],
)
def test_settings_that_do_not_suit_the_run_are_refused_before_it_starts(game, keywords, message):
    with pytest.raises(pyragym.UserError, match=message):
        train(game, steps=1, deals=2, report=False, **keywords)
    assert not Path("runs").exists()


def test_a_best_response_checks_its_settings_too():
    with pytest.raises(pyragym.UserError, match="cannot be ppo"):
        learn_best_response("drinking-bluff", "odds", settings=ValueSettings())


@pytest.mark.parametrize("change", [{"encoding": 0}, {"hidden": [4096]}, {"dropout": 0.5}])
def test_a_bad_setting_in_a_config_names_the_file(change):
    tiny_run("run", steps=1)
    config = json.loads(Path("run/config.json").read_text())
    config["settings"] |= change
    Path("run/config.json").write_text(json.dumps(config))
    line = cli_error("train", "tripeaks", "--out", "run", "--resume")
    assert "config.json is damaged, or from a newer pyragym" in line and next(iter(change)) in line


def test_set_reaches_the_run_however_it_is_typed():
    typed = ["hidden=[16, 8]", " learning-rate = 1e-4", "pool=latest,tips", "averaging=0"]
    sets = [part for item in [*typed, "all_table_sizes=TRUE"] for part in ("--set", item)]
    assert cli("train", "drinking-quick", *TINY_PPO, *sets, "--out", "run").status == 0
    settings = config_of("run")["settings"]
    wanted = {"hidden": [16, 8], "learning_rate": 1e-4, "pool": ["latest", "tips"], "envs": 32}
    assert settings == settings | wanted | {"all_table_sizes": True, "gae_lambda": 0.8}
    assert json.loads(Path("run/best.json").read_text())["layer_sizes"] == [16, 8, 2]


@pytest.mark.parametrize("kind", [Settings, ValueSettings])
def test_help_lists_every_setting_as_set_takes_it(kind):
    text, listed = " ".join(cli("train", "--help").out.split()), describe_settings(kind)
    assert all(f"{spelled} {meaning}" in text.replace("- ", "-") for spelled, meaning in listed)
    assert read_changes(spelled for spelled, _ in listed) == dataclasses.asdict(kind())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tripeaks --set gamma=2", "gamma must be less than or equal to 1, not 2"),
        ("tripeaks --set gamma", "write a setting as KEY=VALUE"),
        ("tripeaks --set gamma=", "gamma must be a valid number"),
        ("tripeaks --set gamma=0,9", "write a point"),
        ("tripeaks --set hidden=1,024", "hidden must be"),
        ("tripeaks --set encoding=9", "from 1 to 3, not 9"),
        ("tripeaks --set gama=1", "did you mean 'gamma'"),
        ("tripeaks --set gamma=1 --set gamma=0", "given twice"),
        ("tripeaks --set td_lambda=1", "td_lambda is a setting of value, and this run is ppo"),
        ("tripeaks --set pool=tips", "only self-play takes"),
        ("tripeaks --set observation=moves", "only a network other than moves"),
        ("tripeaks --network mlp --set encoding=2", "only the network moves"),
        (
            "tripeaks --network mlp --set observation=pixels",
            "choices: float, compact, table, moves",
        ),
        ("drinking-bluff --set shaping=0.5", "only a solitaire"),
        ("drinking-bluff --set pool=latest,tps", "did you mean 'tips'"),
        ("tripeaks --threads 0", "threads must be"),
    ],
)
def test_a_bad_set_is_refused_before_the_run(line, message):
    assert message in cli_error("train", *line.split())
    assert not Path("runs").exists()


@pytest.mark.slow
def test_a_resumed_run_takes_the_same_set_and_no_other():
    assert cli("train", "tripeaks", *TINY_PPO, "--out", "run").status == 0
    assert cli("train", "tripeaks", *TINY_PPO, "--out", "run", "--resume").status == 0
    line = cli_error("train", "tripeaks", "--out", "run", "--resume", "--set", "envs=8")
    assert "was started with envs 32" in line


def test_a_stored_pool_runs_no_code_unasked():
    tiny_run("run", "drinking-quick", steps=1)
    Path("evil.py").write_text("open('ran', 'w')")
    config = config_of("run")
    config["settings"]["pool"] = ["py:evil.py:agent"]
    Path("run/config.json").write_text(json.dumps(config))
    assert "give its --set pool" in cli_error("train", "drinking-quick", "--out", "run", "--resume")
    assert not Path("ran").exists()


@pytest.mark.parametrize("name", ["clip_range", "gradient_norm", "shaping", "final_shaping"])
def test_each_setting_changes_what_is_learned(name):
    tiny_run("usual"), tiny_run("changed", changes={name: 0.001})
    assert contents("usual")[-1] != contents("changed")[-1]
