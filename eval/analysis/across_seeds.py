"""Statistics over training seeds, since one run proves little."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyragym.agents.families import baseline_name
from pyragym.agents.provenance import AgentRecord, provenance
from pyragym.envs.compiled.jit import Array
from pyragym.envs.files import printable
from pyragym.envs.games import Game, make_game
from pyragym.eval import statistics
from pyragym.eval.blocks import Block, Table
from pyragym.eval.results import Json, Result
from pyragym.eval.statistics import Moments, middle_half


class FinishedRun(NamedTuple):
    game: Game
    setting: str
    seed: int
    deals: int
    validation_deals: int
    validation: float
    test: float
    tips: float  # on the same test deals
    agent: AgentRecord | None = None


class SweepSummary(Result):
    """The JSON of `pyragym sweep`, which prints as its tables."""

    def blocks(self) -> list[Block]:
        games, failed = self["games"], self["failed"]
        parts: list[Block] = [block for game in games for block in _game_blocks(game)]
        if games:
            parts.append(
                "Figures are interquartile means over the seeds, with 95% intervals. "
                "The pick (*) rests on validation deals alone."
            )
        if failed:
            lines = ("{game}/{setting}/seed-{seed} failed: {cause}".format_map(f) for f in failed)
            parts.append("\n".join(map(printable, lines)))
        return parts


def interquartile_interval(values: Array) -> list[float | None]:
    """Student's interval for a trimmed mean, with the standard error of Yuen (1974).

    A bootstrap is too narrow for a few seeds, since it never looks beyond them. So is this one
    where the middle seeds happen to agree, so it is never narrower than that of the plain mean.
    """
    from scipy import stats  # slow to import

    if np.ptp(values) == 0:  # one seed, or equal scores, say nothing of the spread
        return [None, None]
    ordered, cut = np.sort(values), len(values) // 4
    winsorised, kept = np.clip(ordered, ordered[cut], ordered[-cut - 1]), len(values) - 2 * cut
    error = np.sqrt(len(values) * winsorised.var() / (kept * (kept - 1)))
    trimmed = stats.t.interval(statistics.CONFIDENCE, kept - 1)[1] * error
    plain = stats.t.interval(statistics.CONFIDENCE, len(values) - 1)[1] * stats.sem(values)
    reach = float(max(trimmed, plain))
    return [float(middle_half(values)) + side * reach for side in (-1, 1)]


def summarise_sweep(runs: Sequence[FinishedRun], failed: Sequence[Json] = ()) -> SweepSummary:
    failures = Counter((run["game"], run["setting"]) for run in failed)
    groups: dict[str, dict[str, list[FinishedRun]]] = {}
    for run in runs:
        groups.setdefault(run.game.label, {}).setdefault(run.setting, []).append(run)
    games = []
    for game, by_setting in groups.items():
        rows = [_summarise_setting(own, failures[game, name]) for name, own in by_setting.items()]
        # The seeds that survived would flatter a setting that can fail.
        picked = max(rows, key=lambda row: (not row["failed_seeds"], row["validation"]))
        first = next(iter(by_setting.values()))[0]
        games.append(
            {
                "game": first.game.preset,
                "options": first.game.options,
                "deals": first.deals,
                "validation_deals": first.validation_deals,
                "tips": first.tips,
                "settings": rows,
                "picked": picked["setting"],
            }
        )
    made_by = provenance((run.game for run in runs), (run.agent for run in runs if run.agent))
    return SweepSummary(
        confidence=statistics.CONFIDENCE, games=games, failed=[*failed], provenance=made_by
    )


def _summarise_setting(runs: Sequence[FinishedRun], failed_seeds: int) -> Json:
    validation, test, tips = np.array([(run.validation, run.test, run.tips) for run in runs]).T
    low, high = interquartile_interval(test)
    wins = float((np.sign(test - tips) + 1).sum() / 2)
    beats_tips = statistics.win_rate(Moments(len(runs), wins, wins))
    return {
        "setting": runs[0].setting,
        "seeds": [run.seed for run in runs],
        "validation": float(middle_half(validation)),
        "iqm": float(middle_half(test)),
        "low": low,
        "high": high,
        "beats_tips": beats_tips.mean,
        "beats_tips_low": beats_tips.low,
        "beats_tips_high": beats_tips.high,
        "test_scores": test.tolist(),
        "failed_seeds": failed_seeds,
    }


def _game_blocks(summary: Json) -> list[Block]:
    game = make_game(summary["game"], **summary["options"])
    scale, unit = statistics.measure_of(game).scale, statistics.measure_of(game).name

    def show(value: float | None) -> str:
        return "-" if value is None else f"{value * scale:.2f}"

    rows = [
        [
            "setting",
            "seeds",
            f"validation {unit}",
            f"test {unit}",
            "interval",
            f"beats {baseline_name(game)}",
        ]
    ]
    for row in summary["settings"]:
        beats = "{beats_tips:.0%} ({beats_tips_low:.0%} to {beats_tips_high:.0%})".format_map(row)
        name = row["setting"] + (" *" if row["setting"] == summary["picked"] else "")
        scores = [
            show(row["validation"]),
            show(row["iqm"]),
            f"{show(row['low'])} to {show(row['high'])}",
        ]
        lost = f" ({row['failed_seeds']} more failed)" if row["failed_seeds"] else ""
        rows.append([name, f"{len(row['seeds'])}{lost}", *scores, beats])
    baseline = f"{baseline_name(game)} scores {show(summary['tips'])}"
    title = f"{game}: {summary['deals']:,} test deals, on which {baseline}"
    return [title, Table(rows)]
