"""The benchmark's baselines: the built-in players, and our learners at one budget."""

import dataclasses
import math
import shlex
from pathlib import Path
from typing import NamedTuple

import optimum
import solitaires
from depends import ROOT, of_play, of_training
from markup import plus_or_minus, prose, table
from measured import RUNS, Result, digest, figures, kept

import pyragym
from pyragym.agents.built_in import expert_name
from pyragym.envs.games import Game
from pyragym.envs.stored import write_json
from pyragym.eval.benchmark import aggregates, suite
from pyragym.eval.benchmark.entries import FORMAT_VERSION, Entry, TaskRuns
from pyragym.eval.statistics import standard_error
from pyragym.train import train

STEPS, SEEDS = 2_000_000, 3
SOLITAIRES = ("solitaire", "memory", "levels")
EVERY_TRACK = (*SOLITAIRES, "bluff")
BUILT_IN = {
    "random": EVERY_TRACK,
    "greedy": SOLITAIRES,
    "odds": ("bluff",),
    "tips": EVERY_TRACK,
    "best": EVERY_TRACK,
}
LEVEL_SEARCH_DEALS = 1000


class Learner(NamedTuple):
    tracks: tuple[str, ...]
    network: str
    algo: str = "ppo"
    observation: str | None = None

    @property
    def changes(self) -> dict[str, object]:
        """With no validation, a run keeps its last weights."""
        return {"validations": 0} | ({"observation": self.observation} if self.observation else {})


LEARNERS = {
    "ppo-mlp": Learner(("solitaire", "levels", "bluff"), "mlp"),
    "ppo-mlp-table": Learner(("memory",), "mlp", observation="table"),
    "ppo-gru-table": Learner(("memory",), "gru", observation="table"),
    "ppo-moves": Learner(("solitaire", "levels", "bluff"), "moves"),
    "value-moves": Learner(("solitaire", "levels"), "moves", algo="value"),
}


def _training_games(tracks: tuple[str, ...]) -> list[Game]:
    by_label = {task.training_game.label: task.training_game for task in suite.tasks_of(tracks)}
    return list(by_label.values())


def _of_built_in(name: str) -> object:
    games = _training_games(BUILT_IN[name])
    return [of_play(g.preset, expert_name(g) if name == "best" else name) for g in games]


def _of_learner(name: str) -> object:
    learner = LEARNERS[name]
    games = _training_games(learner.tracks)
    return [STEPS, SEEDS, learner, [of_training(game.preset, learner.network) for game in games]]


def _as_entry(result: Result, commands: list[str]) -> Result:
    """Only what was measured, since all else is worked out from it."""
    keys = [field.name for field in dataclasses.fields(TaskRuns)]
    tasks = [{key: row[key] for key in keys} for row in result["tasks"]]
    return {"commands": commands, "tasks": tasks, "provenance": result["provenance"]}


def _command(agent: str, tracks: tuple[str, ...]) -> str:
    return f"pyragym benchmark {shlex.quote(agent)} --track {' --track '.join(tracks)}"


@kept(_of_built_in)
def built_in_baseline(name: str) -> Result:
    result = pyragym.benchmark(name, tracks=BUILT_IN[name])
    return _as_entry(result, [_command(name, BUILT_IN[name])])


@kept(_of_learner)
def learned_baseline(name: str) -> Result:
    learner, runs = (
        LEARNERS[name],
        f"{RUNS}/{name}-{digest(_of_learner(name))}/{{game}}/seed-{{seed}}",
    )
    setup = {"algo": learner.algo, "network": learner.network, "steps": STEPS}
    for game in _training_games(learner.tracks):
        for seed in range(SEEDS):
            out = Path(runs.format(game=game.label, seed=seed))
            if not (out / "evaluation.json").exists():
                run = {"seed": seed, "out": out, "resume": out.exists(), "changes": learner.changes}
                train(game, deals=2, report=False, **setup, **run)
    flags = [f"--{key} {value}" for key, value in setup.items()]
    flags += [f"--set {key}={value}" for key, value in learner.changes.items()]
    commands = [
        f"pyragym train {{game}} {' '.join(flags)} --seed {{seed}} --out {runs}",
        f"{_command(runs, learner.tracks)} --seeds {SEEDS}",
    ]
    return _as_entry(pyragym.benchmark(runs, SEEDS, learner.tracks), commands)


