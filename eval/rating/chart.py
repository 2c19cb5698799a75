"""A rating as a picture: the win rates against the stock, with a panel for each level."""

import math
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pyragym.envs.files import write_atomically
from pyragym.eval.figures import GREY, check_picture_file, draw, label
from pyragym.eval.rating.table import columns_of
from pyragym.eval.results import Json

_PANEL_WIDTH, _PANEL_HEIGHT, _LEGEND_WIDTH = 4.6, 3.2, 1.8  # inches


def write_chart(rating: Json, file: str | Path) -> None:
    path, levels = check_picture_file(file), rating["levels"]
    columns = math.ceil(math.sqrt(len(levels)))
    rows = math.ceil(len(levels) / columns)

    def chart(figure: Figure) -> None:
        for place, level in enumerate(levels, 1):
            names = _draw_level(figure.add_subplot(rows, columns, place), level, rating["target"])
        figure.legend(figure.axes[0].lines, map(label, names), loc="outside right upper")

    size = columns * _PANEL_WIDTH + _LEGEND_WIDTH, rows * _PANEL_HEIGHT
    write_atomically(path, draw(chart, size, path.suffix.lower().removeprefix(".")))


def _draw_level(axes: Axes, level: Json, target: float | None) -> list[str]:
    """Returns a name for each line."""
    stocks, names = [row["stock"] for row in level["stocks"]], []
    by_column = list(zip(*map(columns_of, level["stocks"]), strict=True))
    for index, column in enumerate(by_column):
        colour = "black" if index == len(by_column) - 1 else f"C{index}"
        means, lows, highs = zip(
            *((s["mean"], s["low"], s["high"]) for _, s in column), strict=True
        )
        axes.plot(stocks, means, color=colour, marker=".")
        axes.fill_between(stocks, lows, highs, color=colour, alpha=0.15, linewidth=0)
        names.append(column[0][0])
    axes.axvline(level["options"]["stock"], color=GREY, linestyle=":")
    names.append("its own stock")
    if target is not None:
        axes.axhline(target, color=GREY, linestyle="--")
        names.append("target")
    axes.set(title=label(level["level"]), xlabel="cards in the stock", ylabel="win rate")
    axes.set_ylim(-0.02, 1.02)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter("{x:.0%}")
    return names
