"""The benchmark's baselines: learners from the observation alone, and a few reference marks."""

import dataclasses
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from depends import ROOT, of_play, of_training
from markup import plus_or_minus, prose, table
from measured import RUNS, Result, digest, kept, trained
from sb3_contrib import MaskablePPO

import pyragym
from pyragym.agents.built_in import named_agents
from pyragym.envs.games import Game
from pyragym.envs.stored import write_json
from pyragym.eval.benchmark import aggregates, tables
from pyragym.eval.benchmark.entries import FORMAT_VERSION, Entry, TaskRuns
from pyragym.eval.benchmark.suite import NEWEST_VERSION, Reference, Task, load_suite, tracks_in
from pyragym.train.runs.folder import read_metrics

SUITE, SEEDS = load_suite(), 3
TRACKS = tuple(tracks_in(SUITE.tasks.values()))
REFERENCE_MARKS = {
    "greedy": ("solitaire", "levels", "reading"),
    "tips": TRACKS,
    "best": ("solitaire", "memory", "levels", "opponents", "reading"),
    "search": ("reading",),  # elsewhere it is at or near the end of the scale
}
STOCK = "MaskablePPO"
OPPONENTS = {"memory": "caller", "opponents": "mixed"}  # to train against; elsewhere, itself
POINTS, CURVE_DEALS = 4, 2000  # of a learning curve, beside its early ones


class Learner(NamedTuple):
    network: str
    steps: int
    tracks: tuple[str, ...]


LEARNED = ("solitaire", "memory", "levels", "opponents", "equilibrium")
REMEMBERED = ("memory", "opponents")  # elsewhere the observation holds all that matters
LEARNERS = {
    "mlp": Learner("mlp", 2_000_000, LEARNED),
    "gru": Learner("gru", 2_000_000, REMEMBERED),
    "cards": Learner("cards", 2_000_000, LEARNED),
    "cards-gru": Learner("cards-gru", 2_000_000, REMEMBERED),
    STOCK: Learner(STOCK, 2_000_000, LEARNED[:-1]),  # it has no self-play
}


def _of_tasks(track: str) -> object:
    """A raw score does not depend on the scale."""
    tasks = SUITE.tasks_of(track)
    return [[t.game.options, t.against, t.deals, t.positions, t.paired_with] for t in tasks]


def _games(track: str) -> list[str]:
    return [*dict.fromkeys(task.game.preset for task in SUITE.tasks_of(track))]


def _as_measured(result: Result) -> Result:
    """All else is worked out from this."""
    keys = [field.name for field in dataclasses.fields(TaskRuns)]
    tasks = [{key: row[key] for key in keys} for row in result["tasks"]]
    return {"tasks": tasks, "provenance": result["provenance"]}


def _of_mark(name: str, track: str) -> object:
    games = [game for game in _games(track) if name in named_agents(pyragym.make_game(game))]
    return [_of_tasks(track), [of_play(game, name) for game in games]]


@kept(_of_mark)
def reference_mark(name: str, track: str) -> Result:
    return _as_measured(pyragym.benchmark(name, tracks=[track]))


def _of_learner(name: str, track: str) -> object:
    network, steps, _ = LEARNERS[name]
    network, is_self_play = "mlp" if network == STOCK else network, track not in OPPONENTS
    return [_of_tasks(track), steps, [of_training(g, network, is_self_play) for g in _games(track)]]


@kept(_of_learner)
def learned_baseline(name: str, track: str) -> Result:
    """With its learning curves: by task and seed, the steps and the validation score."""
    learner, tasks = LEARNERS[name], SUITE.tasks_of(track)
    runs = {task.name: [_run(learner, task, seed) for seed in range(SEEDS)] for task in tasks}

    def agent(task: str, seed: int) -> str | Path:
        run = runs[task][seed]
        return f"sb3:{run / 'model.zip'}" if learner.network == STOCK else run

    result = pyragym.benchmark(agent, SEEDS, [track], steps=learner.steps, uses="none")
    return _as_measured(result) | {"curves": {t: [*map(_curve, each)] for t, each in runs.items()}}


def _curve(run: Path) -> list[list[float]]:
    rows = (row for row in read_metrics(run) if "validation" in row)
    return [[row["steps"], round(row["validation"], 4)] for row in rows]


def _run(learner: Learner, task: Task, seed: int) -> Path:
    """Tasks that train alike share a run. Its last weights are tested."""
    game, is_memory = task.training_game, task.track == "memory"
    against = OPPONENTS.get(task.track) if game.players > 1 else None
    deals = CURVE_DEALS // game.players**2
    parts = learner.network, learner.steps, game.preset, digest([game.options, is_memory]), seed
    name, setup = "-".join(map(str, parts)), {"seed": seed, "against": against}
    if learner.network == STOCK:
        seen = "table" if is_memory else "float"
        return _stock_run(RUNS / name, game, learner.steps, seen, deals, **setup)
    # An exact validation of the medium game would take longer than the training.
    points = 0 if game.preset == "drinking-medium" else POINTS
    changes = {"validations": points, "validation_deals": deals, "keep": "last"}
    changes |= {"observation": "table"} if is_memory else {}
    setup |= {"network": learner.network, "steps": learner.steps, "changes": changes}
    return trained(name, game, workers=1, **setup)


