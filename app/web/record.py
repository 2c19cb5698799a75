"""How a person has done: on one deal, over many beside the agents, and on the ladder."""

import functools
import json
from collections import defaultdict

import numpy as np

from pyragym.agents.built_in import described_agents
from pyragym.agents.core.limits import INSTANT_LIMITS
from pyragym.envs.compiled.jit import Array
from pyragym.envs.games import stored_game
from pyragym.envs.notation.replays import Replay, parse_replay
from pyragym.eval import statistics
from pyragym.eval.blunders.of_replay import review_replay
from pyragym.eval.blunders.table import tell_hindsight
from pyragym.eval.results import Json
from pyragym.eval.statistics import Moments
from pyragym.session.hints import appraise
from pyragym.web import ladder, words
from pyragym.web.boards import with_signs
from pyragym.web.index import key_of_rules
from pyragym.web.menu import outline
from pyragym.web.rivals import games_of_rivals, rivals_in
from pyragym.web.store import Store

_COSTLIEST = 3
_LEAST_COST = 0.0005  # any less would be shown as 0.0 points


def result_json(replay: Replay) -> Json:
    last = replay.states()[-1][0]
    return {
        "name": replay.players[0],
        "about": None if replay.people else described_agents(replay.game)[replay.players[0]].about,
        "cards_left": int(last.cards_left),
        "moves": len(replay.moves),
    }


@functools.lru_cache(16)  # a page that is loaded again asks again
def costliest_moves(line: str) -> Json:
    """As `pyragym blunders` finds them, without hindsight; and then what hindsight says."""
    replay = parse_replay(line)
    review = review_replay(replay, late_limits=INSTANT_LIMITS)
    costly = [move for move in review["moves"] if move["mean"] >= _LEAST_COST]
    costly.sort(key=lambda move: (not move["is_blunder"], -move["mean"]))
    return {
        "moves": list(filter(None, (_second_look(replay, move) for move in costly[:_COSTLIEST]))),
        "hindsight": with_signs(tell_hindsight(review["hindsight"])),
    }


def _second_look(replay: Replay, move: Json) -> Json | None:
    """The chance of winning after each of the two moves, unless that finds no gap between them."""
    game, number = replay.game, move["move"]
    views = game.views(replay.states()[number - 1])
    chances, names = appraise(game, views, INSTANT_LIMITS).values, game.moves(views[0]).names
    by_name = {game.family.action_name(views[0], action): action for action in names}
    played, better = by_name[move["played"]], by_name[move["better"]]
    if chances[better] - chances[played] < _LEAST_COST:
        return None
    told = {"played": with_signs(names[played]), "better": with_signs(names[better])}
    return move | told | {"chance": chances[played], "better_chance": chances[better]}


def win_rates(store: Store) -> Json:
    """For each set of rules. The rivals play each deal once, and the index keeps their results."""
    index, new_games = store.index(), defaultdict[str, dict[str, Replay]](dict)
    for name, saved in store.load_each(index.without_rivals()).items():
        new_games[key_of_rules(saved.replay.game)][name] = saved.replay
    for replays in new_games.values():
        tips, best = map(_wins, games_of_rivals([*replays.values()]))
        index.note_rivals(list(zip(tips, best, replays, strict=True)))
    by_rules = defaultdict[str, list[Array]](list)
    for rules, *wins, count in index.outcomes():
        by_rules[rules].append(np.tile(np.array(wins, float), (count, 1)))
    rows = [_win_rates(rules, np.vstack(parts)) for rules, parts in by_rules.items()]
    rows.sort(key=lambda row: -row["deals"])
    return {"games": rows, "left_out": index.count_left_out()}


def _wins(replays: list[Replay]) -> list[bool]:
    return [any(replay.payoffs or ()) for replay in replays]


def _win_rates(rules: str, wins: Array) -> Json:
    """`wins` has a row for each deal: the person's result, and then each rival's."""
    game, (own, *rivals) = stored_game(*json.loads(rules)), wins.T
    return {
        "title": words.game_title(game),
        "house_rules": words.house_rules(game),
        "deals": len(own),
        "own": statistics.win_rate(Moments.of(own)).as_json(),
        "rivals": [
            {
                "name": name,
                "about": described_agents(game)[name].about,
                "rate": theirs.mean(),
                "lead": statistics.win_rate_difference(Moments.of(own - theirs)).as_json(),
            }
            for name, theirs in zip(rivals_in(game), rivals, strict=True)
        ],
    }


def rungs(store: Store) -> list[Json]:
    index, oldest_first = store.index(), reversed(store.unfinished().items())
    under_way = {ladder.rung_of(saved.replay.game): name for name, saved in oldest_first}
    return [
        {
            "game": name,
            "title": words.game_title(ladder.level(name)),
            "description": ladder.description(name),
            "outline": outline(ladder.level(name)),
            "stars": index.stars(name),
            "under_way": under_way.get(name),
        }
        for name in ladder.NAMES
    ]
