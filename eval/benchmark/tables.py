"""Entries beside the baselines, as tables."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyragym.envs.files import printable
from pyragym.eval.analysis.positions import GRADES
from pyragym.eval.benchmark import aggregates
from pyragym.eval.benchmark.entries import Entry, baselines_on
from pyragym.eval.benchmark.suite import PAYOFF, TEST, WIN_RATE, Task, tracks_in
from pyragym.eval.benchmark.training import NO_AID
from pyragym.eval.blocks import Table
from pyragym.eval.statistics import CONFIDENCE, Estimate

_FEWEST_SEEDS = 3
_OVERSHOOT = 1.05  # a run finishes its last rollout, and so ends a little past its budget
_STYLES = {WIN_RATE: ".2%", PAYOFF: "+.2f"}


def tracks_of(entries: Sequence[Entry]) -> list[str]:
    tasks = entries[0].load_suite().tasks_of(track for entry in entries for track in entry.tracks)
    return tracks_in(tasks)


def standings(entries: Sequence[Entry], track: str) -> list[Entry]:
    """What the entries have of this track, and then its baselines."""
    own = [entry.on_track(track) for entry in entries if track in entry.tracks]
    names = {entry.agent for entry in own}
    return own + [
        replace(entry, agent=f"{entry.agent} (baseline)") if entry.agent in names else entry
        for entry in baselines_on(entries[0].version, track)
    ]


def is_apart(entry: Entry) -> bool:
    return entry.sees_more or bool(entry.training.uses)


def _group_of(entry: Entry) -> tuple[float, str]:
    """Its place among a track's tables, and who is in it."""
    tiers, steps = entry.load_suite().tiers, entry.training.steps or 0
    if is_apart(entry):
        return len(tiers) + 2, "listed apart: reference marks, and agents that see or use more"
    if tiers and not entry.training.is_stated:
        return len(tiers) + 1, "listed apart: agents that do not state their training"
    for place, most in enumerate(tiers):
        if steps <= most * _OVERSHOOT:
            return place, f"within {_millions(most)} steps a task"
    return len(tiers), "with any number of steps"


def ranked(rows: Sequence[Entry]) -> list[Entry]:
    return sorted(rows, key=lambda row: (_group_of(row), -aggregates.score(row.scores()).mean))


def comparison_blocks(entries: Sequence[Entry]) -> list[str | Table]:
    tracks = (block for track in tracks_of(entries) for block in track_blocks(entries, track))
    return [*opening(entries), *tracks]


def opening(entries: Sequence[Entry]) -> list[str]:
    first = entries[0]
    title = f"The pyragym benchmark, version {first.version}"
    if first.suite != TEST:
        title += f", on the {first.suite} suite. The baselines are from the {TEST} suite"
    mean = "interquartile mean" if first.load_suite().is_interquartile else "mean"
    method = (
        "On each task 0 is a plain baseline, and 1 is the optimum or a strong player. A score is "
        f"the {mean} over tasks and seeds, with a {CONFIDENCE:.0%} interval. The last column is "
        f"the probability that a run of the row's agent beats one of {printable(first.agent)}."
    )
    return [f"{title}.", *map(_verdict, entries), method]


def _verdict(entry: Entry) -> str:
    verdict = (
        f"{printable(entry.agent)} scores {_estimate(aggregates.score(entry.scores()))} on "
        f"{', '.join(entry.tracks)}, where tips scores {entry.score_of_tips():z.2f}. "
        f"Seeds: {entry.seeds}."
    )
    if entry.seeds < _FEWEST_SEEDS:
        verdict += f" A learner needs {_FEWEST_SEEDS} that differ, for its intervals to hold."
    if illegal := sum(runs.illegal_moves for runs in entry.tasks):
        verdict += f" It made {illegal:,} illegal moves."
    if reason := entry.why_not_citable:
        verdict += f" The result is not citable, as {reason}."
    return verdict


def track_blocks(entries: Sequence[Entry], track: str) -> list[str | Table]:
    rows, tasks = standings(entries, track), entries[0].load_suite().tasks_of(track)
    first = rows[0] if track in entries[0].tracks else None
    blocks: list[str | Table] = []
    for (_, title), group in itertools.groupby(ranked(rows), _group_of):
        body = [score_cells(row, tasks) | _improvement(row, first) for row in group]
        blocks += [f"Track {track}, {title}.", _table(body)]
    allowed = " or ".join(tasks[0].observations)
    seen = f" The track's observation is {allowed}." if allowed else ""
    raw = _table([raw_cells(row, tasks) for row in ranked(rows)])
    return [*blocks, f"Track {track}: the raw {_measures(tasks)} of each task.{seen}", raw]


def score_cells(row: Entry, tasks: Sequence[Task]) -> dict[str, str]:
    """By heading. A task that it did not play is blank."""
    steps, uses = row.training
    cells = {"agent": row.agent, "seeds": str(row.seeds)}
    if row.load_suite().tiers:
        cells["steps"] = "-" if steps is None else _millions(steps)
        cells["uses"] = "-" if uses is None else ", ".join(uses) or NO_AID
    cells["score"] = _estimate(aggregates.score(row.scores())) + (
        "" if row.is_whole else " in part"
    )
    played = {task.name: f"{task.normalise(runs.raw).mean():z.2f}" for task, runs in row.played()}
    cells |= {task.name: played.get(task.name, "") for task in tasks}
    grades = np.mean([runs.grades for runs in row.tasks], axis=0)
    return cells | {grade: f"{score:z.2f}" for grade, score in zip(GRADES, grades, strict=False)}


def raw_cells(row: Entry, tasks: Sequence[Task]) -> dict[str, str]:
    played = {task.name: show_raw(task, np.mean(runs.raw)) for task, runs in row.played()}
    return {"agent": row.agent} | {task.name: played.get(task.name, "") for task in tasks}


def show_raw(task: Task, score: float | np.floating) -> str:
    return format(score, _STYLES.get(task.measure, ".4f"))


def _improvement(row: Entry, first: Entry | None) -> dict[str, str]:
    if first is None:
        return {}
    chance = row.chance_of_beating(first)
    cell = "(this agent)" if row is first else _estimate(chance) if chance else ""
    return {f"P(beats {first.agent})": cell}


def _table(rows: Sequence[dict[str, str]]) -> Table:
    return Table([list(rows[0]), *([row.get(key, "") for key in rows[0]] for row in rows)])


def _measures(tasks: Sequence[Task]) -> str:
    return " or ".join(dict.fromkeys(task.measure for task in tasks))


def _millions(steps: int) -> str:
    return f"{round(steps / 10**6, 1):,g} M" if steps >= 10**5 else f"{steps:,}"


def _estimate(estimate: Estimate) -> str:
    return "{:z.2f} ({:z.2f} to {:z.2f})".format(*estimate)
