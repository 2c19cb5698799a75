"""One sitting at `pyragym play`: where its deals come from, and where its games are saved."""

import dataclasses
import itertools
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from pyragym.agents.planning.solver import QUICK_LIMITS, solve_state
from pyragym.envs.compiled.jit import States
from pyragym.envs.errors import UserError
from pyragym.envs.locks import first_free_file
from pyragym.envs.notation.replays import Replay, append_replays, check_replay_file
from pyragym.seeds import SUITES
from pyragym.terminal import console

_MOST_TRIES = 5000  # for a winnable deal, which a level need not have


class Sitting:
    """`replay` is the game in play. It is always whole, so it can be saved at any moment."""

    def __init__(self, table: Replay, save: str | None, seed: int | None, winnable: bool) -> None:
        if winnable:
            table.game.require_solitaire("only a solitaire has winnable deals")
        self.replay, self.game, self.winnable = table, table.game, winnable
        self.rng = np.random.default_rng(seed)
        self._file = None if save is None else check_replay_file(save)
        if self._file is None and not _can_make(Path("replays")):
            raise UserError("cannot make the folder replays here; name a file with --save")
        self._saved: Replay | None = None

    @property
    def state(self) -> States:
        return self.replay.states()[-1]

    def deal(self) -> None:
        for _ in range(_MOST_TRIES):
            number = SUITES["test"][self.rng.integers(len(SUITES["test"]))]
            dealt = dataclasses.replace(self.replay, deal=number).with_moves(())
            if (
                not self.winnable
                or solve_state(self.game, dealt.first_state(), False, QUICK_LIMITS)[0]
            ):
                self.replay = dealt
                return
        raise UserError(f"none of {_MOST_TRIES:,} deals of {self.game} was found to be winnable")

    def play(self, one_game: Callable[[], None]) -> None:
        """`one_game` returns to have another dealt."""

        def play_on() -> None:
            while True:
                one_game()
                self.save()
                self.deal()

        console.until_they_leave(play_on, self.save)
        if self._saved:
            how_to_go_on = "" if self._saved.payoffs else f" To go on, add --resume {self._file}"
            console.say(f"Saved in {self._file}.{how_to_go_on}")

    def save(self) -> None:
        if self.replay == self._saved:
            return
        names = (Path("replays", f"{self.game.label}-{n}.jsonl") for n in itertools.count(1))
        with first_free_file(names) if self._file is None else nullcontext(self._file) as file:
            append_replays(file, [self.replay])
        self._file = file
        self._saved = self.replay

    def title(self) -> str:
        deal = self.replay.deal
        return f"{self.game}, {f'deal {deal}' if isinstance(deal, int) else 'a given deck'}"


def _can_make(folder: Path) -> bool:
    try:
        folder.mkdir(exist_ok=True)
    except OSError:
        return False
    return True
