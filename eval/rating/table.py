"""A rating as text, and as the rows of a CSV file."""

from typing import Any

from pyragym.envs.files import printable
from pyragym.envs.games import make_game
from pyragym.eval.blocks import Block, Table
from pyragym.eval.results import Json


def columns_of(row: Json) -> list[tuple[str, Json]]:
    return [*((agent["agent"], agent) for agent in row["agents"]), ("winnable", row["winnable"])]


def title_of(level: Json) -> str:
    return str(make_game("level", **level["options"]))


def rating_blocks(rating: Json) -> list[Block]:
    return [block for level in rating["levels"] for block in _level_blocks(rating, level)]


def csv_rows(rating: Json) -> list[list[Any]]:
    names = [name for name, _ in columns_of(rating["levels"][0]["stocks"][0])]
    rates = [f"{name}{end}" for name in names for end in ("", "_low", "_high")]
    rows: list[list[Any]] = [["level", "stock", "deals", *rates, "undecided", "nearest_target"]]
    for level in rating["levels"]:
        for row in level["stocks"]:
            shares = [end for _, s in columns_of(row) for end in (s["mean"], s["low"], s["high"])]
            notes = [row["winnable"]["undecided"], int(row["stock"] == level["target_stock"])]
            rows.append([level["level"], row["stock"], rating["deals"], *shares, *notes])
    return rows


def _level_blocks(rating: Json, level: Json) -> list[Block]:
    stocks = level["stocks"]
    heading = (
        f"{title_of(level)}: win % of {rating['deals']:,} test deals; "
        f"{rating['confidence']:.0%} intervals"
    )
    table = [["stock", *(name for name, _ in columns_of(stocks[0]))]]
    for row in stocks:
        mark = "* " if row["stock"] == level["options"]["stock"] else ""
        table.append([f"{mark}{row['stock']}", *(_percent(s) for _, s in columns_of(row))])
    notes = ["* is the level's own stock. A deal is winnable with every card known."]
    if undecided := max(row["winnable"]["undecided"] for row in stocks):
        notes.append(
            f"The solver gave up on up to {undecided:,} deals at one size, so the winnable share "
            "may be higher, as its intervals allow. Raise --nodes to settle more."
        )
    if rating["target"] is not None and level["target_stock"] is not None:
        notes.append(_advice(rating["player"], rating["target"], stocks, level["target_stock"]))
    return [heading, Table(table, left_columns=0), "\n".join(notes)]


def _advice(player: str, target: float, stocks: list[Json], nearest: int) -> str:
    rates = [dict(columns_of(row)[:-1])[player] for row in stocks]
    is_in_reach = min(r["low"] for r in rates) <= target <= max(r["high"] for r in rates)
    return (
        f"{printable(player)} comes nearest to {target * 100:g}% with a stock of {nearest}, "
        f"at {_percent(rates[nearest])}.{'' if is_in_reach else ' No stock gets it there.'}"
    )


def _percent(share: Json) -> str:
    return f"{share['mean'] * 100:.1f} ({share['low'] * 100:.1f} to {share['high'] * 100:.1f})"
