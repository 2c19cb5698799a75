"""The routes for watching. A position is sent by itself, and its hidden cards only on request."""

import itertools
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Depends, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from pyragym.agents.built_in import expert_name
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.notation.deal_names import parse_deal
from pyragym.envs.notation.replays import CutShort, Replay
from pyragym.session.captions import result_of, title_of
from pyragym.session.opening import free_name
from pyragym.session.session import random_deal
from pyragym.web import starting
from pyragym.web.boards import Json
from pyragym.web.library import Shelf
from pyragym.web.menu import GameChoice
from pyragym.web.moment import Moment
from pyragym.web.rivals import play_through
from pyragym.web.site import Reply, Site, TheSite

router = APIRouter(prefix="/replays")

_PAGE = 30  # games in one part of a list
_LARGEST_FILE = 2**23  # bytes; the command line takes any


@dataclass(frozen=True, kw_only=True)
class Showing(GameChoice):
    agents: Annotated[list[str], Field(min_length=1, max_length=2)]  # each plays the deal once
    against: str = "tips"  # in the other seats of a table
    deal: str = ""


def _replay(site: TheSite, shelf: Shelf, name: str, number: int) -> Replay:
    return site.library.game(shelf, name, whole_number("a game's number", number, 1))


TheReplay = Annotated[Replay, Depends(_replay)]


def _moment(replay: TheReplay, move: int, seat: int = 0, hidden: bool = False) -> Moment:
    return Moment(replay, move, seat, hidden)


TheMoment = Annotated[Moment, Depends(_moment)]


@router.get("")
def list_files(site: TheSite) -> Reply:
    ended = ((name, saved.replay) for name, saved in site.store.all().items() if saved.is_over)
    played = itertools.islice(((name, replay) for name, replay in ended if replay.moves), _PAGE)
    given = [{"name": name, "title": str(path)} for name, path in site.library.given.items()]
    return Reply({"given": given, "played": [{"name": n, **_summary(each)} for n, each in played]})


def _summary(replay: Replay) -> Json:
    return {"title": title_of(replay), "result": result_of(replay)}


@router.post("/watched")
async def let_agents_play(site: TheSite, form: Showing) -> Reply:
    return Reply({"name": await site.search(lambda: _play_and_save(site, form))})


def _play_and_save(site: Site, form: Showing) -> str:
    game, replays = form.resolve(), []
    if form.deal.strip():
        dealt = Replay(game, parse_deal(form.deal), ())
    else:
        dealt = random_deal(Replay(game, 0, ()), np.random.default_rng(), winnable=False)
    for agent in form.agents:
        names, agents = list[str](), []
        for name in [agent, *[form.against] * (game.players - 1)]:
            names.append(free_name(name, names))
            agents.append(site.roster.make(name, game))
        replays += play_through([dealt], names, agents)
    return site.library.add_watched(replays)


@router.post("/opened", max_body_size=_LARGEST_FILE)
async def open_file(site: TheSite, request: Request) -> Reply:
    content = await request.body()
    return Reply({"name": await run_in_threadpool(site.library.add_opened, content)})


@router.get("/{shelf}/{name}")
def list_games(
    site: TheSite, shelf: Shelf, name: str, skip: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> Reply:
    found = site.library.games(shelf, name, skip, _PAGE + 1)
    following = [replay for _, replay in found[1:]]
    games = [_entry(*each, after) for each, after in zip(found, [*following, None], strict=False)]
    return Reply({"games": games[:_PAGE], "has_more": len(games) > _PAGE})


def _entry(number: int, replay: Replay | CutShort, after: Replay | CutShort | None) -> Json:
    if isinstance(replay, CutShort):
        return {"number": number, "fault": "it is damaged or cut short"}
    has_twin = isinstance(after, Replay) and (after.game, after.deal) == (replay.game, replay.deal)
    return {"number": number, **_summary(replay), "same_deal_as": number + 1 if has_twin else None}


@router.get("/{shelf}/{name}/{number}")
def get_replay(site: TheSite, replay: TheReplay) -> Reply:
    """The actions are there for finding where two games part. They name places, and no card."""
    details = {"players": replay.players, "seat": replay.seat, "actions": replay.moves}
    return Reply(_summary(replay) | details | {"agents": site.roster.names(replay.game)})


@router.get("/{shelf}/{name}/{number}/{move}")
def get_moment(moment: TheMoment) -> Reply:
    return Reply(moment.as_json())


@router.get("/{shelf}/{name}/{number}/{move}/opinion")
async def get_opinion(site: TheSite, moment: TheMoment, agent: str = "") -> Reply:
    """By default that of the agent whose move it is, or else the expert's."""

    def ask() -> Json:
        replay, mover = moment.replay, moment.mover
        if mover is None:
            raise UserError("nobody is to move there whose cards you can see")
        name = agent or site.roster.player_of(replay, mover) or expert_name(replay.game)
        return site.commentary(replay.to_line(), name).opinion(moment.move)

    return Reply(await site.search(ask))


@router.post("/{shelf}/{name}/{number}/{move}/take-over")
def take_over(site: TheSite, moment: TheMoment) -> Reply:
    taken = starting.take_over(moment.replay, moment.move, moment.seat, site.roster)
    return Reply({"name": site.start(taken)})
