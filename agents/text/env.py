"""An env whose observations are prompts, and whose actions are replies."""

import string
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector.utils import read_from_shared_memory

from pyragym.agents.text.prompts import Prompter, move_names
from pyragym.agents.text.replies import illegal_action, read_move
from pyragym.envs.adapters.gym_env import GameEnv
from pyragym.envs.core.state import State
from pyragym.envs.errors import UserError, whole_number

_LONGEST = 100_000  # characters; more than any prompt has


class TextEnv(gym.Wrapper[str, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """A wrapper that gives the prompts of a `TextAgent`, and takes its replies as actions.

    Its `info` also has `legal_moves`, as the prompt names them, and `unreadable`. It plays an only
    legal move itself, and pays that move's reward with the reply's.

    Args:
        env: One of our single Gymnasium envs. With `observation="table"` a prompt has only what is
            in sight, and every move is asked for, since it may be the one chance to see a card.
        tips: Whether the prompt has the game's tips too.
        retries: How many replies in a row may be no legal move. Each pays 0, and leaves the game
            as it was, with the reason added to the prompt. The next such reply is an illegal move.

    Example:
        env = pyragym.TextEnv(pyragym.make_env("tripeaks"))
        prompt, info = env.reset(seed=0)
        prompt, reward, terminated, truncated, info = env.step("<answer>draw</answer>")
    """

    def __init__(self, env: gym.Env[Any, Any], tips: bool = False, retries: int = 2) -> None:
        inner = getattr(env, "unwrapped", None)
        if not isinstance(inner, GameEnv):
            raise UserError(f"expected one env from make_env or gym.make, not {env!r:.60}")
        gym.utils.RecordConstructorArgs.__init__(self, tips=tips, retries=retries)
        gym.Wrapper.__init__(self, env)
        self._inner, self._retries = inner, whole_number("retries", retries, 0, 100)
        self._prompter = Prompter(inner.game, tips, inner.batch.encoding.name == "table")
        self._faults, self._unpaid, self._info = 0, 0.0, dict[str, Any]()
        self._ending = False, False  # terminated and truncated, until a step has reported them
        self.observation_space = _PromptSpace(_LONGEST, charset=string.printable)
        self.action_space = gym.spaces.Text(_LONGEST, min_length=0, charset=string.printable)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        _, self._info = self.env.reset(seed=seed, options=options)
        self._faults, self._unpaid, self._ending = 0, 0.0, (False, False)
        first = self._prompt_and_info()
        self._play_forced_moves()
        # A game with no choice in it still takes one step, whatever the reply.
        return first if any(self._ending) else self._prompt_and_info()

    def step(self, action: str | None) -> tuple[str, Any, bool, bool, dict[str, Any]]:
        if not isinstance(action, str | None):
            raise UserError(f"an action of TextEnv is a reply in words, not {action!r:.60}")
        game, view, fault = self._inner.game, self._view(), None
        if not any(self._ending):
            if not view.legal:
                raise ResetNeeded("no game is in play: call reset()")
            try:
                number = read_move(game, view, action or "")
            except UserError as error:
                number, fault = illegal_action(game, view), error
            if fault and self._faults < self._retries:
                self._faults += 1
                prompt, info = self._prompt_and_info(fault)
                return prompt, 0.0, False, False, info
            self._play(number)
            self._play_forced_moves()
        (prompt, info), reward, ending = self._prompt_and_info(fault), self._unpaid, self._ending
        self._faults, self._unpaid, self._ending = 0, 0.0, (False, False)
        return prompt, reward, *ending, info

    def _play(self, action: int) -> None:
        _, reward, terminated, truncated, self._info = self.env.step(action)
        self._unpaid, self._ending = self._unpaid + float(reward), (terminated, truncated)

    def _play_forced_moves(self) -> None:
        while not (any(self._ending) or self._prompter.only_in_sight):
            first, *others = np.flatnonzero(self._inner.action_masks()).tolist()
            if others:
                return
            self._play(first)

    def _view(self) -> State:
        view: State = self._inner.view().repeated(1)[0]
        return view

    def _prompt_and_info(self, fault: UserError | None = None) -> tuple[str, dict[str, Any]]:
        view, mask = self._view(), self._inner.action_masks().astype("int8")
        moves = tuple(move_names(self._inner.game, view).values())
        own = {"action_mask": mask, "legal_moves": moves, "unreadable": fault is not None}
        return self._prompter.prompt(view, fault), self._info | own


class _PromptSpace(gym.spaces.Text):
    """`AsyncVectorEnv` reads its shared memory once, and expects a live view. `Text` gives none."""


@read_from_shared_memory.register(_PromptSpace)
class _SharedPrompts(Sequence[str]):
    def __init__(self, space: _PromptSpace, shared_memory: Any, n: int = 1) -> None:
        self._characters = np.array(space.character_list)
        self._codes = np.frombuffer(shared_memory.get_obj(), np.int32).reshape(n, -1)

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, row: Any) -> Any:
        codes = self._codes[row]
        return "".join(
            self._characters[codes[codes < len(self._characters)]]
        )  # the rest is padding

    def __deepcopy__(self, _memo: Any) -> tuple[str, ...]:
        return tuple(self)
