"""Golf, Black Hole and levels as envs."""

import math
import random

import gymnasium as gym
import numpy as np
import pytest
from numba.core import event

import pyragym
from pyragym.envs.core.cards import format_deck
from support.cli import CASES
from support.decks import ALL_CARDS, deck_with, moves, play, start
from support.games import keys, positions
from support.levels import EXAMPLES, GATES


def test_the_ids_and_their_actions():
    sizes = {"TriPeaks": 29, "Golf": 36, "BlackHole": 52, "Level": 52}
    assert {name: gym.make(f"pyragym/{name}-v0").action_space.n for name in sizes} == sizes


def test_every_level_has_the_same_spaces():
    usual = gym.make("pyragym/Level-v0")
    for layout in (GATES, "black-hole", "o", [GATES, "golf"]):
        env = gym.make("pyragym/Level-v0", layout=layout)
        assert env.observation_space == usual.observation_space
        assert env.action_space == usual.action_space


@pytest.mark.parametrize("preset", ["tripeaks", "tripeaks-wrap", "golf", "black-hole"])
def test_a_preset_as_a_level_plays_just_the_same(preset):
    level = pyragym.make_game("level", layout=preset)
    own, as_level = (pyragym.evaluate(game, "tips", 200)["agents"][0] for game in (preset, level))
    for key in ("wins", "cards_left", "longest_run"):
        assert own[key] == as_level[key]


@pytest.mark.parametrize(
    ("game", "rate", "deals"),
    [
        ("golf", 0.0110, 60_000),
        ("golf-wrap", 0.0899, 60_000),
        (GATES, 0.0255, 60_000),
    ],
)
def test_greedy_agrees_with_a_prototype_on_400_000_deals(game, rate, deals):
    found = pyragym.evaluate(game, "greedy", deals, baseline="greedy")["agents"][0]["mean"]
    assert abs(found - rate) < 3 * math.sqrt(rate * (1 - rate) * (1 / deals + 1 / 400_000))


def test_greedy_leaves_as_much_of_black_hole_as_in_a_plain_simulation():
    """It wins one deal in 10,000, which is too few to count."""
    rng, left = random.Random(0), []
    for _ in range(3000):
        ranks, hole = rng.sample(([*range(13)] * 4)[1:], 51), 0
        piles = [ranks[start : start + 3] for start in range(0, 51, 3)]
        while fitting := [pile for pile in piles if pile and (pile[-1] - hole) % 13 in (1, 12)]:
            hole = rng.choice(fitting).pop()
        left.append(sum(map(len, piles)))
    (row,) = pyragym.evaluate("black-hole", "greedy", 30_000, baseline="greedy")["agents"]
    assert abs(row["cards_left"] - np.mean(left)) < 3.2 * np.std(left) / math.sqrt(len(left)) < 0.7


def test_the_ace_of_spades_leaves_the_deck_and_the_rest_keep_their_order():
    shuffled = pyragym.make_game("golf").deal(range(200))["cards"]
    for deck, dealt in zip(shuffled, pyragym.make_game("black-hole").deal(range(200)), strict=True):
        others = [card for card in format_deck(deck).split() if card != "As"]
        assert format_deck(dealt.cards).split() == [*others, "As"]


def test_in_golf_a_queen_goes_on_a_king_and_a_covered_card_waits():
    bottom = dict(zip(range(28, 35), "Q555777", strict=True))
    env = start("golf", deck_with(bottom | {21: "J", 22: "Q", 35: "K"}))
    assert moves(env) == ["draw", "play Q"]
    play(env, "play Q")
    assert moves(env) == ["draw", "play J"]


def test_a_deal_that_allows_no_move_is_an_episode_of_one_step():
    envs = gym.make_vec("pyragym/BlackHole-v0", 500, illegal_action="raise")
    masks = envs.reset(seed=0)[1]["action_mask"]
    is_dead = masks[:, 51] == 1
    assert 5 < is_dead.sum() < 30 and (masks[is_dead].sum(axis=1) == 1).all()
    _, rewards, terminated, _, info = envs.step(masks.argmax(axis=1))
    assert terminated[is_dead].all() and not rewards.any() and not info["illegal_action"].any()
    assert (info["cards_left"][is_dead] == 51).all()


def test_the_cards_beyond_a_short_stock_stay_unseen():
    env = start(
        "o\no", ["9c", "9d", *(card for card in ALL_CARDS if card[0] != "9"), "9h", "9s"], stock=2
    )
    observation, _, terminated, _, _ = play(env, "draw", "draw")
    assert terminated
    assert env.game.encoding("float").split(observation)["unseen"].sum() == 47 / 4
    assert np.count_nonzero(env.game.views(env.batch.states)["cards"]) == 5


