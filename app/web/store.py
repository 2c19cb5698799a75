"""The folder of games that were played in the browser: a file for each, replaced at every step."""

import dataclasses
import functools
import json
import re
import secrets
import warnings
from collections.abc import Callable
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from pyragym.envs.errors import UserError
from pyragym.envs.files import read_bytes, write_atomically
from pyragym.envs.locks import InUse, locked_file
from pyragym.envs.notation.replays import parse_replay
from pyragym.envs.stored import MOST_BYTES, check_version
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
        self.folder = folder

    def add(self, saved: SavedGame) -> str:
        """Returns its name, which is random, as the number of a deal would give its cards away."""
        others = self.all().values()
        if sum(not each.is_over for each in others) >= MOST_UNFINISHED:
            raise UserError(f"{MOST_UNFINISHED} games are unfinished; finish one, or give it up")
        is_repeat = any(saved.repeats(each) for each in others)
        name = f"{saved.replay.game.label}-{secrets.token_hex(5)}"
        self.folder.mkdir(parents=True, exist_ok=True)
        _write(self.folder / f"{name}.jsonl", saved.noting(is_repeat=is_repeat))
        return name

    def load(self, name: str) -> SavedGame:
        return _read(file_in(self.folder, name))

    def change(self, name: str, revision: int, step: Callable[[SavedGame], SavedGame]) -> SavedGame:
        """Take one step from the position that the browser saw. It is on disk when this returns."""
        try:
            with locked_file(file_in(self.folder, name)) as path:
                saved = _read(path)
                if saved.notes.revision != revision:
                    raise Stale
                changed = step(saved).noting(revision=revision + 1)
                _write(path, changed)
        except InUse:
            raise Stale from None
        return changed

    def all(self) -> dict[str, SavedGame]:
        """By name, the latest first. A file that cannot be read is left out, and left alone."""
        games = {}
        for path in sorted(self.folder.glob("*.jsonl"), key=lambda path: -path.stat().st_mtime_ns):
            try:
                games[path.stem] = _read(path)
            except UserError as error:
                warnings.warn(f"{error}; it is left out", stacklevel=1)
        return games


def _write(path: Path, saved: SavedGame) -> None:
    """As an ordinary replay with one more key, which other readers pass over."""
    content = json.loads(saved.replay.to_line()) | {_NOTES_KEY: dataclasses.asdict(saved.notes)}
    write_atomically(path, f"{json.dumps(content, separators=(',', ':'))}\n".encode())


def _read(path: Path) -> SavedGame:
    try:
        return _parse(read_bytes(path, MOST_BYTES))
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


@functools.lru_cache(4096)  # each list of games reads every file
def _parse(content: bytes) -> SavedGame:
    if len(content.strip().splitlines()) > 1:
        raise UserError("it was played on in the terminal, so open it as a replay")
    try:
        line = content.decode("utf-8-sig")
        replay, notes = parse_replay(line), _NOTES.validate_python(json.loads(line)[_NOTES_KEY])
    except (UnicodeError, KeyError, ValidationError):
        raise UserError("it is damaged, or was not played in the browser") from None
    check_version("its notes have format version", notes.format_version, Notes.format_version)
    return SavedGame(replay, notes)
