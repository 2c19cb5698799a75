import dataclasses
import json
import math
from pathlib import Path

import numpy as np
import pytest

import pyragym
from pyragym.train import learn_best_response, train
from pyragym.train.settings import Settings, ValueSettings
from support.cli import cli_error
from support.runs import tiny_run

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        (
            ValueSettings,
            {"hidden": (2048,)},
            "hidden must be a list of whole numbers from 1 to 1024",
        ),
        (Settings, {"hidden": (64, 0)}, "hidden must be"),
        (Settings, {"hidden": 64}, "hidden must be"),
        (Settings, {"encoding": 9}, "encoding must be a version from 1 to 3, not 9"),
        (Settings, {"envs": True}, "envs must be a whole number"),
        (Settings, {"envs": 2.5}, "envs must be a whole number"),
        (Settings, {"batch_size": 1}, "batch_size must be a whole number of at least 2"),
        (Settings, {"envs": 1, "rollout_steps": 1}, "envs times rollout_steps"),
        (Settings, {"gamma": "0.9"}, "gamma must be a number from 0 to 1"),
        (Settings, {"pool": "tips"}, "pool must be a list"),
        (Settings, {"minutes": 0}, "minutes must be a number above 0"),
        (ValueSettings, {"learning_rate": math.nan}, "learning_rate must be a number"),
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
        ("drinking-bluff", {"settings": Settings()}, "self-play needs a pool"),
        ("drinking-bluff", {"against": "odds", "settings": Settings(encoding=2)}, "from 1 to 1"),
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


@pytest.mark.parametrize("change", [{"encoding": 9}, {"hidden": [2048]}, {"dropout": 0.5}])
def test_a_bad_setting_in_a_config_names_the_file(change):
    tiny_run("run", steps=1)
    config = json.loads(Path("run/config.json").read_text())
    config["settings"] |= change
    Path("run/config.json").write_text(json.dumps(config))
    line = cli_error("train", "tripeaks", "--out", "run", "--resume")
    assert "config.json is damaged, or from a newer pyragym" in line and next(iter(change)) in line
