"""The project's question, answered game by game: the results page, and the README's figures."""

import re
from pathlib import Path

import cards
import drinking
import exploitability
import klondike
import optimum
import tips
from headline import GAMES
from markup import estimate, prose, table
from solitaires import ceiling, standings


def page() -> str:
    sections = {
        "TriPeaks": _tripeaks(),
        "Pyramid": _pyramid(),
        "Golf": [_gains("golf"), _in_golf(), _verdicts("golf")],
        "Black Hole": _black_hole(),
        "Klondike": _klondike(),
        "The drinking game": _drinking(),
        "From the observation alone": [
            f"{_from_the_observation()} Trained against bluffers who follow the tips, it takes "
            f"{_gain_of_cards('drinking-bluff').lstrip('+')} sips a game from them."
        ],
        "What memory is worth": _memory(),
    }
    parts = ["# Results", _in_short()]
    for title, paragraphs in sections.items():
        parts += [f"## {title}", *map(prose, paragraphs)]
    return "\n\n".join(parts) + "\n"


def _in_short() -> str:
    names = ("greedy", "tips", "best", "search", "clairvoyant")
    rows = [["Win %", "`greedy`", "`tips`", "`best`", "`search`", "Ceiling"]]
    for preset, title in GAMES.items():
        rows.append([title, *(_rate(preset, name).removesuffix("%") for name in names)])
    rows.append(["Klondike", *(f"{100 * r['mean']:.1f}" for r in klondike.standings().values())])
    lead = prose(
        "How good are the well-known tips, and how much better can a learned policy play? In each "
        "solitaire the tips beat `greedy`, the trained network `best` beats the tips, and `search` "
        "beats `best`. The ceiling needs every card known. The [tables](tables.md) have every "
        "preset, with the intervals and the method."
    )
    chart = "![Bars of each agent's win rate in four solitaires](images/headline.svg)"
    return "\n\n".join([lead, table(rows), chart])


def _rate(preset: str, agent: str) -> str:
    return f"{standings(preset)[agent]['mean']:.{_digits(preset)}%}"


def _digits(preset: str) -> int:
    return 2 if ceiling(preset)["mean"] < 0.1 else 1


def _gains(preset: str) -> str:
    found = standings(preset)
    of_tips, of_best, of_search = (
        f"{100 * abs(found[name]['difference']):.{_digits(preset)}f}"
        for name in ("greedy", "best", "search")
    )
    return (
        f"The tips are worth {of_tips} points over `greedy`. `best` adds {of_best} to the tips, "
        f"and `search` another {of_search}."
    )


def _learned_gain(preset: str) -> str:
    (setup,) = (each for each in tips.LEARNED_TIPS if each[0] == preset)
    return f"{tips.learned(*setup)['difference'] * 100:.2g}"


def _learned(preset: str) -> str:
    return (
        f"A few [rules that a person can follow](games/{preset}.md#learned-tips), distilled from "
        f"`best`, beat the tips by {_learned_gain(preset)} points."
    )


def _verdicts(preset: str) -> str:
    """On the tips as parts of the full set, the most useful first."""
    rows = [row for row in tips.effects(preset) if "=" not in row[0]]
    rows.sort(key=lambda row: -float(row[3].split()[0]))
    helping = [f"`{row[0]}` ({row[3].split()[0]})" for row in rows if row[4] == "helps"]
    sentences = [f"Beside the others, these tips help: {', '.join(helping)}."]
    sentences += [f"`{row[0]}` has {row[4]}." for row in rows if row[4].startswith("no ")]
    sentences += [f"`{row[0]}` hurts." for row in rows if row[4] == "hurts"]
    sentences += [f"Followed alone, `{row[0]}` hurts." for row in rows if row[2] == "hurts"]
    return " ".join(sentences)


def _tripeaks() -> list[str]:
    saying = (
        'People say that "over 90% of TriPeaks deals can be cleared". That needs every card known, '
        f"and king and ace as neighbours: then {_rate('tripeaks-wrap', 'clairvoyant')} can. "
        f"Under that rule `best` wins {_rate('tripeaks-wrap', 'best')}."
    )
    return [f"{_gains('tripeaks')} {_learned('tripeaks')}", _verdicts("tripeaks"), saying]


def _pyramid() -> list[str]:
    agents = ("tips", "best", "search", "clairvoyant")
    easier = (
        "Under Microsoft's easier rules the tips win {}, `best` {} and `search` {}, which is near "
        "the ceiling of {}."
    ).format(*(_rate("pyramid-microsoft", name) for name in agents))
    saying = (
        'People say that "about 1 strict Pyramid game in 50 can be won". That fits the game in '
        f"which a pair must be taken, where {_rate('pyramid-forced', 'clairvoyant')} of deals are "
        "winnable. Being free to decline a pair triples the share."
    )
    return [f"{_gains('pyramid')} {_learned('pyramid')}", _verdicts("pyramid"), easier, saying]


def _black_hole() -> list[str]:
    found = standings("black-hole")
    share = found["best"]["wins"] / found["clairvoyant"]["wins"]
    planning = (
        "Nothing is hidden, so the ceiling is also the optimum, and `search` is the solver. "
        f"Without search, `best` wins {share:.0%} of the winnable deals."
    )
    return [f"{_gains('black-hole')} {planning}", _verdicts("black-hole")]


