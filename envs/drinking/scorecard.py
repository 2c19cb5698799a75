"""What an evaluation reports about a seat: its sips, its titles, and how it bluffs and calls."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pyragym.envs.core.family import Counts, Family, Scorecard
from pyragym.envs.drinking import history, rules
from pyragym.envs.drinking.payoffs import flip_count
from pyragym.envs.drinking.state import DRUNK, PASSED, PROVED
from pyragym.kit import Array, Options, States, entry

_HABITS = ("chances_to_bluff", "bluffs", "responses", "calls")
_CHANCES_TO_BLUFF, _BLUFFS, _RESPONSES, _CALLS = range(len(_HABITS))


def _tally(family: Family, states: States, seat: int) -> Counts:
    by_row = np.zeros((len(_HABITS), states[0].rows), np.int64)
    _count_habits(states, seat, by_row)
    totals = {key: int(values[:, seat].sum()) for key, values in family.endings(states).items()}
    return totals | dict(zip(_HABITS, by_row, strict=True))


@entry
def _count_habits(states: States, seat: int, by_row: Array) -> None:
    for index in range(len(states)):
        state = states[index]
        for flip in range(flip_count(state)):
            row = rules.row_of(state, flip) - 1
            for claim in range(state.claims_per_card):
                lacked = state.lacked[flip, seat, claim]
                by_row[_CHANCES_TO_BLUFF, row] += lacked
                by_row[_BLUFFS, row] += lacked * (state.outcomes[flip, seat, claim] != PASSED)
                for claimer in range(state.players):
                    outcome = state.outcomes[flip, claimer, claim]
                    is_target = state.targets[flip, claimer, claim] == seat
                    by_row[_RESPONSES, row] += is_target & (outcome >= DRUNK)
                    by_row[_CALLS, row] += is_target & (outcome >= PROVED)


def _summarise(family: Family, options: Options, counts: Counts) -> dict[str, Any]:
    def means(*keys: str) -> dict[str, Any]:
        return {key: counts[key] / counts["games"] for key in keys}

    sips = means(*family.endings.counts)
    if options["mode"] == "quick":
        return sips | {"titles": means(*history.QUICK_TITLES)}
    return sips | {
        "titles": means(*history.TITLE_NAMES),
        "bluff_rates": _rates(counts["bluffs"], counts["chances_to_bluff"]),
        "call_rates": _rates(counts["calls"], counts["responses"]),
    }


def _rates(events: Array, chances: Array) -> list[float | None]:
    return [float(e / c) if c else None for e, c in zip(events, chances, strict=True)]


def _columns(summary: Mapping[str, Any]) -> dict[str, str]:
    def percent(rate: float | None) -> str:
        return "-" if rate is None else f"{rate * 100:.0f}"

    titles = summary["titles"].items()
    cells = {f"{history.TITLE_NAMES[title]} %": percent(share) for title, share in titles}
    for habit in ("bluff", "call"):
        if rates := summary.get(f"{habit}_rates"):
            cells[f"{habit} % by row"] = " ".join(f"{percent(rate):>3}" for rate in rates)
    return cells


def _digits(options: Options) -> int:
    return 3 if options["objective"] == "titles" else 2  # a share of a title is small beside sips


SCORECARD = Scorecard(_tally, _summarise, _columns, _digits)
