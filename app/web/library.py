"""The files of replays that can be watched. A browser names one by its shelf and a plain word."""

import functools
import hashlib
import itertools
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pyragym.envs.errors import UserError
from pyragym.envs.files import write_atomically
from pyragym.envs.notation.replays import (
    CutShort,
    Replay,
    numbered_replays,
    read_replays,
    whole_replays,
)
from pyragym.web.store import NotFound, Store, file_in

# Named on the command line; played in the browser; played by agents; opened from the browser.
Shelf = Literal["given", "played", "watched", "opened"]

_OPENED_KEPT = 20  # they are only copies


class Library:
    def __init__(self, folder: Path, store: Store, given: Sequence[str]) -> None:
        self._folder, self._store, self._adding = folder, store, threading.Lock()
        self.given = {str(number): Path(name) for number, name in enumerate(given, 1)}
        if "-" in given:
            raise UserError("a browser cannot watch standard input; name a file of replays")
        for path in self.given.values():
            next(whole_replays(path))

    def add_watched(self, replays: Sequence[Replay]) -> str:
        return self._add("watched", "".join(each.to_line() for each in replays).encode()).stem

    def add_opened(self, content: bytes) -> str:
        path = self._add("opened", content)
        try:
            next(whole_replays(path))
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

    def games(
        self, shelf: Shelf, name: str, skip: int, count: int
    ) -> list[tuple[int, Replay | CutShort]]:
        """Some of a file's games, each with its number."""
        return list(itertools.islice(numbered_replays(self._file(shelf, name)), skip, skip + count))

    def game(self, shelf: Shelf, name: str, number: int) -> Replay:
        path = self._file(shelf, name)
        return _game_of(path, number, path.stat().st_mtime_ns)

    def _file(self, shelf: Shelf, name: str) -> Path:
        if shelf == "given":
            if name not in self.given:
                raise NotFound("that file was not named when pyragym web was started")
            return self.given[name]
        if shelf == "played" and not self._store.load(name).is_over:
            raise UserError("that game is still being played, and watching would show its cards")
        return file_in(self._store.folder if shelf == "played" else self._folder / shelf, name)


@functools.lru_cache(64)
def _game_of(path: Path, number: int, _last_changed: int) -> Replay:
    """Each step asks again, and a game may be far down a long file."""
    return next(read_replays(path, number))
