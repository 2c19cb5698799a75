"""Solving a deal or a game in progress, with each solution checked by playing it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pyragym.agents.planning.solver import DEFAULT_MEMORY_MB, DEFAULT_NODES, Limits, solve_state
from pyragym.envs.adapters.gym_env import GameEnv
from pyragym.envs.adapters.single import Shortcut
from pyragym.envs.compiled.jit import States
from pyragym.envs.core import loops
from pyragym.envs.core.cards import format_deck
from pyragym.envs.engine.batch import Batch, Snapshot, solitaire_batch
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game, make_game
from pyragym.envs.notation.position_text import read_if_position


@dataclass(frozen=True)
class Solution:
    solvable: bool | None  # None: a limit was reached first
    actions: list[int]
    is_shortest: bool  # proved so
    nodes: int
    start: Snapshot = field(repr=False)

    @cached_property
    def moves(self) -> list[str]:
        """The names of the actions."""
        family, states, names = self.start.game.family, self.start.states(), []
        step, position = loops.single_stepper(family), states[0]
        for action in self.actions:
            names.append(family.action_name(position, action))
            step.call(states, action, False)
        return names


def solve(
    game: Any,
    deal: int | str | None = None,
    *,
    deck: Any = None,
    after: Iterable[int | str] = (),
    shortest: bool = False,
    nodes: int = DEFAULT_NODES,
    memory_mb: int = DEFAULT_MEMORY_MB,
    rules: Mapping[str, Any] | None = None,
) -> Solution:
    """Find a win with every card known, or prove that there is none.

    Args:
        game: A solitaire's preset or game; or an env, which is solved from where it stands and
            left as it is.
        deal: A deal's number, or "pysol:N".
        deck: Instead, 52 cards as text; or a game in progress that names every card in play.
        after: Moves to play first, as actions or by name.
        shortest: Whether to find a win with the fewest moves, which takes far longer.
        nodes: The most moves to try.
        memory_mb: The most memory for the positions already tried.
        rules: Options to change, such as {"wrap": True}.

    Returns:
        A solution with `solvable` (None if a limit came first), `actions`, their names as `moves`,
        `is_shortest` and `nodes`.

    Example:
        solution = pyragym.solve("tripeaks-wrap", deal=1)
        print(solution.solvable, solution.moves)
    """
    limits = Limits(nodes, memory_mb).checked()
    batch = _starting_batch(game, deal, deck, rules)
    for number, move in enumerate(after, 1):
        Shortcut(batch).step(_action_named(batch, move, number))
    start, game = batch.snapshot(), batch.game
    verdict = solve_state(game, batch.states, shortest, limits)
    if verdict.actions and not _wins(game, batch.states, verdict.actions):
        cards = format_deck(batch.states["cards"][0])
        raise AssertionError(f"a bug: the solver's moves do not win {game} with {cards}")
    return Solution(verdict.solvable, verdict.actions, verdict.is_shortest, verdict.nodes, start)


def require_solitaire(game: Game) -> Game:
    game.require_solitaire("only a solitaire can be solved")
    return game


def _starting_batch(
    game: Any, deal: int | str | None, deck: Any, rules: Mapping[str, Any] | None
) -> Batch:
    given = getattr(game, "unwrapped", None)
    if isinstance(given, GameEnv):
        if not (deal is None and deck is None and rules is None):
            raise UserError("an env has its own cards and rules; give no deal, deck or rules")
        batch = _new_batch(require_solitaire(given.game), **given.batch.settings)
        batch.restore(given.get_state())
        return batch
    game = require_solitaire(make_game(game, **(rules or {})))
    if deal is None and deck is None:
        raise UserError("give a deal number or a deck to solve")
    batch = _new_batch(game)
    if deal is None and (position := read_if_position(game, deck)):
        batch.reset()
        batch.states[:] = position.only_world()
    else:
        batch.reset(options={"deal": deal, "deck": deck})
    return batch


def _new_batch(game: Game, **settings: str) -> Batch:
    unread = game.family.encodings[0]
    return solitaire_batch(game, 1, unread, illegal_action="raise", **settings)


def _action_named(batch: Batch, move: int | str, number: int) -> int:
    if not batch.states["legal"][0]:
        raise UserError(f"move {number}, {move!r}, comes after the end of the game")
    if not isinstance(move, str):
        return move
    game = batch.game
    try:
        return game.notation.moves(game, game.views(batch.states)[0]).read(move)
    except UserError as error:
        raise UserError(f"move {number}: {error}") from None


def _wins(game: Game, states: States, actions: list[int]) -> bool:
    step = loops.single_stepper(game.family)
    results = [step.call(states, action, True)[0] for action in actions]
    return loops.REFUSED not in results and bool(states["cards_left"][0] == 0)
