"""Agents playing whole deals: to be watched, or to be compared with a person."""

from collections.abc import Sequence

import numpy as np

from pyragym.agents.built_in import expert_name
from pyragym.agents.core.agent import Agent
from pyragym.agents.families import baseline_name
from pyragym.agents.registry import make_agent
from pyragym.agents.seating import Seating, Turn
from pyragym.envs.compiled.jit import Array
from pyragym.envs.core.deals import TYPED_DECK
from pyragym.envs.games import Game
from pyragym.envs.notation.replays import Replay
from pyragym.eval.matches.play import deal_keys


def rivals_in(game: Game) -> tuple[str, str]:
    """The two with whom a person is compared: `tips` and `best`, where the game has them."""
    expert = expert_name(game)
    return baseline_name(game), "search" if expert == baseline_name(game) else expert


def keys_of(replay: Replay) -> Array:
    """[1, seat]. They are those of `pyragym eval`, so an agent plays a deal as it does there."""
    return deal_keys(replay.game, np.array([max(_number_of(replay), 0)]), seed=0)


def _number_of(replay: Replay) -> int:
    return replay.deal if isinstance(replay.deal, int) else TYPED_DECK


def play_through(
    deals: Sequence[Replay], names: Sequence[str], agents: Sequence[Agent]
) -> list[Replay]:
    """The deal of each replay, all of one game, with these agents in the seats."""
    game, rows = deals[0].game, np.arange(len(deals))
    states = np.concatenate([each.first_state() for each in deals], dtype=game.family.state_dtype)
    occupants = np.tile(np.arange(game.players), (len(deals), 1))
    keys, moves = np.concatenate([keys_of(each) for each in deals]), [list[int]() for _ in deals]

    def record(turn: Turn) -> None:
        for row, action in zip(turn.rows, turn.actions.tolist(), strict=True):
            moves[row].append(action)

    seating = Seating(game, agents, occupants, keys, judged_seat=0, on_turn=record)
    numbers = np.array([_number_of(each) for each in deals])
    seating.play(states, numbers, rows, np.zeros((len(deals), game.players)))
    played = (
        Replay(game, each.deal, tuple(names), luck=each.luck, forfeited=forfeited)
        for each, forfeited in zip(deals, states["forfeited"].tolist(), strict=True)
    )
    return [each.with_moves(tuple(own)) for each, own in zip(played, moves, strict=True)]


def games_of_rivals(deals: Sequence[Replay]) -> list[list[Replay]]:
    """How each rival plays the same deals of a solitaire."""
    game = deals[0].game
    return [play_through(deals, [name], [make_agent(name, game)]) for name in rivals_in(game)]
