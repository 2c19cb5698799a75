"""The drinking game: payoffs at tables of scripted players."""

from pathlib import Path

from depends import DEFAULT_RUN, of_play
from markup import estimate, prose, table
from measured import Result, figures, kept, trained

import pyragym
from pyragym.envs.games import parse_game

DEALS, RULE_DEALS = 20_000, 5000
SOLID_RULES = (
    "players=2",
    "players=8",
    "replace_shown=true",
    "claims_per_card=2",
    "give_take=true",
)
TABLES = {
    "drinking-bluff": (("odds", "tips", "solid", "best"), ("tips", "mixed", "odds")),
    "drinking-memory": (("odds", "tips", "solid", "best"), ("tips", "mixed", "odds")),
    "drinking-quick": (("spread", "pile-on", "retaliate", "best"), ("random", "pile-on")),
}


def entrant(preset: str, agent: str) -> str | Path:
    return trained(f"ppo-{preset}", preset) if agent == DEFAULT_RUN else agent


@kept(lambda preset, agent, *_: of_play(preset, agent))
def payoff(preset: str, agent: str, against: str, deals: int) -> Result:
    player = entrant(preset, agent)
    result = pyragym.evaluate(preset, player, deals, against=against, baseline=player)
    return figures(result["agents"][0])


@kept(lambda _rule, agent: of_play("drinking-bluff", agent))
def payoff_under(rule: str, agent: str) -> Result:
    result = pyragym.evaluate(parse_game("drinking-bluff", [rule]), agent, RULE_DEALS)
    return figures(result["agents"][0])


def payoff_table(preset: str) -> str:
    agents, opponents = TABLES[preset]
    form = "+.3f" if preset == "drinking-quick" else "+.2f"
    rows = [["Agent", *(f"At a table of `{opponent}`" for opponent in opponents)]]
    for agent in agents:
        cells = (estimate(payoff(preset, agent, each, DEALS), form, 1) for each in opponents)
        rows.append([f"`{agent}`", *cells])
    return f"### {preset}\n\n{table(rows)}"


def self_play() -> str:
    rows = [["At a table of", "Payoff a game"]]
    for opponent in ("tips", "mixed", "odds"):
        found = payoff("drinking-bluff", DEFAULT_RUN, opponent, DEALS)
        rows.append([f"`{opponent}`", estimate(found, "+.2f", 1)])
    lead = "The default `pyragym train drinking-bluff`:"
    return f"### Five minutes of self-play\n\n{lead}\n\n{table(rows)}"


def solid_across_options() -> str:
    rows = [["Rules", "`solid` at a table of `tips`"]]
    for rule in SOLID_RULES:
        rows.append([f"`{rule}`", estimate(payoff_under(rule, "solid"), "+.2f", 1)])
    lead = f"`solid` with one rule of `drinking-bluff` changed, over {RULE_DEALS:,} deals."
    return f"### Other rules\n\n{lead}\n\n{table(rows)}"


def drinking_game() -> str:
    deals = f"Payoff a game with four players, over {DEALS:,} deals played from every seat."
    terms = prose(
        "The payoff is sips given minus sips drunk, except in `drinking-quick`, where it comes "
        "from [titles](games/drinking.md#rewards). The game's page describes the "
        "[scripted players](games/drinking.md#scripted-players)."
    )
    parts = [*map(payoff_table, TABLES), solid_across_options(), self_play()]
    return "\n\n".join([deals, terms, *parts])
