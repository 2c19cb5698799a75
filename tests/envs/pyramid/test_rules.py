import pytest

from pyragym.envs.pyramid import rules
from support.decks import deck_with, moves, play, start, without_suits

# A bottom row with no king and no pair.
STUCK = dict(zip(range(21, 28), "AAAA222", strict=True))


def clearable_deck():
    """Read from the bottom row up and then down the stock: 24 pairs, and then the four kings."""
    ranks = "AQ" * 4 + "2J" * 4 + "3T" * 4 + "49" * 4 + "58" * 4 + "67" * 4 + "KKKK"
    return deck_with(dict(zip([*range(27, -1, -1), *range(28, 52)], ranks, strict=True)))


def remove_pairs(env, count):
    for _ in range(count):
        result = env.step(next(a for a, name in env.legal_moves().items() if "pair" in name))
    return result


def test_a_lone_king_in_the_waste_wins_the_strict_game():
    env = start("pyramid-covering", clearable_deck())
    assert not remove_pairs(env, 14)[2], "a cleared pyramid is not yet a strict win"
    for _ in range(10):
        play(env, "draw")
        remove_pairs(env, 1)
    play(env, "king K", "king K", "king K", "draw")
    assert moves(env) == ["king K"]
    _, reward, terminated, _, info = play(env, "king K")
    assert (reward, terminated, info["is_success"], info["cards_left"]) == (1, True, True, 0)


def test_the_relaxed_game_is_won_with_the_pyramid():
    env = start("pyramid-covering", clearable_deck(), relaxed=True)
    assert remove_pairs(env, 14)[1:3] == (1, True)


@pytest.mark.parametrize(
    ("ranks", "draws", "action"),
    [
        pytest.param(STUCK | {27: "K"}, 24, rules.DRAW, id="draw from an empty stock"),
        pytest.param(
            STUCK, 0, rules.pair_action(rules.STOCK, rules.WASTE), id="stock with an empty waste"
        ),
        pytest.param(STUCK | {15: "Q"}, 0, rules.FIRST_STACKED, id="a blocked card"),
        pytest.param(STUCK | {27: "K"}, 24, rules.REDEAL, id="redeal with none left"),
    ],
)
def test_impossible_moves_are_masked_and_harmless(ranks, draws, action):
    env = start("pyramid", deck_with(ranks))
    for _ in range(draws):
        play(env, "draw")
    assert not env.action_masks()[action]
    _, reward, terminated, _, info = env.step(action)
    assert (reward, terminated, info["illegal_action"]) == (0, True, True)


def test_unlimited_redeals_end_after_two_idle_passes():
    # A closed stock lets its cards meet only the pyramid, where nothing matches them.
    deck = deck_with(dict(zip(range(21, 52), "AAAA2222333344445555666677778888", strict=False)))
    env = start("pyramid", deck, redeals="unlimited", open_stock=False)
    played = []
    while env.legal_moves():
        ((action, name),) = env.legal_moves().items()
        played.append(name)
        info = env.step(action)[4]
    assert played == ["draw"] * 24 + ["redeal"] + ["draw"] * 24
    assert not info["is_success"]


@pytest.mark.parametrize(("cover", "other"), [(22, 23), (23, 22)])
@pytest.mark.parametrize("allowed", [False, True])
def test_a_covering_pair_needs_the_other_cover_gone(cover, other, allowed):
    deck = deck_with(STUCK | {16: "7", cover: "6", other: "K", 28: "3"})
    env = start("pyramid", deck, covering_pairs=allowed)
    assert "pair 7 6" not in moves(env)
    play(env, "king K")
    assert ("pair 7 6" in moves(env)) == allowed


def test_draw_three_shows_all_three_with_the_last_on_top():
    deck = deck_with(STUCK | {28: "3", 29: "4", 30: "5", 31: "6"})
    env = start("pyramid", deck, draw=3, open_stock=False, observation="compact")
    fields = env.batch.encoding.split(play(env, "draw")[0])
    assert fields["waste"][:4].tolist() == [5, 4, 3, 0]
    assert fields["stock"].tolist() == [14] * 21 + [0] * 3


def test_text():
    env = start("pyramid-redeal", deck_with(STUCK | {28: "9", 29: "Q", 30: "8"}))
    play(env, "draw")
    env.step(next(a for a, name in env.legal_moves().items() if without_suits(name) == "pair A Q"))
    assert env.describe().splitlines() == [
        "            2s",
        "          3c  3d",
        "        3h  3s  4c",
        "      4d  4h  4s  5c",
        "    5d  5h  5s  6c  6d",
        "  6h  6s  7c  7d  7h  7s",
        "--  Ad  Ah  As  2c  2d  2h",
        "",
        "stock 8c (22)   redeals 2",
        "waste 9c",
        "gone Ac Qc",
    ]
