"""Statistics over training seeds, since one run proves little."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyragym.envs.compiled.jit import Array
from pyragym.envs.files import printable
from pyragym.envs.games import Game, make_game
from pyragym.eval import statistics
from pyragym.eval.matches.table import align
from pyragym.eval.results import FailedRun, Result, SettingRow, SweepGame, SweepJson
from pyragym.eval.statistics import Moments

_RESAMPLES = 10_000
_FEW_SEEDS = 5


class FinishedRun(NamedTuple):
    game: Game
    setting: str
    seed: int
    deals: int
    validation_deals: int
    validation: float
    test: float
    tips: float  # on the same test deals


class SweepSummary(Result[SweepJson]):
    """The JSON of `pyragym sweep`, which prints as its tables."""

    def __str__(self) -> str:
        games, failed = self.typed["games"], self.typed["failed"]
        parts = [_format_game(game) for game in games]
        if games:
            parts.append(
                "Figures are interquartile means over the seeds, with bootstrap intervals. "
                "The pick (*) rests on validation deals alone."
            )
        if any(len(row["seeds"]) < _FEW_SEEDS for game in games for row in game["settings"]):
            parts[-1] += f"\nWith under {_FEW_SEEDS} seeds, a bootstrap interval is too narrow."
        if failed:
            lines = ("{game}/{setting}/seed-{seed} failed: {cause}".format_map(f) for f in failed)
            parts.append("\n".join(map(printable, lines)))
        return "\n\n".join(parts)


def interquartile_mean(values: Array, axis: int = -1) -> Any:
    from scipy import stats  # slow to import

    return stats.trim_mean(values, 0.25, axis)


def bootstrap_interval(values: Array, statistic: Callable[..., Any]) -> list[float | None]:
    from scipy import stats

    if np.ptp(values) == 0:  # one seed, or equal scores, say nothing of the spread
        return [None, None]
    found = stats.bootstrap(
        (values,),
        statistic,
        n_resamples=_RESAMPLES,
        confidence_level=statistics.CONFIDENCE,
        method="percentile",
        random_state=np.random.default_rng(0),
    )
    return [float(end) for end in found.confidence_interval]


def summarise_sweep(runs: Sequence[FinishedRun], failed: Sequence[FailedRun] = ()) -> SweepSummary:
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
            SweepGame(
                game=first.game.preset,
                options=first.game.options,
                deals=first.deals,
                validation_deals=first.validation_deals,
                tips=first.tips,
                settings=rows,
                picked=picked["setting"],
            )
        )
    return SweepSummary(SweepJson(confidence=statistics.CONFIDENCE, games=games, failed=[*failed]))


def _summarise_setting(runs: Sequence[FinishedRun], failed_seeds: int) -> SettingRow:
    validation, test, tips = np.array([(run.validation, run.test, run.tips) for run in runs]).T
    low, high = bootstrap_interval(test, interquartile_mean)
    # A bootstrap of five wins in five would claim certainty, and Wilson's interval does not.
    wins = float((np.sign(test - tips) + 1).sum() / 2)
    beats_tips = statistics.win_rate(Moments(len(runs), wins, wins))
    return {
        "setting": runs[0].setting,
        "seeds": [run.seed for run in runs],
        "validation": float(interquartile_mean(validation)),
        "iqm": float(interquartile_mean(test)),
        "low": low,
        "high": high,
        "beats_tips": beats_tips.mean,
        "beats_tips_low": beats_tips.low,
        "beats_tips_high": beats_tips.high,
        "test_scores": test.tolist(),
        "failed_seeds": failed_seeds,
    }


def _format_game(summary: SweepGame) -> str:
    game = make_game(summary["game"], **summary["options"])
    scale, unit = statistics.measure_of(game).scale, statistics.measure_of(game).name

    def show(value: float | None) -> str:
        return "-" if value is None else f"{value * scale:.2f}"

    rows = [["setting", "seeds", f"validation {unit}", f"test {unit}", "interval", "beats tips"]]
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
    title = f"{game}: {summary['deals']:,} test deals, on which tips scores {show(summary['tips'])}"
    return f"{title}\n\n{align(rows)}"
