from pathlib import Path

import numpy as np
import pytest

import pyragym
from pyragym.agents import Agent
from pyragym.envs.notation.replays import Replay, append_replays
from pyragym.eval.blunders import of_agent
from pyragym.eval.blunders.judge import KINDS
from pyragym.seeds import SUITES
from support.cli import cli, cli_error, cli_json
from support.decks import ALL_CARDS, deck_with
from support.games import keys, wins
from support.levels import SMALL_GOLF

GAME = "tripeaks-wrap"


class Faulty(Agent):
    """`best`, but on every fourth move it draws if it can."""

    def __init__(self):
        super().__init__("faulty", GAME)
        self.best = pyragym.make_agent("best", GAME)

    def act(self, views, keys):
        lapses = (views["moves"] % 4 == 3) & self.game.masks(views)[:, 28]
        return np.where(lapses, 28, self.best.act(views, keys))


@pytest.fixture(scope="module")
def found():
    return pyragym.blunders(GAME, Faulty(), 150, samples=4)


@pytest.mark.slow
def test_a_planted_fault_is_found_and_costs_what_the_agent_loses(found):
    kind, *those_of_best = found["kinds"]  # which errs a little where the judge is exact
    assert kind["kind"] == "drew when a play was better" and kind["low"] > 0
    assert sum(each["mean"] for each in those_of_best) < 0.01
    truth = pyragym.evaluate(GAME, "best", 1500, baseline=Faulty())["agents"][0]["difference"]
    assert found["cost"]["low"] - 0.03 < truth < found["cost"]["high"] + 0.03
    assert found["cost"]["high"] - found["cost"]["low"] < truth


def test_the_worst_positions_are_the_agents_own_drawn_with_the_better_move(found):
    assert len(found["worst"]) == 3
    for move in found["worst"]:
        env, agent = pyragym.make_env(GAME).unwrapped, Faulty()
        env.reset(options={"deal": move["deal"]})
        for _ in range(move["move"] - 1):
            env.step(agent.act(env.game.views(env.batch.states), np.zeros(1, np.uint64))[0])
        assert (move["position"], move["played"], move["move"] % 4) == (env.describe(), "draw", 0)
        assert move["better"] in env.legal_moves().values() and move["low"] > 0.1
        assert f"'{move['better']}' is better by" in str(found) and move["drawing"] in str(found)


def test_no_result_depends_on_the_workers(found):
    assert pyragym.blunders(GAME, Faulty(), 150, samples=4, workers=1) == found


@pytest.fixture
def playouts_only(monkeypatch):
    def nothing_solved(level, views, _limits):
        return np.full((len(views), level.action_count), np.nan)

    monkeypatch.setattr(of_agent, "chances_along", nothing_solved)


def test_playouts_find_no_fault_in_their_own_player_though_it_often_loses(playouts_only):
    found = pyragym.blunders("tripeaks", "best", 20)
    assert (found["cost"]["mean"], found["kinds"], found["worst"]) == (0, [], [])
    assert found["win_rate"]["mean"] < 0.7


def test_noise_does_not_count_as_regret(playouts_only):
    # Two cards of a rank that each lie on one face-down card differ only by luck.
    level = pyragym.make_game("? " * 9 + "\n" + "o " * 9, stock=12, wrap=True)
    best = pyragym.make_agent("best", level)

    class Twin(Agent):
        def act(self, views, keys):
            actions, ranks = best.act(views, keys), views["cards"][:, 9:18] >> 2
            chosen = views["cards"][np.arange(len(views)), actions, None] >> 2
            twins = (
                (ranks == chosen)
                & level.masks(views)[:, 9:18]
                & np.isin(actions, range(9, 18))[:, None]
            )
            return np.where(twins.any(axis=1), 17 - twins[:, ::-1].argmax(axis=1), actions)

    found = pyragym.blunders(level, Twin("twin", level), 200, samples=2, worst=5)
    (kind,) = found["kinds"]
    assert kind["kind"] == "played the wrong card of a rank" and kind["moves"] > 0.5
    assert kind["low"] < 0 < kind["high"] and found["worst"] == []


def test_each_kind_of_move_is_told_apart():
    found = pyragym.blunders(GAME, "random", 20, samples=1, worst=0)
    assert {kind["kind"] for kind in found["kinds"]} == set(KINDS[:4])
    (kind,) = pyragym.blunders(GAME, lambda _view, _rng: 0, 20, samples=20)["kinds"]
    assert (kind["kind"], kind["moves"]) == ("made an illegal move", 1) and kind["low"] > 0.4


