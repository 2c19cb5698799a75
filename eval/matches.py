"""Playing agents through a range of deals."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np

from pyragym.envs.games import Game
from pyragym.envs.jit import Array, States
from pyragym.envs.policy import Policy
from pyragym.envs.seating import Seating, first_indices, seat_keys
from pyragym.envs.streams import draw, keys_from_seed

CHUNK = 4096  # deals played together; no result depends on it

Deals = range | Array

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class Played(NamedTuple):
    states: States  # as the games ended
    payoffs: Array  # [deal, seat]
    seconds: float


def play_deals(
    game: Game, seats: list[Policy], deals: Deals, seed: int, judged_seat: int = 0
) -> Played:
    """Play each deal once, with an agent in each seat."""
    began = time.perf_counter()
    numbers = np.arange(deals.start, deals.stop) if isinstance(deals, range) else deals
    states, payoffs = game.deal(numbers), np.zeros((len(numbers), game.players))
    keys = deal_keys(game, numbers, seed)
    occupants = np.tile(first_indices(seats), (len(numbers), 1))
    Seating(game, seats, occupants, keys, judged_seat).play(
        states, numbers, np.arange(len(numbers)), payoffs
    )
    return Played(states, payoffs, time.perf_counter() - began)


def deal_keys(game: Game, deals: Array, seed: int) -> Array:
    """The agents' own random streams, as [deal, seat]."""
    return seat_keys(draw(keys_from_seed(seed, 1), deals), game.players)


def chunks(deals: Deals, size: int | None = None) -> Iterator[Deals]:
    size = size or CHUNK
    return (deals[start : start + size] for start in range(0, len(deals), size))


def map_in_order(
    function: Callable[[_Task], _Result], tasks: Iterable[_Task], workers: int
) -> Iterator[_Result]:
    """Like `map`, on threads (kernels release the GIL), with few results held at a time."""
    if workers == 1:
        yield from map(function, tasks)
        return
    pending: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for task in tasks:
            pending.append(pool.submit(function, task))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
