"""Moves of the drinking game as people type them. Players and slots count from 1."""

import re
from collections.abc import Sequence

from pyragym.envs.drinking import payoffs, rules
from pyragym.envs.drinking.state import (
    CALL,
    CLAIMING,
    DRINK,
    FIRST_CLAIM,
    FIRST_GIVE,
    FIRST_SHOW,
    PASS,
    RESPONDING,
    SHOWING,
    DrinkingState,
)
from pyragym.envs.drinking.text import Narrator, describe_action
from pyragym.envs.errors import did_you_mean
from pyragym.kit import RANK_NAMES, Array, UserError, bit_indices


def prompt(view: DrinkingState, names: Sequence[str]) -> str:
    me, rank = names[view.seat], RANK_NAMES[rules.flipped_rank(view)].replace("T", "10")
    narrator = Narrator(view, names)
    if view.phase == CLAIMING:
        which = "a second" if view.claim else "the"
        return f"{me}: pass, or claim {which} {rank} against whom?"
    if view.phase == RESPONDING:
        accept = "accept" if view.points else "drink"
        risk = narrator.sips(2 * payoffs.stake(view))
        return f"{me}: {accept} {narrator.sips(view.row)}, or call for {risk}?"
    if view.phase == SHOWING:
        return f"{me}: which slot holds the {rank}? ({', '.join(_slots(view))})"
    return f"{me}: hand out {narrator.sips(view.sips_left)} to whom? (NAME, or NAME 2, NAME 1)"


def tell_chances(view: DrinkingState, names: Sequence[str], chances: Array) -> str:
    """Such as "call 60% of the time, drink 40%". A move that rounds to 0% is left out."""
    actions = sorted(bit_indices(view.legal), key=lambda action: -chances[action])
    first, *others = (
        f"{tell_move(view, names, action)} {chances[action]:.0%}"
        for action in actions
        if chances[action] > 0.005
    )
    return ", ".join([f"{first} of the time", *others])


def tell_move(view: DrinkingState, names: Sequence[str], action: int) -> str:
    kind, target, slot = describe_action(view, action)
    if target is not None:
        return f"{'claim against' if kind == 'claim' else 'give one to'} {names[target]}"
    if slot is not None:
        return f"show slot {slot + 1}"
    return "accept" if action == DRINK and view.points else kind


def read_actions(view: DrinkingState, names: Sequence[str], answer: str) -> list[int]:
    word = answer.casefold()
    if view.phase == CLAIMING:
        if word in ("pass", "p") and (word == "pass" or not _players_like(view, names, word)):
            return [PASS]
        name = answer if _players_like(view, names, word) else re.sub(r"(?i)^claim\s+", "", answer)
        return [FIRST_CLAIM + _steps_to(view, names, name, "pass") - 1]
    if view.phase == RESPONDING:
        for choice, action in (("drink", DRINK), ("accept", DRINK), ("call", CALL)):
            if word and choice.startswith(word):
                return [action]
        raise UserError(f"type {'accept' if view.points else 'drink'} or call")
    if view.phase == SHOWING:
        slot = word.removeprefix("show").strip()
        if slot not in _slots(view):
            raise UserError(f"type the number of a slot: {', '.join(_slots(view))}")
        return [FIRST_SHOW + int(slot) - 1]
    return _read_gifts(view, names, answer)


def _slots(view: DrinkingState) -> list[str]:
    return [str(action - FIRST_SHOW + 1) for action in bit_indices(view.legal)]


def _read_gifts(view: DrinkingState, names: Sequence[str], answer: str) -> list[int]:
    actions, folded = [], [name.casefold() for name in names]
    for part in [answer] if answer.casefold() in folded else answer.split(","):
        name, sips = part.strip(), 1
        counted = re.fullmatch(r"(.*\S)\s++([0-9]{1,2})", name)
        if counted and name.casefold() not in folded:
            name, sips = counted[1], int(counted[2])
        actions += [FIRST_GIVE + _steps_to(view, names, name) - 1] * sips
    if not 1 <= len(actions) <= view.sips_left:
        raise UserError(f"that is {len(actions)}, and you have {view.sips_left} to hand out")
    return actions


def _players_like(view: DrinkingState, names: Sequence[str], word: str) -> list[int]:
    """A whole name wins over a seat's number, and that over the start of another's name."""
    folded = [name.casefold() for name in names]
    for spellings in (folded, [str(seat + 1) for seat in range(len(names))]):
        if word in spellings:
            return [spellings.index(word)]
    return [s for s, name in enumerate(folded) if word and name.startswith(word) and s != view.seat]


def _steps_to(view: DrinkingState, names: Sequence[str], given: str, *also: str) -> int:
    seats = _players_like(view, names, given.strip().casefold())
    others = [name for seat, name in enumerate(names) if seat != view.seat]
    if seats == [view.seat]:
        raise UserError(f"that is you; name one of {', '.join(others)}")
    if len(seats) > 1:
        raise UserError(f"that could be {' or '.join(names[seat] for seat in seats)}")
    if not seats:
        choices = [*also, *others]
        raise UserError(
            f"nobody is called {given[:40]!r}{did_you_mean(given, choices)} "
            f"(choices: {', '.join(choices)})"
        )
    return (seats[0] - int(view.seat)) % len(names)
