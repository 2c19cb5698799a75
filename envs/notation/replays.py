"""Saved games: JSON Lines with a game on each line, as its rules, its deal and its moves."""

import dataclasses
import functools
import io
import json
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pyragym.envs.compiled.bits import has_bit
from pyragym.envs.compiled.jit import Array, States
from pyragym.envs.core import loops
from pyragym.envs.core.deals import chance_keys, check_deal
from pyragym.envs.core.family import FORFEIT
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.files import check_output, label_of, naming_the_file
from pyragym.envs.games import Game, stored_game
from pyragym.envs.notation.decks import parse_deck
from pyragym.envs.stored import check_version

FORMAT, FORMAT_VERSION = "pyragym-replay", 1
LONGEST_LINE = 100_000  # bytes; the longest game takes about 4,000


@dataclass(frozen=True)
class Replay:
    game: Game
    deal: int | str  # a number, or a whole deck
    players: tuple[str, ...]  # a name for each seat
    moves: tuple[int, ...] = ()
    seat: int = 0  # whose game it is
    people: tuple[int, ...] = ()  # the seats that were not agents
    luck: int = 0  # with a typed deck, the key for slips of memory
    payoffs: tuple[float, ...] | None = None  # None until the game is over
    forfeited: bool = False  # the last move is illegal

    @property
    def chance_key(self) -> int:
        return (
            chance_keys(np.array([self.deal])).item() if isinstance(self.deal, int) else self.luck
        )

    def first_state(self) -> States:
        if isinstance(self.deal, int):
            return self.game.deal([self.deal])
        return self.game.deal_decks(parse_deck(self.deal)[None], np.array([self.luck]))

    def states(self) -> list[States]:
        """The position before each move, and the last one. Each is an array of one state."""
        state = self.first_state()
        as_bytes = state.view(np.uint8).data  # as NumPy copies records field by field
        history = bytearray(as_bytes)
        for _ in self._play(state):
            history += as_bytes
        return list(np.frombuffer(history, state.dtype).reshape(-1, 1))

    def then(self, *actions: int) -> "Replay":
        return self.with_moves((*self.moves, *map(int, actions)))

    def with_moves(self, moves: tuple[int, ...]) -> "Replay":
        """The same deal with other moves, which are checked, and their payoffs."""
        changed, state = dataclasses.replace(self, moves=moves), self.first_state()
        payoffs = np.zeros(self.game.players)
        for rewards in changed._play(state):
            payoffs += rewards[: len(payoffs)]
        is_over = state["legal"][0] == 0
        return dataclasses.replace(changed, payoffs=tuple(payoffs.tolist()) if is_over else None)

    def _play(self, state: States) -> Iterator[Array]:
        step = loops.single_stepper(self.game.family)
        legal, rewards = state["legal"], state["rewards"][0]
        for number, action in enumerate(self.moves, 1):
            if not legal.item():
                raise UserError(f"move {number} comes after the end of the game")
            should_be_legal = not (self.forfeited and number == len(self.moves))
            if has_bit(legal.item(), action) != should_be_legal:
                verdict = "not legal" if should_be_legal else "called illegal, but is legal"
                raise UserError(f"move {number}, action {action}, is {verdict} there")
            if step.call(state, action, False)[0] == loops.REFUSED:
                raise UserError(f"move {number}, action {action}, is no action of {self.game}")
            yield rewards

    def to_line(self) -> str:
        content: dict[str, Any] = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "rules_version": self.game.family.rules_version,
            "game": self.game.preset,
            "options": self.game.options,
        }
        if isinstance(self.deal, int):
            content["deal"] = self.deal
        else:
            content |= {"deck": self.deal, "luck": self.luck}
        for key in ("players", "seat", "people", "moves", "payoffs", "forfeited"):
            content[key] = getattr(self, key)
        return json.dumps(content, separators=(",", ":")) + "\n"


class CutShort(UserError):
    """A line that begins as a game does, as when a crash came in the middle of a save."""


