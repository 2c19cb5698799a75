"""The files of replays that can be watched. A browser names one by its shelf and a plain word."""

import functools
import hashlib
import json
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from pyragym.envs.errors import UserError
from pyragym.envs.files import write_atomically
from pyragym.envs.notation.replays import LONGEST_LINE, Replay, parse_replay, whole_replays
from pyragym.session.opening import free_names, plain_name
from pyragym.web.store import NotFound, Store, file_in, notes_in

# Named on the command line; played in the browser; played by agents; opened from the browser.
Shelf = Literal["given", "played", "watched", "opened"]

_OPENED_KEPT = 20  # they are only copies
_TABLE_KEYS = ("game", "options", "deal", "deck", "seat")  # two games that share these are twins


@dataclass(frozen=True)
class Recording:
    """A replay whose seats all have names of their own, and the agents that really played it."""

    replay: Replay
    agents: dict[int, str]
    since: int = 0  # before this move, those seats may have had other agents

    def agent_at(self, seat: int, move: int) -> str | None:
        return self.agents.get(seat) if move >= self.since else None


class Line(NamedTuple):
    """One game of a file, before it has been checked."""

    start: int  # in bytes
    player: str
    twins: list[int]  # the numbers of all the games on its deal and in its seat


class Library:
    def __init__(self, folder: Path, store: Store, given: Sequence[str]) -> None:
        self._folder, self._store, self._adding = folder, store, threading.Lock()
        self.given = {str(number): Path(name) for number, name in enumerate(given, 1)}
        if "-" in given:
            raise UserError("a browser cannot watch standard input; name a file of replays")
        for path in self.given.values():
            _require_a_game(path)

    def add_watched(self, replays: Sequence[Replay]) -> str:
        return self._add("watched", "".join(each.to_line() for each in replays).encode()).stem

    def add_opened(self, content: bytes) -> str:
        path = self._add("opened", content)
        try:
            _require_a_game(path)
        except UserError as error:
            path.unlink()
            raise UserError(str(error).replace(str(path), "that file")) from None
        by_age = sorted(path.parent.glob("*.jsonl"), key=lambda each: each.stat().st_mtime_ns)
        for copy in by_age[:-_OPENED_KEPT]:
            copy.unlink(missing_ok=True)
        return path.stem

    def _add(self, shelf: Shelf, content: bytes) -> Path:
        path = self._folder / shelf / f"{hashlib.sha256(content).hexdigest()[:12]}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._adding:  # two tabs may add the same games at once
            write_atomically(path, content)
        return path

    def lines(self, shelf: Shelf, name: str) -> list[Line]:
        return _lines_of(self._file(shelf, name))

    def game(self, shelf: Shelf, name: str, number: int) -> Recording:
        return _game_of(self._file(shelf, name), number)

    def _file(self, shelf: Shelf, name: str) -> Path:
        if shelf == "given":
            if name not in self.given:
                raise NotFound("that file was not named when pyragym web was started")
            return self.given[name]
        if shelf == "played" and not self._store.load(name).is_over:
            raise UserError("that game is still being played, and watching would show its cards")
        return file_in(self._store.folder if shelf == "played" else self._folder / shelf, name)


def _require_a_game(path: Path) -> None:
    """One bad line hides no other game. If all are bad, the error is that of the first."""
    count = len(_lines_of(path)) if path.is_file() else 0
    for number in range(1, count + 1):
        with suppress(UserError):
            _game_of(path, number)
            return
    next(whole_replays(path))


def _game_of(path: Path, number: int) -> Recording:
    lines = _lines_of(path)
    if number > len(lines):
        raise UserError(f"that file holds {len(lines)} games")
    with path.open("rb") as file:
        file.seek(lines[number - 1].start)
        return _parse(file.readline(LONGEST_LINE).decode("utf-8-sig", "replace"))


@functools.lru_cache(64)  # each step asks again
def _parse(line: str) -> Recording:
    replay = parse_replay(line)
    names = free_names(replay.players)
    replay = replace(replay, players=names)
    if notes := notes_in(line):  # at a party, people give an agent any name they like
        return Recording(replay, notes.agents, notes.taken_over_at or 0)
    seats = set(range(len(names))) - set(replay.people)
    return Recording(replay, {seat: plain_name(names[seat]) for seat in seats})


def _lines_of(path: Path) -> list[Line]:
    status = path.stat()
    return _read_lines(path, status.st_mtime_ns, status.st_size)


@functools.lru_cache(8)
def _read_lines(path: Path, *_version: int) -> list[Line]:
    lines, by_table, start = [], defaultdict[str, list[int]](list), 0
    with path.open("rb") as file:
        for text in file:
            if text.strip():
                player, twins = "", []
                with suppress(ValueError, LookupError, TypeError, RecursionError):
                    content = json.loads(text)
                    player = plain_name(content["players"][content["seat"]])
                    twins = by_table[json.dumps([content.get(key) for key in _TABLE_KEYS])]
                lines.append(Line(start, player, twins))
                twins.append(len(lines))
            start += len(text)
    return lines
