import numpy as np
import pytest
from scipy import stats

import pyragym
from pyragym.eval.matches import play
from pyragym.eval.matches.play import play_deals
from support.cli import cli, cli_error, cli_json


def test_each_deal_is_played_from_every_seat_and_counts_once():
    game = pyragym.make_game("drinking-bluff", players=3)
    caller, liar, honest = (pyragym.make_agent(name, game) for name in ("caller", "liar", "honest"))
    seatings = [[caller, liar, honest], [honest, caller, liar], [liar, honest, caller]]
    by_deal = np.mean(
        [play_deals(game, s, range(40), 0).payoffs[:, s.index(caller)] for s in seatings], axis=0
    )
    (row,) = pyragym.evaluate(game, "caller", 40, against=["liar", "honest"])["agents"]
    interval = stats.ttest_1samp(by_deal, 0).confidence_interval()
    assert (row["mean"], row["low"], row["high"]) == pytest.approx((by_deal.mean(), *interval))
    assert row["mean"] == pytest.approx(row["given"] - row["drunk"])


def test_rates_by_row_and_titles():
    result = pyragym.evaluate(
        "drinking-bluff", ["liar", "caller"], 50, against="honest", rules={"give_take": True}
    )
    liar, caller = result["agents"]
    assert liar["bluff_rates"] == caller["call_rates"] == [1, None, 1, None, 1]
    assert liar["call_rates"] == caller["bluff_rates"] == [0, None, 0, None, 0]
    assert liar["titles"]["best_liar"] == 1 and caller["titles"]["eagle_eye"] == 0
    assert "100   - 100   - 100" in str(result)


def test_results_do_not_depend_on_workers(monkeypatch):
    monkeypatch.setattr(play, "CHUNK", 16)
    rows = [
        pyragym.evaluate("drinking-quick", "pile-on", 100, workers=workers)["agents"][0]
        for workers in (1, 3)
    ]
    assert rows[0] | {"seconds_per_game": 0} == rows[1] | {"seconds_per_game": 0}
    assert list(rows[0]["titles"]) == ["pyramid_king", "heavy_hitter"]


def test_round_robin():
    command = ["eval", "drinking-bluff", "liar", "caller", "honest", "--round-robin", "--deals", 60]
    table = cli_json(*command)["round_robin"]
    assert [(cell["agent"], cell["against"]) for cell in table[0]][1] == ("liar", "caller")
    assert [table[n][n]["mean"] for n in range(3)] == [0, 0, 0]
    assert table[0][1]["high"] < 0 < table[0][2]["low"] and table[1][0]["low"] > 0
    assert "at a table of" in cli(*command).out


def test_an_illegal_move_forfeits_for_the_agent_and_is_an_error_for_an_opponent():
    def always_calls(_view, _rng):
        return 9

    assert pyragym.evaluate("drinking-bluff", always_calls, 5)["agents"][0]["illegal_moves"] == 20
    with pytest.raises(pyragym.UserError, match="opponent always_calls in seat 1"):
        pyragym.evaluate("drinking-bluff", "honest", 5, against=always_calls)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("eval drinking-bluff tips --against odds --against liar", "needs 3 opponents, not 2"),
        ("eval drinking-bluff tips --rule recall=0.5,1", "2 values for 4 players"),
        ("eval drinking-bluff tips --rule recall=high", "recall cannot be 'high'"),
        ("eval drinking-quick tips --rule recall=0.5", "only in bluff mode"),
        ("eval drinking-bluff tips --deals 1", "from 2"),
        ("eval tripeaks tips --against tips", "no opponents"),
        ("eval tripeaks tips --round-robin", "no opponents"),
        ("train tripeaks --against tips", "no opponents"),
        ("train drinking-bluff --against tps", "did you mean 'tips'"),
        ("exploit tripeaks tips", "no opponent"),
        ("exploit drinking-small crf", "did you mean 'cfr'"),
    ],
)
def test_mistakes(command, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in cli_error(*command.split())
    assert not list(tmp_path.iterdir())


def test_a_round_robin_with_a_slow_agent_reports_progress_within_each_table():
    def first_move(view, _rng):
        return view.moves[0]

    reports = []
    agents, progress = [first_move, "odds"], lambda done, total: reports.append(done / total)
    pyragym.eval.round_robin("drinking-small", agents, 600, progress=progress)
    assert min(np.diff([0, *reports])) > 0 and max(np.diff([0, *reports])) < 0.1
    assert reports[-1] == 1


def test_a_round_robin_ranks_the_agents_by_their_mean_with_each_ones_worst_table():
    agents = {"meek": "honest", "bold": "liar", "wary": "caller"}
    result = pyragym.eval.round_robin("drinking-bluff", agents, 50)
    cells = {
        row[0]["agent"]: {cell["against"]: cell["mean"] for cell in row}
        for row in result["round_robin"]
    }
    ranked = [rank["agent"] for rank in result["ranking"]]
    assert ranked == sorted(agents, key=lambda name: -sum(cells[name].values())) != list(agents)
    for rank in result["ranking"]:
        own = cells[rank["agent"]]
        assert rank["low"] < rank["mean"] == pytest.approx(sum(own.values()) / 3)
        assert own[rank["worst"]["against"]] == rank["worst"]["mean"] == min(own.values())
    assert result["ranking"][ranked.index("bold")]["worst"]["against"] == "wary"
    assert f"1  {ranked[0]}" in str(result)
