"""What has happened at a table, read back from its state."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyragym.envs.drinking import events, rules
from pyragym.envs.drinking.payoffs import capped, title_share
from pyragym.envs.drinking.state import CLAIMS, DRUNK, FLIPS, OUTCOMES, SEATS, STATE, DrinkingState
from pyragym.kit import Array, Endings, kernel, scratch

TITLE_NAMES = {
    "pyramid_king": "Pyramid King",
    "heavy_hitter": "Heavy Hitter",
    "best_liar": "Best Liar",
    "eagle_eye": "Eagle Eye",
}
QUICK_TITLES = ("pyramid_king", "heavy_hitter")  # the other two need bluffing


class Penalty(NamedTuple):
    giver: int | None  # on a take row nobody gives it
    drinker: int
    due: int  # before the cap


class Turn(NamedTuple):
    """What one seat did on a flip: a chance to claim, or the counting of its matches."""

    flip: int
    seat: int
    outcome: str  # passed, open, called, drunk, proved or caught; or matched
    penalties: Sequence[Penalty] = ()
    target: int | None = None
    slot: int | None = None
    shown: int | None = None  # a card
    lacked: bool = False  # of other seats, known only at the final reveal
    matches: int = 0


def turns(state: DrinkingState, first_flip: int = 0) -> list[Turn]:
    """All that has happened from that flip on, in order. Whatever tells of the past reads this."""
    flips, gifts = slice(first_flip, state.flip + 1), _gifts(state) if state.quick else Counter()
    found = []
    for index, seat in np.argwhere(state.matches[flips]).tolist():
        flip = first_flip + index
        matches, row = int(state.matches[flip, seat]), rules.row_of(state, flip)
        given = [Penalty(seat, key[2], n) for key, n in gifts.items() if key[:2] == (flip, seat)]
        taken = [Penalty(None, seat, matches * row)] if rules.is_take_row(state, row) else []
        found.append(Turn(flip, seat, "matched", given + taken, matches=matches))
    claims = np.argwhere(state.outcomes[flips]).tolist()
    found += [_claim(state, first_flip + index, seat, claim) for index, seat, claim in claims]
    return sorted(found, key=lambda turn: turn.flip)


def _claim(state: DrinkingState, flip: int, seat: int, claim: int) -> Turn:
    entry = flip, seat, claim
    outcome, lacked = OUTCOMES[state["outcomes"][entry]], bool(state["lacked"][entry])
    if outcome == "passed":
        return Turn(flip, seat, outcome, lacked=lacked)
    target, shown = int(state["targets"][entry]), int(state["shown"][entry]) or None
    row = rules.row_of(state, flip)
    penalties = {
        "drunk": [Penalty(seat, target, row)],
        "proved": [Penalty(seat, target, 2 * capped(state, row))],
        "caught": [Penalty(target, seat, 2 * capped(state, row))],
    }
    slot = int(state["slots"][entry]) if shown else None
    return Turn(flip, seat, outcome, penalties.get(outcome, ()), target, slot, shown, lacked)


def _gifts(state: DrinkingState) -> Counter[tuple[int, int, int]]:
    """The sips of quick mode, by (flip, giver, drinker)."""
    found, flip = Counter[tuple[int, int, int]](), -1
    for token in state.events[: state.event_count].tolist():
        flip += events.FLIP <= token < events.PASS
        if events.GIVE <= token < events.CONTINUE:
            found[flip, *divmod(token - events.GIVE, SEATS)] += 1
    return found


@kernel
def _write_ending(state: DrinkingState, row: int, totals: Array, titles: Array) -> None:
    """A forfeited game awards no title."""
    bluffs_that_worked = scratch(SEATS, np.int16)
    for seat in range(state.players):
        totals[0, row, seat], totals[1, row, seat] = state.given[seat], state.drunk[seat]
        for flip in range(FLIPS):
            for claim in range(CLAIMS):
                was_drunk = state.outcomes[flip, seat, claim] == DRUNK
                bluffs_that_worked[seat] += was_drunk * state.lacked[flip, seat, claim]
    for seat in range(0 if state.forfeited else state.players):
        titles[0, row, seat] = title_share(state.given, seat) > 0
        titles[1, row, seat] = title_share(state.drunk, seat) > 0
        titles[2, row, seat] = title_share(bluffs_that_worked, seat) > 0
        titles[3, row, seat] = title_share(state.calls_won, seat) > 0


endings = Endings(("given", "drunk"), tuple(TITLE_NAMES), _write_ending)


def title_holders(view: DrinkingState) -> dict[str, list[int]]:
    """At the end, the seats that share each title of this mode."""
    flags = endings(np.array([view], STATE))
    keys = QUICK_TITLES if view.quick else TITLE_NAMES
    return {key: np.flatnonzero(flags[key][0]).tolist() for key in keys}
