"""Running the benchmark."""

import copy
import functools
import itertools
import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.entrants import Entrant, Place, observation_of
from pyragym.agents.provenance import fingerprint, provenance, record_of
from pyragym.agents.text.agent import TextAgent
from pyragym.envs.errors import UserError, true_or_false, whole_number
from pyragym.envs.ledger import Ledger
from pyragym.envs.locks import locked
from pyragym.eval.benchmark.entries import RESULT_FILE, Entry, TaskRuns, read_entry
from pyragym.eval.benchmark.result import Benchmark, summarise
from pyragym.eval.benchmark.suite import (
    NEWEST_VERSION,
    TEST,
    VALIDATION,
    Suite,
    Task,
    load_suite,
)
from pyragym.eval.benchmark.training import REFERENCE, Training, stated_training, training_of
from pyragym.eval.benchmark.trials import Outcome, Trial
from pyragym.eval.results import Progress, no_progress
from pyragym.eval.workers import RayCluster, count_workers

_LOG = logging.getLogger("pyragym")
_TRIALS_FILE = "trials.jsonl"
SEEDS, _MOST_SEEDS = 5, 50


def benchmark(
    agent: Any,
    seeds: int | None = None,
    tracks: Iterable[str] | None = None,
    *,
    steps: int | None = None,
    uses: str | Iterable[str] | None = None,
    suite: str | None = None,
    quick: bool = False,
    version: int = NEWEST_VERSION,
    name: str | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress = no_progress,
) -> Benchmark:
    """Score an agent on the frozen suite of tasks, beside the baselines.

    Args:
        agent: Anything that `make_agent` takes, where a name may hold {game}, {seed}, {track} and
            {task}. A factory is given whichever of `game`, `seed`, `track`, `task` and
            `observation` it has a parameter for.
        seeds: How many, from 0. By default 5, or 1 for an agent that is the same for every seed.
            Seeds that play alike count as one.
        tracks: Some of "solitaire", "memory", "levels", "opponents", "equilibrium" and "reading".
            By default all, or for a language model "reading".
        steps: The most env steps that it learned from for any one task.
        uses: What it used beyond the observation and the reward: "none", or any of "simulator",
            "hidden-cards", "teacher", "features" and "other-games". A result is citable only with
            this and `steps`, which a run of `pyragym train` supplies by itself.
        suite: "test", or for tuning "validation", which has other deals, levels and opponents.
        quick: Play a twentieth of the validation suite, for a first look.
        version: Of the benchmark. Version 1 has the tracks "solitaire", "memory", "levels" and
            "bluff".
        name: What the tables call the agent.
        out: A folder for the result, its tables and its page. What it holds of an unfinished
            benchmark of the same agent is not played again.
        workers: How many work at once; by default one a core. No result depends on it.
        ray: The address of a Ray cluster to run on.
        progress: Called now and then with the share done, and a line of status.

    Returns:
        The JSON of `pyragym benchmark` as a dict, which prints as its tables. Its methods
        `to_markdown()` and `to_latex()` return those as text.

    Example:
        result = pyragym.benchmark("greedy", tracks=["memory"], quick=True)
        print(result["score"], result["low"], result["high"])
    """
    entrant, quick = Entrant(agent), true_or_false("quick", quick)
    if quick and suite == TEST:
        raise UserError("a quick run never plays the test suite; drop one of the two")
    chosen = load_suite(version, suite or (VALIDATION if quick else TEST))
    stated = stated_training(steps, uses)
    if seeds is None:
        seeds = SEEDS if entrant.varies_by_seed else 1
    seeds = whole_number("seeds", seeds, 1, _MOST_SEEDS)
    count_workers(workers)
    progress(0.0, "making the agents")
    planned = _plan(entrant, chosen, tracks, seeds, quick)

    folder = None if out is None else Path(out).expanduser()
    if folder and any(folder.glob("[!.]*")) and not any(folder.glob("trials*")):
        raise UserError(f"{folder} holds other files; give a new folder for the benchmark")

    with locked(folder) if folder else nullcontext():
        kept = Ledger(folder and folder / _TRIALS_FILE, "trial")
        if folder and (folder / RESULT_FILE).exists():
            _refuse_to_overwrite(folder, planned)
        outcomes = _outcomes(planned, kept, workers, ray, progress)
        records = (record_of(trial.agent, known=trial.fingerprint) for trial in planned)
        by_task = itertools.groupby(zip(planned, outcomes, strict=True), lambda each: each[0].task)
        entry = Entry(
            version=chosen.version,
            suite=chosen.name,
            agent=str(name or entrant.name),
            quick=quick,
            tasks=[_task_runs(entrant, stated, *zip(*runs, strict=True)) for _, runs in by_task],
            provenance=provenance((trial.task.game for trial in planned), records),
        )
        result = summarise(entry)
        if folder:
            result.save(folder)
    return result


def usual_folder(agent: str, quick: bool) -> Path:
    """The first that holds no finished result, so that the same command takes up a killed one."""
    label = re.sub("[^A-Za-z0-9]+", "-", agent)[-60:].strip("-") + "-quick" * quick
    folders = (Path("runs", f"benchmark-{label}-{number}") for number in itertools.count(1))
    return next(folder for folder in folders if not (folder / RESULT_FILE).exists())


