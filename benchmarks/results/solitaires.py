"""Every kind of agent on each solitaire, from `random` up to the ceiling."""

import math
import time
from pathlib import Path
from typing import NamedTuple

from depends import of_play, of_training
from markup import estimate, plus_or_minus, prose, table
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


def preset_tables() -> str:
    names = ("random", "greedy", "tips", "PPO", "best", "search", "clairvoyant")
    rates = [["Win %", *(f"`{name}`".replace("`PPO`", "PPO") for name in names)]]
    gains = [["Paired gain", "`tips` over `greedy`", "PPO over `tips`", "`best` over `tips`"]]
    gains[0].append("`search` over `best`")
    efforts = [["Effort", "Deals", "Of `search`", "Of `clairvoyant`", "PPO's M steps"]]
    efforts[0].append("`search`'s ms a game")
    for preset, effort in EFFORTS.items():
        found, title = standings(preset), f"`{preset}`"
        rates.append([title, *(estimate(found[name], ".2f") for name in names)])
        paired = (estimate(found[name], "+.2f", prefix="difference_") for name in names[3:6])
        gains.append([title, _gain_of_the_tips(found["greedy"]), *paired])
        deals = (f"{found[name]['deals']:,}" for name in names[4:])
        time_taken = f"{search_seconds(preset) * 1000:.0f}"
        efforts.append([title, *deals, str(effort.ppo_steps // 10**6), time_taken])
    lead = prose(
        "PPO is one run of `pyragym train --set overlap=false`. Where `search` played fewer deals "
        "than `best`, its win rate is that of `best` plus its paired gain."
    )
    return "\n\n".join([lead, *map(table, (rates, gains, efforts))])


def _gain_of_the_tips(greedy: Result) -> str:
    keys = ("difference", "difference_high", "difference_low")
    return plus_or_minus(*(-100 * greedy[key] for key in keys), "+.2f")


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
