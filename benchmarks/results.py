"""Measure everything in docs/results.md, and rewrite it: python benchmarks/results.py.

Each measurement and training run is kept in runs/results, so an interrupted job carries on. Delete
that folder after a change to any agent.
"""

import contextlib
import itertools
import json
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pyragym
from pyragym import seeds
from pyragym.eval.analysis.nash_conv import exploitability
from pyragym.eval.statistics import Moments, measure_of, win_rate
from pyragym.eval.tips.table import effect_rows
from pyragym.eval.workers import usable_cores
from pyragym.train import learn_best_response, train
from pyragym.train.runs.folder import read_metrics

ROOT = Path(__file__).parents[1]
KEPT = ROOT / "runs" / "results"

Result = dict[str, Any]


class Effort(NamedTuple):
    plain: int  # deals, for every agent but `search`
    search: int
    ppo_steps: int


LADDERS = {
    "tripeaks": Effort(1_000_000, 20_000, 12_000_000),
    "tripeaks-wrap": Effort(1_000_000, 20_000, 4_000_000),
    "golf": Effort(100_000, 3000, 2_000_000),
    "golf-wrap": Effort(100_000, 3000, 2_000_000),
    "black-hole": Effort(10_000, 10_000, 2_000_000),
    "pyramid": Effort(1_000_000, 20_000, 35_000_000),
    "pyramid-relaxed": Effort(1_000_000, 20_000, 4_000_000),
    "pyramid-microsoft": Effort(50_000, 20_000, 2_000_000),
    "tuts-tomb": Effort(20_000, 20_000, 2_000_000),
    "pyramid-redeal": Effort(20_000, 3000, 2_000_000),
    "pyramid-covering": Effort(50_000, 3000, 2_000_000),
    "pyramid-forced": Effort(100_000, 20_000, 2_000_000),
}
TIP_STUDIES = {
    "pyramid": 300_000,
    "tripeaks": 100_000,
    "golf": 50_000,
    "black-hole": 5000,
    "drinking-bluff": 5000,
    "drinking-memory": 5000,
}
LEVEL_DEALS, SOLVED_LEVEL_DEALS = 30_000, 2000
EXAMPLE_SEARCHES = {"tripeaks": (1500, ""), "drinking-bluff": (100, ":worlds=40")}
# For `--network mlp`: the deals, and the agent that it is paired with.
PLAIN = {
    "tripeaks": (300_000, "tips"),
    "golf": (100_000, "greedy"),
    "pyramid": (300_000, "greedy"),
    "drinking-bluff": (4000, "mixed"),
}
PLAIN_SEEDS = range(3)
SELF_PLAY_DEALS = 20_000
TABLES = {
    "drinking-bluff": (("odds", "tips", "solid", "best"), ("tips", "mixed", "odds")),
    "drinking-memory": (("odds", "tips", "solid", "best"), ("tips", "mixed", "odds")),
    "drinking-quick": (("spread", "pile-on", "retaliate", "best"), ("random", "pile-on")),
}
TABLE_DEALS = 4000
LEARNED_TIPS = [  # the game, the table and the deals
    ("tripeaks", None, 100_000),
    ("pyramid", None, 300_000),
    ("drinking-bluff", "tips", 20_000),
    ("drinking-bluff", "mixed", 20_000),
]
EXPLOITED = [  # the game, its players and the agent
    *(("drinking-bluff", 4, agent) for agent in ("odds", "tips", "best", "solid")),
    *(("drinking-memory", 4, agent) for agent in ("best", "solid")),
]
RESPONSE_STEPS, RESPONSE_DEALS = (3_000_000, 9_000_000), 20_000  # the second has another seed


def kept(name: str, measure: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    path = KEPT / f"{name}.json"
    if not path.exists():
        print(f"measuring {name}", flush=True)
        result = measure(*arguments, **keywords)
        KEPT.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(result))
    return json.loads(path.read_text())


def ppo_run(preset: str) -> Path:
    """With the default settings; in a solitaire for a number of steps, so that it repeats."""
    folder = KEPT / f"ppo-{preset}"
    if not (folder / "evaluation.json").exists():
        steps = LADDERS[preset].ppo_steps if preset in LADDERS else None
        train(preset, out=folder, steps=steps, deals=100, resume=folder.exists(), report=False)
    return folder


