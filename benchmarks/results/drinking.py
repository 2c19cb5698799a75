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
    "drinking-bluff": (("odds", "tips", DEFAULT_RUN, "solid", "best"), ("tips", "mixed", "odds")),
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
    rows = [[f"`{preset}`", *(f"Against `{opponent}`" for opponent in opponents)]]
    for agent in agents:
        cells = (estimate(payoff(preset, agent, each, DEALS), form, 1) for each in opponents)
        rows.append([agent if agent == DEFAULT_RUN else f"`{agent}`", *cells])
    return table(rows)


def drinking_game() -> str:
    lead = prose(
        f"Payoff a game with four players, over {DEALS:,} deals played from every seat. "
        f"{DEFAULT_RUN} is the default `pyragym train`."
    )
    changed = (f"`{r}` {estimate(payoff_under(r, 'solid'), '+.2f', 1)}" for r in SOLID_RULES)
    other_rules = prose(
        f"`solid` against `tips` with one rule of `drinking-bluff` changed, over {RULE_DEALS:,} "
        f"deals: {', '.join(changed)}."
    )
    return "\n\n".join([lead, *map(payoff_table, TABLES), other_rules])
