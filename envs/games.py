"""A game is a preset with any changes to its options."""

import contextlib
import functools
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from pyragym import seeds
from pyragym.envs import pyramid, updown
from pyragym.envs.compiled.jit import Array, States, copy_states
from pyragym.envs.core import loops
from pyragym.envs.core.deals import TYPED_DECK
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.core.family import Family
from pyragym.envs.core.options import Options, find_option
from pyragym.envs.core.state import State
from pyragym.envs.core.table_game import Prompts, TableGame
from pyragym.envs.core.typed_moves import TypedMoves
from pyragym.envs.errors import UserError, one_of, unknown
from pyragym.envs.files import printable
from pyragym.envs.plug_ins import FAMILIES, PRESETS, is_installed
from pyragym.envs.solitaire.family import Piles, Solitaire
from pyragym.envs.solitaire.position import Cards, Notation
from pyragym.envs.updown.level_files import read_level
from pyragym.envs.updown.options import NAMED_LEVELS, looks_like_levels, names_no_file

# The sizes of typed rows give these away. Rows of one size, as Golf's, could be any wrapped text.
TELLING_LAYOUTS = {"pyramid": pyramid.rules.LAYOUT, "tripeaks": updown.options.TRIPEAKS}

# A saved SB3 model keeps its observation space, and with it this note of the game it was made for.
SPACE_NOTE = "pyragym_game"


