"""The drinking game as an OpenSpiel game, played by the same rules code.

All its chance nodes come first: a rank for each card that can be dealt, and then any slips of
memory. Actions have the same numbers as in the envs.
"""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.envs.core import loops
from pyragym.envs.core.options import spell
from pyragym.envs.drinking import events, payoffs, rules
from pyragym.envs.drinking.state import ACTIONS, OUTCOMES, SEATS, SLOTS, DrinkingState
from pyragym.envs.errors import import_extra
from pyragym.envs.games import parse_game
from pyragym.kit import (
    DECK_SIZE,
    RANK_NAMES,
    RANKS,
    Array,
    Game,
    States,
    UserError,
    bit_indices,
    rank_of,
)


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


pyspiel = import_extra("pyspiel", "open-spiel")

NAME = "pyragym_drinking"
# OpenSpiel's own syntax takes "=" and ",", so a game is written "drinking-bluff;recall:0.8/1".
_TO_SPIEL, _FROM_SPIEL = str.maketrans("=,", ":/", " []"), str.maketrans(":/", "=,")


def spiel_game(game: Game) -> "SpielGame":
    rules = (f"{name}={spell(value)}" for name, value in game.changes.items())
    return SpielGame({"game": ";".join([game.preset, *rules]).translate(_TO_SPIEL)})


def _game_type(is_zero_sum: bool = True) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name=NAME,
        long_name="The Pyramid drinking game",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if is_zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=SEATS,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"game": "drinking-bluff"},
    )


class SpielGame(pyspiel.Game):  # type: ignore[name-defined, misc]
    def __init__(self, parameters: dict[str, Any]) -> None:
        preset, *rules = parameters["game"].translate(_FROM_SPIEL).split(";")
        self.game = game = parse_game(preset, rules)
        game.require_table("form in OpenSpiel")
        table = game.blank_states(1)[0]
        flips, self.ranks, self.copies = (
            payoffs.flip_count(table),
            int(table.ranks),
            int(table.copies),
        )
        self.cards = DECK_SIZE if table.replace_shown else game.players * int(table.hand) + flips
        # For each chance of a slip: its flip, its seat, and that seat's recall.
        recalls = np.broadcast_to(game.options.get("recall", 1.0), game.players).tolist()
        self.slips = [
            (flip, seat, recall)
            for flip in range(flips)
            for seat, recall in enumerate(recalls)
            if recall < 1
        ]
        self.swaps = [None, *itertools.combinations(range(table.hand), 2)]

        # Sips that are drunk on a take row are given by nobody.
        is_zero_sum = game.options["objective"] != "sober" and not table.give_take
        worst = payoffs.worst_remaining_payoff(table)
        info = pyspiel.GameInfo(
            num_distinct_actions=ACTIONS,
            max_chance_outcomes=RANKS,
            num_players=game.players,
            min_utility=worst,
            max_utility=-worst,
            utility_sum=0.0 if is_zero_sum else None,
            max_game_length=most_moves(table),
        )
        super().__init__(_game_type(is_zero_sum), info, parameters)

    def __reduce__(self) -> tuple[Any, ...]:
        return SpielGame, (self.get_parameters(),)

    def max_chance_nodes_in_history(self) -> int:
        return self.cards + len(self.slips)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def state_of(self, world: States) -> "SpielState":
        """A whole state of ours. It has no `history()`, and its slips come from its own key."""
        state = SpielState(self)
        state.record = world.tobytes()
        return state

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> Any:
        is_usual = kind is None or (
            kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        )
        if parameters or not is_usual:
            raise UserError(
                "the only observers are of one player's observation or information state"
            )
        return (InformationState if kind and kind.perfect_recall else Observation)(self.game)


