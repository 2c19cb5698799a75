"""The drinking game, for the network `cards`. A seat is a place too, which holds no card."""

from collections.abc import Mapping

import numpy as np

from pyragym import kit
from pyragym.envs.drinking.state import ACTIONS, FIRST_CLAIM, FIRST_GIVE, FIRST_SHOW, SEATS, SLOTS

# The places are the seats, the slots of the hand, and the flipped card.
_NAMED = np.full((1, ACTIONS, 1), -1)
_NAMED[0, FIRST_CLAIM : FIRST_CLAIM + SEATS - 1, 0] = range(1, SEATS)
_NAMED[0, FIRST_GIVE : FIRST_GIVE + SEATS - 1, 0] = range(1, SEATS)
_NAMED[0, FIRST_SHOW : FIRST_SHOW + SLOTS, 0] = range(SEATS, SEATS + SLOTS)
# These fields name ranks. As plain numbers they would tie weights to ranks.
_CARDS = ("rank", "hand", "last_shown", "shown", "rank_one_hot", "hand_one_hot")


def read_cards(_game: kit.Game, fields: Mapping[str, kit.Array]) -> kit.Cards:
    most = kit.RANKS if "rank_one_hot" in fields else 1
    flipped, hand = kit.ranks_in(fields["rank"], 1, most), kit.ranks_in(fields["hand"], SLOTS, most)
    numbers = {n: field for n, field in fields.items() if n.rpartition(".")[2] not in _CARDS}
    by_rank = {n: field for n, field in numbers.items() if field.shape[1] == kit.RANKS}
    facts = {n: field for n, field in numbers.items() if n not in by_rank}

    of_seats = np.hstack([field for name, field in facts.items() if "." in name])
    of_seats = of_seats.reshape(len(hand), SEATS, -1)
    seated = np.hstack([fields[f"seat{seat}.seated"] for seat in range(SEATS)])
    return kit.Cards(
        piles=[
            kit.Pile(kit.NO_RANK * seated, facts=np.dstack([of_seats, _numbered(seated)])),
            kit.Pile(np.where(hand, hand, kit.NO_RANK), facts=_numbered(hand)),
            kit.Pile(flipped),
        ],
        partners=np.zeros((1, kit.RANKS), int),
        named=_NAMED,
        by_rank=[field for name, field in by_rank.items() if _is_shared_or_own(name)],
        facts=[field for name, field in facts.items() if _is_shared_or_own(name)],
    )


def _numbered(places: kit.Array) -> kit.Array:
    """Facts that tell the places apart."""
    size = places.shape[1]
    return np.broadcast_to(np.eye(size, dtype=np.float32), (len(places), size, size))


def _is_shared_or_own(name: str) -> bool:
    return "." not in name or name.startswith("seat0.")
