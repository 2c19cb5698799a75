"""A game in the browser. The server remembers nothing: a game is its replay and a few notes.

Each step gives a new `SavedGame`, by way of a `Session` that is taken up from the old one. The
steps at a table are in `party.py`.
"""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from pyragym.agents.core.agent import Agent
from pyragym.envs.core.table_game import Secret, Tabletop
from pyragym.envs.errors import UserError
from pyragym.envs.notation.replays import Replay
from pyragym.session.session import Session
from pyragym.web import ladder
from pyragym.web.boards import with_signs

Seated = Mapping[int, Agent]  # by seat


@dataclass(frozen=True, kw_only=True)
class Notes:
    """What the replay alone does not tell. They are stored with it, so give a new one a default."""

    format_version: int = 1
    revision: int = 0  # counts the steps, so that a request can say which position it answers
    seed: int = 0  # of the agents' random choices
    agents: dict[int, str] = field(default_factory=dict)  # by seat, their names in the roster
    winnable: bool = False  # another deal must be, too
    taken_over_at: int | None = None  # the moves before this one were watched, and not played
    is_repeat: bool = False  # this deal was played before
    hints: int = 0
    undos: int = 0
    stars: int = 0  # the most that it has earned
    given_up: bool = False
    first_result: bool | None = None  # whether it was won unaided, before any undo
    turned: int = 0  # at a table, the cards that people have turned
    secrets_seen: int = 0  # of those that are due after the last move
    openings: list[tuple[int, int]] = field(default_factory=list)  # of secrets, as (seat, move)
    claim: tuple[int, int] | None = None  # a seat and its action, which waits for its turn
    answers: list[int] = field(default_factory=list)  # the move of each that can be taken back


@dataclass(frozen=True)
class SavedGame:
    replay: Replay
    notes: Notes

    def session(self, agents: Seated | None = None) -> Session:
        """Without its agents, it can be looked at but not played on."""
        session = Session(self.replay, agents or {}, seed=self.notes.seed)
        session.begin(self.replay, self.notes.taken_over_at or 0)
        return session

    def noting(self, **changes: Any) -> Self:
        return dataclasses.replace(self, notes=dataclasses.replace(self.notes, **changes))

    # Where it stands

    @functools.cached_property
    def tabletop(self) -> Tabletop:
        return self.session().tabletop(self.notes.turned)

    @functools.cached_property
    def secret(self) -> Secret | None:
        """The next cards to be shown in private. Nothing else happens until they have been."""
        return next(iter(self.session().secrets()[self.notes.secrets_seen :]), None)

    @functools.cached_property
    def is_over(self) -> bool:
        if self.notes.given_up or self.replay.payoffs is None:
            return self.notes.given_up
        return self.replay.game.is_solitaire or self.tabletop.titles is not None

    @property
    def is_won(self) -> bool:
        return self.replay.game.is_solitaire and any(self.replay.payoffs or ())

    @property
    def had_foresight(self) -> bool:
        notes = self.notes
        return bool(notes.undos or notes.is_repeat or notes.taken_over_at is not None)

    @property
    def was_unaided(self) -> bool:
        return not (self.notes.hints or self.had_foresight)

    @property
    def result_on_record(self) -> bool | None:
        """Whether it was won, if it counts. A game that was given up is lost, if it had a move."""
        if self.notes.first_result is not None:
            return self.notes.first_result
        return self.is_won if self.has_result and self.was_unaided else None

    @property
    def has_result(self) -> bool:
        return self.replay.game.is_solitaire and self.is_over and bool(self.replay.moves)

    @property
    def has_shown_its_deal(self) -> bool:
        return bool(self.replay.moves or self.notes.undos or self.notes.hints)

    # Steps in a solitaire

    def play(self, *actions: int) -> Self:
        self.replay.game.require_solitaire("a move by itself is for a solitaire")
        session = self.session()
        session.play(*actions)
        session.play(*session.moves().finish())
        return dataclasses.replace(self, replay=session.replay)

    def with_its_stars(self, was_seen: bool) -> Self:
        """After a win. The deal may have been seen elsewhere since this game began."""
        won = self.noting(is_repeat=self.notes.is_repeat or was_seen)
        if won.notes.taken_over_at is not None:
            return won
        stars = ladder.stars_for_a_win(bool(won.notes.hints), won.had_foresight)
        return won.noting(stars=max(stars, won.notes.stars))

    def pick(self, places: Sequence[int]) -> Self:
        try:
            return self.play(*self.session().moves().pick(places))
        except UserError as error:
            raise UserError(with_signs(str(error))) from None

    def ask_for_hint(self) -> Self:
        """At a table there are none, as one would remind a player of their hand."""
        self.replay.game.require_solitaire("hints are for a solitaire")
        if self.is_over:
            raise UserError("the game is over")
        return self.noting(hints=self.notes.hints + 1)

    def undo(self) -> Self:
        session = self.session()
        session.undo()
        undone = dataclasses.replace(self, replay=session.replay)
        return undone.noting(undos=self.notes.undos + 1, first_result=self.result_on_record)

    def give_up(self) -> Self:
        return self if self.is_over else self.noting(given_up=True)
