"""Use every env, agent and command in the working folder, and print what had to be compiled."""

import os
from pathlib import Path

import gymnasium as gym
from numba.core import event

import pyragym
from pyragym.agents.built_in import named_agents
from pyragym.envs.plug_ins import PRESETS
from support.cli import ROOT, cli
from support.runs import tiny_run

COMMANDS = [
    "games",
    "tips {game} --deals 2",
    "eval {game} tips --deals 2 --record {game}.jsonl",
    "replay {game}.jsonl --gif {game}.gif",
    "eval {game} py:{examples}/ismcts.py:ismcts:worlds=2,expand_after=1 --deals 2",
    "play {game} --deal 1",
    "export {game} tips {game}-v0 --deals 1",
    "report runs/{game}-ppo --deals 2",
]
SOLITAIRE_COMMANDS = [
    "solve {game} --deal 1",
    "blunders {game} greedy --deals 2 --samples 1",
    "advise {game} {examples}/{game}-position.txt --samples 2",
    "eval {game} py:{examples}/heuristic.py:free_most policy:{examples}/policy.py:make_policy"
    " --deals 2",
]


def use_envs(game):
    env_id = pyragym.ENV_IDS[game.family.name]
    for observation in ("float", "compact"):
        env = gym.make(env_id, observation=observation)
        env.reset(seed=0)
        env.step(0)
        for mode in ("NextStep", "SameStep"):
            envs = gym.make_vec(env_id, 2, observation=observation, autoreset_mode=mode)
            envs.reset(seed=0)
            envs.step([0, 0])
        venv = pyragym.make_sb3_vec(game, 2, observation=observation)
        venv.reset()
        venv.step([0, 0])
        if not game.is_solitaire:
            table, tables = pyragym.aec_env(observation=observation), pyragym.make_tables(game)
            table.reset(), tables.reset()
            table.step(0), table.last(), tables.step([0])


def use_everything():
    for preset in PRESETS:
        quick = [name for name in named_agents(pyragym.make_game(preset)) if name != "optimal"]
        pyragym.evaluate(preset, quick, 2)
    pyragym.evaluate(pyragym.make_game("golf", stock=4), "optimal", 2)
    for preset in ("tripeaks", "pyramid", "drinking-bluff"):
        game = pyragym.make_game(preset)
        use_envs(game)
        for algo in ("ppo", "value") if game.is_solitaire else ("ppo",):
            tiny_run(f"runs/{preset}-{algo}", preset, algo, steps=1)
        tiny_run(f"runs/{preset}-mlp", preset, steps=1, network="mlp")
        pyragym.make_env(preset, observation="moves").reset()
        for command in COMMANDS + SOLITAIRE_COMMANDS * game.is_solitaire:
            line = [
                part.format(game=preset, examples=ROOT / "examples") for part in command.split()
            ]
            finished = cli(*line, typed=["hint"])
            assert finished.status == 0, finished.err
    assert cli("exploit", "drinking-small", "odds").status == 0


if __name__ == "__main__":
    os.environ["MINARI_DATASETS_PATH"] = str(Path.cwd())
    with event.install_recorder("numba:compile") as recorder:
        use_everything()
    print(*sorted({each.data["dispatcher"].py_func.__name__ for _, each in recorder.buffer}))
