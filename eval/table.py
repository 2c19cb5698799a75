"""An evaluation as text."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from pyragym.envs.games import make_game

Row = Mapping[str, Any]


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot steer the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def align(rows: Sequence[Sequence[str]], left_columns: int = 1) -> str:
    """Columns are never cut or wrapped, so that output can be piped and searched."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if index < left_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )


def format_evaluation(result: Row) -> str:
    baseline = result["baseline"]
    rows = list(result["agents"])
    if baseline not in rows:
        rows.append(baseline)
    game = make_game(result["game"], **result["options"])
    title = (
        f"{game}: {result['deals']:,} {result['suite']} deals, {result['confidence']:.0%} intervals"
    )
    extras = [key for key in ("cards_left", "longest_run") if key in baseline]
    digits = 3 if baseline["mean"] < 0.05 and result["deals"] >= 100_000 else 2
    header = ["agent", "win %", "interval", "difference", "interval"]
    table = [[*header, *(key.replace("_", " ") for key in extras), "illegal", "time a game"]]
    for row in rows:
        table.append(
            [
                row["agent"],
                *_estimates(row, row == baseline, 100, digits),
                *(f"{row[key]:.2f}" for key in extras),
                f"{row['illegal_moves']:,}",
                _duration(row["seconds_per_game"]),
            ]
        )
    verdicts = [_verdict(row, baseline, digits) for row in rows if row != baseline]
    return "\n\n".join(filter(None, [title, align(table), "\n".join(verdicts)]))


def _estimates(row: Row, is_baseline: bool, scale: float, digits: int) -> list[str]:
    def show(key: str, sign: str = "") -> str:
        return f"{row[key] * scale:{sign}.{digits}f}"

    own = [show("mean"), f"{show('low')} to {show('high')}"]
    if is_baseline:
        return [*own, "baseline", ""]
    interval = f"{show('difference_low', '+')} to {show('difference_high', '+')}"
    return [*own, show("difference", "+"), interval]


def _verdict(row: Row, baseline: Row, digits: int) -> str:
    agent, other = printable(row["agent"]), printable(baseline["agent"])
    if row["within_noise"]:
        return f"{agent} and {other} cannot be told apart: the difference is within noise."
    direction = "better" if row["difference"] > 0 else "worse"
    return (
        f"{agent} is {direction} than {other}, by {abs(row['difference']) * 100:.{digits}f} points."
    )


def _duration(seconds: float) -> str:
    for unit, scale in (("us", 1e6), ("ms", 1e3)):
        if seconds * scale < 1000:
            return f"{seconds * scale:.{int(math.log10(seconds * scale + 1) < 1)}f} {unit}"
    return f"{seconds:.1f} s"
