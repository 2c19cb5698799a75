"""Running games x settings x seeds, and keeping each finished run."""

import contextlib
import functools
import itertools
import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pyragym.agents.custom.saved_agents import SOURCE_FILE, saved_agent
from pyragym.agents.provenance import AgentRecord, fingerprint, require_same
from pyragym.envs import migrations
from pyragym.envs.errors import UserError
from pyragym.envs.files import hash_of_file, label_of, read_bytes, read_text, write_atomically
from pyragym.envs.locks import locked
from pyragym.envs.stored import read_json, write_json
from pyragym.eval.analysis.across_seeds import FinishedRun, SweepSummary, summarise_sweep
from pyragym.eval.matches.evaluation import evaluate
from pyragym.eval.results import CountDone, no_progress
from pyragym.eval.workers import Processes, RayCluster, count_workers
from pyragym.train.settings.kinds import change_settings
from pyragym.train.sweeps.plan import MOST_BYTES, Job, read_plan

FORMAT_VERSION = 1
_RESULT = "sweep.json"


@dataclass(frozen=True)
class _Scores:
    """sweep.json, in the folder of each run."""

    job: dict[str, Any]  # from `Job.describe`
    validation: float
    test: float
    tips: float  # on the same test deals
    fingerprint: str | None = None


def sweep(
    file: str | Path,
    *,
    out: str | Path | None = None,
    workers: int | None = None,
    ray: str | None = None,
    progress: CountDone = no_progress,
) -> SweepSummary:
    """Train every run of a sweep file that is not finished yet, and compare across seeds.

    A run that fails is listed under `failed` with its cause, and is tried again on the next call.

    Args:
        file: A TOML file of games, settings and seeds.
        out: The sweep's folder; by default the file's own `out`, or runs/ and the file's name.
        workers: How many runs train at once; by default one a core.
        ray: The address of a Ray cluster to run on.
        progress: Called with the runs done, and the runs in all.

    Returns:
        The JSON of `pyragym sweep` as a dict, which prints as its tables.

    Example:
        with open("tiny.toml", "w") as file:
            file.write("games = ['tripeaks']\\nseeds = 1\\nsteps = 1000\\ndeals = 100")
        print(pyragym.train.sweep("tiny.toml"))
    """
    text = read_text(file, MOST_BYTES)
    try:
        plan = read_plan(text)
    except UserError as error:
        raise UserError(f"{label_of(file)}: {error}") from None
    folder = Path(out or plan.out or Path("runs", Path(file).stem)).expanduser()
    count = count_workers(workers)
    with locked(folder):
        plan = plan._replace(jobs=list(_as_begun(folder, plan.jobs)))
        waiting = [job for job in plan.jobs if _finished_run(folder, job) is None]
        for job in plan.jobs:
            _check_network(folder / job.folder, job)
        finished, failures = len(plan.jobs) - len(waiting), dict[Path, str]()
        progress(finished, len(plan.jobs))
        if waiting:
            pool = Processes(run_job, count) if ray is None else RayCluster(run_job, workers, ray)

            def run_and_keep(job: Job) -> None:
                try:
                    files = pool(job)
                except Exception as error:  # whatever it is, it must not cost the other runs
                    is_worded = isinstance(error, UserError | OSError)
                    failures[job.folder] = str(error) if is_worded else repr(error)
                else:
                    _keep(folder / job.folder, files)

            for done, _ in enumerate(pool.map(waiting, run_and_keep, len(waiting)), finished + 1):
                progress(done, len(plan.jobs))
        runs = [_finished_run(folder, job) for job in plan.jobs]
        failed = [
            {"game": job.game.label, "setting": job.setting, "seed": job.seed, "cause": cause}
            for job in waiting
            if (cause := failures.get(job.folder)) is not None
        ]
        summary = summarise_sweep([run for run in runs if run], failed)
        summary["out"], summary["trained"] = str(folder), len(waiting) - len(failed)
        write_json(folder / "summary.json", summary)
    return summary


