"""A benchmark's result: an entry, with the figures that follow from it."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from pyragym.envs.stored import write_json
from pyragym.eval import statistics
from pyragym.eval.benchmark import aggregates, suite
from pyragym.eval.benchmark.comparison import write_comparison
from pyragym.eval.benchmark.entries import (
    FORMAT_VERSION,
    RESULT_FILE,
    Entry,
    TaskRuns,
    baselines_on,
)
from pyragym.eval.benchmark.suite import Task
from pyragym.eval.benchmark.tables import comparison_blocks, score_of_tips
from pyragym.eval.blocks import Table, as_latex, as_markdown
from pyragym.eval.results import Json, Result

_THRESHOLDS = np.arange(-10, 25) / 20  # of the performance profile


class Benchmark(Result):
    """The JSON of `pyragym benchmark`, which prints as its tables."""

    def blocks(self) -> list[str | Table]:
        return comparison_blocks([self._entry()])

    def to_markdown(self) -> str:
        return as_markdown(self.blocks())

    def to_latex(self) -> str:
        return as_latex(self.blocks())

    def save(self, folder: Path) -> None:
        """The JSON comes last, as it marks the folder as finished."""
        for name in ("table.md", "table.tex", "report.html"):
            write_comparison([self._entry()], folder / name)
        write_json(folder / RESULT_FILE, self)

    def _entry(self) -> Entry:
        tasks = [
            TaskRuns(row["task"], row["raw"], row["errors"], row["illegal_moves"], row["sees_more"])
            for row in self["tasks"]
        ]
        return Entry(self["version"], self["agent"], self["quick"], tasks, self["provenance"])


def summarise(entry: Entry) -> Benchmark:
    tasks = suite.tasks_of(entry.tracks)
    return Benchmark(
        format_version=FORMAT_VERSION,
        version=entry.version,
        agent=entry.agent,
        seeds=entry.seeds,
        quick=entry.quick,
        citable=not entry.quick,
        confidence=statistics.CONFIDENCE,
        **_score(entry, tasks),
        tracks=[_track_row(entry, track) for track in entry.tracks],
        tasks=[_task_row(entry, task) for task in tasks],
        provenance=entry.provenance,
    )


def _score(entry: Entry, tasks: list[Task]) -> Json:
    score, low, high = aggregates.interquartile_mean(entry.scores_on(tasks))
    return {
        "score": score,
        "low": low,
        "high": high,
        "tips": score_of_tips(tasks),
        "sees_more": entry.sees_more_on(tasks),
    }


def _track_row(entry: Entry, track: str) -> Json:
    tasks, improvements = suite.tasks_of(track), []
    scores = entry.scores_on(tasks)
    for baseline in baselines_on(track):
        chance, low, high = aggregates.improvement(scores, baseline.scores_on(tasks))
        improvements.append(
            {"baseline": baseline.agent, "probability": chance, "low": low, "high": high}
        )
    shares = aggregates.profile(scores, _THRESHOLDS).tolist()
    return {
        "track": track,
        **_score(entry, tasks),
        "profile": {"thresholds": _THRESHOLDS.tolist(), "shares": shares},
        "improvement": improvements,
    }


def _task_row(entry: Entry, task: Task) -> Json:
    setup = {
        "task": task.name,
        "track": task.track,
        "game": task.game.preset,
        "against": task.against,
        "measure": task.measure,
        "deals": task.count_deals(entry.quick),
        "zero": task.zero.score,
        "one": task.one.score,
    }
    runs = entry.runs_on(task)
    scores = {"scores": task.normalise(runs.raw).tolist()}
    return setup | _score(entry, [task]) | scores | asdict(runs)
