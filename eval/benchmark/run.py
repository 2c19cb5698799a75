"""Running the benchmark."""

import contextlib
import functools
import itertools
import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pyragym.agents.core.agent import Agent
from pyragym.agents.entrants import Entrant, Place, observation_of
from pyragym.agents.provenance import VERSION, fingerprint, provenance, record_of
from pyragym.envs.errors import UserError, true_or_false, whole_number
from pyragym.envs.ledger import Ledger, Question
from pyragym.envs.locks import locked
from pyragym.eval import statistics
from pyragym.eval.analysis.nash_conv import exploitability
from pyragym.eval.benchmark import suite
from pyragym.eval.benchmark.entries import RESULT_FILE, Entry, TaskRuns, read_entry
from pyragym.eval.benchmark.result import Benchmark, summarise
from pyragym.eval.benchmark.suite import NASH_CONV, Task
from pyragym.eval.matches.evaluation import evaluate
from pyragym.eval.results import CountDone, Progress, no_progress
from pyragym.eval.workers import RayCluster, count_workers

_TRIALS_FILE = "trials.jsonl"


@dataclass(frozen=True)
class Outcome:
    raw: float
    error: float
    illegal_moves: int


@dataclass(frozen=True)
class Trial:
    task: Task
    seed: int
    deals: int
    agent: Agent
    fingerprint: str | None

    def play(self, workers: int | None, progress: CountDone | None = None) -> Outcome:
        """The error is that of the paired difference from the agent at 0, as the score is."""
        task = self.task
        if task.measure == NASH_CONV:
            return Outcome(exploitability(task.game, self.agent, self.seed).nash_conv, 0.0, 0)
        (row,) = evaluate(
            task.game,
            self.agent,
            self.deals,
            against=task.against,
            baseline=task.zero.name,
            seed=self.seed,
            workers=workers,
            progress=progress,
        )["agents"]
        error = statistics.standard_error(row["difference_low"], row["difference_high"])
        return Outcome(row["mean"], error, row["illegal_moves"])

    @property
    def question(self) -> Question:
        """All that the outcome depends on, so that an outdated one is not found."""
        setup = {"versions": [suite.VERSION, VERSION], "task": self.task.name, "seed": self.seed}
        return setup | {"deals": self.deals, "agent": [self.agent.name, self.fingerprint]}

    def outcome_in(self, kept: Ledger) -> Outcome | None:
        """None if this very agent has left none, or if its line is damaged."""
        with contextlib.suppress(TypeError):
            outcome = Outcome(**kept.reply_to(self.question))
            if self.fingerprint and self.task.could_score(outcome.raw, outcome.error):
                return outcome
        return None


SEEDS, _MOST_SEEDS = 5, 50


