"""The scripted players. Each gives the chance of every action, so exact analysis can read it."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyragym.agents.core.agent import Agent, Chooser, Decision, Memory, TurnPlayer
from pyragym.agents.core.kernel_agent import keep_best
from pyragym.agents.core.sampling import sample_one
from pyragym.agents.drinking import odds
from pyragym.envs.compiled.bits import count_bits, lowest_bit, without_lowest
from pyragym.envs.compiled.jit import Array, Key, States, entry, inline, kernel
from pyragym.envs.compiled.stack import clear_from, copy_of, overwrite_front, scratch
from pyragym.envs.compiled.streams import below, mix, random_bits
from pyragym.envs.core.cards import rank_of
from pyragym.envs.drinking import play_move, rules
from pyragym.envs.drinking.payoffs import payoff
from pyragym.envs.drinking.state import (
    ACTIONS,
    CALL,
    CLAIMING,
    DRINK,
    FIRST_GIVE,
    FIRST_SHOW,
    GIVING,
    HISTORY,
    PASS,
    RESPONDING,
    SHOWING,
    DrinkingState,
)
from pyragym.envs.games import Game

BLUFF_STYLES = ("honest", "liar", "caller", "odds")
HONEST, LIAR, CALLER, ODDS = range(len(BLUFF_STYLES))
QUICK_STYLES = ("spread", "pile-on", "retaliate")
SPREAD, PILE_ON, RETALIATE = range(len(QUICK_STYLES))

# A kernel: (view, settings, key, zeroed row of chances). The view's history may be blank.
Script = Callable[[DrinkingState, Array, Key, Array], None]


class ScriptedAgent(Agent):
    thread_safe = True

    def __init__(self, name: str, game: Game, script: Script, settings: Array) -> None:
        super().__init__(name, game)
        self.script = script
        self.settings = settings

    def decide(self, views: States, keys: Array, memory: Memory) -> Decision:
        probabilities = np.zeros((len(views), self.game.action_count))
        _runner(self.script)(views, self.settings, keys, probabilities)
        return Decision(probabilities)

    def chooser(self) -> Chooser:
        return Chooser(_picker(self.script), self.settings)

    def turn_player(self) -> TurnPlayer:
        return _ScriptLoop(self.script, self.settings.tobytes())


class _ScriptLoop(NamedTuple):
    script: Script
    settings: bytes  # so that two loops can be compared

    def __call__(
        self, states: States, rows: Array, occupants: Array, index: int, keys: Array, payoffs: Array
    ) -> None:
        settings = np.frombuffer(self.settings)
        _turn_player(self.script)(states, rows, occupants, index, keys, settings, payoffs)


class MixedAgent(ScriptedAgent):
    """One of the four bluff styles, drawn in secret for each seat and game."""

    def __init__(self, game: Game) -> None:
        super().__init__("mixed", game, play_secret_style, np.zeros(1))

    def secret_mixture(self) -> list[Agent]:
        return [styled_agent(style, self.game) for style in BLUFF_STYLES]


def styled_agent(style: str, game: Game) -> Agent:
    styles, script = (
        (QUICK_STYLES, play_quick_style) if style in QUICK_STYLES else (BLUFF_STYLES, play_style)
    )
    return ScriptedAgent(style, game, script, np.array([styles.index(style)], float))


@functools.cache
def _runner(script: Script) -> Callable[[States, Array, Array, Array], None]:
    @entry
    def run_script(views: States, settings: Array, keys: Array, chances: Array) -> None:
        for row in range(len(views)):
            script(views[row], settings, keys[row], chances[row])

    return run_script


@functools.cache
def _picker(script: Script) -> Callable[[DrinkingState, Key, Array], int]:
    @inline
    def pick(view: DrinkingState, key: Key, settings: Array) -> int:
        chances = scratch(ACTIONS, np.float64)
        script(view, settings, key, chances)
        return sample_one(chances, view.legal, random_bits(key, view.moves))

    return pick


@functools.cache
def _turn_player(script: Script) -> Callable[..., None]:
    pick = _picker(script)

    @entry
    def play_turns(
        states: States,
        rows: Array,
        occupants: Array,
        index: int,
        keys: Array,
        settings: Array,
        payoffs: Array,
    ) -> None:
        view = copy_of(states[0])
        clear_from(view, HISTORY)
        for row in rows:
            state = states[row]
            for seat in range(state.players):  # the rewards of these turns, as one difference
                payoffs[row, seat] -= payoff(state, seat)
            while state.legal and occupants[row, state.seat] == index:
                overwrite_front(view, state, HISTORY)
                rules.hide_cards(view, view.seat)
                play_move(state, pick(view, keys[row, state.seat], settings))
            for seat in range(state.players):
                payoffs[row, seat] += payoff(state, seat)

    return play_turns


@kernel
def share_out(chances: Array, actions: int, total: float) -> None:
    """Spread a chance evenly over a set of actions."""
    each = total / count_bits(actions)
    while actions:
        chances[lowest_bit(actions)] += each
        actions = without_lowest(actions)


@inline
def holds_rank(view: DrinkingState) -> bool:
    return rules.can_back_claim(view, view.pictures[view.seat])


@inline
def claim_with_chance(view: DrinkingState, chances: Array, claims: int, chance: float) -> None:
    chances[PASS] = 1 - chance
    share_out(chances, claims, chance)


@inline
def call_with_chance(chances: Array, chance: float) -> None:
    chances[CALL], chances[DRINK] = chance, 1 - chance


@kernel
def pictured_shows(view: DrinkingState) -> int:
    """The legal shows of a slot where the rank is pictured, or all of them if there is none."""
    shows = 0
    for slot in range(view.hand):
        is_pictured = rank_of(view.pictures[view.seat, slot]) == rules.flipped_rank(view)
        shows |= int(is_pictured) << (FIRST_SHOW + slot)
    return int(shows & view.legal) if shows & view.legal else int(view.legal)


@kernel
def follow_style(view: DrinkingState, style: int, chances: Array) -> None:
    if view.phase == CLAIMING:
        bluff = 1.0 if style == LIAR else 0.0
        if style == ODDS:
            bluff = odds.balanced_bluff_rate(view)
        claims = view.legal & ~(1 << PASS)
        claim_with_chance(view, chances, claims, 1.0 if holds_rank(view) else bluff)
    elif view.phase == RESPONDING:
        call = 1.0 if style == CALLER else 0.0
        if style == ODDS:
            call = odds.balanced_call_rate(view)
        call_with_chance(chances, call)
    else:
        share_out(chances, pictured_shows(view) if view.phase == SHOWING else view.legal, 1.0)


@kernel
def play_style(view: DrinkingState, settings: Array, _key: Key, chances: Array) -> None:
    follow_style(view, int(settings[0]), chances)


@kernel
def play_secret_style(view: DrinkingState, _settings: Array, key: Key, chances: Array) -> None:
    follow_style(view, below(mix(key), ODDS + 1), chances)


@kernel
def play_quick_style(view: DrinkingState, settings: Array, _key: Key, chances: Array) -> None:
    if view.phase != GIVING:
        share_out(chances, view.legal, 1.0)
        return
    best, gives = -np.inf, 0
    for steps in range(1, view.players):
        other = rules.seat_after(view, view.seat, steps)
        if settings[0] == SPREAD:
            appeal = -view.sips[view.seat, other]
        else:
            appeal = view.drunk[other] if settings[0] == PILE_ON else view.sips[other, view.seat]
        best, gives = keep_best(best, gives, float(appeal), FIRST_GIVE + steps - 1)
    share_out(chances, gives, 1.0)
