"""Files that an evaluation writes as it goes: replays, and a row of CSV for each deal."""

import csv
import io
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from pyragym.envs.core.cards import format_deck
from pyragym.envs.errors import UserError
from pyragym.envs.files import check_output, naming_the_file, printable, replacing, write_atomically
from pyragym.envs.games import Game
from pyragym.envs.locks import locked_file
from pyragym.envs.notation.replays import Replay, append_replays, check_replay_file
from pyragym.eval.matches.deals import Decks, numbers_of
from pyragym.eval.matches.match import Chunk, Match
from pyragym.eval.matches.play import seat_order
from pyragym.eval.results import Json


def check_csv_file(name: str | Path) -> Path | None:
    """None for "-", which is standard output."""
    return None if str(name) == "-" else check_output(name, ".csv")


def write_csv(path: Path | None, rows: Iterable[Sequence[Any]]) -> None:
    if path is None:
        _print_csv(rows, sys.stdout)
    else:
        write_atomically(path, _as_csv(rows).encode())


def _print_csv(rows: Iterable[Sequence[Any]], stream: TextIO) -> None:
    with naming_the_file("standard output"):
        print(_as_csv(rows, "\n"), end="", file=stream, flush=True)


def _as_csv(rows: Iterable[Sequence[Any]], line_end: str = "\r\n") -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator=line_end).writerows(map(_as_text, row) for row in rows)
    return out.getvalue()


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula, unless a quote comes first."""
    if not isinstance(cell, str):
        return cell
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) else cell


def summary_rows(result: Json, game: Game) -> list[list[Any]]:
    """A row an agent. Titles, and rates by row, each get a column."""
    rows = []
    for agent in result["agents"]:
        row: dict[str, object] = {
            "game": str(game),
            "suite": result["suite"],
            "deals": result["deals"],
        }
        row |= {"against": " ".join(result["against"]), "baseline": result["baseline"]["agent"]}
        for key, value in agent.items():
            if key == "levels":
                continue
            if isinstance(value, list):
                value = {f"{key}_{number}": rate for number, rate in enumerate(value, 1)}
            row |= value if isinstance(value, dict) else {key: value}
        rows.append(row)
    columns = list(dict.fromkeys(["agent", *(key for row in rows for key in row)]))
    return [columns, *([row.get(column) for column in columns] for row in rows)]


class DealTable:
    """A row a deal, with each agent's payoff. A file takes its name only when `stack` ends well."""

    def __init__(
        self, out: str | Path | TextIO, game: Game, agents: Sequence[str], stack: ExitStack
    ) -> None:
        self._levels = game.level_names
        self._header = [["deal", *agents, *(["level"] if self._levels else [])]]
        path, self._stream = (
            (check_csv_file(out), sys.stdout) if isinstance(out, str | Path) else (None, out)
        )
        self._write = None
        if path is not None:
            stack.enter_context(locked_file(path))
            self._write = stack.enter_context(replacing(path))

    def add(self, chunk: Chunk) -> None:
        deals, payoffs = chunk.deals, chunk.payoffs.tolist()
        names = deals.names if isinstance(deals, Decks) else numbers_of(deals).tolist()
        columns = [names, *payoffs]
        if self._levels:
            columns.append([self._levels[deal % len(self._levels)] for deal in numbers_of(deals)])
        rows, self._header = [*self._header, *zip(*columns, strict=True)], []
        if self._write:
            self._write(_as_csv(rows).encode())
        else:
            _print_csv(rows, self._stream)


class Recorder:
    """Adds the games of the first `agents` to a file of replays."""

    def __init__(
        self, name: str | Path, match: Match, agents: Sequence[str], only_differing: bool
    ) -> None:
        if only_differing and len(agents) < 2:
            raise UserError("results can differ only between two agents; name another")
        self.path = check_replay_file(name)
        self._game, self._agents, self._only_differing = match.game, agents, only_differing
        self._opponents = [opponent.name for opponent in match.opponents]

    def add(self, chunk: Chunk) -> None:
        deals, outcomes = chunk.deals, chunk.outcomes[: len(self._agents)]
        rows = np.arange(len(deals))
        if self._only_differing:
            rows = rows[np.ptp([outcome.payoffs for outcome in outcomes], axis=0) > 1e-9]
        numbers = numbers_of(deals).tolist()
        replays, is_typed = [], isinstance(deals, Decks)
        for row in rows.tolist():
            game, number = self._game.of_deal(numbers[row]), numbers[row]
            deal = format_deck(deals.cards[row]) if isinstance(deals, Decks) else number
            for agent, outcome in zip(self._agents, outcomes, strict=True):
                for seat, log in enumerate(outcome.logs):
                    names = tuple(seat_order([agent, *self._opponents], seat))
                    dealt = Replay(game, deal, names, seat=seat, luck=number * is_typed)
                    replays.append(log.replay(row, dealt))
        append_replays(self.path, replays)