@dataclass(frozen=True)
class Game:
    """Made by `make_game`. The methods work on arrays of states, one row a game."""

    preset: str
    options: Options

    def __hash__(self) -> int:
        return hash(self.preset)

    @property
    def family(self) -> Family:
        return PRESETS[self.preset]

    @functools.cached_property
    def players(self) -> int:
        return int(self.options.get("players", getattr(self.family, "players", 1)))

    @property
    def is_solitaire(self) -> bool:
        return isinstance(self.family, Solitaire)

    @property
    def solitaire(self) -> Solitaire:
        return self.require_solitaire("this is for a solitaire")

    def require_solitaire(self, reason: str) -> Solitaire:
        if not isinstance(self.family, Solitaire):
            raise UserError(f"{reason}, not {self}; use {_usual_presets(is_solitaire=True)}")
        return self.family

    def require_table(self, lacking: str) -> None:
        if self.is_solitaire:
            others = _usual_presets(is_solitaire=False)
            raise UserError(f"{self} has one player and no {lacking}; use {others}")

    def require_installed(self, user: str) -> None:
        if not is_installed(self.family):
            raise UserError(
                f"{user} runs in other processes, which cannot see {self}; install that game as a "
                "package with an entry point"
            )

    @property
    def has_notation(self) -> bool:
        return isinstance(self.family, Solitaire) and self.family.notation is not None

    @functools.cached_property
    def notation(self) -> Notation:
        if self.solitaire.notation is None:
            raise UserError(f"{self} has no way to type its positions")
        if len(self.variants) > 1:
            raise UserError(f"typed cards and moves are for one level at a time, not {self}")
        return self.solitaire.notation(self.options)

    @property
    def piles(self) -> Piles | None:
        return self.family.piles if isinstance(self.family, Solitaire) else None

    def moves(self, view: State, cards: Cards | None = None) -> TypedMoves:
        """The legal moves of a solitaire, as people name and pick them."""
        return self.solitaire.typed_moves(self.family, view, cards)

    @property
    def prompts(self) -> Prompts | None:
        """How a table talks to people. A solitaire has none."""
        family = self.family
        return (family.prompts or family.plain_prompts()) if isinstance(family, TableGame) else None

    @property
    def action_count(self) -> int:
        return self.family.action_count

    @property
    def changes(self) -> Options:
        """What `make_game` needs, beside the preset, to make this game again."""
        preset = self.family.resolve(self.preset, {})
        changed = {name: value for name, value in self.options.items() if preset.get(name) != value}
        implied = self.family.resolve(self.preset, changed)  # a change can move another's default
        return {
            name: value
            for name, value in self.options.items()
            if name in changed or implied[name] != value
        }

    @functools.cached_property
    def rules(self) -> tuple[str, Options]:
        """Equal for two games that are played alike, whatever they are called."""
        game = as_preset(self, updown.LEVEL.usual_preset)
        wording = {option.name for option in game.family.options if not option.affects_play}
        return game.family.name, {k: v for k, v in game.options.items() if k not in wording}

    def __str__(self) -> str:
        return printable(self.family.title(self.preset, self.options, self.changes))

    @property
    def label(self) -> str:
        """For the name of a folder or file: the preset, with the name of any one level."""
        name = self.options.get("name")
        if not isinstance(name, str):
            return self.preset
        return f"{self.preset}-{re.sub('[^A-Za-z0-9_-]+', '_', name)[:40]}"

    def and_not(self, other: "Game") -> str:
        """The end of a message that this is one game where `other` was expected."""
        if str(self) != str(other):
            return f"{self}, not {other}"
        differing = [name for name, value in self.options.items() if other.options[name] != value]
        return f"{self}, which had another {' and '.join(differing)} then"

    def encoding(self, observation: str | Encoding) -> Encoding:
        if isinstance(observation, Encoding):
            return observation
        by_name = {encoding.name: encoding for encoding in self.family.encodings}
        return by_name[one_of("observation", observation, by_name)]

    def observation_space(self, observation: str | Encoding = "float", dtype: Any = None) -> Box:
        space = self.encoding(observation).space(dtype)
        setattr(space, SPACE_NOTE, {"game": self.preset, "options": dict(self.options)})
        return space

    def action_space(self) -> "Discrete[np.int64]":
        return Discrete(self.action_count)

    def winnable_deals(self, source: str) -> Array:
        """The stored suite of winnable deals from one range, for any preset's options."""
        for preset in self.require_solitaire("only a solitaire has winnable deals").presets:
            if make_game(preset).options == self.options:
                with contextlib.suppress(ValueError):  # a plug-in has none
                    return np.array(seeds.winnable(preset, source))
        raise UserError(
            f"winnable suites exist only for our own presets, not {self}; "
            "eval's agent clairvoyant wins just the winnable deals of any game"
        )

    @functools.cached_property
    def variants(self) -> list["Game"]:
        """Each of its levels by itself, which numbered deals take in turn. Most have just one."""
        return [Game(self.preset, options) for options in self.family.variants(self.options)]

    @functools.cached_property
    def level_names(self) -> list[str]:
        """If it has several levels, a name for each that no other has."""
        if len(self.variants) == 1:
            return []
        names = [str(level.options["name"]) for level in self.variants]
        uses = Counter(names)
        return [name if uses[name] == 1 else f"{name} #{n}" for n, name in enumerate(names, 1)]

    @functools.cached_property
    def _setups(self) -> bytes:
        states = np.zeros(len(self.variants), self.family.state_dtype)
        if self.players > 1:
            states["players"] = self.players
        for state, variant in zip(states, self.variants, strict=True):
            self.family.configure(state, variant.options)
        return states.tobytes()

    def setups(self) -> States:
        """A blank state for each variant."""
        return np.frombuffer(bytearray(self._setups), self.family.state_dtype)

    def blank_states(self, count: int) -> States:
        """States that hold the options and no game yet."""
        blank = np.frombuffer(self._setups, np.uint8, self.family.state_dtype.itemsize)
        states: States = np.tile(blank, count).view(self.family.state_dtype)
        return states

    def of_deal(self, deal: int) -> "Game":
        return self.variants[deal % len(self.variants)]

    def deal(self, deals: Iterable[int] | Array) -> States:
        numbers = np.array(deals, np.int64)
        return self._start(self.blank_states(len(numbers)), numbers, np.empty(0, np.uint64))

    def deal_decks(self, decks: Array, keys: Array) -> States:
        """Games from typed decks, each with a key for its chance events."""
        states = self.blank_states(len(decks))
        states["cards"] = decks
        return self._start(states, np.full(len(decks), TYPED_DECK), np.array(keys, np.uint64))

    def _start(self, states: States, deals: Array, keys: Array) -> States:
        loops.starter(self.family)(states, self.setups(), np.arange(len(deals)), deals, keys)
        return states

    def after(self, states: States, actions: int | Array) -> States:
        """Copies, each one move on. An illegal action forfeits."""
        after, rows = copy_states(states), np.arange(len(states))
        loops.stepper(self.family)(after, rows, np.full(len(rows), actions), np.empty((0, 0)))
        return after

    def views(
        self, states: States, rows: Array | None = None, seats: Array | None = None
    ) -> States:
        """Copies with everything blanked that a seat cannot know; by default the acting seat."""
        rows, seats = _rows_and_seats(states, rows, seats)
        views = np.empty(len(rows), states.dtype)
        loops.viewer(self.family)(states, rows, seats, views)
        return views

    def resample(self, views: States, keys: Array) -> States:
        """Whole states that agree with the views, their unseen cards dealt afresh."""
        if np.shape(keys) != (len(views),):
            raise UserError(f"{len(views)} views need {len(views)} keys, not {np.shape(keys)}")
        states = copy_states(views)
        loops.resampler(self.family.resample)(states, np.array(keys, np.uint64))
        return states

    def observe(
        self,
        states: States,
        encoding: Encoding,
        rows: Array | None = None,
        seats: Array | None = None,
    ) -> tuple[Array, Array]:
        """Fresh observations and int8 masks, from states or views."""
        rows, seats = _rows_and_seats(states, rows, seats)
        observations = np.empty((len(rows), encoding.size), encoding.dtype)
        masks = np.empty((len(rows), self.action_count), np.int8)
        loops.observer(self.family, encoding)(states, rows, seats, observations, masks)
        return observations, masks

    def masks(self, states: States) -> Array:
        """Which actions are legal, as booleans."""
        as_bytes = states["legal"].astype("<i8").view(np.uint8).reshape(-1, 8)
        bits = np.unpackbits(as_bytes, axis=1, count=self.action_count, bitorder="little")
        return bits.view(bool)


