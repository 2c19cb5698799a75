"""Moves that are made by picking cards on a screen."""

import pytest

import pyragym
from pyragym.envs.drawing import scene_of
from pyragym.envs.notation.decks import parse_deck
from support.decks import deck_with
from support.games import SOLITAIRES, keys, positions


@pytest.mark.parametrize("preset", SOLITAIRES)
def test_every_legal_move_can_be_picked_among_the_cards_of_the_scene(preset):
    game = pyragym.make_game(preset)
    states = positions(game, deals=2)
    for row in range(len(states)):
        state = states[row : row + 1]
        moves = game.moves(game.views(state)[0])
        sprites = {sprite.place: sprite.card for sprite in scene_of(game, state, 0).sprites}
        for action, places in moves.places.items():
            assert all(sprites[place] == state[0].cards[place] for place in places)
            picked = [*places, moves.targets[action]] if moves.are_dragged else places[::-1]
            assert not places or moves.pick(picked) == [action]


def moves_of(preset, cards, **rules):
    game = pyragym.make_game(preset, **rules)
    state = game.deal_decks(parse_deck(deck_with(cards))[None], keys(1))
    return game.moves(game.views(state)[0])


PYRAMID = dict(zip(range(20, 29), "6" + "75222333", strict=True))
TRIPEAKS = {18: "9", 19: "5", 28: "4"}


def test_the_stock_draws_unless_its_card_can_go_alone():
    plain, king = moves_of("pyramid", PYRAMID), moves_of("pyramid", PYRAMID | {28: "K"})
    assert plain.names[plain.pick([28])[0]] == "draw"
    assert king.names[king.pick([28])[0]].startswith("king")


@pytest.mark.parametrize(
    ("preset", "rules", "places", "reason"),
    [
        ("pyramid", {}, [21], "no 6 is in reach, to make 13 with 7"),
        ("pyramid", {}, [21, 22], "total 12, not 13"),
        ("pyramid", {}, [21, 20], "6. is still covered"),
        ("pyramid", {"open_stock": False}, [21, 28], "only a card that lies face up"),
        ("tripeaks", {}, [18], "9. does not go on a 4"),
        ("tripeaks", {}, [0], "only a card that lies face up"),
        ("tripeaks", {}, [28], "that is the waste"),
        ("tripeaks", {"must_remove": True}, [29], "must go before a draw"),
    ],
)
def test_a_wrong_pick_is_explained(preset, rules, places, reason):
    moves = moves_of(preset, PYRAMID if preset == "pyramid" else TRIPEAKS, **rules)
    with pytest.raises(pyragym.UserError, match=reason):
        moves.pick(places)