def _plan(
    entrant: Entrant, suite: Suite, tracks: Iterable[str] | None, seeds: int, quick: bool
) -> list[Trial]:
    tasks = list(suite.tasks.values()) if tracks is None else suite.tasks_of(tracks)
    if entrant.is_built_in:  # if it plays none of them, making it will say so
        tasks = [task for task in tasks if entrant.is_built_into(task.game)] or tasks
    trials = []
    for task, seed in itertools.product(tasks, range(seeds)):
        agent = _agent(entrant, task, seed)
        trials.append(Trial(suite, task, seed, quick, agent, fingerprint(agent)))
    if entrant.is_factory and any(t.fingerprint != fingerprint(t.agent) for t in trials[:-1]):
        raise UserError(
            f"{entrant.name} changed an agent that it had made; make a new one each time"
        )
    if tracks is None and isinstance(trials[0].agent, TextAgent):
        # Whole games would take a language model millions of calls.
        trials = [trial for trial in trials if trial.task.positions] or trials

    distinct: dict[object, Trial] = {}
    for trial in trials:
        distinct.setdefault((trial.task.name, trial.fingerprint), trial)
    if alike := len(trials) - len(distinct):
        _LOG.warning(
            "pyragym: %d of the %d runs are left out, as nothing shows that they play unlike an "
            "earlier seed. An agent is known by its decisions, if they repeat",
            alike,
            len(trials),
        )
    return list(distinct.values())


def _agent(entrant: Entrant, task: Task, seed: int) -> Agent:
    observation = task.observations[0] if task.observations else "float"
    place = Place(task.training_game, seed, task.track, task.name, observation)
    try:
        agent = entrant.agent_for(place, task.game)
    except UserError as error:
        raise UserError(
            f"{error}. The track {task.track} needs it for {task.game.preset}; "
            "--track chooses the tracks to run"
        ) from None
    if isinstance(agent, TextAgent) and task.positions:
        agent = copy.copy(agent)
        agent.retries = 0  # one call a position
    return agent


def _refuse_to_overwrite(folder: Path, planned: Sequence[Trial]) -> None:
    """A finished benchmark may only gain seeds or tracks."""
    finished = read_entry(folder)
    trials = Counter({runs.task: len(runs.raw) for runs in finished.tasks})
    agents = {(each["agent"], each.get("fingerprint")) for each in finished.provenance["agents"]}
    if not (
        (finished.load_suite(), finished.quick) == (planned[0].suite, planned[0].quick)
        and trials <= Counter(trial.task.name for trial in planned)
        and agents <= {(each.agent.name, each.fingerprint) for each in planned if each.fingerprint}
    ):
        raise UserError(
            f"{folder} holds the result of another benchmark, or of an agent that has changed or "
            "cannot be identified; give a new folder"
        )


def _outcomes(
    planned: Sequence[Trial],
    kept: Ledger,
    workers: int | None,
    ray: str | None,
    progress: Progress,
) -> list[Outcome]:
    found = (trial.outcome_in(kept) for trial in planned)
    outcomes = {row: outcome for row, outcome in enumerate(found) if outcome}
    waiting = [row for row in range(len(planned)) if row not in outcomes]
    if outcomes:
        message = "pyragym: %s already has %d of the %d trials"
        _LOG.warning(message, kept.path, len(outcomes), len(planned))

    def report(share: float, status: str) -> None:
        progress((len(outcomes) + share) / len(planned), status)

    def keep(row: int, outcome: Outcome) -> None:
        kept.add(planned[row].question, asdict(outcome))
        outcomes[row] = outcome

    if ray is None:
        for row in waiting:
            report(0, planned[row].label)
            keep(row, planned[row].play(workers, report))
    elif waiting:
        cluster = RayCluster(functools.partial(_play_on_a_worker, planned), workers, ray)
        finished = cluster.map(waiting, lambda row: keep(row, cluster(row)), len(waiting))
        for row, _ in zip(waiting, finished, strict=True):
            report(0, planned[row].label)
    return [outcomes[row] for row in range(len(planned))]


def _play_on_a_worker(planned: Sequence[Trial], row: int) -> Outcome:
    return planned[row].play(workers=1)


def _task_runs(
    entrant: Entrant, stated: Training, seeds: Sequence[Trial], outcomes: Sequence[Outcome]
) -> TaskRuns:
    task = seeds[0].task
    training = Training.of_all(
        training_of(each.agent, task.training_game, stated) for each in seeds
    )
    if entrant.is_built_in:
        training = Training(uses=[REFERENCE])
    seen = {observation_of(trial.agent) for trial in seeds}
    return TaskRuns(
        task=task.name,
        raw=[outcome.raw for outcome in outcomes],
        errors=[outcome.error for outcome in outcomes],
        illegal_moves=sum(outcome.illegal_moves for outcome in outcomes),
        sees_more=bool(task.observations) and not seen <= set(task.observations),
        steps=training.steps,
        uses=training.uses,
        grades=np.mean([outcome.grades for outcome in outcomes], axis=0).tolist(),
    )
