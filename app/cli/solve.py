import dataclasses
import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from pyragym.cli.arguments import AsJson, ChosenDeals, GameName, Rules
from pyragym.cli.output import print_result

if TYPE_CHECKING:
    from pyragym.envs.games import Game
    from pyragym.eval.analysis.solutions import Solution


def command(
    game: GameName,
    file: Annotated[
        str | None, Argument(metavar="[FILE]", help="Decks, or a position; - for standard input.")
    ] = None,
    deal: ChosenDeals = None,
    after: Annotated[
        str, Option(metavar="MOVES", help="Play these first, such as 'draw, pair 6d 7s'.")
    ] = "",
    shortest: Annotated[bool, Option("--shortest", help="Find a shortest win.")] = False,
    fair: Annotated[
        bool, Option("--fair", help="Find the exact chance of winning, with no card foreseen.")
    ] = False,
    nodes: Annotated[int | None, Option(help="Steps to take. Default: 2 billion.")] = None,
    memory: Annotated[
        int | None,
        Option(metavar="MB", help="For all workers. Default: 700 a deal, or 6000 with --fair."),
    ] = None,
    rule: Rules = None,
    workers: Annotated[int, Option(help="How many deals to solve at once.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Say whether a deal can be won with every card known, and how, or a fair win's chance."""
    from pyragym.agents.provenance import provenance
    from pyragym.envs.engine.threads import map_in_order
    from pyragym.envs.errors import UserError, whole_number
    from pyragym.envs.games import parse_game
    from pyragym.envs.notation.deal_names import parse_deals
    from pyragym.eval.analysis.solutions import FairSolution, require_solitaire, solve

    chosen = require_solitaire(parse_game(game, rule or []))
    if (file is None) == (not deal):
        raise UserError("give either a FILE of decks or --deal N")
    tasks: Iterable[dict[str, Any]]
    if file is None:
        parts = [parse_deals(text) for text in deal or []]
        tasks = ({"deal": each} for part in parts for each in part)
    else:
        tasks = [{"line": line, "deck": text} for line, text in _games_in(file, chosen).items()]

    made_by = provenance([chosen])

    def answer(task: dict[str, Any]) -> str:
        solution = solve(
            chosen,
            task.get("deal"),
            deck=task.get("deck"),
            after=[move for move in after.split(",") if move.strip()],
            shortest=shortest,
            fair=fair,
            nodes=nodes,
            memory_mb=memory,
        )
        kind = "deal" if "deal" in task else "line"
        if isinstance(solution, FairSolution):
            text, found = str(solution), dataclasses.asdict(solution)
        else:
            text, found = solution.describe(shortest), _as_json(solution)
        found["provenance"] = made_by
        return json.dumps({kind: task[kind]} | found) if as_json else f"{kind} {task[kind]}: {text}"

    for line in map_in_order(answer, tasks, whole_number("workers", workers, 1, 1024)):
        print_result(line, as_json=False)


def _games_in(file: str, game: "Game") -> dict[int, str]:
    """By line: each deck, or one game in progress."""
    from pyragym.envs.errors import UserError
    from pyragym.envs.files import label_of, read_text
    from pyragym.envs.notation.decks import MOST_BYTES, decks_in
    from pyragym.envs.notation.position_text import read_if_position

    text = read_text(file, MOST_BYTES)
    try:
        position = read_if_position(game, text)
    except UserError as error:
        raise UserError(f"{label_of(file)}, {error}") from None
    return {1: text} if position else decks_in(text, label_of(file), game)


def _as_json(solution: "Solution") -> dict[str, Any]:
    found = {"solvable": solution.solvable, "moves": solution.moves, "actions": solution.actions}
    return found | {"shortest": solution.is_shortest, "nodes": solution.nodes}
