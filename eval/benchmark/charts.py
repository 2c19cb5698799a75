"""The three charts of a track. The first row is the one that the others are compared with."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from pyragym.eval.benchmark import aggregates
from pyragym.eval.benchmark.entries import Entry
from pyragym.eval.benchmark.tables import is_apart, ranked
from pyragym.eval.figures import GREY, label
from pyragym.eval.report.charts import intervals

_LOWEST, _HIGHEST = -0.5, 1.2  # of the profile; `random` can score far below


def scores(rows: Sequence[Entry], own: int, figure: Figure) -> None:
    """The first rows, so many as `own`, are no baselines."""
    bars = [
        (_name(row), *aggregates.score(row.scores()), _colour(rows[:own], row))
        for row in ranked(rows)
    ]
    axes = intervals(figure, bars, 1)
    for end in (0, 1):
        axes.axvline(end, color="black", linewidth=0.8)
    whole = max(rows, key=lambda row: len(row.tasks))
    tips = axes.axvline(whole.score_of_tips(), color=GREY, linestyle="--")
    figure.legend([tips], ["tips"], loc="outside right upper")
    axes.set_xlabel("score")


def profiles(rows: Sequence[Entry], own: int, figure: Figure) -> None:
    axes, thresholds, lines = figure.subplots(), np.linspace(_LOWEST, _HIGHEST, 341), []
    for place, row in enumerate(rows):
        lines += axes.step(
            thresholds,
            aggregates.profile(row.scores(), thresholds),
            color=_colour(rows, row),
            linewidth=2.5 if place < own else 1,
            linestyle="--" if is_apart(row) else "-",
        )
    axes.set(xlabel="normalised score", ylabel="share of the runs above it")
    figure.legend(lines, [label(_name(row)) for row in rows], loc="outside right upper")


def improvements(rows: Sequence[Entry], _own: int, figure: Figure) -> None:
    first, *others = rows
    chances = ((row, row.chance_of_beating(first)) for row in ranked(others))
    axes = intervals(figure, [(_name(row), *chance, GREY) for row, chance in chances if chance], 1)
    axes.axvline(0.5, color="black", linewidth=0.8)
    axes.set(xlabel=label(f"probability of beating {first.agent}"), xlim=(-0.02, 1.02))


def _name(row: Entry) -> str:
    return f"{row.agent} †" if is_apart(row) else row.agent


def _colour(coloured: Sequence[Entry], row: Entry) -> str:
    return f"C{coloured.index(row) % 10}" if row in coloured else GREY
