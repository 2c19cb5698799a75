"""The rules behind `learned-tips`. Each JSON holds the command that found them."""

from dataclasses import dataclass
from pathlib import Path

from pyragym.agents.base import Agent
from pyragym.agents.families import agents_for
from pyragym.agents.neural.weights import check_fit
from pyragym.agents.rulebooks.players import rules_agent
from pyragym.agents.rulebooks.rules import Rule
from pyragym.envs.games import Game, make_game
from pyragym.envs.stored import read_json

FOLDER = Path(__file__).parent
LEARNED_TIPS = "learned-tips"


@dataclass(frozen=True)
class Rulebook:
    """PRESET.json, for the usual preset of a family."""

    command: str
    rules: list[Rule]


def _path(game: Game) -> Path:
    return FOLDER / f"{game.family.usual_preset}.json"


def has_learned_tips(game: Game) -> bool:
    return _path(game).exists() and not agents_for(game).why_tips_do_not_apply(game)


def shipped_rules(game: Game) -> list[Rule]:
    return read_json(_path(game), Rulebook, newest_format=1).rules


def learned_tips_agent(game: Game) -> Agent:
    usual = make_game(game.family.usual_preset)
    check_fit(LEARNED_TIPS, usual.preset, usual.options, game)
    return rules_agent(LEARNED_TIPS, game, shipped_rules(game))