def test_a_list_of_levels_is_drawn_from_at_each_reset_and_autoreset():
    layouts, settings = ["o o\n", "o o o\n", GATES], {"observation": "compact", "reward": "shaped"}
    sizes = np.array([2, 3, 17])
    envs = gym.make_vec("pyragym/Level-v0", 64, layout=layouts, stock=[1, 2, 3], **settings)
    observations, info = envs.reset(seed=0)
    split, seen, shaped = pyragym.make_game("level").encoding("compact").split, set(), set()
    is_new = np.ones(64, bool)
    for _ in range(30):
        fields, levels = split(observations[is_new]), envs.deals[is_new] % 3
        assert np.array_equal(np.count_nonzero(fields["layout"], axis=1), sizes[levels])
        assert np.array_equal(fields["stock_size"][:, 0], levels + 1)
        seen |= set(zip(np.flatnonzero(is_new).tolist(), levels.tolist(), strict=True))
        is_new = ~info["action_mask"].any(axis=1)
        observations, rewards, _, _, info = envs.step(info["action_mask"].argmax(axis=1))
        shaped |= set(rewards.tolist())
    assert len(seen) > 150
    assert {0.5 / 2, 0.5 / 3, 0.5 / 17} < shaped


def test_typed_cards_are_for_one_level():
    with pytest.raises(pyragym.UserError, match="one level at a time"):
        pyragym.make_env(EXAMPLES).reset(options={"deck": ALL_CARDS})


@pytest.mark.slow
def test_a_new_level_compiles_nothing():
    def use(level):
        env = pyragym.make_env(level)
        env.step(env.reset(seed=0)[1]["action_mask"].argmax())
        pyragym.evaluate(level, ["greedy", "best", "search", "clairvoyant"], 20)

    use(GATES)
    with event.install_recorder("numba:compile") as recorder:
        use(EXAMPLES / "sea.txt")
    assert recorder.buffer == []


def test_a_level_as_text_and_boxes():
    env = start(" ?   o\no o  o", deck_with(dict(enumerate("K9245A"))), stock=3, render_mode="ansi")
    play(env, "play 2")
    assert env.describe().splitlines() == [
        "  ??      9c",
        "--  4c    5c",
        "",
        "waste 2c   stock 3",
        "gone Ac",
    ]
    assert "│9♣  │" in env.render() and "K" not in env.render()


def test_black_hole_fits_a_terminal_with_every_card_showing():
    env = start("black-hole", ALL_CARDS, render_mode="ansi")
    text = env.render()
    assert max(map(len, text.splitlines())) <= 80
    assert all(f"│{rank}{suit}│" in text for rank in "A23456789TJQK" for suit in "♣♦♥♠")


def test_the_tips_wait_for_a_better_card_only_with_a_whole_stock():
    def draws_past_a_play(stock):
        game = pyragym.make_game("o o o o\n", stock=stock)
        views = game.views(positions(game, 100, "tips"))
        actions = pyragym.make_agent("tips", game).act(views, keys(len(views)))
        return ((actions == 51) & (views["legal"] != 1 << 51)).sum()

    assert draws_past_a_play(47) > 0 == draws_past_a_play(46)


def test_nothing_goes_on_a_dead_king():
    deck = deck_with(dict(zip(range(28, 35), "Q555777", strict=True)) | {35: "K"})
    assert moves(start("golf-strict", deck)) == ["draw"]
    board = (CASES / "dead-king-golf.txt").read_text()
    assert [pyragym.solve(game, deck=board).solvable for game in ("golf", "golf-strict")] == [
        True,
        False,
    ]
    with pytest.raises(pyragym.UserError, match="set one to false"):
        pyragym.make_game("golf-wrap", dead_king=True)


def test_the_line_that_top_names_lies_on_those_above_and_below_it():
    env = pyragym.make_env(CASES / "middle-on-top.txt", observation="compact").unwrapped
    fields = env.game.encoding("compact").split(env.reset(seed=0)[0])
    assert np.flatnonzero(fields["free"]).tolist() == [3, 4, 5]
    assert fields["beneath"][:9].tolist() == [0, 1, 1, 4, 6, 4, 1, 1, 0]
    with pytest.raises(pyragym.UserError, match="line 3: top must name a line of the drawing"):
        pyragym.make_game(" o\no o\ntop: 3\n")
