"""Measure the ends of each task's scale, and write seeds/benchmark-2.json.

    python benchmarks/results/scales.py [TASK ...]

A version is written once, and a change to it after its release needs a new number. Given the names
of tasks, this only measures and prints those, so that processes can share the work.

An end that is costly to play is a quick player's score on the task's own deals, plus its paired
gain over that player on other deals. Its `reach` is that of the gain's 95% interval.
"""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import cards
import exploitability
import numpy as np
import optimum
import solitaires
import tasks
from depends import ROOT, of_play, of_training
from measured import RUNS, Result, digest, figures, kept

import pyragym
from pyragym import seeds
from pyragym.agents.drinking.strangers import Strangers
from pyragym.agents.planning.playouts import Playouts
from pyragym.envs.compiled.streams import keys_from_seed
from pyragym.eval.benchmark.suite import NASH_CONV, PAYOFF, REGRET, WIN_RATE, Task, make_task
from pyragym.eval.benchmark.trials import answer_positions
from pyragym.eval.matches.match import Match, play
from pyragym.eval.matches.play import turns_taken
from pyragym.eval.statistics import Estimate, mean_of
from pyragym.train import learn_best_response

FILE = ROOT / "seeds" / "benchmark-2.json"
DRINKING = "drinking-bluff"
DEALS, MEMORY_DEALS, TABLE_DEALS = 40_000, 100_000, 5000
ORDERS, SEARCHED_DEALS, WORLDS = 50, 5000, 48
MEMORY_GAMES = {
    # A hand must be remembered for as many flips as the pyramid has cards.
    "hand-6": pyragym.make_game(DRINKING, rows=3),
    "hand-10": pyragym.make_game(DRINKING, rows=4),
    "hand-15": pyragym.make_game(DRINKING, rows=5),
    "tripeaks-table": pyragym.make_game("tripeaks"),
    "pyramid-microsoft-table": pyragym.make_game("pyramid-microsoft"),
}
MEMORY_RUNS = {
    "tripeaks": cards.Task(20, 100_000),
    "pyramid-microsoft": cards.TASKS["pyramid-microsoft"],
    DRINKING: cards.MEMORY_TASKS[DRINKING],
}
MEMORY_GAIN_DEALS = {"tripeaks": 750_000, "pyramid-microsoft": 550_000, DRINKING: 20_000}
RESPONSES = {
    "test": {"steps": 3_000_000, "search_deals": 200},
    "validation": {"steps": 1_500_000, "search_deals": 40, "deals": 5000},
}
Declared = dict[str, Any]


class End(NamedTuple):
    """Of a scale: the score of `player` on the task's deals, if there is one, plus a gain."""

    name: str
    player: str | None
    gain: Estimate = Estimate(0.0, 0.0, 0.0)


def _game(preset: str, **rules: Any) -> Declared:
    return {"game": preset, "options": pyragym.make_game(preset, **rules).options}


def _task(declared: Declared, suite: str) -> Task:
    """With no scale yet."""
    end = {"name": "", "score": 0}
    blanks = {"name": "", "observations": [], "zero": end, "one": end, "tips": 0}
    return make_task("", blanks | declared, tasks.FIRST_DEALS[suite])


def _score(declared: Declared, suite: str, agent: str) -> float:
    @kept(lambda *_: [declared, of_play(declared["game"], agent)])
    def on_the_benchmark(_name: str, suite: str, agent: str) -> float:
        task = _task(declared, suite)
        player = pyragym.make_agent(agent, task.game)
        match = Match(task.game, [player], task.opponents(), suite, task.deals, seed=0)
        return float(np.concatenate([chunk.payoffs[0] for chunk in play(match)]).mean())

    return on_the_benchmark(declared["name"], suite, agent)


def _scaled(declared: Declared, suite: str, zero: End, one: End) -> Declared:
    def place(end: End) -> Declared:
        score = (_score(declared, suite, end.player) if end.player else 0) + end.gain.mean
        reach = max(end.gain.high - end.gain.mean, end.gain.mean - end.gain.low)
        return {"name": end.name, "score": round(score, 6), "reach": round(reach, 6)}

    tips = round(_score(declared, suite, "tips"), 6)
    return declared | {"zero": place(zero), "one": place(one), "tips": tips}


def _paired(row: Result) -> Estimate:
    return Estimate(row["difference"], row["difference_low"], row["difference_high"])


