"""A benchmark's result: an entry, with the figures that follow from it."""

from dataclasses import asdict, fields
from pathlib import Path

import numpy as np

from pyragym.envs.stored import write_json
from pyragym.eval import statistics
from pyragym.eval.benchmark import aggregates
from pyragym.eval.benchmark.comparison import write_comparison
from pyragym.eval.benchmark.entries import (
    FORMAT_VERSION,
    RESULT_FILE,
    Entry,
    TaskRuns,
    baselines_on,
)
from pyragym.eval.benchmark.tables import comparison_blocks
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
        keys = [each.name for each in fields(TaskRuns)]
        tasks = [TaskRuns(*(row[key] for key in keys)) for row in self["tasks"]]
        entry: Json = {each.name: self[each.name] for each in fields(Entry)}
        return Entry(**{**entry, "tasks": tasks})


def summarise(entry: Entry) -> Benchmark:
    return Benchmark(
        format_version=FORMAT_VERSION,
        version=entry.version,
        suite=entry.suite,
        agent=entry.agent,
        quick=entry.quick,
        citable=not entry.why_not_citable,
        confidence=statistics.CONFIDENCE,
        **_score(entry),
        tracks=[_track_row(entry.on_track(track)) for track in entry.tracks],
        tasks=[_task_row(entry.on([runs])) for runs in entry.tasks],
        provenance=entry.provenance,
    )


def _score(entry: Entry) -> Json:
    score, low, high = aggregates.score(entry.scores())
    figures = {"score": score, "low": low, "high": high, "tips": entry.score_of_tips()}
    return figures | {"seeds": entry.seeds, "sees_more": entry.sees_more} | entry.training._asdict()


def _track_row(entry: Entry) -> Json:
    (track,), improvements = entry.tracks, []
    for baseline in baselines_on(entry.version, track):
        if found := entry.chance_of_beating(baseline):
            chance = {"probability": found.mean, "low": found.low, "high": found.high}
            improvements.append({"baseline": baseline.agent, **chance})
    shares = aggregates.profile(entry.scores(), _THRESHOLDS).tolist()
    return {
        "track": track,
        **_score(entry),
        "profile": {"thresholds": _THRESHOLDS.tolist(), "shares": shares},
        "improvement": improvements,
    }


def _task_row(entry: Entry) -> Json:
    ((task, runs),) = entry.played()
    setup = {
        "task": task.name,
        "track": task.track,
        "game": task.game.preset,
        "against": task.name if isinstance(task.against, list) else task.against,
        "measure": task.measure,
        "deals": task.count_deals(entry.quick),
        "zero": task.zero.score,
        "one": task.one.score,
    }
    return setup | _score(entry) | {"scores": task.normalise(runs.raw).tolist()} | asdict(runs)