class SpielState(pyspiel.State):  # type: ignore[name-defined, misc]
    """OpenSpiel copies a state's attributes for every child, so they are few and immutable."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self.ranks = self.swaps = b""  # the outcomes of the chance nodes so far
        self.record = b""  # our own state, once those are over

    def table(self) -> States | None:
        dtype = self.get_game().game.family.state_dtype
        return np.frombuffer(bytearray(self.record), dtype) if self.record else None

    def _field(self, name: str) -> int:
        return int(np.frombuffer(self.record, self.get_game().game.family.state_dtype)[name][0])

    def current_player(self) -> int:
        if not self.record:
            return int(pyspiel.PlayerId.CHANCE)
        return int(pyspiel.PlayerId.TERMINAL) if self.is_terminal() else self._field("seat")

    def is_terminal(self) -> bool:
        return bool(self.record) and not self._field("legal")

    def _legal_actions(self, _player: int) -> list[int]:
        return bit_indices(self._field("legal"))

    def chance_outcomes(self) -> list[tuple[int, float]]:
        game = self.get_game()
        if len(self.ranks) < game.cards:
            weights = [game.copies - self.ranks.count(rank) for rank in range(game.ranks)]
        else:
            recall, swaps = game.slips[len(self.swaps)][2], len(game.swaps) - 1
            weights = [recall, *[(1 - recall) / swaps] * swaps]
        return [(outcome, each / sum(weights)) for outcome, each in enumerate(weights) if each]

    def _apply_action(self, action: int) -> None:
        game, table = self.get_game(), self.table()
        if table is not None:
            if action not in bit_indices(table["legal"][0]):
                raise UserError(f"action {action} is not legal here")
            flip, rewards = int(table["flip"][0]), np.zeros((1, game.game.players))
            loops.stepper(game.game.family)(table, np.arange(1), np.array([action]), rewards)
            self._keep(table, flip + 1)
            return
        if len(self.ranks) < game.cards:
            self.ranks += bytes([action])
        else:
            self.swaps += bytes([action])
        if len(self.ranks) + len(self.swaps) == game.max_chance_nodes_in_history():
            self._keep(self._deal(), 0)

    def _deal(self) -> States:
        game, deck = self.get_game().game, np.zeros((1, DECK_SIZE), np.int8)
        for place, rank in enumerate(self.ranks):
            deck[0, place] = 4 * (rank + 1) + self.ranks[:place].count(rank)
        table: States = game.deal_decks(deck, np.zeros(1, np.uint64))
        table["recall"], table["hands"] = 1, table["pictures"]  # the slips are for chance nodes
        return table

    def _keep(self, table: States, first_new_flip: int) -> None:
        game, state = self.get_game(), table[0]
        for (flip, seat, _), outcome in zip(game.slips, self.swaps, strict=False):
            if outcome and first_new_flip <= flip <= state.flip:
                slots = list(game.swaps[outcome])
                state.hands[seat, slots] = state.hands[seat, slots[::-1]]
        self.record = table.tobytes()

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """A state that this player cannot tell from this one, as IS-MCTS needs."""
        spiel, table = self.get_game(), self.table()
        if table is None:
            raise UserError("a state can be resampled only once the cards are dealt")
        table["recall"] = spiel.game.blank_states(1)["recall"]  # the player knows that cards slip
        view, key = spiel.game.views(table, seats=np.array([player])), int(sampler() * 2**53)
        world: SpielState = spiel.state_of(spiel.game.resample(view, keys_from_seed(key, 1))[0])
        return world

    def _action_to_string(self, player: int, action: int) -> str:
        game, table = self.get_game(), self.table()
        if player != pyspiel.PlayerId.CHANCE:
            if table is None or action not in self._legal_actions(player):
                return str(action)
            return str(game.game.family.action_name(table[0], action))
        if len(self.ranks) < game.cards or action >= len(game.swaps):
            return f"deal {RANK_NAMES[action + 1]}"
        return "swap slots {} and {}".format(*game.swaps[action]) if action else "no slip"

    def returns(self) -> list[float]:
        table, seats = self.table(), range(self.num_players())
        if table is None or not self.is_terminal():
            return [0.0 for _ in seats]
        return [payoffs.payoff(table[0], seat) for seat in seats]

    def __str__(self) -> str:
        dealt, table = "".join(RANK_NAMES[rank + 1] for rank in self.ranks), self.table()
        log = "" if table is None else events.in_words(table["events"][0])
        return f"{dealt} {''.join(map(str, self.swaps))} {log}".strip()


def _guarded_step(bot: Any, state: Any, step: Any = pyspiel.ISMCTSBot.step) -> Any:
    """This bot calls any game in Python without the GIL, and crashes. Nor can it resample one."""
    if isinstance(state, SpielState):
        raise UserError("IS-MCTS in C++ cannot play this; use open_spiel.python.algorithms.ismcts")
    return step(bot, state)


pyspiel.ISMCTSBot.step = _guarded_step
pyspiel.register_game(_game_type(), SpielGame)
