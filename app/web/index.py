"""A row about each saved game, so that no screen has to read the old ones.

It is only a cache. If its file is deleted or damaged, it is made again from the games.
"""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pyragym.agents.provenance import VERSION
from pyragym.envs.games import Game
from pyragym.envs.notation.replays import Replay
from pyragym.web import ladder
from pyragym.web.saved_game import SavedGame

_SCHEMA = """
    pragma synchronous = off;
    create table if not exists games (
        name primary key, time, is_over, has_moves, deal, rung, stars, is_left_out,
        rules, won,  -- of a game that is on the record
        tips, best  -- whether they win its deal, once they have played it
    );
    create index if not exists by_time on games (is_over, time);
    create index if not exists by_deal on games (deal);
    create index if not exists by_rung on games (rung, stars);
    create index if not exists by_help on games (is_left_out);
    create index if not exists by_result on games (tips, best, won, rules) where rules not null;
"""


def key_of_deal(replay: Replay) -> str:
    """The same for a number and for its deck, under any rules of the family."""
    cards = replay.first_state()["cards"].tobytes()
    return hashlib.sha256(replay.game.family.name.encode() + cards).hexdigest()[:20]


def key_of_rules(game: Game) -> str:
    return json.dumps([game.preset, game.options])


class Index:
    def __init__(self, folder: Path) -> None:
        file = folder / f"index-{VERSION}.sqlite"  # another version's agents may play differently
        self._lock = threading.Lock()
        try:
            self._database = _open(file)
        except sqlite3.DatabaseError:
            file.unlink()
            self._database = _open(file)

    def times(self) -> dict[str, int]:
        return dict(self._ask("select name, time from games"))

    def update(self, times: Mapping[str, int | None], games: Mapping[str, SavedGame]) -> None:
        """A file with no time has gone, and one with no game cannot be read."""
        rows = [(name, time, *_facts(games.get(name))) for name, time in times.items()]
        with self._lock, self._database as database:
            database.executemany(f"replace into games values ({'?, ' * 10}null, null)", rows)
            database.executemany("delete from games where name = ? and time is null", zip(times))

    def unfinished(self) -> list[str]:
        """The latest first, as in `finished`."""
        return self._names("is_over = 0 order by time desc")

    def finished(self, most: int) -> list[str]:
        return self._names("is_over = 1 and has_moves order by time desc limit ?", most)

    def was_played(self, deal: str, apart_from: str) -> bool:
        return bool(self._names("deal = ? and name != ?", deal, apart_from))

    def stars(self, rung: str) -> int:
        return self._ask("select max(stars) from games where rung = ?", rung)[0][0] or 0

    def count_left_out(self) -> int:
        return int(self._ask("select count(*) from games where is_left_out = 1")[0][0])

    def without_rivals(self) -> list[str]:
        return self._names("rules not null and tips is null")

    def note_rivals(self, wins: list[tuple[bool, bool, str]]) -> None:
        """Whether `tips` and `best` win the deal of each named game."""
        with self._lock, self._database as database:
            database.executemany("update games set tips = ?, best = ? where name = ?", wins)

    def outcomes(self) -> list[tuple[str, int, int, int, int]]:
        """The rules, whether the person, `tips` and `best` won, and in how many games."""
        return self._ask(
            "select rules, won, tips, best, count(*) from games "
            "where rules not null and tips not null group by tips, best, won, rules"
        )

    def _names(self, condition: str, *values: object) -> list[str]:
        return [name for (name,) in self._ask(f"select name from games where {condition}", *values)]

    def _ask(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()


def _open(file: Path) -> sqlite3.Connection:
    database = sqlite3.connect(file, timeout=60, check_same_thread=False)
    database.executescript(_SCHEMA)
    return database


def _facts(saved: SavedGame | None) -> tuple[object, ...]:
    if saved is None:
        return (None,) * 8
    game, won = saved.replay.game, saved.result_on_record
    return (
        bool(saved.is_over),
        bool(saved.replay.moves),
        key_of_deal(saved.replay) if saved.has_shown_its_deal else None,
        ladder.rung_of(game) if saved.notes.stars else None,
        saved.notes.stars,
        saved.has_result and won is None,
        None if won is None else key_of_rules(game),
        won,
    )