def solitaire(preset: str, suite: str) -> Declared:
    deals = DEALS // 4 if preset == "black-hole" else DEALS
    declared = {"name": preset, **_game(preset), "measure": WIN_RATE, "deals": deals}
    if preset == "golf":
        one = End("the optimum", "best", Estimate(*golf_optimum_over_best(ORDERS)))
    else:  # in Black Hole the search is exact
        gain = _paired(solitaires.search(preset, solitaires.EFFORTS[preset].search))
        one = End("the optimum" if preset == "black-hole" else "search", "best", gain)
    return _scaled(declared, suite, End("greedy", "greedy"), one)


@kept(lambda _orders: [of_play("golf", "best"), seeds.optimum("golf")])
def golf_optimum_over_best(orders: int) -> Estimate:
    """The solved layouts are too few by themselves, so two players serve as control variates.

    Each plays them with many orders of the stock. Their true win rates come from many more deals.
    """
    solved, players = seeds.optimum("golf"), ["best", "clairvoyant"]
    controls = np.array([optimum.wins("golf", each, len(solved), orders) for each in players])
    wins, excess = [], np.array([*solved.values()]) - controls[0]
    slopes = np.linalg.lstsq((controls.T - controls.mean(axis=1)), excess, rcond=None)[0]
    pyragym.evaluate("golf", players, 50_000, suite="validation", on_payoffs=wins.append)
    return mean_of(excess - slopes @ controls).plus(mean_of(slopes @ np.hstack(wins)))


def memory(name: str, suite: str) -> Declared:
    game = MEMORY_GAMES[name]
    declared = {"name": name, "game": game.preset, "options": game.options, "paired_with": "tips"}
    if game.preset == DRINKING:
        declared |= {"against": "caller", "measure": PAYOFF, "deals": TABLE_DEALS}
    else:
        declared |= {"measure": WIN_RATE, "deals": MEMORY_DEALS}
    zero = End("cards, with no memory", "tips", _paired(cards_over_tips(name, "table")))
    one = End("cards, told everything", "tips", _paired(cards_over_tips(name, None)))
    return _scaled(declared, suite, zero, one)


def _of_memory_run(name: str, _observation: str | None) -> object:
    game = MEMORY_GAMES[name]
    return [MEMORY_RUNS[game.preset], of_training(game.preset, "cards", game.is_solitaire)]


@kept(_of_memory_run)
def cards_over_tips(name: str, observation: str | None) -> Result:
    game = MEMORY_GAMES[name]
    run, deals = MEMORY_RUNS[game.preset], MEMORY_GAIN_DEALS[game.preset]
    folder = cards.run_folder(game, "cards", observation, 0, run)
    result = pyragym.evaluate(game, folder, deals, against=run.against, suite="validation")
    return figures(result["agents"][0])


