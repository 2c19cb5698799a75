import random

import pytest

import pyragym
from support.decks import ALL_CARDS
from support.games import every_combination
from support.klondike_model import dealt, play
from support.lockstep import play_in_lockstep


@pytest.mark.slow
def test_the_rules_follow_the_model_through_wins_and_detours():
    """A solution with random moves strewn in reaches the late positions that random play misses."""
    rng, line, wins = random.Random(0), [], 0

    def mostly_solved(env, legal):
        if not line or rng.random() < 0.03:
            line[:] = [rng.choice(legal)] if line else pyragym.solve(env, nodes=3000).actions
        return line.pop(0) if line else rng.choice(legal)

    for rules in every_combination("klondike") * 5:
        line.clear()
        game = pyragym.make_game("klondike", **rules)
        wins += play_in_lockstep(game, rng.sample(ALL_CARDS, 52), mostly_solved)
    assert wins >= 20


def test_a_card_goes_to_the_left_pile_and_the_same_action_moves_it_across():
    env = dealt("8s 3c 7h 8c 3d 3h 3s")
    action = next(a for a, name in env.legal_moves().items() if name == "move 7h to 8s")
    env.step(action)
    assert env.legal_moves()[action] == "move 7h to 8c"


def test_only_an_empty_pile_takes_a_king():
    env = dealt("Ac Ad Kh 3c 3d 3h 3s")
    assert "move Kh to empty" not in env.legal_moves().values()
    play(env, "home Ac")
    play(env, "move Kh to empty")
    assert "pile 1: Kh\n" in str(env.view())


def test_a_game_ends_after_the_stated_number_of_idle_moves():
    env = dealt("8s 3c 7h 8c 3d 3h 3s", "klondike")
    play(env, "move 7h to 8s")
    assert "idle moves left 20" in str(env.view())
    ended = [play(env, f"move 7h to {('8c', '8s')[turn % 2]}")[2] for turn in range(20)]
    assert ended == [False] * 19 + [True]


def test_a_first_look_through_the_stock_is_not_idle():
    env = dealt("8s 3c 7h 8c 3d 3h 3s")
    for _ in range(8):
        play(env, "draw")
    assert "idle moves left 60" in str(env.view())
    play(env, "redeal")
    play(env, "draw")
    assert "idle moves left 58" in str(env.view())


def test_a_deal_that_allows_no_move_is_resigned():
    game = pyragym.make_game("klondike")
    legal = game.deal(range(2000))["legal"]
    (stuck, *_) = (legal == 1 << 56).nonzero()[0].tolist()
    assert legal.all()
    env = pyragym.make_env(game).unwrapped
    env.reset(options={"deal": stuck})
    assert play(env, "resign")[1:3] == (0, True)
    result = pyragym.evaluate(game, ["greedy", "best", "search", "clairvoyant"], deal=stuck)
    assert {(row["wins"], row["illegal_moves"]) for row in result["agents"]} == {(0, 0)}


def test_a_spread_stock_needs_unlimited_redeals():
    with pytest.raises(pyragym.UserError, match="spread_stock=false"):
        pyragym.make_game("klondike", redeals=2)
