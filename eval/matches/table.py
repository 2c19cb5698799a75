"""An evaluation as text."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyragym.agents.families import baseline_name
from pyragym.envs.files import printable
from pyragym.envs.games import make_game
from pyragym.envs.plug_ins import PRESETS
from pyragym.eval.blocks import Block, Table
from pyragym.eval.results import Json


class Scale(NamedTuple):
    """How a payoff is shown."""

    heading: str
    factor: float
    digits: int
    unit: str

    def show(self, value: float, sign: str = "") -> str:
        return f"{value * self.factor:{sign}z.{self.digits}f}"

    def interval(self, low: float, high: float, sign: str = "") -> str:
        return f"{self.show(low, sign)} to {self.show(high, sign)}"


def scale_of(result: Json) -> Scale:
    if result["against"]:
        digits = PRESETS[result["game"]].scorecard.digits(result["options"])
        return Scale("payoff", 1, digits, "a game")
    is_fine = result["baseline"]["mean"] < 0.05 and result["deals"] >= 100_000
    return Scale("win %", 100, 3 if is_fine else 2, "points")


def _with_baseline(result: Json) -> list[Json]:
    rows = list(result["agents"])
    return rows if result["baseline"] in rows else [*rows, result["baseline"]]


def evaluation_rows(result: Json) -> list[list[str]]:
    """The main table, headings first."""
    baseline, scale, rows = result["baseline"], scale_of(result), _with_baseline(result)
    extras = PRESETS[result["game"]].endings.counts
    header = ["agent", scale.heading, "interval", "difference", "interval"]
    table = [[*header, *(key.replace("_", " ") for key in extras), "illegal", "time a game"]]
    for row in rows:
        difference = [
            scale.show(row["difference"], "+"),
            scale.interval(row["difference_low"], row["difference_high"], "+"),
        ]
        table.append(
            [
                f"{row['agent']} (ceiling)" if row["ceiling"] else row["agent"],
                scale.show(row["mean"]),
                scale.interval(row["low"], row["high"]),
                *(["baseline", ""] if row == baseline else difference),
                *(f"{row[key]:.2f}" for key in extras),
                f"{row['illegal_moves']:,}",
                _duration(row["seconds_per_game"]),
            ]
        )
    return table


def evaluation_blocks(result: Json) -> list[Block]:
    baseline, scale, rows = result["baseline"], scale_of(result), _with_baseline(result)
    table = evaluation_rows(result)
    verdicts = "\n".join(_verdict(row, baseline, scale) for row in rows if row != baseline)
    for row in rows:
        if row["ceiling"]:
            verdicts += (
                f"\n{printable(row['agent'])} sees every card, so no fair player can pass it."
            )
        if row.get("undecided"):
            verdicts += (
                f" Its solver gave up on {row['undecided']:,} deals, so the ceiling may be higher."
            )
        if share := row.get("left_to_tips"):
            verdicts += (
                f"\n{printable(row['agent'])} returned None on {share:.1%} of its turns, "
                f"and {baseline_name(make_game(result['game']))} played those."
            )
        if "calls" in row:
            verdicts += (
                f"\n{printable(row['agent'])} was called {row['calls']:,} times. Of those, "
                f"{row['retries']:,} were retries, and {row['empty_replies']:,} got an empty reply."
            )
        if "nash_conv" in row:
            verdicts += f"\n{printable(row['agent'])} has NashConv {row['nash_conv']:.3f}."
    details = _games_own_table(result["game"], rows), _table_of_levels(rows, scale)
    parts: list[Block] = [title(result), Table(table), *details, verdicts.strip()]
    return [part for part in parts if part]


def round_robin_blocks(result: Json) -> list[Block]:
    scale = scale_of(result)
    table = [["at a table of", *(row["agent"] for row in result["agents"])]]
    for cells in result["round_robin"]:
        payoffs = (
            f"{scale.show(c['mean'], '+')} +-{scale.show(c['high'] - c['mean'])}" for c in cells
        )
        table.append([cells[0]["agent"], *payoffs])
    title = "The payoff of each row's agent, with the column's agent in every other seat:"
    ranking = [["", "agent", "mean payoff", "interval", "worst table", "payoff there"]]
    for place, rank in enumerate(result["ranking"], 1):
        mean = [scale.show(rank["mean"], "+"), scale.interval(rank["low"], rank["high"], "+")]
        worst = [rank["worst"]["against"], scale.show(rank["worst"]["mean"], "+")]
        ranking.append([str(place), rank["agent"], *mean, *worst])
    parts: list[Block] = [
        title,
        Table(table),
        "The ranking, over all those tables:",
        Table(ranking, 2),
    ]
    return [*evaluation_blocks(result), *parts]


def title(result: Json) -> str:
    game = make_game(result["game"], **result["options"])
    deals = f"{result['deals']:,} {result['suite']} deal{'s' * (result['deals'] != 1)}"
    against = result["against"]
    if against:
        names = against[0] if len(set(against)) == 1 else ", ".join(against)
        deals += f", each from every seat, against {printable(names)}"
    return f"{game}: {deals}; {result['confidence']:.0%} intervals"


def _games_own_table(preset: str, rows: Sequence[Json]) -> Block:
    cells = [PRESETS[preset].scorecard.columns(row) for row in rows]
    body = [[row["agent"], *own.values()] for row, own in zip(rows, cells, strict=True)]
    return Table([["agent", *cells[0]], *body]) if cells[0] else ""


def _table_of_levels(rows: Sequence[Json], scale: Scale) -> Block:
    if "levels" not in rows[0]:
        return ""
    table = [["level", "deals", *(row["agent"] for row in rows)]]
    for cells in zip(*(row["levels"] for row in rows), strict=True):
        rates = (f"{scale.show(c['mean'])} ({scale.interval(c['low'], c['high'])})" for c in cells)
        table.append([cells[0]["level"], f"{cells[0]['deals']:,}", *rates])
    return Table(table)


def _verdict(row: Json, baseline: Json, scale: Scale) -> str:
    agent, other = printable(row["agent"]), printable(baseline["agent"])
    if row["within_noise"]:
        return f"{agent} and {other} cannot be told apart: the difference is within noise."
    direction = "better" if row["difference"] > 0 else "worse"
    margin = scale.show(abs(row["difference"]))
    return f"{agent} is {direction} than {other}, by {margin} {scale.unit}."


def _duration(seconds: float) -> str:
    for unit, scale in (("us", 1e6), ("ms", 1e3)):
        if seconds * scale < 1000:
            return f"{seconds * scale:.{int(math.log10(seconds * scale + 1) < 1)}f} {unit}"
    return f"{seconds:.1f} s"