def benchmark(
    agent: Any,
    seeds: int | None = None,
    tracks: Iterable[str] | None = None,
    *,
    quick: bool = False,
    name: str | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress = no_progress,
) -> Benchmark:
    """Score an agent on the frozen suite of tasks, beside the baselines.

    Args:
        agent: Anything that `make_agent` takes, where a name may hold {game}, {seed} and {track}.
            A factory is given whichever of `game`, `seed`, `track` and `observation` it has a
            parameter for.
        seeds: How many, from 0. By default 5, or 1 for an agent that is the same for every seed.
        tracks: Some of "solitaire", "memory", "levels" and "bluff". By default all, or for a
            built-in agent those that it plays.
        quick: Play a twentieth of the deals, for a first look that is not citable.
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
    tasks = suite.tasks_of(_usual_tracks(entrant) if tracks is None else tracks)
    if seeds is None:
        seeds = SEEDS if entrant.varies_by_seed else 1
    seeds = whole_number("seeds", seeds, 1, _MOST_SEEDS)
    count_workers(workers)
    progress(0.0, "making the agents")
    planned = [_trial(entrant, task, seed, quick) for task in tasks for seed in range(seeds)]
    if entrant.is_factory and any(t.fingerprint != fingerprint(t.agent) for t in planned[:-1]):
        raise UserError(
            f"{entrant.name} changed an agent that it had made; make a new one each time"
        )

    folder = None if out is None else Path(out).expanduser()
    if folder and any(folder.glob("[!.]*")) and not any(folder.glob("trials*")):
        raise UserError(f"{folder} holds other files; give a new folder for the benchmark")

    with locked(folder) if folder else nullcontext():
        kept = Ledger(folder and folder / _TRIALS_FILE, "trial")
        if folder and (folder / RESULT_FILE).exists():
            _refuse_to_overwrite(folder, planned, quick)
        outcomes = _outcomes(planned, kept, workers, ray, progress)
        records = (record_of(trial.agent, known=trial.fingerprint) for trial in planned)
        by_task = (slice(first, first + seeds) for first in range(0, len(planned), seeds))
        entry = Entry(
            version=suite.VERSION,
            agent=str(name or entrant.name),
            quick=quick,
            tasks=[_task_runs(planned[rows], outcomes[rows]) for rows in by_task],
            provenance=provenance((task.game for task in tasks), records),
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


def _usual_tracks(entrant: Entrant) -> set[str]:
    tasks = suite.every_task().values()
    return {task.track for task in tasks if entrant.can_play(task.game)} or {t.track for t in tasks}


def _trial(entrant: Entrant, task: Task, seed: int, quick: bool) -> Trial:
    place = Place(task.training_game, seed, task.track, task.observations[0])
    try:
        agent = entrant.agent_for(place, task.game)
    except UserError as error:
        raise UserError(
            f"{error}. The track {task.track} needs it for {task.game.preset}; "
            "--track chooses the tracks to run"
        ) from None
    return Trial(task, seed, task.count_deals(quick), agent, fingerprint(agent))


def _refuse_to_overwrite(folder: Path, planned: Sequence[Trial], quick: bool) -> None:
    """A finished benchmark may only gain seeds or tracks."""
    finished = read_entry(folder)
    trials = {(runs.task, seed) for runs in finished.tasks for seed in range(finished.seeds)}
    agents = {(each["agent"], each.get("fingerprint")) for each in finished.provenance["agents"]}
    if not (
        finished.quick == quick
        and trials <= {(trial.task.name, trial.seed) for trial in planned}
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
        logging.getLogger("pyragym").warning(message, kept.path, len(outcomes), len(planned))

    def report(trial: Trial, deals_done: int, deals: int) -> None:
        share = (len(outcomes) + deals_done / deals) / len(planned)
        progress(share, f"{trial.task.name}, seed {trial.seed}")

    def keep(row: int, outcome: Outcome) -> None:
        kept.add(planned[row].question, asdict(outcome))
        outcomes[row] = outcome

    if ray is None:
        for row in waiting:
            keep(row, planned[row].play(workers, functools.partial(report, planned[row])))
    elif waiting:
        cluster = RayCluster(functools.partial(_play_on_a_worker, planned), workers, ray)
        finished = cluster.map(waiting, lambda row: keep(row, cluster(row)), len(waiting))
        for row, _ in zip(waiting, finished, strict=True):
            report(planned[row], 0, 1)
    return [outcomes[row] for row in range(len(planned))]


def _play_on_a_worker(planned: Sequence[Trial], row: int) -> Outcome:
    return planned[row].play(workers=1)


def _task_runs(seeds: Sequence[Trial], outcomes: Sequence[Outcome]) -> TaskRuns:
    task = seeds[0].task
    return TaskRuns(
        task=task.name,
        raw=[outcome.raw for outcome in outcomes],
        errors=[outcome.error for outcome in outcomes],
        illegal_moves=sum(outcome.illegal_moves for outcome in outcomes),
        sees_more=any(observation_of(trial.agent) not in task.observations for trial in seeds),
    )