# A preset's name, a game, or levels: a file, a folder of them, or a list.
GameLike = str | Game | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def _usual_presets(is_solitaire: bool) -> str:
    kin = (family for family in FAMILIES.values() if isinstance(family, Solitaire) == is_solitaire)
    return " or ".join([family.usual_preset for family in kin][:2])


def _rows_and_seats(states: States, rows: Array | None, seats: Array | None) -> tuple[Array, Array]:
    rows = np.arange(len(states)) if rows is None else rows
    return rows, (states["seat"][rows] if seats is None else seats).astype(np.int64)


def make_game(game: GameLike, /, rules: Mapping[str, Any] | None = None, **changes: Any) -> Game:
    """Name a game: a preset, with any of its options changed.

    Args:
        game: A preset's name; a level file, a folder of them or a list; or a game to change
            further.
        rules: Options as a dict, for one whose name a function has for an argument of its own.
        changes: Options to change, which `pyragym games` lists. Every function that takes a game
            takes these too, and `rules`.

    Returns:
        The game, which every function takes in place of a preset's name. It has `preset`,
        `options`, `players` and `action_count`.

    Example:
        game = pyragym.make_game("pyramid", redeals=2)
        print(game, game.options)
    """
    changes = {**(rules or {}), **changes}
    if isinstance(game, Game):
        return make_game(game.preset, **(game.changes | changes)) if changes else game
    preset = _preset_of(game)
    if preset != game:
        changes = {"layout": game} | changes
    return Game(preset, PRESETS[preset].resolve(preset, changes))


def _preset_of(game: object) -> str:
    if isinstance(game, str) and game in PRESETS:
        return game
    if looks_like_levels(game):
        return updown.LEVEL.usual_preset
    raise UserError(f"{unknown('game', game, PRESETS)}, or name a level file")


def stored_game(preset: str, options: Options) -> Game:
    """From a file that may come from anyone, and so may not choose another file for us to read."""
    if "layout" in options and not names_no_file(options["layout"]):
        raise UserError("its 'layout' must be the drawing of one level")
    return make_game(one_of("game", preset, PRESETS), options)


def drawn_level(text: str, name: str) -> Game:
    """From the text of a level file."""
    return make_game(updown.LEVEL.usual_preset, **read_level(text), name=name)


def as_preset(game: Game, preset: str) -> Game:
    """The same game under another preset, if it has such a form: Golf is a level too."""
    if preset == updown.LEVEL.usual_preset and game.preset in NAMED_LEVELS:
        return make_game(preset, layout=game.preset, **game.changes)
    return game


def parse_game(preset: str, rules: Iterable[str]) -> Game:
    """The same from text, each rule written KEY=VALUE."""
    options = PRESETS[_preset_of(preset)].options
    changes = {}
    for rule in rules:
        name, equals, text = rule.partition("=")
        option = find_option(options, name.strip().lower().replace("-", "_"))
        if not equals:
            raise UserError(f"write the rule as {option.name}=VALUE (choices: {option.allowed})")
        changes[option.name] = option.parse(text)
    return make_game(preset, **changes)
