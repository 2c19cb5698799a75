"""Golden playthroughs, which no change of speed or style may alter.

To record a new preset's: PYTHONPATH=tests python -m support.golden PRESET
With `search` for PRESET, it records that agent, which changes with the shipped networks.
"""

import hashlib
import json
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np

import pyragym
from pyragym.agents.families import agents_for
from pyragym.agents.neural.weights import network_agent
from pyragym.envs.compiled.streams import random_bits
from pyragym.eval.matches.play import play_deals
from support.games import SOLITAIRES
from support.networks import random_network

FOLDER = Path(__file__).parents[1] / "golden"
ENVS, STEPS = 16, 150


def _feed(digest, value):
    if isinstance(value, dict):
        for key in sorted(value):
            digest.update(key.encode())
            _feed(digest, value[key])
    elif isinstance(value, tuple) or getattr(value, "dtype", None) == np.dtype(object):
        for part in value:
            _feed(digest, part)
    elif value is not None:
        digest.update(str(np.asarray(value).dtype).encode() + np.asarray(value).tobytes())


def _choose(masks, turn):
    """A legal action a row, by our own streams, which no NumPy version can change."""
    bits = random_bits(np.full(1, turn, np.uint64), np.arange(masks.size)).reshape(masks.shape)
    return np.where(masks, bits | np.uint64(1), 0).argmax(axis=-1)


def _batch_digest(game, observation, mode):
    settings = {"num_envs": ENVS, "observation": observation, "autoreset_mode": mode}
    if game.is_solitaire:
        envs = gym.make_vec(pyragym.ENV_IDS[game.family.name], preset=game.preset, **settings)
    else:
        envs = pyragym.make_tables(game, **settings)
    digest, result = hashlib.sha256(), envs.reset(seed=1)
    for turn in range(STEPS):
        _feed(digest, result)
        actions = _choose(result[-1]["action_mask"], turn)
        if turn % 50 == 9:
            actions[0] = result[-1]["action_mask"][0].argmin()  # an illegal one
        result = envs.step(actions)
    return digest.hexdigest()[:16]


def _one_game(game):
    env, digest, moves = pyragym.make_env(game).unwrapped, hashlib.sha256(), []
    result, terminated = env.reset(seed=1, options={"deal": 1}), False
    while not terminated:
        action = _choose(result[-1]["action_mask"], len(moves)).item()
        moves.append(env.legal_moves()[action])
        result = env.step(action)
        terminated = result[2]
        _feed(
            digest,
            result if terminated else (*result[:4], {"action_mask": result[4]["action_mask"]}),
        )
    return {"deck": env.deck, "moves": ", ".join(moves), "digest": digest.hexdigest()[:16]}


def _agent_digest(game, agent):
    played, digest = play_deals(game, [agent] * game.players, range(200), 0), hashlib.sha256()
    _feed(digest, (played.payoffs, played.states["moves"], game.family.endings(played.states)))
    return digest.hexdigest()[:16]


def record(preset):
    game = pyragym.make_game(preset)
    agents = {name: pyragym.make_agent(name, game) for name in ("random", "tips")}
    for encoding in range(1, len(agents_for(game).features) + 1):
        network = random_network(game, encoding=encoding)
        agents[f"network {encoding}"] = network_agent("network", game, network)
    return {
        "deal 1": _one_game(game),
        "batches": {
            f"{observation} {mode}": _batch_digest(game, observation, mode)
            for observation in ("float", "compact")
            for mode in ("NextStep", "SameStep")
        },
        "agents": {name: _agent_digest(game, agent) for name, agent in agents.items()},
    }


def search_games(preset):
    """Every action of `search` on a few deals that can be won, where its choices matter."""
    game = pyragym.make_game(preset)
    agent, deals = pyragym.make_agent("search", game), game.winnable_deals("test")[:10]
    log = play_deals(game, [agent], deals, 0, keep_moves=True).log
    return [" ".join(map(str, moves)) for moves in np.split(log.moves, log.starts[1:-1])]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        content = {p: search_games(p) for p in SOLITAIRES} if name == "search" else record(name)
        (FOLDER / f"{name}.json").write_text(json.dumps(content, indent=2) + "\n")
