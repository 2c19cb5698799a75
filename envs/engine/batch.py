"""Many games stepped together: the one engine behind every library adapter."""

import functools
import zlib
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded

from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.compiled.streams import keys_from_seed, random_bits
from pyragym.envs.core import loops
from pyragym.envs.core.deals import TYPED_DECK, check_deal
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.engine.threads import in_parts
from pyragym.envs.errors import UserError, one_of, true_or_false, whole_number
from pyragym.envs.games import Game
from pyragym.envs.notation.deal_names import parse_deal
from pyragym.envs.notation.decks import parse_deck

Seed = int | Sequence[int | None] | None
Info = dict[str, Array]

_NO_KEYS = np.empty(0, np.uint64)


class Transition(NamedTuple):
    observations: Array
    masks: Array
    rewards: Array  # a column a seat
    ended: Array


class Finished(NamedTuple):
    """The games that ended in a step."""

    rows: Array
    observations: Array  # their last, one for each of `rows`
    info: Info  # a value for every row of the batch


@dataclass(frozen=True)
class Snapshot:
    game: Game
    arrays: tuple[bytes, ...]
    settings: tuple[tuple[str, Any], ...] = ()
    checksum: int | None = None  # compiled code checks no index, so altered bytes must not reach it
    memories: Sequence[Any] = field(default=(), compare=False)  # of any opponents

    def states(self) -> States:
        """A copy of the games."""
        return np.frombuffer(bytearray(self.arrays[0]), self.game.family.state_dtype)


