"""The learning curves of the benchmark's baselines, with a panel for each game that they learn."""

import math

import numpy as np
from baselines import LEARNERS, SUITE, learned_baseline
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pyragym.eval.benchmark.suite import NASH_CONV, WIN_RATE, Task
from pyragym.eval.figures import draw

# One run learns all the tasks of these tracks, on a game that is none of them.
SHARED = {"levels": "training levels", "opponents": "a table of mixed"}
PANELS = {
    SHARED.get(task.track, task.name): task
    for task in SUITE.tasks.values()
    if task.track != "reading" and task.name != "drinking-medium"
}
COLUMNS = 4


def chart() -> bytes:
    return draw(_panels, (9.5, 6.5))


def _panels(figure: Figure) -> None:
    panels = figure.subplots(math.ceil(len(PANELS) / COLUMNS), COLUMNS).ravel()
    lines = {}
    for axes, (title, task) in zip(panels, PANELS.items(), strict=True):
        lines |= _curves(axes, task)
        axes.set(title=title, ylabel="win %" if task.measure == WIN_RATE else task.measure)
    figure.supxlabel("M steps", fontsize="medium")
    figure.legend(lines.values(), lines, loc="outside upper center", ncols=len(lines))


def _curves(axes: Axes, task: Task) -> dict[str, object]:
    """The mean over the seeds, and their range."""
    scale, lines = {WIN_RATE: 100, NASH_CONV: -1}.get(task.measure, 1), {}
    for colour, (name, learner) in enumerate(LEARNERS.items()):
        if task.track in learner.tracks:
            curves = np.array(learned_baseline(name, task.track)["curves"][task.name])
            steps, scores = curves[0, :, 0] / 10**6, scale * curves[:, :, 1]
            (lines[name],) = axes.plot(steps, scores.mean(axis=0), color=f"C{colour}")
            band = {"color": f"C{colour}", "alpha": 0.2, "linewidth": 0}
            axes.fill_between(steps, scores.min(axis=0), scores.max(axis=0), **band)
    return lines