def _stock_run(out: Path, game: Game, steps: int, seen: str, deals: int, **setup: Any) -> Path:
    """With its own perceptron. Only the sizes of its batches change, to suit a fast env."""
    if not (out / "evaluation.json").exists():
        shutil.rmtree(out, ignore_errors=True)
        torch.set_num_threads(1)
        rules = {"reward": "shaped"} if game.is_solitaire else {"opponents": setup["against"]}
        envs = pyragym.make_sb3_vec(game, 256, observation=seen, **rules)
        sizes = {"n_steps": 32, "batch_size": 1024, "n_epochs": 4}
        model = MaskablePPO("MlpPolicy", envs, seed=setup["seed"], **sizes)
        checks = {"deals": 100, "validation_deals": deals, "report": False}
        with pyragym.track(game, out=out, algo=STOCK, **checks, **setup) as run:
            for point in range(1, POINTS + 1):
                more = steps * point // POINTS - model.num_timesteps
                run.log(model.learn(more, reset_num_timesteps=False).num_timesteps, model)
            model.save(out / "model.zip")
    return out


def every_baseline() -> list[Entry]:
    parts = {name: [reference_mark(name, t) for t in ts] for name, ts in REFERENCE_MARKS.items()}
    parts |= {name: [learned_baseline(name, t) for t in x.tracks] for name, x in LEARNERS.items()}
    return [_entry(name, tracks) for name, tracks in parts.items()]


def _entry(name: str, tracks: list[Result]) -> Entry:
    provenance = tracks[0]["provenance"] | {
        "rules": {k: v for track in tracks for k, v in track["provenance"]["rules"].items()},
        "agents": [agent for track in tracks for agent in track["provenance"]["agents"]],
    }
    tasks = [TaskRuns(**row) for track in tracks for row in track["tasks"]]
    setup = {"version": NEWEST_VERSION, "agent": name, "quick": False}
    return Entry(**setup, tasks=tasks, provenance=provenance)


def ship() -> None:
    for entry in every_baseline():
        path = ROOT / "seeds" / "baselines" / str(NEWEST_VERSION) / f"{entry.agent}.json"
        write_json(path, {"format_version": FORMAT_VERSION, **dataclasses.asdict(entry)})


def _track_table(track: str) -> str:
    tasks = SUITE.tasks_of(track)
    rows = [[f"`{track}`", "Score", *(f"`{task.name}`" for task in tasks)]]
    for entry in tables.ranked([e.on(tasks) for e in every_baseline() if track in e.tracks]):
        played = {task.name: _cell(task, runs.raw) for task, runs in entry.played()}
        score = plus_or_minus(*aggregates.score(entry.scores()), ".2f") if entry.is_whole else ""
        name = f"`{entry.agent}`{' †' * tables.is_apart(entry)}"
        rows.append([name, score, *(played.get(task.name, "") for task in tasks)])
    return table(rows)


def _cell(task: Task, raw: list[float]) -> str:
    return f"{task.normalise(raw).mean():z.2f} ({tables.show_raw(task, np.mean(raw))})"


def _suite_table() -> str:
    def end(task: Task, reference: Reference) -> str:
        share = reference.reach / abs(task.one.score - task.zero.score)
        reach = f" ±{share:.3f}" if share else ""
        return f"{tables.show_raw(task, reference.score)}{reach}, {reference.name}"

    rows = [["Task", "Measure", "Deals", "At 0", "At 1"]]
    for task in SUITE.tasks.values():
        deals = f"{task.count_deals(quick=False):,}" if task.count_deals(quick=False) else "exact"
        rows.append(
            [f"`{task.name}`", task.measure, deals, end(task, task.zero), end(task, task.one)]
        )
    return table(rows)


def the_benchmark() -> str:
    scale = prose(
        f"The tasks of version {NEWEST_VERSION} of the [benchmark](guides/benchmark.md). After ± "
        "is the error of an end, as a share of its scale. The others are exact for these deals."
    )
    method = prose(
        f"Each learner has its default settings, {SEEDS} seeds and its last weights. It learned "
        "for 2 M steps, and for `opponents` at a table of `mixed`. The higher tiers have no "
        "baseline. Without memory, some seeds come to play a short hand alike, and count as one. "
        "The recurrent learners take the tracks where the past matters, and MaskablePPO has no "
        "self-play. A † marks a reference that sees more. In brackets is the raw figure."
    )
    chart = "![Each learner's validation score as it learns](images/benchmark-curves.svg)"
    bands = "Each learning curve is the mean over the seeds, on validation deals, with their range."
    return "\n\n".join([scale, _suite_table(), method, *map(_track_table, TRACKS), bands, chart])
