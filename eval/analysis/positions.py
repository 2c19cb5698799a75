"""Positions in which the choice matters, each with the exact value of every move."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyragym.agents.built_in import expert_agent
from pyragym.agents.core.agent import Agent
from pyragym.agents.core.limits import BRIEF_LIMITS
from pyragym.agents.planning.exact import Exact
from pyragym.agents.text.prompts import Prompter, move_names
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.files import check_output, write_atomically
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.eval.analysis.nash_conv import is_exactly_solvable
from pyragym.eval.matches.play import play_deals
from pyragym.eval.results import CountDone
from pyragym.seeds import TRAINING

GRADES = ("easy", "medium", "hard")
_LEAST_GAP = 0.1  # between the best move and the worst: a chance of winning, or sips
_CARDS_LEFT = range(4, 21)  # with fewer the best move is plain, and with more seldom in reach
_PATIENCE = 1000  # deals for each position that is asked for


class Position(NamedTuple):
    deal: int
    moves: Sequence[int]
    values: Sequence[float]  # of the legal moves, in the order of their actions
    grade: str = ""

    def history(self, game: Game) -> list[States]:
        """The state before each move, and then the position itself."""
        return list(itertools.accumulate(self.moves, game.after, initial=game.deal([self.deal])))


def find_positions(game: Game, deals: Iterable[int]) -> Iterator[Position]:
    """At most one from each deal, at a random turn of the strongest player that does not search."""
    player = expert_agent(game)
    for deal in deals:
        log = play_deals(game, [player] * game.players, np.array([deal]), 0, keep_moves=True).log
        assert log
        moves, rng = log.moves.tolist(), np.random.default_rng(deal)
        states = Position(deal, moves, ()).history(game)
        if turns := [turn for turn, state in enumerate(states) if _is_candidate(game, state)]:
            turn = rng.choice(turns)
            values = _values(player, Position(deal, moves[:turn], ()))
            if values is not None and np.ptp(values) >= _LEAST_GAP:
                yield Position(deal, moves[:turn], values.astype(float).round(6).tolist())


def graded(game: Game, positions: Sequence[Position]) -> list[Position]:
    """In thirds, by how far there is to look: the cards left, or at a table the moves to come."""
    states = (position.history(game)[-1][0] for position in positions)
    lengths = [state["cards_left"] if game.is_solitaire else -state["moves"] for state in states]
    thirds = np.argsort(lengths, kind="stable").argsort() * len(GRADES) // len(positions)
    return [each._replace(grade=GRADES[n]) for each, n in zip(positions, thirds, strict=True)]


def _is_candidate(game: Game, state: States) -> bool:
    is_near_the_end = not game.is_solitaire or state["cards_left"][0] in _CARDS_LEFT
    return bool(is_near_the_end and game.masks(state).sum() > 1)


def _values(player: Agent, position: Position) -> Array | None:
    """None if the solver gives up."""
    game = player.game.of_deal(position.deal)
    view = game.views(position.history(game)[-1])
    if game.is_solitaire:
        values = Exact(expert_agent(game), BRIEF_LIMITS).solve(view).chances
    else:
        values = player.action_values(view)
    return None if values is None else values[game.masks(view)]


def export_positions(
    game: GameLike,
    out: str | Path,
    count: int = 1000,
    *,
    tips: bool = False,
    seed: int = 0,
    progress: CountDone | None = None,
    **rules: Any,
) -> Path:
    """Write positions like those of the benchmark's track `reading`, from training deals.

    Args:
        game: A solitaire, "drinking-small" or "drinking-medium".
        out: A new .jsonl file. Each line has the `prompt`, each move's exact value in `values`, a
            best move as the `completion`, the `grade`, and the `game`, `deal` and `moves`.
        count: How many.
        tips: Whether the prompts have the game's tips too.
        seed: Each seed has deals of its own.
        progress: Called now and then with the positions found, and `count`.
        rules: Options to change, such as wrap=True.

    Returns:
        The path of the file.

    Example:
        print(pyragym.export_positions("golf", "golf.jsonl", 3).read_text())
    """
    game, path, found = make_game(game, **rules), check_output(out, ".jsonl"), []
    if path.exists():
        raise UserError(f"{out} already exists; give a new file for the positions")
    if not (game.is_solitaire or is_exactly_solvable(game)):
        raise UserError(f"the moves of {game} have no exact values; use drinking-small")
    prompter, count = Prompter(game, tips), whole_number("count", count, 1, 10**6)
    deals = TRAINING[whole_number("seed", seed, 0, 10**6) * 10**9 :][: count * _PATIENCE]
    for position in itertools.islice(find_positions(game, deals), count):
        found.append(position)
        if progress:
            progress(len(found), count)
    if len(found) < count:
        raise UserError(
            f"{game} has too few positions that can be solved, and whose choice matters"
        )
    lines = (json.dumps(_as_example(prompter, each)) + "\n" for each in graded(game, found))
    write_atomically(path, "".join(lines).encode())
    return path


def _as_example(prompter: Prompter, position: Position) -> dict[str, Any]:
    game = prompter.game
    view = game.views(position.history(game)[-1])[0]
    values = dict(zip(move_names(game, view).values(), position.values, strict=True))
    answer = f"<answer>{max(values, key=values.__getitem__)}</answer>"
    example = {"prompt": prompter.prompt(view), "completion": answer}
    return example | {"game": game.preset, **position._asdict(), "values": values}
