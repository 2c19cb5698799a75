"""Agents playing whole deals: to be watched, or to be compared with a person."""

from collections.abc import Sequence

import numpy as np

from pyragym.agents.built_in import expert_name
from pyragym.agents.core.agent import Agent
from pyragym.agents.families import baseline_name
from pyragym.agents.registry import make_agent
from pyragym.envs.compiled.jit import Array
from pyragym.envs.games import Game
from pyragym.envs.notation.replays import Replay
from pyragym.eval.matches.deals import Decks
from pyragym.eval.matches.play import deal_keys, play_deals


def rivals_in(game: Game) -> tuple[str, str]:
    """The two with whom a person is compared: `tips` and `best`, where the game has them."""
    expert = expert_name(game)
    return baseline_name(game), "search" if expert == baseline_name(game) else expert


def keys_of(replay: Replay) -> Array:
    """[1, seat]. They are those of `pyragym eval`, so an agent plays a deal as it does there."""
    number = replay.deal if isinstance(replay.deal, int) else 0
    return deal_keys(replay.game, np.array([number]), seed=0)


def play_through(
    deals: Sequence[Replay], names: Sequence[str], agents: Sequence[Agent]
) -> list[Replay]:
    """The deal of each replay, all of one game, with these agents in the seats."""
    game = deals[0].game
    cards = np.concatenate([each.first_state()["cards"] for each in deals])
    decks = Decks(
        [""] * len(deals), cards, np.array([each.chance_key for each in deals], np.uint64)
    )
    keys = np.concatenate([keys_of(each) for each in deals])
    log = play_deals(game, list(agents), decks, 0, keep_moves=True, keys=keys).log
    assert log is not None
    return [
        log.replay(row, Replay(game, each.deal, tuple(names), luck=each.luck))
        for row, each in enumerate(deals)
    ]


def games_of_rivals(deals: Sequence[Replay]) -> list[list[Replay]]:
    """How each rival plays the same deals of a solitaire."""
    game = deals[0].game
    return [play_through(deals, [name], [make_agent(name, game)]) for name in rivals_in(game)]
