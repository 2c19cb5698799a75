"""Statistics over training seeds, since one run proves little."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from pyragym.envs.compiled.jit import Array
from pyragym.envs.files import printable
from pyragym.envs.games import make_game
from pyragym.eval import statistics
from pyragym.eval.matches.table import align
from pyragym.eval.statistics import Moments

_RESAMPLES = 10_000
_FEW_SEEDS = 5


class SweepSummary(dict[str, Any]):
    """The JSON of `pyragym sweep`, which prints as its tables."""

    def __str__(self) -> str:
        parts = [_format_game(game) for game in self["games"]]
        parts.append(
            "Figures are interquartile means over the seeds, with bootstrap intervals. "
            "The pick (*) rests on validation deals alone."
        )
        if any(
            len(row["seeds"]) < _FEW_SEEDS for game in self["games"] for row in game["settings"]
        ):
            parts[-1] += f"\nWith under {_FEW_SEEDS} seeds, a bootstrap interval is too narrow."
        failures = [
            printable("{game}/{setting}/seed-{seed} failed: {cause}".format_map(run))
            for run in self.get("failed", [])
        ]
        return "\n\n".join(filter(None, [*(parts if self["games"] else []), "\n".join(failures)]))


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


def summarise_sweep(
    results: Sequence[Mapping[str, Any]], failed: Sequence[Mapping[str, Any]] = ()
) -> SweepSummary:
    """Each result has its `job` and its scores: `validation`, `test`, and `tips` on that test.

    Each of `failed` has its `game`, `setting`, `seed` and `cause`.
    """
    failures = Counter((run["game"], run["setting"]) for run in failed)
    groups: dict[str, dict[str, list[Mapping[str, Any]]]] = {}
    for result in results:
        job = result["job"]
        groups.setdefault(job["game"], {}).setdefault(job["setting"], []).append(result)
    games = []
    for game, by_setting in groups.items():
        rows = [
            _summarise_setting(name, runs) | {"failed_seeds": failures[game, name]}
            for name, runs in by_setting.items()
        ]
        # The seeds that survived would flatter a setting that can fail.
        picked = max(rows, key=lambda row: (not row["failed_seeds"], row["validation"]))
        first = next(iter(by_setting.values()))[0]
        games.append(
            {key: first["job"][key] for key in ("game", "options", "deals", "validation_deals")}
            | {"tips": first["tips"], "settings": rows, "picked": picked["setting"]}
        )
    return SweepSummary(confidence=statistics.CONFIDENCE, games=games, failed=list(failed))


def _summarise_setting(name: str, runs: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    validation, test, tips = (
        np.array([run[key] for run in runs]) for key in ("validation", "test", "tips")
    )
    low, high = bootstrap_interval(test, interquartile_mean)
    # A bootstrap of five wins in five would claim certainty, and Wilson's interval does not.
    wins = float((np.sign(test - tips) + 1).sum() / 2)
    beats_tips = statistics.win_rate(Moments(len(runs), wins, wins))
    return {
        "setting": name,
        "seeds": [run["job"]["seed"] for run in runs],
        "validation": float(interquartile_mean(validation)),
        "iqm": float(interquartile_mean(test)),
        "low": low,
        "high": high,
        "beats_tips": beats_tips.mean,
        "beats_tips_low": beats_tips.low,
        "beats_tips_high": beats_tips.high,
        "test_scores": test.tolist(),
    }


def _format_game(summary: Mapping[str, Any]) -> str:
    game = make_game(summary["game"], **summary["options"])
    scale, unit = (100, "win %") if game.is_solitaire else (1, "payoff")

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
        lost = f" ({row['failed_seeds']} more failed)" if row.get("failed_seeds") else ""
        rows.append([name, f"{len(row['seeds'])}{lost}", *scores, beats])
    title = f"{game}: {summary['deals']:,} test deals, on which tips scores {show(summary['tips'])}"
    return f"{title}\n\n{align(rows)}"
