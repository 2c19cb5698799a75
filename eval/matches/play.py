"""Playing agents through a range of deals, and keeping the turns that they took."""

import dataclasses
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from pyragym.agents.core.agent import Agent, Pace
from pyragym.agents.seating import Seating, Turn, first_indices, seat_keys
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.compiled.streams import keys_from_seed, random_bits
from pyragym.envs.core.deals import TYPED_DECK
from pyragym.envs.core.family import Counts
from pyragym.envs.games import Game
from pyragym.envs.notation.replays import Replay
from pyragym.eval.matches.deals import Deals, Decks, numbers_of

CHUNK = 4096  # deals played together; no result depends on it
SLOW_CHUNK = 128  # with an agent that takes milliseconds a game, so that progress shows

_Deals = TypeVar("_Deals", range, Array, Decks, Deals)
_Seated = TypeVar("_Seated")


class GameLog(NamedTuple):
    """Enough to replay a batch of games."""

    moves: Array  # every game's, end to end
    starts: Array  # where each game's begin, and then their total
    payoffs: Array
    forfeited: Array

    def replay(self, row: int, dealt: Replay) -> Replay:
        """That game, given its replay before any move."""
        moves = tuple(self.moves[self.starts[row] : self.starts[row + 1]].tolist())
        payoffs, forfeited = tuple(self.payoffs[row].tolist()), bool(self.forfeited[row])
        return dataclasses.replace(dealt, moves=moves, payoffs=payoffs, forfeited=forfeited)


class Played(NamedTuple):
    states: States  # as the games ended
    payoffs: Array  # [deal, seat]
    seconds: float
    log: GameLog | None
    conduct: Counts  # of the agent in the judged seat


def play_deals(
    game: Game,
    seats: list[Agent],
    deals: Deals,
    seed: int,
    judged_seat: int = 0,
    keep_moves: bool = False,
    keys: Array | None = None,
    on_turn: Callable[[Turn], None] | None = None,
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
    indices, moves = first_indices(seats), list[tuple[Array, Array]]()

    def watch(turn: Turn) -> None:
        moves.append((turn.rows, turn.actions))
        if on_turn:
            on_turn(turn)

    occupants = np.tile(indices, (len(numbers), 1))
    watcher = watch if keep_moves else on_turn
    seating = Seating(game, seats, occupants, keys, judged_seat, watcher)
    seating.play(states, numbers, np.arange(len(numbers)), payoffs)
    seconds, memory = time.perf_counter() - began, seating.memories[indices[judged_seat]]
    conduct = {} if memory is None else seats[judged_seat].count_conduct(memory[:, judged_seat])
    log = _log_of(moves, states, payoffs) if keep_moves else None
    return Played(states, payoffs, seconds, log, conduct)


def _log_of(moves: list[tuple[Array, Array]], states: States, payoffs: Array) -> GameLog:
    """`moves` has the rows and the actions of each turn."""
    moves = moves or [(np.empty(0, np.int64),) * 2]
    rows, actions = (np.concatenate(column) for column in zip(*moves, strict=True))
    starts = np.append(0, np.bincount(rows, minlength=len(states)).cumsum())
    by_game = actions[rows.argsort(kind="stable")].astype(np.int8)
    return GameLog(by_game, starts, payoffs, states["forfeited"].copy())


def seat_order(table: Sequence[_Seated], seat: int) -> list[_Seated]:
    """The table turned so that its first player sits in `seat`."""
    return [table[(other - seat) % len(table)] for other in range(len(table))]


def deal_keys(game: Game, deals: Deals, seed: int) -> Array:
    """The agents' own random streams, as [deal, seat]."""
    return seat_keys(random_bits(keys_from_seed(seed, 1), numbers_of(deals)), game.players)


def chunks(deals: _Deals, size: int | None = None) -> Iterator[_Deals]:
    size = size or CHUNK
    return (deals[start : start + size] for start in range(0, len(deals), size))


def chunks_for(agents: Sequence[Agent], deals: _Deals) -> Iterator[_Deals]:
    is_slow = any(agent.pace is not Pace.BATCHED for agent in agents)
    return chunks(deals, min(SLOW_CHUNK, CHUNK) if is_slow else CHUNK)


class TurnsTaken(NamedTuple):
    """A row a turn, in order of game and then of move."""

    rows: Array  # the place of its game among the deals
    views: States
    keys: Array
    probabilities: Array  # [turn, action]
    actions: Array
    payoffs: Array  # one a game


def turns_taken(
    game: Game, seats: list[Agent], deals: Array, seed: int, seat: int = 0
) -> TurnsTaken:
    """Play each deal once, and keep the turns of one seat."""
    parts = []

    def keep_own(turn: Turn) -> None:
        own = np.flatnonzero(turn.views["seat"] == seat)
        views = game.views(turn.views, own)  # a ceiling is shown more than a view
        probabilities = turn.decision.probabilities[own]
        parts.append((turn.rows[own], views, turn.keys[own], probabilities, turn.actions[own]))

    payoffs = play_deals(game, seats, deals, seed, seat, on_turn=keep_own).payoffs[:, seat]
    # Left to itself, NumPy would drop the padding of a state's record.
    columns = [np.concatenate(each, dtype=each[0].dtype) for each in zip(*parts, strict=True)]
    order = columns[0].argsort(kind="stable")
    rows, views, keys, probabilities, actions = (each.take(order, axis=0) for each in columns)
    return TurnsTaken(rows, views, keys, probabilities, actions, payoffs)
