"""A table as text, from one seat."""

import numpy as np

from pyragym.envs.cards import RANK_NAMES, card_name, format_deck, rank_of
from pyragym.envs.drinking import history, payoffs, rules
from pyragym.envs.drinking.state import (
    CONTINUE,
    DRINK,
    FIRST_CLAIM,
    FIRST_GIVE,
    FIRST_SHOW,
    OVER,
    PASS,
    PHASES,
)
from pyragym.envs.jit import State


def draw(view: State) -> str:
    """The pyramid, the seats, and the last two flips; at the end, the final reveal."""
    is_over = view.phase == OVER
    flips = range(0 if is_over else max(view.flip - 1, 0), view.flip + 1)
    events = [line for flip in flips for line in _flip(view, flip)]
    closing = _ending(view) if is_over else [_prompt(view)]
    return "\n".join([*_pyramid(view), "", *_seats(view), "", *events, "", *closing])


def action_name(view: State, action: int) -> str:
    """The name of a legal action, with seats by their own numbers."""
    kind, target, slot = describe_action(view, action)
    return " ".join(str(part) for part in (kind, target, slot) if part is not None)


def describe_action(view: State, action: int) -> tuple[str, int | None, int | None]:
    """An action's kind, the seat that it names, and the slot that it shows."""
    seat = int(view.seat)
    if action in (PASS, CONTINUE):
        return "pass" if action == PASS else "continue", None, None
    if action < DRINK:
        return "claim", rules.seat_after(view, seat, action - FIRST_CLAIM + 1), None
    if action < FIRST_SHOW:
        return "drink" if action == DRINK else "call", None, None
    if action < FIRST_GIVE:
        return "show", None, action - FIRST_SHOW
    return "give", rules.seat_after(view, seat, action - FIRST_GIVE + 1), None


def _pyramid(view: State) -> list[str]:
    lines = []
    for row in range(view.rows, 0, -1):
        flips = [f for f in range(payoffs.flip_count(view)) if rules.row_of(view, f) == row]
        cards = "  ".join(card_name(card) for card in view.pyramid[flips])
        take = "  (take)" if rules.is_take_row(view, row) else ""
        lines.append(f"row {row}  {'  ' * (row - 1)}{cards}{take}")
    return lines


def _seats(view: State) -> list[str]:
    lines = []
    for seat in range(view.players):
        if view.phase == OVER:
            cards = view.hands[seat]
        else:
            cards = view.pictures[seat] if seat == view.viewer else view.last_shown[seat]
        drunk = f"{view.drunk[seat]} points" if view.points else f"drank {view.drunk[seat]}"
        you = "  (you)" if seat == view.viewer else ""
        hand = format_deck(cards[: view.hand])
        lines.append(f"seat {seat}  {hand}  gave {view.given[seat]}, {drunk}{you}")
    return lines


def _flip(view: State, flip: int) -> list[str]:
    row = rules.row_of(view, flip)
    lines = []
    for seat in np.flatnonzero(view.matches[flip]).tolist():
        matches = int(view.matches[flip, seat])
        if rules.is_take_row(view, row):
            lines.append(f"seat {seat} holds {matches}: {_penalty(view, seat, matches * row)}")
        else:
            lines.append(f"seat {seat} holds {matches} and hands out {_sips(view, matches * row)}")
    for turn in history.turns(view):
        if turn.flip == flip and turn.target is not None:
            lines.append(_claim(view, turn, turn.target, row))
    return [f"{card_name(view.pyramid[flip])} on row {row}", *(f"  {line}" for line in lines)]


def _claim(view: State, turn: history.Turn, target: int, row: int) -> str:
    rank = RANK_NAMES[rank_of(view.pyramid[turn.flip])]
    line = f"seat {turn.seat} claims {rank} against seat {target}"
    if turn.outcome == "drunk":
        return f"{line}: {_penalty(view, target, row)}" + " [a bluff that worked]" * turn.lacked
    if turn.shown is None:
        return line + ", who calls" * (turn.outcome == "called")
    loser = target if turn.outcome == "proved" else turn.seat
    penalty = _penalty(view, loser, 2 * payoffs.capped(view, row))
    had_it = bool(view.phase == OVER) and turn.outcome == "caught" and not turn.lacked
    shown = f"slot {turn.slot} is {card_name(turn.shown)}"
    return f"{line}, who calls; {shown}: {penalty}" + " [had it, wrong slot]" * had_it


def _sips(view: State, sips: int) -> str:
    paid = payoffs.capped(view, sips)
    unit = (" point" if paid == 1 else " points") if view.points else ""
    return f"{paid}{unit}" + (f" ({sips}, capped at {paid})" if paid < sips else "")


def _penalty(view: State, seat: int, sips: int) -> str:
    return f"seat {seat} {'+' if view.points else 'drinks '}{_sips(view, sips)}"


def _prompt(view: State) -> str:
    left = f" ({view.sips_left} left)" if view.sips_left else ""
    return f"seat {view.seat} to {PHASES[view.phase]}{left}"


def _ending(view: State) -> list[str]:
    if view.forfeited:
        return [f"seat {view.seat} ended the game with an illegal action"]
    endings = history.endings(np.array([view], view.dtype))
    holders = {name: np.flatnonzero(endings[key][0]) for key, name in history.TITLE_NAMES.items()}
    lines = [
        f"{name}: {', '.join(f'seat {seat}' for seat in seats)}"
        for name, seats in holders.items()
        if len(seats)
    ]
    return lines or ["no titles"]
