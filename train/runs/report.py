"""Gathering what a report shows from run folders."""

import itertools
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyragym.agents.built_in import expert_name, is_built_in, named_agents
from pyragym.agents.core.limits import QUICK_LIMITS
from pyragym.agents.custom.saved_agents import is_own_network
from pyragym.agents.families import agents_for, baseline_name, simple_name, why_no_tips
from pyragym.agents.planning.solver import solve_state
from pyragym.agents.registry import make_agent
from pyragym.envs.errors import UserError
from pyragym.envs.files import check_output, read_text, write_atomically
from pyragym.envs.games import Game
from pyragym.envs.locks import first_free_file
from pyragym.envs.stored import MOST_BYTES
from pyragym.eval.benchmark.comparison import SUFFIXES, read_entries, write_comparison
from pyragym.eval.benchmark.entries import Entry, is_saved_result
from pyragym.eval.matches.evaluation import evaluate
from pyragym.eval.report import Curve, Section, render_page
from pyragym.eval.results import Json
from pyragym.eval.statistics import Estimate, Moments, win_rate
from pyragym.eval.tips import study_tips
from pyragym.train.runs.config import RunConfig
from pyragym.train.runs.folder import read_config, read_metrics
from pyragym.train.validation import Validation

_CEILING_DEALS = 500  # at most, where the rules have no stored suite


class _Run(NamedTuple):
    folder: Path
    config: RunConfig
    metrics: list[dict[str, float]]

    @property
    def game(self) -> Game:
        return self.config.make_judged_game()

    @property
    def validation(self) -> Validation:
        pool = [str(name) for name in self.config.settings.get("pool", ())]
        return Validation(self.game, self.config.against, pool)

    @property
    def can_be_played(self) -> bool:
        """Without running someone's code."""
        return not is_own_network(self.config.network)


def write_report(
    runs: str | Path | Iterable[str | Path],
    out: str | Path | None = None,
    *,
    deals: int | None = None,
    workers: int | None = None,
) -> Path:
    """Write one HTML page about some runs, or about some results of the benchmark.

    Args:
        runs: One or more run folders, or a sweep's folder; or else the folders or JSON files of
            benchmarks.
        out: The page to write; by default the first free of report.html, report-2.html and so on.
            For benchmarks, a .md or a .tex file gets their tables.
        deals: How many test deals the runs all play. The default suits the game.
        workers: How many work at once; by default one a core. No result depends on it.

    Returns:
        The path of the page.

    Example:
        run = pyragym.train.train("tripeaks", steps=1000, deals=100, report=False)
        print(pyragym.train.write_report(run.folder, deals=100))
    """
    numbered = (Path(f"report-{number}.html") for number in itertools.count(2))
    usual = first_free_file(itertools.chain([Path("report.html")], numbered))
    paths = [Path(name).expanduser() for name in ([runs] if isinstance(runs, str | Path) else runs)]
    entries = _benchmarks_among(paths)
    suffixes = SUFFIXES if entries else (".html", ".htm")
    if Path(out or "").suffix.lower() in set(SUFFIXES) - set(suffixes):
        raise UserError(f"a report about runs is a page, so name an .html file, not {out}")
    with usual if out is None else nullcontext(check_output(out, *suffixes)) as path:
        if entries:
            write_comparison(entries, path)
        else:
            write_atomically(path, render_page(_sections(paths, deals, workers)).encode())
    return path


def _benchmarks_among(paths: Sequence[Path]) -> list[Entry]:
    others = [path for path in paths if not is_saved_result(path)]
    if others and others != paths:
        raise UserError(f"{others[0]} is no finished benchmark, so it cannot be reported with one")
    return [] if others else read_entries(paths)


def _sections(paths: Sequence[Path], deals: int | None, workers: int | None) -> list[Section]:
    groups = dict[str, list[_Run]]()
    folders = (run for path in paths for run in _runs_in(path))
    for folder in dict.fromkeys(folders):
        run = _Run(folder, read_config(folder), read_metrics(folder))
        setup = run.game.preset, run.game.options, run.validation.tables
        groups.setdefault(json.dumps(setup), []).append(run)
    if not groups:
        raise UserError("name at least one run folder")
    sections = []
    for group in groups.values():
        game = group[0].game
        built_in = dict.fromkeys(
            ["random", simple_name(game), baseline_name(game), expert_name(game)]
        )
        count = agents_for(game).deals.report if deals is None else deals
        played = [run.folder for run in group if run.can_be_played]
        comparison = evaluate(game, [*built_in, *played], count, workers=workers)
        notes = [_add_stored_row(comparison, run) for run in group if not run.can_be_played]
        sections.append(replace(_section(group, comparison, count, workers), notes=notes))
    return sections


