"""What a measured figure would change with: the rules, the weights, the settings and the examples.

Our own code is left out, or every refactoring would cost hours. The golden games stand in for it,
and must be recorded again whenever the tips or the search come to play differently.
"""

import dataclasses
import hashlib
import json
from pathlib import Path

import pyragym
from pyragym.agents.families import tips_of
from pyragym.agents.neural import shipped
from pyragym.agents.rulebooks.players import shipped_rules
from pyragym.envs.games import Game
from pyragym.train.settings.choosing import default_settings

ROOT = Path(__file__).parents[2]
DEFAULT_RUN = "PPO"  # as an agent: what `pyragym train` gives


def of_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def of_play(preset: str, *agents: str | None) -> list[object]:
    """For these agents, and for `tips`, with which every figure is paired."""
    game = pyragym.make_game(preset)
    tips = [tips_of(game).weights(game), _golden(game.preset)["agents"]["tips"]]
    own = [_of_agent(game, agent) for agent in agents if agent]
    return [game.family.rules_version, game.options, tips, own]


def of_training(preset: str, network: str = "moves", self_play: bool = True) -> list[object]:
    game = pyragym.make_game(preset)
    return [of_play(preset), dataclasses.asdict(default_settings(game, self_play, network))]


def of_network(game: Game, agent: str) -> str:
    name = shipped.shipped_names(game)[agent]
    return of_file(shipped.network_file(game, name).with_suffix(".safetensors"))


def _of_agent(game: Game, agent: str) -> object:
    if agent in ("best", "search"):
        return [of_network(game, "best"), _golden("search").get(game.preset)]
    if agent == "solid":
        return of_network(game, "solid")
    if agent == "learned-tips":
        return shipped_rules(game)
    if agent == "cfr":
        return of_file(ROOT / f"agents/drinking/{game.preset}.npz")
    return of_training(game.preset) if agent == DEFAULT_RUN else agent


def _golden(name: str) -> dict:
    return json.loads((ROOT / f"tests/golden/{name}.json").read_text("utf-8"))
