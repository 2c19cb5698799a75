"""How a person has done: on one deal, over many beside the agents, and on the ladder."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from pyragym.agents.core.limits import Limits
from pyragym.envs.compiled.jit import Array
from pyragym.envs.notation.replays import Replay
from pyragym.eval import statistics
from pyragym.eval.blunders.of_replay import review_replay
from pyragym.eval.blunders.table import tell_hindsight
from pyragym.eval.statistics import Moments
from pyragym.web import ladder
from pyragym.web.boards import Json, with_signs
from pyragym.web.menu import outline
from pyragym.web.rivals import games_of_rivals
from pyragym.web.saved_game import SavedGame

_BRIEF_LIMITS = Limits(nodes=50_000, memory_mb=16)  # tried at each move, while someone waits
_COSTLIEST = 3
_LEAST_COST = 0.0005  # any less would be shown as 0.0 points


def result_json(replay: Replay) -> Json:
    last = replay.states()[-1][0]
    return {
        "name": replay.players[0],
        "cards_left": int(last.cards_left),
        "moves": len(replay.moves),
    }


def costliest_moves(replay: Replay) -> Json:
    """As `pyragym blunders` finds them, without hindsight; and then what hindsight says."""
    review = review_replay(replay, late_limits=_BRIEF_LIMITS)
    costly = [move for move in review["moves"] if move["mean"] >= _LEAST_COST]
    costly.sort(key=lambda move: (not move["is_blunder"], -move["mean"]))
    return {
        "moves": [
            {**move, "played": with_signs(move["played"]), "better": with_signs(move["better"])}
            for move in costly[:_COSTLIEST]
        ],
        "hindsight": with_signs(tell_hindsight(review["hindsight"])),
    }


def win_rates(games: Collection[SavedGame]) -> Json:
    """For each solitaire. A game that was given up is a loss, unless it had no move."""
    ended = [
        each
        for each in games
        if each.replay.game.is_solitaire and each.is_over and each.replay.moves
    ]
    by_rules = defaultdict[str, list[SavedGame]](list)
    for each in ended:
        if each.was_unaided:
            by_rules[repr((each.replay.game.preset, each.replay.game.options))].append(each)
    rows = [_win_rates(group) for group in sorted(by_rules.values(), key=len, reverse=True)]
    return {"games": rows, "left_out": sum(not each.was_unaided for each in ended)}


def _win_rates(games: list[SavedGame]) -> Json:
    replays = [each.replay for each in games]
    own = _wins(replays)
    rivals = {name: _wins(played) for name, played in games_of_rivals(replays).items()}
    return {
        "title": str(replays[0].game),
        "deals": len(replays),
        "own": statistics.win_rate(Moments.of(own)).as_json(),
        "rivals": [
            {
                "name": name,
                "rate": wins.mean(),
                "lead": statistics.win_rate_difference(Moments.of(own - wins)).as_json(),
            }
            for name, wins in rivals.items()
        ],
    }


def _wins(replays: list[Replay]) -> Array:
    return np.array([any(replay.payoffs or ()) for replay in replays], float)


def rungs(games: Collection[SavedGame]) -> list[Json]:
    stars = dict.fromkeys(ladder.NAMES, 0)
    for each in games:
        if each.notes.stars and (name := ladder.rung_of(each.replay.game)):
            stars[name] = max(stars[name], each.notes.stars)
    return [
        {
            "game": name,
            "description": ladder.description(name),
            "outline": outline(ladder.level(name)),
            "stars": stars[name],
        }
        for name in ladder.NAMES
    ]
