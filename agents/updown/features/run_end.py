"""Part of a level's features: the position that a run would leave, if it ended here."""

import numpy as np

from pyragym.agents.updown.chains import best_run, foresight
from pyragym.agents.updown.features import cards_in_play, ranks_in_play
from pyragym.agents.updown.features.cards_in_play import BY_DEPTH_SIZE
from pyragym.envs.solitaire.state import count_unseen
from pyragym.envs.updown.rules import stock_size
from pyragym.envs.updown.state import UpDownState
from pyragym.kit import KING, Feature, Record, capped_axis, count_bits, kernel, scratch

FIELDS = (
    Feature(
        "next_run",
        "chance that the next draw starts a run",
        (capped_axis("length", 0, 8), capped_axis("cards turned", 0, 2)),
    ),
    Feature("next_run_length", "cards expected in the run on the next draw"),
    Feature("next_run_wins", "chance that the run on the next draw clears the layout"),
    *cards_in_play.FIELDS,
    *ranks_in_play.FIELDS,
)


@kernel
def describe(after: UpDownState, played: int, top: int, share_in_play: float, out: Record) -> None:
    """The run plays the slots `played`, and leaves a card of the rank `top` on the waste."""
    if stock_size(after):
        _describe_next_draw(after, played, out)
    by_depth = scratch(BY_DEPTH_SIZE, np.int64)
    cards_in_play.describe(after, played, share_in_play, by_depth, out)
    ranks_in_play.describe(after, played, top, share_in_play, by_depth, out)


@kernel
def _describe_next_draw(after: UpDownState, played: int, out: Record) -> None:
    share, cards = 1 / count_unseen(after), count_bits(after.remaining & ~played)
    most_cards = foresight(after)
    for rank in range(1, KING + 1):
        if after.unseen[rank]:
            length, turned, _, _ = best_run(after, played, rank, most_cards)
            chance = after.unseen[rank] * share
            out.next_run[min(length, 8), min(turned, 2)] += 3 * chance
            out.next_run_length += chance * length / 2
            out.next_run_wins += 2 * chance * (length == cards)
