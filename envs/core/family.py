"""The contract that a game fulfils. Shared code asks this object, and names no game."""

import functools
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple

import numpy as np

from pyragym.envs.compiled.jit import Array, Key, States, inline, is_kernel, kernel
from pyragym.envs.core.cards import card_name
from pyragym.envs.core.deals import deal_unseen
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.core.endings import Endings
from pyragym.envs.core.options import Option, Options, spell, with_defaults
from pyragym.envs.core.scene import Scene
from pyragym.envs.core.state import OwnState, State, dtype_of
from pyragym.envs.core.wording import Labels, Wording
from pyragym.envs.errors import UserError, whole_number

MOST_ACTIONS = 63  # `state.legal` has a bit for each
FORFEIT = MOST_ACTIONS  # never legal, so it can give up a game in which every action is
MOST_MOVES = 2000  # in one game. The solver's stack and a replay's line have room for so many.
NOWHERE = -1  # in place of a place
_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")  # fit for a command line, a folder and an env id

Counts = dict[str, Any]  # totals over some games, which add up key by key


def _tally(family: "Family", states: States, seat: int) -> Counts:
    endings = family.endings(states).items()
    return {key: int(values.reshape(len(states), -1)[:, seat].sum()) for key, values in endings}


def _summarise(family: "Family", _options: Options, counts: Counts) -> dict[str, Any]:
    wins = {"wins": counts["is_success"]} if "is_success" in counts else {}
    return wins | {key: counts[key] / counts["games"] for key in family.endings.counts}


class Scorecard(NamedTuple):
    """What an evaluation reports about an agent, beside its payoff."""

    tally: Callable[["Family", States, int], Counts] = _tally  # over finished games, for one seat
    # `Counts` has "games" too.
    summarise: Callable[["Family", Options, Counts], dict[str, Any]] = _summarise
    # For a second table: from that summary, the text of each cell by its heading.
    columns: Callable[[Mapping[str, Any]], dict[str, str]] = lambda _summary: {}
    digits: Callable[[Options], int] = lambda _options: 2  # of a mean payoff


def _configure_by_name(state: Any, options: Options) -> None:
    for name, value in options.items():
        if name not in state.dtype.names or isinstance(value, str):
            raise UserError(
                f"the option {name}={spell(value)} fits no field of the state; add a field of "
                "that name for a number or a flag, or give the game a configure"
            )
        state[name] = value


def _list_fields(view: Any) -> str:
    cards = [f"{place}:{card_name(card)}" for place, card in enumerate(view.cards) if card]
    own = [name for name in view.dtype.names if name not in dtype_of(State).fields]  # type: ignore[operator]
    fields = ", ".join(f"{name} {view[name].tolist()}" for name in own)
    return f"cards seen, by place in the deck: {' '.join(cards) or 'none'}\n{fields}"


@kernel
def deal_hidden_cards(view: State, key: Key) -> None:
    deal_unseen(view.cards, key)


@inline
def _no_cards(_view: State, _action: int) -> int:
    return 0


@inline
def _nowhere(_view: State, _action: int) -> int:
    return NOWHERE


