"""Every command on a level file, which can then be deleted."""

import json
import shutil

import pytest
from PIL import Image

import pyragym
from pyragym.agents.neural.shipped import network_file
from pyragym.envs.notation.replays import read_replays
from support.cli import cli, cli_error, cli_json
from support.games import positions
from support.levels import EXAMPLES, GATES
from support.runs import tiny_run


@pytest.fixture
def gates(here):
    return shutil.copy(GATES, "gates.txt")


@pytest.mark.slow
@pytest.mark.parametrize("algo", ["ppo", "value"])
def test_a_run_stores_its_level_and_plays_others_with_a_notice(algo, gates, here):
    run = tiny_run(None, gates, algo, steps=1).folder
    assert str(run) == "runs/level-gates-1"
    assert cli("train", gates, "--resume", "--deals", 2).status == 0
    (here / gates).write_text(GATES.read_text().replace("o ? o   o", "o o o   o"))
    assert "which had another layout then" in cli_error("train", gates, "--resume")
    (here / gates).unlink()
    assert cli("report", run, "--deals", 5).status == 0
    assert "level gates (cards=17, stock=14)" in (here / "report.html").read_text("utf-8")

    assert "notice" not in cli("eval", GATES, run, "--deals", 2).err
    elsewhere = cli("eval", EXAMPLES / "sea.txt", run, "--deals", 2)
    assert elsewhere.status == 0 and "trained with the layout of gates" in elsewhere.err


def test_a_run_on_several_levels_learns_from_each_and_plays_others_silently(here):
    layouts = ["o\no", "o " * 51]  # the second has no stock, and without wrap is always lost
    run = tiny_run("run", pyragym.make_game(layouts[::-1]), "value", steps=1).folder
    assert json.loads((run / "best.json").read_text())["options"]["stock"] == [0, 49]
    assert "notice" not in cli("eval", GATES, run, "--deals", 2).err
    assert "nothing to learn" in cli_error("train", "black-hole", "--rule", "wrap=false")


@pytest.mark.parametrize(
    ("made_for", "other"), [("tripeaks", GATES), ("golf", "black-hole"), ("golf", GATES)]
)
def test_a_policy_for_a_fixed_layout_is_refused_on_another_by_name(made_for, other):
    weights = network_file(pyragym.make_game(made_for), made_for).with_suffix(".safetensors")
    assert f"was made for {made_for}, not" in cli_error("eval", other, weights)
    with pytest.raises(pyragym.UserError, match=f"was made for {made_for}, not"):
        pyragym.evaluate(other, pyragym.make_agent("best", made_for))


@pytest.mark.parametrize("preset", ["tripeaks-wrap", "golf-wrap"])
def test_a_network_for_levels_plays_a_preset_as_it_plays_that_level(preset):
    weights = network_file(pyragym.make_game("level"), "level")
    (own,) = pyragym.evaluate(preset, weights, 100)["agents"]
    (as_level,) = pyragym.evaluate("level", weights, 100, rules={"layout": preset})["agents"]
    assert (own["wins"], own["cards_left"]) == (as_level["wins"], as_level["cards_left"])


@pytest.mark.slow
def test_a_network_that_reads_a_levels_observation_plays_a_preset_only_as_a_level(gates, here):
    train = ["train", gates, "--network", "mlp", "--steps", 1, "--deals", 2, "--out", "run"]
    assert cli(*train, "--set", "validation_deals=2").status == 0
    refused = cli("eval", "golf", "run")
    assert refused.status == 2 and "level with layout=golf" in refused.err
    assert cli("eval", "level", "run", "--rule", "layout=golf", "--deals", 2).status == 0


def test_a_replay_stores_the_one_level_that_was_dealt(gates, here):
    (here / "row.txt").write_text("o o o\nstock: 2")
    assert cli("eval", ".", "tips", "--deals", 4, "--record", "games.jsonl").status == 0
    for level in here.glob("*.txt"):
        level.unlink()
    names = [replay.game.options["name"] for replay in read_replays("games.jsonl")]
    assert names == ["gates", "row"] * 2
    assert (
        "3: level gates (cards=17, stock=14), deal 2" in cli("replay", "games.jsonl", "--list").out
    )
    assert cli("replay", "games.jsonl", "--gif", "game.gif", "--spectator").status == 0
    assert Image.open("game.gif").n_frames > 14


