"""The public interface as a flat list, for `tests/stored/interface.txt`.

To add what is new to that file: PYTHONPATH=tests python -m support.interface
"""

import contextlib
import importlib
import inspect
import json
import tempfile
from pathlib import Path

import gymnasium as gym
import typer

import pyragym
from pyragym.agents.built_in import named_agents
from pyragym.cli import app
from pyragym.envs.games import PRESETS
from pyragym.eval.analysis.across_seeds import FinishedRun, summarise_sweep
from support.cli import ROOT, cli_json
from support.runs import tiny_run

PINNED = ROOT / "tests/stored/interface.txt"
USERS_KEYS = (
    "options",
    "parameters",
    "ranges",
    "at_least",
)  # their own keys vary with the arguments
COMMANDS = [
    "games",
    "eval tripeaks clairvoyant --deals 2",
    "eval drinking-bluff odds --deals 2 --round-robin --record games",
    "tips tripeaks --deals 20",
    "solve tripeaks --deal 0",
    "rate golf --deals 1 --nodes 1",
    "tune tripeaks tips --param spare.starts=0:1 --trials 1 --deals 1",
    "blunders tripeaks-wrap random --deals 2",
    "eval tripeaks tips --deals 1 --record solitaire",
    "blunders solitaire --samples 1",
    "explain tripeaks greedy --deals 2 --training-deals 2",
    "explain drinking-bluff odds --deals 2 --training-deals 2",
    "advise tripeaks position --samples 2",
    "exploit drinking-small odds",
    "train tripeaks --out run --resume --deals 2",
]


def names():
    for module in map(
        importlib.import_module, ("pyragym", "pyragym.agents", "pyragym.eval", "pyragym.train")
    ):
        for name in module.__all__:
            thing = getattr(module, name)
            yield f"{module.__name__}.{name}"
            is_error = inspect.isclass(thing) and issubclass(thing, BaseException | dict)
            parameters = {} if is_error else inspect.signature(thing).parameters
            for place, parameter in enumerate(parameters.values()):
                where = f"{place}: " * (parameter.kind <= parameter.POSITIONAL_OR_KEYWORD)
                optional = "=" * (parameter.default is not parameter.empty)
                yield f"{module.__name__}.{name}({where}{parameter.name}{optional})"


def flags():
    for name, command in typer.main.get_command(app).commands.items():
        yield from (f"pyragym {name} {flag}" for option in command.params for flag in option.opts)


def games():
    for preset in PRESETS:
        game = pyragym.make_game(preset)
        yield f"{preset} {json.dumps(game.options)}"
        yield from (f"{game.family.name} agent {agent}" for agent in named_agents(game))
    for env_id in pyragym.ENV_IDS.values():
        for observation in ("float", "compact"):
            env = gym.make(env_id, observation=observation)
            space = env.observation_space
            bounds = f"{space.low.sum():.0f} to {space.high.sum():.0f}"
            yield f"{env_id} {observation} {space.dtype}{space.shape} {bounds} {env.action_space}"
        yield f"{env_id} moves {gym.make(env_id, observation='moves').observation_space.shape}"


def _keys(prefix, value):
    if isinstance(value, list):
        for item in value:
            yield from _keys(prefix, item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{prefix}.{key}"
            yield from _keys(f"{prefix}.{key}", None if key in USERS_KEYS else item)


def json_keys():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("position").write_text((ROOT / "examples/tripeaks-position.txt").read_text())
        tiny_run("run", steps=1)
        for command in COMMANDS:
            yield from _keys(f"json {command.split()[0]}", cli_json(*command.split()))
        yield from _keys("json replay", json.loads(Path("games").read_text().splitlines()[0]))
        for name in ("config", "best"):
            yield from _keys(f"json {name}", json.loads(Path(f"run/{name}.json").read_text()))
    run = FinishedRun(pyragym.make_game("tripeaks"), *[0] * (len(FinishedRun._fields) - 1))
    yield from _keys("json sweep", summarise_sweep([run]))


def interface():
    return {*names(), *flags(), *games(), *json_keys()}


if __name__ == "__main__":
    pinned = PINNED.read_text().splitlines() if PINNED.exists() else []
    PINNED.write_text("".join(f"{line}\n" for line in sorted({*pinned, *interface()})))
