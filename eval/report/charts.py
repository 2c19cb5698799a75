"""The report's charts, each as SVG."""

import base64
import math
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from pyragym.agents.families import simple_name
from pyragym.eval.figures import GREY, draw, label
from pyragym.eval.report.content import Curve, Section

_INCHES = 9.0, 3.8
_PANELS_A_ROW, _MOST_PANELS = 3, 24
_VERDICT_COLOURS = {"helps": "#1b7a43", "hurts": "#b3261e"}


def as_image(chart: Callable[[Figure], None]) -> str:
    """A data URL. In an image, nothing can run or reach the rest of the page."""
    svg = draw(chart, _INCHES)
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def learning_curves(section: Section, figure: Figure) -> None:
    axes, scale, keys = figure.subplots(), section.measure.scale, []
    for index, curve in enumerate(section.curves):
        steps, scores = _series(curve, "validation")
        (line,) = axes.plot(steps, np.multiply(scores, scale), f"C{index % 10}", marker="o")
        keys.append((line, curve.name))
    for style, (name, score) in zip(("--", ":"), section.fair_scores.items(), strict=False):
        keys.append((axes.axhline(score * scale, color=GREY, linestyle=style), name))
    # Most of the learning comes early. Unlike a plain log scale, this one has room for step 0.
    every_step = [step for curve in section.curves for step in _series(curve, "validation")[0]]
    axes.set_xscale("symlog", linthresh=min(filter(None, every_step), default=1), linscale=0.3)
    axes.set(xlabel="steps", ylabel=section.score_name, xlim=(0.8 * min(every_step or [0]), None))
    axes.xaxis.set_major_formatter(EngFormatter())
    figure.legend(
        [line for line, _ in keys], [label(name) for _, name in keys], loc="outside right upper"
    )


def training_curves(section: Section, figure: Figure) -> None:
    """A panel for each metric, in the colours of the learning curves."""
    names = section.training_metrics[:_MOST_PANELS]
    rows = math.ceil(len(names) / _PANELS_A_ROW)
    figure.set_figheight(2.3 * rows)
    for place, name in enumerate(names, 1):
        axes = figure.add_subplot(rows, _PANELS_A_ROW, place)
        for index, curve in enumerate(section.curves):
            steps, values = _series(curve, name)
            marker = "." if len(steps) < 20 else None
            axes.plot(steps, values, f"C{index % 10}", linewidth=0.9, marker=marker)
        axes.set_title(label(name.replace("_", " ")), fontsize="medium")
        axes.set(xlabel="steps", xlim=(0, None))
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.locator_params(nbins=4)


def _series(curve: Curve, name: str) -> tuple[list[float], list[float]]:
    rows = [row for row in curve.metrics if name in row]
    return [row["steps"] for row in rows], [row[name] for row in rows]


def comparison(section: Section, figure: Figure) -> None:
    learners = {curve.name: f"C{index % 10}" for index, curve in enumerate(section.curves)}
    rows = [
        (row["agent"], row["mean"], row["low"], row["high"], learners.get(row["agent"], GREY))
        for row in section.ranked
    ]
    if section.ceiling:
        rows.insert(0, ("ceiling", *section.ceiling, "black"))
    intervals(figure, rows, section.measure.scale).set_xlabel(section.measure.name)


def tip_effects(section: Section, figure: Figure) -> None:
    rows = [
        (
            name,
            each["difference"],
            each["low"],
            each["high"],
            _VERDICT_COLOURS.get(each["verdict"], GREY),
        )
        for tip in (section.tips["tips"] if section.tips else [])
        for name, each in (
            (f"{tip['tip']}, alone", tip["alone"]),
            ("in the full set", tip["in_full_set"]),
        )
    ]
    axes = intervals(figure, rows, section.measure.scale)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_xlabel(section.measure.unit)


def habits(section: Section, figure: Figure) -> None:
    simple = section.habits.rates if section.habits else {}
    for axes, (habit, rates) in zip(figure.subplots(1, len(simple)), simple.items(), strict=True):
        rows, lines = range(1, len(rates) + 1), []
        for index, agent in enumerate(section.learners):
            by_row = agent[f"{habit}_rates"]
            own = [float("nan") if rate is None else 100 * rate for rate in by_row]
            lines += axes.plot(rows, own, marker="o", color=f"C{index % 10}")
        lines += axes.plot(rows, [100 * rate for rate in rates], color=GREY, linestyle="--")
        axes.set(xlabel="row", xticks=rows, ylabel=f"{habit} rate, %", ylim=(-3, 103))
    names = [*(label(agent["agent"]) for agent in section.learners), simple_name(section.game)]
    figure.legend(lines, names, loc="outside right upper")


def intervals(
    figure: Figure, rows: Sequence[tuple[str, float, float, float, str]], scale: int
) -> Axes:
    figure.set_figheight(0.9 + 0.32 * len(rows))
    axes = figure.subplots()
    for place, (_, mean, low, high, colour) in enumerate(rows):
        axes.plot([low * scale, high * scale], [place] * 2, "|-", color=colour, markersize=10)
        axes.plot(mean * scale, place, "o", color=colour, markersize=5)
    axes.set_yticks(range(len(rows)), [label(row[0]) for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    return axes
