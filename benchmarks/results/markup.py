"""Tables, paragraphs and figures as Markdown."""

import textwrap

from measured import Result

import pyragym
from pyragym.eval.statistics import measure_of


def table(rows: list[list[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def prose(text: str) -> str:
    return textwrap.fill(text, 100, break_on_hyphens=False)


def estimate(row: Result, form: str, scale: float = 100, prefix: str = "") -> str:
    keys = (prefix.rstrip("_") or "mean", f"{prefix}low", f"{prefix}high")
    mean, low, high = (format(row[key] * scale, form.replace(".", "z.")) for key in keys)
    return f"{mean} ({low} to {high})"


def result_and_gain(row: Result, preset: str, digits: int) -> list[str]:
    scale = measure_of(pyragym.make_game(preset)).scale
    return [
        estimate(row, f".{digits}f", scale),
        estimate(row, f"+.{digits}f", scale, "difference_"),
    ]
