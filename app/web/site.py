"""What the routes share: the saved games, the agents on offer, and a way to do slow work."""

import functools
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

import anyio
import numpy as np
from fastapi import Depends, Request, Response

from pyragym.agents.built_in import named_agents
from pyragym.envs.core.scene import Scene
from pyragym.envs.notation.replays import parse_replay
from pyragym.web import party
from pyragym.web.boards import board_json
from pyragym.web.commentary import Commentary
from pyragym.web.library import Library
from pyragym.web.rivals import play_through
from pyragym.web.roster import Roster
from pyragym.web.saved_game import SavedGame, Seated
from pyragym.web.store import Store

_SEARCHES_AT_ONCE = 8
_AGENTS_KEPT = 16  # games and replays whose agents stay in memory

_Result = TypeVar("_Result")


class Site:
    def __init__(self, folder: Path, replays: Sequence[str], labelled: Sequence[str]) -> None:
        self.roster, self.store = Roster(labelled), Store(folder)
        self.library = Library(folder, self.store, replays)
        self._searches = anyio.CapacityLimiter(_SEARCHES_AT_ONCE)
        # An agent can take seconds to load, so each is kept for the game that it is in.
        self.agents_of = functools.lru_cache(_AGENTS_KEPT)(self._agents_of)
        self.commentary = functools.lru_cache(_AGENTS_KEPT)(self._commentary)

    async def search(self, work: Callable[[], _Result]) -> _Result:
        """On threads of its own, so that no number of searches can keep a move waiting for one."""
        return await anyio.to_thread.run_sync(work, abandon_on_cancel=True, limiter=self._searches)

    def start(self, saved: SavedGame) -> str:
        """Save a new game, once the agents that move first have moved. Returns its name."""
        return self.store.add(party.after_other_turns(saved, self._seat_agents(saved)))

    def _seat_agents(self, saved: SavedGame) -> Seated:
        seated = saved.notes.agents.items()
        return {seat: self.roster.make(name, saved.replay.game) for seat, name in seated}

    def _agents_of(self, name: str) -> Seated:
        saved = self.store.load(name)
        game = saved.replay.game
        # A game that nobody sees loads their compiled code, for which a move would have to wait.
        for agent in set(saved.notes.agents.values()) & named_agents(game).keys():
            seated = [self.roster.make(agent, game)] * game.players
            play_through([saved.replay], saved.replay.players, seated)
        return self._seat_agents(saved)

    def _commentary(self, line: str, agent: str) -> Commentary:
        replay = parse_replay(line)
        return Commentary(replay, agent, self.roster.make(agent, replay.game))


async def _site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site_of)]


class Reply(Response):
    """JSON, which may hold scenes, dataclasses and NumPy's numbers, and any text from a file."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content, default=_plain, allow_nan=False).encode()


def _plain(value: Any) -> Any:
    if isinstance(value, Scene):
        return board_json(value)
    return value.item() if isinstance(value, np.generic) else vars(value)
