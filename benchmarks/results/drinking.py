"""The drinking game: payoffs at tables of scripted players, and what a best response gains."""

from pathlib import Path

from depends import DEFAULT_RUN, of_play, of_training
from markup import estimate, prose, table
from measured import RUNS, Result, digest, figures, kept, trained

import pyragym
from pyragym.agents.built_in import named_agents
from pyragym.eval.analysis.nash_conv import exploitability
from pyragym.train import learn_best_response

DEALS = 20_000
TABLES = {
    "drinking-bluff": (("odds", "tips", "solid", "best"), ("tips", "mixed", "odds")),
    "drinking-memory": (("odds", "tips", "solid", "best"), ("tips", "mixed", "odds")),
    "drinking-quick": (("spread", "pile-on", "retaliate", "best"), ("random", "pile-on")),
}
BLUFF_MODE, BLUFFERS = ("drinking-bluff", "drinking-memory"), ("best", "solid")
RESPONSE_STEPS = (3_000_000, 9_000_000)  # by seed


def _entrant(preset: str, agent: str) -> str | Path:
    return trained(f"ppo-{preset}", preset) if agent == DEFAULT_RUN else agent


@kept(lambda preset, agent, *_: of_play(preset, agent))
def payoff(preset: str, agent: str, against: str, deals: int) -> Result:
    entrant = _entrant(preset, agent)
    result = pyragym.evaluate(preset, entrant, deals, against=against, baseline=entrant)
    return figures(result["agents"][0])


def _of_response(preset: str, _players: int, agent: str, *_: int) -> object:
    return [of_play(preset, agent), of_training(preset, self_play=False)]


@kept(_of_response)
def response(preset: str, players: int, agent: str, steps: int, seed: int) -> Result:
    inputs = digest(_of_response(preset, players, agent))
    folder = RUNS / f"exploit-{preset}-{players}-{agent}-{steps}-{seed}-{inputs}"
    game, target = pyragym.make_game(preset, players=players), _entrant(preset, agent)
    found = learn_best_response(
        game, target, steps=steps, seed=seed, deals=DEALS, out=folder, resume=folder.exists()
    )
    return {"mean": found["gain"], "low": found["low"], "high": found["high"]}


@kept(lambda agent: of_play("drinking-small", agent))
def nash_conv(agent: str) -> float:
    player = pyragym.make_agent(_entrant("drinking-small", agent), "drinking-small")
    return exploitability(player.game, player)[0]


def payoff_table(preset: str) -> str:
    agents, opponents = TABLES[preset]
    form = "+.3f" if preset == "drinking-quick" else "+.2f"
    rows = [["Agent", *(f"At a table of `{opponent}`" for opponent in opponents)]]
    for agent in agents:
        cells = (estimate(payoff(preset, agent, each, DEALS), form, 1) for each in opponents)
        rows.append([f"`{agent}`", *cells])
    return f"### {preset}\n\n{table(rows)}"


def gain_against(preset: str, players: int, agent: str, seed: int = 0) -> str:
    return estimate(response(preset, players, agent, RESPONSE_STEPS[seed], seed), "+.2f", 1)


def best_responses() -> str:
    lengths = (f"Gain after {steps // 10**6} M steps" for steps in RESPONSE_STEPS)
    rows = [["Game", "Players", "Agent", *lengths]]
    for preset in BLUFF_MODE:
        everyone = [(4, agent) for agent in named_agents(pyragym.make_game(preset))]
        for players, agent in [*everyone, (2, "solid"), (8, "solid")]:
            first = gain_against(preset, players, agent)
            is_confirmed = players == 4 and agent in BLUFFERS
            second = gain_against(preset, players, agent, seed=1) if is_confirmed else ""
            rows.append([f"`{preset}`", str(players), f"`{agent}`", first, second])
    lead = prose(
        "What [`pyragym exploit`](guides/exploit.md) gains at a table of each agent, in sips a "
        f"game over {DEALS:,} deals. Each figure is a lower bound, and a weak response "
        "flatters its target, so the networks face a second one with another seed."
    )
    return f"### Best responses\n\n{lead}\n\n{table(rows)}"


def self_play() -> str:
    rows = [["At a table of", "Payoff a game"]]
    for opponent in ("tips", "mixed", "odds"):
        found = payoff("drinking-bluff", DEFAULT_RUN, opponent, DEALS)
        rows.append([f"`{opponent}`", estimate(found, "+.2f", 1)])
    lead = "The default `pyragym train drinking-bluff`:"
    gain = gain_against("drinking-bluff", 4, DEFAULT_RUN)
    exposure = f"A best response of the shorter kind gains {gain} against it."
    return f"### Five minutes of self-play\n\n{lead}\n\n{table(rows)}\n\n{exposure}"


def small_game() -> str:
    rows = [["Agent", "NashConv"]]
    for agent in ("random", "tips", "mixed", "odds", DEFAULT_RUN, "cfr"):
        rows.append([agent if agent == DEFAULT_RUN else f"`{agent}`", f"{nash_conv(agent):.3f}"])
    lead = prose(
        "Exact, from [`pyragym exploit`](guides/exploit.md). NashConv is what the two players "
        "together would gain by each switching to a best response, so it is 0 at an "
        "equilibrium."
    )
    return f"### drinking-small\n\n{lead}\n\n{table(rows)}"


def drinking_game() -> str:
    deals = f"Payoff a game with four players, over {DEALS:,} deals played from every seat."
    terms = prose(
        "The payoff is sips given minus sips drunk, except in `drinking-quick`, where it comes "
        "from [titles](games/drinking.md#rewards). The game's page describes the "
        "[scripted players](games/drinking.md#scripted-players)."
    )
    parts = [*map(payoff_table, TABLES), best_responses(), self_play(), small_game()]
    return "\n\n".join([deals, terms, *parts])
