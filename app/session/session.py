"""People and agents playing one game after another. It reads no keyboard, and prints nothing."""

import dataclasses
import functools
import itertools
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from pyragym.agents.core.agent import Agent
from pyragym.agents.core.limits import PATIENT_LIMITS, QUICK_LIMITS, Limits
from pyragym.agents.planning.solver import solve_state
from pyragym.agents.seating import NOBODY, Seating, Turn
from pyragym.envs import drawing
from pyragym.envs.compiled.jit import States
from pyragym.envs.core.deals import TYPED_DECK
from pyragym.envs.core.scene import Scene
from pyragym.envs.core.table_game import Secret, Tabletop
from pyragym.envs.core.typed_moves import TypedMoves
from pyragym.envs.errors import UserError
from pyragym.envs.locks import first_free_file
from pyragym.envs.notation.replays import Replay, append_replays
from pyragym.seeds import SUITES
from pyragym.session import hints
from pyragym.session.captions import title_of

_MOST_TRIES = 5000  # for a winnable deal, which a level need not have


class Session:
    """`replay` is the game in play. It is always whole, so it can be saved at any moment."""

    def __init__(
        self,
        table: Replay,
        agents: Mapping[int, Agent],
        file: Path | None = None,
        seed: int | None = None,
        winnable: bool = False,
    ) -> None:
        """`table` says who plays what. Follow this with `deal` or `begin`."""
        if winnable:
            table.game.require_solitaire("only a solitaire has winnable deals")
        self.replay, self.game, self.names = table, table.game, table.players
        self.agents, self.people, self.winnable = agents, table.people, winnable
        self.rng = np.random.default_rng(seed)
        self.file = file
        self.saved: Replay | None = None

    @property
    def replay(self) -> Replay:
        return self._replay

    @replay.setter
    def replay(self, replay: Replay) -> None:
        self._replay = replay
        self._past = functools.cache(replay.states)  # the positions so far, once they are needed

    # Starting a game

    def deal(self) -> None:
        """Begin on a random test deal."""
        self.begin(random_deal(self.replay, self.rng, self.winnable))

    def begin(self, replay: Replay, sat_down_at: int | None = None) -> None:
        """Take up a game, which may have moves already. The people join it now, or at that move."""
        self.replay = replay
        self._sat_down_at = len(replay.moves) if sat_down_at is None else sat_down_at
        if self.game.prompts:
            seated = list(self.agents)
            occupants = [seated.index(s) if s in seated else NOBODY for s in range(len(self.names))]
            keys = self.rng.integers(2**63, size=(1, len(self.names))).astype(np.uint64)
            agents = list(self.agents.values())
            self._seating = Seating(
                self.game, agents, np.array([occupants]), keys, NOBODY, self._record
            )
            self._seating.remind(self._past()[:-1] if agents else ())

    # What people may know

    @property
    def title(self) -> str:
        return title_of(self.replay)

    @property
    def is_over(self) -> bool:
        return not self._state[0].legal

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return int(self._state[0].seat)

    def view(self) -> States:
        """What that seat knows, as an array of one view."""
        return self.game.views(self._state)

    def scene(self, since_move: int = 0) -> Scene:
        """What everyone may see. At a table, it tells what has happened since that move."""
        prompts = self.game.prompts
        if prompts is None:
            return drawing.scene_of(self.game, self._state, 0)
        scene = drawing.scene_of(self.game, self._state, drawing.NOBODY, names=self.names)
        scene.notes = prompts.news(self.view()[0], self.names, self._past()[since_move][0])
        return scene

    def moves(self) -> TypedMoves:
        """Those that are legal in a solitaire."""
        return self.game.moves(self.view()[0])

    @property
    def run(self) -> int:
        """In a solitaire, the moves since the last one that cleared no card."""
        left = [state[0].cards_left for state in self._past()]
        idle = [move for move in range(1, len(left)) if left[move] >= left[move - 1]]
        return len(self.replay.moves) - max(idle, default=0)

    def tabletop(self, turned: int | None = None) -> Tabletop:
        """What everyone at a table may see, once the people have turned so many cards."""
        prompts = self.game.prompts
        if prompts is None or prompts.tabletop is None:
            raise UserError(f"{self.game} is not played at a table on a screen")
        return prompts.tabletop(self.view()[0], None, drawing.NOBODY, self.names, turned)

    def secrets(self) -> list[Secret]:
        """The cards that people are to be shown in private, before the game goes on."""
        prompts, states, moves = self.game.prompts, self._past(), self.replay.moves
        if prompts is None or self.is_over:
            return []
        if len(moves) == self._sat_down_at:
            found = [prompts.first_secret(states[-1][0], seat) for seat in self.people]
        else:
            found = [prompts.secret_after(states[-2][0], moves[-1], states[-1][0])]
        return [secret for secret in found if secret and secret.seat in self.people]

    @property
    def _state(self) -> States:
        return self._past()[-1]

    # Moves

    def play(self, *actions: int) -> None:
        """A person's turn. If any of its actions is illegal, none is played."""
        self.replay = self.replay.then(*actions)

    def play_other_turns(self) -> None:
        """Those of agents, and those that need no decision, until a person has one to make."""
        prompts = self.game.prompts
        while prompts and not self.is_over:
            if self.seat in self.agents:  # even with no decision to make, as it may remember
                payoffs = np.zeros((1, len(self.names)))
                self._seating.play(self._state, np.array([TYPED_DECK]), np.arange(1), payoffs)
            elif (action := prompts.automatic_action(self.view()[0])) is not None:
                self.replay = self.replay.then(action)
            else:
                return

    def _record(self, turn: Turn) -> None:
        self.replay = self.replay.then(turn.actions[0])

    @property
    def can_undo(self) -> bool:
        """At a table nobody could forget what a move had shown."""
        return len(self.names) == 1 and bool(self.replay.moves)

    def undo(self) -> None:
        if not self.can_undo:
            raise UserError("there is no move to undo")
        self.replay = self.replay.with_moves(self.replay.moves[:-1])

    def hint(self, limits: Limits = PATIENT_LIMITS) -> hints.Hint:
        """For the person whose turn it is. At a table it gives their hand away."""
        prompts = self.game.prompts
        if prompts is None:
            return hints.best_move(self.game, self.view(), limits)
        return hints.experts_habits(self.game, self.view(), prompts, self.names)

    def save(self) -> None:
        """Add the game as it stands to the file, by default the first free replays/GAME-N.jsonl."""
        if self.replay == self.saved:
            return
        names = (Path("replays", f"{self.game.label}-{n}.jsonl") for n in itertools.count(1))
        with first_free_file(names) if self.file is None else nullcontext(self.file) as file:
            append_replays(file, [self.replay])
        self.file, self.saved = file, self.replay


def random_deal(table: Replay, rng: np.random.Generator, winnable: bool) -> Replay:
    """A new game for the same players, on a test deal."""
    for _ in range(_MOST_TRIES):
        number = SUITES["test"][rng.integers(len(SUITES["test"]))]
        dealt = dataclasses.replace(table, deal=number).with_moves(())
        state = dealt.first_state()
        if not winnable or solve_state(table.game, state, limits=QUICK_LIMITS).solvable:
            return dealt
    raise UserError(f"none of {_MOST_TRIES:,} deals of {table.game} was found to be winnable")
