"""The rules behind `learned-tips`. Each JSON holds the command that found them."""

from dataclasses import dataclass
from pathlib import Path

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.fit import check_fit
from pyragym.agents.families import agents_for, why_no_tips
from pyragym.agents.rulebooks.players import rules_agent
from pyragym.agents.rulebooks.rules import Rule
from pyragym.envs.games import Game, make_game
from pyragym.envs.stored import read_json

LEARNED_TIPS = "learned-tips"


@dataclass(frozen=True)
class Rulebook:
    """PRESET.json."""

    command: str
    rules: list[Rule]


def rules_file(game: Game) -> Path:
    shipped = agents_for(game).shipped
    assert shipped, f"{game} ships no rules"
    return shipped.folder / "rules" / f"{shipped.rules(game)}.json"


def has_learned_tips(game: Game) -> bool:
    ships_files = agents_for(game).shipped is not None
    return ships_files and rules_file(game).exists() and not why_no_tips(game)


def shipped_rules(game: Game) -> list[Rule]:
    return read_json(rules_file(game), Rulebook, newest_format=1).rules


def learned_tips_agent(game: Game) -> Agent:
    learned_on = make_game(rules_file(game).stem)
    check_fit(LEARNED_TIPS, learned_on.preset, learned_on.options, game)
    agent = rules_agent(LEARNED_TIPS, game, shipped_rules(game))
    agent.source_file = rules_file(game)
    return agent
