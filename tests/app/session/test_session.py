"""A session by itself, as a face other than the terminal would use it."""

import pytest

import pyragym
from pyragym.envs.notation.replays import read_replays
from pyragym.session.opening import open_session

pytestmark = pytest.mark.usefixtures("here")


def first_legal(session):
    return session.game.masks(session.view()).argmax()


def test_a_solitaire_is_played_undone_and_saved_without_a_word(capsys):
    session = open_session("tripeaks", [], [], deal="3", save="games")
    with pytest.raises(pyragym.UserError, match="no move to undo"):
        session.undo()
    while not session.is_over:
        session.play(first_legal(session))
    finished = session.replay
    session.save(), session.undo(), session.save()
    assert [game.moves for game in read_replays("games")] == [finished.moves, finished.moves[:-1]]
    assert not session.is_over and capsys.readouterr().out == ""


def test_an_illegal_turn_changes_nothing():
    session = open_session("tripeaks", [], [], deal="3")
    with pytest.raises(pyragym.UserError, match="not legal"):
        session.play(28, 0)
    assert session.replay.moves == ()


def test_at_a_table_each_hand_is_handed_out_once_and_only_people_are_waited_for():
    session = open_session("drinking-bluff", [], ["agent:liar", "Ann", "Bob"], seed=0)
    secrets = session.secrets()
    assert [(each.seat, len(each.scene.sprites)) for each in secrets] == [(1, 4), (2, 4)]
    turns = set()
    while session.play_other_turns() or not session.is_over:
        turns.add(session.seat)
        session.play(first_legal(session))
        assert not session.secrets() and not session.can_undo
    assert turns == {1, 2} and sum(session.replay.payoffs) == 0


@pytest.mark.slow
def test_a_hints_move_and_its_chance_come_from_one_player():
    session = open_session("tripeaks", [], [], deal="3")
    search, hint = pyragym.make_agent("search", "tripeaks"), session.hint()
    chance = search.action_values(session.view())[0, hint.action]
    assert hint.text.endswith(f"with a {chance:.1%} chance of winning (an estimate)")

    session = open_session("golf-wrap", ["stock=8"], [], deal="3")
    move, chance = max(
        pyragym.solve("golf-wrap", deal=3, fair=True, stock=8).chances.items(), key=lambda x: x[1]
    )
    assert session.hint().text == f"{move}, with a {chance:.1%} chance of winning (exactly)"