class Batch:
    """Whole games, observed from whichever seat is to act.

    Every array returned is fresh, but without `copy` the observations and masks of the whole batch
    are always written into the same two.
    """

    reset_options: tuple[str, ...] = ("deal", "deck")

    def __init__(
        self,
        game: Game,
        size: int,
        observation: str | Encoding = "float",
        illegal_action: str = "lose",
        copy: bool = True,
        threads: int = 1,
    ) -> None:
        self.game = game
        self.size = whole_number("num_envs", size, 1)
        self.threads = min(whole_number("threads", threads, 1), self.size)
        self.encoding = game.encoding(observation)
        self.refuse_illegal = one_of("illegal_action", illegal_action, ("lose", "raise")) == "raise"
        self.states = game.blank_states(self.size)
        self.setups = game.setups()
        self.dealers = np.zeros(self.size, loops.DEALER)
        self.dealers["key"] = keys_from_seed(None, self.size)
        self.suite = np.empty(0, np.int64)  # the deals to draw from; empty for all training deals
        # The keywords, beside the rules, that decide how legal play goes on from a state.
        self.settings: dict[str, Any] = {}
        self.has_begun = False
        self._no_observations = np.empty((0, self.encoding.size), self.encoding.dtype)
        self._observation_shape = (self.size, self.encoding.size)
        self._mask_shape = (self.size, game.action_count)
        self._reward_shape = (self.size, game.players)
        self._reused = None if true_or_false("copy", copy) else self._new_outputs()

    @property
    def deals(self) -> Array:
        return self.dealers["deal"].copy()

    def reset(
        self, seed: Seed = None, options: Mapping[str, Any] | None = None, rows: Array | None = None
    ) -> None:
        """Begin new games in `rows`, or everywhere. Bad input changes nothing."""
        if rows is None:
            rows = np.arange(self.size)
        elif not self.has_begun:
            raise ResetNeeded("reset every env once before resetting some of them")
        options = options or {}
        for name in options:
            one_of("reset option", name, self.reset_options)
        deals, deck = self._requested_cards(options)
        self._seed(seed, rows)
        loops.deal_next(self.dealers, self.suite, rows)
        if deals is not None:
            self.dealers["deal"][rows] = deals[rows]
        if deck is not None:
            self.states["cards"][rows] = deck
        self._start(rows, typed=deck is not None)
        self.has_begun = True

    def restart(self, rows: Array) -> None:
        """Give each of these rows its next deal."""
        loops.deal_next(self.dealers, self.suite, rows)
        self._start(rows)

    def step(self, actions: Any) -> Transition:
        """Play one action in each game. A game that was already over is dealt anew instead."""
        return self.step_and_report(actions)[0]

    def step_and_report(self, actions: Any) -> tuple[Transition, Info]:
        """As `step`, with the `endings` if any game ended."""
        return self._advance(actions, self._no_observations)

    def step_and_restart(self, actions: Any) -> tuple[Transition, Finished | None]:
        """Step, and deal a new game at once wherever one ends."""
        transition, info = self._advance(actions, self._last_seen)
        if not info:
            return transition, None
        rows = transition.ended.nonzero()[0]
        return transition, Finished(rows, self._last_seen.take(rows, axis=0), info)

    @functools.cached_property
    def _last_seen(self) -> Array:
        return np.empty(self._observation_shape, self.encoding.dtype)

    def _advance(self, actions: Any, last_seen: Array) -> tuple[Transition, Info]:
        actions, family = self.accept(actions), self.game.family
        observations, masks = self._reused or self._new_outputs()
        rewards, ended = np.empty(self._reward_shape), np.empty(self.size, np.bool_)
        transition = Transition(observations, masks, rewards, ended)
        columns = family.endings.blank(*self._reward_shape)
        games = self.states, self.setups, self.dealers, self.suite
        advance = loops.advancer(family, self.encoding).call
        work = functools.partial(advance, *games, actions, last_seen, *transition, *columns)
        any_ended = any(in_parts(work, self.size, self.threads))
        return transition, family.endings.by_key(columns) if any_ended else {}

    def _new_outputs(self) -> tuple[Array, Array]:
        observations = np.empty(self._observation_shape, self.encoding.dtype)
        return observations, np.empty(self._mask_shape, np.int8)

    def observers(self, rows: Array) -> Array:
        """The seat from which each of these games is seen."""
        seats: Array = self.states["seat"][rows]
        return seats

    def reward_columns(self) -> Array:
        """For each game, the column of the rewards that belongs to the seat to act."""
        return self.states["seat"].astype(np.int64)

    def observe(self, rows: Array | None = None) -> tuple[Array, Array]:
        if rows is not None:
            return self.game.observe(self.states, self.encoding, rows, self.observers(rows))
        observations, masks = self._reused or self._new_outputs()
        rows = np.arange(self.size)
        seats = self.observers(rows).astype(np.int64)
        observe = loops.observer(self.game.family, self.encoding)

        def observe_part(first: int, stop: int) -> None:
            part = slice(first, stop)
            observe(self.states, rows[part], seats[part], observations[part], masks[part])

        in_parts(observe_part, self.size, self.threads)
        return observations, masks

    def endings(self, rows: Array) -> Info:
        """The info of the finished games in `rows`, with zeros for the other rows."""
        return self.game.family.endings.of_rows(self.states, rows, self.game.players)

    def change_opponents(self, keyword: str, agents: Any) -> None:
        """`keyword` is "opponents" or "pool". Only the turn wrapper has any."""
        raise UserError(f"this env plays no seat by itself, so it has no {keyword} to set")

    def opponents_given_as(self, keyword: str) -> list[Any] | None:
        return None

    def snapshot(self) -> Snapshot:
        arrays = self.to_bytes()
        return Snapshot(self.game, arrays, tuple(self.settings.items()), self._checksum(arrays))

    def restore(self, snapshot: Snapshot) -> None:
        """Take up a snapshot, if play would go on here just as where it was made."""
        if not isinstance(snapshot, Snapshot):
            raise UserError(f"expected a state from get_state(), not {type(snapshot).__name__}")
        if snapshot.game.options != self.game.options:
            raise UserError(f"that state is from {snapshot.game}, and this env plays {self.game}")
        for name, value in snapshot.settings:
            if value != self.settings.get(name):
                raise UserError(
                    f"that state is from an env with {name}={value!r}, and this one has "
                    f"{name}={self.settings.get(name)!r}"
                )
        if snapshot.checksum != self._checksum(snapshot.arrays):
            raise UserError("that state has been altered, or is from another pyragym version")
        self.load_bytes(snapshot.arrays)

    def _checksum(self, arrays: Sequence[bytes]) -> int:
        """It covers this env's setup too, so it matches only in one like the snapshot's own."""
        sizes = [array.nbytes for array in self._changing_arrays()]
        setup = repr((self.game.options, self.settings, sizes, self.states.dtype.names))
        return zlib.crc32(b"".join([setup.encode(), *arrays]))

    def to_bytes(self) -> tuple[bytes, ...]:
        return tuple(array.tobytes() for array in self._changing_arrays())

    def load_bytes(self, arrays: Sequence[bytes]) -> None:
        """Unchecked: only for what `to_bytes` gave in a batch just like this one."""
        for array, saved in zip(self._changing_arrays(), arrays, strict=True):
            array.reshape(-1).view(np.uint8)[:] = np.frombuffer(saved, np.uint8)
        self.has_begun = True

    def _changing_arrays(self) -> list[Array]:
        return [self.states, self.dealers]

    def require_begun(self) -> None:
        if not self.has_begun:
            raise ResetNeeded("call reset() first")

    def accept(self, actions: Any) -> Array:
        """Check every action before any is played. Compiled code checks no type, shape or range."""
        self.require_begun()
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise UserError(f"actions must be whole numbers, not {given.dtype}")
        if given.shape != (self.size,):
            raise UserError(f"actions must have the shape ({self.size},), not {given.shape}")
        checked = given.astype(np.int64)  # a copy, so contiguous and writable too
        first_refused = loops.refusal_finder(self.game.family).call
        row = first_refused(self.states, checked, self.refuse_illegal)
        if row >= 0:
            raise self.refusal(row, checked[row])
        return checked

    def refusal(self, row: int, action: int) -> UserError:
        where = f" in env {row}" if self.size > 1 else ""
        if not 0 <= action < self.game.action_count:
            return UserError(f"action {action}{where} is outside 0 to {self.game.action_count - 1}")
        legal = bit_indices(self.states["legal"][row])
        return UserError(f"action {action}{where} is not legal now; the legal actions are {legal}")

    def _requested_cards(self, options: Mapping[str, Any]) -> tuple[Array | None, Array | None]:
        deal: Any = options.get("deal")
        deck = options.get("deck")
        if deck is not None and deal is not None:
            raise UserError("give either a deal or a deck, not both")
        if isinstance(deal, str):
            deal = parse_deal(deal, self.game)
            deck = deal if isinstance(deal, str) else None
        if deck is not None:
            return np.full(self.size, TYPED_DECK), parse_deck(deck, self.game)
        if deal is None:
            return None, None
        if np.ndim(deal) == 0:
            return np.full(self.size, check_deal(deal)), None
        if len(deal) != self.size:
            raise UserError(f"give one deal number, or {self.size} of them, not {len(deal)}")
        return np.array([check_deal(number) for number in deal]), None

    def _seed(self, seed: Seed, rows: Array) -> None:
        if seed is None:
            return
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.size:
                raise UserError(f"give one seed, or {self.size} of them, not {len(seed)}")
            rows = np.array([row for row in rows if seed[row] is not None], np.int64)
            keys = np.array([keys_from_seed(seed[row], 1)[0] for row in rows], np.uint64)
        else:
            keys = keys_from_seed(seed, self.size)[rows]
        self.dealers["key"][rows] = keys
        self.dealers["games"][rows] = 0

    def game_keys(self, rows: Array) -> Array:
        """A key for each current game that depends on the seed, and not on the cards."""
        dealers = self.dealers[rows]
        keys: Array = random_bits(~dealers["key"], dealers["games"])
        return keys

    def _start(self, rows: Array, typed: bool = False) -> None:
        start = loops.starter(self.game.family)
        deals = self.dealers["deal"][rows]
        typed_keys = self.game_keys(rows) if typed else _NO_KEYS
        start(self.states, self.setups, rows, deals, typed_keys)


