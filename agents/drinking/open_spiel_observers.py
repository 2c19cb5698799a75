"""What a player knows in OpenSpiel's terms: as a string, and as a tensor with named parts."""

from typing import Any

import numpy as np

from pyragym.envs.drinking import events, payoffs, rules
from pyragym.envs.drinking.state import OUTCOMES, SEATS, SLOTS, DrinkingState
from pyragym.kit import Array, Game, rank_of


def most_moves(table: DrinkingState) -> int:
    """In a game under these options."""
    flips, players = payoffs.flip_count(table), int(table.players)
    if table.quick:  # a sip for each of a flip's three matches, and then each seat may continue
        return sum(3 * rules.row_of(table, flip) for flip in range(flips)) + players
    return flips * players * int(table.claims_per_card) * 3  # a claim, a call and a show


class Observation:
    """The envs' float observation, and the table as the terminal shows it."""

    def __init__(self, game: Game) -> None:
        self._game, self._encoding = game, game.encoding("float")
        self.tensor = np.zeros(self._encoding.size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: Any, player: int) -> None:
        table, seats = state.table(), np.array([player])
        self.tensor[:] = (
            0 if table is None else self._game.observe(table, self._encoding, seats=seats)[0]
        )

    def string_from(self, state: Any, player: int) -> str:
        if (table := state.table()) is None:
            return "dealing"
        return self._game.family.describe(self._game.views(table, seats=np.array([player]))[0])


class InformationState:
    """The history in words. The tensor has the same facts one-hot, each in a place of its own."""

    def __init__(self, game: Game) -> None:
        self._game = game
        blank = _parts(game.blank_states(1)[0], 0)
        self.tensor = np.zeros(sum(part.size for part in blank.values()), np.float32)
        pieces = np.split(self.tensor, np.cumsum([part.size for part in blank.values()])[:-1])
        self.dict = {
            name: piece.reshape(part.shape)
            for (name, part), piece in zip(blank.items(), pieces, strict=True)
        }

    def set_from(self, state: Any, player: int) -> None:
        table = state.table()
        table = self._game.blank_states(1) if table is None else table
        for name, part in _parts(table[0], player).items():
            self.dict[name][:] = part

    def string_from(self, state: Any, player: int) -> str:
        if (table := state.table()) is None:
            return events.in_words([events.SEAT + player])
        history = self._game.observe(table, events.HISTORY, seats=np.array([player]))[0][0]
        return events.in_words(history.tobytes().rstrip(b"\0"))


def _one_hot(numbers: Any, most: int) -> Array:
    """Of numbers from 1. A 0 sets nothing."""
    found: Array = np.asarray(numbers)[..., None] == np.arange(1, most + 1)
    return found


def _parts(table: DrinkingState, seat: int) -> dict[str, Array]:
    flips, players, hand = payoffs.flip_count(table), int(table.players), int(table.hand)
    is_turned = np.arange(flips) <= table.flip
    parts = {
        "seat": _one_hot(seat + 1, players),
        "flips": _one_hot(rank_of(table.pyramid[:flips]) * is_turned, table.ranks),
    }
    if table.quick:
        gives = table.events[table.events >= events.GIVE].astype(int) - events.GIVE
        drinkers = np.where(gives < SEATS * SEATS, gives % SEATS + 1, players + 1)  # or continue
        return parts | {
            "hands": _one_hot(rank_of(table.last_shown[:players, :hand]), table.ranks),
            "moves": _one_hot(np.pad(drinkers, (0, most_moves(table) - len(gives))), players + 1),
        }
    turns = np.s_[:flips, :players, : table.claims_per_card]
    received = hand + flips * int(table.claims_per_card) * int(table.replace_shown)
    parts |= {
        "cards": _one_hot(rank_of(table.received[seat, :received]), table.ranks),
        "outcomes": _one_hot(table.outcomes[turns], len(OUTCOMES) - 1),
        "targets": _one_hot(table.targets[turns], players - 1),
        "slots": _one_hot(table.slots[turns], hand - 1),
        "shown": _one_hot(rank_of(table.shown[turns]), table.ranks),
    }
    if table.give_take:
        parts["matches"] = _one_hot(table.matches[:flips, :players], SLOTS - 1)
    return parts
