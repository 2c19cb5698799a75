"""Tables, paragraphs and figures as Markdown."""

import math
import textwrap

from measured import Result

import pyragym
from pyragym.eval.statistics import measure_of


def table(rows: list[list[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def prose(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 100, break_on_hyphens=False, subsequent_indent=indent)


def estimate(row: Result, form: str, scale: float = 100, prefix: str = "") -> str:
    keys = (prefix.rstrip("_") or "mean", f"{prefix}low", f"{prefix}high")
    return plus_or_minus(*(row[key] * scale for key in keys), form)


def plus_or_minus(mean: float, low: float, high: float, form: str) -> str:
    """A lopsided interval is given by its longer side, which is rounded up."""
    digits = int(form[-2])
    reach = math.ceil(round(max(high - mean, mean - low) * 10**digits, 6)) / 10**digits
    return f"{mean:{form.replace('.', 'z.')}} ±{reach:.{digits}f}"


def result_and_gain(row: Result, preset: str, digits: int) -> list[str]:
    scale = measure_of(pyragym.make_game(preset)).scale
    return [
        estimate(row, f".{digits}f", scale),
        estimate(row, f"+.{digits}f", scale, "difference_"),
    ]
