"""How often a strong player does what a tip says, in the positions of its own games.

A tip applies where it makes some move likelier than the plain baseline does. The player follows it
by making such a move.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pyragym.agents.core.agent import SamplingAgent
from pyragym.agents.core.answers import Policy, action_chances
from pyragym.agents.neural.network import NetworkAgent
from pyragym.envs.compiled.jit import Array, State, States
from pyragym.envs.games import Game
from pyragym.eval.matches.deals import Deals, numbers_of
from pyragym.eval.matches.play import deal_keys
from pyragym.eval.matches.scorecards import play_every_seat
from pyragym.eval.results import Adherence, Clash


@dataclass
class _Tally:
    applies: int = 0
    follows: float = 0.0
    starkest: float = 0.0
    example: Clash | None = None


class _Watched(SamplingAgent):
    def __init__(
        self,
        game: Game,
        expert: Policy,
        tips: Mapping[str, tuple[Policy, Policy]],
        deal_of_key: Mapping[int, int],
    ) -> None:
        super().__init__("watched", game)
        self.expert, self.tips, self.deal_of_key = expert, tips, deal_of_key
        self.tallies = {tip: _Tally() for tip in tips}

    def probabilities(self, views: States, keys: Array) -> Array:
        chances = action_chances(self.expert, views, keys, self.game)
        appeal = self._appeal(views, chances)
        for tip, tally in self.tallies.items():
            with_tip, plain = (action_chances(a, views, keys, self.game) for a in self.tips[tip])
            advised = with_tip > plain + 1e-9
            applies = advised.any(axis=1)
            tally.applies += int(applies.sum())
            tally.follows += float(chances[advised].sum())
            advised_appeal = np.where(advised, appeal, -1)
            gaps = (appeal.max(axis=1) - advised_appeal.max(axis=1)) * applies
            row = int(gaps.argmax())
            if gaps[row] > tally.starkest:
                tally.starkest = gaps[row]
                moves = advised_appeal[row].argmax(), appeal[row].argmax()
                tally.example = self._example(views[row], int(keys[row]), *map(int, moves))
        return chances

    def _appeal(self, views: States, chances: Array) -> Array:
        """How much the expert likes each move: its chance of winning, or of being picked."""
        if self.game.is_solitaire and isinstance(self.expert, NetworkAgent):
            return self.expert.values(views)
        return chances

    def _example(self, view: State, key: int, advised: int, chosen: int) -> Clash:
        family = self.game.family
        return {
            "deal": self.deal_of_key[key],
            "move": int(view.moves) + 1,
            "position": family.describe(view),
            "tip_plays": family.action_name(view, advised),
            "expert_plays": family.action_name(view, chosen),
        }


def measure_adherence(
    game: Game,
    expert: Policy,
    opponents: list[Policy],
    tips: Mapping[str, tuple[Policy, Policy]],
    deals: Deals,
    seed: int,
) -> dict[str, Adherence]:
    """`tips` gives a player with each tip, and one without. An example is the starkest clash."""
    keys = deal_keys(game, deals, seed).tolist()
    deal_of_key = {
        key: int(deal) for deal, row in zip(numbers_of(deals), keys, strict=True) for key in row
    }
    watched = _Watched(game, expert, tips, deal_of_key)
    play_every_seat(game, watched, opponents, deals, seed)
    return {
        tip: {
            "applies": tally.applies,
            "followed": tally.follows / tally.applies if tally.applies else None,
            "example": tally.example,
        }
        for tip, tally in watched.tallies.items()
    }
