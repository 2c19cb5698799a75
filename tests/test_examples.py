import runpy

from support.cli import ROOT, cli_json

EXAMPLES = ROOT / "examples"


def test_stock_maskable_ppo_and_then_eval(here, monkeypatch):
    monkeypatch.setattr("sys.argv", ["maskable_ppo.py", "512"])
    runpy.run_path(EXAMPLES / "maskable_ppo.py")
    (row,) = cli_json("eval", "tripeaks", "sb3:tripeaks.zip", "--deals", 50)["agents"]
    assert row["illegal_moves"] == 0 and row["cards_left"] < 28


def test_the_pettingzoo_loop_plays_a_whole_zero_sum_game():
    payoffs = runpy.run_path(EXAMPLES / "pettingzoo_loop.py")["payoffs"].values()
    assert len(payoffs) == 5 and sum(payoffs) == 0 and any(payoffs)


def test_the_heuristic_beats_greedy():
    agent = f"py:{EXAMPLES / 'heuristic.py'}:free_most"
    result = cli_json("eval", "tripeaks", agent, "--baseline", "greedy", "--deals", 600)
    assert result["agents"][0]["difference_low"] > 0
