"""The project's question, answered in short: at the top of the results page, and in the README."""

import re
from pathlib import Path

import drinking
import exploitability
import optimum
import tips
from headline import GAMES
from markup import estimate, prose, table
from measured import Result
from solitaires import standings


def in_short() -> str:
    rows = [["Win %", "`greedy`", "`tips`", "`best`", "`search`", "Ceiling"]]
    for preset, title in GAMES.items():
        found = standings(preset)
        digits = 2 if found["clairvoyant"]["mean"] < 0.1 else 1
        names = ("greedy", "tips", "best", "search", "clairvoyant")
        rows.append(
            [f"[{title}](#{preset})", *(f"{found[n]['mean'] * 100:.{digits}f}" for n in names)]
        )
    lead = prose(
        "How good are the well-known tips, and how much better can a learned policy play? In each "
        "of these games the tips beat `greedy`, the trained network `best` beats the tips, and "
        "`search` beats `best`. The ceiling needs every card known, so it is out of a fair "
        "player's reach wherever cards are hidden. Each game's own table has the intervals."
    )
    chart = "![Bars of each agent's win rate in the four solitaires](images/headline.svg)"
    return "\n\n".join([lead, table(rows), chart, prose(_in_golf("")), prose(_at_the_table())])


def _in_golf(page: str) -> str:
    best = optimum.optimum("golf")
    shares = [
        optimum.share_by_wins("golf", a, best["deals"], optimum.ORDERS) for a in ("tips", "best")
    ]
    of_tips, of_best = (share["mean"] for share in shares)
    of_search = optimum.share_by_regret("golf", "search")
    return (
        f"In Golf the [optimum of fair play]({page}#the-optimum-of-golf) can be computed exactly. "
        f"It wins {estimate(best, '.1f')} percent of {best['deals']:,} deals. The tips reach "
        f"{of_tips:.0%} of that, `best` {of_best:.0%}, and `search` {of_search['mean']:.0%} "
        f"({of_search['low']:.0%} to {of_search['high']:.0%})."
    )


def _gain(found: Result) -> str:
    return "{gain:.1f} ({low:.1f} to {high:.1f})".format_map(found)


def _at_the_table() -> str:
    payoff = drinking.payoff("drinking-bluff", "best", "tips", drinking.DEALS)
    best, solid = (exploitability.exploit("drinking-bluff", 4, a) for a in ("best", "solid"))
    return (
        f"In the drinking game, against three players who follow the tips, `best` gives "
        f"{payoff['mean']:.1f} more sips a game than it drinks. The strongest response that "
        f"`exploit` finds gains {_gain(best)} against `best`, and {_gain(solid)} against the more "
        "careful `solid`."
    )


def for_the_readme() -> str:
    def wins(agent: str) -> str:
        tripeaks, pyramid = (standings(game)[agent]["mean"] for game in ("tripeaks", "pyramid"))
        return f"{tripeaks:.1%} and {pyramid:.2%}"

    def learned_gain(preset: str) -> str:
        (setup,) = (each for each in tips.LEARNED_TIPS if each[0] == preset)
        return f"{tips.learned(*setup)['difference'] * 100:.2g}"

    findings = [
        f"In TriPeaks and Pyramid, the tips win {wins('tips')} of test deals, `best` wins "
        f"{wins('best')}, and `search` wins {wins('search')}.",
        "Up to twelve [rules that a person can follow](docs/games/tripeaks.md#learned-tips), "
        f"distilled from `best`, beat the tips by {learned_gain('tripeaks')} points in TriPeaks "
        f"and {learned_gain('pyramid')} in Pyramid.",
        _in_golf("docs/results.md"),
        _at_the_table(),
        f"On one core, a batched TriPeaks env makes {_speed('compact')} million steps a second "
        f"with its compact observation, and {_speed('float')} million with the default float one.",
    ]
    return "\n".join("- " + prose(each).replace("\n", "\n  ") for each in findings)


def _speed(observation: str) -> str:
    page = Path("docs", "performance.md").read_text("utf-8")
    (millions,) = re.findall(rf"\| `tripeaks`, batched, {observation} \| ([0-9.]+) ", page)
    return f"{float(millions):.0f}"