def parse_replay(line: str) -> Replay:
    """One line, checked by playing it."""
    try:
        content = json.loads(line)
    except (ValueError, RecursionError) as error:
        if "}\r{" in line:
            raise UserError("its lines end in CR alone; save it with LF or CRLF") from None
        kind = CutShort if line.lstrip().startswith("{") else UserError
        raise kind(f"it is damaged or cut short: {getattr(error, 'msg', error)}") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise UserError("it is no pyragym replay")
    _check_version(content, "format_version", FORMAT_VERSION)
    game = _game(_field(content, "game", str), json.dumps(_field(content, "options", dict)))
    _check_version(content, "rules_version", game.family.rules_version)
    players, last_seat = _field(content, "players", list), game.players - 1
    if len(players) != game.players or not all(isinstance(name, str) for name in players):
        raise UserError(f"'players' must be {game.players} names, one a seat")
    moves, people = _field(content, "moves", list), _field(content, "people", list)
    replay = Replay(
        game,
        _field(content, "deck", str) if "deck" in content else check_deal(content.get("deal")),
        tuple(players),
        seat=whole_number("'seat'", content.get("seat"), 0, last_seat),
        people=tuple(whole_number("each of 'people'", seat, 0, last_seat) for seat in people),
        luck=whole_number("'luck'", content.get("luck", 0), 0, 2**53),
        forfeited=_field(content, "forfeited", bool),
    ).with_moves(tuple(_check_move(move, game) for move in moves))
    played = replay.payoffs and list(replay.payoffs)
    if content.get("payoffs") != played:
        stated = json.dumps(content.get("payoffs"))[:80]
        raise UserError(f"its moves give the payoffs {json.dumps(played)}, and not its {stated}")
    return replay


def _check_move(move: object, game: Game) -> int:
    return FORFEIT if move == FORFEIT else whole_number("each move", move, 0, game.action_count - 1)


@functools.lru_cache(64)
def _game(preset: str, options: str) -> Game:
    return stored_game(preset, json.loads(options))


def _field(content: Mapping[str, Any], key: str, kind: type) -> Any:
    if not isinstance(content.get(key), kind):
        raise UserError(f"{key!r} is missing, or is no {kind.__name__}")
    return content[key]


def _check_version(content: Mapping[str, Any], key: str, newest: int) -> None:
    check_version(f"its {key} is", whole_number(repr(key), content.get(key), 1), newest)


def read_replays(name: str | Path, only: int | None = None) -> Iterator[Replay]:
    """The games of a file, or of standard input for "-"; or `only` one, counting from 1."""
    for _, replay in numbered_replays(name, only):
        if isinstance(replay, CutShort):
            hint = "; the whole games still open with --list and --game N" if only is None else ""
            raise UserError(f"{replay}{hint}")
        yield replay


def whole_replays(name: str | Path) -> Iterator[tuple[int, Replay]]:
    """Each whole game with its number, and a notice for each that was cut short."""
    has_a_whole_one = False
    for count, replay in numbered_replays(name):
        if isinstance(replay, CutShort):
            warnings.warn(f"{replay}; game {count} is left out", stacklevel=2)
        else:
            has_a_whole_one = True
            yield count, replay
    if not has_a_whole_one:
        raise UserError(f"{label_of(name)} holds no whole game")


def numbered_replays(
    name: str | Path, only: int | None = None
) -> Iterator[tuple[int, Replay | CutShort]]:
    """Each game with its number, or in its place the fault of a line that was cut short."""
    count = 0
    for number, line in _lines(name):
        where = f"{label_of(name)}, line {number}"
        if len(line) > LONGEST_LINE:
            raise UserError(f"{where}: it is over the limit of {LONGEST_LINE:,} characters")
        if line.strip():
            count += 1
            if only in (None, count):
                try:
                    yield count, parse_replay(line.decode("utf-8-sig"))
                except UnicodeError:
                    raise UserError(f"{where}: it is not UTF-8, which replays are") from None
                except CutShort as error:
                    yield count, CutShort(f"{where}: {error}")
                except UserError as error:
                    raise UserError(f"{where}: {error}") from None
            if count == only:
                return
    if count == 0 or only is not None:
        raise UserError(f"{label_of(name)} holds {count or 'no'} game{'s' if count > 1 else ''}")


def _lines(name: str | Path) -> Iterator[tuple[int, bytes]]:
    """One at a time, since a file can be huge and a damaged line must not spoil the others."""
    try:
        is_stdin = str(name) == "-"
        with nullcontext(sys.stdin.buffer) if is_stdin else Path(name).open("rb") as file:
            yield from enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), b""), 1)
    except OSError as error:
        raise UserError(f"cannot read {label_of(name)}: {error.strerror}") from error


def check_replay_file(name: str | Path) -> Path:
    """A path that games can be added to: a new or empty file, or one of replays."""
    path = check_output(name, Path(name).resolve().suffix.lower())
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if FORMAT.encode() not in file.readline(LONGEST_LINE):
                raise UserError(f"{name} exists and is no UTF-8 file of replays; name another")
    return path


def append_replays(path: Path, replays: Iterable[Replay]) -> None:
    with naming_the_file(path), path.open("a+b") as file:
        if file.tell():
            file.seek(-1, io.SEEK_END)
            if file.read(1) != b"\n":  # a line that was cut short must not spoil the next
                file.write(b"\n")
        file.write("".join(replay.to_line() for replay in replays).encode())
