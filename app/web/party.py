"""The steps of a game at a table, with one screen that everybody can reach.

People speak up in any order. The rules still get their moves in seat order.
"""

from collections.abc import Sequence
from dataclasses import replace

from pyragym.envs.core.table_game import Event, Floor
from pyragym.envs.errors import UserError
from pyragym.web.saved_game import SavedGame, Seated

# Secrets


def open_secret(saved: SavedGame) -> SavedGame:
    return saved.noting(openings=[*saved.notes.openings, _due_secret(saved)])


def times_opened(saved: SavedGame) -> int:
    return saved.notes.openings.count(_due_secret(saved))


def hide_secret(saved: SavedGame, agents: Seated) -> SavedGame:
    _due_secret(saved)
    hidden = saved.noting(secrets_seen=saved.notes.secrets_seen + 1)
    return _up_to_the_claim(after_other_turns(hidden, agents), agents)


def _due_secret(saved: SavedGame) -> tuple[int, int]:
    if saved.secret is None:
        raise UserError("no cards are being shown")
    return saved.secret.seat, len(saved.replay.moves)


# Answers


def answer(saved: SavedGame, actions: Sequence[int], agents: Seated) -> SavedGame:
    question = saved.tabletop.question
    if saved.secret or question is None:
        raise UserError("it is nobody's turn just now")
    if len(actions) != question.count:
        raise UserError(f"that adds up to {len(actions)}, and it must be {question.count}")
    return _answered(saved, _up_to_the_claim(_play(saved, actions, agents), agents))


def claim(saved: SavedGame, seat: int, action: int, agents: Seated) -> SavedGame:
    """The people before that seat pass, and the agents before it have their turns."""
    questions = floor.questions if (floor := _floor(saved)) else []
    offered = [(each.seat, choice.action) for each in questions for choice in each.choices]
    if (seat, action) not in offered or seat not in saved.replay.people:
        raise UserError("that claim cannot be made just now")
    return _answered(saved, _up_to_the_claim(saved.noting(claim=(seat, action)), agents))


def next_card(saved: SavedGame, agents: Seated) -> SavedGame:
    """Whoever has not spoken up passes. If an agent then claims, the table hears that first."""
    if saved.secret or (saved.tabletop.next_flip is None and not _floor(saved)):
        raise UserError("it is not time to turn a card")
    passed = saved
    while (floor := _floor(passed)) and _news(passed) == _news(saved):
        passed = _play(passed, [floor.pass_action], agents)
    if passed.tabletop.next_flip is None or _news(passed) != _news(saved):
        return _answered(saved, passed)
    return passed.noting(turned=saved.notes.turned + 1, answers=[])


def take_back(saved: SavedGame) -> SavedGame:
    if not saved.notes.answers:
        raise UserError("nothing can be taken back, as a card has been shown since")
    *earlier, move = saved.notes.answers
    back = replace(saved, replay=saved.replay.with_moves(saved.replay.moves[:move]))
    return back.noting(answers=earlier, claim=None, secrets_seen=len(back.session().secrets()))


def after_other_turns(saved: SavedGame, agents: Seated) -> SavedGame:
    if saved.secret:
        return saved
    session = saved.session(agents)
    session.play_other_turns()
    return replace(saved, replay=session.replay)


def _play(saved: SavedGame, actions: Sequence[int], agents: Seated) -> SavedGame:
    played = replace(saved, replay=saved.replay.then(*actions))
    return after_other_turns(played.noting(secrets_seen=0), agents)


def _up_to_the_claim(saved: SavedGame, agents: Seated) -> SavedGame:
    """It stops early if an agent claims against a person, and goes on after their answer."""
    while saved.notes.claim and (floor := _floor(saved)):
        seat, action = saved.notes.claim
        if saved.tabletop.mover == seat:
            return _play(saved.noting(claim=None), [action], agents)
        saved = _play(saved, [floor.pass_action], agents)
    return saved


def _answered(before: SavedGame, after: SavedGame) -> SavedGame:
    """An answer can be taken back, unless it led to a card being shown."""
    then, now = (sum(bool(event.showdown) for event in _news(each)) for each in (before, after))
    answers = [*before.notes.answers, len(before.replay.moves)]
    return after.noting(answers=[] if now > then or after.is_over else answers)


def _floor(saved: SavedGame) -> Floor | None:
    return None if saved.secret else saved.tabletop.floor


def _news(saved: SavedGame) -> list[Event]:
    return [event for flip in saved.tabletop.flips[-1:] for event in flip.events]
