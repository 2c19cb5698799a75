"""Find and ship `learned-tips` for redeals: python benchmarks/learn_redeal_tips.py.

`explain` judges a move by the next few, and so misses what pays only on a later pass. Its points
are therefore only the start of a hill climb on the win rate of whole validation games.
"""

import json

import pyragym
from pyragym.agents.families import countables_for
from pyragym.agents.rulebooks.players import rules_agent, rules_file
from pyragym.agents.rulebooks.rules import MOST_RULES, Points
from pyragym.envs.games import Game

PRESETS = ("pyramid-microsoft", "pyramid-redeal")
DEALS, STEPS = 10_000, (4, 2, 1)
LEAST_GAIN = 0.0005  # so that few changes are made for luck alone


def win_rate(game: Game, points: dict[str, int]) -> float:
    agent = rules_agent("rules", game, [Points(feature=k, points=v) for k, v in points.items()])
    result = pyragym.evaluate(game, agent, DEALS, baseline=agent, suite="validation", workers=1)
    return float(result["baseline"]["mean"])


def climb(game: Game, points: dict[str, int]) -> dict[str, int]:
    best = win_rate(game, points)
    for step in STEPS:
        for name in countables_for(game).names:
            for change in (step, -step):
                tried = points | {name: points.get(name, 0) + change}
                tried = {feature: value for feature, value in tried.items() if value}
                if len(tried) <= MOST_RULES and (rate := win_rate(game, tried)) > best + LEAST_GAIN:
                    points, best = tried, rate
        print(f"{game}: {best:.2%} after steps of {step}", flush=True)
    return points


def ship(preset: str) -> None:
    game = pyragym.make_game(preset)
    found = pyragym.explain(game, "best", 1, training_deals=4000, workers=1)["rules"]
    points = climb(game, {rule["feature"]: rule["points"] for rule in found})
    ranked = sorted(points.items(), key=lambda pair: -abs(pair[1]))
    rules = [{"feature": feature, "points": value} for feature, value in ranked]
    book = {"format_version": 1, "command": "python benchmarks/learn_redeal_tips.py"}
    text = json.dumps(book | {"rules": rules}, indent=2)
    rules_file(pyragym.make_game(preset)).write_text(f"{text}\n", "utf-8")


if __name__ == "__main__":
    for name in PRESETS:
        ship(name)
