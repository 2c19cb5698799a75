"""Playing agents through a range of deals."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.answers import Policy
from pyragym.agents.seating import Seating, first_indices, seat_keys
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.compiled.streams import keys_from_seed, random_bits
from pyragym.envs.core.deals import TYPED_DECK
from pyragym.envs.games import Game
from pyragym.eval.matches.deals import Deals, Decks, numbers_of

CHUNK = 4096  # deals played together; no result depends on it
SLOW_CHUNK = 128  # with an agent that takes milliseconds a game, so that progress shows

_Deals = TypeVar("_Deals", range, Array, Decks, Deals)


class GameLog(NamedTuple):
    """Enough to replay a batch of games."""

    moves: Array  # every game's, end to end
    starts: Array  # where each game's begin, and then their total
    payoffs: Array
    forfeited: Array


class Played(NamedTuple):
    states: States  # as the games ended
    payoffs: Array  # [deal, seat]
    seconds: float
    log: GameLog | None


def play_deals(
    game: Game,
    seats: list[Policy],
    deals: Deals,
    seed: int,
    judged_seat: int = 0,
    keep_moves: bool = False,
    keys: Array | None = None,
) -> Played:
    """Play each deal once, with an agent in each seat. `keys` replace those from the seed."""
    began = time.perf_counter()
    numbers = numbers_of(deals)
    keys = deal_keys(game, deals, seed) if keys is None else keys
    if isinstance(deals, Decks):
        states, numbers = game.deal_decks(deals.cards, numbers), np.full(len(deals), TYPED_DECK)
    else:
        states = game.deal(numbers)
    payoffs = np.zeros((len(numbers), game.players))
    occupants = np.tile(first_indices(seats), (len(numbers), 1))
    seating = Seating(game, seats, occupants, keys, judged_seat, [] if keep_moves else None)
    seating.forget(np.arange(len(numbers)))
    seating.play(states, numbers, np.arange(len(numbers)), payoffs)
    seconds, log = time.perf_counter() - began, None
    if seating.log is not None:
        turns = seating.log or [(np.empty(0, np.int64),) * 2]
        rows, actions = (np.concatenate(column) for column in zip(*turns, strict=True))
        starts = np.append(0, np.bincount(rows, minlength=len(numbers)).cumsum())
        moves = actions[rows.argsort(kind="stable")].astype(np.int8)
        log = GameLog(moves, starts, payoffs, states["forfeited"].copy())
    return Played(states, payoffs, seconds, log)


def deal_keys(game: Game, deals: Deals, seed: int) -> Array:
    """The agents' own random streams, as [deal, seat]."""
    return seat_keys(random_bits(keys_from_seed(seed, 1), numbers_of(deals)), game.players)


def chunks(deals: _Deals, size: int | None = None) -> Iterator[_Deals]:
    size = size or CHUNK
    return (deals[start : start + size] for start in range(0, len(deals), size))


def is_slow(agent: Policy) -> bool:
    return isinstance(agent, Agent) and agent.takes_milliseconds


def chunks_for(agents: Sequence[Policy], deals: Deals) -> Iterator[Deals]:
    return chunks(deals, min(SLOW_CHUNK, CHUNK) if any(map(is_slow, agents)) else CHUNK)
