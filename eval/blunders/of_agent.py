"""An agent's blunders over many games: what each kind costs, and the worst positions."""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pyragym.agents.core.limits import INSTANT_LIMITS
from pyragym.agents.planning.exact import chances_along
from pyragym.agents.registry import make_agent
from pyragym.envs.compiled.jit import Array
from pyragym.envs.compiled.streams import random_bits
from pyragym.envs.drawing import scene_of
from pyragym.envs.drawing.boxes import draw_text
from pyragym.envs.engine.threads import map_in_order
from pyragym.envs.errors import whole_number
from pyragym.envs.games import Game, GameLike, make_game
from pyragym.eval import statistics
from pyragym.eval.blocks import Block
from pyragym.eval.blunders.judge import KINDS, Judge, Turns
from pyragym.eval.blunders.table import blunders_blocks
from pyragym.eval.matches.deals import numbers_of, suite_deals
from pyragym.eval.matches.match import Match
from pyragym.eval.matches.play import TurnsTaken, chunks, turns_taken
from pyragym.eval.results import CountDone, Json, Result
from pyragym.eval.statistics import Moments
from pyragym.eval.workers import count_workers

DEALS, DEALS_IF_SOLVED = 1000, 100  # the latter where the judge calls the solver
SAMPLES, WORST, MOST_WORST = 8, 3, 20
_SAMPLES_OF_THE_WORST = 50  # times as many
_CHUNK = 20
_UNUSED_STREAM = np.array([2**40])  # beyond those of a game's moves, or of a turn's worlds


class Blunders(Result):
    """The JSON of `pyragym blunders GAME AGENT`, which prints as its table and positions."""

    def blocks(self) -> list[Block]:
        return blunders_blocks(self)


class _Suspect(NamedTuple):
    """A move that may be among the worst."""

    suspicion: float
    deal: int
    turn: Turns  # of one row
    better: int


@dataclass
class _Findings:
    wins: Array  # [deal]
    costs: Array  # [kind, deal]
    counts: Array  # [kind]
    are_exact: Array  # for each turn with a choice
    suspects: list[_Suspect]


def blunders(
    game: GameLike,
    agent: Any,
    deals: int | None = None,
    *,
    samples: int = SAMPLES,
    worst: int = WORST,
    suite: str = "validation",
    seed: int = 0,
    workers: int | None = None,
    progress: CountDone | None = None,
    **rules: Any,
) -> Blunders:
    """Find where an agent gives up its chances of winning a solitaire.

    A move's cost is exact wherever the best fair play can be computed, as all through Golf. The
    costs then add up to the agent's regret. Elsewhere, if a strong fair player would have moved
    otherwise, it plays both moves out on the same deals of the unseen cards.

    Args:
        game: A solitaire's preset, a level file, or a game from `make_game`.
        agent: Anything that `make_agent` takes.
        deals: How many games the agent plays. The default suits the game.
        samples: How many deals of the unseen cards judge each move.
        worst: How many positions to show, at most.
        suite: By default "validation", since the findings go into the agent.
        seed: Seeds the agent's own random choices, and those deals.
        workers: How many work at once; by default one a core. No result depends on it.
        progress: Called now and then with the deals done, and the deals in all.
        rules: Options to change, such as wrap=True.

    Returns:
        The JSON of `pyragym blunders` as a dict, which prints as its table and positions.

    Example:
        print(pyragym.blunders("tripeaks", "greedy", deals=20, samples=2))
    """
    game = make_game(game, **rules)
    game.require_solitaire("blunders are found in a solitaire")
    player, judge = make_agent(agent, game), Judge(game)
    usual = DEALS_IF_SOLVED if judge.is_slow else DEALS
    numbers = suite_deals(game, suite, whole_number("deals", usual if deals is None else deals, 2))
    samples, worst = (
        whole_number("samples", samples, 1, 10_000),
        whole_number("worst", worst, 0, MOST_WORST),
    )
    seed, threads = whole_number("seed", seed, 0), count_workers(workers)

    # The agent plays here, as it may not be safe on threads, and only the judging is spread out.
    parts = map(numbers_of, chunks(numbers, _CHUNK))
    games = (_Games(part, turns_taken(game, [player], part, seed)) for part in parts)
    wins, total, by_kind = Moments(), Moments(), [Moments() for _ in KINDS]
    choices = exact_choices = 0
    counts, suspects = np.zeros(len(KINDS)), list[_Suspect]()
    for found in map_in_order(functools.partial(_examine, judge, samples), games, threads):
        wins.add(found.wins)
        total.add(found.costs.sum(axis=0))
        for moments, costs in zip(by_kind, found.costs, strict=True):
            moments.add(costs)
        counts += found.counts
        choices += len(found.are_exact)
        exact_choices += int(found.are_exact.sum())
        suspects = sorted(suspects + found.suspects, key=lambda each: -each.suspicion)[:worst]
        if progress:
            progress(wins.count, len(numbers))

    kinds = [
        {"kind": kind, "moves": count / len(numbers), **statistics.mean_payoff(moments).as_json()}
        for kind, count, moments in zip(KINDS, counts.tolist(), by_kind, strict=True)
        if count
    ]
    fresh_samples, confidence = (
        _SAMPLES_OF_THE_WORST * samples,
        statistics.bonferroni(len(suspects)),
    )
    moves = [_look_again(judge, each, fresh_samples, confidence) for each in suspects]
    return Blunders(
        **Match(game, [player, judge.player], [], suite, numbers, seed).describe(),
        agent=player.name,
        judge=judge.player.name,
        samples=samples,
        exact_share=exact_choices / choices if choices else 1.0,
        win_rate=statistics.win_rate(wins).as_json(),
        cost=statistics.mean_payoff(total).as_json(),
        kinds=sorted(kinds, key=lambda kind: -kind["mean"]),
        worst=sorted((move for move in moves if move["low"] > 0), key=lambda m: -m["mean"]),
    )