class BatchWithOwnStep(Batch):
    """For a subclass that overrides `step`, which the one compiled call would pass by."""

    def step_and_report(self, actions: Any) -> tuple[Transition, Info]:
        transition = self.step(actions)
        rows = transition.ended.nonzero()[0]
        return transition, self.endings(rows) if len(rows) else {}

    def step_and_restart(self, actions: Any) -> tuple[Transition, Finished | None]:
        with self.all_or_nothing():
            transition = self.step(actions)
            rows = transition.ended.nonzero()[0]
            if len(rows) == 0:
                return transition, None
            finished = Finished(rows, transition.observations[rows], self.endings(rows))
            self.restart(rows)
        transition.observations[rows], transition.masks[rows] = self.observe(rows)
        return transition, finished

    def all_or_nothing(self) -> AbstractContextManager[None]:
        """Around several calls: if one fails, undo them all. Here none fails half-way."""
        return nullcontext()


def solitaire_batch(
    game: Game,
    size: int,
    observation: str | Encoding = "float",
    illegal_action: str = "lose",
    reward: str = "win",
    suite: str = "training",
    **keywords: Any,
) -> Batch:
    batch = Batch(game, size, observation, illegal_action, **keywords)
    is_shaped = one_of("reward", reward, ("win", "shaped")) == "shaped"
    batch.states["shaped"] = batch.setups["shaped"] = is_shaped
    if one_of("suite", suite, ("training", "winnable")) == "winnable":
        batch.suite = game.winnable_deals("training")
    batch.settings = {"reward": reward, "suite": suite}
    return batch
