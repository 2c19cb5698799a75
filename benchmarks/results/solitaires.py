"""Every kind of agent on each solitaire, from `random` up to the ceiling."""

import math
import time
from pathlib import Path
from typing import NamedTuple

from depends import of_play, of_training
from markup import estimate, prose, table
from measured import Result, figures, kept, trained

import pyragym
from pyragym import seeds
from pyragym.eval.statistics import Moments, win_rate


class Effort(NamedTuple):
    plain: int  # deals, for every agent but `search`
    search: int
    ppo_steps: int


EFFORTS = {
    "tripeaks": Effort(1_000_000, 20_000, 12_000_000),
    "tripeaks-wrap": Effort(1_000_000, 6000, 4_000_000),
    "golf": Effort(100_000, 3000, 2_000_000),
    "golf-strict": Effort(100_000, 2000, 2_000_000),
    "golf-wrap": Effort(100_000, 1000, 2_000_000),
    "black-hole": Effort(10_000, 10_000, 2_000_000),
    "pyramid": Effort(1_000_000, 20_000, 35_000_000),
    "pyramid-relaxed": Effort(1_000_000, 6000, 4_000_000),
    "pyramid-microsoft": Effort(100_000, 10_000, 2_000_000),
    "tuts-tomb": Effort(20_000, 20_000, 2_000_000),
    "pyramid-redeal": Effort(100_000, 10_000, 2_000_000),
    "pyramid-covering": Effort(300_000, 3000, 2_000_000),
    "pyramid-forced": Effort(1_000_000, 20_000, 2_000_000),
}
TIMED_DEALS = 200
LEVELS = Path("examples", "levels")
LEVEL_DEALS, SOLVED_LEVEL_DEALS = 30_000, 2000


@kept(lambda preset, agent, _deals: of_play(preset, agent))
def without_search(preset: str, agent: str, deals: int) -> Result:
    return figures(pyragym.evaluate(preset, agent, deals)["agents"][0])


@kept(lambda preset, *_: of_training(preset))
def ppo(preset: str, steps: int, deals: int) -> Result:
    folder = trained(f"ppo-{preset}-{steps}", preset, steps=steps, changes={"overlap": False})
    return figures(pyragym.evaluate(preset, folder, deals)["agents"][0])


@kept(lambda preset, _deals: of_play(preset, "search"))
def search(preset: str, deals: int) -> Result:
    return figures(pyragym.evaluate(preset, "search", deals, baseline="best")["agents"][0])


@kept(lambda preset: of_play(preset, "search"))
def search_seconds(preset: str) -> float:
    """CPU time, which does not depend on what else the machine is doing."""
    agent = pyragym.make_agent("search", preset)
    pyragym.evaluate(preset, agent, 4, baseline=agent, workers=1)  # compiles
    began = time.process_time()
    pyragym.evaluate(preset, agent, TIMED_DEALS, baseline=agent, workers=1)
    return (time.process_time() - began) / TIMED_DEALS


@kept(lambda preset, _deals: of_play(preset))
def clairvoyant(preset: str, deals: int) -> Result:
    result = pyragym.evaluate(preset, "clairvoyant", deals, baseline="clairvoyant")
    return figures(result["agents"][0])


def standings(preset: str) -> dict[str, Result]:
    """Each agent's figures, and the number of its deals."""
    effort = EFFORTS[preset]
    plain = {
        name: ppo(preset, effort.ppo_steps, effort.plain)
        if name == "PPO"
        else without_search(preset, name, effort.plain)
        for name in ("random", "greedy", "tips", "PPO", "best")
    }
    searched = search(preset, effort.search)
    if effort.search < effort.plain:
        searched |= _on_top_of(plain["best"], searched)
    return {name: row | {"deals": effort.plain} for name, row in plain.items()} | {
        "search": searched | {"deals": effort.search},
        "clairvoyant": ceiling(preset),
    }


def _on_top_of(best: Result, searched: Result) -> Result:
    """The rate of `best` plus the paired gain, which is far more precise than the few deals."""
    mean = best["mean"] + searched["difference"]
    gain_width = searched["difference_high"] - searched["difference_low"]
    reach = math.hypot(best["high"] - best["low"], gain_width) / 2
    return {"mean": mean, "low": mean - reach, "high": mean + reach}


