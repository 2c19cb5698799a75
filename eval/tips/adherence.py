"""How often a strong player does what a tip says, in the positions of its own games.

A tip applies where it makes some move likelier than the plain baseline does. The player follows it
by making such a move.
"""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.seating import Turn
from pyragym.envs.compiled.jit import Array
from pyragym.envs.games import Game
from pyragym.eval.matches.deals import Deals, numbers_of
from pyragym.eval.matches.play import play_deals, seat_order
from pyragym.eval.results import Json


@dataclass
class _Tally:
    applies: int = 0
    follows: float = 0.0
    starkest: float = 0.0
    example: Json | None = None

    def add(self, game: Game, turn: Turn, advised: Array, deals: Array) -> None:
        """`advised` marks the tip's moves, as [row, action]."""
        probabilities, values, _ = turn.decision
        applies = advised.any(axis=1)
        self.applies += int(applies.sum())
        self.follows += float(probabilities[advised].sum())
        appeal = probabilities if values is None else values
        advised_appeal = np.where(advised, appeal, -1)
        gaps = (appeal.max(axis=1) - advised_appeal.max(axis=1)) * applies
        row = int(gaps.argmax())
        if gaps[row] > self.starkest:
            view, family, self.starkest = turn.views[row], game.family, gaps[row]
            self.example = {
                "deal": int(deals[turn.rows[row]]),
                "move": int(view.moves) + 1,
                "position": family.describe(view),
                "tip_plays": family.action_name(view, int(advised_appeal[row].argmax())),
                "expert_plays": family.action_name(view, int(appeal[row].argmax())),
            }


def measure_adherence(
    game: Game,
    expert: Agent,
    opponents: list[Agent],
    tips: Mapping[str, tuple[Agent, Agent]],
    deals: Deals,
    seed: int,
) -> dict[str, Json]:
    """`tips` gives a player with each tip, and one without. An example is the starkest clash."""
    tallies, numbers = {tip: _Tally() for tip in tips}, numbers_of(deals)

    def watch(seat: int, turn: Turn) -> None:
        is_experts = turn.views["seat"] == seat
        for tip, (with_tip, plain) in tips.items() if is_experts.any() else ():
            likelier = _probabilities(with_tip, turn) > _probabilities(plain, turn) + 1e-9
            tallies[tip].add(game, turn, likelier & is_experts[:, None], numbers)

    for seat in range(game.players):
        seats = seat_order([expert, *opponents], seat)
        play_deals(game, seats, deals, seed, seat, on_turn=functools.partial(watch, seat))
    return {
        tip: {
            "applies": tally.applies,
            "followed": tally.follows / tally.applies if tally.applies else None,
            "example": tally.example,
        }
        for tip, tally in tallies.items()
    }


def _probabilities(agent: Agent, turn: Turn) -> Array:
    return agent.decide_afresh(turn.views, turn.keys).probabilities
