"""Lists of games, and positions from the middle of them."""

import dataclasses
import itertools

import numpy as np

import pyragym
from pyragym.envs.compiled.jit import copy_states
from pyragym.envs.core import loops
from pyragym.envs.plug_ins import PLUG_INS, PRESETS

SOLITAIRES = [preset for preset in PRESETS if pyragym.make_game(preset).is_solitaire]


def every_combination(family):
    """Every combination of a solitaire's options, with a few of the redeals and stocks."""
    choices = {option.name: option.values for option in PRESETS[family].options}
    if "redeals" in choices:
        choices["redeals"] = (0, 1, 2, 9, "unlimited")
    if "stock" in choices:
        choices["stock"] = range(0, pyragym.make_game(family).options["stock"] + 1, 8)
    choices = {name: values for name, values in choices.items() if name not in ("layout", "name")}
    choices.pop("top", None)
    rows = (dict(zip(choices, row, strict=True)) for row in itertools.product(*choices.values()))
    rows = (row for row in rows if not row.get("spread_stock") or row["redeals"] == "unlimited")
    return [row for row in rows if not (row.get("wrap") and row.get("dead_king"))]


def change_agents(monkeypatch, family, **parts):
    monkeypatch.setitem(PLUG_INS.entries, family, dataclasses.replace(PLUG_INS[family], **parts))


def keys(count, first=0):
    return np.arange(first, first + count, dtype=np.uint64)


def step(game, states, actions):
    """Play an action in each state, and return the rewards."""
    rewards = np.zeros((len(states), game.players))
    loops.stepper(game.family)(states, np.arange(len(states)), np.asarray(actions), rewards)
    return rewards


def positions(game, deals=20, agent="random"):
    """Every unfinished state on the way through some deals."""
    player = pyragym.make_agent(agent, game)
    states, found = game.deal(range(deals)), []
    while len(states):
        found.append(copy_states(states).view(np.uint8))
        step(game, states, player.act(game.views(states), keys(len(states))))
        states = states.take(np.flatnonzero(states["legal"]))
    return np.concatenate(found).view(game.family.state_dtype)


def wins(game, agent, states):
    """Whether the agent wins each of these games of a solitaire."""
    player, states = pyragym.make_agent(agent, game), copy_states(states)
    while len(rows := np.flatnonzero(states["legal"])):
        actions = player.act(game.views(states, rows), rows.astype(np.uint64))
        loops.stepper(game.family)(states, rows, actions, np.zeros((len(states), 1)))
    return states["cards_left"] == 0


def same(states, others):
    return all(np.array_equal(states[name], others[name]) for name in states.dtype.names)


def any_legal(mask, rng):
    return rng.choice(np.flatnonzero(mask))


def any_legal_each(masks, rng):
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=1)
