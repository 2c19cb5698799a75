import csv
import math
from xml.etree import ElementTree

import pytest
from PIL import Image

import pyragym
from support.cli import ROOT, cli, cli_error, cli_json
from support.levels import GATES

SMALL = "? ? ?\no o o\n"


@pytest.fixture(scope="module")
def rating():
    return pyragym.rate(GATES, 150, target=0.3, player="tips")


@pytest.mark.slow
def test_each_stock_has_the_figures_that_eval_and_the_solver_give(rating):
    (level,) = rating["levels"]
    assert [row["stock"] for row in level["stocks"]] == list(range(35))
    for stock in (8, 14, 25):
        game, row = pyragym.make_game(GATES, stock=stock), level["stocks"][stock]
        *players, ceiling = pyragym.evaluate(game, ["greedy", "tips", "best", "clairvoyant"], 150)[
            "agents"
        ]
        assert row["agents"] == [
            {key: p[key] for key in ("agent", "mean", "low", "high")} for p in players
        ]
        assert row["winnable"] == {
            key: ceiling[key] for key in ("mean", "low", "high", "undecided")
        }


def test_the_winnable_share_of_gates_agrees_with_a_prototype_on_1000_deals():
    found = pyragym.evaluate(GATES, "clairvoyant", 3000)["agents"][0]["mean"]
    assert abs(found - 0.115) < 3 * math.sqrt(0.115 * 0.885 * (1 / 1000 + 1 / 3000))


@pytest.mark.slow
def test_the_target_names_the_nearest_stock_for_the_chosen_player(rating):
    (level,) = rating["levels"]
    gaps = [abs(row["agents"][1]["mean"] - 0.3) for row in level["stocks"]]
    assert level["target_stock"] == gaps.index(min(gaps)) > 14
    assert f"tips comes nearest to 30% with a stock of {level['target_stock']}" in str(rating)
    assert "No stock" not in str(rating) and "* 14" in str(rating)
    assert "No stock gets it there" in str(pyragym.rate("golf", 5, target=1, nodes=1))


@pytest.mark.slow
def test_no_result_depends_on_the_workers(rating):
    assert pyragym.rate(GATES, 150, target=0.3, player="tips", workers=1) == rating


@pytest.mark.slow
def test_a_deal_that_the_solver_gives_up_on_widens_the_interval(rating):
    hurried = pyragym.rate(GATES, 150, nodes=60)
    short, whole = (each["levels"][0]["stocks"][25]["winnable"] for each in (hurried, rating))
    assert short["undecided"] > 0 == whole["undecided"]
    assert short["mean"] < whole["mean"] < whole["high"] <= short["high"]
    assert "The solver gave up" in str(hurried)


@pytest.mark.slow
def test_the_command_writes_json_csv_and_charts_for_several_levels(here):
    (here / "=$x$.txt").write_text(SMALL)
    own = f"py:{ROOT}/examples/heuristic.py:free_most"
    flags = "--deals", 4, "--target", "40%", "--player", own, "--rule", "wrap=true"
    result = cli_json("rate", "=$x$.txt", "golf", *flags, "--csv", "a.csv", "--chart", "a.svg")
    assert [(level["level"], level["options"]["wrap"]) for level in result["levels"]] == [
        ("=$x$", True),
        ("golf", True),
    ]
    assert (result["target"], result["player"]) == (0.4, own)

    rows = list(csv.DictReader((here / "a.csv").read_text().splitlines()))
    assert [row["level"] for row in rows] == ["'=$x$"] * 46 + ["golf"] * 17
    last = result["levels"][0]["stocks"][-1]
    assert (float(rows[45][own]), float(rows[45]["winnable_low"])) == (
        last["agents"][3]["mean"],
        last["winnable"]["low"],
    )
    marked = [int(row["stock"]) for row in rows if row["nearest_target"] == "1"]
    assert marked == [level["target_stock"] for level in result["levels"]]
    assert {"=$x$", "golf", "winnable", "target"} <= set(
        ElementTree.parse("a.svg").getroot().itertext()
    )

    assert (
        cli("rate", "black-hole", "--deals", 2, "--chart", "a.png", "--csv", "-").out.count("\n")
        == 2
    )
    assert Image.open("a.png").format == "PNG"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pyramid", "pyramid is no level"),
        ("golf --target 40", "a win rate from 0 to 1, such as 0.4, not 40"),
        ("golf --target nan", "a win rate from 0 to 1"),
        ("golf --target half", "write a win rate as 0.4 or 40%"),
        ("golf --player bets", "did you mean 'best'"),
        ("golf --chart rates.pdf", "a .png or an .svg"),
        ("golf --deals 0", "deals must be"),
        ("golf --csv - --json", "would both print"),
    ],
)
def test_a_mistake_is_refused_before_the_work(arguments, message, here):
    assert message in cli_error("rate", *arguments.split())
