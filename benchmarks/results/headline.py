"""The README's chart: the players of four solitaires, side by side."""

import cards
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from solitaires import standings

from pyragym.eval.figures import GREY, draw

GAMES = {"tripeaks": "TriPeaks", "pyramid": "Pyramid", "golf": "Golf", "black-hole": "Black Hole"}
COLOURS = {
    "greedy": "#9aa5b1",
    "tips": "#e69f00",
    "PPO": "#8fc3e6",
    "cards": "#5aae61",
    "best": "#2b83ba",
    "search": "#134a6e",
    "clairvoyant": "#dddddd",
}
_NAMES = {"PPO": "PPO, features", "cards": "PPO, observation", "clairvoyant": "all cards known"}
LABELS = [_NAMES.get(name, name) for name in COLOURS]


def chart() -> bytes:
    return draw(_panels, (9.5, 2.8))


def _panels(figure: Figure) -> None:
    panels = figure.subplots(1, len(GAMES), sharey=True)
    for axes, preset in zip(panels, GAMES, strict=True):
        _bars(axes, preset)
    panels[0].invert_yaxis()


def _bars(axes: Axes, preset: str) -> None:
    rates = np.array([row["mean"] for row in cards.runs(preset, cards.TASKS[preset])])
    found = standings(preset) | {"cards": cards.over_seeds(rates)}
    rows = [found[name] for name in COLOURS]
    rates = [100 * row["mean"] for row in rows]
    below = [100 * (row["mean"] - row["low"]) for row in rows]
    above = [100 * (row["high"] - row["mean"]) for row in rows]
    bars = axes.barh(LABELS, rates, xerr=[below, above], color=[*COLOURS.values()], ecolor=GREY)
    axes.bar_label(bars, [format(rate, ".2f" if rate < 3 else ".1f") for rate in rates], padding=3)
    axes.set(title=GAMES[preset], xlabel="win %", xlim=(0, 1.3 * max(rates)))
    axes.grid(axis="y", visible=False)
