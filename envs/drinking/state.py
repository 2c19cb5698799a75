"""The state of a table, and the numbering of its actions."""

import numpy as np

from pyragym.envs.core.family import state_dtype

SEATS, SLOTS, FLIPS, CLAIMS = 8, 4, 15, 2  # the most of each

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

_OPTIONS = [
    ("recall", np.float32, (SEATS,)),
    ("quick", np.bool_),
    ("players", np.int8),
    ("hand", np.int8),
    ("rows", np.int8),
    ("cap", np.int8),
    ("give_take", np.bool_),
    ("points", np.bool_),
    ("objective", np.int8),
    ("claims_per_card", np.int8),
    ("replace_shown", np.bool_),
    ("ranks", np.int8),  # the deck in use has this many ranks,
    ("copies", np.int8),  # and this many cards of each
]
_TURN = [
    ("flip", np.int8),  # counted from 0
    ("row", np.int8),  # counted from 1
    ("phase", np.int8),
    ("turn", np.int8),  # the seat that is claiming or giving; `seat` may be the one responding
    ("claim", np.int8),  # 0 for that seat's first claim on this flip, 1 for its second
    ("target", np.int8),
    ("shown_slots", np.int8),  # a bit for each slot that the claimer may not show again
    ("replaced", np.int8),  # cards that the claimer proved on this flip, and then replaced
    ("sips_left", np.int8),  # to hand out, in quick mode
    ("reserve", np.int8),  # the place in `cards` of the reserve's top card
    ("viewer", np.int8),  # in a view: whose it is
    ("decided", np.int16),  # a bit for each seat that has had a decision
    ("paid", np.int16, (SEATS,)),  # what each seat's rewards add up to so far
]
_PUBLIC = [
    ("given", np.int16, (SEATS,)),
    ("drunk", np.int16, (SEATS,)),
    ("sips", np.int16, (SEATS, SEATS)),  # [giver, drinker]
    ("claims", np.int16, (SEATS,)),
    ("passes", np.int16, (SEATS,)),
    ("proofs", np.int16, (SEATS,)),
    ("times_caught", np.int16, (SEATS,)),
    ("responses", np.int16, (SEATS,)),
    ("calls", np.int16, (SEATS,)),
    ("calls_won", np.int16, (SEATS,)),
    ("last_shown", np.int8, (SEATS, SLOTS)),  # the card last seen in each slot
    # By rank, from 1.
    ("flipped", np.int8, (14,)),
    ("discarded", np.int8, (14,)),
    ("counted", np.int8, (14,)),  # 1 once a take row has made everyone's matches public
    ("known_held", np.int8, (SEATS, 14)),  # at least this many, for all to see
    ("claimed", np.int8, (SEATS, 14)),
    ("passed", np.int8, (SEATS, 14)),  # on a first claim only: passing a second says little
    ("caught", np.int8, (SEATS, 14)),
    # The whole history.
    ("matches", np.int8, (FLIPS, SEATS)),  # in quick mode and on take rows
    ("outcomes", np.int8, (FLIPS, SEATS, CLAIMS)),
    ("targets", np.int8, (FLIPS, SEATS, CLAIMS)),
    ("slots", np.int8, (FLIPS, SEATS, CLAIMS)),
    ("shown", np.int8, (FLIPS, SEATS, CLAIMS)),
]
_SECRET = [
    ("pyramid", np.int8, (FLIPS,)),  # in flip order
    ("hands", np.int8, (SEATS, SLOTS)),  # the real order
    ("pictures", np.int8, (SEATS, SLOTS)),  # the order that each player remembers
    ("lacked", np.int8, (FLIPS, SEATS, CLAIMS)),  # 1 where a claim was, or would have been, false
    ("luck", np.uint64),  # the key for slips of memory
]
STATE = state_dtype(SEATS, _OPTIONS + _TURN + _PUBLIC + _SECRET)

# A new game clears every byte from here on.
FIRST_GAME_BYTE = int(STATE.fields["flip"][1]) if STATE.fields else 0
