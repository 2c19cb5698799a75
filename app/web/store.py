"""The folder of games that were played in the browser: a file for each, replaced at every step."""

import dataclasses
import functools
import json
import re
import secrets
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from pyragym.envs.errors import UserError
from pyragym.envs.files import read_bytes, write_atomically
from pyragym.envs.locks import InUse, locked_file
from pyragym.envs.notation.replays import Replay, parse_replay
from pyragym.envs.stored import MOST_BYTES, check_version
from pyragym.web.index import Index, key_of_deal
from pyragym.web.saved_game import Notes, SavedGame

MOST_UNFINISHED = 100
_NOTES, _NOTES_KEY = TypeAdapter(Notes), "web"


class NotFound(UserError):
    pass


class Stale(UserError):
    """A request that answers a position which has passed, as from a double tap or an old tab."""

    def __init__(self) -> None:
        super().__init__("the game has moved on, so that was not played")


def file_in(folder: Path, name: str) -> Path:
    """The name comes from a browser, so it can be nothing but a plain word."""
    path = folder / f"{name}.jsonl"
    if not (re.fullmatch(r"[A-Za-z0-9_-]{1,100}", name) and path.is_file()):
        raise NotFound(f"there is no saved game called {name[:100]!r}")
    return path


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self._seen = folder / "played", folder / "seen"
        self._indexing = threading.Lock()
        # The index lacks only our own changes, as long as the folder's time is the one noted.
        self._unindexed, self._folder_time = set[str](), 0

    def add(self, saved: SavedGame) -> str:
        """Returns its name, which is random, as the number of a deal would give its cards away."""
        if len(self.index().unfinished()) >= MOST_UNFINISHED:
            raise UserError(f"{MOST_UNFINISHED} games are unfinished; finish one, or give it up")
        name = f"{saved.replay.game.label}-{secrets.token_hex(5)}"
        saved = saved.noting(is_repeat=self.was_seen(saved.replay, name))
        with self._changing(name):
            _write(self.folder / f"{name}.jsonl", saved)
        return name

    def load(self, name: str) -> SavedGame:
        return _read(file_in(self.folder, name))

    def change(self, name: str, revision: int, step: Callable[[SavedGame], SavedGame]) -> SavedGame:
        """Take one step from the position that the browser saw. It is on disk when this returns."""
        path = file_in(self.folder, name)
        try:
            with self._changing(name), locked_file(path):
                saved = _read(path)
                if saved.notes.revision != revision:
                    raise Stale
                changed = step(saved).noting(revision=revision + 1)
                _write(path, changed)
        except InUse:
            raise Stale from None
        return changed

    def load_each(self, names: Iterable[str]) -> dict[str, SavedGame]:
        """A file that cannot be read is left out, and left alone."""
        games = {}
        for name in names:
            try:
                games[name] = self.load(name)
            except UserError as error:
                warnings.warn(f"{error}; it is left out", stacklevel=1)
        return games

    def unfinished(self) -> dict[str, SavedGame]:
        return self.load_each(self.index().unfinished())

    def note_watched(self, replay: Replay) -> None:
        self._seen.mkdir(parents=True, exist_ok=True)
        (self._seen / key_of_deal(replay)).touch()

    def was_seen(self, replay: Replay, name: str) -> bool:
        """Whether its deal has been watched, or played in any game but the one of this name."""
        deal = key_of_deal(replay)
        return (self._seen / deal).exists() or self.index().was_played(deal, name)

    def index(self) -> Index:
        """Brought up to date, which reads only the files that have changed."""
        with self._indexing:
            names, self._unindexed = self._unindexed, set()
            if (now := self._time_of_folder()) != self._folder_time:
                files = {path.stem: _time_of(path) for path in self.folder.glob("*.jsonl")}
                names |= {name for name, _ in files.items() ^ self._index.times().items()}
                self._folder_time = now
            times = {name: _time_of(self.folder / f"{name}.jsonl") for name in names}
            self._index.update(times, self.load_each(filter(times.get, names)))
        return self._index

    @functools.cached_property
    def _index(self) -> Index:
        return Index(self.folder.parent)

    def _time_of_folder(self) -> int:
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder.stat().st_mtime_ns

    @contextmanager
    def _changing(self, name: str) -> Iterator[None]:
        was_in_step = self._time_of_folder() == self._folder_time
        try:
            yield
        finally:
            with self._indexing:
                self._unindexed.add(name)
                if was_in_step:
                    self._folder_time = self._time_of_folder()


def _time_of(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _write(path: Path, saved: SavedGame) -> None:
    """As an ordinary replay with one more key, which other readers pass over."""
    content = json.loads(saved.replay.to_line()) | {_NOTES_KEY: dataclasses.asdict(saved.notes)}
    write_atomically(path, f"{json.dumps(content, separators=(',', ':'))}\n".encode())


def _read(path: Path) -> SavedGame:
    try:
        return _parse(read_bytes(path, MOST_BYTES))
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _parse(content: bytes) -> SavedGame:
    if len(content.strip().splitlines()) > 1:
        raise UserError("it was played on in the terminal, so open it as a replay")
    try:
        line = content.decode("utf-8-sig")
    except UnicodeError:
        raise UserError("it is not UTF-8, which replays are") from None
    replay, notes = parse_replay(line), notes_in(line)
    if notes is None:
        raise UserError("it is damaged, or was not played in the browser")
    check_version("its notes have format version", notes.format_version, Notes.format_version)
    return SavedGame(replay, notes)


def notes_in(line: str) -> Notes | None:
    try:
        return _NOTES.validate_python(json.loads(line)[_NOTES_KEY])
    except (KeyError, ValidationError):
        return None