@kept(lambda _task, _deals: of_play("level", "search"))
def search_on_levels(task: str, deals: int) -> Result:
    game = suite.every_task()[task].game
    return figures(pyragym.evaluate(game, "search", deals, baseline="best")["agents"][0])


def _search_in_golf(task: suite.Task) -> tuple[float, float, str]:
    """The scale ends at the optimum of a few deals, so wins on others would be no share of it."""
    share, deals = optimum.share_by_regret("golf", "search"), optimum.REGRET_DEALS["golf"]
    error = task.one.score * standard_error(share["low"], share["high"])
    command = f"pyragym blunders golf search --suite test --deals {deals}"
    return task.one.score * share["mean"], error, command


def _search_on_top_of(task: suite.Task, best: Result) -> tuple[float, float, str]:
    """As elsewhere on the page: the score of `best`, plus a paired gain from fewer deals."""
    if task.track == "levels":
        name, deals = task.name.upper(), LEVEL_SEARCH_DEALS
        searched = search_on_levels(task.name, deals)
    else:
        name, deals = task.game.preset, solitaires.EFFORTS[task.game.preset].search
        searched = solitaires.search(name, deals)
    error = standard_error(searched["difference_low"], searched["difference_high"])
    command = f"pyragym eval {name} search --baseline best --deals {deals}"
    return best["raw"][0] + searched["difference"], math.hypot(best["errors"][0], error), command


def search_baseline() -> Result:
    best, tasks, commands = built_in_baseline("best"), [], [_command("best", SOLITAIRES)]
    for task, runs in zip(suite.tasks_of(SOLITAIRES), best["tasks"], strict=False):
        is_golf = task.game.preset == "golf"
        raw, error, command = _search_in_golf(task) if is_golf else _search_on_top_of(task, runs)
        tasks.append(runs | {"raw": [round(raw, 12)], "errors": [error]})
        commands.append(command)
    return best | {"commands": [*dict.fromkeys(commands)], "tasks": tasks}


def every_baseline() -> dict[str, Result]:
    built_in = {name: built_in_baseline(name) for name in BUILT_IN}
    learned = {name: learned_baseline(name) for name in LEARNERS}
    return built_in | {"search": search_baseline()} | learned


def ship() -> None:
    for name, found in every_baseline().items():
        head = {"format_version": FORMAT_VERSION, "version": suite.VERSION, "agent": name}
        write_json(ROOT / "seeds" / "baselines" / f"{name}.json", head | {"quick": False} | found)


def _track_table(track: str) -> str:
    tasks, rows = suite.tasks_of(track), []
    for name, found in every_baseline().items():
        runs = [TaskRuns(**each) for each in found["tasks"]]
        entry = Entry(suite.VERSION, name, False, runs, found["provenance"])
        if track in entry.tracks:
            scores, apart = entry.scores_on(tasks), entry.sees_more_on(tasks)
            score = aggregates.interquartile_mean(scores)
            cells = [f"`{name}`{' †' * apart}", plus_or_minus(*score, ".2f")]
            rows.append((apart, -score.mean, cells + [f"{x:z.2f}" for x in scores.by_seed.mean(1)]))
    body = [cells for *_, cells in sorted(rows)]
    return table([[f"`{track}`", "Score", *(f"`{task.name}`" for task in tasks)], *body])


def _suite_table() -> str:
    rows = [["Task", "Measure", "Deals", "At 0", "`tips`", "At 1"]]
    for task in suite.every_task().values():
        form = ".1%" if task.game.is_solitaire else ".2f"
        zero, one = (f"{end.score:{form}}, {end.name}" for end in (task.zero, task.one))
        deals = f"{task.deals:,}" if task.deals else "exact"
        rows.append([f"`{task.name}`", task.measure, deals, zero, format(task.tips, form), one])
    return table(rows)


def the_benchmark() -> str:
    scale = f"The tasks of version {suite.VERSION} of the [benchmark](guides/benchmark.md):"
    method = prose(
        "A † marks a baseline that sees more than the track's observation. Each learner has its "
        f"default settings, {STEPS // 10**6} M steps and {SEEDS} seeds, and at a table learns by "
        "self-play. `search` scores as `best` plus its paired gain, or in Golf by its share of the "
        "optimum."
    )
    return "\n\n".join([scale, _suite_table(), method, *map(_track_table, EVERY_TRACK)])
