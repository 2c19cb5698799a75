"""The exact optimum of Golf, and the share of it that each player reaches."""

import numpy as np
from depends import of_play
from markup import estimate, prose, table
from measured import Result, kept

import pyragym
from pyragym import seeds
from pyragym.agents.seating import Seating
from pyragym.envs.compiled.jit import Array
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.eval.statistics import Moments, mean_payoff

REGRET_DEALS = {"golf": 150, "golf-strict": 60, "golf-wrap": 40}
ORDERS = 100  # of the stock, for each layout


def _mean(samples: Array) -> Result:
    moments = Moments.of(samples)
    return dict(mean_payoff(moments).as_json())


def optimum(preset: str) -> Result:
    chances = np.array([*seeds.optimum(preset).values()])
    return _mean(chances) | {"deals": len(chances)}


def wins(preset: str, agent: str, deals: int, orders: int) -> Array:
    """On each of the first solved layouts, the share of some orders of the stock that it wins."""
    game = pyragym.make_game(preset)
    numbers = np.repeat([*seeds.optimum(preset)][:deals], orders)
    keys, rows = keys_from_seed(0, 2 * len(numbers)).reshape(2, -1), np.arange(len(numbers))
    states = game.resample(game.views(game.deal(numbers)), keys[0])
    seats = np.zeros((len(rows), 1), np.int64)
    seating = Seating(game, [pyragym.make_agent(agent, game)], seats, keys[1][:, None])
    seating.play(states, numbers, rows, np.zeros((len(rows), 1)))
    return (states["cards_left"] == 0).reshape(deals, orders).mean(axis=1)


@kept(lambda preset, agent, *_: of_play(preset, agent))
def share_by_wins(preset: str, agent: str, deals: int, orders: int) -> Result:
    """A ratio of two means over the same layouts, with the delta method's interval."""
    own = wins(preset, agent, deals, orders)
    best = np.array([*seeds.optimum(preset).values()][:deals])
    share = own.mean() / best.mean()
    return _mean(share + (own - share * best) / best.mean())


@kept(lambda preset, agent, _deals: of_play(preset, agent))
def regret(preset: str, agent: str, deals: int) -> Result:
    found = pyragym.blunders(preset, agent, deals, suite="test", worst=0)
    assert found["exact_share"] == 1
    return dict(found["cost"])


def share_by_regret(preset: str, agent: str) -> Result:
    deals = REGRET_DEALS[preset]
    lost, best = regret(preset, agent, deals), np.mean([*seeds.optimum(preset).values()][:deals])
    ends = {"mean": "mean", "low": "high", "high": "low"}
    return {end: 1 - lost[other] / best for end, other in ends.items()}


def share_of_the_optimum() -> str:
    quick = ("greedy", "tips", "best")
    rows = [["Game", "Deals", "Optimum, win %", *(f"`{name}`" for name in (*quick, "search"))]]
    for preset in REGRET_DEALS:
        best = optimum(preset)
        shares = [share_by_wins(preset, agent, best["deals"], ORDERS) for agent in quick]
        cells = [estimate(share, ".0f") for share in (*shares, share_by_regret(preset, "search"))]
        rows.append([f"`{preset}`", f"{best['deals']:,}", estimate(best, ".1f"), *cells])
    counts = ", ".join(map(str, REGRET_DEALS.values()))
    lead = prose(
        "The [fair optimum](methods.md#the-fair-optimum), and each player's % share of it. "
        f"The first three played each layout with {ORDERS} orders of its stock. The share of "
        f"`search` is from its exact regret on fewer deals: {counts}."
    )
    return f"{lead}\n\n{table(rows)}"
