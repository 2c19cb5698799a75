import pytest

from pyragym.envs.compiled.simd import FACE_DOWN
from support.decks import deck_with, moves, play, start
from support.solitaire_models import TriPeaksModel

DRAW = 28
BOTTOM_ROW = dict(zip(range(18, 28), "5555777799", strict=True))


@pytest.mark.parametrize(("free", "waste"), ["AK", "KA"])
@pytest.mark.parametrize("wrap", [False, True])
def test_wrap_joins_king_and_ace_both_ways(free, waste, wrap):
    env = start("tripeaks", deck_with(BOTTOM_ROW | {18: free, 28: waste}), wrap=wrap)
    assert moves(env) == ["draw"] + [f"play {free}"] * wrap


def everything_on(slot):
    if slot >= 18:
        return {slot}
    cover = TriPeaksModel.FIRST_COVER[slot]
    return {slot} | everything_on(cover) | everything_on(cover + 1)


@pytest.mark.parametrize("slot", range(18))
@pytest.mark.parametrize("side", [0, 1])
def test_a_card_with_one_cover_left_stays_face_down(slot, side):
    order = sorted(everything_on(TriPeaksModel.FIRST_COVER[slot] + side), reverse=True)
    # One rising run, which the card under test would carry on.
    deck = deck_with(dict(zip([28, *order, slot], "A2345678", strict=False)))
    env = start("tripeaks", deck, observation="compact")
    for cover in order:
        observation, _, terminated, _, info = env.step(cover)
        assert not terminated
    assert observation[slot] == FACE_DOWN
    assert not info["action_mask"][slot]
    assert env.step(slot)[4]["illegal_action"]


def test_the_last_play_turns_a_card_that_fits_nothing():
    bottom = dict(zip(range(18, 28), "3277779999", strict=True))
    env = start("tripeaks", deck_with(bottom | {9: "J", 28: "4", 51: "A"}))
    play(env, "play 3", *["draw"] * 23)
    assert moves(env) == ["play 2"], "a run goes on after the last draw, and no draw is left"
    _, reward, terminated, _, info = play(env, "play 2")
    assert (reward, terminated, info["is_success"], info["cards_left"]) == (0, True, False, 26)


def test_a_draw_from_an_empty_stock_is_masked_and_harmless():
    env = start("tripeaks", deck_with(BOTTOM_ROW | {51: "6"}))
    info = play(env, *["draw"] * 23)[4]
    assert not info["action_mask"][DRAW]
    assert env.step(DRAW)[4]["illegal_action"]


def test_must_remove_forbids_a_draw_while_a_card_fits():
    deck = deck_with(BOTTOM_ROW | {18: "2", 28: "A"})
    assert moves(start("tripeaks", deck)) == ["draw", "play 2"]
    assert moves(start("tripeaks", deck, must_remove=True)) == ["play 2"]


def test_text():
    env = start("tripeaks", deck_with(BOTTOM_ROW | {18: "2", 19: "3", 28: "A"}))
    play(env, "play 2", "play 3")
    assert env.describe().splitlines() == [
        "      ??          ??          ??",
        "    ??  ??      ??  ??      ??  ??",
        "  4c  ??  ??  ??  ??  ??  ??  ??  ??",
        "--  --  5c  5d  7c  7d  7h  7s  9c  9d",
        "",
        "waste 3c   stock 23",
        "gone Ac 2c",
    ]
