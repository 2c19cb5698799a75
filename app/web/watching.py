"""The routes for watching. A position is sent by itself, and its hidden cards only on request."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Depends, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from pyragym.agents.built_in import expert_name
from pyragym.envs.core.table_game import Prompts
from pyragym.envs.drawing import scene_of
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.notation.deal_names import parse_deal
from pyragym.envs.notation.replays import Replay
from pyragym.eval.results import Json
from pyragym.session.captions import name_move
from pyragym.session.opening import free_names
from pyragym.session.session import random_deal
from pyragym.web import starting, words
from pyragym.web.boards import solitaire_json, with_signs
from pyragym.web.commentary import choices_of
from pyragym.web.library import Recording, Shelf
from pyragym.web.menu import GameChoice
from pyragym.web.rivals import play_through
from pyragym.web.site import Reply, Site, TheSite


class Moment:
    def __init__(self, replay: Replay, move: int, seat: int, shows_hidden: bool) -> None:
        self.replay, self.move = replay, whole_number("the move", move, 0, len(replay.moves))
        self.seat = whole_number("the seat", seat, 0, replay.game.players - 1)
        self._shows_hidden, self._states = shows_hidden, replay.states()
        self._state = self._states[move]

    @property
    def mover(self) -> int | None:
        """Whose move it is, if the viewer may know what they know."""
        state = self._state[0]
        may_know = self._shows_hidden or state.seat == self.seat
        return int(state.seat) if state.legal and may_know else None

    def as_json(self) -> Json:
        prompts = self.replay.game.prompts
        frame = self._table(prompts) if prompts else self._solitaire()
        return frame | {"has_opinion": self.mover is not None, "is_over": not self._state[0].legal}

    def _solitaire(self) -> Json:
        replay, game, last_move = self.replay, self.replay.game, "the deal"
        if self.move:
            last_move = name_move(replay, self._states[self.move - 1], replay.moves[self.move - 1])
        scene = scene_of(game, self._state, 0, self._shows_hidden)
        moves = game.moves(game.views(self._state)[0])
        return {
            "solitaire": solitaire_json(replay, scene, moves),
            "last_move": with_signs(last_move),
        }

    def _table(self, prompts: Prompts) -> Json:
        # Only the mover's own view has the choices.
        viewer = self.seat if self.mover is None else self.mover
        view = self.replay.game.views(self._state, seats=np.array([viewer]))[0]
        whole = self._state[0] if self._shows_hidden else None
        if prompts.tabletop is None:
            raise UserError(f"{self.replay.game} has no table for a screen; use pyragym replay")
        tabletop = prompts.tabletop(view, whole, self.seat, self.replay.players, None)
        return {"table": tabletop}


router = APIRouter(prefix="/replays")

_PAGE = 30  # games in one part of a list
_MOST_TWINS = 6  # that a game is offered beside
_LARGEST_FILE = 2**23  # bytes; the command line takes any


@dataclass(frozen=True, kw_only=True)
class Showing(GameChoice):
    agents: Annotated[list[str], Field(min_length=1, max_length=2)]  # each plays the deal once
    against: str = "tips"  # in the other seats of a table
    deal: str = ""


def _recording(site: TheSite, shelf: Shelf, name: str, number: int) -> Recording:
    recording = site.library.game(shelf, name, whole_number("a game's number", number, 1))
    site.store.note_watched(recording.replay)
    return recording


TheRecording = Annotated[Recording, Depends(_recording)]


def _moment(recording: TheRecording, move: int, seat: int = 0, hidden: bool = False) -> Moment:
    return Moment(recording.replay, move, seat, hidden)


TheMoment = Annotated[Moment, Depends(_moment)]


@router.get("")
def list_files(site: TheSite) -> Reply:
    played = site.store.load_each(site.store.index().finished(_PAGE)).items()
    return Reply(
        {
            "given": [{"name": n, "title": str(path)} for n, path in site.library.given.items()],
            "played": [{"name": name, **_summary(saved.replay)} for name, saved in played],
        }
    )


def _summary(replay: Replay) -> Json:
    return words.heading(replay) | {"result": words.result_in_words(replay)}


@router.post("/watched")
async def let_agents_play(site: TheSite, form: Showing) -> Reply:
    return Reply({"name": await site.search(lambda: _play_and_save(site, form))})


def _play_and_save(site: Site, form: Showing) -> str:
    game, replays = form.resolve(), []
    if form.deal.strip():
        dealt = Replay(game, parse_deal(form.deal, game), ())
    else:
        dealt = random_deal(Replay(game, 0, ()), np.random.default_rng(), winnable=False)
    for agent in form.agents:
        seated = [agent, *[form.against] * (game.players - 1)]
        agents = [site.roster.make(name, game) for name in seated]
        replays += play_through([dealt], free_names(seated), agents)
    return site.library.add_watched(replays)


@router.post("/opened", max_body_size=_LARGEST_FILE)
async def open_file(site: TheSite, request: Request) -> Reply:
    content = await request.body()
    return Reply({"name": await run_in_threadpool(site.library.add_opened, content)})


@router.get("/{shelf}/{name}")
def list_games(
    site: TheSite, shelf: Shelf, name: str, skip: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> Reply:
    lines = site.library.lines(shelf, name)

    def entry(number: int) -> Json:
        try:
            summary = _summary(site.library.game(shelf, name, number).replay)
        except UserError as error:
            return {"number": number, "fault": words.in_plain_words(str(error))}
        own = lines[number - 1]
        twins = {lines[twin - 1].player: twin for twin in reversed(own.twins)}
        beside = sorted((twin, player) for player, twin in twins.items() if player != own.player)
        return {"number": number, **summary, "beside": beside[:_MOST_TWINS]}

    numbers = range(1, len(lines) + 1)[skip:]
    return Reply({"games": [*map(entry, numbers[:_PAGE])], "has_more": len(numbers) > _PAGE})


@router.get("/{shelf}/{name}/{number}")
def get_replay(site: TheSite, recording: TheRecording) -> Reply:
    """The actions are there for finding where two games part. They name places, and no card."""
    replay = recording.replay
    details = {
        "players": replay.players,
        "seat": replay.seat,
        "actions": replay.moves,
        "choices": list(choices_of(replay).values()),
        "agents": site.roster.described(replay.game),
        "expert": expert_name(replay.game),
    }
    return Reply(_summary(replay) | details)


@router.get("/{shelf}/{name}/{number}/costly")
async def get_costly_moves(site: TheSite, recording: TheRecording, seat: int = 0) -> Reply:
    line, expert = recording.replay.to_line(), expert_name(recording.replay.game)
    return Reply(await site.search(lambda: site.commentary(line, expert).costly_moves(seat)))


@router.get("/{shelf}/{name}/{number}/{move}")
def get_moment(moment: TheMoment) -> Reply:
    return Reply(moment.as_json())


@router.get("/{shelf}/{name}/{number}/{move}/opinion")
async def get_opinion(
    site: TheSite, recording: TheRecording, moment: TheMoment, agent: str = ""
) -> Reply:
    """By default that of the agent whose move it is, or else the expert's."""

    def ask() -> Json:
        replay, mover = moment.replay, moment.mover
        if mover is None:
            raise UserError("nobody is to move there whose cards you can see")
        own = site.roster.name_for(recording.agent_at(mover, moment.move), replay.game)
        name = agent or own or expert_name(replay.game)
        opinion = site.commentary(replay.to_line(), name).opinion(moment.move)
        return opinion | {"player": replay.players[mover], "is_the_players": name == own}

    return Reply(await site.search(ask))


@router.post("/{shelf}/{name}/{number}/{move}/take-over")
def take_over(site: TheSite, recording: TheRecording, moment: TheMoment) -> Reply:
    taken = starting.take_over(recording, moment.move, moment.seat, site.roster)
    return Reply({"name": site.start(taken)})
