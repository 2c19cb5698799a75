"""What is played and counted for one agent: alone in a solitaire, or from every seat of a table."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pyragym.agents.planning.plans import Clairvoyant
from pyragym.envs.compiled.jit import Array, States, entry
from pyragym.envs.drinking import history, rules
from pyragym.envs.drinking.payoffs import flip_count
from pyragym.envs.drinking.state import DRUNK, PASSED, PROVED
from pyragym.envs.engine.policy import Policy
from pyragym.envs.games import Game
from pyragym.eval.matches.play import Deals, GameLog, deal_keys, play_deals

Counts = dict[str, Any]
_Seated = TypeVar("_Seated")

_HABITS = ("chances_to_bluff", "bluffs", "responses", "calls")


class Outcome(NamedTuple):
    payoffs: Array  # one a deal: the mean over the seats
    counts: Counts  # totals over those games
    logs: list[GameLog]  # one for each seat that it played from, if the moves were kept


def seat_order(table: Sequence[_Seated], seat: int) -> list[_Seated]:
    """The table turned so that its first player sits in `seat`."""
    return [table[(other - seat) % len(table)] for other in range(len(table))]


def play_every_seat(
    game: Game,
    player: Policy,
    opponents: list[Policy],
    deals: Deals,
    seed: int,
    keep_moves: bool = False,
) -> Outcome:
    """The opponents sit in order after the player, wherever it is."""
    payoffs, counts, logs = np.zeros(len(deals)), Counts(), []
    for seat in range(game.players):
        seats = seat_order([player, *opponents], seat)
        played = play_deals(game, seats, deals, seed, seat, keep_moves)
        logs += [played.log] if played.log else []
        payoffs += played.payoffs[:, seat]
        own = _count_solitaire if game.is_solitaire else _count_seat
        more = own(game, played.states, seat) | {
            "games": len(deals),
            "illegal_moves": int(np.count_nonzero(played.states["forfeited"])),
            "seconds": played.seconds,
        }
        counts = add_counts(counts, more)
    if isinstance(player, Clairvoyant):
        keys = deal_keys(game, np.array(deals), seed).ravel().tolist()
        counts["undecided"] = len(player.planner.undecided.intersection(keys))
    return Outcome(payoffs / game.players, counts, logs)


def add_counts(counts: Counts, more: Counts) -> Counts:
    return {key: counts.get(key, 0) + value for key, value in more.items()}


def describe_counts(game: Game, counts: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that an agent's row of results has after its payoff."""

    def means(*keys: str) -> dict[str, Any]:
        return {key: counts[key] / counts["games"] for key in keys if key in counts}

    if game.is_solitaire:
        own = {"wins": counts["is_success"], **means("cards_left", "longest_run")}
    else:
        is_quick = game.options["mode"] == "quick"
        own = means("given", "drunk")
        own["titles"] = means(*list(history.TITLE_NAMES)[: 2 if is_quick else None])
        if not is_quick:
            own["bluff_rates"] = _rates(counts["bluffs"], counts["chances_to_bluff"])
            own["call_rates"] = _rates(counts["calls"], counts["responses"])
    timing = {"seconds_per_game": counts["seconds"] / counts["games"]}
    return own | {"illegal_moves": counts["illegal_moves"]} | timing


def _rates(events: Array, chances: Array) -> list[float | None]:
    return [float(e / c) if c else None for e, c in zip(events, chances, strict=True)]


def _count_solitaire(game: Game, states: States, _seat: int) -> Counts:
    return {key: int(values.sum()) for key, values in game.family.endings(states).items()}


def _count_seat(game: Game, states: States, seat: int) -> Counts:
    by_row = np.zeros((len(_HABITS), game.options["rows"]), np.int64)
    _count_habits(states, seat, by_row)
    totals = {key: int(values[:, seat].sum()) for key, values in history.endings(states).items()}
    return totals | dict(zip(_HABITS, by_row, strict=True))


@entry
def _count_habits(states: States, seat: int, by_row: Array) -> None:
    for index in range(len(states)):
        state = states[index]
        for flip in range(flip_count(state)):
            row = rules.row_of(state, flip) - 1
            for claim in range(state.claims_per_card):
                lacked = state.lacked[flip, seat, claim]
                by_row[0, row] += lacked
                by_row[1, row] += lacked * (state.outcomes[flip, seat, claim] != PASSED)
                for claimer in range(state.players):
                    outcome = state.outcomes[flip, claimer, claim]
                    is_target = state.targets[flip, claimer, claim] == seat
                    by_row[2, row] += is_target & (outcome >= DRUNK)
                    by_row[3, row] += is_target & (outcome >= PROVED)
