"""Gathering what a report shows from run folders."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyragym.agents.built_in import expert_name, is_built_in
from pyragym.agents.families import agents_for
from pyragym.agents.planning.solver import QUICK_LIMITS, solve_state
from pyragym.agents.registry import make_agent
from pyragym.envs.errors import UserError
from pyragym.envs.files import check_output, write_atomically
from pyragym.envs.games import Game
from pyragym.eval import evaluate
from pyragym.eval.analysis.nash_conv import exploitability, is_exactly_solvable
from pyragym.eval.report import Curve, Section, render_page
from pyragym.eval.results import EvaluationJson
from pyragym.eval.statistics import Estimate, Moments, measure_of, win_rate
from pyragym.eval.tips.study import study_tips
from pyragym.train.runs.budget import Budget
from pyragym.train.runs.folder import Config, read_config, read_metrics
from pyragym.train.settings import CONSOLATION_ENDS, LATEST, SNAPSHOT

_CEILING_DEALS = 500  # at most, where the rules have no stored suite


class _Run(NamedTuple):
    folder: Path
    game: Game
    config: Config
    metrics: list[dict[str, float]]

    @property
    def validation_tables(self) -> list[Any]:
        """The opponents against which its validation score is the worst payoff."""
        if self.config.against:
            return [self.config.against]
        pool = set(map(str, self.config.settings.get("pool", ()))) - {LATEST, SNAPSHOT}
        return [None] if self.game.is_solitaire else list(sorted(pool) or ["tips"])


def write_report(
    runs: str | Path | Iterable[str | Path],
    out: str | Path = "report.html",
    *,
    deals: int | None = None,
    workers: int | None = None,
) -> Path:
    """Write one HTML page about some runs, with a section for each game.

    Args:
        runs: One or more run folders, or a sweep's folder.
        out: The page to write.
        deals: How many test deals the runs all play. The default suits the game.
        workers: How many work at once; by default one a core. No result depends on it.

    Returns:
        The path of the page.

    Example:
        run = pyragym.train.train("tripeaks", steps=1000, deals=100, report=False)
        print(pyragym.train.write_report(run.folder, deals=100))
    """
    path, groups = check_output(out, ".html", ".htm"), dict[str, list[_Run]]()
    names = [runs] if isinstance(runs, str | Path) else runs
    folders = (run for name in names for run in _runs_in(Path(name).expanduser()))
    for folder in dict.fromkeys(folders):
        run = _Run(folder, *read_config(folder), read_metrics(folder))
        setup = run.game.preset, run.game.options, run.validation_tables
        groups.setdefault(json.dumps(setup), []).append(run)
    if not groups:
        raise UserError("name at least one run folder")
    sections = []
    for group in groups.values():
        game = group[0].game
        agents = agents_for(game)
        rungs = ["random", agents.yardstick, "tips", expert_name(game)]
        count = agents.report_deals if deals is None else deals
        ladder = evaluate(game, [*rungs, *(run.folder for run in group)], count, workers=workers)
        sections.append(_section(group, ladder.typed, count, workers))
    write_atomically(path, render_page(sections).encode())
    return path


def _runs_in(folder: Path) -> list[Path]:
    """The folder itself, unless it is a sweep's, or a game's or a setting's within one."""
    for pattern in ("seed-*", "*/seed-*", "*/*/seed-*"):
        runs = [config.parent for config in folder.glob(f"{pattern}/config.json")]
        if runs and not (folder / "config.json").exists():
            return sorted(runs)
    return [folder]


def write_closing_report(
    folder: Path, metrics: Sequence[Mapping[str, Any]], ladder: EvaluationJson, workers: int
) -> None:
    """The `metrics` come from the run itself, since its metrics.csv can be out of date."""
    rows = [{key: value for key, value in row.items() if value is not None} for row in metrics]
    run = _Run(folder, *read_config(folder), rows)
    deals = min(ladder["deals"], agents_for(run.game).report_deals)
    page = render_page([_section([run], ladder, deals, workers)])
    write_atomically(folder / "report.html", page.encode())


def _section(
    runs: Sequence[_Run], ladder: EvaluationJson, deals: int, workers: int | None
) -> Section:
    game, tables = runs[0].game, runs[0].validation_tables
    has_tips = agents_for(game).why_tips_do_not_apply(game) is None
    study = study_tips(game, deals, workers=workers, adherence=False).typed if has_tips else None
    curves = [_curve(run) for run in runs]
    if is_exactly_solvable(game) and not runs[0].config.against:
        tips = -exploitability(game, make_agent("tips", game)).nash_conv
        return Section(game, curves, "negative of NashConv", tips, Estimate(0, 0, 0), ladder, study)
    score_name = measure_of(game).name if len(tables) == 1 else "worst payoff"
    ceiling = _winnable_share(game, deals) if game.is_solitaire else None
    tips_score = _tips_score(game, tables, deals, workers)
    return Section(game, curves, score_name, tips_score, ceiling, ladder, study)


def _curve(run: _Run) -> Curve:
    metrics = run.metrics
    last, config = metrics[-1] if metrics else {}, run.config
    if config.settings.get("consolation"):  # while a near miss pays, a return is no win rate
        budget, share = (
            Budget(config.minutes, config.steps, 1),
            CONSOLATION_ENDS.get(config.algo, 1),
        )
        for row in metrics:
            if budget.used(int(row["steps"]), row.get("seconds", 0)) < share:
                row.pop("practice_return", None)
    facts = {
        "algorithm": run.config.algo,
        "seed": str(run.config.seed),
        "steps": f"{last.get('steps', 0):,.0f}",
        "minutes": f"{last.get('seconds', 0) / 60:.1f}",
        "finished": "yes" if (run.folder / "evaluation.json").exists() else "no",
    }
    return Curve(str(run.folder), facts, metrics)


def _tips_score(game: Game, tables: list[Any], deals: int, workers: int | None) -> float | None:
    names = [name for table in tables if table for name in np.atleast_1d(table).tolist()]
    if not all(is_built_in(name, game) for name in names):  # a file must not choose what code runs
        return None
    results = (
        evaluate(game, "tips", deals, against=t, suite="validation", workers=workers)
        for t in tables
    )
    return min(result.typed["baseline"]["mean"] for result in results)


def _winnable_share(game: Game, deals: int) -> Estimate:
    try:
        suite = game.winnable_deals("test")  # every deal up to its last has been solved
        tried, won = int(suite[-1]) + 1, len(suite)
    except UserError:
        states = game.deal(range(min(deals, _CEILING_DEALS)))
        verdicts = [solve_state(game, one, limits=QUICK_LIMITS).solvable for one in states[:, None]]
        tried, won = len(verdicts), len(verdicts) - verdicts.count(False)
    return win_rate(Moments(tried, won, won))
