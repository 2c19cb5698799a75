"""Klondike's moves as people give them, and the table as they see it."""

import pytest

import pyragym
from pyragym.envs.core.scene import CARD_HEIGHT, CARD_WIDTH
from pyragym.envs.drawing import scene_of
from pyragym.envs.klondike.appearance import FIRST_FOUNDATION, FIRST_PILE
from support.games import positions
from support.klondike_model import dealt, play

TOPS = [0, 2, 5, 9, 14, 20, 27]  # their places


def moves_of(env):
    return env.game.moves(env.view().state)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("7h", "move 7h to 8s"),
        ("7H 8s", "move 7h to 8s"),
        ("move 7 of hearts onto the 8♠", "move 7h to 8s"),
        ("home Ac", "home Ac"),
        ("ac to foundation", "home Ac"),
        ("Ac 2d", "move Ac to 2d"),
        ("move ac", "move Ac to 2d"),
        ("d", "draw"),
    ],
)
def test_a_typed_move_is_read(text, name):
    moves = moves_of(dealt("8s Ac 7h 8c 2d 3h 3s"))
    assert moves.names[moves.read(text)] == name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ac", "could be #1 home Ac or #"),
        ("7h 8c", "no legal move takes 7h to 8c"),
        ("home 7h", "no legal move takes 7h"),
        ("redeal", "needs an empty stock"),
        ("jump", "is no move"),
    ],
)
def test_a_doubtful_move_is_refused(text, message):
    with pytest.raises(pyragym.UserError, match=message):
        moves_of(dealt("8s Ac 7h 8c 2d 3h 3s")).read(text)


def test_a_tap_prefers_the_foundation_and_a_drag_chooses():
    moves = moves_of(dealt("8s Ac 7h 8c 2d 3h 3s"))

    def picked(*places):
        return [moves.names[action] for action in moves.pick(places)]

    assert picked(TOPS[1]) == picked(TOPS[1], FIRST_FOUNDATION + 3) == ["home Ac"]
    assert picked(TOPS[1], TOPS[4]) == ["move Ac to 2d"]
    assert picked(TOPS[2], TOPS[3] - 1) == ["move 7h to 8s"] * 2
    assert picked(30) == ["draw"]
    for places, message in [
        ([TOPS[2], TOPS[5]], "7h does not go there"),
        ([TOPS[2], TOPS[2]], "7h does not go there"),
        ([TOPS[5]], "3h fits nowhere"),
        ([1], "face up"),
        ([99], "face up"),
    ]:
        with pytest.raises(pyragym.UserError, match=message):
            moves.pick(places)


def test_a_king_is_dragged_to_any_empty_pile():
    env = dealt("Ac 2c Kh 3d 9d 3h 3s", beneath={1: "3c"})
    for name in ("home Ac", "home 2c", "home 3c"):
        play(env, name)
    for action in moves_of(env).pick([TOPS[2], FIRST_PILE + 1]):
        env.step(action)
    assert [card.name for card in env.view().piles[1]] == ["Kh"]


def test_a_game_finishes_itself_only_with_every_card_turned_up_and_only_to_win():
    env, finished = pyragym.make_env("klondike-classic").unwrapped, 0
    env.reset(options={"deal": 1})
    for action in pyragym.solve(env).actions:
        if finish := moves_of(env).finish():
            assert all(card.rank for pile in env.view().piles for card in pile)
            world = env.view().sample(0)
            assert [world.step(each) for each in finish][-1].payoffs == [1]
            finished += 1
        env.step(action)
    assert finished > 10


@pytest.mark.parametrize("preset", ["klondike", "klondike-classic"])
def test_every_card_in_sight_is_drawn_once_and_within_the_scene(preset):
    game = pyragym.make_game(preset)
    states = positions(game, 6, "best")
    for row in range(0, len(states), 3):
        scene = scene_of(game, states[row : row + 1], 0)
        faces = [sprite.card for sprite in scene.sprites if sprite.card > 0]
        assert len(set(faces)) == len(faces) >= 7 - sum(states[row]["runs"] == 0)
        assert max(sprite.y for sprite in scene.sprites) + CARD_HEIGHT <= scene.height
        assert max(sprite.x for sprite in scene.sprites) + CARD_WIDTH <= scene.width


def test_a_view_names_the_piles_and_what_a_move_frees():
    env = dealt("8s Ac 7h 8c 2d 3h 3s", "klondike")
    play(env, "move 7h to 8s")
    play(env, "home Ac")
    view = env.view()
    (across,) = [move for move in view.moves if move.name == "move 7h to 8c"]
    assert ([*map(str, across.cards)], [*map(str, across.frees)]) == (["7h"], ["8s"])
    assert [card.name for card in view.piles[3]] == ["??", "??", "??", "8c"]
    assert [len(cards) for cards in (*view.foundations, view.stock)] == [1, 0, 0, 0, 24]
    assert view.in_reach == view.stock[2::3] and view.idle_moves_left == 20