def _klondike() -> list[str]:
    found, single = klondike.standings(), klondike.standings("klondike-draw1")
    greedy, best = found["greedy"], found["best"]
    gains = (
        f"The tips are worth {-100 * greedy['difference']:.1f} points over `greedy`, and `best` "
        f"adds {100 * best['difference']:.1f} to the tips. {_the_record('games/klondike.md')} With "
        f"single draws the tips win {single['tips']['mean']:.1%}, `best` "
        f"{single['best']['mean']:.1%} and `search` {single['search']['mean']:.1%}."
    )
    remembering = klondike.never_repeating(klondike.PAPER_DEALS)
    paper = (
        f"`greedy` wins {greedy['mean']:.1%}, where its paper has 12.99%. The paper's player never "
        f"repeats a position, and with that memory ours wins {remembering['mean']:.1%}. What "
        "remains may come from how ties are broken, which the paper does not say."
    )
    return [gains, _verdicts("klondike"), paper]


def _the_record(page: str) -> str:
    found = klondike.standings()["search"]
    return (
        f"`search` wins {estimate(found, '.1f')} percent without seeing a hidden "
        f"card, in {found['seconds']:.1f} seconds a game. The best [published figure]"
        f"({page}#beside-the-published-figures) that we found is 47.6, in about 3 seconds."
    )


def _drinking() -> list[str]:
    def payoff(agent: str, against: str) -> str:
        return f"{drinking.payoff('drinking-bluff', agent, against, drinking.DEALS)['mean']:.1f}"

    found = exploitability.exploit("drinking-bluff", 4, "tips")
    of_the_tips = (
        f"The tips take {payoff('tips', 'mixed')} sips a game from players with fixed habits, and "
        f"`best` takes {payoff('best', 'mixed')}. But a player who knows the tips takes "
        f"{found['gain']:.1f} from a table of them."
    )
    bounds = (
        "Those gains are lower bounds, and far from tight against a network in the small games."
    )
    return [of_the_tips, _verdicts("drinking-bluff"), f"{_at_the_table()} {bounds}"]


def _gain_of_cards(preset: str) -> str:
    gains = cards.scores(preset, cards.runs(preset, cards.TASKS[preset]), "difference")
    return f"{gains.mean():+z.1f}"


def _from_the_observation() -> str:
    return (
        "With no designed feature, the network `cards` differs from the tips by "
        f"{_gain_of_cards('tripeaks')} points in TriPeaks, {_gain_of_cards('golf')} in Golf, "
        f"{_gain_of_cards('black-hole')} in Black Hole and {_gain_of_cards('level')} on unseen "
        f"levels. In Pyramid it is {_gain_of_cards('pyramid')}, or under Microsoft's rules "
        f"{_gain_of_cards('pyramid-microsoft')}."
    )


def _memory() -> list[str]:
    def gap_and_share(preset: str, unit: str) -> str:
        none, _, told = (each.mean() for each in cards.memory_arms(preset))
        return f"{told - none:.1f} {unit}, of which it recovers {cards.share_recovered(preset):.0%}"

    return [
        "The usual observation remembers for the player. Without that help, `cards` "
        "[plays worse](tables.md#memory), and `cards-gru` must win the gap back. In TriPeaks the "
        f"gap is {gap_and_share('tripeaks', 'points')}. In Microsoft's Pyramid, where the order of "
        f"the stock matters too, it is {gap_and_share('pyramid-microsoft', 'points')}. With a hand "
        f"that is seen once, it is {gap_and_share('drinking-bluff', 'sips a game')}."
    ]


def _in_golf() -> str:
    best = optimum.optimum("golf")
    shares = [
        optimum.share_by_wins("golf", a, best["deals"], optimum.ORDERS) for a in ("tips", "best")
    ]
    of_tips, of_best = (share["mean"] for share in shares)
    of_search = optimum.share_by_regret("golf", "search")["mean"]
    return (
        f"In Golf the optimum of fair play can be computed exactly, and wins "
        f"{estimate(best, '.1f')} percent. The tips reach {of_tips:.0%} of that, `best` "
        f"{of_best:.0%}, and `search` {of_search:.0%}."
    )


def _at_the_table() -> str:
    payoff = drinking.payoff("drinking-bluff", "best", "tips", drinking.DEALS)
    best, solid = (exploitability.exploit("drinking-bluff", 4, a) for a in ("best", "solid"))
    return (
        f"Against three bluffers who follow the tips, `best` gives {payoff['mean']:.1f} more sips "
        f"a game than it drinks. The strongest response found gains {best['gain']:.1f} against "
        f"`best`, and {solid['gain']:.1f} against the more careful `solid`."
    )


def for_the_readme() -> str:
    findings = [
        f"In Klondike, {_the_record('docs/games/klondike.md')}",
        "Up to twelve [rules that a person can follow](docs/games/tripeaks.md#learned-tips), "
        f"distilled from `best`, beat the tips by {_learned_gain('tripeaks')} points in TriPeaks.",
        _from_the_observation(),
        _in_golf(),
        _at_the_table(),
        f"On one core, a batched TriPeaks env makes {_speed('compact')} million steps a second "
        f"with its compact observation, and {_speed('float')} million with the default float one.",
    ]
    return "\n".join(prose(f"- {each}", "  ") for each in findings)


def _speed(observation: str) -> str:
    page = Path("docs", "performance.md").read_text("utf-8")
    (millions,) = re.findall(rf"\| `tripeaks`, batched, {observation} \| ([0-9.]+) ", page)
    return f"{float(millions):.0f}"
