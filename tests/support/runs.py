"""Training runs that take a moment."""

import dataclasses
import json
import shlex
from pathlib import Path

import pyragym
from pyragym.train import train
from pyragym.train.runs.folder import read_metrics
from pyragym.train.settings.choosing import default_settings, default_value_settings
from pyragym.train.settings.kinds import ValueSettings

_SMALL = {"validations": 3, "validation_deals": 20}


# The same, as the command line takes it.
TINY_PPO = shlex.split(
    "--steps 2000 --deals 10 --workers 1 --set validations=2 --set validation_deals=20 "
    "--set envs=32 --set rollout_steps=8 --set batch_size=128"
)


def tiny_settings(game, algo="ppo"):
    if algo == "value":
        encoding = default_value_settings(pyragym.make_game(game)).encoding
        small = {"hidden": (32,), "batch_size": 16, "comparing_batch_size": 16, **_SMALL}
        return ValueSettings(encoding=encoding, **small)
    defaults = default_settings(pyragym.make_game(game))
    return dataclasses.replace(defaults, envs=32, rollout_steps=8, batch_size=128, **_SMALL)


def tiny_run(out, game="tripeaks", algo="ppo", **keywords):
    keywords = {"steps": 4000, "deals": 10, "workers": 1, "report": False} | keywords
    return train(game, algo=algo, out=out, settings=tiny_settings(game, algo), **keywords)


def contents(folder):
    metrics = [row | {"seconds": 0} for row in read_metrics(Path(folder))]
    return metrics, *(Path(folder, f"{name}.safetensors").read_bytes() for name in ("best", "last"))


def config_of(folder):
    return json.loads(Path(folder, "config.json").read_text())


def stop_at(share):
    def progress(done, _status):
        if done >= share:
            raise KeyboardInterrupt

    return progress
