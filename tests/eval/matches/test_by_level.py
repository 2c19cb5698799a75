"""An evaluation on several levels has a result for each."""

import csv
import shutil

import pytest

import pyragym
from pyragym.eval.matches import play
from support.cli import ROOT, cli

LEVELS = [ROOT / "examples/levels" / f"{name}.txt" for name in ("wall", "funnels", "sea")]
KEYS = ("mean", "low", "high", "difference", "difference_low", "difference_high", "within_noise")


def test_each_levels_row_is_what_its_deals_give_on_that_level_alone(monkeypatch):
    monkeypatch.setattr(play, "CHUNK", 64)
    (row,) = pyragym.evaluate(LEVELS, "greedy", 200)["agents"]
    assert [(each["level"], each["deals"]) for each in row["levels"]] == [
        ("wall", 67), ("funnels", 67), ("sea", 66)
    ]  # fmt: skip
    for index, (level, found) in enumerate(zip(LEVELS, row["levels"], strict=True)):
        (alone,) = pyragym.evaluate(level, "greedy", deal=list(range(index, 200, 3)))["agents"]
        assert [found[key] for key in KEYS] == pytest.approx([alone[key] for key in KEYS])
        assert "levels" not in alone


def test_a_level_that_was_not_dealt_has_no_row_and_namesakes_are_told_apart():
    (row,) = pyragym.evaluate([*LEVELS, LEVELS[0]], "greedy", deal=[3, 4, 5])["agents"]
    assert [each["level"] for each in row["levels"]] == ["wall #1", "funnels", "wall #4"]


def test_the_table_and_the_rows_of_deals_name_the_levels_as_text(here):
    (here / "levels").mkdir()
    for level, name in zip(LEVELS[:2], ("=wall", "funnels"), strict=True):
        shutil.copy(level, here / "levels" / f"{name}.txt")
    printed = cli("eval", "levels", "greedy", "--deals", 40, "--csv", "deals.csv", "--per-deal").out
    header, *rows = csv.reader((here / "deals.csv").read_text().splitlines())
    assert header == ["deal", "greedy", "tips", "level"]
    assert [row[3] for row in rows] == ["'=wall", "funnels"] * 20
    wins = sum(float(row[1]) for row in rows[1::2])
    (line,) = (line for line in printed.splitlines() if line.startswith("funnels"))
    assert line.split()[:3] == ["funnels", "20", f"{100 * wins / 20:.2f}"]
    assert (
        "level"
        not in cli("eval", "levels", "greedy", "--deals", 4, "--csv", "-").out.split("\n")[0]
    )
