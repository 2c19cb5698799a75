"""One saved game, move by move: what each gave up, and where the deal stopped being winnable."""

import bisect
from pathlib import Path

import numpy as np

from pyragym.agents.core.limits import PATIENT_LIMITS, QUICK_LIMITS, Limits
from pyragym.agents.planning.exact import chances_along
from pyragym.agents.planning.plans import SolvingAgent
from pyragym.agents.planning.solver import Verdict, solve_state
from pyragym.agents.provenance import provenance
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.envs.engine.threads import map_in_order
from pyragym.envs.errors import whole_number
from pyragym.envs.notation.replays import Replay, read_replays
from pyragym.eval import statistics
from pyragym.eval.blocks import Block
from pyragym.eval.blunders.judge import KINDS, Judge, Turns
from pyragym.eval.blunders.table import review_blocks
from pyragym.eval.results import Json, Result
from pyragym.eval.statistics import Estimate
from pyragym.eval.workers import count_workers

SAMPLES, SAMPLES_IF_SOLVED = 1000, 100  # the latter where the judge calls the solver


class Review(Result):
    """The JSON of `pyragym blunders REPLAYS`, which prints as its table."""

    def blocks(self) -> list[Block]:
        return review_blocks(self)


def review(
    file: str | Path,
    number: int = 1,
    *,
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> Review:
    """Judge each move of a saved solitaire, as `blunders` judges an agent's.

    Args:
        file: Replays, from `play` or from `evaluate`.
        number: Which game of the file, from 1.
        samples: How many deals of the unseen cards judge each move. The default suits the game.
        seed: Seeds those deals.
        workers: How many work at once; by default one a core. No result depends on it.

    Returns:
        The JSON of `pyragym blunders REPLAYS` as a dict, which prints as its table.

    Example:
        pyragym.evaluate("tripeaks", "greedy", deal=1, record="games.jsonl")
        print(pyragym.review("games.jsonl", samples=20))
    """
    replay = next(read_replays(file, whole_number("number", number, 1)))
    return review_replay(replay, samples, seed, workers)


def review_replay(
    replay: Replay,
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    late_limits: Limits = QUICK_LIMITS,
) -> Review:
    """`late_limits` are for each try at solving a position with few unknown cards."""
    game = replay.game
    game.require_solitaire("blunders are found in a solitaire")
    judge = Judge(game)
    usual = SAMPLES_IF_SOLVED if isinstance(judge.player, SolvingAgent) else SAMPLES
    samples = whole_number("samples", usual if samples is None else samples, 1, 1_000_000)
    views = game.views(np.concatenate(replay.states()).view(game.family.state_dtype))[:-1]
    actions, keys = np.array(replay.moves, np.int64), keys_from_seed(seed, len(views))
    turns = Turns(views, actions, keys, chances_along(game, views, late_limits))
    better, are_exact = judge.own_moves(turns), judge.are_exact(turns)
    # Bonferroni's correction, or in a long game some sound move would be called a blunder.
    confidence = statistics.bonferroni(int(((better != actions) & ~are_exact).sum()))

    def judged(row: int) -> Json:
        view, action, own, rows = views[row], replay.moves[row], int(better[row]), np.array([row])
        cost, kind = Estimate(0.0, 0.0, 0.0), None
        if own != action:
            (cost,) = judge.costs(turns.take(rows), better[rows], samples, confidence)
            kind = KINDS[judge.kind(view, action, own)]
        names = judge.name(view, action), judge.name(view, own)
        return {
            "move": row + 1,
            "played": names[0],
            "better": names[1],
            "kind": kind,
            **cost.as_json(),
            "exact": bool(are_exact[row]),
            "is_blunder": cost.low > 0,
        }

    return Review(
        game=game.preset,
        options=dict(game.options),
        deal=replay.deal if isinstance(replay.deal, int) else None,
        player=replay.players[0],
        won=None if replay.payoffs is None else replay.payoffs[0] > 0,
        judge=judge.player.name,
        samples=samples,
        seed=seed,
        confidence=statistics.CONFIDENCE,
        moves=list(map_in_order(judged, range(len(views)), count_workers(workers))),
        hindsight=hindsight(replay),
        provenance=provenance([game], [judge.player]),
    )


def hindsight(replay: Replay) -> Json:
    """With every card known. A lost position stays lost, so the first can be found by halving."""
    game, states, verdicts = replay.game, replay.states(), dict[int, Verdict]()

    def is_lost(moves: int) -> bool:
        verdicts[moves] = solve_state(game, states[moves], limits=PATIENT_LIMITS)
        return verdicts[moves].solvable is not True

    lost_at = bisect.bisect_left(range(len(states)), True, key=is_lost)
    if lost_at == len(states):
        return {"winnable": True, "lost_at": None, "played": None, "winning": None}
    if lost_at == 0 or verdicts[lost_at].solvable is None:
        return {
            "winnable": verdicts[lost_at].solvable,
            "lost_at": None,
            "played": None,
            "winning": None,
        }
    names = game.moves(game.views(states[lost_at - 1])[0]).names
    played, winning = replay.moves[lost_at - 1], verdicts[lost_at - 1].actions[0]
    return {
        "winnable": True,
        "lost_at": lost_at,
        "played": names.get(played, f"illegal action {played}"),
        "winning": names[winning],
    }
