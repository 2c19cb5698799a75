"""A reader, such as a language model, as an agent."""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from pyragym.agents.core.agent import Agent, Decision, Memory, Pace
from pyragym.agents.core.answers import FAILURES, AgentFailure
from pyragym.agents.core.keywords import name_with_keywords
from pyragym.agents.text.prompts import Prompter
from pyragym.agents.text.replies import illegal_action, read_move
from pyragym.envs.compiled.bits import bit_indices
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core.family import FORFEIT, Counts
from pyragym.envs.core.state import State
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.files import check_output
from pyragym.envs.games import GameLike
from pyragym.envs.ledger import Ledger, Question

USAGE = ("calls", "retries", "empty_replies")  # what an evaluation reports about the replies


class TextAgent(Agent):
    """An agent that is told the rules and the position in words, and answers in words.

    It is not asked where only one move is legal.

    Args:
        ask: Takes a prompt, and returns a reply that chooses a move. None is an unreadable reply.
        game: A preset's name, such as "tripeaks"; a level file; or a game from `make_game`.
        name: The model's name, by which its stored replies and results are known. Without one,
            nothing stored is used again.
        tips: Whether the prompt has the game's tips too.
        retries: How many times it is asked again, with the reason, after a reply that is no legal
            move. After that its move is illegal, and loses the game.
        concurrency: How many calls of `ask` may run at once, each on a thread.
        transcript: A .jsonl file that gains each prompt and reply. What an agent of this name has
            answered there is not asked again. Without one, they are kept in `transcript.entries`.

    Example:
        reader = pyragym.agents.TextAgent(lambda prompt: "<answer>draw</answer>", "tripeaks")
        print(pyragym.evaluate("tripeaks", reader, deals=2))
    """

    pace = Pace.PYTHON

    def __init__(
        self,
        ask: Callable[[str], str | None],
        game: GameLike,
        name: str | None = None,
        *,
        tips: bool = False,
        retries: int = 2,
        concurrency: int = 1,
        transcript: str | Path | None = None,
    ) -> None:
        if not callable(ask):
            raise UserError(f"ask must be a function from a prompt to a reply, not {ask!r:.60}")
        super().__init__(name or name_with_keywords(ask), game)
        self.ask, self.tips, self._prompter = ask, tips, Prompter(self.game, tips)
        self.retries = whole_number("retries", retries, 0, 100)
        self.concurrency = whole_number("concurrency", concurrency, 1, 1024)
        path = None if transcript is None else check_output(transcript, ".jsonl")
        self.transcript = Ledger(path, "transcript")
        self.remembers = False  # its memory only counts
        # A class that is loaded from a file is offered the name of its code, which is no model's.
        self.model_name = name if name and not name.startswith("py:") else None
        if transcript is not None and self.model_name is None:
            warnings.warn("give the TextAgent its model's name, or it cannot resume", stacklevel=2)

    def initial_memory(self, games: int) -> Memory:
        return np.zeros((games, len(USAGE)), np.int64)

    def count_conduct(self, memory: Memory) -> Counts:
        return {"usage": memory.sum(axis=0)}

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        memory = memory.copy()
        turns = views, keys.tolist(), memory, range(len(views))
        # After a failure the calls under way still finish, so that their replies are kept.
        with ThreadPoolExecutor(self.concurrency) as threads:
            actions = list((map if self.concurrency == 1 else threads.map)(self._choose, *turns))
        chosen = np.array(actions)[:, None] == np.arange(self.game.action_count)
        return Decision(chosen.astype(float), memory=memory)

    def draw_actions(self, decision: Decision, views: States, keys: Array) -> Array:
        """A row of zeros stands for a forfeit where every action was legal."""
        chosen = decision.probabilities
        return np.where(chosen.any(axis=1), chosen.argmax(axis=1), FORFEIT)

    def _choose(self, view: State, key: int, usage: Array, row: int) -> int:
        legal, fault = bit_indices(view.legal), None
        if len(legal) == 1:
            return legal[0]
        turn = {"agent": self.model_name, "game": f"{key:016x}", "move": int(view.moves) + 1}
        for attempt in range(1, self.retries + 2):
            question = turn | {"attempt": attempt, "prompt": self._prompter.prompt(view, fault)}
            reply = self._reply_to(question, row)
            usage += 1, attempt > 1, not reply.strip()
            try:
                return read_move(self.game, view, reply)
            except UserError as error:
                fault = error
        return illegal_action(self.game, view)

    def _reply_to(self, question: Question, row: int) -> str:
        if self.model_name and (earlier := self.transcript.reply_to(question)) is not None:
            return str(earlier)
        try:
            reply = self.ask(question["prompt"])
        except FAILURES as error:
            raise AgentFailure(f"{self.name} raised {error!r}", row) from error
        if not isinstance(reply, str | None):
            raise UserError(f"{self.name} must return its reply as a str, not {reply!r:.60}")
        self.transcript.add(question, reply or "")
        return reply or ""
