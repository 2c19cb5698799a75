"""Tune the weights of `tips` on validation deals: python benchmarks/tune_tips.py GAME [DEALS].

A coordinate search. Every trial plays the same deals, so comparisons are paired, and a change is
kept only if it gains more than one standard error.
The drinking game is tuned at a table of `mixed`.
"""

import sys

import numpy as np

from pyragym import make_game
from pyragym.agents.families import agents_for, tips_agent
from pyragym.agents.registry import make_opponents
from pyragym.envs.compiled.jit import Array
from pyragym.envs.games import Game
from pyragym.eval.matches.deals import Deals
from pyragym.eval.matches.play import chunks
from pyragym.eval.matches.scorecards import play_every_seat
from pyragym.seeds import SUITES

STEP_SHARES = (1.0, 0.5, 0.25)
SMALLEST_SCALE = 0.2
RARE = 0.05
VARIANTS = 10


def payoffs(game: Game, weights: dict[str, float], deals: Deals) -> Array:
    player = tips_agent(game, weights=weights)
    opponents = make_opponents(agents_for(game).tip_study_opponent, game)
    return np.concatenate(
        [play_every_seat(game, player, opponents, chunk, 0).payoffs for chunk in chunks(deals)]
    )


def promising(game: Game, weights: dict[str, float], deals: range) -> Array:
    """Where wins are rare, save time by keeping the deals that any of many varied players wins."""
    rng, won = np.random.default_rng(0), payoffs(game, weights, deals) > 0
    if not game.is_solitaire or won.mean() > RARE:
        return np.array(deals)
    for _ in range(VARIANTS):
        varied = {name: (value + 0.1) * rng.lognormal(0, 1.2) for name, value in weights.items()}
        won |= payoffs(game, varied, deals) > 0
    return np.array(deals)[won]


def tune(game: Game, all_deals: range) -> dict[str, float]:
    weights = dict(agents_for(game).tip_weights(game))
    deals = promising(game, weights, all_deals)
    best = payoffs(game, weights, deals)
    for share in STEP_SHARES:
        for name in weights:
            for direction in (1, -1):
                moved = False
                while True:
                    step = direction * share * max(weights[name], SMALLEST_SCALE)
                    # A negative weight would turn a tip into its opposite.
                    trial = weights | {name: round(max(weights[name] + step, 0.01), 3)}
                    gains = payoffs(game, trial, deals) - best
                    if gains.mean() <= gains.std() / np.sqrt(len(gains)):
                        break
                    weights, best, moved = trial, best + gains, True
                if moved:
                    break
        print(f"{game}: {best.sum() / len(all_deals):.5f} with {weights}", flush=True)
    return weights


if __name__ == "__main__":
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 200_000
    tune(make_game(sys.argv[1]), SUITES["validation"][:count])