class _Games(NamedTuple):
    deals: Array
    taken: TurnsTaken


def _solved_turns(game: Game, games: _Games) -> Turns:
    taken = games.taken
    keys = random_bits(random_bits(taken.keys, _UNUSED_STREAM), taken.views["moves"])
    by_game = np.split(taken.views, np.flatnonzero(np.diff(taken.rows)) + 1)
    chances = [
        chances_along(game.of_deal(deal), views, INSTANT_LIMITS)
        for deal, views in zip(games.deals, by_game, strict=True)
    ]
    return Turns(taken.views, taken.actions, keys, np.concatenate(chances))


def _examine(judge: Judge, samples: int, games: _Games) -> _Findings:
    every_turn = _solved_turns(judge.game, games)
    better = judge.own_moves(every_turn)
    differing = np.flatnonzero(better != every_turn.actions)
    turns, better, rows = every_turn.take(differing), better[differing], games.taken.rows[differing]
    costs = np.array([gaps.mean() for gaps in judge.gaps(turns, better, samples)])
    kinds = np.array([*map(judge.kind, turns.views, turns.actions, better)], np.int64)
    by_kind = np.zeros((len(KINDS), len(games.deals)))
    np.add.at(by_kind, (kinds, rows), costs)
    # Two rough opinions pick the suspects, whose costs are then measured afresh.
    suspicions = costs + judge.guesses(turns, better)
    suspects = [
        _Suspect(suspicions[i], int(games.deals[rows[i]]), turns.take(np.array([i])), better[i])
        for i in np.argsort(-suspicions, kind="stable")[:MOST_WORST]
    ]
    choices = judge.are_exact(every_turn)[np.bitwise_count(every_turn.views["legal"]) > 1]
    counts = np.bincount(kinds, minlength=len(KINDS))
    return _Findings(games.taken.payoffs, by_kind, counts, choices, suspects)


def _look_again(judge: Judge, suspect: _Suspect, samples: int, confidence: float) -> Json:
    turn = suspect.turn._replace(keys=random_bits(suspect.turn.keys, _UNUSED_STREAM))
    view, action, better = turn.views[0], int(turn.actions[0]), int(suspect.better)
    (cost,) = judge.costs(turn, np.array([better]), samples, confidence)
    return {
        "deal": suspect.deal,
        "move": int(view.moves) + 1,
        "played": judge.name(view, action),
        "better": judge.name(view, better),
        "kind": KINDS[judge.kind(view, action, better)],
        **cost.as_json(),
        "exact": bool(judge.are_exact(turn)[0]),
        "position": judge.game.family.describe(view),
        "drawing": draw_text(scene_of(judge.game, turn.views, 0)),
    }
