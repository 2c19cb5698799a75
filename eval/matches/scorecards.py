"""What is played and counted for one agent: alone in a solitaire, or from every seat of a table."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.family import Counts
from pyragym.envs.games import Game
from pyragym.eval import statistics
from pyragym.eval.matches.deals import Deals
from pyragym.eval.matches.play import GameLog, play_deals

_Seated = TypeVar("_Seated")


class Outcome(NamedTuple):
    payoffs: Array  # one a deal: the mean over the seats
    counts: Counts  # totals over those games
    logs: list[GameLog]  # one for each seat that it played from, if the moves were kept


def seat_order(table: Sequence[_Seated], seat: int) -> list[_Seated]:
    """The table turned so that its first player sits in `seat`."""
    return [table[(other - seat) % len(table)] for other in range(len(table))]


def play_every_seat(
    game: Game,
    player: Agent,
    opponents: list[Agent],
    deals: Deals,
    seed: int,
    keep_moves: bool = False,
) -> Outcome:
    """The opponents sit in order after the player, wherever it is."""
    payoffs, counts, logs = np.zeros(len(deals)), Counts(), []
    for seat in range(game.players):
        seats = seat_order([player, *opponents], seat)
        played = play_deals(game, seats, deals, seed, seat, keep_moves)
        logs += [played.log] if played.log else []
        payoffs += played.payoffs[:, seat]
        more = game.family.scorecard.tally(game.family, played.states, seat) | {
            "games": len(deals),
            "illegal_moves": int(np.count_nonzero(played.states["forfeited"])),
            "seconds": played.seconds,
        }
        counts = add_counts(counts, more | played.conduct)
    payoffs[abs(payoffs) < statistics.ROUNDING] = 0  # shares of titles need not cancel exactly
    return Outcome(payoffs / game.players, counts, logs)


def add_counts(counts: Counts, more: Counts) -> Counts:
    return {key: counts.get(key, 0) + value for key, value in more.items()}