def levels(shape: str, suite: str) -> Declared:
    """The two suites' levels are of one kind, so they share the gain of the search."""
    game = {"game": "level", "options": tasks.levels(shape, suite)}
    declared = {"name": shape, **game, "measure": WIN_RATE, "deals": DEALS // 2}
    one = End("search", "best", Estimate(*search_over_best(shape, SEARCHED_DEALS)))
    return _scaled(declared, suite, End("greedy", "greedy"), one)


@kept(lambda shape, _deals: [tasks.levels(shape, "test"), of_play("level", "search")])
def search_over_best(shape: str, deals: int) -> Estimate:
    """The sum of its moves' advantages under `best`, which is far less noisy than their wins."""
    game = pyragym.make_game("level", tasks.levels(shape, "test"))
    search, best = pyragym.make_agent("search", game), pyragym.make_agent("best", game)
    turns = turns_taken(game, [search], np.array(seeds.SUITES["validation"][:deals]), 0)
    usual = best.act(turns.views, turns.keys)
    changed = np.flatnonzero(usual != turns.actions)
    own, usual = (np.eye(game.action_count)[each[changed]] for each in (turns.actions, usual))
    keys = keys_from_seed(1, len(changed))
    found = Playouts(best, WORLDS).appraise(turns.views.take(changed), keys, own + usual > 0)
    advantages = (np.array([each.values for each in found]) * (own - usual)).sum(axis=1)
    return mean_of(np.bincount(turns.rows[changed], advantages, minlength=deals))


def opponents(table: str, suite: str) -> Declared:
    declared = {"name": table, **_game(DRINKING), "against": tasks.TABLES[table][suite]}
    declared |= {"measure": PAYOFF, "deals": TABLE_DEALS}
    found = response(table, suite)
    one = End("exploit", None, Estimate(found["gain"], found["low"], found["high"]))
    return _scaled(declared, suite, End("solid", "solid"), one)


@kept(lambda table, suite: [tasks.TABLES[table][suite], of_training(DRINKING, self_play=False)])
def response(table: str, suite: str) -> Result:
    """A table pays its own kind nothing, so the gain is the response's payoff."""
    game, styles = pyragym.make_game(DRINKING), tasks.TABLES[table][suite]
    out = RUNS / f"response-{table}-{digest(styles)}"
    setup = {"out": out, "resume": out.exists(), **RESPONSES[suite]}
    found = learn_best_response(game, Strangers(table, game, styles), **setup)
    return {key: found[key] for key in ("gain", "low", "high", "response", "responses")}


def equilibrium(preset: str, _suite: str) -> Declared:
    zero, one, tips = (exploitability.nash_conv(preset, name) for name in ("random", "cfr", "tips"))
    declared = {"name": preset, "game": preset, "options": {}, "measure": NASH_CONV}
    ends = {"zero": {"name": "random", "score": zero}, "one": {"name": "cfr", "score": one}}
    return declared | {"logarithmic": True, **ends, "tips": tips}


def reading(preset: str, suite: str) -> Declared:
    game = {"random_levels": tasks.TRAINING_LEVELS} if preset == "level" else _game(preset)
    declared = {"name": f"read-{preset}", **game, "measure": REGRET}
    declared["positions"] = tasks.positions(preset, suite)
    task = _task(declared, suite)
    of_random = np.mean([max(each.values) - np.mean(each.values) for each in task.positions])
    tips = answer_positions(pyragym.make_agent("tips", task.game), task.game, task.positions, 0).raw
    zero, one = {"name": "random", "score": round(of_random, 6)}, {"name": "no regret", "score": 0}
    return declared | {"zero": zero, "one": one, "tips": round(tips, 6)}


def _each(declare: Callable[[str, str], Declared], *names: str, prefix: str = "") -> Declared:
    return {prefix + name: partial(declare, name) for name in names}


PRESETS = ("tripeaks", "golf", "pyramid-microsoft", "black-hole")
TASKS = {
    "solitaire": _each(solitaire, *PRESETS),
    "memory": _each(memory, *MEMORY_GAMES),
    "levels": _each(levels, *tasks.SHAPES),
    "opponents": _each(opponents, *tasks.TABLES),
    "equilibrium": _each(equilibrium, *exploitability.SOLVED),
    "reading": _each(reading, *PRESETS, "level", "drinking-small", prefix="read-"),
}
ANY, AT_A_TABLE = ["float", "compact", "table"], ["float", "compact", "table", "history"]
TRACKS = {
    "solitaire": {"observations": ANY},
    "memory": {"observations": ["table"]},
    "levels": {"observations": ANY, "training": {"random_levels": tasks.TRAINING_LEVELS}},
    "opponents": {"observations": AT_A_TABLE},
    "equilibrium": {"observations": AT_A_TABLE},
    "reading": {"observations": []},
}


def _in_both_suites(declare: Callable[[str], Declared]) -> Declared:
    test, validation = declare("test"), declare("validation")
    changed = {key: value for key, value in validation.items() if value != test[key]}
    return test | ({"validation": changed} if changed else {})


def _as_json(value: Any, indent: str = "") -> str:
    """Whatever is short stands on one line."""
    if len(line := json.dumps(value)) <= 400 or not isinstance(value, dict | list):
        return line
    inner, (opening, closing) = indent + " ", "{}" if isinstance(value, dict) else "[]"
    if isinstance(value, dict):
        items = (f"{json.dumps(key)}: {_as_json(each, inner)}" for key, each in value.items())
    else:
        items = (_as_json(each, inner) for each in value)
    return f"{opening}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{closing}"


def main(names: list[str]) -> None:
    os.chdir(ROOT)  # so that no measurement is named by an absolute path
    by_name = {name: declare for track in TASKS.values() for name, declare in track.items()}
    for name in names:
        found = _in_both_suites(by_name[name])
        print(name, *(found[key] for key in ("zero", "tips", "one")), flush=True)
    if not names:
        tracks = {
            name: track | {"tasks": [*map(_in_both_suites, TASKS[name].values())]}
            for name, track in TRACKS.items()
        }
        head = {"version": 2, "interquartile": False, "tiers": [2_000_000, 20_000_000]}
        FILE.write_text(_as_json(head | {"deals": tasks.FIRST_DEALS, "tracks": tracks}) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
