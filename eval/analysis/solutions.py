"""Solving a deal or a game in progress, with each solution checked by playing it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pyragym.agents.core.limits import DEFAULT_LIMITS, FAIR_LIMITS, Limits
from pyragym.agents.core.worlds import World
from pyragym.agents.planning.exact import optimum
from pyragym.agents.planning.solver import solve_state
from pyragym.envs.adapters.gym_env import GameEnv
from pyragym.envs.adapters.single import Shortcut
from pyragym.envs.compiled.jit import States
from pyragym.envs.core import loops
from pyragym.envs.core.cards import format_deck
from pyragym.envs.engine.batch import Batch, Snapshot, solitaire_batch
from pyragym.envs.errors import UserError
from pyragym.envs.games import Game, make_game
from pyragym.envs.notation.position_text import read_if_position
from pyragym.envs.solitaire.position import Position
from pyragym.eval.blocks import Drawing, Table, as_html


@dataclass(frozen=True, repr=False)
class Solution:
    solvable: bool | None  # None: a limit was reached first
    actions: list[int]
    is_shortest: bool  # proved so
    nodes: int
    start: Snapshot

    @cached_property
    def moves(self) -> list[str]:
        """The names of the actions."""
        family, states, names = self.start.game.family, self.start.states(), []
        step, position = loops.single_stepper(family), states[0]
        for action in self.actions:
            names.append(family.action_name(position, action))
            step.call(states, action, False)
        return names

    def verdict(self, wanted_shortest: bool = False) -> str:
        raise_limits = f"stopped after {self.nodes:,} nodes; raise --nodes or --memory"
        if not self.solvable:
            return "cannot be won" if self.solvable is False else f"unknown ({raise_limits})"
        note = f", perhaps not the fewest ({raise_limits})" if wanted_shortest else ""
        note = ", the fewest possible" if self.is_shortest else note
        return f"won in {len(self.moves)} moves{note}"

    def describe(self, wanted_shortest: bool = False) -> str:
        moves = f": {', '.join(self.moves)}" if self.solvable else ""
        return self.verdict(wanted_shortest) + moves

    def __repr__(self) -> str:
        return self.describe()

    def _repr_html_(self) -> str:
        game = self.start.game
        position = Drawing(game.family.describe(game.views(self.start.states())[0]))
        rows = [[str(number), move] for number, move in enumerate(self.moves, 1)]
        moves = [Table([["", "move"], *rows], 2)] if rows else []
        return as_html([position, self.verdict(), *moves])


@dataclass(frozen=True, repr=False)
class FairSolution:
    chance: float | None  # of winning by the best fair play; None: a limit was reached first
    chances: dict[str, float]  # after each legal move, by its name; the best first
    nodes: int

    def __repr__(self) -> str:
        if self.chance is None:
            return "undecided (too many cards are unknown, or it needs more --nodes or --memory)"
        moves = ", ".join(f"{name} {chance:.3%}" for name, chance in self.chances.items())
        return f"the best fair play wins {self.chance:.3%}" + (f"; after {moves}" if moves else "")

    def _repr_html_(self) -> str:
        rows = [[name, f"{chance:.3%}"] for name, chance in self.chances.items()]
        return as_html([str(self).partition(";")[0], Table([["move", "chance of winning"], *rows])])


def solve(
    game: Any,
    deal: int | str | None = None,
    *,
    deck: Any = None,
    after: Iterable[int | str] = (),
    shortest: bool = False,
    fair: bool = False,
    nodes: int | None = None,
    memory_mb: int | None = None,
    **rules: Any,
) -> Solution | FairSolution:
    """Find a win with every card known, or the exact chance of one when they are not.

    Args:
        game: A solitaire's preset or game; or an env or a world, which is solved from where it
            stands and left as it is.
        deal: A deal's number, or "pysol:N".
        deck: Instead, 52 cards as text, or a game in progress. Unless `fair` is set, that must
            name every card in play.
        after: Moves to play first, as actions or by name.
        shortest: Whether to find a win with the fewest moves, which takes far longer.
        fair: Whether to find the chance of winning of a perfect player who sees no hidden card.
        nodes: The most steps to take; by default 2 billion.
        memory_mb: The most memory for positions, in all threads together. By default a solve may
            take 700, or 6,000 with `fair`, as far as the machine has it.
        rules: Options to change, such as wrap=True.

    Returns:
        A solution with `solvable` (None if a limit came first), `actions`, their names as `moves`,
        `is_shortest` and `nodes`. With `fair`, one with `chance` (None if a limit came first),
        each move's as `chances`, and `nodes`.

    Example:
        solution = pyragym.solve("tripeaks-wrap", deal=1)
        print(solution.solvable, solution.moves)
    """
    limits = (FAIR_LIMITS if fair else DEFAULT_LIMITS).changed(nodes, memory_mb)
    if fair and shortest:
        raise UserError("a fair solution is a chance of winning, so it cannot be the shortest")
    game, start = _start_of(game, deal, deck, rules)
    if fair:
        return _fair_solution(game, _position_after(game, start, after), limits)
    return _solution(_batch_after(game, start, after), shortest, limits)


def _fair_solution(game: Game, position: Position, limits: Limits) -> FairSolution:
    found = optimum(game, position, limits)
    if found.chances is None:
        return FairSolution(None, {}, found.nodes)
    chances = {name: found.chances.item(0, a) for a, name in position.moves().names.items()}
    is_won = position.view()[0].cards_left == 0
    ranked = dict(sorted(chances.items(), key=lambda move: -move[1]))
    return FairSolution(max(ranked.values(), default=float(is_won)), ranked, found.nodes)


def _solution(batch: Batch, shortest: bool, limits: Limits) -> Solution:
    start, game = batch.snapshot(), batch.game
    verdict = solve_state(game, batch.states, shortest, limits)
    if verdict.actions and not _wins(game, batch.states, verdict.actions):
        cards = format_deck(batch.states["cards"][0])
        raise AssertionError(f"a bug: the solver's moves do not win {game} with {cards}")
    return Solution(verdict.solvable, verdict.actions, verdict.is_shortest, verdict.nodes, start)


def require_solitaire(game: Game) -> Game:
    game.require_solitaire("only a solitaire can be solved")
    return game


def _start_of(
    game: Any, deal: int | str | None, deck: Any, rules: Mapping[str, Any]
) -> tuple[Game, Batch | Position]:
    """A whole game, or one that was typed and may leave cards unnamed; and its own level."""
    given = getattr(game, "unwrapped", game)
    if isinstance(given, GameEnv | World) and not (deal is None and deck is None and not rules):
        raise UserError(
            "an env or a world has its own cards and rules; give no deal, deck or rules"
        )
    if isinstance(given, World):
        return given.game, _batch_of(require_solitaire(given.game), given.states())
    if isinstance(given, GameEnv):
        batch = _new_batch(require_solitaire(given.game), **given.batch.settings)
        batch.restore(given.get_state())
        return batch.game.of_deal(batch.deals.item()), batch
    game = require_solitaire(make_game(game, **rules))
    if deal is None and deck is None:
        raise UserError("give a deal number or a deck to solve")
    if deal is None and (position := read_if_position(game, deck)):
        return game, position
    batch = _new_batch(game)
    batch.reset(options={"deal": deal, "deck": deck})
    return game.of_deal(batch.deals.item()), batch


def _batch_after(game: Game, start: Batch | Position, moves: Iterable[int | str]) -> Batch:
    batch = _batch_of(game, start.only_world()) if isinstance(start, Position) else start
    for number, move in enumerate(moves, 1):
        Shortcut(batch).step(_action_named(batch, move, number))
    return batch


def _position_after(game: Game, start: Batch | Position, moves: Iterable[int | str]) -> Position:
    """What the player knows. A typed position may know more than its view shows, or less."""
    if isinstance(start, Position):
        if list(moves):
            raise UserError("for a fair solution, type the position as it stands after the moves")
        return start
    batch = _batch_after(game, start, moves)
    return game.notation.position.of_view(game, game.views(batch.states)[0])


def _new_batch(game: Game, **settings: str) -> Batch:
    unread = game.family.encodings[0]
    return solitaire_batch(game, 1, unread, illegal_action="raise", **settings)


def _batch_of(game: Game, states: States) -> Batch:
    batch = _new_batch(game)
    batch.reset()
    batch.states[:] = states
    return batch


def _action_named(batch: Batch, move: int | str, number: int) -> int:
    if not batch.states["legal"][0]:
        raise UserError(f"move {number}, {move!r}, comes after the end of the game")
    if not isinstance(move, str):
        return move
    game = batch.game
    try:
        return game.moves(game.views(batch.states)[0]).read(move)
    except UserError as error:
        raise UserError(f"move {number}: {error}") from None


def _wins(game: Game, states: States, actions: list[int]) -> bool:
    step = loops.single_stepper(game.family)
    results = [step.call(states, action, True)[0] for action in actions]
    return loops.REFUSED not in results and bool(states["cards_left"][0] == 0)
