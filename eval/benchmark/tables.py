"""Entries beside the baselines, as tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyragym.envs.files import printable
from pyragym.eval.benchmark import aggregates, suite
from pyragym.eval.benchmark.aggregates import Scores
from pyragym.eval.benchmark.entries import Entry, baselines_on
from pyragym.eval.benchmark.suite import Task
from pyragym.eval.blocks import Table
from pyragym.eval.statistics import CONFIDENCE, Estimate, middle_half

SCALE = (
    "On each task 0 is a plain baseline, and 1 is the fair optimum or else the best known. A score "
    f"is the interquartile mean over tasks and seeds, with a {CONFIDENCE:.0%} interval."
)
_FEWEST_SEEDS = 3


class Standing(NamedTuple):
    name: str
    scores: Scores
    score: Estimate
    sees_more: bool
    is_baseline: bool


def score_of_tips(tasks: Sequence[Task]) -> float:
    return float(middle_half(np.array([task.normalise(task.tips) for task in tasks])))


def tracks_of(entries: Sequence[Entry]) -> list[str]:
    tasks = suite.tasks_of(track for entry in entries for track in entry.tracks)
    return list(dict.fromkeys(task.track for task in tasks))


def standings(entries: Sequence[Entry], track: str) -> list[Standing]:
    """Those of the entries that have this track, and then those of its baselines."""
    tasks, own = suite.tasks_of(track), [entry for entry in entries if track in entry.tracks]
    names, found = {entry.agent for entry in own}, []
    for place, entry in enumerate([*own, *baselines_on(track)]):
        is_baseline, scores = place >= len(own), entry.scores_on(tasks)
        name = f"{entry.agent} (baseline)" if is_baseline and entry.agent in names else entry.agent
        score = aggregates.interquartile_mean(scores)
        found.append(Standing(name, scores, score, entry.sees_more_on(tasks), is_baseline))
    return found


def ranked(rows: Sequence[Standing]) -> list[Standing]:
    return sorted(rows, key=lambda row: (row.sees_more, -row.score.mean))


def comparison_blocks(entries: Sequence[Entry]) -> list[str | Table]:
    tracks = (block for track in tracks_of(entries) for block in track_blocks(entries, track))
    return [*opening(entries), *tracks]


def opening(entries: Sequence[Entry]) -> list[str]:
    title = f"The pyragym benchmark, version {suite.VERSION}"
    if entries[0].quick:
        title += ": a quick run on a few of the deals, which is not citable"
    improvement = (
        "The last column is the probability that a run of the row's agent beats one of "
        f"{printable(entries[0].agent)}."
    )
    return [f"{title}.", *map(_verdict, entries), f"{SCALE} {improvement}"]


def _verdict(entry: Entry) -> str:
    tasks = suite.tasks_of(entry.tracks)
    score = _estimate(aggregates.interquartile_mean(entry.scores_on(tasks)))
    verdict = (
        f"{printable(entry.agent)} scores {score} on {', '.join(entry.tracks)}, where tips scores "
        f"{score_of_tips(tasks):.2f}. Seeds: {entry.seeds}."
    )
    if entry.seeds < _FEWEST_SEEDS:
        verdict += f" A learner needs {_FEWEST_SEEDS} or more for its intervals to hold."
    if illegal := sum(runs.illegal_moves for runs in entry.tasks):
        verdict += f" It lost {illegal:,} games by an illegal move."
    return verdict


def track_blocks(entries: Sequence[Entry], track: str) -> list[str | Table]:
    rows, tasks = standings(entries, track), suite.tasks_of(track)
    first = rows[0] if track in entries[0].tracks else None
    headings = ["agent", "seeds", "score", *(task.name for task in tasks)]
    headings += [f"P(beats {first.name})"] if first else []
    *others, last = tasks[0].observations
    allowed = f"{', '.join(others)} or {last}" if others else last
    groups = {
        False: f"Track {track}: policies that see only the {allowed} observation.",
        True: f"Track {track}, listed apart: agents that see more, as heuristics and searches do.",
    }
    blocks: list[str | Table] = []
    for sees_more, title in groups.items():
        if body := [_cells(row, first) for row in ranked(rows) if row.sees_more == sees_more]:
            blocks += [title, Table([headings, *body])]
    return blocks


def _cells(row: Standing, first: Standing | None) -> list[str]:
    by_seed = row.scores.by_seed
    cells = [row.name, str(by_seed.shape[1]), _estimate(row.score)]
    cells += [f"{score:z.2f}" for score in by_seed.mean(axis=1)]
    if first is row:
        cells.append("(this agent)")
    elif first:
        cells.append(_estimate(aggregates.improvement(row.scores, first.scores)))
    return cells


def _estimate(estimate: Estimate) -> str:
    return "{:z.2f} ({:z.2f} to {:z.2f})".format(*estimate)