def ceiling(preset: str) -> Result:
    if preset in ("tuts-tomb", "black-hole"):  # only the same deals can show the gap to `search`
        deals = EFFORTS[preset].search
        return clairvoyant(preset, deals) | {"deals": deals}
    suite = seeds.winnable(preset)
    deals = suite[-1] + 1  # every one up to the last of the suite has been solved
    return win_rate(Moments(deals, len(suite), len(suite)))._asdict() | {"deals": deals}


def preset_table(preset: str) -> str:
    found = standings(preset)
    labels = {
        "PPO": f"PPO, {EFFORTS[preset].ppo_steps // 10**6} M steps",
        "search": f"`search`, {search_seconds(preset) * 1000:.1f} ms a game",
        "clairvoyant": "`clairvoyant` (ceiling)",
    }
    rows = [["Agent", "Deals", "Win %", "Paired difference", "From"]]
    for name, row in found.items():
        paired = ["", ""]
        if name not in ("tips", "clairvoyant"):
            baseline = "`best`" if name == "search" else "`tips`"
            paired = [estimate(row, "+.2f", prefix="difference_"), baseline]
        label = labels.get(name, f"`{name}`")
        rows.append([label, f"{row['deals']:,}", estimate(row, ".2f"), *paired])
    notes = [_share_of_the_optimum(found)] if preset == "black-hole" else []
    return "\n\n".join([f"### {preset}", table(rows), *notes])


def _share_of_the_optimum(found: dict[str, Result]) -> str:
    """Both played the same deals, and `best` can have won only winnable ones."""
    wins, winnable = found["best"]["wins"], found["clairvoyant"]["wins"]
    share = win_rate(Moments(winnable, wins, wins))._asdict()
    return prose(
        "Nothing is hidden here, so the ceiling is also the optimum of fair play, and `search` is "
        f"the solver. Without search, `best` wins {estimate(share, '.1f')} percent of the winnable "
        "deals. It judges one move at a time, by features that trace a few cards ahead."
    )


def preset_tables() -> str:
    presets = prose(
        "Each table compares the [agents](agents.md) on one preset. "
        "PPO is one run of `pyragym train --steps N --set overlap=false`, "
        "so its interval covers the variation between deals and not that between training runs."
    )
    pairing = prose(
        "The paired difference is in points, from the agent under From. Where `search` played "
        "fewer deals than `best`, its win rate is "
        "that of `best` plus its paired gain, with both errors in the interval. Its time is the "
        f"mean CPU time over the first {TIMED_DEALS} deals."
    )
    return "\n\n".join([presets, pairing, *map(preset_table, EFFORTS)])


def levels() -> str:
    rows = [["Level", "`greedy`", "`tips`", "`best`", "`best` over `tips`, paired", "Ceiling"]]
    for path in sorted(LEVELS.glob("*.txt")):
        level = path.as_posix()
        played = [without_search(level, name, LEVEL_DEALS) for name in ("greedy", "tips", "best")]
        gain = estimate(played[-1], "+.1f", prefix="difference_")
        rates = (estimate(row, ".1f") for row in played)
        winnable = estimate(clairvoyant(level, SOLVED_LEVEL_DEALS), ".1f")
        rows.append([f"`{path.stem}`", *rates, gain, winnable])
    lead = prose(
        f"Win % on the [example levels](games/levels.md), over {LEVEL_DEALS:,} deals, and for the "
        f"ceiling {SOLVED_LEVEL_DEALS:,}. `best` is one network, which trained on none of them."
    )
    return f"{lead}\n\n{table(rows)}"


def sayings() -> str:
    def winnable(preset: str) -> str:
        return f"{ceiling(preset)['mean']:.1%}"

    def best(preset: str) -> str:
        return f"{without_search(preset, 'best', EFFORTS[preset].plain)['mean']:.1%}"

    pyramid = (
        '**"About 1 strict Pyramid game in 50 can be won."** Strict means that all 52 cards must '
        "go. The saying fits `pyramid-forced`, where a pair must be taken and "
        f"{winnable('pyramid-forced')} of deals are winnable. If a pair may be declined, "
        f"{winnable('pyramid')} are, and `best` wins {best('pyramid')} without seeing the hidden "
        "cards."
    )
    tripeaks = (
        '**"Over 90% of TriPeaks deals can be cleared."** That needs both wrap (king and ace as '
        f"neighbours) and every card known: {winnable('tripeaks-wrap')} with wrap, and "
        f"{winnable('tripeaks')} without. Seeing no hidden card, `best` wins "
        f"{best('tripeaks-wrap')} and {best('tripeaks')}."
    )
    return f"{prose(pyramid)}\n\n{prose(tripeaks)}"