def run_job(job: Job) -> dict[str, bytes]:
    """The task. It returns its run's files, since a worker shares no disk with its caller."""
    from pyragym.train.run import train  # imports torch, which only workers need

    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        run = train(
            job.game,
            algo=job.algo,
            against=job.against,
            minutes=job.minutes,
            steps=job.steps,
            out=job.folder,
            seed=job.seed,
            deals=job.deals,
            settings=job.settings,
            network=job.network,
            workers=1,
            report=False,
        )
        agent = saved_agent(str(run.folder), run.folder, job.game, job.network)
        validation = evaluate(
            job.game,
            agent,
            job.validation_deals,
            against=job.against,
            baseline=agent,
            suite="validation",
            workers=1,
        )
        scores = _Scores(
            job.describe(),
            validation=validation["baseline"]["mean"],
            test=run.result["agents"][-1]["mean"],
            tips=run.result["baseline"]["mean"],
            fingerprint=fingerprint(agent),
        )
        write_json(run.folder / _RESULT, {"format_version": FORMAT_VERSION, **asdict(scores)})
        (run.folder / "command.txt").unlink()  # a worker's own command line says nothing
        return {path.name: path.read_bytes() for path in run.folder.glob("[!.]*")}


def _keep(folder: Path, files: dict[str, bytes]) -> None:
    """The folder appears whole or not at all."""
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    for name, content in files.items():
        write_atomically(partial / name, content)
    partial.rename(folder)


def _flatten(job: dict[str, Any]) -> dict[str, Any]:
    own = {key: value for key, value in job.items() if key not in ("settings", "named")}
    return own | {f"the setting {key}": value for key, value in job["settings"].items()}


def _as_begun(sweep_folder: Path, jobs: list[Job]) -> Iterator[Job]:
    """A setting keeps the defaults that its first run had, though a later version has others."""
    for folder, same in itertools.groupby(jobs, lambda job: sweep_folder / job.folder.parent):
        seeds = list(same)
        settings = seeds[0].settings
        if first_run := min(folder.glob("seed-*"), default=None):
            stored = _read_scores(first_run, seeds[0]).job
            # A pool can name code to run, which a stored file must never choose.
            kept = asdict(settings).keys() - {*seeds[0].named, *stored["named"], "pool"}
            settings = change_settings(settings, {name: stored["settings"][name] for name in kept})
        yield from (job._replace(settings=settings) for job in seeds)


def _read_scores(folder: Path, job: Job) -> _Scores:
    try:
        migrate = functools.partial(migrations.sweep_run, _as_stored(job)["settings"])
        return read_json(folder / _RESULT, _Scores, FORMAT_VERSION, migrate)
    except UserError as error:
        raise UserError(
            f"{folder} is no finished run of a sweep ({error}); move it away"
        ) from error


def _as_stored(job: Job) -> Any:
    return json.loads(json.dumps(job.describe()))


def _check_network(folder: Path, job: Job) -> None:
    """A finished run of someone's own network stands only if today's code is what trained it."""
    if job.network.source is None or not folder.exists():
        return
    work, name = f"the sweep of {folder}", job.network.name
    # An edit to its dropout or its first weights would show in no decision.
    texts = read_bytes(folder / SOURCE_FILE, MOST_BYTES), job.network.source
    require_same(work, name, *(str(text.split()) for text in texts))
    if then := _read_scores(folder, job).fingerprint:
        require_same(
            work, name, then, fingerprint(saved_agent(name, folder, job.game, job.network))
        )


def _finished_run(sweep_folder: Path, job: Job) -> FinishedRun | None:
    folder = sweep_folder / job.folder
    if not folder.exists():
        return None
    scores = _read_scores(folder, job)
    stored, wanted = _flatten(scores.job), _flatten(_as_stored(job))
    for key in wanted:
        if stored.get(key) != wanted[key]:
            raise UserError(
                f"{folder} was trained with {key} {stored.get(key)}, and the file now says "
                f"{wanted[key]}; rename the setting, or give another --out"
            )
    weights, code = (hash_of_file(folder / name) for name in ("best.safetensors", SOURCE_FILE))
    name = job.folder.as_posix()
    agent = AgentRecord(agent=name, weights=weights, file=code, fingerprint=scores.fingerprint)
    setup = job.game, job.setting, job.seed, job.deals, job.validation_deals
    return FinishedRun(*setup, scores.validation, scores.test, scores.tips, agent)
