"""`check_game`: the tests that every game must pass, on random play."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba.core.errors import NumbaError

from pyragym.agents.core.kernel_agent import random_agent
from pyragym.agents.text.prompts import Prompter, move_names
from pyragym.agents.text.replies import read_move
from pyragym.envs.compiled.jit import Array, States, copy_states, take_states
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.envs.core import loops
from pyragym.envs.core.cards import DECK_SIZE, RANKS, UNSEEN, rank_of
from pyragym.envs.core.deals import chance_keys
from pyragym.envs.core.encoding import Encoding
from pyragym.envs.core.family import FORFEIT, MOST_MOVES, deal_hidden_cards
from pyragym.envs.drawing import scene_of
from pyragym.envs.errors import UserError, whole_number
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.envs.uncompiled import Uncompiled
from pyragym.eval.blocks import Block
from pyragym.eval.results import Result

_SLOW_DEALS = 3  # for the tests that run in Python
_MOST_POSITIONS = 5000  # for each test that plays a game again from its deal
_MANY_HIDDEN = 10  # cards, so that some of them must differ from any other


class GameCheck(Result):
    """What `check_game` went through."""

    def blocks(self) -> list[Block]:
        return [
            "{game} passes, on {deals:,} deals with {positions:,} positions. The longest game took "
            "{longest:,} moves. A deal hides {hidden} cards of `state.cards`.".format_map(self)
        ]


def check_game(game: GameLike, deals: int = 100, **rules: Any) -> GameCheck:
    """Test a game on random play, and raise a `UserError` that names the first fault.

    It tests that the compiled rules do as plain Python does, that masks are sound, that games end,
    that rewards add up, that no hidden card leaks, and that resampled worlds fit their view.

    Args:
        game: A preset's name, or a game from `make_game`.
        deals: How many games to play.
        rules: Options to change.

    Returns:
        A dict of what was tested, which prints as a sentence.

    Example:
        print(pyragym.check_game("tripeaks", deals=10))
    """
    game, deals = make_game(game, **rules), whole_number("deals", deals, 1, 10_000)
    checked = []
    for level in game.variants:
        # Compiled code checks no index, so the rules must first hold in Python.
        for deal in range(min(deals, _SLOW_DEALS)):
            _compare_with_python(level, deal)
        checked.append(play := _RandomPlay(level, deals))
        for check in (_check_endings, _check_second_game, _check_views, _check_text):
            check(play)
        if level.family.resample is deal_hidden_cards:
            _check_for_leaks(play)
            _check_that_seen_cards_are_shown(play)
        if level.is_solitaire:
            _check_what_a_search_assumes(play)
    return GameCheck(
        game=str(game),
        deals=deals,
        positions=sum(len(play.states) for play in checked),
        longest=max(int(play.states["moves"].max()) for play in checked),
        hidden=int(np.count_nonzero(game.views(game.deal([0]))["cards"] == UNSEEN)),
    )


def _fault(game: Game, deal: int, actions: Any, cause: str) -> UserError:
    where = f"after the actions {list(map(int, actions))}" if len(actions) else "at its start"
    return UserError(f"{game} fails on deal {deal}, {where}: {cause}")


def _compare_with_python(game: Game, deal: int) -> None:
    rng, actions, plain = np.random.default_rng(deal), list[int](), list[dict[str, Any]]()
    with _blaming(game, deal, actions):
        rules = Uncompiled(game, deal)
        while True:
            seen = {
                f"the observation {e.name!r}": rules.observe(e.name) for e in game.family.encodings
            }
            plain.append(seen | _fields(rules.state, "state") | _fields(rules.view(), "view"))
            if cause := _why_unsound(game, rules.state):
                raise UserError(cause)
            if not rules.state.legal:
                break
            actions.append(rng.choice(rules.legal_actions))
            rules.step(actions[-1])

    with _blaming(game, deal, ()):
        compiled, states = list[dict[str, Any]](), game.deal([deal])
        for action in [*actions, None]:
            seen = {
                f"the observation {each.name!r}": game.observe(states, each)[0][0]
                for each in game.family.encodings
            }
            compiled.append(
                seen | _fields(states[0], "state") | _fields(game.views(states)[0], "view")
            )
            if action is not None:
                loops.single_stepper(game.family).call(states, int(action), False)
    for move, (ours, theirs) in enumerate(zip(plain, compiled, strict=True)):
        for name in ours:
            if not np.allclose(ours[name], theirs[name], 0, 1e-6):
                raise _fault(
                    game,
                    deal,
                    actions[:move],
                    f"{name} is {ours[name]} in Python, and {theirs[name]} when compiled. Is its "
                    "type too small, or does a kernel read a global that changes?",
                )


@contextmanager
def _blaming(game: Game, deal: int, actions: Any) -> Iterator[None]:
    """The error's `__cause__` has the traceback of the game's own code."""
    try:
        yield
    except UserError as error:
        raise _fault(game, deal, actions, str(error)) from None
    except NumbaError as error:
        raise UserError(f"{game} does not compile. Numba says:\n{error}") from None
    except Exception as error:
        raise _fault(game, deal, actions, f"its rules raised {error!r}") from error


def _fields(record: Any, prefix: str) -> dict[str, Any]:
    """Copies, by their dotted names."""
    fields = dict[str, Any]()
    for name in record.dtype.names:
        is_nested, dotted = record.dtype[name].names, f"{prefix}.{name}"
        fields |= _fields(record[name], dotted) if is_nested else {dotted: record[name].tolist()}
    return fields


def _why_unsound(game: Game, state: Any) -> str | None:
    if state.legal >> game.action_count:
        return f"state.legal has a bit for an action beyond its {game.action_count} actions"
    if not (state.legal or state.moves):
        return "no action is legal, and an episode needs a step; does start set state.legal?"
    if not 0 <= state.seat < game.players:
        return f"state.seat is {state.seat}, and it has {game.players} players"
    if game.is_solitaire and (state.cards_left < 0 or state.to_clear < 1):
        return f"state.cards_left is {state.cards_left}; it starts above 0, and stops at 0"
    if state.moves == MOST_MOVES and game.family.most_moves is None:
        return "it has not ended; end it by setting state.legal to 0, or give it a most_moves"
    return None


class _RandomPlay:
    """Every position of some games, in `states`. `deals` has the deal of each."""

    def __init__(self, game: Game, count: int) -> None:
        self.game, states = game, game.deal(range(count))
        self.decks, self.payoffs = states["cards"].copy(), np.zeros((count, game.players))
        self.keys = chance_keys(np.arange(count))
        rows, player, found, actions = np.arange(count), random_agent(game), [], []
        while len(rows):
            found.append((rows, take_states(states, rows)))
            rows = rows[states["legal"][rows] != 0]
            actions.append(np.zeros(count, np.int64))
            actions[-1][rows] = player.act(take_states(states, rows), ~self.keys[rows])
            loops.stepper(game.family)(states, rows, actions[-1][rows], self.payoffs)
        self.actions, self.last = np.transpose(actions), states  # as [deal, move]
        self.deals = np.concatenate([rows for rows, _ in found])
        self.states = np.concatenate([each for _, each in found], dtype=states.dtype)
        playing = np.flatnonzero(self.states["legal"])
        self.playing = playing[:: len(playing) // _MOST_POSITIONS + 1]

    def fault(self, row: int, cause: str) -> UserError:
        deal = self.deals[row]
        return _fault(self.game, deal, self.actions[deal, : self.states["moves"][row]], cause)

    def require_same(self, rows: Array, ours: States, theirs: States, cause: str) -> None:
        """`cause` has a place for the name of the first field that differs."""
        for name in ours.dtype.names or ():
            if (differs := (ours[name] != theirs[name]).reshape(len(rows), -1).any(axis=1)).any():
                raise self.fault(rows[differs.argmax()], cause.format(f"state.{name}"))

    def views(self, states: States, seat: int) -> States:
        return self.game.views(states, seats=np.full(len(states), seat))

    def observed(self, states: States, seat: int) -> Iterator[tuple[Encoding, Array]]:
        for encoding in self.game.family.encodings:
            yield encoding, self.game.observe(states, encoding, seats=np.full(len(states), seat))[0]

    def again(self, rows: Array, decks: Array) -> States:
        """The same actions up to these positions, on other decks. An illegal one forfeits."""
        deals, moves = self.deals[rows], self.states["moves"][rows]
        states = self.game.deal_decks(decks, self.keys[deals])
        for move in range(moves.max(initial=0)):
            going = np.flatnonzero((moves > move) & ~states["forfeited"])
            actions, payoffs = self.actions[deals[going], move], np.zeros((len(rows), 1))
            loops.stepper(self.game.family)(states, going, actions, payoffs)
        return states


def _check_endings(play: _RandomPlay) -> None:
    game, family = play.game, play.game.family
    for row, state in enumerate(play.states):
        if cause := _why_unsound(game, state):
            raise play.fault(row, cause)
    payoffs = np.empty_like(play.payoffs)
    loops.payer(family)(play.last, payoffs)
    for row in np.flatnonzero(play.states["legal"] == 0).tolist():
        paid, stated = play.payoffs[play.deals[row]], payoffs[play.deals[row]]
        if not np.allclose(paid, stated):
            cause = f"its rewards add up to {paid}, and its payoff gives {stated}"
            raise play.fault(row, f"{cause}; a game that pays before its end needs its own payoff")
    # From the first position, where giving up has the most to save.
    states, forfeits = game.deal([0]), np.zeros((1, game.players))
    seat = states["seat"][0]
    loops.stepper(family)(states, np.arange(1), np.array([FORFEIT]), forfeits)
    if forfeits[0, seat] > payoffs.min() + 1e-9:
        cause = (
            f"an illegal action pays {forfeits[0, seat]:g}, and a game can pay {payoffs.min():g}"
        )
        raise play.fault(0, f"{cause}; give it a forfeit that pays less than any game")


def _check_second_game(play: _RandomPlay) -> None:
    """An env deals each game into the state that the last one left."""
    used, deals = copy_states(play.last), np.arange(len(play.last))
    loops.starter(play.game.family)(used, play.game.setups(), deals, deals, play.keys)
    cause = "{} is left over from the game before; start must set every field"
    play.require_same(deals, play.states[: len(deals)], used, cause)


def _check_views(play: _RandomPlay) -> None:
    rows = play.playing
    states, keys = take_states(play.states, rows), keys_from_seed(0, len(rows))
    for seat in range(play.game.players):
        views = play.views(states, seat)
        worlds = play.game.resample(views, keys)
        cause = "a resampled world does not fit its view, since {} differs"
        play.require_same(rows, views, play.views(worlds, seat), cause)
        pairs = zip(play.observed(states, seat), play.observed(worlds, seat), strict=True)
        for (encoding, real), (_, other) in pairs:
            space = encoding.space()
            faults = {
                "leaks a hidden card": real != other,
                "is outside the bounds of its Field": ~((space.low <= real) & (real <= space.high)),
            }
            for fault, found in faults.items():
                for name, part in encoding.split(found).items():
                    if part.any():
                        cause = f"{name!r}, in the observation {encoding.name!r}, {fault}"
                        raise play.fault(rows[part.any(axis=1).argmax()], cause)


def _check_text(play: _RandomPlay) -> None:
    game = play.game
    for row in np.flatnonzero(play.deals < _SLOW_DEALS).tolist():
        (view,), deal = game.views(play.states[row : row + 1]), play.deals[row]
        with _blaming(game, deal, play.actions[deal, : view.moves]):
            Prompter(game, tips=False).prompt(view)
            scene_of(game, play.states[row : row + 1], view.seat)
            for action, name in move_names(game, view).items():
                if read_move(game, view, f"<answer>{name}</answer>") != action:
                    raise UserError(f"{name!r} could be the name of two legal actions")


def _check_for_leaks(play: _RandomPlay) -> None:
    """A game must look the same to a seat if only the cards that it cannot see are changed."""
    rows = play.playing
    states, keys = take_states(play.states, rows), keys_from_seed(1, len(rows))
    if (moved := (states["cards"] != play.decks[play.deals[rows]]).any(axis=1)).any():
        cause = (
            "step has changed state.cards, which must keep its order unless the game has a resample"
        )
        raise play.fault(rows[moved.argmax()], cause)
    for seat in range(play.game.players):
        views = play.views(states, seat)
        twins = play.again(rows, play.game.resample(views, keys)["cards"])
        kept = np.flatnonzero(
            ~twins["forfeited"]
        )  # another seat may now lack the card that it played
        cause = (
            f"in the view of seat {seat}, {{}} leaks a hidden card; blank it in hide, or if that "
            "seat may know it, give the game a resample that keeps to it"
        )
        twin_views = play.views(take_states(twins, kept), seat)
        play.require_same(rows[kept], take_states(views, kept), twin_views, cause)


def _check_that_seen_cards_are_shown(play: _RandomPlay) -> None:
    """A card that `hide` leaves, and that nothing tells the player of, was meant to be hidden."""
    for deal, seat in itertools.product(range(_SLOW_DEALS), range(play.game.players)):
        rows = np.flatnonzero((play.deals == deal) & (play.states["legal"] != 0))
        is_seen = play.views(take_states(play.states, rows), seat)["cards"] != UNSEEN
        for place in np.flatnonzero(is_seen.any(axis=0)).tolist():
            first = is_seen[:, place].argmax()
            hidden = np.flatnonzero(~is_seen[first])
            if len(hidden) >= _MANY_HIDDEN:
                is_idle = _swaps_unnoticed(play, rows[first], seat, place, hidden) == len(hidden)
            else:  # any card will do for a swap, though some will go unnoticed, as within one hand
                every = np.arange(DECK_SIZE)
                is_idle = first == 0 and (
                    _swaps_unnoticed(play, rows[0], seat, place, every) > DECK_SIZE // 2
                )
            if is_idle:
                cause = f"hide leaves state.cards[{place}] in the view of seat {seat}, though no"
                raise play.fault(rows[first], f"{cause} observation shows that card; is it a leak?")


def _swaps_unnoticed(play: _RandomPlay, row: int, seat: int, place: int, others: Array) -> int:
    """How many of the other cards could change places with this one, and alter no observation."""
    decks, swaps = np.tile(play.decks[play.deals[row]], (len(others), 1)), np.arange(len(others))
    decks[swaps, place], decks[swaps, others] = decks[swaps, others], decks[swaps, place]
    real, twins = play.states[row : row + 1], play.again(np.full(len(others), row), decks)
    is_same = ~twins["forfeited"]
    for (_, ours), (_, theirs) in zip(
        play.observed(real, seat), play.observed(twins, seat), strict=True
    ):
        is_same &= (ours == theirs).all(axis=1)
    return int(is_same.sum())


def _check_what_a_search_assumes(play: _RandomPlay) -> None:
    """It tries a move on a view, and deals only the cards that the move then shows."""
    game, rows = play.game, play.playing
    states, actions = take_states(play.states, rows), play.actions[play.deals, play.states["moves"]]
    views = game.views(states)
    after = game.views(game.after(states, actions[rows]))
    views["cards"] = after["cards"]
    cause = "step reads a card that stays hidden, or some chance that is not the deck's: {} differs"
    play.require_same(rows, after, game.after(views, actions[rows]), cause)
    if game.solitaire.suits_matter:
        return
    decks, first_views = play.decks.copy(), game.views(play.states[: len(play.decks)])
    for deck, seen in zip(decks, first_views["cards"], strict=True):
        for rank in range(1, RANKS + 1):
            places = np.flatnonzero((seen == UNSEEN) & (rank_of(deck) == rank))
            deck[places] = np.roll(deck[places], 1)
    twins = play.again(rows, decks[play.deals[rows]])
    if (differs := twins["legal"] != states["legal"]).any():
        raise play.fault(rows[differs.argmax()], "suits change the legal actions, so suits_matter")
