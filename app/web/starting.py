"""The ways to start a game: from a form, again after another, or in the middle of a replay."""

import dataclasses
import secrets
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pyragym.agents.core.limits import QUICK_LIMITS
from pyragym.agents.families import baseline_name
from pyragym.agents.planning.solver import solve_state
from pyragym.envs.errors import UserError
from pyragym.envs.notation.deal_names import parse_deal
from pyragym.envs.notation.replays import Replay
from pyragym.session.opening import check_names, free_name
from pyragym.session.session import Session, random_deal
from pyragym.web.library import Recording
from pyragym.web.menu import GameChoice
from pyragym.web.roster import Roster
from pyragym.web.saved_game import Notes, SavedGame

YOU = "You"


@dataclass(frozen=True)
class Seat:
    name: str
    agent: str | None = None


@dataclass(frozen=True, kw_only=True)
class NewGame(GameChoice):
    players: list[Seat] = field(default_factory=lambda: [Seat(YOU)])
    deal: str = ""  # as it was typed; by default a random one
    winnable: bool = False


def new_game(form: NewGame) -> SavedGame:
    game, names = form.resolve(), tuple(seat.name.strip() for seat in form.players)
    agents = {index: seat.agent for index, seat in enumerate(form.players) if seat.agent}
    check_names(names)
    if len(names) != game.players:
        raise UserError(f"this game seats {game.players}, and {len(names)} are named")
    if agents:
        game.require_table("seat for an agent")
    if form.winnable:
        game.require_solitaire("only a solitaire has winnable deals")
    people = tuple(seat for seat in range(game.players) if seat not in agents)
    table = Replay(game, 0, names, seat=min(people, default=0), people=people)
    notes = _notes(agents, winnable=form.winnable)
    if not form.deal.strip():
        return SavedGame(random_deal(table, np.random.default_rng(), form.winnable), notes)
    dealt = dataclasses.replace(table, deal=parse_deal(form.deal, game), luck=secrets.randbits(52))
    if form.winnable and not solve_state(game, dealt.first_state(), limits=QUICK_LIMITS).solvable:
        raise UserError("that deal was not found to be winnable")
    return SavedGame(dealt, notes)


def again(saved: SavedGame, same_deal: bool) -> SavedGame:
    """With the same players and rules."""
    notes = _notes(saved.notes.agents, winnable=saved.notes.winnable)
    if same_deal:
        return SavedGame(saved.replay.with_moves(()), notes)
    return SavedGame(random_deal(saved.replay, np.random.default_rng(), notes.winnable), notes)


def take_over(recording: Recording, move: int, seat: int, roster: Roster) -> SavedGame:
    """People keep their seats. Where the roster lacks a seat's agent, `tips` sits down instead."""
    replay = recording.replay
    game, names, agents = replay.game, list(replay.players), {}
    so_far = dataclasses.replace(replay, forfeited=replay.forfeited and move == len(replay.moves))
    so_far = so_far.with_moves(replay.moves[:move])
    if so_far.payoffs is not None:
        raise UserError("the game is over there; step back to take it over")
    people = tuple(sorted({seat, *replay.people}))
    for other in sorted(set(range(game.players)) - set(people)):
        same = roster.name_for(recording.agent_at(other, move), game)
        agents[other] = same or baseline_name(game)
        if same is None:
            names[other] = free_name(agents[other], names)
    if seat not in replay.people:
        names[seat] = free_name(YOU, names)
    taken = dataclasses.replace(so_far, players=tuple(names), people=people, seat=seat)
    turned = 0 if game.is_solitaire else Session(taken, {}).tabletop().turned
    return SavedGame(taken, _notes(agents, taken_over_at=move, turned=turned))


def _notes(agents: dict[int, str], **more: Any) -> Notes:
    return Notes(seed=secrets.randbits(52), agents=agents, **more)
