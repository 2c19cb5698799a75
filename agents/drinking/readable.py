"""The drinking game for people's own heuristics. Seats go by their own numbers, from 0."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pyragym.agents.core.worlds import Card, make_card
from pyragym.envs.drinking import history, payoffs, rules, text
from pyragym.envs.drinking.state import CLAIMING, PHASES, SHOWING, DrinkingState
from pyragym.kit import View, bit_indices


@dataclass(frozen=True)
class TableMove:
    action: int
    name: str  # such as "pass", "claim 2", "call", "show 0" or "give 3"
    kind: str
    target: int | None
    slot: int | None

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Player:
    seat: int
    given: int
    drunk: int
    gave_me: int
    claims: int
    times_caught: int
    responses: int
    calls: int
    shown: list[Card]  # the card last seen in each slot; in quick mode, the hand


@dataclass(frozen=True)
class Claim:
    flip: int
    rank: int | None
    claimer: int
    target: int
    outcome: str  # open, called, drunk, proved or caught
    shown: Card | None


_MOVES: dict[tuple[int, int, int], list[TableMove]] = {}  # by legal actions, seat and players


def _number(field: str) -> Any:
    return property(lambda view: int(view.state[field]))


class ReadableView(View[DrinkingState]):
    row = _number("row")
    sips_left = _number("sips_left")

    @property
    def phase(self) -> str:
        return (*PHASES, "over")[int(self.state.phase)]

    @property
    def stake(self) -> int:
        return payoffs.stake(self.state)

    @property
    def doubled_stake(self) -> int:
        return payoffs.doubled_stake(self.state)

    @property
    def flips_left(self) -> int:
        return payoffs.flip_count(self.state) - len(self.flips)

    @property
    def claimer(self) -> int | None:
        return int(self.state.turn) if CLAIMING <= self.state.phase <= SHOWING else None

    @property
    def can_back_claim(self) -> bool:
        """Whether it is this seat's turn to claim or show, and its claim is true."""
        picture = self.state.pictures[self.seat]
        return self.claimer == self.seat and rules.can_back_claim(self.state, picture)

    @cached_property
    def flips(self) -> list[Card]:
        """The cards turned so far, so the current one is `flips[-1]`."""
        return [make_card(code) for code in self.state.pyramid[: self.state.flip + 1].tolist()]

    @cached_property
    def hand(self) -> list[Card]:
        """As this seat remembers it."""
        return self._by_slot(self.state.pictures[self.seat])

    @cached_property
    def players(self) -> list[Player]:
        state = self.state
        return [
            Player(
                seat,
                given=int(state.given[seat]),
                drunk=int(state.drunk[seat]),
                gave_me=int(state.sips[seat, self.seat]),
                claims=int(state.claims[seat]),
                times_caught=int(state.times_caught[seat]),
                responses=int(state.responses[seat]),
                calls=int(state.calls[seat]),
                shown=self._by_slot(state.last_shown[seat]),
            )
            for seat in range(state.players)
        ]

    @cached_property
    def claims(self) -> list[Claim]:
        """Every claim so far, oldest first."""
        return [
            Claim(
                turn.flip,
                self.flips[turn.flip].rank,
                turn.seat,
                turn.target,
                turn.outcome,
                make_card(turn.shown, turn.slot) if turn.shown else None,
            )
            for turn in history.turns(self.state)
            if turn.target is not None
        ]

    @cached_property
    def moves(self) -> list[TableMove]:
        state = self.state
        turn = int(state["legal"]), int(state["seat"]), int(state["players"])
        if turn not in _MOVES:
            _MOVES[turn] = [
                TableMove(each, text.action_name(state, each), *text.describe_action(state, each))
                for each in bit_indices(state.legal)
            ]
        return list(_MOVES[turn])

    def _by_slot(self, codes: Any) -> list[Card]:
        return [
            make_card(code, slot) for slot, code in enumerate(codes[: self.state.hand].tolist())
        ]