def _add_stored_row(comparison: Json, run: _Run) -> str:
    """Take a run's row from its final comparison, and say so."""
    path = run.folder / "evaluation.json"
    if not path.exists():
        return f"{run.folder} is unfinished, and playing it would take your own code."
    try:
        stored = json.loads(read_text(path, MOST_BYTES))
        shown = comparison["baseline"].keys() - {"levels"}
        row: Any = {key: stored["agents"][-1][key] for key in shown}
        if stored["against"] != comparison["against"]:
            return f"{run.folder} was tested against other opponents: see its own report."
        note = f"The row of {run.folder} is its final comparison, on {stored['deals']:,} deals."
    except (ValueError, LookupError, TypeError) as error:
        raise UserError(f"{path} is damaged or cut short: {error!r}") from error
    comparison["agents"].append(row | {"agent": str(run.folder)})
    return note


def _runs_in(folder: Path) -> list[Path]:
    """The folder itself, unless it is a sweep's, or a game's or a setting's within one."""
    for pattern in ("seed-*", "*/seed-*", "*/*/seed-*"):
        runs = [config.parent for config in folder.glob(f"{pattern}/config.json")]
        if runs and not (folder / "config.json").exists():
            return sorted(runs)
    return [folder]


def write_closing_report(
    folder: Path, metrics: Sequence[Mapping[str, Any]], comparison: Json, workers: int
) -> None:
    """The `metrics` come from the run itself, since its metrics.csv can be out of date."""
    rows = [{key: value for key, value in row.items() if value is not None} for row in metrics]
    run = _Run(folder, read_config(folder), rows)
    deals = min(comparison["deals"], agents_for(run.game).deals.report)
    page = render_page([_section([run], comparison, deals, workers)])
    write_atomically(folder / "report.html", page.encode())


def _section(runs: Sequence[_Run], comparison: Json, deals: int, workers: int | None) -> Section:
    game, validation = runs[0].game, runs[0].validation
    has_tips = why_no_tips(game) is None
    study = study_tips(game, deals, workers=workers, adherence=False) if has_tips else None
    ceiling = _winnable_share(game, deals) if game.is_solitaire else None
    curves, fair_scores = [_curve(run) for run in runs], _fair_scores(validation, deals, workers)
    return Section(game, curves, validation.name, fair_scores, ceiling, comparison, study)


def _curve(run: _Run) -> Curve:
    last, config = run.metrics[-1] if run.metrics else {}, run.config
    facts = {
        "algorithm": config.algo,
        "network": config.network,
        "seed": "" if config.seed is None else str(config.seed),
        "steps": f"{last.get('steps', 0):,.0f}",
        "minutes": f"{last.get('seconds', 0) / 60:.1f}",
        "finished": "yes" if (run.folder / "evaluation.json").exists() else "no",
    }
    return Curve(str(run.folder), facts, run.metrics)


def _fair_scores(validation: Validation, deals: int, workers: int | None) -> dict[str, float]:
    game, tables = validation.game, validation.tables
    names = [name for table in tables if table for name in np.atleast_1d(table).tolist()]
    if not all(is_built_in(name, game) for name in names):  # a file must not choose what code runs
        return {}
    fair = {baseline_name(game), "best"} & named_agents(game).keys()
    scores = {n: validation.score(make_agent(n, game), deals, workers) for n in sorted(fair)[::-1]}
    return scores | ({"equilibrium": 0.0} if validation.is_exact else {})


def _winnable_share(game: Game, deals: int) -> Estimate:
    try:
        suite = game.winnable_deals("test")  # every deal up to its last has been solved
        tried, won = int(suite[-1]) + 1, len(suite)
    except UserError:
        states = game.deal(range(min(deals, _CEILING_DEALS)))
        verdicts = [solve_state(game, one, limits=QUICK_LIMITS).solvable for one in states[:, None]]
        tried, won = len(verdicts), len(verdicts) - verdicts.count(False)
    return win_rate(Moments(tried, won, won))
