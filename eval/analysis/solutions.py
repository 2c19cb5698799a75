"""Solving a deal or a game in progress, with each solution checked by playing it in the env."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pyragym.agents.planning.solver import DEFAULT_MEMORY_MB, DEFAULT_NODES, Limits, solve_state
from pyragym.envs.adapters.gym_env import GameEnv
from pyragym.envs.engine.batch import Snapshot, solitaire_batch
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game, make_game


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
        env, names = _env_at(self.start), []
        for action in self.actions:
            names.append(env.legal_moves()[action])
            env.step(action)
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
        deck: Instead, 52 cards as text.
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
    env = _starting_env(game, deal, deck, rules)
    for number, move in enumerate(after, 1):
        env.step(_action_named(env, move, number))
    start = env.get_state()
    verdict = solve_state(env.game, env.batch.states, shortest, limits)
    if verdict.actions and not _wins(env, verdict.actions):
        raise AssertionError(f"a bug: the solver's moves do not win {env.game} with {env.deck}")
    return Solution(verdict.solvable, verdict.actions, verdict.is_shortest, verdict.nodes, start)


def require_solitaire(game: Game) -> Game:
    game.require_solitaire("only a solitaire can be solved")
    return game


def _starting_env(
    game: Any, deal: int | str | None, deck: Any, rules: Mapping[str, Any] | None
) -> GameEnv:
    given = getattr(game, "unwrapped", None)
    if isinstance(given, GameEnv):
        if not (deal is None and deck is None and rules is None):
            raise UserError("an env has its own cards and rules; give no deal, deck or rules")
        require_solitaire(given.game)
        return _env_at(given.get_state())
    game = require_solitaire(make_game(game, **(rules or {})))
    if deal is None and deck is None:
        raise UserError("give a deal number or a deck to solve")
    env = _new_env(game)
    env.reset(options={"deal": deal, "deck": deck})
    return env


def _new_env(game: Game, **settings: str) -> GameEnv:
    cheapest = min(game.family.encodings, key=lambda encoding: encoding.size)  # nobody reads it
    return GameEnv(solitaire_batch(game, 1, cheapest, illegal_action="raise", **settings))


def _env_at(start: Snapshot) -> GameEnv:
    env = _new_env(start.game, **dict(start.settings))
    env.set_state(start)
    return env


def _action_named(env: GameEnv, move: int | str, number: int) -> int:
    if not env.legal_moves():
        raise UserError(f"move {number}, {move!r}, comes after the end of the game")
    if not isinstance(move, str):
        return move
    try:
        return env.game.notation.moves(env.game, env.game.views(env.batch.states)[0]).read(move)
    except UserError as error:
        raise UserError(f"move {number}: {error}") from None


def _wins(env: GameEnv, actions: list[int]) -> bool:
    info: dict[str, Any] = {}
    for action in actions:
        info = env.step(action)[4]
    return bool(info.get("is_success"))