def test_a_solution_can_be_typed_into_play_across_a_resume(gates, here):
    deal = next(deal for deal in range(99) if pyragym.solve(gates, deal).solvable)
    solved = cli_json("solve", gates, "--deal", deal)["moves"]
    assert "hint: " in cli("play", gates, "--deal", deal, typed=["hint", *solved[:3]]).out
    saved = "replays/level-gates-1.jsonl"
    assert "is level gates" in cli_error("play", EXAMPLES / "sea.txt", "--resume", saved)
    (here / gates).unlink()
    assert "You won" in cli("play", "level", "--resume", saved, typed=solved[3:]).out


def test_play_explains_a_covered_card_and_refuses_what_it_cannot_deal(here):
    assert "no Jd is free" in cli("play", "golf", "--deal", "pysol:1", typed=["jd"]).out
    assert "one level at a time" in cli_error("play", EXAMPLES)
    assert "to be winnable" in cli_error("play", "black-hole", "--rule", "wrap=false", "--winnable")


@pytest.mark.slow
@pytest.mark.parametrize("level", [GATES, EXAMPLES / "castle.txt", "golf", "black-hole"])
def test_advise_reads_what_describe_and_it_itself_print(level):
    game = pyragym.make_game(level)
    for view in game.views(positions(game, 1, "best"))[3::4]:
        advice = pyragym.advise(game, game.family.describe(view), samples=4)
        legal = {action for action in range(game.action_count) if view.legal >> action & 1}
        assert {move["action"] for move in advice["moves"]} == legal
        assert pyragym.advise(game, advice["position"], samples=4)["position"] == advice["position"]
        assert advice["exact"] or level != "black-hole"


def test_advice_counts_the_cards_that_a_short_stock_leaves_out():
    # The one stock card must be a 4 or a 6: any 8 of the 50 that have not been seen.
    advice = pyragym.advise("o\n", "5\nwaste: K\nstock: 1", samples=20_000, rules={"stock": 1})
    (draw,) = advice["moves"]
    assert draw["chance"] == pytest.approx(8 / 50, abs=0.008)  # three standard errors
    assert pyragym.advise("o\no", "5\n6\nwaste: 7", rules={"stock": 0})["moves"][0]["chance"] == 1


@pytest.mark.slow
def test_the_tips_get_verdicts_and_uncover_digs_where_nothing_is_face_down():
    study = cli_json("tips", "golf-wrap", "--deals", 1500)
    verdicts = {row["tip"]: row["alone"]["verdict"] for row in study["tips"]}
    assert verdicts["uncover"] == verdicts["long-run"] == verdicts["no-rush"] == "helps"
    assert all(row["applies"] for row in cli_json("tips", GATES, "--deals", 50)["tips"])


def test_a_heuristic_sees_the_level_of_its_own_game():
    seen = set()

    def look(view, _rng):
        free = {card.slot for card in view.free}
        assert all(card.slot in free for move in view.moves for card in move.cards)
        assert free == {slot for slot, over in view.covered_by.items() if not over}
        if len(view.waste) == 1:
            hidden = sum(card.rank is None for card in view.layout.values())
            seen.add(
                (view.rules["name"], view.rules["wrap"], len(view.layout), hidden, len(view.stock))
            )
        return view.moves[0]

    pyragym.evaluate([GATES, "black-hole"], look, 10)
    assert seen == {("gates", False, 17, 8, 14), ("black-hole", True, 51, 0, 0)}


def test_search_solves_a_level_that_has_no_stock_and_hides_nothing():
    game = pyragym.make_game(("o " * 15 + "\n") * 3, stock=0, wrap=True)
    search, ceiling = pyragym.evaluate(game, ["search:1", "clairvoyant"], 100)["agents"]
    assert search["wins"] == ceiling["wins"] > 0


@pytest.mark.slow
def test_a_sweep_keeps_its_levels_apart(gates, here):
    (here / "row.txt").write_text("o o o")
    plan = (
        "games = ['gates.txt', 'row.txt']\nseeds = 1\nsteps = 1\ndeals = 20\nvalidation_deals = 2"
    )
    (here / "s.toml").write_text(f"{plan}\n[settings.a]\nalgo = 'value'\nvalidation_deals = 2")
    summary = cli_json("sweep", "s.toml", "--workers", 1)
    assert [game["options"]["name"] for game in summary["games"]] == ["gates", "row"]
    assert (here / "runs/s/level-row/a/seed-0/best.json").exists()