def test_where_nothing_is_hidden_the_costs_are_exact():
    result = pyragym.evaluate("black-hole", ["greedy", "clairvoyant"], 6, suite="validation")
    found = pyragym.blunders("black-hole", "greedy", 6)
    assert found["cost"]["mean"] == result["agents"][1]["mean"] - result["agents"][0]["mean"] > 0
    assert [(move["low"], move["high"]) for move in found["worst"]] == [(1, 1)] * 3


def test_where_only_the_stock_is_unknown_the_total_is_the_exact_regret():
    found, deals = pyragym.blunders(SMALL_GOLF, "random", 150), SUITES["validation"][:150]
    optimum = np.mean([pyragym.solve(SMALL_GOLF, deal, fair=True).chance for deal in deals])
    fresh_stocks = SMALL_GOLF.resample(
        SMALL_GOLF.views(SMALL_GOLF.deal([*deals] * 100)), keys(15_000)
    )
    regret = optimum - wins(SMALL_GOLF, "random", fresh_stocks).mean()
    assert found["cost"]["low"] < regret < found["cost"]["high"] < 2 * found["cost"]["low"]
    assert found["exact_share"] == 1 and "its regret" in str(found)
    assert [(move["exact"], move["high"] - move["low"]) for move in found["worst"]] == [
        (True, 0)
    ] * 3
    assert pyragym.blunders(SMALL_GOLF, "optimal", 10)["kinds"] == []


def test_late_choices_are_exact_in_a_game_with_face_down_cards(found):
    assert 0 < found["exact_share"] < 0.5 and "% of its choices" in str(found)


def save(game, deck, moves):
    append_replays(Path("games"), [Replay(game, " ".join(deck), ("Ann",)).with_moves(moves)])


def test_a_replay_lists_its_moves_its_blunder_and_where_the_deal_was_lost(here):
    # The 5 and the 6 could both go on the 4. The one stock card is a 9.
    game, deck = pyragym.make_game("o o\n", stock=1), deck_with(dict(enumerate("5649")))
    save(game, deck, (0, 1)), save(game, deck, (51,))
    won, lost = (cli_json("blunders", "games", "--game", number) for number in (1, 2))
    assert [(move["played"], move["kind"]) for move in won["moves"]] == [
        ("play 5c", None),
        ("play 6c", None),
    ]
    assert (won["won"], won["hindsight"]["lost_at"]) == (True, None)
    (move,) = lost["moves"]
    assert (move["better"], move["is_blunder"]) == ("play 5c", True)
    # A draw wins only with a 4 or a 7, or with a 5 or a 6 that starts on the other: 13 of 49.
    assert move["exact"] and move["low"] == move["high"] == pytest.approx(1 - 13 / 49)
    assert lost["hindsight"] == {
        "winnable": True,
        "lost_at": 1,
        "played": "draw",
        "winning": "play 5c",
    }
    assert "blunder" in cli("blunders", "games", "--game", 2).out


def test_a_sound_move_that_lost_by_bad_luck_is_no_blunder(here):
    # Only the right-hand 5 turns the 6 that leads on to the other, and nobody can know that.
    save(pyragym.make_game("? ?\no o", stock=1), deck_with(dict(enumerate("965548"))), (2, 51))
    unlucky = cli_json("blunders", "games")
    assert (unlucky["hindsight"]["lost_at"], unlucky["hindsight"]["winning"]) == (1, "play 5d")
    assert not unlucky["moves"][0]["is_blunder"]


def test_an_unfinished_or_unplayed_game_can_be_reviewed(here):
    save(pyragym.make_game("tripeaks"), ALL_CARDS, ())
    assert (cli_json("blunders", "games")["moves"], cli("blunders", "games").status) == ([], 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("drinking-bluff tips", "blunders are found in a solitaire"),
        ("tripeaks", "name an AGENT"),
        ("missing.jsonl", "cannot read missing.jsonl"),
        ("tripeaks tips --game 2", "name no AGENT"),
        ("tripeaks tips --samples 0", "samples must be"),
        ("tripeaks tips --deals 1", "deals must be"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message, here):
    assert message in cli_error("blunders", *arguments.split())