def table(rows: list[list[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def prose(text: str) -> str:
    return textwrap.fill(text, 100, break_on_hyphens=False)


def estimate(row: Result, form: str, scale: float = 100, prefix: str = "") -> str:
    keys = (prefix.rstrip("_") or "mean", f"{prefix}low", f"{prefix}high")
    mean, low, high = (format(row[key] * scale, form.replace(".", "z.")) for key in keys)
    return f"{mean} ({low} to {high})"


def result_and_gain(row: Result, preset: str, digits: int) -> list[str]:
    scale = measure_of(pyragym.make_game(preset)).scale
    return [
        estimate(row, f".{digits}f", scale),
        estimate(row, f"+.{digits}f", scale, "difference_"),
    ]


def winnable_share(preset: str) -> tuple[int, Result]:
    """Every deal up to the last of the winnable suite has been solved."""
    suite = seeds.winnable(preset)
    return suite[-1] + 1, win_rate(Moments(suite[-1] + 1, len(suite), len(suite)))._asdict()


def plain_rungs(preset: str) -> Result:
    agents, deals = ["random", "greedy", "tips", ppo_run(preset), "best"], LADDERS[preset].plain
    result: Result = kept(f"ladder-{preset}", pyragym.evaluate, preset, agents, deals)
    return result


def search_rung(preset: str) -> Result:
    arguments = (preset, "search", LADDERS[preset].search)
    result: Result = kept(f"search-{preset}", pyragym.evaluate, *arguments, baseline="best")
    return result


def clairvoyant(preset: str) -> Result:
    arguments = (preset, "clairvoyant", LADDERS[preset].search)
    result = kept(f"ceiling-{preset}", pyragym.evaluate, *arguments, baseline="clairvoyant")
    row: Result = result["agents"][0]
    return row


def ceiling_rung(preset: str) -> list[str]:
    if preset not in ("tuts-tomb", "black-hole"):
        tried, share = winnable_share(preset)
        return [f"{tried:,}", estimate(share, ".2f"), "", ""]
    # Here `search` comes so near that only the same deals can show the gap.
    return [f"{LADDERS[preset].search:,}", estimate(clairvoyant(preset), ".2f"), "", ""]


def share_of_the_optimum(preset: str) -> str:
    """Both played the same deals, and `best` can have won only winnable ones."""
    wins, winnable = plain_rungs(preset)["agents"][-1]["wins"], clairvoyant(preset)["wins"]
    share = win_rate(Moments(winnable, wins, wins))._asdict()
    return prose(
        "Nothing is hidden here, so the ceiling is also the optimum of fair play, and `search` is "
        f"the solver. Without search, `best` wins {estimate(share, '.1f')} percent of the winnable "
        "deals. It judges one move at a time, by features that trace a few cards ahead."
    )


def ladder(preset: str) -> str:
    deals = LADDERS[preset]
    rows = [["Agent", "Deals", "Win %", "Paired difference", "From"]]
    for row in plain_rungs(preset)["agents"]:
        name = (
            f"PPO, {deals.ppo_steps // 10**6} M steps"
            if "ppo-" in row["agent"]
            else f"`{row['agent']}`"
        )
        paired = [estimate(row, "+.2f", prefix="difference_"), "`tips`"]
        own = [name, f"{deals.plain:,}", estimate(row, ".2f")]
        rows.append(own + (["", ""] if row["agent"] == "tips" else paired))
    (row,) = search_rung(preset)["agents"]
    name = f"`search`, {row['seconds_per_game'] * 1000:.1f} ms a game"
    gain = estimate(row, "+.2f", prefix="difference_")
    rows.append([name, f"{deals.search:,}", estimate(row, ".2f"), gain, "`best`"])
    rows.append(["`clairvoyant` (ceiling)", *ceiling_rung(preset)])
    notes = [share_of_the_optimum(preset)] if preset == "black-hole" else []
    return "\n\n".join([f"### {preset}", table(rows), *notes])


def levels() -> str:
    rows = [["Level", "`greedy`", "`tips`", "`best`", "`best` over `tips`, paired", "Ceiling"]]
    for path in sorted((ROOT / "examples" / "levels").glob("*.txt")):
        players = ["greedy", "tips", "best"]
        played = kept(f"level-{path.stem}", pyragym.evaluate, path, players, LEVEL_DEALS)["agents"]
        arguments = (path, "clairvoyant", SOLVED_LEVEL_DEALS)
        (ceiling,) = kept(f"level-ceiling-{path.stem}", pyragym.evaluate, *arguments)["agents"]
        gain = estimate(played[-1], "+.1f", prefix="difference_")
        rates = (estimate(row, ".1f") for row in played)
        rows.append([f"`{path.stem}`", *rates, gain, estimate(ceiling, ".1f")])
    lead = prose(
        f"Win % on the [example levels](games/levels.md), over {LEVEL_DEALS:,} deals, and for the "
        f"ceiling {SOLVED_LEVEL_DEALS:,}. `best` is one network, which trained on none of them."
    )
    return f"{lead}\n\n{table(rows)}"


def example_search() -> str:
    agent = f"py:{ROOT / 'examples' / 'ismcts.py'}:ismcts"
    rows = [["Game", "Deals", "Its result", "Paired difference from `tips`", "Seconds a game"]]
    for preset, (deals, keywords) in EXAMPLE_SEARCHES.items():
        arguments = (preset, agent + keywords, deals)
        result = kept(f"ismcts-{preset}", pyragym.evaluate, *arguments, workers=usable_cores())
        (row,) = result["agents"]
        figures = result_and_gain(row, preset, 1)
        rows.append([f"`{preset}`", f"{deals:,}", *figures, f"{row['seconds_per_game']:.2f}"])
    lead = prose(
        "[examples/ismcts.py](../examples/ismcts.py): its win %, and with 40 worlds a move "
        "its payoff at a table of `tips`, which is also the player that its playouts assume."
    )
    return f"{lead}\n\n{table(rows)}"


def plain_run(preset: str, seed: int) -> Result:
    """The default run of `--network mlp`, and its result."""
    folder, (deals, rival) = KEPT / f"mlp-{preset}-{seed}", PLAIN[preset]
    if not (folder / "evaluation.json").exists():
        setup = {"out": folder, "resume": folder.exists(), "deals": 100, "report": False}
        train(preset, network="mlp", seed=seed, workers=1, **setup)
    against = None if pyragym.make_game(preset).is_solitaire else rival
    arguments = (pyragym.evaluate, preset, folder, deals)
    (row,) = kept(folder.name, *arguments, baseline=rival, against=against)["agents"]
    return {**row, **read_metrics(folder)[-1]}


def plain_observation() -> str:
    rows = [["Game", "Seed", "Minutes", "M steps", "Deals", "Result", "Paired difference", "From"]]
    for (preset, (deals, rival)), seed in itertools.product(PLAIN.items(), PLAIN_SEEDS):
        row = plain_run(preset, seed)
        effort = [f"{row['seconds'] / 60:.0f}", f"{row['steps'] / 1e6:.1f}", f"{deals:,}"]
        figures = result_and_gain(row, preset, 2)
        rows.append([f"`{preset}`", str(seed), *effort, *figures, f"`{rival}`"])
    lead = prose(
        "The default `pyragym train GAME --network mlp`, on one core. It sees the env's own "
        "observation and no hand-made feature, where the PPO and `best` above score moves by such "
        "features. The result is its win %, or its payoff at a table of `mixed`."
    )
    return f"{lead}\n\n{table(rows)}"


def run_example(name: str) -> Result:
    """As a user runs it, in a folder of its own."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        began = time.monotonic()
        subprocess.run([sys.executable, ROOT / "examples" / f"{name}.py"], check=True)
        minutes = (time.monotonic() - began) / 60
        if Path("tripeaks.zip").exists():
            return {**pyragym.evaluate("tripeaks", "sb3:tripeaks.zip"), "minutes": minutes}
        (result,) = Path("runs").glob("*/evaluation.json")
        return {**json.loads(result.read_text()), "minutes": minutes}


def example_learners() -> str:
    rows = [["Example", "Game", "Minutes", "Deals", "Result", "Paired difference from `tips`"]]
    for name in ("maskable_ppo", "dqn", "self_play"):
        result = kept(f"example-{name}", run_example, name)
        setup = [f"`{result['game']}`", f"{result['minutes']:.0f}", f"{result['deals']:,}"]
        figures = result_and_gain(result["agents"][-1], result["game"], 1)
        rows.append([f"[{name}.py](../examples/{name}.py)", *setup, *figures])
    lead = prose(
        "One run of each script as it stands, on one core, from the env's own observation. The "
        "result is its win %, or its payoff at a table of `tips`."
    )
    return f"{lead}\n\n{table(rows)}"


def tip_study(preset: str) -> str:
    study = kept(f"tips-{preset}", pyragym.study_tips, preset, TIP_STUDIES[preset])
    unit = "Payoff a game at a table of `mixed`" if study["against"] else "Points of win rate"
    return f"### {preset}\n\n{unit}, over {study['deals']:,} deals.\n\n{table(effect_rows(study))}"


def tables(preset: str) -> str:
    agents, opponents = TABLES[preset]
    columns = [
        kept(
            f"table-{preset}-{opponent}",
            pyragym.evaluate,
            preset,
            agents,
            TABLE_DEALS,
            against=opponent,
            baseline=agents[0],
        )["agents"]
        for opponent in opponents
    ]
    form = "+.3f" if preset == "drinking-quick" else "+.2f"
    rows = [["Agent", *(f"At a table of `{opponent}`" for opponent in opponents)]]
    for agent, cells in zip(agents, zip(*columns, strict=True), strict=True):
        rows.append([f"`{agent}`", *(estimate(cell, form, 1) for cell in cells)])
    return f"### {preset}\n\n{table(rows)}"


def learned_tips() -> str:
    rows = [["Game", "At a table of", "Deals", "Result", "Paired difference from `tips`"]]
    for preset, against, deals in LEARNED_TIPS:
        arguments = (pyragym.evaluate, preset, "learned-tips", deals)
        (row,) = kept(f"learned-{preset}-{against}", *arguments, against=against)["agents"]
        figures = result_and_gain(row, preset, 2)
        rows.append([f"`{preset}`", f"`{against}`" if against else "", f"{deals:,}", *figures])
    lead = prose(
        "The win %, or the payoff, of `learned-tips`: the few rules that "
        "[`pyragym explain`](cli.md#explain) distils from `best`."
    )
    return f"{lead}\n\n{table(rows)}"


def gain_against(preset: str, players: int, agent: str | Path, seed: int) -> str:
    folder = KEPT / f"exploit-{preset}-{players}-{Path(agent).name}-{seed}"
    arguments = (learn_best_response, pyragym.make_game(preset, players=players), agent)
    setup = {"steps": RESPONSE_STEPS[seed], "seed": seed, "deals": RESPONSE_DEALS}
    found = kept(folder.name, *arguments, out=folder, resume=folder.exists(), **setup)
    return estimate(found | {"mean": found["gain"]}, "+.2f", 1)


def best_responses() -> str:
    lengths = (f"Gain after {steps // 10**6} M steps" for steps in RESPONSE_STEPS)
    rows = [["Game", "Players", "Agent", *lengths]]
    for preset, players, agent in EXPLOITED:
        is_confirmed = (preset, players) == ("drinking-bluff", 4) and agent in ("best", "solid")
        second = gain_against(preset, players, agent, 1) if is_confirmed else ""
        first = gain_against(preset, players, agent, 0)
        rows.append([f"`{preset}`", str(players), f"`{agent}`", first, second])
    lead = prose(
        "What [`pyragym exploit`](cli.md#exploit) gains at a table of each agent, in sips a game "
        f"over {RESPONSE_DEALS:,} deals. Each figure is a lower bound, and a weak response "
        "flatters its target, so some face a second one with another seed."
    )
    return f"### Best responses\n\n{lead}\n\n{table(rows)}"


def self_play() -> str:
    run, rows = ppo_run("drinking-bluff"), [["At a table of", "Payoff a game"]]
    for opponent in ("tips", "mixed", "odds"):
        arguments = ("drinking-bluff", run, SELF_PLAY_DEALS)
        result = kept(
            f"self-play-{opponent}", pyragym.evaluate, *arguments, against=opponent, baseline=run
        )
        rows.append([f"`{opponent}`", estimate(result["agents"][0], "+.2f", 1)])
    lead = f"The default `pyragym train drinking-bluff`, over {SELF_PLAY_DEALS:,} deals:"
    gain = gain_against("drinking-bluff", 4, run, 0)
    exposure = f"A best response of the shorter kind gains {gain} against it."
    return f"### Five minutes of self-play\n\n{lead}\n\n{table(rows)}\n\n{exposure}"


def small_game() -> str:
    agents: dict[str, Any] = {f"`{name}`": name for name in ("random", "tips", "mixed", "odds")}
    agents |= {"PPO": ppo_run("drinking-small"), "`cfr`": "cfr"}
    rows = [["Agent", "NashConv"]]
    for name, agent in agents.items():
        player = pyragym.make_agent(agent, "drinking-small")
        nash_conv = kept(f"small-{name.strip('`')}", exploitability, player.game, player)[0]
        rows.append([name, f"{nash_conv:.3f}"])
    lead = prose(
        "Exact, from [`pyragym exploit`](cli.md#exploit). NashConv is what the two players "
        "together would gain by each switching to a best response, so it is 0 at an "
        "equilibrium."
    )
    return f"### drinking-small\n\n{lead}\n\n{table(rows)}"


def sayings() -> str:
    def ceiling(preset: str) -> str:
        return f"{winnable_share(preset)[1]['mean']:.1%}"

    def best(preset: str) -> str:
        return f"{plain_rungs(preset)['agents'][-1]['mean']:.1%}"

    pyramid = (
        '**"About 1 strict Pyramid game in 50 can be won."** Strict means that all 52 cards must '
        "go. The saying fits `pyramid-forced`, where a pair must be taken and "
        f"{ceiling('pyramid-forced')} of deals are winnable. If a pair may be declined, "
        f"{ceiling('pyramid')} are, and `best` wins {best('pyramid')} without seeing the hidden "
        "cards."
    )
    tripeaks = (
        '**"Over 90% of TriPeaks deals can be cleared."** That needs both wrap (king and ace as '
        f"neighbours) and every card known: {ceiling('tripeaks-wrap')} with wrap, and "
        f"{ceiling('tripeaks')} without. Seeing no hidden card, `best` wins "
        f"{best('tripeaks-wrap')} and {best('tripeaks')}."
    )
    return f"{prose(pyramid)}\n\n{prose(tripeaks)}"


def main() -> None:
    sections = [
        "# Results",
        prose(
            "`make results` writes this page. Every figure is from the first [test "
            "deals](decks.md#numbered-deals), the numbered shuffles that training never sees, with "
            "seed 0 and a 95% interval in brackets. The weights of networks and tips were tuned "
            "and chosen on separate validation deals. Times are from the machine described under "
            "[performance](performance.md), with both cores busy."
        ),
        "## The solitaires",
        prose(
            "Each table compares the [agents](players.md) on one preset, a named set of rule "
            "options for [Pyramid](games/pyramid.md#options), "
            "[TriPeaks](games/tripeaks.md#options), or [Golf and Black Hole](games/golf.md). "
            "PPO is one run of `pyragym train --steps N`, "
            "so its interval covers the variation between deals and not that between training "
            "runs. The ceiling is the share of deals that are winnable: those that the solver wins "
            "with every card known."
        ),
        prose(
            "A paired difference is the gain in points over the agent under From, taken deal by "
            "deal on the same deals. Rows with different numbers of deals are best compared by "
            "these differences."
        ),
        *map(ladder, LADDERS),
        "## From the plain observation",
        plain_observation(),
        "## The example learners",
        example_learners(),
        "## Levels",
        levels(),
        "## An example search",
        example_search(),
        "## Two sayings",
        sayings(),
        "## The tips",
        prose(
            "A tip is a player's rule of thumb, described on its game's page. The tables show what "
            "each adds, alone on top of a plain baseline and to the full set of the other tips, "
            "with intervals corrected for the number of comparisons. A tip alone keeps its weights "
            "from the full set. A row such as `spare=second` is another reading, or "
            "interpretation, of the tip above it."
        ),
        prose(
            "The last column is how often `best` does as the tip says, among the turns at which "
            "the tip applies. [`pyragym tips`](cli.md#tips) explains the method, and shows "
            "positions where `best` disagrees. [The drinking game](#the-drinking-game) below "
            "explains payoffs and tables."
        ),
        *map(tip_study, TIP_STUDIES),
        "## Learned tips",
        learned_tips(),
        "## The drinking game",
        f"Payoff a game with four players, over {TABLE_DEALS:,} deals played from every seat.",
        prose(
            "The payoff is sips (penalty points) given minus sips drunk, except in "
            "`drinking-quick`, where it comes from [titles](games/drinking.md#rewards). At a table "
            "of `tips`, that agent plays all the other seats, or places in the turn order. The "
            "game's page describes the [scripted players](games/drinking.md#scripted-players)."
        ),
        *map(tables, TABLES),
        best_responses(),
        self_play(),
        small_game(),
    ]
    (ROOT / "docs" / "results.md").write_text("\n\n".join(sections) + "\n", "utf-8")


if __name__ == "__main__":
    main()
