"""The three charts of a track."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from pyragym.eval.benchmark import aggregates, suite
from pyragym.eval.benchmark.tables import Standing, ranked, score_of_tips
from pyragym.eval.figures import GREY, label
from pyragym.eval.report.charts import intervals

_LOWEST, _HIGHEST = -0.5, 1.2  # of the profile; `random` can score far below


def scores(rows: Sequence[Standing], track: str, figure: Figure) -> None:
    bars = [
        (_name(row), *row.score, GREY if row.is_baseline else _colour(rows, row))
        for row in ranked(rows)
    ]
    axes = intervals(figure, bars, 1)
    for end in (0, 1):
        axes.axvline(end, color="black", linewidth=0.8)
    tips = axes.axvline(score_of_tips(suite.tasks_of(track)), color=GREY, linestyle="--")
    figure.legend([tips], ["tips"], loc="outside right upper")
    axes.set_xlabel("interquartile mean of the normalised scores")


def profiles(rows: Sequence[Standing], track: str, figure: Figure) -> None:
    axes, thresholds, lines = figure.subplots(), np.linspace(_LOWEST, _HIGHEST, 341), []
    for row in rows:
        lines += axes.step(
            thresholds,
            aggregates.profile(row.scores, thresholds),
            color=_colour(rows, row),
            linewidth=1 if row.is_baseline else 2.5,
            linestyle="--" if row.sees_more else "-",
        )
    axes.set(xlabel="normalised score", ylabel="share of the runs above it")
    figure.legend(lines, [label(_name(row)) for row in rows], loc="outside right upper")


def improvements(rows: Sequence[Standing], track: str, figure: Figure) -> None:
    first, *others = rows
    bars = [
        (_name(row), *aggregates.improvement(row.scores, first.scores), GREY)
        for row in ranked(others)
    ]
    axes = intervals(figure, bars, 1)
    axes.axvline(0.5, color="black", linewidth=0.8)
    axes.set(xlabel=label(f"probability of beating {first.name}"), xlim=(-0.02, 1.02))


def _name(row: Standing) -> str:
    return f"{row.name} †" if row.sees_more else row.name


def _colour(rows: Sequence[Standing], row: Standing) -> str:
    return f"C{[each.name for each in rows].index(row.name) % 10}"
