"""Advising on a game that is being played elsewhere, move after move."""

import functools
from collections.abc import Callable

from pyragym.envs.core.card_words import require_card, split_words
from pyragym.envs.errors import UserError
from pyragym.envs.solitaire.position import Position
from pyragym.eval.analysis.advice import Advice
from pyragym.eval.blocks import as_text
from pyragym.terminal import console

_UNDO = ("undo", "u")


def follow(start: Position, advise: Callable[[Position], Advice]) -> None:
    history = [(start, advise(start))]
    console.say(str(history[0][1]))
    console.until_they_leave(lambda: _take_moves(history, advise))


def _take_moves(
    history: list[tuple[Position, Advice]], advise: Callable[[Position], Advice]
) -> None:
    while True:
        position, advice = history[-1]
        prompt = "Your move (Enter for #1), undo or quit:" if advice["moves"] else "undo or quit:"
        read = functools.partial(_read_move, position, advice, can_undo=len(history) > 1)
        action = console.ask_until(prompt, read)
        if action is None:
            history.pop()
        elif after := _name_new_cards(position, position.after(action)):
            history.append((after, advise(after)))
        console.say(f"\n{history[-1][0]}\n\n{as_text(history[-1][1].ranking())}")


def _read_move(position: Position, advice: Advice, answer: str, can_undo: bool) -> int | None:
    if answer.lower() in _UNDO:
        if not can_undo:
            raise UserError("there is no move to undo")
        return None
    moves = position.moves()
    moves.names = {move["action"]: move["move"] for move in advice["moves"]}  # as they are numbered
    return moves.read(answer or "#1")


def _name_new_cards(before: Position, after: Position) -> Position | None:
    """None if the move is taken back instead."""
    drawn = [place for place in reversed(after.waste) if place in before.stock]
    for place in dict.fromkeys([*drawn, *after.in_sight]):
        if after.cards[place] is None:
            if place in after.in_sight:
                where = after.moves().where_is(place)
                prompt = f"Which card is now showing ({where})?"
            else:
                prompt = f"Which was card {drawn.index(place) + 1} of that draw (? if not seen)?"
            named = console.ask_until(prompt, functools.partial(_read_card, after, place))
            if named is None:
                return None
            after = named
    return after


def _read_card(position: Position, place: int, answer: str) -> Position | None:
    words = split_words(answer)
    if answer.lower() in _UNDO:
        return None
    if words == ["?"] and place not in position.in_sight:
        return position
    if len(words) != 1:
        raise UserError("name one card, such as 7 or 7h; or type undo")
    return position.with_card(place, require_card(words[0]))