@dataclass(frozen=True, eq=False, kw_only=True)
class Family(Generic[OwnState]):
    """One game, under any options. Make a `Solitaire` or a `TableGame`.

    A *view* is a state with all blanked that one seat cannot know. A *kernel* is a function that
    compiled code can call. A set of places or of actions is a bit mask.
    """

    name: str
    state: type[OwnState]
    action_count: int
    # The rules, as kernels. Both end by setting `state.legal`.
    start: Callable[[OwnState, Key], None]  # begin a game from `state.cards`, with a key for chance
    step: Callable[[OwnState, int], None]  # play a legal action
    hide: Callable[[OwnState, int], None]  # make the state into this seat's view
    encodings: Sequence[Encoding[OwnState]]  # the observations on offer; one is called "float"

    # Each kind of game has defaults for these.
    forfeit: Callable[[OwnState], None]  # end the game after an illegal action
    payoff: Callable[[OwnState, int], float]  # a seat's total so far, without any shaping
    endings: Endings  # the info of a finished game

    rules_version: int = 1  # stored with weights and replays
    most_moves: int | None = None  # a game that may not end by itself stops after so many
    # Makes a view into any whole state that fits it. The default is for secrets in `cards` alone.
    resample: Callable[[OwnState, Key], None] = deal_hidden_cards
    busy_bytes: int | None = None  # if a step uses little more than so many, at the state's front
    # Where every card is, hidden or not, in an array of one length.
    whereabouts: Callable[[OwnState], Array] = operator.attrgetter("cards")
    scorecard: Scorecard = Scorecard()  # noqa: RUF009

    options: Sequence[Option] = ()
    # Each one's changes to the defaults. The first is the usual one, and by default the only one.
    presets: Mapping[str, Options] = field(default_factory=dict)
    configure: Callable[[OwnState, Options], None] = _configure_by_name  # into a blank state

    # For people and language models. Each takes a view, and any action is legal in it.
    describe: Callable[[OwnState], str] = _list_fields
    action_name: Callable[[OwnState, int], str] = lambda _view, action: f"action {action}"
    taken_by: Callable[[OwnState, int], int] = _no_cards  # the places of the cards that it moves
    put_on: Callable[[OwnState, int], int] = _nowhere  # the place that they go on, if it matters
    # (view, the whole state for a spectator, seat, the players' names)
    lay_out: Callable[[OwnState, OwnState | None, int, Sequence[str]], Scene] | None = None
    wording: Wording[OwnState] = Wording()  # noqa: RUF009
    labels: Labels = Labels()  # noqa: RUF009

    def __post_init__(self) -> None:
        object.__setattr__(self, "presets", self.presets or {self.name: {}})
        for name in (self.name, *self.presets):
            if not _NAME.fullmatch(name):
                raise UserError(f"name a game with small letters, digits and -, not {name!r:.60}")
        whole_number(f"the action_count of {self.name}", self.action_count, 1, MOST_ACTIONS)
        if self.most_moves is not None:
            whole_number(f"the most_moves of {self.name}", self.most_moves, 1, MOST_MOVES)
        if "float" not in [encoding.name for encoding in self.encodings]:
            raise UserError(
                f"{self.name} needs an observation called 'float', which is the default"
            )
        rules = self.start, self.step, self.hide, self.forfeit, self.payoff, self.resample
        for function in (*rules, *(encoding.write for encoding in self.encodings)):
            if not is_kernel(function):
                raise UserError(f"{function.__name__} of {self.name} needs @kit.kernel above it")

    @functools.cached_property
    def state_dtype(self) -> np.dtype[Any]:
        kind: type = self.state
        return dtype_of(kind)

    @functools.cached_property
    def begin(self) -> Callable[[OwnState, Key], None]:
        """What shared code calls for `start`."""
        return self._with_a_clean_slate(self.start)

    @functools.cached_property
    def play(self) -> Callable[[OwnState, int], None]:
        """What shared code calls for `step`."""
        return self._counted(self.step)

    def _with_a_clean_slate(self, start: Callable[..., None]) -> Callable[[OwnState, Key], None]:
        @inline
        def begin(state: OwnState, key: Key) -> None:
            state.moves, state.seat, state.forfeited = 0, 0, False
            for seat in range(len(state.rewards)):
                state.rewards[seat] = 0.0
            start(state, key)

        return begin

    def _counted(self, step: Callable[..., None]) -> Callable[[OwnState, int], None]:
        most_moves = self.most_moves or MOST_MOVES

        @inline
        def play(state: OwnState, action: int) -> None:
            for seat in range(len(state.rewards)):
                state.rewards[seat] = 0.0
            state.moves += 1
            step(state, action)
            if state.moves >= most_moves:
                state.legal = 0

        return play

    @property
    def usual_preset(self) -> str:
        return next(iter(self.presets))

    def resolve(self, preset: str, changes: Mapping[str, Any]) -> Options:
        """Every option, checked. A game whose options depend on each other overrides this."""
        return with_defaults(self.options, {**self.presets[preset], **changes})

    def variants(self, options: Options) -> list[Options]:
        """The options of each way to set the game up. Numbered deals take them in turn."""
        return [options]

    def title(self, preset: str, options: Options, changes: Options) -> str:
        listed = ", ".join(f"{name}={spell(value)}" for name, value in changes.items())
        return f"{preset} ({listed})" if listed else preset

    def differences(self, made_for: Options, options: Options) -> list[str]:
        """What a policy was made for that is not so under `options`, and matters to its play."""
        wording = {option.name for option in self.options if not option.affects_play}
        return [
            f"{name}={spell(value)}"
            for name, value in made_for.items()
            if name not in wording and spell(value) != spell(options.get(name))
        ]

    def tell_move(self, view: OwnState, action: int, names: Sequence[str]) -> str:
        """A legal action, for the caption of a replay."""
        return self.action_name(view, action)

    def tell_result(self, name: str, seat: int, payoff: float) -> str:
        """Of a finished game, for the title of its replay."""
        return f"{name} in seat {seat}: payoff {payoff:+g}"

    def add_caption(self, scene: Scene, caption: str) -> None:
        scene.notes.insert([*scene.notes, ""].index(""), f"({caption})")
