"""The state of a table, and the numbering of its actions."""

from typing import Annotated

import numpy as np

from pyragym.envs.core.state import MOST_SEATS, dtype_of
from pyragym.kit import Array, Bool, Int8, Int16, Key, TableState

SEATS, SLOTS, FLIPS, CLAIMS = MOST_SEATS, 4, 15, 2  # the most of each
RECEIVED = SLOTS + FLIPS * CLAIMS  # the most cards that one seat can be dealt and then draw
# Room for 673 events, rounded up to whole vectors. A flip is one, and it can add five for each seat
# and one more for each of its three possible proofs. Eight seats can draw 13 cards in all.
EVENTS = 704

# Other seats are counted from the actor's: FIRST_CLAIM names the next seat, and so on round.
PASS = 0
FIRST_CLAIM = 1
DRINK = FIRST_CLAIM + SEATS - 1
CALL = DRINK + 1
FIRST_SHOW = CALL + 1
FIRST_GIVE = FIRST_SHOW + SLOTS
CONTINUE = FIRST_GIVE + SEATS - 1
ACTIONS = CONTINUE + 1

PHASES = ("claim", "respond", "show", "give", "continue")
CLAIMING, RESPONDING, SHOWING, GIVING, CONTINUING, OVER = range(len(PHASES) + 1)

OBJECTIVES = ("net", "sober", "titles")
NET, SOBER, TITLES = range(len(OBJECTIVES))

# What became of a seat's chance to claim. OPEN and CALLED last only until the claim is settled.
OUTCOMES = ("none", "passed", "open", "called", "drunk", "proved", "caught")
NO_TURN, PASSED, OPEN, CALLED, DRUNK, PROVED, CAUGHT = range(len(OUTCOMES))


class DrinkingState(TableState):
    # The options.
    recall: Annotated[Array, np.float32, (SEATS,)]
    quick: Bool
    hand: Int8
    rows: Int8
    cap: Int8
    give_take: Bool
    points: Bool
    objective: Int8
    claims_per_card: Int8
    replace_shown: Bool
    ranks: Int8  # the deck in use has this many ranks,
    copies: Int8  # and this many cards of each

    # The turn.
    flip: Int8  # counted from 0
    row: Int8  # counted from 1
    phase: Int8
    turn: Int8  # the seat that is claiming or giving; `seat` may be the one responding
    claim: Int8  # 0 for that seat's first claim on this flip, 1 for its second
    target: Int8
    shown_slots: Int8  # a bit for each slot that the claimer may not show again
    replaced: Int8  # cards that the claimer proved on this flip, and then replaced
    sips_left: Int8  # to hand out, in quick mode
    reserve: Int8  # the place in `cards` of the reserve's top card
    viewer: Int8  # in a view: whose it is
    event_count: Int16
    decided: Int16  # a bit for each seat that has had a decision
    paid: Annotated[Array, np.int16, (SEATS,)]  # what each seat's rewards add up to so far

    # What everyone has seen.
    given: Annotated[Array, np.int16, (SEATS,)]
    drunk: Annotated[Array, np.int16, (SEATS,)]
    sips: Annotated[Array, np.int16, (SEATS, SEATS)]  # [giver, drinker]
    claims: Annotated[Array, np.int16, (SEATS,)]
    passes: Annotated[Array, np.int16, (SEATS,)]
    proofs: Annotated[Array, np.int16, (SEATS,)]
    times_caught: Annotated[Array, np.int16, (SEATS,)]
    responses: Annotated[Array, np.int16, (SEATS,)]
    calls: Annotated[Array, np.int16, (SEATS,)]
    calls_won: Annotated[Array, np.int16, (SEATS,)]
    last_shown: Annotated[Array, np.int8, (SEATS, SLOTS)]  # the card last seen in each slot
    # By rank, from 1.
    flipped: Annotated[Array, np.int8, (14,)]
    discarded: Annotated[Array, np.int8, (14,)]
    counted: Annotated[
        Array, np.int8, (14,)
    ]  # 1 once a take row has made everyone's matches public
    known_held: Annotated[Array, np.int8, (SEATS, 14)]  # at least this many, for all to see
    claimed: Annotated[Array, np.int8, (SEATS, 14)]
    passed: Annotated[
        Array, np.int8, (SEATS, 14)
    ]  # on a first claim only: passing a second says little
    caught: Annotated[Array, np.int8, (SEATS, 14)]

    # The secrets.
    pyramid: Annotated[Array, np.int8, (FLIPS,)]  # in flip order
    hands: Annotated[Array, np.int8, (SEATS, SLOTS)]  # the real order
    pictures: Annotated[Array, np.int8, (SEATS, SLOTS)]  # the order that each player remembers
    luck: Annotated[Key, np.uint64]  # the key for slips of memory

    # The whole history. It is most of the bytes and no step reads it, so it stands last, out of
    # the cache's way.
    matches: Annotated[Array, np.int8, (FLIPS, SEATS)]  # in quick mode and on take rows
    outcomes: Annotated[Array, np.int8, (FLIPS, SEATS, CLAIMS)]
    targets: Annotated[Array, np.int8, (FLIPS, SEATS, CLAIMS)]
    slots: Annotated[Array, np.int8, (FLIPS, SEATS, CLAIMS)]
    shown: Annotated[Array, np.int8, (FLIPS, SEATS, CLAIMS)]
    events: Annotated[Array, np.uint8, (EVENTS,)]  # all of that again, in order, as tokens
    # Each seat's secrets: 1 where a claim was, or would have been, false; and its cards in the
    # order that they came.
    lacked: Annotated[Array, np.int8, (FLIPS, SEATS, CLAIMS)]
    received: Annotated[Array, np.int8, (SEATS, RECEIVED)]


STATE = dtype_of(DrinkingState)

HISTORY = "matches"  # the first of its fields
